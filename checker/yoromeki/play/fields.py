"""Reads the values in a JSON record or request, and names the place of any that is wrong."""

import json
from collections.abc import Iterable
from typing import Any

from yoromeki import cards
from yoromeki.diagnostics import InputError, Source, Span, refusal
from yoromeki.messages import Text
from yoromeki.spelling import fold_in_place

_QUOTES = dict.fromkeys(map(ord, "“”＂「」"), '"')


def parse_json(source: Source) -> Any:
    try:
        return _loaded(source.text)
    except json.JSONDecodeError as error:
        raise refusal("records.not_json", Span(source, error.pos, error.pos + 1), cause=error.msg) from None
    except (ValueError, RecursionError):
        raise refusal("records.json_too_large", name=source.name) from None


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        # Records and requests hold no prose, so full-width and curly signs can only mean the plain ones.
        return json.loads(fold_in_place(text).translate(_QUOTES))


def wrong(place: str, value: object, wanted: str, **fields: object) -> InputError:
    shown = json.dumps(value, ensure_ascii=False, default=repr)[:60]
    return refusal(
        "records.wrong", place=place, found=shown, wanted=Text(f"records.wanted_{wanted}", **fields)
    )


def an_object(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise wrong(place, value, "object")
    return value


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
