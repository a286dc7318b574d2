"""Ctrl-C, the time limit and budgets of effort."""

import json
import math
import subprocess
import sys
import time
from itertools import combinations, count

import pytest
import z3

from helpers import run
from yoromeki import api
from yoromeki.ir import expr as x
from yoromeki.solve.budget import Meter, OutOfEffort, OutOfTime
from yoromeki.solve.solver import Solver

PROGRAM = """
import ctypes, signal, time
from yoromeki import api, cli

class Awkward:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

    @classmethod
    def from_param(cls, value):
        signal.raise_signal(signal.SIGINT)

def check(*arguments, **keywords):
    foreign = ctypes.pythonapi.Py_IsInitialized
    foreign.argtypes = [Awkward]
    {moment}
    for _ in range(3000):
        time.sleep(0.01)

api.Rules.check = check
cli.main()
"""


@pytest.mark.parametrize("moment", ["Awkward()", "foreign(0)"])
def test_ctrl_c_counts_where_python_would_lose_it(moment):
    command = [sys.executable, "-c", PROGRAM.format(moment=moment), "--lang", "en", "check", "simple"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.split()) == (130, ["stopped"])


def pigeons(holes):
    """More than there are holes, each in one of its own. z3 needs thousands of conflicts to refute that."""
    each = [x.integer(f"pigeon {index}", 1, holes) for index in range(holes + 1)]
    return x.and_(*(x.not_(x.equal(*pair)) for pair in combinations(each, 2)))


def test_running_out_of_time_cancels_no_other_query(monkeypatch):
    monkeypatch.setattr(z3, "Z3_interrupt", None)
    monkeypatch.setattr(time, "monotonic", count().__next__)  # a second for each reading
    late = Solver([], Meter(3))
    other = Solver([], Meter(), beside=late)
    with pytest.raises(OutOfTime):
        late.solve(pigeons(15))
    assert other.solve(pigeons(6)) is None
    assert other.solve(x.flag("anything"))


def test_effort_runs_out_at_the_same_point_each_time():
    def spent():
        meter = Meter()
        with meter.allowing(1_000_000), pytest.raises(OutOfEffort):
            Solver([], meter).solve(pigeons(15))
        return meter.spent

    assert spent() == spent() >= 1_000_000


def test_without_a_time_limit_nothing_reads_a_clock(monkeypatch):
    troubled, simple, standard = api.load("as_told", ["yoromeki"]), api.load("simple"), api.load("standard")
    with monkeypatch.context() as patch:
        for clock in ("monotonic", "time", "perf_counter", "process_time"):
            patch.setattr(time, clock, None)
        assert troubled.check(timeout=math.inf).verdict == "findings"
        assert simple.check(timeout=math.inf).verdict == "proved"
        assert simple.vectors() and simple.rulebook()
        assert simple.diff(standard, timeout=math.inf).to_json()["differences"]


def test_a_report_does_not_depend_on_what_was_checked_before():
    def report():
        return api.load("as_told", ["yoromeki", "same_two"]).check().to_json()

    first = report()
    api.load("as_told", ["joker_second"], {"jokers": 2}).check()
    assert report() == first
    assert json.loads(run("check", "as_told", "--use", "yoromeki,same_two", "--json").out) == first


ENDLESS = """
import time
from yoromeki import api, cli

def endless(*arguments, **keywords):
    while True:
        time.sleep(0.01)

api.Rules.{method} = endless
cli.main()
"""


@pytest.mark.parametrize(("command", "method"), [("build", "artifacts_after"), ("vectors", "vectors")])
def test_the_timeout_bounds_the_work_after_the_proof(command, method, tmp_path):
    program = [sys.executable, "-c", ENDLESS.format(method=method), "--lang", "en"]
    arguments = [command, "simple", "--timeout", "2", "-o", tmp_path / "out"]
    done = subprocess.run([*program, *arguments], capture_output=True, encoding="utf-8", timeout=60)
    assert done.returncode == 3
    assert "--timeout" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    assert not [*tmp_path.iterdir()]
