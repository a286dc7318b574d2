"""`init` and `list`: the two ways to begin."""

from pathlib import Path

import click

from yoromeki.cli import console
from yoromeki.cli.arguments import choice_options, command, loaded_rules
from yoromeki.diagnostics import printable
from yoromeki.files import DATA, create
from yoromeki.messages import Text
from yoromeki.report.listing import option_lines, rule_set_lines
from yoromeki.report.page import Line
from yoromeki.runtime.vetting import vet_game

_STARTER = "house.yoro"


@command("init")
@click.argument("file", default=_STARTER)
def init_command(file: str) -> None:
    starter = (DATA / "spec" / "starters" / f"{console.language}.yoro").read_text(encoding="utf-8")
    typed = printable(f'"{file}"' if " " in file else file)
    create(Path(file), starter.replace(_STARTER, typed))
    console.show([Line(Text("commands.wrote", file=file)), Line(Text("commands.started", file=typed))])


@command("list")
@click.argument("rules", required=False)
@click.argument("words", nargs=-1)
@choice_options
@click.option("--search", multiple=True, metavar="WORDS", help="help.search")
def list_command(
    rules: str | None,
    words: tuple[str, ...],
    use: tuple[str, ...],
    settings: tuple[str, ...],
    search: tuple[str, ...],
) -> None:
    wanted = " ".join((*words, *search))
    if rules is None:
        console.show(rule_set_lines(wanted))
    else:
        chosen = loaded_rules(rules, use, settings)
        vet_game(chosen.loaded, chosen.choice)
        console.show(option_lines(chosen.loaded, chosen.choice, wanted))
