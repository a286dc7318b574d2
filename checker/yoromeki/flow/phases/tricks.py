"""The play, trick by trick."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

from yoromeki.cards import NO_SUIT
from yoromeki.flow.history import Invariants, Past
from yoromeki.flow.moves import HandMoves, Kind, Move, Parameter
from yoromeki.flow.phase import Condition, Phase, assigned, at_index
from yoromeki.flow.phases.trick_invariants import BETWEEN, OPEN, PLAY, TRICK, TrickInvariants
from yoromeki.flow.transitions import Location
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.scope import Scope, View
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Key
from yoromeki.model.vocabulary import Direction

__all__ = ["BETWEEN", "OPEN", "PLAY", "TRICK", "Plays", "Tricks"]

_DECLARING = 0.3  # how often a bold player tries each declaration


class Plays(HandMoves):
    """With the card go the suit that it names, where it `names` one, and any declarations."""

    def __init__(self, state: State, kind: Kind, legal: Expr, names: Expr) -> None:
        super().__init__(state, kind, legal)
        self.parameters += (Parameter(state.naming), *map(Parameter, state.declaring.values()))
        self._names = compiler.value_of(names)
        self._flags = list(state.declaring.values())
        self._quiet = dict.fromkeys(self._flags, 0)

    def move(self, values: Values) -> Move:
        s = self.state
        suit = values[s.naming] if not values[s.position] and self._names.run(values) else NO_SUIT
        made = tuple(key for key, flag in s.declaring.items() if values[flag])
        return Move(self.kinds[0], values[s.turn], 0, suit, (values[s.card],), made)

    def spelling(self, move: Move) -> list[Values]:
        s = self.state
        declaring = {flag: int(key in move.declare) for key, flag in s.declaring.items()}
        return [{s.card: move.cards[0], s.naming: move.suit, **declaring}]

    def takes(self, declaration: Key) -> bool:
        return declaration in self.state.declaring

    def ways(self, card: int, naming: int, wished: int = 0) -> Iterator[Values]:
        """Each bit of `wished` is a declaration. Those that must be made are found by trying the rest."""
        quiet = {self.state.card: card, self.state.naming: naming, **self._quiet}
        flags = {flag: wished >> index & 1 for index, flag in enumerate(self._flags)}
        yield quiet | flags if wished else quiet
        for made in sorted(range(1 << len(self._flags)), key=lambda made: (made ^ wished).bit_count())[1:]:
            yield quiet | {flag: made >> index & 1 for index, flag in enumerate(self._flags)}

    def candidates(self, values: Values, legal: int, rng: Random, *, bold: bool = False) -> Iterator[Values]:
        wished = sum(1 << index for index in range(len(self._flags)) if bold and rng.random() < _DECLARING)
        for move in super().candidates(values, legal, rng):
            yield from self.ways(move[self.state.card], int(rng.random() * NO_SUIT), wished)

    def refusal(self, values: Values) -> tuple[Text, str]:
        s = self.state
        if values[s.card] & values[s.hands[values[s.turn]]]:
            return Text("replay.name_a_suit"), "names_suit"
        return super().refusal(values)


class Tricks(Phase):
    name = "play"
    questions = {
        OPEN: ("first_leader",),
        BETWEEN: ("play_over", "direction"),
        PLAY: ("play", "names_suit", "declare"),
        TRICK: ("winner",),
    }
    kinds = (Kind("play", "card", "named_suit"),)
    counts = {"count_tricks": TRICK}

    @cached_property
    def _views(self) -> dict[Location, View]:
        s, changing = self.state, {*self.state.hands, *self.state.declared_flags}
        opened = self.view.recalling(
            ["first_leader"], lambda one: self.snapshot(one, "at_opening", OPEN) if one in s.hands else one
        )
        in_trick = opened.recalling(
            self.questions[BETWEEN], lambda one: self._before_trick(one) if one in changing else one
        )
        return {OPEN: self.view, BETWEEN: opened, PLAY: in_trick, TRICK: in_trick}

    def _before_trick(self, variable: Expr) -> Expr:
        return self._between(variable, "before_trick", lambda step: step.targets[PLAY])

    def _between(self, variable: Expr, label: str, when: Condition) -> Expr:
        s = self.state
        changing = (*s.hands, *s.declared_flags, s.played, s.trick_number, *s.points_taken, *s.takers)
        if variable in changing or variable in self.lowerer.counters_of("count_tricks"):
            return self.snapshot(variable, label, BETWEEN, when)
        return variable

    def view_after(self) -> View:
        s, between = self.state, self._views[BETWEEN]
        cards_left = x.at_most(s.trick_number, x.number(s.shape.hand_size))
        over = between.recalling(
            ["play_over"],
            lambda one: self._between(one, "last_asked", lambda step: cards_left),
            cards_left if s.shape.hand_size > 1 else None,  # a game of one trick never asks
        )
        way = x.if_(s.backward, x.number(Direction.BACKWARD), x.number(Direction.FORWARD))
        return over.recalling(["direction"], self._before_trick, way, within=between)

    def scope(self, at: Location) -> Scope:
        return Scope(self.state.turn if at == PLAY else None, self._views[at])

    def build(self, onward: Location) -> None:
        s, demands = self.state, self.lowerer.demands
        with self.step(OPEN) as step:
            step.targets, step.updates = {BETWEEN: TRUE}, {s.leader: self.read("first_leader")}
        with self.step(BETWEEN) as step:
            scope, done = self.scope(BETWEEN), x.less(x.number(s.shape.hand_size), s.trick_number)
            begun = x.and_(x.not_(done), x.less(ONE, s.trick_number))
            with demands.when(begun):
                done = x.or_(done, x.and_(begun, self.read("play_over", scope)))
            with demands.when(x.not_(done)):
                backward = x.is_(self.read("direction", scope), Direction.BACKWARD)
            step.branch(done, onward, PLAY)
            # Where it is constant, so is the variable, which makes every back end quicker.
            kept = backward if backward.op == "const" else s.backward
            step.updates = {s.turn: s.leader, s.backward: x.if_(done, kept, backward)}
        self._play()
        self._trick()

    def _play(self) -> None:
        s, demands, scope = self.state, self.lowerer.demands, self.scope(PLAY)
        with self.step(PLAY) as step:
            self.read("suit_led", scope)
            legal, leading = self.read("play", scope), x.is_(s.position, 0)
            playable = x.meets(s.card, legal)
            with demands.when(x.and_(playable, leading)):
                names = x.and_(leading, self.read("names_suit", scope))
            conditions = [playable, x.implies(names, x.not_(x.is_(s.naming, NO_SUIT)))]
            step.moves = Plays(s, self.kinds[0], legal, names)
            step.branch(x.is_(s.position, s.seats[-1]), TRICK, PLAY)
            step.updates = {
                s.position: x.add(s.position, ONE),
                s.turn: x.if_(s.backward, s.after(s.turn, -1), s.after(s.turn)),
                s.named_suit: x.if_(names, s.naming, s.named_suit),
            }
            self.transfer(step, at_index(s.hands, s.turn), at_index(s.table, s.position), s.card)
            for key, declaring in s.declaring.items():
                exists = self.lowerer.setup.on(key.option)
                with demands.when(x.and_(playable, exists)):
                    allowed = self.lowerer.rules.ask(GAME_QUESTIONS["declare"], scope, key).answer[0]
                conditions.append(x.if_(exists, allowed, x.not_(declaring)))
                flags = {s.declared_now[key]: TRUE, **at_index(s.declared[key], s.turn)}
                step.updates |= {old: x.if_(his, x.or_(old, declaring), old) for old, his in flags.items()}
            step.guard = x.and_(*conditions)

    def _trick(self) -> None:
        s, scope = self.state, self.scope(TRICK)
        with self.step(TRICK) as step:
            self.read("suit_led", scope)
            taker = x.maximum(s.played_by(self.read("winner", scope)), ZERO)
            step.targets = {BETWEEN: TRUE}
            step.updates = {
                s.leader: taker,
                s.trick_number: x.add(s.trick_number, ONE),
                s.position: ZERO,
                s.named_suit: x.number(NO_SUIT),
                **dict.fromkeys(s.declared_now.values(), FALSE),
                **assigned(at_index(s.takers, x.subtract(s.trick_number, ONE)), lambda _: taker),
            }
            credit = at_index(s.points_taken, taker)
            self.transfer(step, dict.fromkeys(s.table, TRUE), {s.played: TRUE}, credit=credit)

    def shows(self, seat: Expr) -> Expr:
        return x.union(self.state.played, self.state.trick)

    def invariants(self, past: Past) -> Iterator[Invariants]:
        return iter(TrickInvariants(self.lowerer, past) if past.at != OPEN else ())
