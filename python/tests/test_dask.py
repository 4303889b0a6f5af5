import os

import dask.dataframe as dd
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import ninefold
import ninefold.dask


@pytest.fixture(scope="module")
def cluster():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local,
        Client(local) as client,
    ):
        yield client


@pytest.fixture
def table(texts):
    puzzles = [*texts, *texts[:5], *(text[::-1] for text in texts[20:37]), "11" + "0" * 79, "0" * 81, "123"]
    solutions = [
        "".join(map(str, grid.ravel())) if grid.any() else None
        for grid in ninefold.solve_many(puzzles).solutions
    ]
    solutions[7] = None
    return pd.DataFrame({"puzzle": puzzles, "solution": solutions})


def assert_same_counts(found, expected):
    assert found == {key: expected[key] for key in found}
    assert (found["duplicates"], found["equivalents"], found["incomplete"]) == (5, 17, 1)


def test_a_folder_gets_the_counts_of_the_command(cluster, table, tmp_path):
    (folder := tmp_path / "set").mkdir()
    table[:100].to_parquet(folder / "a.parquet")
    table[100:].to_csv(folder / "b.csv", index=False)
    (folder / "_SUCCESS").touch()
    table[18:23].to_csv(other := tmp_path / "test.csv")
    with pytest.warns(UserWarning, match="_SUCCESS"):
        expected = ninefold.audit(folder, other)
    assert expected["leaked"] == 8
    assert_same_counts(ninefold.dask.audit(folder, against=other), expected)
    assert ninefold.dask.check(folder).status.compute().tolist().count("malformed") == 1


def test_a_worker_may_die_in_mid_run(cluster, table, tmp_path):
    def die_once(part, partition_info=None):
        if partition_info and partition_info["number"] == 5 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return part

    table.to_csv(tmp_path / "all.csv")
    frame = dd.from_pandas(table, npartitions=7)
    found = ninefold.dask.audit(frame.map_partitions(die_once, meta=frame._meta), size=9)
    assert (tmp_path / "died").exists()
    assert_same_counts(found, ninefold.audit(tmp_path / "all.csv"))


def test_solve_keeps_order_and_columns(cluster, table):
    solved = ninefold.dask.solve(
        dd.from_pandas(table.assign(id=range(len(table))), npartitions=3), unique=True
    ).compute()
    assert solved["status"].tolist()[-3:] == ["conflict", "ambiguous", "malformed"]
    assert (
        solved["solution"][0] == table["solution"][0]
        and solved["solution"][-3:].isna().all()
        and solved["id"][9] == 9
    )


def test_columns_and_symbols_are_decided_once(cluster, texts):
    kaggle = pd.DataFrame({"quizzes": texts[:2], "solutions": ["1" * 81] * 2})
    assert ninefold.dask.audit(dd.from_pandas(kaggle, npartitions=2))["conflict"] == 2
    cells = ninefold.generate(size=16, solved=True, seed=1).puzzles.ravel()
    good = "".join(f"{digit - 1:X}" for digit in cells)
    frame = dd.from_pandas(pd.DataFrame({"puzzle": [good, good.replace("F", "0")]}), npartitions=2)
    assert ninefold.dask.check(frame)["status"].compute().tolist() == ["valid", "conflict"]
