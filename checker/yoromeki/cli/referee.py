"""`replay` and `answer`."""

import io
import sys
from pathlib import Path
from typing import cast

import click

from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import command, with_rules
from yoromeki.files import lines_of, read_source
from yoromeki.play.fields import parse_json
from yoromeki.play.game import Table
from yoromeki.play.narration import narration
from yoromeki.play.records import read_record
from yoromeki.play.replay import replay


@command("replay")
@with_rules
@click.argument("game", metavar="GAME.json")
def replay_command(rules: Rules, game: str) -> int:
    record = read_record(parse_json(read_source(Path(game))), rules.core)
    result = replay(Table(rules.core), record)
    console.show(narration(result))
    return 1 if result.illegal is not None or result.game.troubles else 0


@command("answer")
@with_rules
def answer_command(rules: Rules) -> None:
    adapter = rules.adapter(console.language)
    rules.core.flow  # noqa: B018 - a fault in the rules shows now, and not as the reply to some request
    for line in lines_of(cast(io.BufferedReader, sys.stdin.buffer)):
        if (reply := adapter.answer_line(line)) is not None:
            console.show_json(reply, indent=None)
