"""The one search: can a real game stand at this location with this condition true?

"No" rests on the invariants, or on z3 playing out every game. "Yes" is a game that has been played here
from the deal, by legal moves alone. Anything else is left open.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice, takewhile
from random import Random
from typing import NamedTuple, TypeVar

from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import random_game
from yoromeki.runtime.troubles import each_move
from yoromeki.solve.budget import Meter, OutOfEffort, OutOfTime
from yoromeki.solve.climbing import Climber
from yoromeki.solve.concretiser import Concretiser, Holds, Sketch
from yoromeki.solve.guesses import guesses_for
from yoromeki.solve.prover import Prover
from yoromeki.solve.sketches import Sketches

T = TypeVar("T")

_FIRST_TURN, _FOR_MORE = 20_000_000, 60_000_000
_FIRST_ROUND = 6_000_000
_RANDOM_GAMES = 100
_LONGEST_GAME = 1_000  # steps


class NoGame(Enum):
    UNREACHABLE = auto()
    UNKNOWN = auto()  # and more effort would not help
    EXHAUSTED = auto()


class Reached(NamedTuple):
    """A game, how many of its steps lead to the goal, and the values there with the goal's move."""

    game: Game
    steps: int
    values: Values
    scene: Values  # that it was played towards

    @property
    def position(self) -> Position:
        return Position(self.values)


class Goal(NamedTuple):
    """The condition may read the transition's parameters: it then holds for some move."""

    at: Location
    condition: Expr
    accept: Callable[[Reached], object] = lambda reached: True
    soft: Sequence[Expr] = ()  # what should hold too if it can, before the usual plainness
    hints: Iterable[Values] = ()  # scenes that the caller has ready, in which the condition holds
    holds: Holds | None = None  # a quicker way to evaluate the condition


class Budget(NamedTuple):
    """How far to go once the hints are used up."""

    sketches: bool = False  # play towards z3's plainest counterexamples
    thorough: bool = False  # play at random, count every card, and then let z3 play the tricks itself
    effort: float = math.inf


HINTS, QUICK, THOROUGH, EVERYTHING = Budget(), Budget(True), Budget(False, True), Budget(True, True)


class Search:
    def __init__(self, system: System, meter: Meter, table: Table | None = None) -> None:
        """Its games stop at the troubles that the `table` watches. Without one they look for none."""
        self.system, self.meter, self._table = system, meter, table
        self.prover, self.rng = Prover(system, meter), Random(0)
        self._guessed: set[Expr] = set()  # the invariants that Houdini has been given
        s = system.state
        self.local = x.Substitution({s.hand_on_turn: s.hand}).apply
        self._spelt_out = x.Substitution({s.hand: s.hand_on_turn}).apply

    @cached_property
    def table(self) -> Table:
        return self._table or Table.unwatched(self.system)

    @cached_property
    def _concretiser(self) -> Concretiser:
        return Concretiser(self.table, self.rng)

    def reach(self, goal: Goal, budget: Budget) -> Reached | NoGame:
        """Raises `OutOfTime`, but reports the end of its effort."""
        holds = goal.holds or _evaluating(self.local(goal.condition))
        for index, hint in enumerate(goal.hints):
            if found := self._play(goal, holds, Sketch(hint), 2, contested=index % 2 == 1):
                return found
        if not budget.sketches and not budget.thorough:
            return NoGame.UNKNOWN
        condition = self._spelt_out(goal.condition)
        sketches = Sketches(self.prover, goal.at, condition, goal.soft, self.local, holds)
        with self.meter.allowing(budget.effort), suppress(OutOfEffort):
            for sketch, attempts in sketches.plainest() if budget.sketches else ():
                if found := self._play(goal, holds, sketch, attempts, searching=True):
                    return found
            if (
                budget.thorough
                and not sketches.is_refuted
                and (found := self._thoroughly(goal, holds, sketches))
            ):
                return found
            return NoGame.UNREACHABLE if sketches.is_refuted else NoGame.UNKNOWN
        return NoGame.EXHAUSTED

    def _play(
        self,
        goal: Goal,
        holds: Holds,
        sketch: Sketch,
        attempts: int,
        *,
        contested: bool = False,
        searching: bool = False,
    ) -> Reached | None:
        concretiser, shape = self._concretiser, self.system.state.shape
        chosen = concretiser.chosen(sketch.scene)
        tries = islice(concretiser.attempts(goal.at, sketch, holds if searching else None), attempts)
        for index, attempt in enumerate(tries):
            self.meter.check()
            if not attempt:
                continue
            hands, kitty = attempt.script[:2]
            assert {hand.bit_count() for hand in hands} == {shape.hand_size}
            assert sum(hands) + kitty == (deck := Position(chosen).of(shape.deck))
            assert shape.players * shape.hand_size + kitty.bit_count() == deck.bit_count()
            game, rivalry = self.table.deal(hands, kitty, chosen), 0.5 * (contested or index % 4 == 3)
            while not game.stopped and len(game.trail) < _LONGEST_GAME:
                if not any(map(game.make, attempt.moves(game, rivalry))):
                    break
            if found := self._met(goal, holds, game, attempt.arrivals(game), sketch.scene):
                return found
        return None

    def _thoroughly(self, goal: Goal, holds: Holds, sketches: Sketches) -> Reached | None:
        """Ways to a game and ways to a proof take turns, each round with more effort."""
        if (scene := sketches.any_scene()) is None:
            sketches.refute_by_history()
            return None
        chosen, condition = self._concretiser.chosen(scene), self._spelt_out(goal.condition)

        def first_met(games: Iterable[Game]) -> Reached | None:
            return next(
                filter(None, (self._met(goal, holds, one, one.visits(goal.at), scene) for one in games)), None
            )

        def by_sketches() -> Reached | None:
            tries = (self._play(goal, holds, *one, searching=True) for one in sketches.thorough())
            return next(filter(None, tries), None)

        if found := first_met(self._random_games(chosen)):
            return found
        climber, effort = Climber(self.table, goal.at, condition, chosen, self.rng), _FIRST_ROUND

        def climbing() -> Reached | None:
            return first_met(climber.games(self.meter, effort))

        if found := climbing():
            return found
        self.infer(condition, chosen)
        ways: list[Callable[[], Reached | None]] = [
            sketches.refute_by_history,
            climbing,
            by_sketches,
            climbing,
            sketches.refute_loosely,
        ]
        while by_sketches in ways:
            for way in ways[:]:
                with self.meter.allowing(effort), suppress(OutOfEffort):
                    if (found := way()) or sketches.is_refuted:
                        return found
                    ways = [one for one in ways if one is not way or one is climbing]
                self.meter.check()
            effort *= 3
        return None

    def climb(self, goal: Goal, steps: int) -> Reached | None:
        """Local search alone, for about that many steps of games. The system has no open options."""
        condition, holds = self._spelt_out(goal.condition), _evaluating(self.local(goal.condition))
        climber = Climber(self.table, goal.at, condition, {}, self.rng)
        move = {one: one.low for one in self.system.transitions[goal.at].said}
        games = takewhile(lambda _: climber.steps < steps, climber.walk)
        return next(
            filter(None, (self._met(goal, holds, one, one.visits(goal.at), move) for one in games if one)),
            None,
        )

    def infer(self, condition: Expr, chosen: Values) -> None:
        """Proves what it can about the counts that the condition reads."""
        guesses = guesses_for(self.table, condition, chosen)
        if not self._guessed.issuperset(chain(*guesses.values())):
            self.prover.strengthen(guesses)
            self._guessed.update(*guesses.values())

    def _random_games(self, chosen: Values) -> Iterator[Game]:
        for _ in range(_RANDOM_GAMES):
            self.meter.check()
            yield random_game(self.table, self.rng, chosen)

    def _met(
        self, goal: Goal, holds: Holds, game: Game, visits: Sequence[int], scene: Values
    ) -> Reached | None:
        """The scene gives the move to try first, and any variable of the goal's that is not the game's."""
        s = self.system.state
        given = {one: value for one, value in scene.items() if one not in game.values}
        parameters = [one for one in self.system.transitions[goal.at].parameters if one.variable in given]
        for steps in visits:
            state = game.values_at(steps)
            values = given | {one: state[one] for one in game.values}
            values[s.hand] = state[s.hands[state[s.turn]]]
            others = each_move(parameters, values) if parameters and not goal.holds else ()
            for move in islice(filter(holds, chain([values], others)), 1):
                if goal.accept(reached := Reached(game, steps, move, scene)):
                    return reached
        return None


def _evaluating(condition: Expr) -> Holds:
    routine = compiler.value_of(condition)
    return lambda values: routine.run(values)


def in_turns(
    tasks: Sequence[T], pursue: Callable[[T, Budget], object], meter: Meter, is_settled: Callable[[], object]
) -> None:
    """Gives each task a turn at the thorough search, and those that run out another with more effort.

    Once the verdict `is_settled`, the search for more gets a fixed effort in all.
    """
    effort, limit = _FIRST_TURN, math.inf
    with suppress(OutOfTime):
        while tasks and meter.spent < limit:
            unfinished = []
            for task in tasks:
                limit = min(limit, meter.spent + _FOR_MORE) if is_settled() else limit
                allowed = min(limit - meter.spent, effort if len(tasks) > 1 else math.inf)
                if allowed > 0 and pursue(task, THOROUGH._replace(effort=allowed)) is NoGame.EXHAUSTED:
                    unfinished.append(task)
            tasks, effort = unfinished, 4 * effort
