"""Work that is done elsewhere gives what it gives in place, and leaves no process behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from functools import partial
from multiprocessing import get_context

import psutil
import pytest

from adapters import adapter_for
from helpers import posix_only
from oversized import BELOW, write
from yoromeki import api
from yoromeki.api import workers
from yoromeki.api.parts import made
from yoromeki.api.workers import Workers
from yoromeki.vectors import vector_lines

PARENT = """ruleset "Parent" extends simple
replace let hand_size = 2
rule lost: discards_count_for is none
setting lucky: 0 to 2, default 0
option two { rule two: ♠2 wins when trick_number == lucky overrides speculation }
"""
CHILD = """ruleset "Child" extends file1
use two
setting spare: 0 to 2, default 0
option three { rule three: ♥3 wins when trick_number == spare overrides speculation, two }
"""
COMMAND = [sys.executable, "-m", "yoromeki", "--lang", "en"]


class Waited(Executor):
    """Lets the other executor finish each call, so that the caller takes none back."""

    def __init__(self, other):
        self.other, self.failures = other, []

    def submit(self, *call):
        future = self.other.submit(*call)
        self.failures.append(future.exception())
        return future


def letters(system, caller=None, elsewhere=None):
    def part(letter):
        if elsewhere and os.getpid() != caller:
            elsewhere()
        yield letter, os.getpid()

    return [*map(part, "abc")]


def lowered(system):
    return [(len(system.transitions) for _ in "x")]


def spelt(executor, parts=letters):
    """The letters, and for each whether this process made it."""
    with made(parts, api.load("simple").system, executor) as items:
        return [(letter, maker == os.getpid()) for letter, maker in items]


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """Rules whose files have changed since they were loaded, and what they give in place."""
    folder = tmp_path_factory.mktemp("house")
    rules = api.load(write([PARENT, CHILD], folder), ["three"], {"lucky": 1, "spare": 2})
    for path in folder.iterdir():
        path.write_text('ruleset "Other" extends standard')
    program = adapter_for(folder, api.load(write([PARENT], folder)))

    def results(executor):
        tested = rules.conform(program, games=2, seed=5, executor=executor).to_json()
        return [*rules.artifacts("ja", executor=executor).items()], rules.vectors(executor=executor), tested

    return results, results(None)


@pytest.mark.parametrize("pool", [Workers, partial(ProcessPoolExecutor, mp_context=get_context("spawn"))])
@pytest.mark.slow
def test_workers_make_the_same_bytes_from_the_text_that_was_loaded(house, pool):
    results, in_place = house
    with pool(1) as executor:
        assert results(waited := Waited(executor)) == in_place
    assert waited.failures == [None] * 5 and in_place[2]["failed"]


def test_parts_keep_their_order():
    with Workers(2) as executor:
        assert spelt(Waited(executor)) == [("a", True), ("b", False), ("c", False)]


def test_a_worker_has_room_for_deep_rules(tmp_path):
    system = api.load(write(BELOW["long chain"], tmp_path)).system
    with Workers(1) as executor, made(lowered, system, waited := Waited(executor), keep=0) as items:
        assert waited.failures == [None] and next(items) > 0


IN_PLACE = [("a", True), ("b", True), ("c", True)]


@pytest.mark.parametrize("fault", [(sys, "executable", "no such python"), (workers, "_START", "exit(1)")])
def test_the_caller_does_it_when_no_worker_starts(fault, monkeypatch):
    monkeypatch.setattr(*fault)
    with Workers(1) as executor:
        assert spelt(Waited(executor)) == IN_PLACE


@pytest.mark.parametrize("fault", [partial(os._exit, 9), partial(int, "seven")])
def test_the_caller_does_it_when_the_worker_fails(fault):
    with Workers(1) as executor:
        assert spelt(Waited(executor), partial(letters, caller=os.getpid(), elsewhere=fault)) == IN_PLACE


def test_the_caller_does_it_when_the_executor_refuses_or_is_busy():
    with Workers(1) as executor:
        executor.submit(time.sleep, 600)
        assert spelt(executor) == IN_PLACE
    assert spelt(executor) == IN_PLACE


def test_the_caller_makes_a_later_part_while_it_waits():
    begun, queued = Future(), Future()
    begun.set_running_or_notify_cancel()
    queued.add_done_callback(lambda _: begun.set_result([("b", 0)]))
    futures, executor = iter([begun, queued]), Executor()
    executor.submit = lambda *call: next(futures)
    assert spelt(executor) == [("a", True), ("b", False), ("c", True)]


def test_an_error_reaches_the_caller():
    with Workers(1) as executor, pytest.raises(ValueError, match="seven"):
        spelt(Waited(executor), failing)


def failing(system):
    return [[], map(int, ["seven"])]


def test_a_print_does_not_spoil_a_result():
    with Workers(1) as executor:
        assert executor.submit(print, "stray", flush=True).result() is None
        assert executor.submit(bytes, 1_000_000).result() == bytes(1_000_000)


def test_leaving_stops_work_that_has_begun():
    with Workers(1) as executor:
        worker = executor.submit(os.getpid).result()
        endless = executor.submit(time.sleep, 600)
        while not endless.running():
            wait([endless], 0.01)
    assert endless.exception() and not psutil.pid_exists(worker)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_busy_worker_ends_when_its_parent_is_killed(tmp_path):
    program = f"""from yoromeki.api.workers import Workers
Workers(1).submit(exec, "open({str(tmp_path / "busy")!r}, 'w')\\nwhile True: pass").result()"""
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        while not (tmp_path / "busy").exists():
            assert parent.poll() is None
            time.sleep(0.02)
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()
    assert any(has_ended(worker) or time.sleep(0.02) for _ in range(3000))


several_cores = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="with one core there are no workers")


@posix_only
@several_cores
def test_ctrl_c_ends_a_build_and_its_workers(tmp_path):
    pipes = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "env": os.environ | {"PYTHONUNBUFFERED": "1"},
    }
    with subprocess.Popen([*COMMAND, "build", "standard", "-o", tmp_path / "out"], **pipes) as build:
        assert build.stdout.readline().startswith(b"proved")
        helping = psutil.Process(build.pid).children()
        build.send_signal(signal.SIGINT)
        assert build.communicate()[1].split() == [b"stopped"]
    assert build.returncode == 130 and helping and all(map(has_ended, helping))
    assert not (tmp_path / "out").exists()


@posix_only
@several_cores
def test_a_command_shares_out_rules_that_came_through_a_pipe(tmp_path):
    command = [
        *COMMAND,
        "vectors",
        "/dev/stdin",
        "--use",
        "two",
        "--set",
        "lucky=2",
        "-o",
        tmp_path / "piped",
    ]
    subprocess.run(command, input=PARENT.encode(), check=True, capture_output=True)
    in_place = api.load(write([PARENT], tmp_path), ["two"], {"lucky": 2}).vectors()
    assert (tmp_path / "piped").read_text(encoding="utf-8") == vector_lines(in_place)
