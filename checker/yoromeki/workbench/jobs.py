"""Runs proofs and builds apart from the server, so that one can be stopped at any moment."""

import threading
from contextlib import AbstractContextManager

from yoromeki.api.page import BadRequest, Job, Json
from yoromeki.api.words import refusal
from yoromeki.api.workers import Workers

# A proof ends itself when its time is up. Starting, and building from the proof, get this much more.
_SECONDS_TO_SPARE = 60.0


class Jobs:
    """One job of each kind runs at a time, and a newer one ends the older."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._running: dict[str, tuple[Workers, str]] = {}

    def run(self, job: Job, turn: AbstractContextManager[object]) -> Json:
        """Where the worker fails, the job runs here, during `turn`."""
        with self._lock:
            self._end(job.kind)
            mine = self._running[job.kind] = Workers(1), job.text
            future = mine[0].submit(job.run, self._seconds)
        try:
            result: Json = future.result(min(self._seconds + _SECONDS_TO_SPARE, threading.TIMEOUT_MAX))
        except TimeoutError:
            raise refusal("web.out_of_time") from None
        except Exception:
            result = {}
        finally:
            with self._lock:
                if not (cancelled := self._running.get(job.kind) is not mine):
                    self._end(job.kind)
        if cancelled or result:
            return {"cancelled": True} if cancelled else result
        try:
            with turn:
                return job.run(self._seconds)
        except BadRequest:
            raise
        except Exception as error:
            raise refusal("commands.our_fault", error=f"{type(error).__name__}: {error}") from None

    def cancel(self, kind: str) -> None:
        with self._lock:
            self._end(kind)

    def cancel_proof_unless_of(self, text: str) -> None:
        with self._lock:
            if "check" in self._running and self._running["check"][1] != text:
                self._end("check")

    def close(self) -> None:
        with self._lock:
            for kind in list(self._running):
                self._end(kind)

    def _end(self, kind: str) -> None:
        if running := self._running.pop(kind, None):
            running[0].shutdown()
