"""The play, trick by trick."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from random import Random

from yoromeki.cards import NO_SUIT, SUIT_CARDS, each_card
from yoromeki.flow.history import Invariants, Past
from yoromeki.flow.moves import HandMoves, Kind, Move, Parameter
from yoromeki.flow.phase import Condition, Phase, assigned, at_index
from yoromeki.flow.phases.final_terms import as_adjutant
from yoromeki.flow.phases.trick_extras import Showing, hidden_from, piled, seized
from yoromeki.flow.phases.trick_invariants import BETWEEN, OPEN, PARTNER, PLAY, TRICK, TrickInvariants
from yoromeki.flow.transitions import Location
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, only_if
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import EMPTY, FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.ir.state import UNFINISHED, State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Key
from yoromeki.model.vocabulary import Direction

__all__ = ["BETWEEN", "OPEN", "PARTNER", "PLAY", "TRICK", "Plays", "Tricks"]

_DECLARING = 0.3  # how often a bold player tries each declaration


def blocked_cards(state: State, asks: Mapping[Ask, Expr]) -> Expr:
    """Those that can be played neither with some declaration nor without it. Each ask has when it is due."""
    if (blocked := x.or_(*(x.and_(when, ask.blocked) for ask, when in asks.items()))) is FALSE:
        return EMPTY
    each = map(x.card_set, each_card(state.shape.deck.mask))
    return x.union(*(only_if(x.Substitution({state.card: card}).apply(blocked), card) for card in each))


class Plays(HandMoves):
    """With the card go the suit that it names, where it `names` one, and any declarations."""

    def __init__(self, state: State, kind: Kind, legal: Expr, names: Expr, *, any_suit: bool) -> None:
        super().__init__(state, kind, legal)
        self._other_suits = range(0 if any_suit else NO_SUIT)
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
        for suit in (naming, *self._other_suits):
            yield from self._ways({self.state.card: card, self.state.naming: suit, **self._quiet}, wished)

    def _ways(self, quiet: Values, wished: int) -> Iterator[Values]:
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
            is_named = values[s.naming] != NO_SUIT
            return (
                (Text("replay.forbidden"), "suits_to_name")
                if is_named
                else (Text("replay.name_a_suit"), "names_suit")
            )
        return super().refusal(values)


class Tricks(Phase):
    name = "play"
    questions = {
        OPEN: ("first_leader",),
        BETWEEN: ("play_over", "direction"),
        PLAY: ("play", "names_suit", "declare"),
        TRICK: ("winner",),
        PARTNER: (),
    }
    extras = {
        OPEN: ("discards_shown", "discards_told"),
        PLAY: ("suits_to_name", "face_down", "partner_known"),
        TRICK: ("seizes",),
        PARTNER: ("partner",),
    }
    optional = (PARTNER,)
    kinds = (Kind("play", "card", "named_suit"),)
    counts = {"count_tricks": TRICK, "sum_tricks": TRICK}

    def __init__(self, lowerer: Lowerer, view: View) -> None:
        super().__init__(lowerer, view)
        self._showing = Showing(self)
        self.rewriting("play", *[self.state.adjutant] * self.hears("partner"))
        for pile in self.state.taken if self.hears("seizes") else ():
            self.state.remembering(pile)

    @cached_property
    def _views(self) -> dict[Location, View]:
        s, changing = self.state, {*self.state.hands, *self.state.declared_flags}
        opened = self.view.recalling(
            ["first_leader"],
            lambda one: (
                self.snapshot(one, "at_opening", OPEN) if one in s.hands else self.rewrites.get(one, one)
            ),
        )
        in_trick = opened.recalling(
            self.questions[BETWEEN], lambda one: self._before_trick(one) if one in changing else one
        )
        return {OPEN: self.view, BETWEEN: opened, PLAY: in_trick, TRICK: in_trick, PARTNER: opened}

    def _before_trick(self, variable: Expr) -> Expr:
        return self._between(variable, "before_trick", lambda step: step.targets[PLAY])

    def _between(self, variable: Expr, label: str, when: Condition) -> Expr:
        s = self.state
        changing = (*s.hands, *s.declared_flags, s.played, s.trick_number, *s.points_taken, *s.takers)
        if variable in (*changing, *s.taken, *self.rewrites, *self.lowerer.counters_of(*self.counts)):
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
            step.updates |= self._showing.at_the_opening(self.scope(OPEN))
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
        if PARTNER in self.questions:
            with self.step(PARTNER) as step:
                partner = self.read("partner", self.scope(PARTNER))
                step.targets, step.updates = {BETWEEN: TRUE}, {s.adjutant: as_adjutant(s, partner)}

    def finish(self) -> None:
        if self.state.taken[0] in self.state.initial:
            self.transitions[TRICK].updates |= piled(self.state, self.transitions[TRICK], self._gains)

    def _play(self) -> None:
        s, demands, scope = self.state, self.lowerer.demands, self.scope(PLAY)
        with self.step(PLAY) as step:
            self.read("suit_led", scope)
            legal, leading = self.read("play", scope), x.is_(s.position, 0)
            playable = x.meets(s.card, legal)
            with demands.when(x.and_(playable, leading)):
                names = x.and_(leading, self.read("names_suit", scope))
            with demands.when(x.and_(playable, names)):
                (suits,) = self.read_extra("suits_to_name", scope)
            is_free, is_named = not self.hears("suits_to_name"), x.not_(x.is_(s.naming, NO_SUIT))
            may_name = x.select(s.naming, [x.meets(suits, x.card_set(suit)) for suit in SUIT_CARDS], FALSE)
            conditions = [playable, x.implies(names, is_named if is_free else may_name)]
            step.moves = Plays(s, self.kinds[0], legal, names, any_suit=is_free)
            step.branch(x.is_(s.position, s.seats[-1]), TRICK, PLAY)
            step.updates = {
                s.position: x.add(s.position, ONE),
                s.turn: x.if_(s.backward, s.after(s.turn, -1), s.after(s.turn)),
                s.named_suit: x.if_(names, s.naming, s.named_suit),
            }
            self.transfer(step, at_index(s.hands, s.turn), at_index(s.table, s.position), s.card)
            asks = {}
            for key, declaring in s.declaring.items():
                exists = self.lowerer.setup.on(key.option)
                with demands.when(x.and_(playable, exists)):
                    ask = self.lowerer.rules.ask(GAME_QUESTIONS["declare"], scope, key)
                asks[ask] = exists
                conditions.append(x.if_(exists, ask.answer[0], x.not_(declaring)))
                flags = {s.declared_now[key]: TRUE, **at_index(s.declared[key], s.turn)}
                step.updates |= {old: x.if_(his, x.or_(old, declaring), old) for old, his in flags.items()}
            step.guard = x.and_(*conditions)
            step.updates |= self._showing.at_a_play(scope, playable)
            all_blocked = x.within(legal, blocked_cards(s, asks))
            for ask in asks:
                ask.troubles["stuck"] = x.and_(ask.blocked, all_blocked)

    def _trick(self) -> None:
        s, scope = self.state, self.scope(TRICK)
        with self.step(TRICK) as step:
            self.read("suit_led", scope)
            taker = x.maximum(s.played_by(self.read("winner", scope)), ZERO)
            self._gains = seized(self, scope)
            step.targets = {PARTNER if PARTNER in self.questions else BETWEEN: TRUE}
            step.updates = {
                **self._showing.after_a_trick(),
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
        s = self.state
        return x.union(s.played, x.minus(s.trick, hidden_from(s, seat)), s.discards_shown)

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        s = self.state
        if not self.hears("partner") and not self.hears("partner_known"):
            return {}
        return {s.adjutant: x.or_(self._showing.knows_adjutant(seat), x.not_(x.is_(s.ending, UNFINISHED)))}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        return iter(TrickInvariants(self.lowerer, past, self.rewrites) if past.at != OPEN else ())
