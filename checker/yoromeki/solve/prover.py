"""Asks z3 for positions that the invariants allow. There are more of those than real ones, never fewer."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from yoromeki.flow.history import Proved, Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.solve.budget import Meter
from yoromeki.solve.houdini import houdini
from yoromeki.solve.solver import Obligation, Solution, Solver, TooHard

_GLANCE, _SPARSE = 100, 1_000  # conflicts


@lru_cache(maxsize=2048)
def _verdict(facts: tuple[Expr, ...], conditions: tuple[Expr, ...]) -> list[tuple[Expr, ...] | None]:
    """Where the process keeps z3's answer: None if they can hold, or else the assertions that cannot.

    Equal expressions are one object, so the key is the whole query, and no edit can make an answer stale.
    """
    return []


def _can_hold(solver: Solver, conditions: Sequence[Expr], *, sparse: bool) -> bool:
    if sparse:
        solver.tune(sparse=True)
        with suppress(TooHard):
            if (loose := _with_any_totals(conditions)) and not solver.solve(*loose, effort=_GLANCE):
                return False
        with suppress(TooHard):
            return bool(solver.solve(*conditions, effort=_SPARSE))
    solver.tune(sparse=False)
    return bool(solver.solve(*conditions))


def _with_any_totals(conditions: Sequence[Expr]) -> list[Expr]:
    """A capped sum, as a side's points are, becomes any number within its bounds. Empty if there is none.

    Few proofs turn on how a total is made up, and z3 is slow to see so.
    """
    totals = [one for one in x.walk(conditions) if one.op == "minimum" and one.args[0].op == "add"]
    # No name in a rule file has a `#`.
    free = {one: x.integer(f"total #{index}", one.low, one.high) for index, one in enumerate(totals)}
    return [*map(x.Substitution(free).apply, conditions)] if free else []


class Prover:
    """If z3 finds a counterexample, the query is repeated with stronger invariants."""

    def __init__(self, system: System, meter: Meter) -> None:
        self.system, self._meter, self._constraints = system, meter, system.setup.constraints
        self.obligations: list[Obligation] = []
        self._solvers: dict[tuple[Location, bool], Solver] = {}
        self._unsaid: dict[Location, dict[Expr, set[Expr]]] = {}  # basic invariants, and their variables
        self._always: Proved = {}
        self._first: Solver | None = None  # whose z3 context the others share
        self._screen: Prover | None = None
        self._tiers: dict[tuple[Location, Tier], tuple[Expr, ...]] = {}

    def new_solver(self, facts: Iterable[Expr]) -> Solver:
        self._first = self._first or Solver([], self._meter)
        return Solver(facts, self._meter, self._first)

    @cached_property
    def proved(self) -> Proved:
        """What these rules keep true beyond what any do. It is dear, so it waits until a goal needs it."""
        return self._houdini(self.system.flow.candidates())

    def strengthen(self, candidates: Proved) -> None:
        """Proves these too as far as they hold, and uses all that is proved in every later query."""
        parts = (self.system.flow.candidates(), self._always, candidates)
        both = {
            at: [*dict.fromkeys(one for some in parts for one in some.get(at, ()))]
            for at in self.system.transitions
        }
        self._always = self.proved = self._houdini(both)
        self.forget()

    def _houdini(self, candidates: Proved) -> Proved:
        proved, obligations = houdini(self.system, candidates, self.new_solver)
        self.obligations += obligations
        return proved

    def _tier(self, at: Location, tier: Tier) -> tuple[Expr, ...]:
        if (at, tier) not in self._tiers:
            self._tiers[at, tier] = (*self._constraints, *self.system.flow.invariants(at, tier))
        return self._tiers[at, tier]

    def _basic(self, at: Location) -> Solver:
        if (at, False) not in self._solvers:
            solver = self._solvers[at, False] = self.new_solver([])
            solver.tune(sparse=True)
            self._unsaid[at] = {fact: set(x.variables(fact)) for fact in self._tier(at, Tier.BASIC)}
        return self._solvers[at, False]

    def with_recent(self, at: Location) -> Solver:
        solver = self._basic(at)
        if self._unsaid.pop(at, None) is not None:
            solver.tune(sparse=False)
            facts = [*self._constraints, *self.system.flow.invariants(at, Tier.RECENT, (), self._always)]
            said = set(solver.facts)
            solver.assume(fact for fact in facts if fact not in said)
        return solver

    def with_everything(self, at: Location) -> Solver:
        if (at, True) not in self._solvers:
            self._solvers[at, True] = self.new_solver(self.facts(at, Tier.SIZES))
        return self._solvers[at, True]

    def facts(self, at: Location, tier: Tier) -> list[Expr]:
        return [*self._constraints, *self.system.flow.invariants(at, tier, (), self.proved)]

    def _bearing_on(self, at: Location, conditions: Sequence[Expr]) -> Iterator[Expr]:
        """Most proofs read a few variables, and telling z3 of the others takes longer than the proof."""
        unsaid = self._unsaid.get(at, {})
        read = set(x.variables(*conditions)) if unsaid else set()
        while related := [fact for fact, variables in unsaid.items() if variables & read]:
            for fact in related:
                read |= unsaid.pop(fact)
                yield fact

    def forget(self) -> None:
        """Frees what z3 holds, which is tens of megabytes for each location with all options open."""
        self._solvers.clear()
        if self._screen:
            self._screen.forget()

    def refuted(self, at: Location, solver: Solver, *conditions: Expr) -> None:
        self.obligations.append(Obligation(at, (*solver.facts, *conditions)))

    def may(self, at: Location, *conditions: Expr, history: bool = True) -> bool:
        """As `allows`, with no position, and z3 is asked nothing that this process has asked before.

        It has solvers of its own, so the positions found elsewhere do not depend on what was remembered.
        """
        if FALSE in conditions or not self._remembered(at, conditions, sparse=True):
            return False
        return not history or self._remembered(
            at, (*conditions, x.and_(*self._tier(at, Tier.RECENT))), sparse=False
        )

    def _remembered(self, at: Location, conditions: tuple[Expr, ...], *, sparse: bool) -> bool:
        self._meter.check()
        verdict = _verdict(self._tier(at, Tier.BASIC), conditions)
        if not verdict:
            screen = self._screen = self._screen or Prover(self.system, self._meter)
            solver = screen._basic(at)
            solver.assume(screen._bearing_on(at, conditions))
            can_hold = _can_hold(solver, conditions, sparse=sparse)
            verdict.append(None if can_hold else (*solver.facts, *conditions))
        if (refuted := verdict[0]) is not None:
            self.obligations.append(Obligation(at, refuted))
        return refuted is None

    def allows(self, at: Location, *conditions: Expr) -> Solution | None:
        """Such a position. None means that no real game has one."""
        if FALSE in conditions:
            return None
        solver = self._basic(at)
        solver.assume(self._bearing_on(at, conditions))
        solution = solver.solve(*conditions)
        if solution and at in self._unsaid:
            solution = self.with_recent(at).solve(*conditions)
        if not solution:
            self.refuted(at, solver, *conditions)
        return solution

    def prefers(self, at: Location, conditions: Sequence[Expr], soft: Sequence[Expr]) -> Solution | None:
        """As `allows`, with as many of the soft constraints as fit."""
        solver = self.with_recent(at)
        if not (solution := solver.prefer(conditions, soft)):
            self.refuted(at, solver, *conditions)
        return solution
