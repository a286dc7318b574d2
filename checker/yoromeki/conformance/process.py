"""One run of an adapter: lines in, replies out, and nothing left behind."""

import contextlib
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from queue import SimpleQueue
from typing import IO

import psutil

from yoromeki.conformance.faults import Fault, shortened
from yoromeki.diagnostics import InputError, refusal
from yoromeki.files import cause_of, decode
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json

_LINE_BYTES = 100_000
_BRACKETS = 1_000  # which bounds how deep a reply can nest
_BLANK_LINES = 1_000
_KEPT_ERROR_BYTES = 4_000
_SHOWN_LINES = 6
_GRACE = 1.0


class Process:
    """Threads serve its three pipes, so a program that stops reading or never stops writing blocks nobody."""

    def __init__(self, command: Sequence[str]) -> None:
        # Each reply; then perhaps a fault, or None for the end of the output.
        self.events: SimpleQueue[Json | Fault | None] = SimpleQueue()
        self.has_replied = self.input_closed = False
        self._awaited: set[str] = set()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._errors = b""
        self._descendants: set[psutil.Process] = set()
        pipe = subprocess.PIPE
        try:
            self._child = child = subprocess.Popen(
                _startable(command), stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise refusal("conform.cannot_start", command=command[0], cause=cause_of(error)) from None
        self._listener = threading.Thread(target=self._keep_errors, args=[child.stderr], daemon=True)
        try:
            self._listener.start()
            threading.Thread(target=self._write, args=[child.stdin], daemon=True).start()
            threading.Thread(target=self._read, args=[child.stdout], daemon=True).start()
        except BaseException:  # Ctrl-C, before anyone else knows of the child
            self.kill()
            raise

    def send(self, requests: Sequence[Json]) -> None:
        if requests:
            self._awaited.update(request["id"] for request in requests)
            self._lines.put("".join(json.dumps(request) + "\n" for request in requests).encode())

    def close_input(self) -> None:
        if not self.input_closed:
            self.input_closed = True
            self.note_descendants()
            self._lines.put(b"")

    def note_descendants(self) -> None:
        """Those that have left its process group can be found only while their parents live."""
        if self._child.poll() is None:
            with contextlib.suppress(psutil.Error):
                self._descendants.update(psutil.Process(self._child.pid).children(recursive=True))

    def status(self, *, patient: bool = False) -> int | None:
        try:
            return self._child.wait(_GRACE if patient else 0)
        except subprocess.TimeoutExpired:
            return None

    def kill(self) -> None:
        try:
            self.note_descendants()
        finally:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            self._child.kill()
            for descendant in self._descendants:
                with contextlib.suppress(psutil.Error):
                    descendant.kill()
            self._lines.put(b"")
            self._child.wait()

    def last_words(self) -> tuple[str, ...]:
        self._listener.join(_GRACE)
        lines = [line.rstrip() for line in _text_of(self._errors).split("\n") if line.strip()]
        return tuple(map(shortened, lines[-_SHOWN_LINES:]))

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # The reader reports a program that has gone.
            while lines := self._lines.get():
                pipe.write(lines)
                pipe.flush()

    def _keep_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._errors = (self._errors + chunk)[-_KEPT_ERROR_BYTES:]

    def _read(self, pipe: IO[bytes]) -> None:
        blanks = 0
        with pipe:
            while line := pipe.readline(_LINE_BYTES + 1):
                blanks = 0 if line.strip() else blanks + 1
                if len(line) > _LINE_BYTES or blanks > _BLANK_LINES:
                    self.events.put(Fault("flood", Text("conform.flood")))
                    return
                if not blanks:
                    self.events.put(event := self._reply_in(line))
                    if isinstance(event, Fault):
                        return
        self.events.put(None)

    def _reply_in(self, line: bytes) -> Json | Fault:
        text, reply = _text_of(line).strip(), None
        if text.count("[") + text.count("{") <= _BRACKETS:
            with contextlib.suppress(ValueError):
                reply = _DECODER.decode(text)
        if not isinstance(reply, dict):
            return Fault("junk", Text("conform.junk", line=shortened(text)))
        name = reply.pop("id", None)
        if not isinstance(name, str) or name not in self._awaited:
            key = "conform.no_id" if name is None else "conform.wrong_id"
            return Fault("wrong_id", Text(key, line=shortened(text)))
        self._awaited.remove(name)
        return reply | {"id": name}


def _startable(command: Sequence[str]) -> Sequence[str]:
    """Windows itself tries only the ending `.exe`, and `npx` is `npx.cmd` there."""
    found = shutil.which(command[0]) or ""
    return [found, *command[1:]] if found.lower().endswith((".cmd", ".bat")) else command


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def _text_of(data: bytes) -> str:
    if b"\0" not in data:
        with contextlib.suppress(InputError):
            return decode(data, "")
    return data.decode(errors="replace")
