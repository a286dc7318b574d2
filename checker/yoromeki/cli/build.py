"""`build`, and the commands that write one of its files."""

from concurrent.futures import Executor
from pathlib import Path
from typing import Literal

import click

from yoromeki.api import Rules
from yoromeki.api.saving import write, write_folder, write_vectors
from yoromeki.api.words import Line, Text
from yoromeki.cli import console
from yoromeki.cli.arguments import EXIT, command, timeout_option, with_rules, with_workers

_MARKDOWN_SUFFIXES = (".md", ".markdown")
output_file = click.option("-o", "--output", required=True, metavar="FILE", help="help.output_file")


@command("build")
@with_workers
@with_rules
@click.option("-o", "--output", required=True, metavar="DIR", help="help.output_folder")
@timeout_option
def build_command(rules: Rules, executor: Executor | None, output: str, timeout: float) -> None:
    def prove() -> None:
        console.checked(rules, timeout)
        console.show([*rules.proof().lines(), Line()])

    with console.working("building", timeout):
        files = rules.artifacts_after(prove, console.language, executor)
    console.show(write_folder(output, files))


@command("engine")
@with_rules
@click.option(
    "--target",
    type=click.Choice(["python", "typescript", "c"], case_sensitive=False),
    default="python",
    help="help.target",
)
@output_file
@timeout_option
def engine_command(
    rules: Rules, target: Literal["python", "typescript", "c"], output: str, timeout: float
) -> None:
    with console.working("building", timeout):
        console.checked(rules, timeout)
        source = rules.engine(target, console.language)
    console.show(write({Path(output): source}))


@command("vectors")
@with_workers
@with_rules
@click.option("--all", "all_kinds", is_flag=True, help="vectors.help_all")
@output_file
@timeout_option
def vectors_command(
    rules: Rules, executor: Executor | None, all_kinds: bool, output: str, timeout: float
) -> None:
    with console.working("building", timeout):
        console.checked(rules, timeout)
        vectors = rules.vectors(console.language, executor=executor, all_kinds=all_kinds)
    console.show(write_vectors(Path(output), vectors))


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
    form = form or ("markdown" if path.suffix.lower() in _MARKDOWN_SUFFIXES else "html")
    with console.working("building", timeout):
        report = console.checked(rules, timeout)
        book = rules.rulebook(form, console.language, sheet=sheet, draft=draft)
    console.show(write({path: book}))
    if report.verdict != "proved":
        console.complain(Text("rulebook.wrote_a_draft"))
    return EXIT[report.verdict]
