"""From arrays, lists and columns to flat bytes."""

from dataclasses import dataclass
from math import isqrt
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Boxes: TypeAlias = tuple[int, int]
Cells: TypeAlias = NDArray[np.uint8]
Expect: TypeAlias = Literal["consistent", "solved", "solvable", "unique"]

CLASSIC: Boxes = (3, 3)
TIMEOUT = 10.0


@dataclass(frozen=True)
class Grids:
    """Flat cells. One that is above the side makes its grid malformed."""

    boxes: Boxes
    puzzles: Cells
    solutions: Cells | None
    #: The shape that results should have.
    shape: tuple[int, ...]


def job(threads: int | None, timeout: float = TIMEOUT) -> _native.Job:
    if threads is not None and threads < 1:
        raise ValueError("at least one thread is needed")
    return _native.Job(threads, timeout)


def plain(value: Any) -> Any:
    """Python's own lists and numbers in place of an array, a column or a tensor."""
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    return value


def _spelled(item: Any) -> Any:
    """In a file, None and NaN are blanks and 1234 may be four cells. In memory they are faults."""
    item = item if type(item) is int else plain(item)
    if isinstance(item, list | tuple):
        return [_spelled(each) for each in item]
    return (
        item if isinstance(item, str) or (isinstance(item, int | float) and abs(item) < 1000) else f"<{item}>"
    )


def text_of(grid: Any) -> str | None:
    """One grid as text for the library's readers, or None if it can be no grid."""
    grid = plain(grid)
    if isinstance(grid, bytes):
        return grid.decode(errors="replace")
    if isinstance(grid, str):
        return grid if grid.isascii() else grid.encode(errors="replace").decode()
    return repr(_spelled(grid)) if isinstance(grid, list | tuple) else None


def _from_numbers(array: NDArray[Any], boxes: Boxes | None) -> tuple[Boxes, Cells]:
    side = array.shape[1] if array.ndim == 3 else isqrt(array.shape[-1])
    if array.shape[1:] not in ((side, side), (side * side,)) or side < 4:
        raise ValueError(f"expected an array of shape (n, N, N) or (n, N×N), not {array.shape}")
    if boxes and boxes[0] * boxes[1] != side:
        raise ValueError(f"the grids have side {side}, expected {boxes[0] * boxes[1]}")
    boxes = boxes or _native.boxes_of(side, None) or CLASSIC
    values = np.ma.getdata(array)
    if values.dtype == np.uint8 and not np.ma.is_masked(array):
        return boxes, np.ascontiguousarray(values).reshape(-1)
    with np.errstate(invalid="ignore"):
        cells = values.astype(np.uint8, order="C")
    # Whatever the cast changed was no digit.
    cells[(cells != values) | np.ma.getmask(array)] = _native.MALFORMED_CELL
    if values.dtype.kind != "u":
        cells[(values == -1) & ~np.ma.getmask(array)] = 0
    return boxes, cells.reshape(-1)


def _cells(
    grids: Any, boxes: Boxes | None, symbols: str | None, solutions: bool
) -> tuple[Boxes, Cells, tuple[int, ...] | None]:
    if isinstance(grids, str | bytes | dict):
        raise TypeError("expected many grids: an array, a list or a column; for one grid, use check or solve")
    if hasattr(grids, "columns") and len(grids.columns) < 16:
        raise TypeError("expected one column of grids, such as frame['puzzle'], not a whole table")
    if hasattr(grids, "columns") or not (hasattr(grids, "to_list") or hasattr(grids, "to_pylist")):
        grids = np.asanyarray(grids) if hasattr(grids, "__array__") else grids
    if isinstance(grids, np.ndarray):
        if grids.dtype.kind in "iuf" and grids.shape != (0,):
            return *_from_numbers(grids, boxes), grids.shape
        if grids.dtype.kind not in "iufOSUT":
            raise TypeError(f"an array of {grids.dtype} holds no grids")
    texts = [item if type(item) is str and item.isascii() else text_of(item) for item in plain(grids)]
    return *_native.decode(texts, boxes, symbols, solutions), None


def gather(
    grids: Any, solutions: Any = None, boxes: Boxes | None = None, symbols: str | None = None
) -> Grids:
    """Contiguous `uint8` is not copied."""
    boxes, puzzles, shape = _cells(grids, boxes, symbols, solutions=False)
    claimed = None if solutions is None else _cells(solutions, boxes, symbols, solutions=True)[1]
    side = boxes[0] * boxes[1]
    if claimed is not None and len(claimed) != len(puzzles):
        raise ValueError(f"{len(puzzles) // side**2} grids, but {len(claimed) // side**2} solutions")
    return Grids(boxes, puzzles, claimed, shape or (len(puzzles) // side**2, side, side))
