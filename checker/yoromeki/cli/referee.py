"""`replay` and `answer`."""

import io
import sys
from pathlib import Path
from typing import cast

import click

from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import command, with_rules
from yoromeki.fields import parse_json
from yoromeki.files import lines_of, read_source
from yoromeki.report.narration import narration
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import replay


@command("replay")
@with_rules
@click.argument("game", metavar="GAME.json")
def replay_command(rules: Rules, game: str) -> int:
    record = read_record(parse_json(read_source(Path(game))), rules.system)
    result = replay(Table(rules.system), record)
    console.show(narration(result))
    return 1 if result.illegal is not None or result.game.troubles else 0


@command("answer")
@with_rules
def answer_command(rules: Rules) -> None:
    adapter = rules.adapter(console.language)
    rules.system.transitions  # noqa: B018 - a fault in the rules shows now, and not as the reply to some request
    for line in lines_of(cast(io.BufferedReader, sys.stdin.buffer)):
        if (reply := adapter.answer_line(line)) is not None:
            console.show_json(reply, indent=None)
