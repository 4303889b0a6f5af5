from pathlib import Path
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._sources import Reading, Recipe, Source

__all__ = [
    "MALFORMED_CELL",
    "STATUSES",
    "VERSION",
    "Job",
    "RichEntries",
    "boxes_of",
    "decode",
    "lines",
    "list_folder",
    "run_command",
]

_Boxes: TypeAlias = tuple[int, int]
_Cells: TypeAlias = NDArray[np.uint8]
_Loaded: TypeAlias = tuple[_Boxes, _Cells, _Cells, dict[str, list[Any]], str]

MALFORMED_CELL: int
STATUSES: list[str]
VERSION: str

@final
class RichEntries: ...

@final
class Job:
    def __new__(cls, threads: int | None, timeout: float) -> Job: ...
    def check_one(
        self, grid: str, solution: str | None, boxes: _Boxes | None, rules: str, expect: str
    ) -> str: ...
    def solve_one(self, grid: str, boxes: _Boxes | None, rules: str, unique: bool) -> str: ...
    def check(self, source: Source, reading: Reading, expect: str) -> _Cells: ...
    def solve(self, source: Source, reading: Reading, unique: bool) -> tuple[_Cells, _Cells]: ...
    def rate(self, source: Source, reading: Reading) -> NDArray[np.float64]: ...
    def explain(self, grid: str, boxes: _Boxes | None) -> str: ...
    def examine(
        self, source: Source, reading: Reading, expect: str
    ) -> list[tuple[int, tuple[bytes, bytes, int] | None]]: ...
    def read(self, source: Source, reading: Reading, columns: bool) -> _Loaded: ...
    def generate(self, count: int, recipe: Recipe) -> _Loaded: ...
    def audit(
        self, source: Source, against: Source | None, reading: Reading, difficulty: bool, rating: bool
    ) -> bytes: ...
    def score(
        self, truth: Source, answers: Source, reading: Reading, column: str | None, each: bool
    ) -> bytes: ...

def boxes_of(size: int | None, name: str | None) -> _Boxes | None: ...
def decode(
    texts: list[str | None], boxes: _Boxes | None, symbols: str | None, offset: int | None, solutions: bool
) -> tuple[_Boxes, _Cells, RichEntries]: ...
def lines(boxes: _Boxes, cells: _Cells) -> list[str | None]: ...
def list_folder(folder: Path, recursive: bool) -> tuple[list[Path], list[Path]]: ...
def run_command(arguments: list[str]) -> int: ...
