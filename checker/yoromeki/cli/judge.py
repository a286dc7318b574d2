"""`judge`."""

import re
from collections.abc import Iterable
from typing import Any

import click

from yoromeki import cards, fields
from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import Command, command, with_rules
from yoromeki.diagnostics import Source, refusal
from yoromeki.messages import Text
from yoromeki.protocol.judging import Judgement
from yoromeki.runtime.vetting import vet_game
from yoromeki.spelling import fold

_FLAGS = ("trump", "trick", "named_suit", "called")
_LONGEST_CARD = 12


def _words(text: str) -> list[str]:
    """Cards may be parted by spaces or punctuation, or not at all."""
    words = []
    for rest in filter(None, re.split(r"""[][\s,;/・"'「」]""", fold(text))):
        pieces, whole = [], rest
        while size := next((n for n in range(_LONGEST_CARD, 0, -1) if cards.parse_card(rest[:n])), 0):
            pieces.append(rest[:size])
            rest = rest[size:]
        words += [whole] if rest else pieces
    return words


def _codes(texts: Iterable[str], seen: list[int]) -> list[str]:
    found = []
    for word in _words(" ".join(texts)):
        card = cards.parse_card(word, seen)
        if not card:
            raise refusal("errors.unknown_card", None, Text("errors.unknown_card_help"), card=word.upper())
        seen.append(card)
        found.append(cards.code(card))
    return found


class _Judge(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--hand H4 SA JK` is one hand. After a hand that is one argument, the cards are the table again."""
        joined: list[str] = []
        gathering = False
        for argument in args:
            if gathering and (words := _words(argument)) and cards.parse_card(words[0]):
                joined[-1] += f" {argument}"
                continue
            unfinished = len(_words(argument)) == 1 or fold(argument).endswith(",")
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
def judge_command(
    rules: Rules, table: tuple[str, ...], hand: tuple[str, ...], given: tuple[str, ...], **flags: str | None
) -> int:
    vet_game(rules.loaded, rules.system.choice)
    seen: list[int] = []
    request: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    request |= (
        {"ask": "legal", "table": _codes(table, seen), "hand": _codes(hand, seen)}
        if hand
        else {"ask": "winner", "cards": _codes(table, seen)}
    )
    # These are checked and shown even where the rules do not read them.
    state, scene = rules.system.state, {}
    if "trick" in request:
        scene[state.trick_number] = fields.a_number(request["trick"], "--trick", (1, state.shape.hand_size))
    if "trump" in request:
        scene[state.trump] = fields.a_suit(request["trump"], "--trump")
    if "named_suit" in request:
        fields.a_suit(request["named_suit"], "--named-suit")
    for text in given:
        field, _, value = text.partition("=")
        request.setdefault(field, fields.parse_json(Source(f"--given {field}", value)))
    if lacking := rules.adapter().lacking(request):
        raise refusal("commands.judge_needs", flag=_flag(lacking))
    judgement = Judgement(rules.system, rules.adapter().consult(request, scene))
    console.show(judgement.lines())
    return 1 if judgement.consultation.troubles else 0


def _flag(field: str) -> str:
    return f"--{field.replace('_', '-')}" if field in _FLAGS else f"--given {field}=…"
