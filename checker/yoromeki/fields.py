"""Reads the values in a JSON record or request, and names the place of any that is wrong."""

import json
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from yoromeki import cards, limits
from yoromeki.diagnostics import InputError, Source, Span, at_its_root, refusal
from yoromeki.messages import Text
from yoromeki.spelling import fold, fold_in_place

_QUOTES = dict.fromkeys(map(ord, "“”＂「」｢｣『』"), '"')
_STRING = r'"(?:[^"\\]|\\.)*"?'


def parse_json(source: Source) -> Any:
    try:
        try:
            return _loaded(source.text)
        except json.JSONDecodeError:
            return _loaded(_with_plain_signs(source.text))
    except json.JSONDecodeError as error:
        refused = refusal("records.not_json", Span(source, error.pos, error.pos + 1), cause=error.msg)
        raise InputError(*map(at_its_root, refused.problems)) from None
    except ValueError:  # Python reads no number of thousands of digits
        raise limits.INTEGER.refusal() from None


def _with_plain_signs(text: str) -> str:
    """Records and requests hold no prose, so full-width and curly signs can only mean the plain ones."""
    pieces = re.split(f"({_STRING})", text.translate(_QUOTES))
    return "".join(piece if index % 2 else fold_in_place(piece) for index, piece in enumerate(pieces))


def _loaded(text: str) -> Any:
    if text.count("[") + text.count("{") > limits.NESTING.most:
        brackets = re.findall(r"[][{}]", re.sub(_STRING, "", text))
        limits.NESTING.enforce(max(accumulate(1 if one in "[{" else -1 for one in brackets), default=0))
    return json.loads(text, object_pairs_hook=_fields)


def _fields(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) is not value and fields[name] != value:
            raise refusal("records.field_twice", field=name)
    return fields


def wrong(place: str, value: object, wanted: str, **fields: object) -> InputError:
    shown = json.dumps(value, ensure_ascii=False, default=repr)[:60]
    words = Text(f"records.wanted_{wanted}", **fields)
    return refusal("records.wrong", place=place, found=shown, wanted=words)


def an_object(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise wrong(place, value, "object")
    return _fields((fold(str(name)), field) for name, field in value.items())


def a_list(value: object, place: str) -> list[Any]:
    if not isinstance(value, list):
        raise wrong(place, value, "list")
    return value


def required(holder: dict[str, Any], field: str, place: str = "") -> Any:
    if field not in holder:
        raise refusal("records.missing", field=f"{place}.{field}" if place else field)
    return holder[field]


def a_number(value: object, place: str, bounds: tuple[int, int] | None = None) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str) and re.fullmatch("-?[0-9]{1,18}", fold(value)):
        value = int(fold(value))
    if not isinstance(value, int) or isinstance(value, bool):
        raise wrong(place, value, "number")
    if bounds and not bounds[0] <= value <= bounds[1]:
        raise wrong(place, value, "range", low=bounds[0], high=bounds[1])
    return value


def a_card(value: object, place: str) -> int:
    card = cards.parse_card(value) if isinstance(value, str) else None
    if not card:
        raise wrong(place, value, "card")
    return card


def some_cards(value: object, place: str) -> list[int]:
    return [a_card(item, f"{place}[{index}]") for index, item in enumerate(a_list(value, place))]


def a_suit(value: object, place: str) -> int:
    suit = cards.parse_trump(value) if isinstance(value, str) else None
    if suit is None:
        raise wrong(place, value, "suit")
    return suit


def distinct_in_deck(held: Iterable[int], deck: int) -> int:
    """The cards as one set."""
    seen = 0
    for card in held:
        if card & seen:
            raise refusal("errors.card_twice", card=cards.show_card(card))
        if not card & deck:
            raise not_in_deck(card)
        seen |= card
    return seen


def not_in_deck(card: int, span: Span | None = None) -> InputError:
    help = Text("records.joker_help") if card & cards.JOKERS else None
    return refusal("records.not_in_deck", span, help, card=cards.show_card(card))
