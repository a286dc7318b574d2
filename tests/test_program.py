"""Talking to other programs, the unruly ones too."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from helpers import posix_only
from yoromeki.conformance.faults import Fault
from yoromeki.conformance.program import Program

REQUESTS = [{"id": str(number), "ask": "winner", "padding": "x" * 300} for number in range(400)]
START = """
import json, os, signal, subprocess, sys, time
def reply(line, **how):
    print(json.dumps({"id": json.loads(line)["id"], "winner": 0}), **how)
def start_child(**how):
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(120)"], **how)
    with open(sys.argv[1], "a") as file:
        print(child.pid, file=file)
with open(sys.argv[1], "a") as file:
    print(os.getpid(), file=file)
"""
AT_THE_FIFTH = """
for line in sys.stdin:
    if json.loads(line)["id"] == "4":
        {}
    reply(line, flush=True)
"""


@pytest.fixture
def command(tmp_path):
    """Makes a program's command line, and sees afterwards that none of its processes is left."""
    pids = tmp_path / "pids"
    yield lambda source: [sys.executable, "-I", "-S", "-c", START + source, str(pids)]
    assert eventually(lambda: not any(map(is_running, map(int, pids.read_text().split()))))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


def replies(command, timeout=60, batches=1):
    with Program(command, timeout, most_faults=3) as program:
        for start in range(batches):
            program.send(REQUESTS[start::batches])
            program.wait()
    return program.replies


WELL_BEHAVED = {
    "plain": "for line in sys.stdin: reply(line, flush=True)",
    "never flushes": "for line in sys.stdin: reply(line)",
    "reads everything first": "for line in sys.stdin.readlines()[::-1]: reply(line)",
    "starts slowly": "time.sleep(0.8)\nfor line in sys.stdin: reply(line, flush=True)",
    "takes each read for a line": "while line := os.read(0, 99999): reply(line, flush=True)",
    "chatters": "for line in sys.stdin: os.write(2, b'x' * 9999); reply(line, end='\\r\\n\\n', flush=True)",
    "lingers": "start_child(start_new_session=True)\n"
    "for line in sys.stdin: reply(line, flush=True)\ntime.sleep(120)",
}


@pytest.mark.parametrize("source", WELL_BEHAVED.values(), ids=WELL_BEHAVED)
def test_every_request_gets_its_reply(command, source):
    assert replies(command(source), batches=4) == {one["id"]: {"winner": 0} for one in REQUESTS}


@pytest.mark.parametrize(
    ("deed", "kind", "words"),
    [
        ("1 / 0", "crash", "status 1"),
        pytest.param("start_child(); os._exit(3)", "crash", "status 3", marks=posix_only),
        pytest.param("os.kill(os.getpid(), 9)", "crash", "signal 9", marks=posix_only),
        pytest.param("os.close(1); time.sleep(120)", "crash", "closed its output", marks=posix_only),
        ("continue", "crash", "status 0"),
        ("print('thinking\\x1b[2J', flush=True)", "junk", "thinking"),
        ("os.write(1, b'\\xff\\xfe\\0\\n')", "junk", "no JSON object"),
        ("print('[' * 90000, flush=True)", "junk", "[[["),
        ("""print('{"id": "4", "winner": NaN}', flush=True)""", "junk", "NaN"),
        ("""print('{"winner": 0}', flush=True)""", "wrong_id", "no `id`"),
        ("""print('{"id": 4, "winner": 0}', flush=True)""", "wrong_id", "open request"),
        ("""print('{"id": "3", "winner": 0}', flush=True)""", "wrong_id", "open request"),
        ("while True: os.write(1, b'x' * 9999)", "flood", "without end"),
        ("while True: os.write(1, b'\\n' * 9999)", "flood", "without end"),
    ],
)
def test_a_fault_is_blamed_on_its_request_alone(command, deed, kind, words):
    got = replies(command(AT_THE_FIFTH.format(deed)))
    fault = got.pop("4")
    assert fault.kind == kind and words in fault.what.say("en") and fault.what.say("ja")
    assert list(got.values()) == [{"winner": 0}] * (len(REQUESTS) - 1)


def test_a_hang_ends_the_run(command):
    deed = "start_child(); start_child(start_new_session=True); signal.signal(15, print); time.sleep(120)"
    got = replies(command(AT_THE_FIFTH.format(deed)), timeout=3)
    assert got.pop("4").kind == "timeout" and len(got) == 4


def test_a_program_that_never_works_is_given_up(command):
    got = replies(command("sys.exit('no such module')"))
    assert [(isinstance(one, Fault), one.last_words) for one in got.values()] == [
        (True, ("no such module",))
    ] * 3


def test_a_program_that_tires_is_not_excused_by_starting_it_again(command):
    got = replies(command("for _ in range(300): reply(input(), flush=True)"))
    assert [name for name, reply in got.items() if isinstance(reply, Fault)] == ["300"]


@posix_only
@pytest.mark.parametrize(("name", "number"), [("conform", signal.SIGINT), ("identify", signal.SIGTERM)])
def test_being_stopped_leaves_nothing_running(command, tmp_path, name, number):
    program, pids = command("start_child(); time.sleep(120)"), tmp_path / "pids"
    with subprocess.Popen(
        [sys.executable, "-m", "yoromeki", "--lang", "en", name, "simple", "--timeout", "60", "--", *program],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as ours:
        assert eventually(lambda: pids.exists() and len(pids.read_text().split()) == 2)
        ours.send_signal(number)
        assert (ours.wait(60), ours.stderr.read().strip()) == (130, b"stopped")
