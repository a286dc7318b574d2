import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the caller does the work")


def printed(program):
    """In a process of its own, since the test runner has threads."""
    source = (
        "import os, threading, time, psutil\nfrom yoromeki.aside import aside, side_by_side\n"
        + textwrap.dedent(program)
    )
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=60)
    assert not done.stderr
    return done.stdout.split()


def test_another_process_does_the_work():
    program = """
        with aside(lambda: (os.getpid(), "x" * 1_000_000)) as result:
            worker, text = result()
        print(worker != os.getpid(), len(text), psutil.Process().children())
    """
    assert printed(program) == ["True", "1000000", "[]"]


def test_the_caller_does_it_where_there_are_threads():
    program = """
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        with aside(os.getpid) as result:
            print(result() == os.getpid())
    """
    assert printed(program) == ["True"]


def test_the_caller_does_it_when_the_other_process_dies():
    program = """
        caller = os.getpid()
        with aside(lambda: "done" if os.getpid() == caller else os.kill(os.getpid(), 9)) as result:
            print(result())
    """
    assert printed(program) == ["done"]


def test_an_error_reaches_the_caller():
    program = """
        try:
            with aside(lambda: int("seven")) as result:
                result()
        except ValueError:
            print("raised")
    """
    assert printed(program) == ["raised"]


def test_an_interrupt_stops_the_work():
    program = """
        try:
            with aside(lambda: time.sleep(600)):
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            print(psutil.Process().children())
    """
    assert printed(program) == ["[]"]


def test_the_work_ends_when_the_caller_is_killed():
    """The output stays open, and so this waits, for as long as either process lives."""
    program = """
        with aside(lambda: time.sleep(600)):
            print("started", flush=True)
            os.kill(os.getpid(), 9)
    """
    assert printed(program) == ["started"]


def test_parts_keep_their_order():
    program = """
        def part(name):
            yield name, os.getpid()

        with side_by_side(*map(part, "abc")) as made:
            names, workers = zip(*made)
        print(*names, len(set(workers)), workers[0] == os.getpid())
    """
    assert printed(program) == ["a", "b", "c", "3", "True"]
