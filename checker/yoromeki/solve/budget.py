"""What limits the work: effort, which is the same on every machine, and the user's `--timeout`."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(Exception):
    """No answer was reached. It is never taken for "no"."""


class OutOfEffort(Exception):
    """Raised only inside `Meter.allowing`."""


class Meter:
    """Effort is in z3's own resource units. Nothing else in a proof reads a clock."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = time.monotonic() + seconds if seconds < math.inf else None
        self.spent, self.limit = 0, math.inf

    def check(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise OutOfTime
        if self.spent >= self.limit:
            raise OutOfEffort

    @contextmanager
    def allowing(self, effort: float) -> Iterator[None]:
        outer, self.limit = self.limit, min(self.limit, self.spent + effort)
        try:
            yield
        finally:
            self.limit = outer
