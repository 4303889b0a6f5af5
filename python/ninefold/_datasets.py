"""Whole datasets, through the same jobs as the command."""

import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from . import _native
from ._grids import CLASSIC, TIMEOUT, Boxes, Cells, Rules, job, rule_text
from ._sources import (
    FilePath,
    Range,
    Reading,
    Recipe,
    Scoring,
    Size,
    Source,
    Table,
    boxes_of,
    range_text,
    source_of,
)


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
    #: The text of each puzzle that has pencil marks or rules of its own, by index. Its cells are 255, as
    #: its clues alone would be another puzzle. `check_many` and the others take these texts.
    texts: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.puzzles)

    def __repr__(self) -> str:
        solved = "" if self.solutions is None else " with solutions"
        grids = f"{len(self):,} grids of side {self.puzzles.shape[1]}"
        return f"<Dataset of {grids}{solved}, {len(self.malformed):,} malformed>"


def _warn(notes: list[str], depth: int) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=depth + 2)


def dataset_of(
    boxes: Boxes, puzzles: Cells, solutions: Cells, columns: dict[str, list[Any]], line: str
) -> Dataset:
    about, side = json.loads(line), boxes[0] * boxes[1]
    count = len(puzzles) // side**2
    _warn(about.get("notes", []), 2)
    return Dataset(
        puzzles.reshape(count, side, side),
        solutions.reshape(count, side, side) if len(solutions) else None,
        f"{boxes[0]}x{boxes[1]}",
        dict(about.get("malformed", [])),
        {name: values + [None] * (count - len(values)) for name, values in columns.items()},
        about.get("read", []),
        about.get("seed"),
        dict(about.get("texts", [])),
    )


def puzzle_texts(data: Dataset) -> list[str | None]:
    """Each puzzle as text, or None if it is malformed."""
    lines = _native.lines(boxes_of(None, data.box) or CLASSIC, data.puzzles.reshape(-1))
    return [data.texts.get(index, line) for index, line in enumerate(lines)]


def _source(data: Any, reading: Reading, with_columns: bool = False) -> Source:
    if not isinstance(data, Dataset):
        return source_of(data, reading)
    if data.texts or (with_columns and data.columns):
        columns: dict[str, list[Any]] = {"puzzle": puzzle_texts(data)}
        if data.solutions is not None:
            columns["solution"] = _native.lines(
                boxes_of(None, data.box) or CLASSIC, data.solutions.reshape(-1)
            )
        return Table(list(((data.columns if with_columns else {}) | columns).items()))
    # A dataset holds digits, whatever offset its file had.
    boxes = reading.boxes or boxes_of(None, data.box)
    return source_of((data.puzzles, data.solutions), replace(reading, boxes=boxes, offset=None))


def _boxes(data: Any, size: Size, box: str | None) -> Boxes | None:
    return boxes_of(size, box or (data.box if isinstance(data, Dataset) else None))


def _summary(lines: bytes, key: str) -> dict[str, Any]:
    *records, summary = map(json.loads, lines.splitlines())
    _warn(summary["notes"], 2)
    return {**summary, key: records}


def read(
    path: FilePath,
    *,
    format: str | None = None,
    size: int | None = None,
    box: str | None = None,
    symbols: str | None = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    columns: bool = True,
    solutions: bool | FilePath = True,
    offset: int | None = None,
    encoding: str | None = None,
    strict: bool = False,
    recursive: bool = False,
    threads: int | None = None,
) -> Dataset:
    """Read a file or a folder in any format that the command reads.

    The keywords are the command's flags. `columns=False` leaves the other columns out, and
    `solutions=False` the solutions, so that a damaged one does not make its record malformed.
    `solutions` may also be the path of a file that has one for each puzzle.
    """
    if isinstance(size, str):
        raise ValueError("size must be a number, as the grids of a Dataset all have one side")
    reading = Reading(
        format=format,
        boxes=boxes_of(size, box),
        symbols=symbols,
        puzzle_column=puzzle_column,
        solution_column=solution_column,
        solutions_file=solutions if isinstance(solutions, str | os.PathLike) else None,
        ignore_solutions=not solutions,
        offset=offset,
        encoding=encoding,
        strict=strict,
        recursive=recursive,
    )
    return dataset_of(*job(threads).read([path], reading, columns))


def generate(
    count: int = 1,
    *,
    seed: int | None = None,
    size: int | None = None,
    box: str | None = None,
    solved: bool = False,
    first_cell: int | None = None,
    difficulty: Literal["easy", "medium", "hard", "expert"] | None = None,
    rating: Range = None,
    clues: Range = None,
    symmetry: Literal["none", "rotational", "mirror", "diagonal"] = "none",
    faulty: float = 0.0,
    rules: Rules = None,
    threads: int | None = None,
) -> Dataset:
    """Make distinct puzzles with one solution each or, if `solved`, complete grids.

    A seed gives the same grids as on the command line. `faulty` breaks that share of complete grids.
    `rating` and `clues` are ranges, such as (7.0, 7.5) and (30, None).
    """
    if count < 1:
        raise ValueError("the count must be at least 1")
    boxes = _native.boxes_of(size, box) or CLASSIC
    ranges = range_text(rating), range_text(clues)
    recipe = Recipe(boxes, rule_text(rules), seed, solved, first_cell, difficulty, *ranges, symmetry, faulty)
    return dataset_of(*job(threads).generate(count, recipe))


def audit(
    data: Any,
    against: Any = None,
    *,
    difficulty: bool = False,
    rating: bool = False,
    size: Size = None,
    box: str | None = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    solutions: FilePath | None = None,
    rules: Rules = None,
    symbols: str | None = None,
    offset: int | None = None,
    encoding: str | None = None,
    strict: bool = False,
    recursive: bool = False,
    threads: int | None = None,
    timeout: float = TIMEOUT,
) -> dict[str, Any]:
    """Find every failing, repeated or leaked puzzle.

    `data` and `against` are each a path, a list of paths, a `Dataset`, a pandas, Polars or Arrow table,
    grids as for `check_many`, or a tuple of puzzles and solutions. The keywords are the command's flags.
    The result is the command's JSON summary, with its record lines under "findings".
    """
    reading = Reading(
        boxes=_boxes(data, size, box),
        mixed=size == "mixed",
        symbols=symbols,
        puzzle_column=puzzle_column,
        solution_column=solution_column,
        solutions_file=solutions,
        rules=rule_text(rules),
        offset=offset,
        encoding=encoding,
        strict=strict,
        recursive=recursive,
    )
    other = None if against is None else _source(against, reading)
    lines = job(threads, timeout).audit(_source(data, reading), other, reading, difficulty, rating)
    return _summary(lines, "findings")


def score(
    truth: Any,
    predictions: Any = None,
    *,
    all: bool = False,
    on: str | None = None,
    pass_at: int | Iterable[int] = (),
    by: str | Iterable[str] = (),
    size: Size = None,
    box: str | None = None,
    puzzle_column: str | None = None,
    solution_column: str | None = None,
    answer_column: str | None = None,
    answer_offset: int | None = None,
    solutions: FilePath | None = None,
    rules: Rules = None,
    symbols: str | None = None,
    offset: int | None = None,
    encoding: str | None = None,
    strict: bool = False,
    recursive: bool = False,
    threads: int | None = None,
    timeout: float = TIMEOUT,
) -> dict[str, Any]:
    """Grade answers, by the reference and by the rules.

    Both are given as for `audit`; without `predictions`, the answers are a column of `truth`. The keywords
    are the command's flags. The result is its JSON summary; with `all`, each record's is under "results".
    """
    reading = Reading(
        boxes=_boxes(truth, size, box),
        mixed=size == "mixed",
        symbols=symbols,
        puzzle_column=puzzle_column,
        solution_column=solution_column,
        solutions_file=solutions,
        rules=rule_text(rules),
        offset=offset,
        encoding=encoding,
        strict=strict,
        recursive=recursive,
    )
    sizes = [pass_at] if isinstance(pass_at, int) else list(pass_at)
    scoring = Scoring(answer_column, answer_offset, on, sizes, [by] if isinstance(by, str) else list(by))
    for_answers = reading if answer_offset is None else replace(reading, offset=answer_offset)
    with_columns = bool(on or scoring.by or answer_column) or predictions is None
    answers = None if predictions is None else _source(predictions, for_answers, with_columns)
    lines = job(threads, timeout).score(_source(truth, reading, with_columns), answers, reading, scoring, all)
    return _summary(lines, "results")
