"""`init` and `list`: the two ways to begin."""

from pathlib import Path

import click

from yoromeki import api
from yoromeki.cli import console
from yoromeki.cli.arguments import choice_options, command, parsed_options, parsed_settings
from yoromeki.files import DATA, create
from yoromeki.generate.listing import option_lines, rule_set_lines
from yoromeki.messages import Text
from yoromeki.play.page import Line


@command("init")
@click.argument("file", default="house.yoro")
def init_command(file: str) -> None:
    create(Path(file), (DATA / "spec" / "starters" / f"{console.language}.yoro").read_text(encoding="utf-8"))
    console.show([Line(Text("commands.wrote", file=file)), Line(Text("commands.started", file=file))])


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
        chosen = api.load(rules, parsed_options(use), parsed_settings(settings))
        console.show(option_lines(chosen.loaded, chosen.choice, wanted))
