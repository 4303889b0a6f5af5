import pytest

import ninefold


@pytest.fixture(scope="session")
def data():
    return ninefold.generate(300, seed=1)


@pytest.fixture(scope="session")
def texts(data):
    return ["".join(map(str, grid.ravel())) for grid in data.puzzles]
