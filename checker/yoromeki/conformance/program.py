"""Puts requests to another program through the adapter protocol, and starts it again when it falls over."""

import time
from collections import Counter
from collections.abc import Sequence
from queue import Empty

from yoromeki.conformance.faults import Fault, Reply
from yoromeki.conformance.process import Process
from yoromeki.diagnostics import refusal
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json

_FIRST_PATIENCE = 0.5
_TICK = 0.05
_UNTIL_BUFFERING = 2


class Program:
    """Requests go out without waiting for replies, which may come in any order.

    A program that keeps its replies back is made to give them up by closing its input. One that cannot
    take several lines at once gets them singly.
    """

    def __init__(self, command: Sequence[str], timeout: float, most_faults: int) -> None:
        """A kind of request is given up after `most_faults`, and everything after one time-out."""
        if not command:
            raise refusal("conform.no_program")
        self._command, self._timeout, self._most_faults = list(command), timeout, most_faults
        self._process: Process | None = None
        self._waiting: dict[str, Json] = {}
        self._sent: set[str] = set()
        self._faults: Counter[str] = Counter()
        self._patience, self._closings = _FIRST_PATIENCE, 0
        self._singly = False
        self.timed_out: Fault | None = None
        self.replies: dict[str, Reply] = {}  # by id

    def __enter__(self) -> "Program":
        self._running()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._stop(politely=error is None)

    def send(self, requests: Sequence[Json]) -> None:
        """Each has an `id`. The program works on them while the caller does something else."""
        for request in requests:
            if request["id"] not in self.replies and not self._has_given_up(request):
                self._waiting[request["id"]] = request
        if self._waiting and not self._singly:
            self._dispatch()

    def wait(self) -> None:
        """Until each request has its entry in `replies`, or has been given up."""
        while self._waiting:
            process, before = self._dispatch(), len(self._waiting)
            several = len(self._sent) > 1
            if fault := self._collect(process):
                self._stop(politely=False)
                at_once = several and before - len(self._waiting) < 2 and fault.kind != "timeout"
                if at_once and not self._singly:
                    self._singly = True
                else:
                    self._blame(fault._replace(last_words=process.last_words()))
            elif process.input_closed:
                self._stop(politely=True)

    @property
    def _buffers(self) -> bool:
        return self._closings >= _UNTIL_BUFFERING

    def _has_given_up(self, request: Json) -> bool:
        return bool(self.timed_out) or self._faults[request["ask"]] >= self._most_faults

    def _running(self) -> Process:
        self._process = self._process or Process(self._command)
        return self._process

    def _stop(self, *, politely: bool) -> None:
        if process := self._process:
            try:
                if politely:
                    process.close_input()
                    process.status(patient=True)
            finally:
                process.kill()
        self._process = None
        self._sent.clear()

    def _dispatch(self) -> Process:
        if self._singly and not self._buffers:
            unsent = [] if self._sent else [next(iter(self._waiting.values()))]
        else:
            unsent = [request for name, request in self._waiting.items() if name not in self._sent]
        self._sent.update(request["id"] for request in unsent)
        (process := self._running()).send(unsent)
        return process

    def _collect(self, process: Process) -> Fault | None:
        since = time.monotonic()
        if self._buffers:
            process.close_input()
        while self._sent:
            try:
                event = process.events.get(timeout=_TICK)
            except Empty:
                if fault := self._after_silence(process, time.monotonic() - since):
                    return fault
                continue
            if not isinstance(event, dict):
                return event or _ending(process.status(patient=True))
            if not process.has_replied:
                process.has_replied = True
                process.note_descendants()
            # Once, that may have been a slow start or a slow reply. So there is more patience next time.
            self._patience = max(self._patience, 2 * (time.monotonic() - since))
            since, name = time.monotonic(), event.pop("id")
            self._sent.remove(name)
            del self._waiting[name]
            self.replies[name] = event
        self._closings += process.input_closed
        return None

    def _after_silence(self, process: Process, seconds: float) -> Fault | None:
        allowed = self._timeout if process.has_replied else 2 * self._timeout
        status = process.status()
        # Something that it started may still hold its output open.
        if status is not None and seconds > (self._patience if status else allowed):
            return _ending(status)
        if seconds > allowed:
            return Fault("timeout", Text("conform.timeout", seconds=f"{allowed:g}"))
        if seconds > min(self._patience, allowed / 2):
            process.close_input()
        return None

    def _blame(self, fault: Fault) -> None:
        request = self._waiting.pop(next(iter(self._waiting)))
        self.replies[request["id"]] = fault
        self._faults[request["ask"]] += 1
        if fault.kind == "timeout":
            self.timed_out = fault
        self._waiting = {name: one for name, one in self._waiting.items() if not self._has_given_up(one)}


def _ending(status: int | None) -> Fault:
    if status is None:
        return Fault("crash", Text("conform.closed"))
    return Fault("crash", Text("conform.killed" if status < 0 else "conform.exited", status=abs(status)))
