"""Runs proofs and builds apart from the server, so that one can be stopped at any moment."""

import json
import subprocess
import sys
import threading
from typing import NamedTuple

from yoromeki.diagnostics import refusal
from yoromeki.protocol.adapter import Json

# -P keeps the user's folder, and whatever programs lie in it, off the module path.
_WORKER = (sys.executable, "-P", "-m", "yoromeki.workbench.worker")
# A proof ends itself when its time is up. Starting, and building from the proof, get this much more.
_SECONDS_TO_SPARE = 60.0


class _Running(NamedTuple):
    process: "subprocess.Popen[bytes]"
    text: str


class Jobs:
    """One job of each kind runs at a time, and a newer one ends the older."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._running: dict[str, _Running] = {}

    def run(self, job: Json) -> Json:
        kind, pipe = job["kind"], subprocess.PIPE
        with self._lock:
            self._end(kind)
            process = subprocess.Popen(_WORKER, stdin=pipe, stdout=pipe, stderr=pipe)
            mine = self._running[kind] = _Running(process, job["text"])
        try:
            request = json.dumps(job | {"seconds": self._seconds}).encode()
            output, complaint = process.communicate(request, self._seconds + _SECONDS_TO_SPARE)
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
            raise refusal("web.out_of_time") from None
        finally:
            with self._lock:
                cancelled = self._running.get(kind) is not mine
                if not cancelled:
                    del self._running[kind]
        if cancelled:
            return {"cancelled": True}
        if process.returncode:
            cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise refusal("commands.our_fault", error=cause or process.returncode)
        result: Json = json.loads(output)
        return result

    def cancel_proof_unless_of(self, text: str) -> None:
        with self._lock:
            if "check" in self._running and self._running["check"].text != text:
                self._end("check")

    def close(self) -> None:
        with self._lock:
            for kind in list(self._running):
                self._end(kind)

    def _end(self, kind: str) -> None:
        if running := self._running.pop(kind, None):
            running.process.kill()
