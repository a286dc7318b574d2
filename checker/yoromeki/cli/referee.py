"""`judge`, `replay` and `answer`."""

import io
import sys
from pathlib import Path
from typing import cast

import click

from yoromeki.api import Rules
from yoromeki.api.refereeing import are_cards, judged, replayed, replies
from yoromeki.api.words import fold
from yoromeki.cli import console
from yoromeki.cli.arguments import Command, Flags, command, with_rules


class _Judge(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--hand H4 SA JK` is one hand. After a hand that is one argument, the cards are the table again."""
        joined: list[str] = []
        gathering = False
        for argument in args:
            if gathering and are_cards(argument)[:1] == [True]:
                joined[-1] += f" {argument}"
                continue
            unfinished = len(are_cards(argument)) == 1 or fold(argument).endswith(",")
            gathering = joined[-1:] == ["--hand"] and unfinished
            joined.append(argument)
        return super().parse_args(ctx, joined)


@command("judge", _Judge)
@with_rules
@click.argument("table", nargs=-1, metavar="CARDS...")
@click.option("--trump", metavar="SUIT", help="help.trump")
@click.option("--trick", metavar="N", help="help.trick")
@click.option("--named-suit", metavar="SUIT", help="help.named_suit")
@click.option("--hand", multiple=True, metavar="CARDS", help="help.hand")
@click.option("--called", metavar="CARD", help="help.called")
@click.option("--given", multiple=True, metavar="FIELD=JSON", help="help.given")
def judge_command(rules: Rules, table: Flags, hand: Flags, given: Flags, **flags: str | None) -> int:
    ruling = judged(rules, table, hand, given, flags)
    console.show(ruling.lines)
    return int(ruling.is_faulty)


@command("replay")
@with_rules
@click.argument("game", metavar="GAME.json")
def replay_command(rules: Rules, game: str) -> int:
    ruling = replayed(rules, Path(game))
    console.show(ruling.lines)
    return int(ruling.is_faulty)


@command("answer")
@with_rules
def answer_command(rules: Rules) -> None:
    for reply in replies(rules, cast(io.BufferedReader, sys.stdin.buffer), console.language):
        console.show_json(reply, indent=None)
