"""`lsp`."""

from importlib.util import find_spec

import click

from yoromeki.api.words import Text, refusal
from yoromeki.cli import console, interrupts
from yoromeki.cli.arguments import command, timeout_option


@command("lsp")
@timeout_option
@click.option("--stdio", is_flag=True, expose_value=False, help="editor.help_stdio")
def lsp_command(timeout: float) -> int:
    if not find_spec("pygls"):
        raise refusal("editor.no_pygls", None, Text("editor.no_pygls_help"))
    from yoromeki.lsp.server import serve

    with console.writing():
        status = serve(console.language, console.is_language_asked, timeout)
    if interrupts.received:  # which pygls takes itself
        raise KeyboardInterrupt
    return status
