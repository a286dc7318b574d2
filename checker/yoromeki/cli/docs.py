"""`docs`."""

from pathlib import Path
from typing import Literal

import click

from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import EXIT, command, timeout_option, with_rules
from yoromeki.cli.build import output_file, write
from yoromeki.messages import Text

_MARKDOWN_SUFFIXES = (".md", ".markdown")


@command("docs")
@with_rules
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "markdown"], case_sensitive=False),
    help="rulebook.help_format",
)
@click.option("--sheet", is_flag=True, help="rulebook.help_sheet")
@click.option("--draft", is_flag=True, help="rulebook.help_draft")
@output_file
@timeout_option
def docs_command(
    rules: Rules,
    form: Literal["html", "markdown"] | None,
    sheet: bool,
    draft: bool,
    output: str,
    timeout: float,
) -> int:
    path = Path(output)
    with console.proving() as progress:
        report = rules.check(timeout=timeout, progress=progress)
    form = form or ("markdown" if path.suffix.lower() in _MARKDOWN_SUFFIXES else "html")
    write({path: rules.rulebook(form, console.language, sheet=sheet, draft=draft)})
    if report.verdict != "proved":
        console.complain(Text("rulebook.wrote_a_draft"))
    return EXIT[report.verdict]
