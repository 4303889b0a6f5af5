"""Check, solve and audit on a Dask cluster.

Every function takes a Dask DataFrame, or the path of a file or a folder that all workers can reach.
Files are read as the command reads them, one partition each. A task uses one thread, as Dask
brings the parallelism.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from . import _native
from ._batch import check_many, solve_many
from ._datasets import read
from ._grids import CLASSIC, TIMEOUT, Boxes, Expect, gather, job, text_of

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


def _read_file(path: Path, in_folder: bool, **overrides: Any) -> Any:
    try:
        data = read(path, columns=False, threads=1, **overrides)
    except ValueError as error:
        # The command passes over a README or a _SUCCESS file in a folder too.
        if in_folder and str(error).endswith("there is no record in it"):
            return _empty(_FILE_COLUMNS)
        raise
    boxes = _native.boxes_of(None, data.box) or CLASSIC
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


@dataclass(frozen=True)
class _Layout:
    """How to find the grids in a partition. Frames made from files name their box in a column."""

    puzzle: Any = "puzzle"
    solution: Any = "solution"
    box: str | None = None
    symbols: str | None = None

    def grids(self, part: Any) -> tuple[Any, Any, dict[str, Any]]:
        """A partition's puzzles, its solutions if it has any, and how to read them."""
        box, solution = self.box, self.solution
        if box is None and len(part):
            box, solution = part["box"].iloc[0], solution if part[solution].notna().any() else None
        # As in a file, a missing solution is one of blanks.
        claims = None if solution is None else part[solution].astype(object).where(part[solution].notna(), "")
        return part[self.puzzle], claims, {"box": box, "symbols": self.symbols}


def _detect(
    frame: Any, puzzle: str | None, solution: str | None, boxes: Boxes | None, solutions: bool
) -> _Layout:
    """Decides once, as for a file, or each partition could be read in a way of its own."""
    heads = (
        part.map_partitions(lambda rows: rows.head(50), meta=frame._meta).compute()
        for part in frame.partitions
    )
    head = next((head for head in heads if len(head)), None)
    if head is None:
        raise ValueError("the frame has no record")
    names = {str(name): name for name in head.columns}
    sample = head.map(lambda value: text_of(value) or "").to_csv(index=False).encode()
    about = job(1).read(sample, ("csv", boxes, None, puzzle, solution), False, solutions)[3]
    found = json.loads(about)["read"][0]
    if found["puzzle_column"] not in names:
        raise ValueError("no column holds whole grids; name one with puzzle=")
    return _Layout(
        names[found["puzzle_column"]], names.get(found["solution_column"]), found["box"], found["symbols"]
    )


def _open(
    data: Any, puzzle: str | None, solution: str | None, size: int | None, box: str | None, solutions: bool
) -> tuple[Any, _Layout]:
    if not isinstance(data, str | os.PathLike):
        return data, _detect(data, puzzle, solution, _native.boxes_of(size, box), solutions)
    path = Path(data)
    files = (
        [path]
        if path.is_file()
        else [each for each in sorted(path.iterdir()) if each.is_file() and each.name[0] != "."]
    )
    if not files:
        raise ValueError(f"{path}: the folder has no files")
    overrides = {
        "puzzle_column": puzzle,
        "solution_column": solution,
        "size": size,
        "box": box,
        "solutions": solutions,
    }
    return dd.from_map(
        _read_file, files, meta=_empty(_FILE_COLUMNS), in_folder=path.is_dir(), **overrides
    ), _Layout()


def _named(puzzle: str) -> str | None:
    """The default name leaves the column to detection, which prefers that name anyway."""
    return None if puzzle == "puzzle" else puzzle


def _strings(values: Any, part: Any) -> Any:
    return pd.Series(values, index=part.index, dtype="string")


def _check(part: Any, layout: _Layout, expect: Expect, timeout: float) -> Any:
    puzzles, claims, reading = layout.grids(part)
    return part.assign(
        status=_strings(check_many(puzzles, claims, expect, 1, timeout=timeout, **reading).status, part)
    )


def _solve(part: Any, layout: _Layout, unique: bool, timeout: float) -> Any:
    puzzles, _, reading = layout.grids(part)
    solved = solve_many(puzzles, unique, 1, timeout=timeout, **reading)
    lines = _native.lines(gather(solved.solutions[:0]).boxes, solved.solutions.reshape(-1))
    return part.assign(
        solution=_strings(lines, part).where(solved.valid), status=_strings(solved.status, part)
    )


def _keys(part: Any, layout: _Layout, theirs: bool, timeout: float) -> Any:
    puzzles, claims, reading = layout.grids(part)
    grids = gather(puzzles, claims, _native.boxes_of(None, reading["box"]), reading["symbols"])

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
    counts.update(theirs=np.sum(part["theirs"] & (part["clues"] >= 0)))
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

    Columns are detected as in a file, unless `puzzle` or `solution` name them. From files,
    the columns are `file`, `record`, `puzzle`, `solution` and `box`.
    """
    frame, layout = _open(frame, _named(puzzle), solution, size, box, solutions=True)
    meta = frame._meta.assign(status=pd.array([], "string"))
    return frame.map_partitions(_check, layout=layout, expect=expect, timeout=timeout, meta=meta)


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
    frame, layout = _open(frame, _named(puzzle), None, size, box, solutions=False)
    meta = frame._meta.assign(solution=pd.array([], "string"), status=pd.array([], "string"))
    return frame.map_partitions(_solve, layout=layout, unique=unique, timeout=timeout, meta=meta)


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
    sets = [_open(frame, _named(puzzle), solution, size, box, solutions=True)]
    if against is not None:
        same_name = puzzle in getattr(against, "columns", [])
        sets.append(_open(against, puzzle if same_name else None, None, size, box, solutions=False))
    keyed = [
        rows.map_partitions(
            _keys, layout=layout, theirs=number > 0, timeout=timeout, meta=_empty(_KEY_COLUMNS)
        )
        for number, (rows, layout) in enumerate(sets)
    ]
    parts = dd.concat(keyed).shuffle("key", ignore_index=True).to_delayed()
    total: Counter[Any] = sum(dask.compute(*map(dask.delayed(_count), parts)), Counter())
    if not total["records"] or (against is not None and not total["theirs"]):
        raise ValueError("there is no record to audit, or no usable one to compare against")
    names = ["records", *_native.STATUSES, "duplicates", "equivalents", "leaked"]
    clues = {
        str(count): int(total[count]) for count in sorted(key for key in total if not isinstance(key, str))
    }
    return {
        "type": "summary",
        **{name: int(total[name]) for name in names},
        "exact_only": bool(total["exact_only"]),
        "clues": clues,
    }
