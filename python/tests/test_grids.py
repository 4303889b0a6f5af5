import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ninefold
from ninefold._grids import gather


def test_one_grid_in_any_form(data, texts):
    grid = data.puzzles[0]
    for form in [
        texts[0],
        grid,
        grid.tolist(),
        grid.ravel(),
        list(grid),
        [[str(d or ".") for d in row] for row in grid],
    ]:
        assert ninefold.solve(form, unique=True).solution == data.solutions[0].tolist()
    assert ninefold.check(grid, solution=data.solutions[1]).status == "mismatch"


def test_faults_are_objects_and_pictures():
    result = ninefold.check("1..1" + "." * 12)
    assert not result and result.conflicts[0].cells == ((1, 1), (1, 4))
    assert repr(result) == "<Result conflict: row 1 has 1 twice, in columns 1 and 4>"
    assert result._repr_html_().count("#ffbeb6") == 2
    assert ">17</text>" in ninefold.solve(".Cage~17~R1C1~R1C2")._repr_html_()
    assert "<b>" not in ninefold.check([["<b>"] + [0] * 8] * 9)._repr_html_()
    assert [ninefold.check(bad).status for bad in [None, "123", [[265] * 9] * 9, []]] == ["malformed"] * 4


@pytest.mark.parametrize("kind", ["u1", "i1", ">i4", "u8", "f4"])
def test_any_type_and_layout(data, kind):
    puzzles = data.puzzles.astype(kind)
    for form in [puzzles, puzzles.reshape(-1, 81), np.asfortranarray(puzzles), np.repeat(puzzles, 2, 0)[::2]]:
        solved = ninefold.solve_many(form)
        assert solved.solutions.shape == form.shape
        assert (solved.solutions.reshape(-1, 9, 9) == data.solutions).all()


def test_contiguous_bytes_are_not_copied(data):
    assert np.shares_memory(gather(data.puzzles).puzzles, data.puzzles)


def test_nothing_wraps_into_a_digit(data):
    grids = data.solutions[:7].astype("f8")
    grids[:, 0, 0] = [265, -3, 255, 10, 1.5, np.nan, -1]
    assert ninefold.check_many(grids).status.tolist() == ["malformed"] * 5 + ["valid"] * 2
    assert ninefold.check_many(np.full((1, 81), 2**64 - 1, "u8")).status.tolist() == ["malformed"]
    assert ninefold.check_many(np.ma.masked_equal(data.solutions[:1], 5)).status.tolist() == ["malformed"]


@pytest.mark.parametrize(
    "column", [list, np.array, pd.Series, pl.Series, pa.array, lambda texts: pa.chunked_array([texts])]
)
def test_columns(texts, column):
    result = ninefold.check_many(column([texts[0], None, "123", "11" + "." * 79]), expect="unique")
    assert result.status.tolist() == ["valid", "malformed", "malformed", "conflict"]
    assert result.counts["malformed"] == 2 and len(result.counts) == 9


def test_errors_are_ordinary_exceptions(data):
    for call in [
        lambda: ninefold.check("." * 81, "perfect"),
        lambda: ninefold.check_many(np.zeros((9, 9), int)),
        lambda: ninefold.check_many(data.puzzles, data.solutions[1:]),
        lambda: ninefold.solve_many(np.zeros((1, 36, 36), int)),
        lambda: ninefold.generate(289, size=4, solved=True),
    ]:
        with pytest.raises(ValueError):
            call()
    with pytest.raises(FileNotFoundError):
        ninefold.read("missing.txt")
    with pytest.raises(TypeError):
        bool(ninefold.check_many(data.puzzles))


def test_a_malformed_record_stays_malformed(tmp_path, texts):
    (tmp_path / "a.csv").write_text(f"id,puzzle\na,{texts[0]}\nb,123\n")
    dataset = ninefold.read(tmp_path)
    assert dataset.columns == {"id": ["a", "b"]} and "a.csv:3" in dataset.malformed[1]
    assert ninefold.check_many(dataset.puzzles).status.tolist() == ["valid", "malformed"]


def test_audit_and_score_in_memory(data, texts):
    found = ninefold.audit([*texts[:5], texts[0], texts[1][::-1], None], against=data.puzzles[4:6])
    assert [found[key] for key in ["duplicates", "equivalents", "leaked", "malformed"]] == [1, 1, 1, 1]
    assert ninefold.score((data.puzzles[:1], data.solutions[:1]), data.solutions[:1])["exact"] == 1
    assert ninefold.score(data, data.solutions[::-1])["solved"] == 0


def test_the_container_does_not_change_the_verdict():
    for grid in [np.full((9, 9), np.nan), [[None] * 9] * 9, [1234, 3412, 2143, 4321]]:
        assert ninefold.check(grid).status == ninefold.check_many([grid]).status[0] == "malformed"


def test_one_text_gets_one_verdict_alone_and_among_many(data, texts):
    puzzle, solution = texts[0], "".join(map(str, data.solutions[0].ravel()))
    marks = "".join(digit if clue in ("0", digit) else "." for clue in puzzle for digit in "123456789")
    rows = "\n".join(puzzle[start : start + 9] for start in range(0, 81, 9))
    cases = [puzzle, f"Grid 01\n{rows}", f"{puzzle},{solution[::-1]}", marks, "." * 9 + marks[9:], puzzle[1:]]
    alone = [ninefold.check(text, "unique").status for text in cases]
    assert alone == ["valid", "valid", "mismatch", "valid", "unsolvable", "malformed"]
    assert ninefold.check_many(cases, expect="unique").status.tolist() == alone
    assert [ninefold.check_many([text], expect="unique").status[0] for text in cases] == alone


def test_rules_hold_in_every_call(data):
    made = ninefold.generate(3, seed=1, rules=["diagonal"])
    assert ninefold.check_many(made.puzzles, expect="unique").counts["ambiguous"] == 3
    assert (ninefold.solve_many(made.puzzles, True, rules="diagonal").solutions == made.solutions).all()
    assert ninefold.audit(made, rules="diagonal")["valid"] == 3
    assert ninefold.check(data.solutions[0], rules="diagonal").violations[0].rule == "diagonal"
    with pytest.raises(ValueError, match="anti-king"):
        ninefold.check(data.solutions[0], rules="knight")


def test_a_column_of_integers_names_the_cure(texts):
    for column in [pd.Series([int(text) for text in texts]), pd.Series([1234341221434321])]:
        with pytest.raises(ValueError, match="dtype=str"):
            ninefold.check_many(column)


def test_ratings_and_steps():
    made = ninefold.generate(3, seed=1, rating=(7.1, 7.2))
    ratings = ninefold.rate([*made.puzzles.tolist(), "." * 81, None])
    assert set(ratings[:3]) <= {7.1, 7.2} and np.isnan(ratings[3:]).all()
    assert sum(ninefold.audit(made, rating=True)["ratings"].values()) == 3
    steps = ninefold.explain(made.puzzles[0])
    placed = dict(step.placement for step in steps if step.placement)
    assert all(made.solutions[0][row - 1, column - 1] == digit for (row, column), digit in placed.items())
    assert len(placed) == (made.puzzles[0] == 0).sum() and max(step.rating for step in steps) > 6
    with pytest.raises(ValueError, match="9×9"):
        ninefold.rate(["1234341221434321"])


def test_a_variant_keeps_its_rules(tmp_path):
    cage = ".Shape~4x4.Cage~3~R1C1~R1C2"
    grids = ["1234341221434321", "3412123421434321"]
    assert ninefold.check(cage, solution=grids[1]).violations[0].rule == "killer"
    assert ninefold.check_many([cage] * 2, grids).status.tolist() == ["valid", "conflict"]
    assert ninefold.reward(cage, grids).tolist() == [1, 0]
    assert ninefold.solve_many([".Shape~5x5.Cage~3~R1C1~R1C2"]).solutions[0, 0, :2].sum() == 3
    (tmp_path / "a.txt").write_text(cage)
    assert ninefold.read(tmp_path / "a.txt").texts == {0: cage}


def test_suggestions() -> None:
    grid = "1234 3412 2143 4322"
    assert ninefold.check(grid).fix == []
    result = ninefold.check(grid, suggest=True)
    assert result.fix == [ninefold.Change((4, 4), 2, 1)]
    assert "r4c4 should be 1, not 2" in str(result)
    result = ninefold.check("12.. ...3 ...4 ....", "solvable", suggest=True)
    assert (result.status, result.culprits) == ("unsolvable", [(1, 1), (1, 2), (2, 4)])
