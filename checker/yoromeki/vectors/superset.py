"""The topics of a rule set, each with the few facts that keep its scenes close to real games.

These facts are cheaper than the prover's, and nothing rests on them: a game is played to every scene.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from yoromeki.cards import NO_SUIT
from yoromeki.flow.invariants import Facts
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, ONE, ZERO, Expr, Substitution
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Check
from yoromeki.model.definitions import GAME_QUESTIONS, Key
from yoromeki.model.vocabulary import NOBODY, Phase
from yoromeki.solve.solver import Clock, Solver
from yoromeki.vectors.mutations import twin_of
from yoromeki.vectors.opening import Contracts
from yoromeki.vectors.topics import Observer, Topic

Observed = tuple[Sequence[Expr], Sequence[Check]]


def legal_cards(system: System) -> Expr:
    return system.steps[At.PLAY].parameters[0].among or EMPTY


def _winner(system: System) -> Observed:
    return system.queries["winner"].outputs, system.queries["winner"].checks


def _legal(system: System) -> Observed:
    checks = system.steps[At.PLAY].checks
    return [legal_cards(system)], [one for one in checks if not _is_about_move(system, one)]


def _is_about_move(system: System, check: Check) -> bool:
    about_a_card = (GAME_QUESTIONS["declare"], GAME_QUESTIONS["names_suit"])
    return system.state.card in x.variables(check.when) or check.ask.question in about_a_card


def _move(system: System) -> Observed:
    step = system.steps[At.PLAY]
    return [step.guard], [one for one in step.checks if _is_about_move(system, one)]


def _step(at: At) -> Observer:
    def observe(system: System) -> Observed:
        s, step = system.state, system.steps[at]
        outputs = [step.guard] if step.parameters else list(step.updates.values())
        if at is At.REVIEW:
            goes_on = x.is_(step.updates[s.at], At.BID)
            outputs = [
                x.if_(goes_on, new, ZERO) if old is s.turn else new for old, new in step.updates.items()
            ]
        if at is At.RESULT:
            outputs += [system.flow.result.points, system.flow.result.has_scores, *system.flow.result.scores]
        return outputs, [one for one in step.checks if one.ask.question.kind == "question"]

    return observe


class Topics:
    def __init__(self, system: System, contracts: Contracts) -> None:
        self._system, self._state, self._contracts = system, system.state, contracts
        self._topic = partial(Topic, system, twin_of(system), Solver([], Clock(math.inf)))
        self._declared = [flag for flags in system.state.declared.values() for flag in flags]

    @cached_property
    def winner(self) -> Topic:
        return self._in_trick(self._topic(At.TRICK, _winner, "winner"))

    @cached_property
    def legal(self) -> Topic:
        return self._in_trick(self._topic(At.PLAY, _legal, "legal"))

    @cached_property
    def move(self) -> Topic:
        """What is said with a legal card: the suit that it names, and declarations."""
        topic = self._topic(At.PLAY, _move, known=self.legal.slips.values())
        self._with_move(topic, legal_cards(self._system))
        return self._in_trick(topic)

    def of_step(self, at: At) -> Topic:
        topic, s, facts = self._topic(at, _step(at)), self._state, Facts(self._system, at)
        topic.limit([], [*facts.basic(), *facts.own_hand_size()])
        self._with_move(topic, {At.CALL: s.shape.deck, At.DISCARD: topic.hand}.get(at))
        if at in (At.DEAL, At.REVIEW, At.OPEN) and topic.reads(*s.dealt, *s.hands, s.kitty):
            topic.limit([*s.dealt, s.kitty], [*facts.history(), *facts.sizes()])
        if at in (At.REVIEW, At.BID):
            topic.limit([s.turn, s.napoleon, s.bid, s.trump, s.bids_made], facts.recent())
        if at is At.BID:
            topic.limit([], [x.within(topic.hand, s.shape.deck)])
        if at is At.DISCARD:
            topic.limit([topic.hand, s.to_discard], [x.at_most(s.to_discard, s.shape.kitty_size)])
        if at in (At.BETWEEN, At.RESULT):
            more = [s.napoleon, s.adjutant, s.bid, s.bids_made, s.trick_number, s.discarded_points]
            topic.limit([*more, *s.points_taken, *self._declared], self._points(at))
        if at > At.CONTRACT:
            self._with_contract(topic)
        return topic

    def _with_move(self, topic: Topic, among: Expr | None) -> None:
        s = self._state
        topic.whole_move = [x.meets(s.card, among)] if among else [s.is_offer] * (topic.at is At.BID)
        topic.limit([one.variable for one in self._system.steps[topic.at].parameters], topic.whole_move)

    def _with_contract(self, topic: Topic) -> None:
        s, contracts = self._state, self._contracts
        bid = x.or_(*map(self._is_contract, contracts.offers))
        forced = [x.and_(self._is_contract(one[1:]), x.is_(s.napoleon, one[0])) for one in contracts.forced]
        trumps = sorted({one[-1] for one in (*contracts.offers, *contracts.forced)})
        topic.limit([s.trump], [x.or_(*(x.is_(s.trump, trump) for trump in trumps))])
        if topic.reads(s.bid, s.bids_made):
            topic.limit([s.napoleon, s.bid, s.bids_made], [x.if_(x.is_(s.bids_made, 0), x.or_(*forced), bid)])

    def _is_contract(self, offer: Sequence[int]) -> Expr:
        s = self._state
        return x.and_(x.is_(s.bid, offer[0] * (Phase.AUCTION in s.shape.phases)), x.is_(s.trump, offer[1]))

    def _points(self, at: At) -> Iterator[Expr]:
        s, between = self._state, self._system.steps[At.BETWEEN]
        gone = x.total([*s.points_taken, s.discarded_points])
        over = x.is_(s.trick_number, s.shape.hand_size + 1)
        yield x.if_(over, x.equal(gone, s.shape.all_points), x.at_most(gone, s.shape.all_points))
        yield x.at_most(s.discarded_points, s.shape.kitty_size)
        yield x.at_most(
            x.total(s.points_taken), x.multiply(x.subtract(s.trick_number, ONE), x.number(len(s.seats)))
        )
        if Phase.CALL not in s.shape.phases:
            yield x.is_(s.adjutant, NOBODY)
        if at is At.RESULT:
            yield x.is_(between.updates[s.at], At.RESULT)
        yield from self._declarations()

    def _declarations(self) -> Iterator[Expr]:
        s = self._state
        for key, flags in s.declared.items():
            for seat, flag in enumerate(flags):
                yield x.implies(flag, self._was_allowed(key, flag.name, {s.turn: x.number(seat)}))

    def _was_allowed(self, key: Key, label: str, known: dict[Expr, Expr]) -> Expr:
        """For some hand, and whatever else is not known or has changed since."""
        s, checks = self._state, self._system.steps[At.PLAY].checks
        allowed = x.or_(*(ask.answer[0] for ask, _ in checks if ask.declaration is key))
        ghosts = {one: x.renamed(one, f"{label} {one.name}") for one in x.variables(allowed)}
        lasting = {one: one for one in (s.napoleon, s.adjutant, s.bid, s.trump, s.called)}
        first_time = {s.declaring[key]: x.TRUE, **dict.fromkeys(s.declared[key], FALSE)}
        return Substitution(ghosts | lasting | first_time | known).apply(allowed)

    def _in_trick(self, topic: Topic) -> Topic:
        s, facts, play = self._state, Facts(self._system, topic.at), self._system.steps[At.PLAY]
        more = [s.trick_number, s.position, s.named_suit, *s.table, *([topic.hand] * (topic.at is At.PLAY))]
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
        led = x.implies(
            x.some(s.table[0]), x.and_(named, x.meets(s.table[0], at_lead(legal_cards(self._system))))
        )
        for gone in (one for one in (s.played, s.discards) if topic.reads(one)):
            topic.limit([], [x.not_(x.meets(gone, x.union(s.trick, *[topic.hand] * (topic.at is At.PLAY))))])
        topic.limit(more, [*facts.basic(), *facts.own_hand_size(), led])
        self._with_contract(topic)
        return topic

    def _seats(self, at: At) -> Iterator[Expr]:
        s, first = self._state, x.is_(self._state.trick_number, 1)
        if at is At.PLAY:
            yield x.equal(s.turn, x.select(s.position, [s.seat_at(place) for place in s.seats], ZERO))
        yield x.implies(first, x.equal(s.leader, self._system.steps[At.OPEN].updates[s.leader]))
        for key, flags in s.declared.items():
            ways = []
            for place, card in enumerate(s.table):
                known = {s.turn: s.seat_at(place), s.position: x.number(place), s.card: card}
                allowed = self._was_allowed(key, f"card {place}", known)
                ways.append(x.and_(x.some(card), x.select(s.seat_at(place), flags, FALSE), allowed))
            yield x.implies(s.declared_now[key], x.or_(*ways))
            yield x.implies(x.and_(first, x.or_(*flags)), s.declared_now[key])
