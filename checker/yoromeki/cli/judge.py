"""`judge`."""

import re
from collections.abc import Iterable
from typing import Any

import click

from yoromeki import cards
from yoromeki.api import Rules
from yoromeki.cli import console
from yoromeki.cli.arguments import command, pieces, whole_number, with_rules
from yoromeki.diagnostics import Source, refusal
from yoromeki.messages import Text
from yoromeki.play.fields import parse_json
from yoromeki.play.judging import Judgement

_FLAGS = ("trump", "trick", "named_suit", "called")


def _codes(texts: Iterable[str], seen: list[int]) -> list[str]:
    found = []
    for word in pieces(re.sub(r"(?=[♠-♧❤])", " ", text) for text in texts):
        card = cards.parse_card(word, seen)
        if not card:
            raise refusal("errors.unknown_card", None, Text("errors.unknown_card_help"), card=word.upper())
        seen.append(card)
        found.append(cards.code(card))
    return found


@command("judge")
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
    seen: list[int] = []
    request: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    request |= (
        {"ask": "legal", "table": _codes(table, seen), "hand": _codes(hand, seen)}
        if hand
        else {"ask": "winner", "cards": _codes(table, seen)}
    )
    if "trick" in request:
        request["trick"] = whole_number(request["trick"], "--trick")
    for text in given:
        field, _, value = text.partition("=")
        request.setdefault(field, parse_json(Source(f"--given {field}", value)))
    if lacking := rules.adapter().lacking(request):
        flag = f"--{lacking.replace('_', '-')}" if lacking in _FLAGS else f"--given {lacking}=…"
        raise refusal("commands.judge_needs", flag=flag)
    judgement = Judgement(rules.core, rules.adapter().consult(request))
    console.show(judgement.lines())
    return 1 if judgement.consultation.troubles else 0
