from os import PathLike
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._grids import Grids

__all__ = ["MALFORMED_CELL", "STATUSES", "VERSION", "Job", "boxes_of", "decode", "lines", "run_command"]

_Boxes: TypeAlias = tuple[int, int]
_Cells: TypeAlias = NDArray[np.uint8]
_Loaded: TypeAlias = tuple[_Boxes, _Cells, _Cells, str]
_Source: TypeAlias = bytes | list[str | PathLike[str]]
_Overrides: TypeAlias = tuple[str | None, _Boxes | None, str | None, str | None, str | None]

MALFORMED_CELL: int
STATUSES: list[str]
VERSION: str

@final
class Job:
    def __new__(cls, threads: int | None, timeout: float) -> Job: ...
    def one(
        self, grid: str, solution: str | None, boxes: _Boxes | None, expect: str, solving: bool
    ) -> str: ...
    def check(self, grids: Grids, expect: str) -> _Cells: ...
    def solve(self, grids: Grids, unique: bool) -> tuple[_Cells, _Cells]: ...
    def examine(self, grids: Grids, expect: str) -> list[tuple[int, tuple[bytes, bytes, int] | None]]: ...
    def read(self, source: _Source, overrides: _Overrides, columns: bool, solutions: bool) -> _Loaded: ...
    def generate(
        self,
        count: int,
        seed: int | None,
        boxes: _Boxes,
        kind: tuple[bool, int | None, float],
        style: tuple[str | None, str],
    ) -> _Loaded: ...
    def audit(
        self, source: _Source, against: _Source | None, overrides: _Overrides, rate: bool
    ) -> tuple[bytes, list[str]]: ...
    def score(
        self, truth: _Source, answers: _Source, overrides: _Overrides, column: str | None, each: bool
    ) -> tuple[bytes, list[str]]: ...

def boxes_of(size: int | None, name: str | None) -> _Boxes | None: ...
def decode(
    texts: list[str | None], boxes: _Boxes | None, symbols: str | None, solutions: bool
) -> tuple[_Boxes, _Cells]: ...
def lines(boxes: _Boxes, cells: _Cells) -> list[str | None]: ...
def run_command(arguments: list[str]) -> int: ...
