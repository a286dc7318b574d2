"""A line that tells how long work is going. Only a terminal sees it, and it leaves no trace."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_EVERY = 0.5  # seconds


class Progress:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._labels: list[str] = []
        self._share: float | None = None
        self._width, self._since = 0, 0.0

    @contextmanager
    def showing(self, label: str) -> Iterator[None]:
        """Work within other work has the line until it is done."""
        if not sys.stderr.isatty():
            yield
            return
        done = threading.Event()
        if not self._labels:
            self._since = time.monotonic()
            threading.Thread(target=self._tick, args=[done], daemon=True).start()
        self._labels.append(label)
        try:
            yield
        finally:
            done.set()
            with self.hidden():
                self._labels.pop()
                self._share = None

    def reach(self, share: float) -> None:
        self._share = share
        self._draw()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        with self._lock:
            if self._width:
                self._write("\r" + " " * self._width + "\r")
                self._width = 0
            yield

    def _tick(self, done: threading.Event) -> None:
        while not done.wait(_EVERY):
            self._draw()

    def _draw(self) -> None:
        with self.hidden():
            if self._labels:
                share = "" if self._share is None else f" {self._share:4.0%}"
                self._write(line := f"\r{self._labels[-1]}{share} ({time.monotonic() - self._since:.0f} s)")
                self._width = 2 * len(line)  # a Japanese letter takes two columns

    @staticmethod
    def _write(text: str) -> None:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)
