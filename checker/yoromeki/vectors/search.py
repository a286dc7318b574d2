"""From a goal to a real game: z3 sketches a scene, and a game is played to it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.model.definitions import Key
from yoromeki.runtime.game import Game
from yoromeki.solve.search import Explorer, NoGame, Sought
from yoromeki.solve.solver import Clock, OutOfTime
from yoromeki.vectors import editing
from yoromeki.vectors.opening import any_card, contracts_of, play_on
from yoromeki.vectors.quick import QuickGame, QuickTable, Values
from yoromeki.vectors.staging import Director
from yoromeki.vectors.superset import Topics
from yoromeki.vectors.topics import Topic

_SKETCHES = 3
_ATTEMPTS = {At.TRICK: 5, At.PLAY: 5}
_OTHER_ATTEMPTS = 12
_NUDGES = 100
_LAST_RESORT_SECONDS = 60.0  # in all. No shipped rule set comes near it.


class Reached(NamedTuple):
    """A game, how many of its steps lead to the scene, and the values there with the scene's move."""

    game: QuickGame
    steps: int
    values: Values
    scene: Values

    @property
    def position(self) -> Position:
        return Position(self.values)


class Search:
    def __init__(self, system: System) -> None:
        self.system, self.state, self.rng = system, system.state, Random(0)
        self.table = QuickTable(system)
        self.contracts = contracts_of(self.table, self.rng)
        self.trumps = sorted({one[-1] for group in self.contracts for one in group})
        self.topics = Topics(system, self.contracts)
        self._director = Director(self.table, self.contracts, self.rng, cache(self._enabling))
        self._pools: dict[Topic, dict[object, tuple[Values, Reached | None]]] = {}
        self._sketched: dict[Topic, list[tuple[Values, Position]]] = {}
        self._ordinary = cache(self._ordinary_scene)

    def reach(
        self,
        topic: Topic,
        conditions: Sequence[Expr] = (),
        pins: Mapping[Expr, int] = {},
        wishes: Sequence[Expr] = (),
        near: Reached | None = None,
        *,
        insisting: bool = False,
    ) -> Reached | None:
        """`pins` fix variables. z3 is not asked if the `near` scene, so pinned, has the conditions.

        Insisting, z3 tries harder, and the prover's own slow search is the last resort.
        """
        needed = [*(x.is_(*pin) for pin in pins.items()), *map(topic.local, conditions)]
        wishes = [topic.local(wish) for wish in wishes]
        start = near.scene if near else None if pins else self._like(topic, [*needed, *wishes])
        if start:
            kept = [*needed, *(wish for wish in wishes if topic.has(start, [wish]))]
            for moved in editing.moved(topic, start, pins):
                scene = editing.plausible(topic, moved, kept, self.rng)
                if scene and (found := self._played(topic, scene, kept)):
                    return found
        # A rule that ends play early is hard for z3, and no other goal makes its conditions fail by chance.
        slip = topic.slips.get(pins.get(topic.slip, 0))
        hard = insisting or (topic.at is At.BETWEEN and slip is not None and slip.kind == "fails")
        for attempt in range(_SKETCHES):
            scene = topic.sketch(needed, [*wishes, *self._usual(topic, pins, attempt)], insisting=hard)
            if not scene:
                return None
            self._sketched.setdefault(topic, []).append((scene, Position(scene)))
            kept = [*needed, *(wish for wish in wishes if topic.has(scene, [wish]))]
            if found := self._played(topic, scene, kept):
                return found
            # The wishes may be what no game reaches.
            wishes = [] if attempt else wishes
        return self._explored(topic, needed, pins.get(topic.slip, 0)) if insisting else None

    def _like(self, topic: Topic, conditions: Sequence[Expr]) -> Values | None:
        """One of z3's scenes often meets later goals too."""
        sketched = self._sketched.get(topic, ())
        return next((scene for scene, position in sketched if all(map(position.of, conditions))), None)

    def recall(
        self, topic: Topic, slip: int, conditions: Sequence[Expr], near: Sequence[Reached]
    ) -> Reached | None:
        """Where the slip changes the answer: in an earlier scene, or two steps from a `near` one."""
        pins, kept = {topic.slip: slip}, [topic.differs, *map(topic.local, conditions)]
        pool, rng = list(self._pools.get(topic, {}).values()), self.rng
        for known, found in pool:
            if not (topic.differing(scene := known | pins) and topic.has(scene, kept)):
                continue
            # Each rule gets a game of its own, so that a vector bears its name.
            anew = not found or topic.slips[slip].kind == "off"
            if found := (self._played(topic, scene, kept) if anew else None) or found:
                return found
        for _ in range(_NUDGES if pool else 0):
            scene = editing.nudged(topic, rng.choice(near).scene if near else rng.choice(pool)[0], rng)
            scene = editing.nudged(topic, scene, rng) | pins
            if topic.differing(scene) and topic.bustle(scene, kept) is not None:
                return self._played(topic, scene, kept)
        return None

    def vary(self, topic: Topic, scene: Values, conditions: Sequence[Expr] = ()) -> Reached | None:
        """A game to exactly these cards."""
        needed = [topic.local(one) for one in conditions]
        needed += [x.is_(one, scene[one]) for one in (self.state.trick_number, self.state.trump)]
        plausible = editing.plausible(topic, scene, needed, self.rng)
        return self._played(topic, plausible, needed, redraw=False) if plausible else None

    def drawn(
        self, topic: Topic, trump: int, trick: int, table: Sequence[int], hand: Sequence[int] = ()
    ) -> Reached | None:
        """z3's ordinary scene, with one card out of each of these sets. The hand's last set fills it up."""
        s, trick = self.state, min(trick, self.state.shape.hand_size)
        if not (ordinary := self._ordinary(topic, trick, len(table))):
            return None
        size = s.shape.hand_size + 1 - trick
        in_hand = [(topic.hand, among) for among in [*hand, *list(hand[-1:]) * size][:size]]
        wanted = sorted([*zip(s.table, table, strict=False), *in_hand], key=lambda pair: pair[1].bit_count())
        for _ in range(_SKETCHES):
            scene = ordinary | {s.trump: trump} | {holder: 0 for holder, _ in wanted}
            free = s.shape.deck.value
            for holder, among in wanted:
                if not (card := any_card(free & among, self.rng)):
                    return None
                scene[holder], free = scene[holder] | card, free & ~card
            if found := self.vary(topic, scene):
                return found
        return None

    def note(self, topic: Topic, game: QuickGame, steps: int, move: Mapping[Expr, int] = {}) -> Reached:
        """Keeps a position of a real game for later goals, unless one like it is kept."""
        values = self._values(topic, game, steps, {**move, topic.slip: 0})
        found = Reached(game, steps, values, {one: values[one] for one in topic.variables})
        # A trick is played anew for each goal, with other cards, so its game need not be kept.
        kept = found.scene, None if topic.ask else found
        self._pools.setdefault(topic, {}).setdefault(topic.likeness(values), kept)
        return found

    def _values(self, topic: Topic, game: QuickGame, steps: int, move: Values) -> Values:
        values = game.values_at(steps) | move
        values[topic.hand] = values[self.state.hands[values[self.state.turn]]]
        return values

    def _ordinary_scene(self, topic: Topic, trick: int, position: int) -> Values | None:
        pins = {self.state.trick_number: trick, self.state.position: position}
        return topic.sketch([x.is_(*pin) for pin in pins.items()], list(self._usual(topic, pins, 0)))

    def _usual(self, topic: Topic, pins: Mapping[Expr, int], attempt: int) -> Iterator[Expr]:
        """Wishes for a scene that is easy to reach and to read."""
        s, last = self.state, self.state.shape.hand_size
        declared = [flag for flags in s.declared.values() for flag in flags if topic.reads(flag)]
        yield x.at_most(x.total(map(x.one_if, declared)), x.ONE)
        yield x.not_(x.or_(*declared))
        if topic.reads(s.backward):
            yield x.not_(s.backward)
        if topic.reads(s.bids_made):
            yield x.at_most(s.bids_made, x.ONE) if topic.at <= At.CHOOSE else x.is_(s.bids_made, 1)
        if topic.at <= At.CHOOSE and not attempt:
            yield x.and_(x.is_(s.passes, 0), x.equal(s.turn, s.bids_made), x.less(s.napoleon, x.ONE))
        if topic.at > At.OPEN and s.trick_number not in pins:
            late = {At.RESULT: last + 1 - attempt, At.BETWEEN: max(last - 1 - attempt, 1)}
            yield x.is_(s.trick_number, late.get(topic.at, min(2 + 2 * attempt, last)))
        if topic.at is At.BETWEEN:
            # The cards that are kept back may be point cards.
            yield x.less(x.number(2), s.points_left)
            yield x.is_(s.bid, min(self.contracts.offers, default=(0,))[0])
        if attempt and topic.reads(s.trump) and self.trumps:
            yield x.is_(s.trump, self.rng.choice(self.trumps))

    def _played(
        self, topic: Topic, scene: Values, conditions: Sequence[Expr], *, redraw: bool = True
    ) -> Reached | None:
        given = [topic.slip, *(one.variable for one in self.system.steps[topic.at].parameters)]
        for attempt in range(_ATTEMPTS.get(topic.at, _OTHER_ATTEMPTS)):
            if redraw and not attempt % 2:
                scene = editing.Redraw(topic, scene, conditions, self.rng).scene(self.trumps)
            if not (game := self._director.stage(topic.at, scene, attempt)):
                continue
            move = {one: scene[one] for one in given if one in scene}
            for steps in _visits(game, topic.at):
                if topic.has(self._values(topic, game, steps, move), conditions):
                    return self.note(topic, game, steps, move)
        return None

    @cached_property
    def _explorer(self) -> Explorer:
        return Explorer(self.system, Clock(_LAST_RESORT_SECONDS))

    def _explored(self, topic: Topic, conditions: Sequence[Expr], slip: int) -> Reached | None:
        s, step = self.state, self.system.steps[topic.at]
        meanings = {topic.hand: x.select(s.turn, s.hands, x.EMPTY), topic.slip: x.number(slip)}

        def accept(game: Game, position: Position) -> Reached:
            twin = self.table.deal([game.values[hand] for hand in s.dealt], game.values[s.kitty])
            for taken in (taken for taken in game.history if taken.transition.parameters):
                twin.make(
                    {one.variable: taken.position.of(one.variable) for one in taken.transition.parameters}
                )
            move = {
                one.variable: position.of(one.variable)
                for one in step.parameters
                if position.has(one.variable)
            }
            twin = twin if step.parameters else play_on(twin, self.rng)
            defaults = {one.variable: one.variable.low for one in step.parameters}
            return self.note(topic, twin, len(game.history), defaults | move)

        try:
            condition = x.Substitution(meanings).apply(x.and_(*conditions, *topic.whole_move))
            found = self._explorer.find(Sought(topic.at, condition, accept))
        except OutOfTime:
            return None
        return None if isinstance(found, NoGame) else found

    def _enabling(self, key: Key, seat: int, napoleon: int, adjutant: int) -> int:
        """The cards that this seat needs, to make this declaration."""
        s, topic = self.state, self.topics.move
        pins = {s.turn: seat, s.napoleon: napoleon, s.adjutant: adjutant, s.declaring[key]: 1}
        guard = topic.local(self.system.steps[At.PLAY].guard)
        scene = topic.sketch([guard, *(x.is_(*pin) for pin in pins.items())], [x.is_(s.position, 0)])
        if not scene:
            return 0
        needed = 0
        for card in cards.each_card(scene[topic.hand]):
            spare = s.shape.deck.value & ~scene[topic.hand]
            others = [any_card(spare & suit, self.rng) for suit in cards.SUIT_CARDS]
            swaps = [
                {
                    topic.hand: scene[topic.hand] ^ card | other,
                    s.card: other if scene[s.card] == card else scene[s.card],
                }
                for other in others
            ]
            needed |= 0 if any(topic.has(scene | swap, [guard]) for swap in swaps) else card
        return needed


def _visits(game: QuickGame, at: At) -> list[int]:
    """In a trick, only the last is meant."""
    if at is At.PLAY:
        return [len(game.trail)] if game.at is at else []
    return game.visits(at)[-1:] if at is At.TRICK else game.visits(at)
