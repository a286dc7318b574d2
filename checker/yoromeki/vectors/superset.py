"""The topics of a rule set, each with the few facts that keep its scenes close to real games.

These facts are cheaper than the prover's, and nothing rests on them: a game is played to every scene.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from random import Random
from typing import NamedTuple

from yoromeki.cards import NO_SUIT
from yoromeki.flow.history import Tier
from yoromeki.flow.phases.opening import BID, REVIEW
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.trick_invariants import may_declare
from yoromeki.flow.phases.tricks import BETWEEN, OPEN, PLAY, TRICK
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check
from yoromeki.ir.expr import EMPTY, FALSE, ONE, ZERO, Expr, Substitution
from yoromeki.model.definitions import GAME_QUESTIONS, Key
from yoromeki.model.vocabulary import NOBODY
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import play_on, random_game
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solver
from yoromeki.vectors.mutations import schema_of
from yoromeki.vectors.topics import Observer, Topic

_SAMPLE_DEALS = 24

Observed = tuple[Sequence[Expr], Sequence[Check]]


class Contracts(NamedTuple):
    offers: list[tuple[int, int]]  # a count and a trump
    forced: list[tuple[int, int, int]]  # a seat, a count and a trump, for when all pass
    played: list[tuple[int, int]]  # the offers, as they may have been changed by the time of play


def contracts_of(table: Table, rng: Random) -> Contracts:
    """Those that turn up in some sample auctions."""
    s, allows = table.system.state, table.system.transitions[BID].allows
    earlier = [at for at in table.system.transitions if table.system.flow.graph.precedes(at, BID)]
    offers, forced = set[tuple[int, int]](), set()
    for attempt in range(_SAMPLE_DEALS):
        # Every third auction is contested, for offers that may only be made over another.
        game = play_on(random_game(table, rng, within=()), rng, earlier)
        play_on(game, rng, [BID], bold=attempt % 3 == 2)
        for values in map(game.values_at, game.visits(BID) if attempt < 6 else ()):
            untried = (
                one for one in product(range(1, s.offer.high + 1), range(NO_SUIT + 1)) if one not in offers
            )
            offers |= {
                one for one in untried if allows.run(values | {s.offer: one[0], s.offer_trump: one[1]})
            }
        if game.values[s.napoleon] != NOBODY and not game.values[s.bids_made]:
            forced.add((game.values[s.napoleon], game.values[s.bid], game.values[s.trump]))
    return Contracts(sorted(offers), sorted(forced), sorted(_played(table, rng, offers) or offers))


def _played(table: Table, rng: Random, offers: set[tuple[int, int]]) -> set[tuple[int, int]]:
    s, before_play = table.system.state, [at for at in table.system.transitions if at != PLAY]
    games = (
        random_game(table, rng, within=before_play)
        for _ in range(8 * _SAMPLE_DEALS * (s.bid in s.first_copies))
    )
    seen = {(game.values[s.bid], game.values[s.trump]) for game in games if game.at == PLAY}
    return set(product({count for count, _ in offers | seen}, {trump for _, trump in seen}))


def _winner(system: System) -> Observed:
    return system.queries["winner"].outputs, system.queries["winner"].checks


def _legal(system: System) -> Observed:
    checks = system.transitions[PLAY].checks
    return [system.transitions[PLAY].legal], [one for one in checks if not _is_about_move(system, one)]


def _is_about_move(system: System, check: Check) -> bool:
    about_a_card = [GAME_QUESTIONS[name] for name in ("declare", "names_suit", "partner_known")]
    return system.state.card in x.variables(check.when) or check.ask.question in about_a_card


def _move(system: System) -> Observed:
    step = system.transitions[PLAY]
    checks, down = [one for one in step.checks if _is_about_move(system, one)], system.state.face_down
    seen = [one.ask.answer[0] for one in checks if one.ask.question is GAME_QUESTIONS["partner_known"]]
    return [step.guard, step.updates.get(down, down), *seen], checks


def _seizure(system: System) -> Observed:
    step = system.transitions[TRICK]
    checks = [one for one in step.checks if one.ask.question is GAME_QUESTIONS["seizes"]]
    # A reply shows only the sides' totals.
    after = Substitution({one: step.updates[one] for one in system.state.points_taken})
    return [after.apply(system.flow.result.points)], checks


def _step(at: Location) -> Observer:
    def observe(system: System) -> Observed:
        step = system.transitions[at]
        outputs = [step.guard] if step.moves else step.effects
        return outputs, [one for one in step.checks if one.ask.question.kind == "question"]

    return observe


class Topics:
    def __init__(self, system: System, contracts: Contracts) -> None:
        self._system, self._state, self._contracts = system, system.state, contracts
        self._topic = partial(Topic, system, schema_of(system), Solver([], Meter()))
        self._declared = system.state.declared_flags

    @cached_property
    def winner(self) -> Topic:
        return self._in_trick(self._topic(TRICK, _winner, "winner"))

    @cached_property
    def legal(self) -> Topic:
        return self._in_trick(self._topic(PLAY, _legal, "legal"))

    @cached_property
    def move(self) -> Topic:
        """What is said with a legal card: the suit that it names, and declarations."""
        topic = self._topic(PLAY, _move, known=self.legal.mutations.values())
        self._with_move(topic, self._system.transitions[PLAY].legal)
        return self._in_trick(topic)

    @cached_property
    def seizure(self) -> Topic:
        s, topic = self._state, self._topic(TRICK, _seizure, known=self.winner.mutations.values())
        topic.limit([], [x.is_(s.trick_number, 1), *(x.not_(x.some(one)) for one in (*s.taken, s.played))])
        topic.limit([], [x.is_(one, 0) for one in (*s.points_taken, s.discarded_points)])
        return self._in_trick(topic)

    def of_step(self, at: Location) -> Topic:
        topic, s = self._topic(at, _step(at)), self._state
        flow, step = self._system.flow, self._system.transitions[at]
        topic.limit([], flow.invariants(at, Tier.BASIC, [s.turn]))
        among = s.hand if step.transfers else s.shape.deck
        self._with_move(topic, among if step.legal is not EMPTY else None)
        if not step.moves and not topic.is_in_play and topic.reads(*s.dealt, *s.hands, s.kitty):
            topic.limit([*s.dealt, s.kitty, *([s.discards] * (at == OPEN))], flow.invariants(at, Tier.SIZES))
        if at in (REVIEW, BID):
            topic.limit([s.turn, s.napoleon, s.bid, s.trump, s.bids_made], flow.invariants(at, Tier.RECENT))
        if step.moves:
            counted = [s.hand, step.moves.steps] if step.moves.steps else []
            topic.limit(counted, [x.within(s.hand, s.shape.deck)])
        if topic.is_in_play:
            more = [s.napoleon, s.adjutant, s.bid, s.bids_made, s.trick_number, s.discarded_points]
            topic.limit([*more, *s.points_taken, *self._declared], self._points(at))
        if s.said and (at == RESULT or not topic.is_in_play):
            topic.limit([one for one in s.said_codes if topic.reads(one)], flow.invariants(at, Tier.RECENT))
        if flow.is_contracted(at):
            self._with_contract(topic)
        return topic

    def _with_move(self, topic: Topic, among: Expr | None) -> None:
        s = self._state
        topic.whole_move = [x.meets(s.card, among)] if among else [s.is_offer] * (topic.at == BID)
        topic.limit(self._system.transitions[topic.at].said, topic.whole_move)

    def _with_contract(self, topic: Topic) -> None:
        s, contracts = self._state, self._contracts
        flow = self._system.flow
        is_agreed = topic.at == flow.agreed_at or flow.graph.precedes(flow.agreed_at, topic.at)
        offers = sorted({*contracts.played, *([] if is_agreed else contracts.offers)})
        bid = x.or_(*map(self._is_contract, offers))
        forced = [x.and_(self._is_contract(one[1:]), x.is_(s.napoleon, one[0])) for one in contracts.forced]
        trumps = sorted({one[-1] for one in (*offers, *contracts.forced)})
        topic.limit([s.trump], [x.or_(*(x.is_(s.trump, trump) for trump in trumps))])
        if topic.reads(s.bid, s.bids_made) or forced:
            topic.limit([s.napoleon, s.bid, s.bids_made], [x.if_(x.is_(s.bids_made, 0), x.or_(*forced), bid)])

    def _is_contract(self, offer: Sequence[int]) -> Expr:
        s = self._state
        return x.and_(x.is_(s.bid, offer[0] * (s.shape.has_bids)), x.is_(s.trump, offer[1]))

    def _points(self, at: Location) -> Iterator[Expr]:
        s, between = self._state, self._system.transitions[BETWEEN]
        gone = x.total([*s.points_taken, s.discarded_points])
        over = x.is_(s.trick_number, s.shape.hand_size + 1)
        yield x.if_(over, x.equal(gone, s.shape.all_points), x.at_most(gone, s.shape.all_points))
        yield x.at_most(s.discarded_points, s.shape.most_points(s.shape.kitty_size))
        cards_taken = x.multiply(x.subtract(s.trick_number, ONE), x.number(len(s.seats)))
        yield x.at_most(x.total(s.points_taken), s.shape.most_points(cards_taken))
        if s.adjutant in self._system.flow.graph.settled(at):
            yield x.is_(s.adjutant, NOBODY)
        if at == RESULT:
            yield between.targets[RESULT]
        yield from self._declarations()

    def _declarations(self) -> Iterator[Expr]:
        s = self._state
        for key, flags in s.declared.items():
            for seat, flag in enumerate(flags):
                yield x.implies(flag, self._was_allowed(key, flag.name, {s.turn: x.number(seat)}))

    def _was_allowed(self, key: Key, label: str, known: dict[Expr, Expr]) -> Expr:
        """For some hand, and whatever else is not known or has changed since."""
        s, allowed = self._state, may_declare(self._system.transitions[PLAY]).get(key, FALSE)
        ghosts = {one: x.renamed(one, f"{label} {one.name}") for one in x.variables(allowed)}
        lasting = {one: one for one in (s.napoleon, s.adjutant, s.bid, s.trump, s.called)}
        first_time = {s.declaring[key]: x.TRUE, **dict.fromkeys(s.declared[key], FALSE)}
        return Substitution(ghosts | lasting | first_time | known).apply(allowed)

    def _in_trick(self, topic: Topic) -> Topic:
        s, play = self._state, self._system.transitions[PLAY]
        more = [s.trick_number, s.position, s.named_suit, *s.table, *([s.hand] * (topic.at == PLAY))]
        declaring = topic.reads(*self._declared, *s.declared_now.values())
        if declaring or topic.reads(s.turn, s.leader, s.napoleon, s.adjutant):
            more += [s.turn, s.leader, s.backward, s.napoleon]
            topic.limit([], self._seats(topic.at))
        if declaring:
            more += [s.adjutant, *self._declared, *s.declared_now.values()]
            topic.limit([], self._declarations())
        # The lead was legal from a hand of that one card, and named a suit if it had to.
        lead = {s.position: ZERO, s.turn: s.leader, s.card: s.table[0], s.named_suit: x.number(NO_SUIT)}
        lead |= dict.fromkeys(s.table, EMPTY) | dict.fromkeys(s.hands, s.table[0]) | {s.naming: ZERO}
        at_lead = Substitution(lead | dict.fromkeys(s.declared_now.values(), FALSE)).apply
        named = x.equal(x.is_(at_lead(play.updates[s.named_suit]), NO_SUIT), x.is_(s.named_suit, NO_SUIT))
        may_lead = at_lead(self._system.transitions[PLAY].legal)
        led = x.implies(x.some(s.table[0]), x.and_(named, x.meets(s.table[0], may_lead)))
        for gone in (one for one in (s.played, s.discards) if topic.reads(one)):
            topic.limit([], [x.not_(x.meets(gone, x.union(s.trick, *[s.hand] * (topic.at == PLAY))))])
        topic.limit(more, [*self._system.flow.invariants(topic.at, Tier.BASIC, [s.turn]), led])
        self._with_contract(topic)
        return topic

    def _seats(self, at: Location) -> Iterator[Expr]:
        s, first = self._state, x.is_(self._state.trick_number, 1)
        if (backward := self._system.transitions[BETWEEN].updates[s.backward]).op == "const":
            yield x.equal(s.backward, backward)
        if at == PLAY:
            yield x.equal(s.turn, x.select(s.position, [s.seat_at(place) for place in s.seats], ZERO))
        yield x.implies(first, x.equal(s.leader, self._system.transitions[OPEN].updates[s.leader]))
        for key, flags in s.declared.items():
            ways = []
            for place, card in enumerate(s.table):
                known = {s.turn: s.seat_at(place), s.position: x.number(place), s.card: card}
                allowed = self._was_allowed(key, f"card {place}", known)
                ways.append(x.and_(x.some(card), x.select(s.seat_at(place), flags, FALSE), allowed))
            yield x.implies(s.declared_now[key], x.or_(*ways))
            yield x.implies(x.and_(first, x.or_(*flags)), s.declared_now[key])
