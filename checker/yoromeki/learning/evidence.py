"""The answers that the program has given so far."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from yoromeki import cards
from yoromeki.conformance.cases import with_id
from yoromeki.conformance.faults import Fault, Reply
from yoromeki.conformance.program import Program
from yoromeki.conformance.replies import is_skip
from yoromeki.diagnostics import InputError, refusal
from yoromeki.flow.system import System
from yoromeki.learning.symbolic_replies import UNSETTLED, Said, said_in
from yoromeki.messages import Text
from yoromeki.protocol.adapter import POSITION_ASKS, Json

NO_CARD = "XK"  # A program that reads a letter and a rank takes this, and JK too, for some king.


class Answer(NamedTuple):
    request: Json
    reply: Json
    said: Said
    table: tuple[int, int, int]  # the players, hand size and deck that it was asked for

    @property
    def name(self) -> str:
        return str(self.request["id"])


def table_of(system: System) -> tuple[int, int, int]:
    shape = system.state.shape
    return shape.players, shape.hand_size, shape.deck.value


class Evidence:
    def __init__(self, program: Program, *, takes_no_for_an_answer: bool = False) -> None:
        """If it `takes_no_for_an_answer`, a kind of request that is skipped once is never sent again."""
        self.program, self._is_tactful = program, takes_no_for_an_answer
        self.skipped: set[str] = set()
        self.asks: list[str] = []  # the kinds of request that it answers
        self.kept: dict[str, Answer] = {}
        self.questions: set[str] = set()

    def answers(self, ask: str) -> bool:
        return ask in self.asks and ask not in self.skipped

    @property
    def checks(self) -> Counter[bool]:
        """How many requests only tested the result, by whether they were turned down."""
        replies = self.program.replies
        return Counter(is_refusal(reply) for name, reply in replies.items() if name not in self.questions)

    def replies_to(self, requests: Sequence[Json]) -> list[Reply | None]:
        named = [with_id(request) for request in requests]
        self.questions.update(request["id"] for request in named)
        answered: set[str] = set()
        for some in ([one] for one in named) if self._is_tactful else [named] * bool(named):
            self.program.send([one for one in some if one["ask"] not in self.skipped])
            self.program.wait()
            ask, reply = some[0]["ask"], self.program.replies.get(some[0]["id"], {})
            # Several at once are probes, and a program may skip a table that is not its own.
            if self._is_tactful and is_skip(reply) and (len(named) == 1 or ask not in answered):
                self.skipped.add(ask)
            answered |= set() if is_refusal(reply) else {ask}
        self._stop_if_hung()
        return [self.program.replies.get(request["id"]) for request in named]

    def ask(self, request: Json, system: System) -> Answer | None:
        self.replies_to([request])
        if answer := self.checked(with_id(request), system):
            self.kept[answer.name] = answer
        return answer

    def said_of(self, system: System) -> Callable[[Json], Said | None]:
        def said(request: Json) -> Said | None:
            answer = self.ask(request, system)
            return answer.said if answer and answer.said != UNSETTLED else None

        return said

    def checked(self, request: Json, system: System) -> Answer | None:
        """The answer to a request that has been put. A skip, an error or a crash says nothing."""
        self._stop_if_hung()
        reply = self.program.replies.get(request["id"])
        said = None if reply is None else what_it_says(request, reply)
        return Answer(request, reply, said, table_of(system)) if said and isinstance(reply, dict) else None

    def answers_for(self, system: System) -> list[Answer]:
        """Those that could have been asked at this table too."""
        players, hand_size, deck = table_of(system)
        seated = (answer for answer in self.kept.values() if answer.table[:2] == (players, hand_size))
        return [answer for answer in seated if answer.table[2] == deck or _keeps_to(answer.request, deck)]

    def knows(self, held: int, system: System) -> bool:
        """Whether some answer turned on what these cards are: a card that does not exist gets another."""
        positions = (answer for answer in self.answers_for(system) if answer.request["ask"] in POSITION_ASKS)
        codes = [f'"{code}"' for code in cards.codes(held)]
        pairs = [(one, code) for one in positions for code in codes if code in json.dumps(one.request)]
        replies = self.replies_to([_disguised(answer.request, code) for answer, code in pairs])
        return list(replies) != [_disguised(one.reply, code) for one, code in pairs]

    def _stop_if_hung(self) -> None:
        if fault := self.program.timed_out:
            raise unusable(fault)


def _disguised(data: Json, quoted_code: str) -> Json:
    fields = {field: value for field, value in data.items() if field != "id"}
    return dict(json.loads(json.dumps(fields).replace(quoted_code, f'"{NO_CARD}"')))


def _keeps_to(request: Json, deck: int) -> bool:
    values = [one for value in request.values() for one in (value if isinstance(value, list) else [value])]
    held = (cards.parse_card(value) or 0 for value in values if value in cards.CODES)
    return request["ask"] in POSITION_ASKS and not any(card & ~deck for card in held)


def is_refusal(reply: Reply) -> bool:
    return isinstance(reply, Fault) or is_skip(reply) or reply.get("error") is not None


def what_it_says(request: Json, reply: Reply) -> Said | None:
    if isinstance(reply, dict) and reply.get("kind") in ("conflict", "tie", "gap") and reply.get("error"):
        return UNSETTLED if request["ask"] in POSITION_ASKS else None
    if isinstance(reply, Fault) or is_refusal(reply):
        return None
    try:
        return said_in(request, reply)
    except InputError:
        return None


def unusable(fault: Fault) -> InputError:
    words = " | ".join(fault.last_words[-1:])
    key = "identify.fault_saying" if words else "identify.fault"
    return refusal(key, None, Text(f"conform.help_{fault.kind}"), what=fault.what, words=words)
