import subprocess
import sys
import threading

import pytest
import z3

from yoromeki.ir import expr as x
from yoromeki.solve.solver import Clock, Solver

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


def test_z3_is_not_left_running_by_a_ctrl_c_that_meets_its_start(monkeypatch):
    late, asked = [], []

    def start(thread):
        late.append(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", start)
    monkeypatch.setattr(z3, "Z3_solver_check_assumptions", lambda *arguments: asked.append(arguments))
    with pytest.raises(KeyboardInterrupt):
        Solver([], Clock(10)).solve(x.flag("anything"))
    late[0].run()
    assert not asked
