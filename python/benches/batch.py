"""The package beside vectorised NumPy and beside the command, on one thread, in turns."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import ninefold


def numpy_check(grids: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """One bit for each digit, ORed along every unit: quicker than sorting or comparing sets."""
    bits = np.left_shift(np.uint16(1), grids)
    boxes = bits.reshape(-1, 3, 3, 3, 3).transpose(0, 1, 3, 2, 4).reshape(-1, 9, 9)
    units = [np.bitwise_or.reduce(bits, 1), np.bitwise_or.reduce(bits, 2), np.bitwise_or.reduce(boxes, 2)]
    return np.asarray((units[0] & units[1] & units[2] == 0x3FE).all(axis=1))


def best_times(*calls: Callable[[], object]) -> list[float]:
    best = [float("inf")] * len(calls)
    for _ in range(7):
        for index, call in enumerate(calls):
            started = time.perf_counter()
            call()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def main(command: str) -> None:
    grids = ninefold.generate(1_000_000, seed=1, solved=True, faulty=0.001).puzzles
    assert (ninefold.check_many(grids, expect="solved").valid == numpy_check(grids)).all()
    ours, theirs = best_times(
        lambda: ninefold.check_many(grids, expect="solved", threads=1), lambda: numpy_check(grids)
    )
    print(f"check: {ours * 1e3:.1f} ns a grid, {theirs / ours:.0f} times as fast as NumPy")

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "puzzles.txt")
        subprocess.run([command, "generate", "-n", "100000", "--seed", "1", "-o", file], check=True)
        puzzles = ninefold.read(file).puzzles
        ours, theirs = best_times(
            lambda: ninefold.solve_many(puzzles, threads=1),
            lambda: subprocess.run(
                [command, "solve", file, "--threads", "1"],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                check=True,
            ),
        )
    print(f"solve: {ours * 10:.2f} µs a puzzle, {ours / theirs:.2f} of the command's time")


if __name__ == "__main__":
    main(sys.argv[1])
