"""Picks the scenes in which the vectors show a goal. The search plays a game to each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice

from yoromeki.cards import any_card
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.runtime.game import Game
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import EVERYTHING, HINTS, Goal, Reached, Search
from yoromeki.solve.solver import TooHard
from yoromeki.vectors import editing
from yoromeki.vectors.superset import Topics, contracts_of
from yoromeki.vectors.topics import Topic

_SKETCHES = 3
_NUDGES = 100
_MOST_RECALLED = 100_000  # pairs of a mutation and a scene, at one topic
_HARD_TRIES = 3  # in vain, at one topic. Then it is one that counts cards, where more effort is wasted.
_CLIMBED_STEPS = 6_000  # of games, for one goal
_LAST_RESORT = 200_000_000  # effort, in all. No shipped rule set comes near it.


class Scout:
    def __init__(self, system: System) -> None:
        self.system, self.state, self._search = system, system.state, Search(system, Meter())
        self.table, self.rng = self._search.table, self._search.rng
        self.contracts = contracts_of(self.table, self.rng)
        self.trumps = sorted({one[-1] for one in (*self.contracts.played, *self.contracts.forced)})
        self.topics = Topics(system, self.contracts)
        self._pools: dict[Topic, dict[object, tuple[Values, Reached | None]]] = {}
        self._sketched: dict[Topic, list[tuple[Values, Position]]] = {}
        self._standing: dict[Topic, list[set[object]]] = {}  # the rules that stand in each scene of its pool
        self._given_up: Counter[Topic] = Counter()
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

        Insisting, z3 tries harder, and the thorough search is the last resort.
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
        mutation = topic.mutations.get(pins.get(topic.mutation, 0))
        hard = insisting or (mutation is not None and self._given_up[topic] < _HARD_TRIES)
        climbs = mutation and (topic.is_in_trick or not topic.is_in_play)
        for attempt in range(_SKETCHES):
            try:
                scene = topic.sketch(needed, [*wishes, *self._usual(topic, pins, attempt)], insisting=hard)
            except TooHard:
                self._given_up[topic] += hard
                return self._climbed(topic, needed, pins.get(topic.mutation, 0)) if climbs else None
            if not scene:
                return None
            self._sketched.setdefault(topic, []).append((scene, Position(scene)))
            kept = [*needed, *(wish for wish in wishes if topic.has(scene, [wish]))]
            if found := self._played(topic, scene, kept):
                return found
            # The wishes may be what no game reaches.
            wishes = [] if attempt else wishes
        last_resort = self._explored if insisting else self._climbed if climbs else None
        return last_resort and last_resort(topic, needed, pins.get(topic.mutation, 0))

    def _like(self, topic: Topic, conditions: Sequence[Expr]) -> Values | None:
        """One of z3's scenes often meets later goals too."""
        sketched = self._sketched.get(topic, ())
        return next((scene for scene, position in sketched if all(map(position.of, conditions))), None)

    def recall(
        self, topic: Topic, mutation: int, conditions: Sequence[Expr], near: Sequence[Reached]
    ) -> Reached | None:
        """Where the mutation changes the answer: in an earlier scene, or two steps from a `near` one."""
        pins, kept = {topic.mutation: mutation}, [topic.differs, *map(topic.local, conditions)]
        pool, rng = self._promising(topic, topic.mutations[mutation].owner), self.rng
        for known, found in pool:
            if not (topic.differing.run(scene := known | pins) and topic.has(scene, kept)):
                continue
            # Each rule gets a game of its own, so that a vector bears its name.
            anew = not found or topic.mutations[mutation].kind == "off"
            if found := (self._played(topic, scene, kept) if anew else None) or found:
                return found
        for _ in range(_NUDGES if pool else 0):
            scene = editing.nudged(topic, rng.choice(near).scene if near else rng.choice(pool)[0], rng)
            scene = editing.nudged(topic, scene, rng) | pins
            if topic.differing.run(scene) and topic.bustle(scene, kept) is not None:
                return self._played(topic, scene, kept)
        return None

    def _promising(self, topic: Topic, owner: object) -> list[tuple[Values, Reached | None]]:
        """With hundreds of rules, trying each mutation in each scene takes cubic time."""
        pool, most = self._pools.get(topic, {}), max(_MOST_RECALLED // len(topic.mutations), _NUDGES)
        if len(pool) <= most:
            return [*pool.values()]
        standing = self._standing.setdefault(topic, [])
        standing += (topic.standing(scene) for scene, _ in islice(pool.values(), len(standing), None))
        own = (one for one, rules in zip(pool.values(), standing, strict=True) if owner in rules)
        return [*islice(chain(own, pool.values()), most)]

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
        in_hand = [(self.state.hand, among) for among in [*hand, *list(hand[-1:]) * size][:size]]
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

    def note(self, topic: Topic, game: Game, steps: int, move: Mapping[Expr, int] = {}) -> Reached:
        """Keeps a position of a real game for later goals, unless one like it is kept."""
        s, values = self.state, {**game.values_at(steps), **move, topic.mutation: 0}
        values[s.hand] = values[s.hands[values[s.turn]]]
        found = Reached(game, steps, values, {one: values[one] for one in topic.variables})
        # A trick is played anew for each goal, with other cards, so its game need not be kept.
        kept = found.scene, None if topic.ask else found
        self._pools.setdefault(topic, {}).setdefault(topic.likeness.run(values), kept)
        return found

    def _is_between(self, topic: Topic) -> bool:
        return topic.at == self.system.flow.asked_at["play_over"]

    def _ordinary_scene(self, topic: Topic, trick: int, position: int) -> Values | None:
        pins = {self.state.trick_number: trick, self.state.position: position}
        with suppress(TooHard):
            return topic.sketch([x.is_(*pin) for pin in pins.items()], list(self._usual(topic, pins, 0)))
        return None

    def _usual(self, topic: Topic, pins: Mapping[Expr, int], attempt: int) -> Iterator[Expr]:
        """Wishes for a scene that is easy to reach and to read."""
        s, last = self.state, self.state.shape.hand_size
        declared = [*filter(topic.reads, s.declared_flags)]
        is_opening = not self.system.flow.is_contracted(topic.at)
        yield x.at_most(x.total(map(x.one_if, declared)), x.ONE)
        yield x.not_(x.or_(*declared))
        yield from (x.is_(code, 0) for code in s.said_codes if topic.reads(code))
        if topic.reads(s.backward):
            yield x.not_(s.backward)
        if topic.reads(s.bids_made):
            yield x.at_most(s.bids_made, x.ONE) if is_opening else x.is_(s.bids_made, 1)
        if is_opening and not attempt:
            yield x.and_(x.is_(s.passes, 0), x.equal(s.turn, s.bids_made), x.less(s.napoleon, x.ONE))
        if topic.is_in_play and s.trick_number not in pins:
            late = max(last - 1 - attempt, 1) if self._is_between(topic) else last + 1 - attempt
            yield x.is_(s.trick_number, min(2 + 2 * attempt, last) if topic.is_in_trick else late)
        if self._is_between(topic):
            # The cards that are kept back may be point cards.
            yield x.less(x.number(2), s.points_left)
            yield x.is_(s.bid, min(self.contracts.offers, default=(0,))[0])
        if attempt and topic.reads(s.trump) and self.trumps:
            yield x.is_(s.trump, self.rng.choice(self.trumps))

    def _played(
        self, topic: Topic, scene: Values, conditions: Sequence[Expr], *, redraw: bool = True
    ) -> Reached | None:
        def hints(scene: Values) -> Iterator[Values]:
            for _ in range(3 if topic.is_in_trick else 6):
                if redraw:
                    scene = editing.Redraw(topic, scene, conditions, self.rng).scene(self.trumps)
                yield scene
            for _ in range(2 * (redraw and topic.is_in_trick and self.state.hand in scene)):
                yield editing.Redraw(topic, scene, conditions, self.rng).filled()

        goal = Goal(topic.at, x.TRUE, hints=hints(scene), holds=lambda values: topic.has(values, conditions))
        found = self._noted(topic, self._search.reach(goal, HINTS))
        # Redrawing cannot tell whether a declaration may still be made with the new card.
        if not found and redraw and any(map(scene.get, self.state.declared_now.values())):
            return self._played(topic, scene, conditions, redraw=False)
        return found

    def _climbed(self, topic: Topic, conditions: Sequence[Expr], mutation: int) -> Reached | None:
        """For what z3 cannot count, or the planner cannot stage."""
        condition = x.fixing({topic.mutation: mutation})(x.and_(*conditions, *topic.whole_move))
        return self._noted(topic, self._search.climb(Goal(topic.at, condition), _CLIMBED_STEPS))

    def _explored(self, topic: Topic, conditions: Sequence[Expr], mutation: int) -> Reached | None:
        condition = x.fixing({topic.mutation: mutation})(x.and_(*conditions, *topic.whole_move))
        budget = EVERYTHING._replace(effort=_LAST_RESORT - self._search.meter.spent)
        return self._noted(topic, self._search.reach(Goal(topic.at, condition), budget))

    def _noted(self, topic: Topic, found: object) -> Reached | None:
        if not isinstance(found, Reached):
            return None
        move = {one: found.values.get(one, one.low) for one in self.system.transitions[topic.at].said}
        return self.note(topic, found.game, found.steps, move)
