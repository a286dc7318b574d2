"""Makes sure that one Ctrl-C is enough.

Python drops an exception that is raised in a finalizer, and ctypes turns it into another. z3 spends much of
its time in both.
"""

import _thread
import signal
import sys
import threading
from types import FrameType

pressed = False
_AGAIN_AFTER = 0.02


def listen() -> None:
    """A background job that was told to ignore Ctrl-C goes on doing so."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _dropped


def _interrupt(number: int, frame: FrameType | None) -> None:
    global pressed
    pressed = True
    raise KeyboardInterrupt


def _dropped(error: "sys.UnraisableHookArgs") -> None:
    if isinstance(error.exc_value, KeyboardInterrupt) or "KeyboardInterrupt" in str(error.exc_value):
        threading.Timer(_AGAIN_AFTER, _thread.interrupt_main).start()
    elif not pressed:  # after it, z3 complains of objects that it had half made
        sys.__unraisablehook__(error)
