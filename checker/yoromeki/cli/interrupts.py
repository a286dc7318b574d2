"""Makes sure that one Ctrl-C is enough.

Python drops an exception that is raised in a finalizer, and ctypes turns it into another. z3 spends much of
its time in both.
"""

import _thread
import signal
import sys
import threading
from types import FrameType

received: signal.Signals | None = None
_AGAIN_AFTER = 0.02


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


def _dropped(error: "sys.UnraisableHookArgs") -> None:
    if isinstance(error.exc_value, KeyboardInterrupt) or "KeyboardInterrupt" in str(error.exc_value):
        threading.Timer(_AGAIN_AFTER, _thread.interrupt_main, [received or signal.SIGINT]).start()
    elif not received:  # after it, z3 complains of objects that it had half made
        sys.__unraisablehook__(error)
