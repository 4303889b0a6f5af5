import doctest
import multiprocessing
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import ninefold

ROOT = Path(__file__).parents[2]


def count_solved(texts):
    return int(ninefold.solve_many(texts * 10, threads=2).valid.sum())


@pytest.mark.filterwarnings("ignore:.*fork")
def test_calls_work_after_fork(texts):
    count_solved(texts)
    with multiprocessing.get_context("fork").Pool(2) as children:
        assert children.map_async(count_solved, [texts] * 2).get(120) == [3000] * 2


def test_ctrl_c_interrupts_while_other_threads_run():
    # The timer can only fire if the GIL is released.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ninefold.generate(10**9, difficulty="hard")


def test_the_wheel_has_the_command():
    done = subprocess.run(
        [Path(sys.executable).with_name("ninefold"), "check", "11" + "." * 79], capture_output=True
    )
    assert done.returncode == 1 and b"row 1 has 1 twice" in done.stdout


def test_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/python.md").read_text().replace("```", "")
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    )
    assert tried > 10 and not failed
