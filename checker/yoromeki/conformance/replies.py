"""Reads a program's reply, and compares it with the right one."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from yoromeki import cards, fields
from yoromeki.conformance.faults import Fault, Reply, shortened
from yoromeki.diagnostics import InputError, refusal
from yoromeki.messages import Speakable, quoted
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.runtime.replay import ENDINGS, NO_RESULT
from yoromeki.runtime.views import FACE_DOWN, VIEW_FIELDS

REPLY_FIELDS = {
    "winner": ("winner",),
    "legal": ("legal",),
    "game": ("outcome", "points", "scores", "illegal"),
}
REPLY_FIELDS |= {"bid": ("allowed",), "outcome": ("outcome",), "score": ("scores",)}
ASKS = tuple(REPLY_FIELDS)  # of the first release
REPLY_FIELDS |= {"deal": ("void",), "call": ("legal",), "discard": ("legal",)}


class Case(NamedTuple):
    request: Json
    expect: Json
    rules: list[str] | None = None  # worked out only if it fails
    line: int | None = None  # of a recording


class Failure(NamedTuple):
    kind: str  # wrong, malformed, error, or a fault's
    case: Case
    got: Reply
    cause: Speakable | None = None  # for a malformed reply
    rules: tuple[str, ...] = ()

    @property
    def ask(self) -> str:
        return str(self.case.request["ask"])

    def to_json(self, language: str) -> Json:
        case, got = self.case, self.got
        return {
            "kind": self.kind,
            "request": case.request,
            "expect": case.expect,
            "got": {"error": got.what.say(language)} if isinstance(got, Fault) else got,
            "rules": list(self.rules),
            **({"line": case.line} if case.line else {}),
        }


def right_reply(request: Json, adapter: Adapter) -> Json:
    return adapter.answer(_without(request, "id"))


def is_skip(reply: Reply) -> bool:
    return isinstance(reply, dict) and reply.get("skip") is True and reply.get("error") is None


def failure_of(case: Case, reply: Reply) -> Failure | None:
    if isinstance(reply, Fault):
        return Failure(reply.kind, case, reply)
    if reply.get("error") is not None:
        return Failure("error", case, reply)
    if lacks_view(case, reply):
        case = Case(_without(case.request, "viewer"), _without(case.expect, "view"), None, case.line)
    try:
        agrees = meaning(case.request, reply) == meaning(case.request, case.expect)
    except InputError as error:
        return Failure("malformed", case, reply, error.problems[0].message)
    return None if agrees else Failure("wrong", case, reply)


def meaning(request: Json, reply: Json) -> Json:
    """What the reply says, in one form whatever its spelling. Legal cards become one set."""
    ask = request["ask"]
    if ask == "game":
        return _of_game(reply) | (
            _of_view(reply["view"]) if "viewer" in request and reply.get("view") is not None else {}
        )
    (field,) = REPLY_FIELDS[ask]
    value = fields.required(reply, field)
    if ask == "winner":
        value = _number(value, field, (0, len(request["cards"]) - 1))
    elif field == "legal":
        value = fields.distinct_in_deck(fields.some_cards(value, field), -1)
    elif ask in ("bid", "deal") and not isinstance(value, bool):
        raise fields.wrong(field, value, "truth")
    elif ask in ("outcome", "score"):
        value = _outcome(value) if ask == "outcome" else _scores(value)
    return {field: value}


def _of_game(reply: Json) -> Json:
    if reply.get("illegal") is not None:
        return {"illegal": _number(reply["illegal"], "illegal")}
    outcome = _outcome(fields.required(reply, "outcome"))
    if outcome in NO_RESULT:
        return {"outcome": outcome}
    points = _number(fields.required(reply, "points"), "points")
    return {"outcome": outcome, "points": points, "scores": _scores(reply.get("scores"))}


def _of_view(value: object) -> Json:
    """A program's own view may have more fields. The order of a set of cards says nothing."""
    view, found = fields.an_object(value, "view"), {}
    for name in VIEW_FIELDS:
        said, place = fields.required(view, name, "view"), f"view.{name}"
        if name == "adjutant_known":
            if not isinstance(said, bool):
                raise fields.wrong(place, said, "truth")
        elif name == "table":
            listed = fields.a_list(said, place)
            said = [one if one == FACE_DOWN else cards.code(fields.a_card(one, place)) for one in listed]
        elif name in ("adjutant", "discards_told"):
            said = None if said is None else _number(said, place)
        elif said is not None:
            said = cards.codes(fields.distinct_in_deck(fields.some_cards(said, place), -1))
        found[name] = said
    return {"view": found}


def _without(data: Json, name: str) -> Json:
    return {field: value for field, value in data.items() if field != name}


def lacks_view(case: Case, reply: Reply) -> bool:
    """A program need not have views. The rest of its reply is judged all the same."""
    is_plain = isinstance(reply, dict) and all(reply.get(one) is None for one in ("view", "error", "illegal"))
    return is_plain and "view" in case.expect


def not_one_of(place: str, value: object, names: Iterable[str]) -> InputError:
    found = shortened(json.dumps(value, ensure_ascii=False))
    return refusal("records.wrong", place=place, found=found, wanted=quoted(names, alternatives=True))


def _number(value: object, place: str, bounds: tuple[int, int] | None = None) -> int:
    """People may type a number in quotes. A program may not, since others will read its replies."""
    if isinstance(value, str):
        raise fields.wrong(place, value, "number")
    return fields.a_number(value, place, bounds)


def _outcome(value: object) -> str:
    if value not in ENDINGS.values():
        raise not_one_of("outcome", value, ENDINGS.values())
    return str(value)


def _scores(value: object) -> list[int] | None:
    if value is None:
        return None
    listed = fields.a_list(value, "scores")
    return [_number(score, f"scores[{seat}]") for seat, score in enumerate(listed)]
