"""`web`."""

import signal
import sys
import threading
import webbrowser

import click

from yoromeki.cli import console, interrupts
from yoromeki.cli.arguments import (
    choice_options,
    command,
    parsed_options,
    parsed_settings,
    timeout_option,
    whole_number,
)
from yoromeki.diagnostics import refusal
from yoromeki.messages import Text
from yoromeki.report.page import Line

_LAST_PORT = 65535


@command("web")
@click.argument("rules", required=False)
@choice_options
@click.option("--port", metavar="N", help="web.help_port")
@click.option("--no-browser", is_flag=True, help="web.help_no_browser")
@timeout_option
def web_command(
    rules: str | None,
    use: tuple[str, ...],
    settings: tuple[str, ...],
    port: str | None,
    no_browser: bool,
    timeout: float,
) -> None:
    from yoromeki.workbench.server import listening
    from yoromeki.workbench.workspace import Workspace

    number = None if port is None else whole_number(port, "--port")
    if not 0 <= (number or 0) <= _LAST_PORT:
        raise refusal("errors.given_range", name="--port", low=0, high=_LAST_PORT)
    workspace = Workspace.of(rules, console.language)
    with listening(workspace, number, timeout, console.language) as server:
        workspace.switch(parsed_options(use), parsed_settings(settings))
        address = f"http://{server.host}:{server.port}/"
        signal.signal(signal.SIGTERM, interrupts.interrupt)
        console.show(
            [
                Line(Text("web.serving", address=address), tone="good"),
                Line(Text("web.saving_to", file=workspace.path)),
            ]
        )
        sys.stdout.flush()
        if not no_browser:
            # Some browsers keep the caller waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
