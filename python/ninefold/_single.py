"""One grid."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from ._grids import TIMEOUT, Expect, job, text_of
from ._notes import warn
from ._settings import Rules, settings_of

Cell = tuple[int, int]


@dataclass(frozen=True)
class Conflict:
    """A digit that stands more than once in a row, column or box. All numbers count from 1."""

    unit: str
    index: int
    digit: int
    #: (row, column) pairs.
    cells: tuple[Cell, ...]
    _sentence: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._sentence


@dataclass(frozen=True)
class Violation:
    """A broken rule other than a repeat in a row, column or box."""

    rule: str
    #: (row, column) pairs, from 1.
    cells: tuple[Cell, ...]
    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Change:
    """A cell that should hold another digit."""

    #: (row, column), from 1.
    cell: Cell
    #: The digit that it has, or 0 for a blank.
    old: int
    new: int

    def __str__(self) -> str:
        wanted = f"{_name(self.cell)} should be {self.new}"
        return f"{wanted}, not {self.old}" if self.old else wanted


def _name(cell: Cell) -> str:
    return f"r{cell[0]}c{cell[1]}"


def _first_three(sentences: list[str]) -> list[str]:
    return sentences if len(sentences) <= 3 else [*sentences[:3], f"and {len(sentences) - 3} more"]


@dataclass(frozen=True)
class Step:
    """One deduction: it places a digit, or rules some out. Cells are (row, column) pairs, from 1."""

    technique: str
    #: On the scale of Sudoku Explainer. A revealed digit has none.
    rating: float | None
    text: str
    placement: tuple[Cell, int] | None
    eliminations: tuple[tuple[Cell, int], ...]
    #: Those that the reasoning is about.
    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        return self.text


class Result:
    """The verdict on one grid. It is true only if `status` is "valid"."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.status: str = record["status"]
        #: Why it is malformed.
        self.message: str | None = record.get("message")
        #: The grid that the faults are in: "puzzle" or "solution".
        self.part: str = record.get("part", "puzzle")
        self.conflicts: list[Conflict] = [
            Conflict(each["unit"], each["index"], each["digit"], tuple(map(tuple, each["cells"])), sentence)
            for each, sentence in zip(record.get("conflicts", []), record["sentences"], strict=True)
        ]
        self.violations: list[Violation] = [
            Violation(each["rule"], tuple(map(tuple, each["cells"])), each["message"])
            for each in record.get("violations", [])
        ]
        #: The cells where a claimed solution changed a clue.
        self.mismatches: list[Cell] = [(row, column) for row, column in record.get("cells", [])]
        #: With `suggest`: what to change in the grid that `part` names.
        self.fix: list[Change] = [
            Change(tuple(each["cell"]), each["from"], each["to"]) for each in record.get("fix", [])
        ]
        #: With `suggest`: clues that already leave no solution, and of which none can be spared.
        self.culprits: list[Cell] = [(row, column) for row, column in record.get("culprits", [])]
        #: With the status "redundant": each clue that could go by itself.
        self.redundant_clues: list[Cell] = [
            (row, column) for row, column in record.get("redundant_clues", [])
        ]
        #: From `count`: the solutions that were found. A grid that is malformed or breaks a rule has `None`.
        self.count: int | None = record["count"]
        #: Whether `count` is the number of all solutions, which neither the limit nor the time cut short.
        self.exact: bool = record["exact"]
        #: From `candidates`: rows that have, for each cell, the digits that it has in some solution.
        self.candidates: list[list[list[int]]] | None = record["candidates"]
        #: From `solve`: the rows of the solution.
        self.solution: list[list[int]] | None = record["solution"]
        #: What a user should know, such as rules that `ignore_unread` left unchecked.
        self.notes: list[str] = record["notes"]
        self._picture: str = record["picture"]
        self._drawing: str = record["drawing"]

    def __bool__(self) -> bool:
        return self.status == "valid"

    def _faults(self) -> list[Conflict | Violation]:
        return [*self.conflicts, *self.violations]

    def _verdict(self) -> str:
        faults = [self.message] if self.message else [str(fault) for fault in self._faults()]
        faults = _first_three(faults) + _first_three([str(change) for change in self.fix])
        if self.culprits:
            faults.append(f"the cause is at {', '.join(map(_name, self.culprits))}")
        if self.redundant_clues:
            faults.append(f"any one of {', '.join(map(_name, self.redundant_clues))} could go")
        if self.count:
            noun = "solution" if self.count == 1 else "solutions"
            faults.append(f"{'' if self.exact else 'at least '}{self.count:,} {noun}")
        return f"{self.status}: {'; '.join(faults)}" if faults else self.status

    def _lines(self) -> list[str]:
        return [self._verdict(), *(f"note: {note}" for note in self.notes)]

    def __repr__(self) -> str:
        return f"<Result {self._verdict()}>"

    def __str__(self) -> str:
        return self._drawing + "\n".join(self._lines())

    def _repr_html_(self) -> str:
        return self._picture + "".join(f"<p>{escape(line)}</p>" for line in self._lines())


def grid_text(grid: Any) -> str:
    text = "" if grid is None else text_of(grid)
    if text is None:
        raise TypeError(f"a grid is a string, nested lists or an array, not {type(grid).__name__}")
    return text


def result_of(record: dict[str, Any]) -> Result:
    warn(record["notes"])
    return Result(record)


def check(
    grid: Any,
    expect: Expect = "consistent",
    *,
    solution: Any = None,
    suggest: bool = False,
    box: str | None = None,
    rules: Rules = None,
    ignore_unread: bool = False,
    timeout: float = TIMEOUT,
) -> Result:
    """Judge one grid, given as a string, nested lists or an array, perhaps with a claimed `solution`.

    `suggest` looks for what would mend a failure, and gives it as `fix` or `culprits`.
    `box` overrides the shape of the boxes, as in "2x6". `rules` adds rules such as "diagonal".
    `ignore_unread` judges what was read, and only notes the grids and rules that were not. `timeout` is the
    search budget in seconds.
    """
    claim = None if solution is None else grid_text(solution)
    settings = settings_of(box=box, rules=rules, ignore_unread=ignore_unread)
    return result_of(job(1, timeout).check_one(grid_text(grid), claim, settings, expect, suggest))


def solve(
    grid: Any,
    unique: bool = False,
    *,
    box: str | None = None,
    rules: Rules = None,
    ignore_unread: bool = False,
    timeout: float = TIMEOUT,
) -> Result:
    """Solve one puzzle. With `unique`, one that has several solutions is "ambiguous" and gets none."""
    settings = settings_of(box=box, rules=rules, ignore_unread=ignore_unread)
    return result_of(job(1, timeout).solve_one(grid_text(grid), settings, unique))


def _candidate(fields: dict[str, Any]) -> tuple[Cell, int]:
    row, column = fields["cell"]
    return (row, column), fields["digit"]


def explain(
    grid: Any, *, box: str | None = None, ignore_unread: bool = False, timeout: float = TIMEOUT
) -> list[Step]:
    """The steps by which a person would fill a puzzle, the easiest first.

    A puzzle without a solution raises `ValueError`.
    """
    steps, notes = job(1, timeout).explain(grid_text(grid), settings_of(box=box, ignore_unread=ignore_unread))
    warn(notes)
    return [
        Step(
            step["technique"],
            step["rating"],
            step["text"],
            step["placement"] and _candidate(step["placement"]),
            tuple(map(_candidate, step["eliminations"])),
            tuple(map(tuple, step["cells"])),
        )
        for step in steps
    ]
