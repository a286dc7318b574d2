"""A trick or a hand as a player types it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from yoromeki import cards, fields
from yoromeki.diagnostics import Source, refusal
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Adapter, Consultation, Json
from yoromeki.spelling import fold

_LONGEST_CARD = 12


def card_words(text: str) -> list[str]:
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
    for word in card_words(" ".join(texts)):
        card = cards.parse_card(word, seen)
        if not card:
            raise refusal("errors.unknown_card", None, Text("errors.unknown_card_help"), card=word.upper())
        seen.append(card)
        found.append(cards.code(card))
    return found


def consult_typed(
    adapter: Adapter,
    table: Sequence[str],
    hand: Sequence[str],
    given: Sequence[str],
    flags: Mapping[str, str | None],
) -> Consultation:
    """`flags` has each field that has a flag of its own. Any other is `given`, as `FIELD=JSON`."""
    seen: list[int] = []
    request: Json = {name: value for name, value in flags.items() if value is not None}
    request |= {"ask": "legal" if hand else "winner", "table" if hand else "cards": _codes(table, seen)}
    request |= {"hand": _codes(hand, seen)} if hand else {}
    # These are checked and shown even where the rules do not read them.
    state, scene = adapter.system.state, {}
    if "trick" in request:
        scene[state.trick_number] = fields.a_number(request["trick"], "--trick", (1, state.shape.hand_size))
    if "trump" in request:
        scene[state.trump] = fields.a_suit(request["trump"], "--trump")
    if "named_suit" in request:
        fields.a_suit(request["named_suit"], "--named-suit")
    for text in given:
        field, _, value = text.partition("=")
        request.setdefault(field, fields.parse_json(Source(f"--given {field}", value)))
    if lacking := adapter.lacking(request):
        flag = f"--{lacking.replace('_', '-')}" if lacking in flags else f"--given {lacking}=…"
        raise refusal("commands.judge_needs", flag=flag)
    return adapter.consult(request, scene)
