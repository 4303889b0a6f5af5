"""Whole datasets, through the same jobs as the command."""

import io
import json
import os
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from . import _native
from ._grids import CLASSIC, TIMEOUT, Boxes, Cells, gather, job


@dataclass(frozen=True, eq=False)
class Dataset:
    """Grids as `uint8` arrays of shape (n, N, N), with 0 for a blank."""

    #: A malformed record keeps its place, filled with 255, so that it stays malformed.
    puzzles: Cells
    #: None if no record has one; zeros where a record has none.
    solutions: Cells | None = None
    box: str = "3x3"
    #: For the index of each malformed record: its file, line and cause.
    malformed: dict[int, str] = field(default_factory=dict)
    #: The other columns, by name.
    columns: dict[str, list[Any]] = field(default_factory=dict)
    #: How the files were read, as in the command's summary.
    read: list[dict[str, Any]] = field(default_factory=list)
    #: The seed that `generate` used.
    seed: int | None = None

    def __len__(self) -> int:
        return len(self.puzzles)

    def __repr__(self) -> str:
        solved = "" if self.solutions is None else " with solutions"
        grids = f"{len(self):,} grids of side {self.puzzles.shape[1]}"
        return f"<Dataset of {grids}{solved}, {len(self.malformed):,} malformed>"


def _warn(notes: list[str], depth: int) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=depth + 2)


def _dataset(boxes: Boxes, puzzles: Cells, solutions: Cells, line: str) -> Dataset:
    about, side = json.loads(line), boxes[0] * boxes[1]
    count = len(puzzles) // side**2
    _warn(about.get("notes", []), 2)
    return Dataset(
        puzzles.reshape(count, side, side),
        solutions.reshape(count, side, side) if len(solutions) else None,
        f"{boxes[0]}x{boxes[1]}",
        dict(about.get("malformed", [])),
        {name: values + [None] * (count - len(values)) for name, values in about.get("columns", {}).items()},
        about.get("read", []),
        about.get("seed"),
    )


def _source(data: Any, boxes: Boxes | None) -> bytes | list[str | os.PathLike[str]]:
    """Paths as they are, and grids in memory as the bytes of a .npy file."""
    if isinstance(data, str | os.PathLike):
        return [data]
    if (
        isinstance(data, list)
        and data
        and all(
            isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.exists(item)) for item in data
        )
    ):
        return data
    if isinstance(data, Dataset):
        data = (data.puzzles, data.solutions)
    is_pair = isinstance(data, tuple) and len(data) == 2 and not isinstance(data[0], str)
    puzzles, solutions = data if is_pair else (data, None)
    grids = gather(puzzles, solutions, boxes)
    side = grids.boxes[0] * grids.boxes[1]
    parts = [cells.reshape(-1, side, side) for cells in (grids.puzzles, grids.solutions) if cells is not None]
    buffer = io.BytesIO()
    np.save(buffer, np.stack(parts, axis=1))
    return buffer.getvalue()


def _boxes(data: Any, size: int | None, box: str | None) -> Boxes | None:
    return _native.boxes_of(size, box or (data.box if isinstance(data, Dataset) else None))


def _summary(lines: bytes, notes: list[str], key: str) -> dict[str, Any]:
    _warn(notes, 2)
    *records, summary = map(json.loads, lines.splitlines())
    return {**summary, key: records}


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    size: int | None = None,
    box: str | None = None,
    symbols: str | None = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    columns: bool = True,
    solutions: bool = True,
    threads: int | None = None,
) -> Dataset:
    """Read a file or a folder in any format that the command reads.

    The keywords override what is detected. `columns=False` leaves the other columns out, and
    `solutions=False` the solutions, so that a damaged one does not make its record malformed.
    """
    overrides = (format, _native.boxes_of(size, box), symbols, puzzle_column, solution_column)
    return _dataset(*job(threads).read([path], overrides, columns, solutions))


def generate(
    count: int = 1,
    *,
    seed: int | None = None,
    size: int | None = None,
    box: str | None = None,
    solved: bool = False,
    first_cell: int | None = None,
    difficulty: Literal["easy", "medium", "hard", "expert"] | None = None,
    symmetry: Literal["none", "rotational", "mirror", "diagonal"] = "none",
    faulty: float = 0.0,
    threads: int | None = None,
) -> Dataset:
    """Make distinct puzzles with one solution each or, if `solved`, complete grids.

    A seed gives the same grids as on the command line. `faulty` breaks that share of complete grids.
    """
    if count < 1:
        raise ValueError("the count must be at least 1")
    boxes = _native.boxes_of(size, box) or CLASSIC
    return _dataset(
        *job(threads).generate(count, seed, boxes, (solved, first_cell, faulty), (difficulty, symmetry))
    )


def audit(
    data: Any,
    against: Any = None,
    *,
    difficulty: bool = False,
    size: int | None = None,
    box: str | None = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    threads: int | None = None,
    timeout: float = TIMEOUT,
) -> dict[str, Any]:
    """Find every failing, repeated or leaked puzzle.

    `data` and `against` are each a path, a list of paths, a `Dataset`, grids as for
    `check_many`, or a tuple of puzzles and solutions. The result is the command's JSON summary,
    with its record lines under "findings".
    """
    boxes = _boxes(data, size, box)
    other = None if against is None else _source(against, boxes)
    overrides = (None, boxes, None, puzzle_column, solution_column)
    return _summary(
        *job(threads, timeout).audit(_source(data, boxes), other, overrides, difficulty), "findings"
    )


def score(
    truth: Any,
    predictions: Any,
    *,
    all: bool = False,
    size: int | None = None,
    box: str | None = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    answer_column: str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Grade one answer for each puzzle, by the reference and by the rules.

    Both are given as for `audit`. The result is the command's JSON summary; with `all`, each
    record's result is under "results".
    """
    boxes = _boxes(truth, size, box)
    if boxes is None and isinstance(truth, tuple):
        boxes = gather(truth[0]).boxes
    overrides = (None, boxes, None, puzzle_column, solution_column)
    return _summary(
        *job(threads).score(
            _source(truth, boxes), _source(predictions, boxes), overrides, answer_column, all
        ),
        "results",
    )
