"""Gets work done on another core while the caller does the rest."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def aside(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Gives a function to call once for the result. `work` must do nothing but make that result.

    A fork needs no copy of the rules. Where it is unsafe or fails, or the work raises, the caller does the
    work itself, so results and errors are the same everywhere.
    """
    started = _fork(work) if sys.platform == "linux" and threading.active_count() == 1 else None
    if not started:
        yield work
        return
    child, reading = started

    def result() -> T:
        try:
            made: T = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            return work()
        return made

    try:
        with open(reading, "rb") as pipe:
            yield result
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


@contextmanager
def side_by_side(first: Iterable[T], *others: Iterable[T]) -> Iterator[Iterator[T]]:
    """Chains lazy iterables, of which all but the first are gone through aside."""
    with ExitStack() as stack:
        results: list[Callable[[], list[T]]] = [
            stack.enter_context(aside(partial(list, other))) for other in others
        ]
        yield chain(first, (item for result in results for item in result()))


def _fork(work: Callable[[], object]) -> tuple[int, int] | None:
    """The child's process id, and the pipe to which it writes."""
    if signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL:
        return None  # something else would collect the child, and its id could be used again
    parent = os.getpid()
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return None
    if child:
        os.close(writing)
        return child, reading
    try:
        os.close(reading)
        threading.Thread(target=_die_with, args=[parent], daemon=True).start()
        with open(writing, "wb") as pipe:
            pickle.dump(work(), pipe)
    finally:
        os._exit(0)


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(0)
