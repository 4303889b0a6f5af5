"""Validate and solve Sudoku grids, from one grid to a hundred million.

`check`, `solve` and `explain` take one grid; `check_many`, `solve_many` and `rate` take arrays or columns of them.
`read`, `generate`, `audit` and `score` work on datasets, and `ninefold.dask` on a cluster.
"""

from ._batch import Solutions, Statuses, check_many, rate, solve_many
from ._datasets import Dataset, audit, generate, read, score
from ._native import VERSION as __version__
from ._single import Conflict, Result, Step, Violation, check, explain, solve

__all__ = [
    "Conflict",
    "Dataset",
    "Result",
    "Solutions",
    "Statuses",
    "Step",
    "Violation",
    "__version__",
    "audit",
    "check",
    "check_many",
    "explain",
    "generate",
    "rate",
    "read",
    "score",
    "solve",
    "solve_many",
]
