"""Answers one kind of question: can a real game stand at this step with this condition true?

"No" rests on facts that hold in every real game, or on z3 playing out every game. "Yes" is a game that
the interpreter has played. Anything else is left open.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Generic, NamedTuple, TypeVar

from yoromeki.flow.invariants import Facts
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.ir.state import At
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.troubles import each_move
from yoromeki.solve import plainness
from yoromeki.solve.bmc import Frame, frames
from yoromeki.solve.guide import Guide
from yoromeki.solve.houdini import auction_invariants
from yoromeki.solve.plan import Plan, places_read, plan_for
from yoromeki.solve.solver import Clock, Solution, Solver

T = TypeVar("T")
_CHOICES = 3
_ATTEMPTS = 8
_WHOLE_DEALS = 3


class NoGame(Enum):
    IMPOSSIBLE = auto()
    UNKNOWN = auto()


class Sought(NamedTuple, Generic[T]):
    """A position to reach. The condition may read the step's parameters: it then holds for some move.

    `accept` sees each game that gets there, stopped at the step, and the position with that move. Guided
    play does not look for troubles on the way, so it is for `accept` to replay the game.
    """

    at: At
    condition: Expr
    accept: Callable[[Game, Position], T | None]
    wishes: Sequence[Expr] = ()  # what should hold too if it can, before the usual plainness


class Obligation(NamedTuple):
    """Assertions that z3 found cannot all hold, for another solver to confirm."""

    at: At
    assertions: tuple[Expr, ...]


class _Arrived(Exception):
    """Ends an attempt at guided play."""


class Explorer:
    def __init__(
        self, system: System, clock: Clock, also: Callable[[At], Sequence[Expr]] = lambda at: ()
    ) -> None:
        """`also` gives further facts, which narrow the games of interest."""
        self.system, self.clock, self._also = system, clock, also
        self.obligations: list[Obligation] = []
        self._solvers: dict[tuple[At, bool], Solver] = {}
        self._unsaid: dict[At, dict[Expr, set[Expr]]] = {}  # basic facts not yet needed, and their variables
        self._with_history: set[At] = set()
        self._frames: list[Frame] = []

    @cached_property
    def table(self) -> Table:
        return Table.unwatched(self.system)

    @property
    def _any_solver(self) -> Solver | None:
        return next(iter(self._solvers.values()), None)

    @cached_property
    def _invariants(self) -> list[Expr]:
        invariants, solver, denial = auction_invariants(self.system, self.clock, self._any_solver)
        self._refuted(At.BID, solver, denial)
        return invariants

    def _solver(self, at: At, *, history: bool, sizes: bool = False) -> Solver:
        if (at, sizes) not in self._solvers:
            facts = Facts(self.system, at, self._invariants if sizes else ())
            basic = [*self.system.setup.constraints, *facts.basic()]
            dear = [*basic, *facts.history(), *facts.sizes(), *self._also(at)] if sizes else []
            self._solvers[at, sizes] = Solver(dear, self.clock, self._any_solver)
            if not sizes:
                self._solvers[at, sizes].tune_for_short_proofs()
                self._unsaid[at] = {fact: set(x.variables(fact)) for fact in basic}
        solver = self._solvers[at, sizes]
        if history and not sizes and at not in self._with_history:
            self._with_history.add(at)
            solver.assume([*self._unsaid.pop(at), *Facts(self.system, at).recent(), *self._also(at)])
        solver.clock = self.clock
        return solver

    def _bearing_on(self, at: At, conditions: Sequence[Expr]) -> Iterator[Expr]:
        """Most proofs read a few variables, and telling z3 of the others takes longer than the proof."""
        unsaid = self._unsaid.get(at, {})
        read = set(x.variables(*conditions)) if unsaid else set()
        while related := [fact for fact, variables in unsaid.items() if variables & read]:
            for fact in related:
                read |= unsaid.pop(fact)
                yield fact

    def forget(self) -> None:
        """Frees what z3 holds, which is tens of megabytes for each step with all options open."""
        self._solvers.clear()
        self._with_history.clear()

    def _refuted(self, at: At, solver: Solver, *conditions: Expr) -> None:
        self.obligations.append(Obligation(at, (*solver.facts, *conditions)))

    def sketch(self, at: At, *conditions: Expr, history: bool = True) -> Solution | None:
        """A position from a superset of the real ones. None means that no real game has the conditions."""
        if FALSE in conditions:
            return None
        solver = self._solver(at, history=False)
        solver.assume(self._bearing_on(at, conditions))
        solution = solver.solve(*conditions)
        if solution and history and at not in self._with_history:
            solution = self._solver(at, history=True).solve(*conditions)
        if not solution:
            self._refuted(at, solver, *conditions)
        return solution

    def plainest_sketch(self, at: At, conditions: Sequence[Expr], wishes: Sequence[Expr]) -> Solution | None:
        """As `sketch`, with as many of the wishes as fit."""
        solver = self._solver(at, history=True)
        if found := solver.prefer(conditions, wishes):
            return found[0]
        self._refuted(at, solver, *conditions)
        return None

    def find(self, sought: Sought[T]) -> T | NoGame:
        result = self.find_quickly(sought)
        return self.find_slowly(sought) if result is NoGame.UNKNOWN else result

    def find_quickly(self, sought: Sought[T]) -> T | NoGame:
        """Guided play towards the plainest sketches."""
        at, solver = sought.at, self._solver(sought.at, history=True)
        needed = [sought.condition, self._facts_for(at, sought.condition)]
        # A trick can be staged at many points of a game. Anything else gets its attempts in one go.
        attempts = _ATTEMPTS // 2 if at in (At.PLAY, At.TRICK, At.BETWEEN) else 4 * _ATTEMPTS
        sketched = False
        for choice in islice(self._choices(solver, needed), _CHOICES):
            sketched = True
            for position in self._sketches(solver, sought, [*needed, *choice]):
                plan = plan_for(self.system, at, sought.condition, position, whole_deal=False)
                if (result := self._play(sought, plan, attempts)) is not None:
                    return result
        if sketched:
            return NoGame.UNKNOWN
        self._refuted(at, solver, *needed)
        return NoGame.IMPOSSIBLE

    def _facts_for(self, at: At, condition: Expr) -> Expr:
        """Dearer facts about what the condition reads. Without them a sketch would lead nowhere."""
        facts, state, read = Facts(self.system, at), self.system.state, set(x.variables(condition))
        wanted = facts.own_hand_size()
        if places_read(state, condition) or read >= {state.called, state.adjutant}:
            wanted += facts.history()
        if at > At.OPEN and read & {
            *state.points_taken,
            *state.takers,
            *self.system.lowerer.tallies.values(),
        }:
            wanted += facts.counters()
        if at in (At.PLAY, At.TRICK) and read & {
            *state.declared_now.values(),
            *chain(*state.declared.values()),
        }:
            wanted += facts.declarations()
        if read & {*state.auction_counters, *self.system.lowerer.tallies.values()}:
            wanted += Facts(self.system, at, self._invariants).recent()
        return x.and_(*wanted)

    def _choices(self, solver: Solver, needed: list[Expr]) -> Iterator[list[Expr]]:
        """Values for the open options and settings, the fewest options first. None only if none will do."""
        setup, tried = self.system.setup, list[Expr]()
        while (options := solver.fewest([*needed, *tried], setup.open_options)) is not None:
            settings = [one for one in setup.variables.values() if one.kind == "int"]
            usual = settings and solver.prefer(
                [*needed, *tried, *options], plainness.usual_settings(self.system)
            )
            choice = [*options, *(x.is_(one, usual[0].of(one)) for one in settings if usual)]
            yield choice
            # More options that the condition does not need would change nothing.
            tried.append(x.not_(x.and_(*(one for one in choice if one.op != "not"))))

    def _sketches(self, solver: Solver, sought: Sought[T], needed: list[Expr]) -> Iterator[Solution]:
        """The plainest one for each trick."""
        state, at = self.system.state, sought.at
        wishes = [*sought.wishes, *plainness.ordinary_game(self.system, at)]
        for trick in range(1, state.trick_number.high + 1) if at > At.OPEN else [1]:
            here = [*needed, x.is_(state.trick_number, trick)]
            if solver.attempt(*here) and (found := solver.prefer(here, wishes)):
                yield found[0]

    def find_slowly(self, sought: Sought[T]) -> T | NoGame:
        """With every card counted, and then with z3 playing the tricks itself."""
        at, solver = sought.at, self._solver(sought.at, history=True, sizes=True)
        needed = [sought.condition]
        for _ in range(_WHOLE_DEALS):
            choice = next(self._choices(solver, needed), None)
            if choice is None:
                break
            position = next(self._sketches(solver, sought, [*needed, *choice]), None) or solver.solve(*needed)
            assert position
            plan = plan_for(self.system, at, sought.condition, position, whole_deal=True)
            if (result := self._play(sought, plan, _ATTEMPTS if at > At.OPEN else 8 * _ATTEMPTS)) is not None:
                return result
            needed.append(self._another_opening(position))
        if not solver.solve(sought.condition):
            self._refuted(at, solver, sought.condition)
            return NoGame.IMPOSSIBLE
        return self._unrolled(sought) if at > At.OPEN else NoGame.UNKNOWN

    def _another_opening(self, position: Position) -> Expr:
        s = self.system.state
        return x.not_(x.and_(*(x.is_(one, position.of(one)) for one in (s.napoleon, s.bid, s.trump))))

    def _unrolled(self, sought: Sought[T]) -> T | NoGame:
        solver = self._solver(At.OPEN, history=True, sizes=True)
        self._frames = self._frames or list(frames(self.system))
        verdict = NoGame.IMPOSSIBLE
        for frame in (frame for frame in self._frames if frame.at is sought.at):
            needed = [frame.reached, frame.then.apply(sought.condition)]
            if not solver.solve(*needed):
                if FALSE not in needed:
                    self._refuted(sought.at, solver, *needed)
                continue
            verdict = NoGame.UNKNOWN
            wishes = [*plainness.few_options(self.system), *plainness.ordinary_game(self.system, At.CONTRACT)]
            for _ in range(_WHOLE_DEALS):
                if not (found := solver.prefer(needed, wishes)):
                    break
                position = found[0]
                script = [{name: position.of(value) for name, value in move.items()} for move in frame.plays]
                plan = plan_for(self.system, At.OPEN, sought.condition, position, whole_deal=True)
                if (result := self._play(sought, replace(plan, script=script), 8 * _ATTEMPTS)) is not None:
                    return result
                needed.append(self._another_opening(position))
        return verdict

    def _play(self, sought: Sought[T], plan: Plan, attempts: int) -> T | None:
        read = x.variables(sought.condition)
        parameters = [one for one in self.system.steps[sought.at].parameters if one.variable in read]
        results: list[T] = []

        def on_arrival(game: Game) -> None:
            if game.at is sought.at:
                for position in each_move(parameters, game.position):
                    if position.of(sought.condition):
                        result = sought.accept(game, position)
                        results.extend([] if result is None else [result])
                        raise _Arrived

        guide = Guide(self.table, plan, on_arrival, Random(0))
        for _ in range(attempts):
            self.clock.check()
            try:
                guide.attempt()
            except _Arrived:
                if results:
                    return results[0]
        return None
