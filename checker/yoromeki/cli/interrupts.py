"""Makes sure that one Ctrl-C is enough, and stops a command whose time is up in the same way.

Python drops an exception that is raised in a finalizer, and ctypes turns it into another. z3 spends much of
its time in both.
"""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

received: signal.Signals | None = None
started = time.monotonic()
_AGAIN_AFTER = 0.02
_ALARM = signal.SIGABRT  # It is only simulated. Windows has no SIGALRM.


class OutOfTime(Exception):
    """`--timeout` has passed, in work that keeps no clock of its own."""


def listen() -> None:
    """A background job that was told to ignore Ctrl-C goes on doing so."""
    sys.unraisablehook = _dropped
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)


def interrupt(number: int, frame: FrameType | None) -> None:
    """The handler of every signal that is to stop a command."""
    global received
    received = signal.Signals(number)
    raise KeyboardInterrupt


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Counted from the start of the command. Nothing inside may write a file."""
    global received
    left = started + seconds - time.monotonic()
    if left > threading.TIMEOUT_MAX or threading.current_thread() is not threading.main_thread():
        yield
        return
    before, alarm = signal.signal(_ALARM, interrupt), threading.Timer(left, _thread.interrupt_main, [_ALARM])
    try:
        try:
            alarm.start()
            yield
        finally:
            alarm.cancel()
            alarm.join()
            signal.signal(_ALARM, before)
    except (Exception, KeyboardInterrupt):
        if received is not _ALARM:
            raise
        received = None
        raise OutOfTime from None


def _dropped(error: "sys.UnraisableHookArgs") -> None:
    if isinstance(error.exc_value, KeyboardInterrupt) or "KeyboardInterrupt" in str(error.exc_value):
        threading.Timer(_AGAIN_AFTER, _thread.interrupt_main, [received or signal.SIGINT]).start()
    elif not received:  # after it, z3 complains of objects that it had half made
        sys.__unraisablehook__(error)
