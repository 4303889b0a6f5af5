"""Check, solve and audit on a Dask cluster.

Every function takes a Dask DataFrame, or the path of a file or a folder that all workers can reach.
Files are read as the command reads them, one partition each. A task uses one thread, as Dask
brings the parallelism.
"""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from . import _native
from ._batch import check_many, solve_many
from ._datasets import read
from ._grids import TIMEOUT, Boxes, Expect, gather, job

__all__ = ["audit", "check", "solve"]

_FILE_COLUMNS = {
    "file": "string",
    "record": "int64",
    "puzzle": "string",
    "solution": "string",
    "box": "string",
}
_KEY_COLUMNS = {"status": "int64", "clues": "int64", "own": "string", "key": "string", "theirs": "bool"}


def _empty(types: dict[str, str]) -> Any:
    return pd.DataFrame(columns=list(types)).astype(types)


def _read_file(path: Path, **overrides: Any) -> Any:
    try:
        data = read(path, columns=False, threads=1, **overrides)
    except ValueError as error:
        # The command passes over a README or a _SUCCESS file in a folder too.
        if str(error).endswith("there is no record in it"):
            return _empty(_FILE_COLUMNS)
        raise
    boxes = gather(data.puzzles[:0], None, _native.boxes_of(None, data.box)).boxes
    puzzles, solutions = (
        None if cells is None else _native.lines(boxes, cells.reshape(-1))
        for cells in (data.puzzles, data.solutions)
    )
    columns = {
        "file": str(path),
        "record": range(1, len(data) + 1),
        "puzzle": puzzles,
        "solution": solutions,
        "box": data.box,
    }
    return pd.DataFrame(columns).astype(_FILE_COLUMNS)


class _Table:
    """A Dask DataFrame, and how to find the grids in its partitions."""

    def __init__(
        self, data: Any, puzzle: str, solution: str | None, size: int | None, box: str | None
    ) -> None:
        self.from_files = isinstance(data, str | os.PathLike)
        self.box = box
        if self.from_files:
            path = Path(data)
            files = (
                [each for each in sorted(path.iterdir()) if each.is_file() and each.name[0] != "."]
                if not path.is_file()
                else [path]
            )
            if not files:
                raise ValueError(f"{path}: the folder has no files")
            overrides = {
                "puzzle_column": None if puzzle == "puzzle" else puzzle,
                "solution_column": solution,
                "size": size,
                "box": box,
            }
            self.frame = dd.from_map(_read_file, files, meta=_empty(_FILE_COLUMNS), **overrides)
            self.columns: tuple[str, str | None] = ("puzzle", "solution")
            return
        self.frame = data
        self.columns = (
            puzzle,
            solution or ("solution" if "solution" in data.columns and puzzle != "solution" else None),
        )
        if missing := [name for name in self.columns if name and name not in data.columns]:
            raise KeyError(f"there is no column {missing[0]!r}, only {list(data.columns)}")
        # The side is decided once, or a partition of damaged grids could pass for another size.
        rows, columns = _native.boxes_of(size, box) or gather(self._first_puzzles()).boxes
        self.box = f"{rows}x{columns}"

    def _first_puzzles(self) -> Any:
        puzzles = self.frame[self.columns[0]].dropna()
        heads = (part.map_partitions(lambda column: column.head(50)).compute() for part in puzzles.partitions)
        return next((head for head in heads if len(head)), [])

    def apply(self, function: Any, meta: Any, **options: Any) -> Any:
        layout = (*self.columns, self.box, self.from_files)
        return self.frame.map_partitions(function, layout=layout, meta=meta, **options)


_Layout = tuple[str, str | None, str | None, bool]


def _grids(part: Any, layout: _Layout) -> tuple[Any, Any, str | None]:
    """A partition's puzzles, its solutions if it has any, and its box."""
    puzzle, solution, box, from_files = layout
    if from_files and len(part):
        box, solution = part["box"].iloc[0], solution if part[solution].notna().any() else None
    # As in a file, a missing solution is one of blanks.
    claims = (
        None
        if solution is None
        else ["" if gone else each for each, gone in zip(part[solution], part[solution].isna(), strict=True)]
    )
    return part[puzzle], claims, box


def _strings(values: Any, part: Any) -> Any:
    return pd.Series(values, index=part.index, dtype="string")


def _check(part: Any, layout: _Layout, expect: Expect, timeout: float) -> Any:
    puzzles, claims, box = _grids(part, layout)
    return part.assign(
        status=_strings(check_many(puzzles, claims, expect, 1, box=box, timeout=timeout).status, part)
    )


def _solve(part: Any, layout: _Layout, unique: bool, timeout: float) -> Any:
    puzzles, _, box = _grids(part, layout)
    solved = solve_many(puzzles, unique, 1, box=box, timeout=timeout)
    lines = _native.lines(gather(solved.solutions[:0]).boxes, solved.solutions.reshape(-1))
    return part.assign(
        solution=_strings(lines, part).where(solved.valid), status=_strings(solved.status, part)
    )


def _keys(part: Any, layout: _Layout, theirs: bool, timeout: float) -> Any:
    puzzles, claims, box = _grids(part, layout)
    grids = gather(puzzles, None if theirs else claims, _native.boxes_of(None, box))

    def rows(boxes: Boxes) -> Iterator[tuple[int, int, str, str, bool]]:
        prefix = f"{boxes[0]}x{boxes[1]}:"
        for number, (status, identity) in enumerate(
            job(1, timeout).examine(grids, "consistent" if theirs else "unique")
        ):
            # A record with no key still needs a spread of them, or all such would meet in one partition.
            yield (
                (status, identity[2], identity[0].hex(), prefix + identity[1].hex(), theirs)
                if identity
                else (status, -1, "", str(number), theirs)
            )

    return pd.DataFrame(rows(grids.boxes), columns=list(_KEY_COLUMNS)).astype(_KEY_COLUMNS)


def _count(part: Any) -> Counter[Any]:
    """All records of one class are in one partition, so its counts simply add up."""
    ours = part[~part["theirs"]]
    comparable = ours[ours["clues"] >= 0]
    distinct, classes = len(comparable.drop_duplicates(["key", "own"])), comparable["key"].nunique()
    leaked = comparable["key"].isin(part["key"][part["theirs"]])
    counts: Counter[Any] = Counter(
        {_native.STATUSES[code]: count for code, count in ours["status"].value_counts().items()}
    )
    counts.update(
        records=len(ours),
        duplicates=len(comparable) - distinct,
        equivalents=distinct - classes,
        leaked=np.sum(leaked),
    )
    # Above side 9 a key is the grid itself, which is longer than any canonical form.
    counts.update(exact_only=np.sum(comparable["own"].str.len() > 82))
    counts.update(comparable["clues"].value_counts().to_dict())
    return counts


def check(
    frame: Any,
    puzzle: str = "puzzle",
    solution: str | None = None,
    expect: Expect = "consistent",
    *,
    size: int | None = None,
    box: str | None = None,
    timeout: float = TIMEOUT,
) -> Any:
    """A lazy DataFrame with a `status` column added.

    A column named "solution" holds the claimed solutions, unless `solution` names another. From files,
    the columns are `file`, `record`, `puzzle`, `solution` and `box`.
    """
    table = _Table(frame, puzzle, solution, size, box)
    return table.apply(
        _check, table.frame._meta.assign(status=pd.array([], "string")), expect=expect, timeout=timeout
    )


def solve(
    frame: Any,
    puzzle: str = "puzzle",
    unique: bool = False,
    *,
    size: int | None = None,
    box: str | None = None,
    timeout: float = TIMEOUT,
) -> Any:
    """A lazy DataFrame with the columns `solution` and `status` set."""
    table, strings = _Table(frame, puzzle, None, size, box), pd.array([], "string")
    return table.apply(
        _solve, table.frame._meta.assign(solution=strings, status=strings), unique=unique, timeout=timeout
    )


def audit(
    frame: Any,
    puzzle: str = "puzzle",
    solution: str | None = None,
    against: Any = None,
    *,
    size: int | None = None,
    box: str | None = None,
    timeout: float = TIMEOUT,
) -> dict[str, Any]:
    """Compute the counts of the command's `audit`, by shuffling on each puzzle's canonical form."""
    sets = [(frame, solution, False)] + [(against, None, True)] * (against is not None)
    keyed = [
        _Table(data, puzzle, claims, size, box).apply(
            _keys, _empty(_KEY_COLUMNS), theirs=theirs, timeout=timeout
        )
        for data, claims, theirs in sets
    ]
    parts = dd.concat(keyed).shuffle("key", ignore_index=True).to_delayed()
    total: Counter[Any] = sum(dask.compute(*map(dask.delayed(_count), parts)), Counter())
    names = ["records", *_native.STATUSES, "duplicates", "equivalents", "leaked"]
    clues = {
        str(count): int(total[count]) for count in sorted(key for key in total if not isinstance(key, str))
    }
    return {
        "type": "summary",
        **{name: int(total[name]) for name in names},
        "exact_only": total["exact_only"] > 0,
        "clues": clues,
    }
