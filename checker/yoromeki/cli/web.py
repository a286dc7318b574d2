"""`web` and `site`."""

import signal
import threading
import webbrowser
from pathlib import Path

import click

from yoromeki.api.words import Line, Text, refusal
from yoromeki.cli import console, interrupts
from yoromeki.cli.arguments import Flags, choice_options, chosen, command, timeout_option, whole_number

_LAST_PORT = 65535


@command("web")
@click.argument("rules", required=False)
@choice_options
@click.option("--port", metavar="N", help="web.help_port")
@click.option("--no-browser", is_flag=True, help="web.help_no_browser")
@timeout_option
def web_command(
    rules: str | None, use: Flags, settings: Flags, port: str | None, no_browser: bool, timeout: float
) -> None:
    from yoromeki.api.page import Page
    from yoromeki.workbench.server import listening

    number = None if port is None else whole_number(port, "--port")
    if not 0 <= (number or 0) <= _LAST_PORT:
        raise refusal("errors.given_range", name="--port", low=0, high=_LAST_PORT)
    page = Page(rules, console.language)
    with listening(page, number, timeout) as server:
        page.switch(*chosen(use, settings))
        address = f"http://{server.host}:{server.port}/"
        signal.signal(signal.SIGTERM, interrupts.interrupt)
        serving = Line(Text("web.serving", address=address), tone="good")
        console.show([serving, Line(Text("web.saving_to", file=page.path))])
        if not (file := page.read())["version"]:
            nearby = [Text("web.nearby", files=", ".join(file["nearby"]))] * bool(file["nearby"])
            console.show([Line(one, tone="caution") for one in (Text("web.is_new", name=page.path), *nearby)])
        console.flush()
        if not no_browser:
            # Some browsers keep the caller waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
    # The server takes the interruption itself. SIGTERM is how a service manager ends it in good order.
    if interrupts.received != signal.SIGTERM:
        raise KeyboardInterrupt


@command("site")
@click.option("-o", "--output", required=True, metavar="DIR", help="site.help_output")
def site_command(output: str) -> None:
    from yoromeki.workbench.site import write_site

    if not output.strip() or Path(output).is_file():
        raise refusal("site.no_folder", folder=output)
    size = write_site(Path(output), lambda words: console.show([Line(words, tone="quiet")]))
    console.show([Line(Text("site.wrote", folder=output, megabytes=f"{size / 1e6:.1f}"), tone="good")])
    console.show([Line(Text("site.serve", folder=f'"{output}"' if " " in output else output))])
