"""`init` and `list`: the two ways to begin."""

import click

from yoromeki.api import load
from yoromeki.api.starting import STARTER, listed, write_starter
from yoromeki.cli import console
from yoromeki.cli.arguments import Flags, choice_options, chosen, command


@command("init")
@click.argument("file", default=STARTER)
def init_command(file: str) -> None:
    console.show(write_starter(file, console.language))


@command("list")
@click.argument("rules", required=False)
@click.argument("words", nargs=-1)
@choice_options
@click.option("--search", multiple=True, metavar="WORDS", help="help.search")
def list_command(rules: str | None, words: Flags, use: Flags, settings: Flags, search: Flags) -> None:
    loaded = None if rules is None else load(rules, *chosen(use, settings))
    console.show(listed(loaded, " ".join((*words, *search))))
