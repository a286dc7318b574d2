"""`build`, and the commands that write one of its files."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import click

from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import command, timeout_option, with_rules
from yoromeki.files import MARK, write_all
from yoromeki.messages import Text
from yoromeki.report.page import Line

output_file = click.option("-o", "--output", required=True, metavar="FILE", help="help.output_file")


def prove(rules: Rules, timeout: float) -> None:
    with console.proving() as progress:
        rules.check(timeout=timeout, progress=progress)


def write(texts: Mapping[Path, str]) -> None:
    write_all(texts)
    console.show(Line(Text("commands.wrote", file=path)) for path in texts)


@command("build")
@with_rules
@click.option("-o", "--output", required=True, metavar="DIR", help="help.output_folder")
@timeout_option
def build_command(rules: Rules, output: str, timeout: float) -> None:
    prove(rules, timeout)
    console.show([*rules.proof().lines(), Line()])
    texts = {Path(output) / name: text for name, text in rules.artifacts(console.language).items()}
    # A file without the mark is there to be filled in, and is its author's from then on.
    write({path: text for path, text in texts.items() if MARK in text or not os.path.lexists(path)})


@command("engine")
@with_rules
@click.option(
    "--target",
    type=click.Choice(["python", "typescript"], case_sensitive=False),
    default="python",
    help="help.target",
)
@output_file
@timeout_option
def engine_command(
    rules: Rules, target: Literal["python", "typescript"], output: str, timeout: float
) -> None:
    prove(rules, timeout)
    write({Path(output): rules.engine(target, console.language)})


@command("vectors")
@with_rules
@output_file
@timeout_option
def vectors_command(rules: Rules, output: str, timeout: float) -> None:
    from yoromeki.vectors import vector_lines

    prove(rules, timeout)
    write({Path(output): vector_lines(rules.vectors(console.language))})
