"""Listens on the loopback address, and nowhere else."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from werkzeug.serving import BaseWSGIServer, make_server

from yoromeki.api.page import Page
from yoromeki.api.words import Text, refusal
from yoromeki.workbench.app import LOOPBACK, create_app
from yoromeki.workbench.jobs import Jobs

# A browser keeps unsaved work by address, so the same port is taken again where it is free.
_USUAL_PORT = 8713


@contextmanager
def listening(page: Page, port: int | None, seconds: float) -> Iterator[BaseWSGIServer]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with _bound(port) as listener, closing(Jobs(seconds)) as jobs:
        port = listener.getsockname()[1]
        app = create_app(page, jobs, port)
        with make_server(LOOPBACK, port, app, threaded=True, fd=listener.fileno()) as server:
            yield server


def _bound(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, _USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise refusal("web.no_port", None, Text("web.no_port_help"), port=port, cause=cause) from None
