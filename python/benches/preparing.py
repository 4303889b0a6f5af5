"""Times `filter`, `split`, `augment` and `reward`, each in turns with what it is held against.

Usage: python preparing.py PATH_TO_NINEFOLD
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ninefold

TURNS = 5
Job = Callable[[], object]


def race(name: str, ours: Job, other_name: str, other: Job) -> None:
    best = [float("inf")] * 2
    for _ in range(TURNS):
        for side, job in enumerate((ours, other)):
            started = time.perf_counter()
            job()
            best[side] = min(best[side], time.perf_counter() - started)
    print(f"{name}: {best[0] * 1e3:.1f} ms, {best[0] / best[1]:.2f} times the time of {other_name}")


def commands(binary: Path, folder: str) -> None:
    def run(*words: str | Path) -> Job:
        quiet = subprocess.DEVNULL
        return lambda: subprocess.run(words, cwd=folder, stdout=quiet, stderr=quiet, check=True)

    def ours(words: str) -> Job:
        return run(binary, *words.split(), "--threads", "2")

    ours("generate -n 100000 --seed 1 --with-solution -o small.csv")()
    ours("augment small.csv --copies 9 --seed 1 -o large.csv")()
    for clues in ("..23", "17.."):
        race(
            f"filter --clues {clues}",
            ours(f"filter large.csv --clues {clues}"),
            "wc -l",
            run("wc", "-l", "large.csv"),
        )
    race("split", ours("split small.csv --parts a=0.9,b=0.1 -o parts"), "audit", ours("audit small.csv"))
    augment = ours("augment small.csv --copies 9 --seed 1")
    race("augment", augment, "converting its output", ours("convert large.csv --to csv --keep-columns"))


def rewards(folder: str) -> None:
    rows = [row.split(",") for row in Path(folder, "small.csv").read_text().split()[1:20_001]]
    puzzles = [puzzle for puzzle, _ in rows]
    thought = "Row 3 lacks a 7, and r3c5 is the only cell where it can go.\n"

    def replies(form: str, thoughts: int, count: int = len(rows)) -> list[str]:
        return [thought * thoughts + form.format(solution) for _, solution in rows[:count]]

    def against_a_pattern(name: str, form: str, pattern: str) -> None:
        texts, found = replies(form, 20), re.compile(pattern, re.DOTALL)
        race(
            f"reward, {name}",
            lambda: ninefold.reward(puzzles, texts),
            "a regular expression and check_many",
            lambda: ninefold.check_many(puzzles, [found.findall(text)[-1] for text in texts]),
        )

    against_a_pattern("in a tag", "<answer>{}</answer>", r"<answer>(.*?)</answer>")
    against_a_pattern("at the end", "So the answer is {}.", r"[1-9]{81}")
    against_a_pattern("before a remark", "{}\nI hope that this helps.", r"[1-9]{81}")
    short, long = (replies("{}\nI hope that this helps.", thoughts, 100) for thoughts in (200, 2000))
    race(
        "reward, replies ten times as long",
        lambda: ninefold.reward(puzzles[:100], long),
        "the shorter ones",
        lambda: ninefold.reward(puzzles[:100], short),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(sys.argv[1]).resolve(), scratch)
        rewards(scratch)
