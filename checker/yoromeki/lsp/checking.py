"""Runs checks in one other process, which keeps what it has proved from one edit to the next."""

import asyncio
import time
from collections.abc import Callable

from yoromeki.api.editor import Buffer, Remark, checked, fault
from yoromeki.api.workers import Workers

_GLANCE = 0.1
# A check of an old text may run this long, since to stop it loses all that the process has proved.
_SECONDS_OF_GRACE = 2.0
_MOST_CHECKS = 200  # in one process, whose memory only grows


class Checker:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._checks = seconds, 0
        self._worker: Workers | None = None

    async def check(self, buffer: Buffer, language: str, is_wanted: Callable[[], bool]) -> list[Remark]:
        """One at a time. The result is of no use once `is_wanted` has said no."""
        if self._checks >= _MOST_CHECKS:
            self.close()
        self._worker, self._checks = self._worker or Workers(1), self._checks + 1
        plain, started = Buffer(buffer.text, buffer.path, buffer.unsaved), time.monotonic()
        result = asyncio.wrap_future(self._worker.submit(checked, plain, language, self._seconds))
        while not result.done() and (is_wanted() or time.monotonic() - started < _SECONDS_OF_GRACE):
            await asyncio.wait([result], timeout=_GLANCE)
        if result.cancel():
            self.close()
            return []
        if error := result.exception():
            self.close()
            return [fault(buffer, error, language)]
        remarks: list[Remark] = result.result()
        return remarks

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown()
        self._worker, self._checks = None, 0
