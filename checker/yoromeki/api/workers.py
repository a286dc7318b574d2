"""An executor of fresh processes, for a front end that wants work done elsewhere.

`ProcessPoolExecutor` cannot stop a call that has begun, and its processes outlive a parent that is killed.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any

# A worker finds its modules where its parent does.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Workers(ThreadPoolExecutor):
    """The processes start at once, and `shutdown` kills them.

    A call that raises ends its process, so any failure tells only that the caller must do the work itself.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._processes: list[subprocess.Popen[bytes]] = []
        command, pipe = [sys.executable or "", "-c", _START, *sys.path], subprocess.PIPE
        with suppress(OSError):
            for _ in range(count):
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                self._processes.append(process)
        self._idle: list[Any] = [*self._processes]

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return super().submit(self._call, partial(function, *arguments, **keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        for process in self._processes:
            process.kill()
        super().shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:  # closes its pipes, and collects it
                pass

    def _call(self, work: Callable[[], object]) -> object:
        """Each process has a thread, so one is idle unless one has failed. That is never used again."""
        process = self._idle.pop()
        _send(work, process.stdin)
        result = pickle.load(process.stdout)
        self._idle.append(process)
        return result


def _send(thing: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(thing))
    pipe.flush()


def serve() -> None:
    """A worker's whole life."""
    # A stray print must not reach the pipe, and on Windows a wait on standard input blocks loading a library.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    gc.set_threshold(100_000)
    import yoromeki.vectors  # noqa: F401 - while the parent is still loading its rules

    calls: SimpleQueue[Callable[[], object]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:  # until the pipe closes, as it does however the parent ends
                calls.put(pickle.load(incoming))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            _send(calls.get()(), outgoing)
    finally:
        os._exit(1)
