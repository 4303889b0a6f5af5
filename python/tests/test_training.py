import os
import signal
import subprocess
import sys

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import ninefold
import ninefold.dask

PUZZLE, RIGHT, WRONG = "12343412214343..", "1234341221434321", "1234341221434322"


def command(*words, folder):
    subprocess.run([sys.executable, "-m", "ninefold", *words], cwd=folder, check=True)


def test_only_the_last_answer_earns_a_reward():
    good = [
        f"<answer>{RIGHT}</answer> not {WRONG}",
        [{"role": "assistant", "content": RIGHT}],
        {"content": RIGHT},
    ]
    loop = []
    loop.append(loop)
    bad = [f"{RIGHT} or {WRONG}", None, "", "\ud83d", [], 7, object(), loop, "<answer>" * 10_000]
    assert ninefold.reward(PUZZLE, good + bad).tolist() == [1] * len(good) + [0] * len(bad)
    assert ninefold.reward([PUZZLE] * 2, [WRONG, "no"], "cells").tolist() == [0.5, 0]
    assert ninefold.extract(f"{RIGHT} <answer>{RIGHT[:-1]}</answer>") is None


def test_a_trainer_can_call_reward_with_its_columns():
    prompts = [[{"role": "user", "content": f"Solve this:\n{PUZZLE}"}]] * 2
    assert ninefold.reward(prompts=prompts, completions=[RIGHT, WRONG], level=[1, 1]).tolist() == [1, 0]
    with pytest.raises(ValueError, match="index 1"):
        ninefold.reward([PUZZLE, "no grid"], [RIGHT, RIGHT])


def test_copies_and_parts_are_those_of_the_command(tmp_path):
    command("generate", "-n", "50", "--seed", "1", "--with-solution", "-o", "a.csv", folder=tmp_path)
    command("augment", "a.csv", "--copies", "2", "--seed", "5", "-o", "b.csv", folder=tmp_path)
    made = ninefold.augment(ninefold.read(tmp_path / "a.csv"), copies=2, seed=5)
    written = ninefold.read(tmp_path / "b.csv")
    assert np.array_equal(made.puzzles, written.puzzles) and np.array_equal(made.solutions, written.solutions)
    forms = ninefold.canonical(made.puzzles.reshape(-1, 81))
    assert forms.shape == (150, 81) and len(np.unique(forms, axis=0)) == 50

    command(
        "split", "b.csv", "--parts", "x=0.7,y=0.3", "--disjoint", "solution", "-o", "parts", folder=tmp_path
    )
    frame = dd.read_csv(tmp_path / "b.csv", dtype=str).repartition(npartitions=4)
    parts = ninefold.dask.split(frame, {"x": 0.7, "y": 0.3}, disjoint="solution")
    assert (
        parts["y"].compute().values.tolist()
        == pd.read_csv(tmp_path / "parts/y.csv", dtype=str).values.tolist()
    )
    with pytest.raises(ValueError, match="add up"):
        ninefold.dask.split(frame, {"x": 0.7})


def test_score_takes_a_log_in_memory():
    log = [
        {"id": 1, "puzzle": PUZZLE, "model": name, "response": reply}
        for name, reply in [("a", RIGHT), ("b", WRONG)]
    ]
    summary = ninefold.score(log, on="id", pass_at=2, by="model")
    assert summary["pass_at"] == {"2": 1.0}
    assert [(group["value"], group["solved"]) for group in summary["by"]["model"]] == [("a", 1), ("b", 0)]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_ctrl_c_stops_read_on_a_silent_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    child = subprocess.Popen(
        [sys.executable, "-c", "import ninefold; ninefold.read('pipe')"], cwd=tmp_path, stderr=subprocess.PIPE
    )
    try:
        # Opening returns once the child is reading.
        with open(tmp_path / "pipe", "w"):
            child.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in child.communicate(timeout=30)[1]
    finally:
        child.kill()
