"""Finds how many play and with which deck, from the requests that the program takes and turns down."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random

from yoromeki import cards
from yoromeki.conformance.faults import Fault, Reply, shortened
from yoromeki.conformance.replies import ASKS
from yoromeki.diagnostics import InputError, refusal
from yoromeki.flow.flow import KINDS
from yoromeki.flow.moves import Move
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.learning.evidence import (
    NO_CARD,
    Evidence,
    is_refusal,
    table_of,
    unusable,
    what_it_says,
)
from yoromeki.learning.knowledge import Knowledge
from yoromeki.learning.questions import Questions
from yoromeki.model.choices import Choice, opened, validate
from yoromeki.model.load import Loaded
from yoromeki.protocol.adapter import Json
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.records import Record

MOST_FAULTS = 40  # a program may crash on each of the tables that are not its own
_MOST_DECKS = 64
_TELLING = ("game", "winner", "legal", "score")


def all_open(loaded: Loaded, choice: Choice) -> Choice:
    """As for `--all-options`, and with every setting that nothing fixes."""
    model, varied = loaded.model, opened(loaded.model, choice)
    fixed = {*choice.settings, *varied.open, *(one.key for one in model.assignments if not one.option)}
    more = [key for key in model.settings if key not in fixed and model.is_visible(key)]
    return replace(varied, open=(*varied.open, *more))


def unusualness(system: System) -> int:
    """How far what it fixes is from the defaults."""
    settings = system.model.settings
    moved = sum(abs(value - settings[key].default) for key, value in system.choice.settings.items())
    return len(system.choice.options) + moved


def _by_deck(system: System) -> Iterator[System]:
    if not (deciding := x.variables(system.state.shape.deck)):
        yield from [system] if Knowledge(system).allows() else []
        return
    ranges = [range(variable.low, variable.high + 1) for variable in deciding]
    for count, values in enumerate(product(*ranges)):
        if count >= _MOST_DECKS:
            raise refusal("identify.too_many_decks", most=_MOST_DECKS)
        choice = system.setup.fixing(dict(zip(deciding, values, strict=True)))
        yield from _by_deck(System(system.loaded, choice))


def find_tables(loaded: Loaded, choice: Choice, evidence: Evidence) -> list[System]:
    """Cores with a fixed shape and deck: the likeliest number of players first, and its fullest deck.

    It also notes which kinds of request the program answers.
    """
    shaped = sorted(System(loaded, all_open(loaded, choice)).by_shape(), key=unusualness)
    systems = [system for one in shaped for system in _by_deck(one)]
    if not systems:
        validate(loaded.model, choice)
        raise refusal("identify.no_combination")
    seatings = list(dict.fromkeys(table_of(system)[:2] for system in systems))
    systems.sort(key=lambda system: (seatings.index(table_of(system)[:2]), -table_of(system)[2].bit_count()))
    probes = _Probes(systems, evidence)
    for ask in _TELLING:
        systems = [system for system in systems if ask in probes.taken[table_of(system)]] or systems
    table = table_of(systems[0])
    if probes.shows_the_deck(table):
        return [system for system in systems if table_of(system)[2] == table[2]]
    return systems


def unusable_reply(first: Reply | None) -> InputError:
    """For a program that has answered nothing."""
    if isinstance(first, Fault):
        return unusable(first)
    return refusal("identify.no_answers", reply=shortened(json.dumps(first, ensure_ascii=False)))


class _Probes:
    """One plain request of each kind for each table, with the cards that only the fuller decks have."""

    def __init__(self, systems: list[System], evidence: Evidence) -> None:
        self._evidence = evidence
        by_table = {table_of(system): system for system in reversed(systems)}
        self._common, self._any = cards.EVERY_CARD, 0
        for _, _, deck in by_table:
            self._common, self._any = self._common & deck, self._any | deck
        plainest = min(systems, key=unusualness)
        questions, knowledge = Questions(plainest, Random(0)), Knowledge(plainest)
        questions.keep_to_contracts_of(knowledge)
        self._plain = {ask: questions.plain(ask) for ask in ASKS if ask not in ("game", "bid")}
        self._bid = Requests(plainest).bid
        # The plainest table goes first, so that a program that crashes on the others is heard.
        tables = sorted(by_table, key=lambda table: unusualness(by_table[table]))
        probes = [(table, self._request(ask, *table)) for table in tables for ask in ASKS]
        replies = evidence.replies_to([request for _, request in probes])
        self.taken: dict[tuple[int, int, int], set[str]] = {table: set() for table in tables}
        for (table, request), reply in zip(probes, replies, strict=True):
            said = what_it_says(request, reply) if reply is not None else None
            fitting = request["ask"] != "score" or len(said or ()) in (1, 1 + table[0])
            if said and fitting and "illegal" not in said:
                self.taken[table].add(request["ask"])
        evidence.asks = [ask for ask in ASKS if any(ask in taken for taken in self.taken.values())]
        if not evidence.asks:
            raise unusable_reply(replies[0])

    def _request(self, ask: str, players: int, hand_size: int, deck: int) -> Json:
        if ask in ("game", "bid"):
            dealt = list(cards.each_card(deck))[::-1]
            hands = tuple(sum(dealt[seat::players][:hand_size]) for seat in range(players))
            record = Record(hands, deck - sum(hands), ())
            return game_request(record) if ask == "game" else self._bid(record, Move(KINDS["pass"], 0))
        shown = cards.codes(self._common)[2 : 2 + players] + cards.codes(deck & ~self._common)[1 - players :]
        if ask == "winner":
            return self._plain[ask] | {"cards": shown[-players:], "trick": min(2, hand_size)}
        if ask == "legal":
            return self._plain[ask] | {"table": shown[-players:-1], "hand": shown[-1:], "trick": hand_size}
        return self._plain[ask]

    def shows_the_deck(self, table: tuple[int, int, int]) -> bool:
        """Whether the program turns down a card that is not in its deck."""
        players, hand_size, deck = table
        ask = next((ask for ask in ("winner", "legal") if ask in self.taken[table]), None)
        if not ask or self._common == self._any:
            return False
        fuller = self._any & ~deck or cards.EVERY_CARD & ~deck
        with_more = self._request(ask, players, hand_size, deck | 1 << fuller.bit_length() >> 1)
        field = "cards" if ask == "winner" else "hand"
        with_no_card = self._request(ask, *table)
        with_no_card[field][-1] = NO_CARD
        requests = [with_more, with_no_card]
        replies = self._evidence.replies_to(requests)
        return all(reply is None or is_refusal(reply) for reply in replies)
