"""Asks z3 for positions that the invariants allow. There are more of those than real ones, never fewer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from yoromeki.flow.history import Proved, Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.solve.budget import Meter
from yoromeki.solve.houdini import houdini
from yoromeki.solve.solver import Obligation, Solution, Solver


class Prover:
    """If z3 finds a counterexample, the query is repeated with stronger invariants."""

    def __init__(self, system: System, meter: Meter) -> None:
        self.system, self._meter, self._constraints = system, meter, system.setup.constraints
        self.obligations: list[Obligation] = []
        self._solvers: dict[tuple[Location, bool], Solver] = {}
        self._unsaid: dict[Location, dict[Expr, set[Expr]]] = {}  # basic invariants, and their variables
        self._always: Proved = {}
        self._first: Solver | None = None  # whose z3 context the others share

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

    def _basic(self, at: Location) -> Solver:
        if (at, False) not in self._solvers:
            solver = self._solvers[at, False] = self.new_solver([])
            solver.tune(sparse=True)
            basic = [*self._constraints, *self.system.flow.invariants(at, Tier.BASIC)]
            self._unsaid[at] = {fact: set(x.variables(fact)) for fact in basic}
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

    def refuted(self, at: Location, solver: Solver, *conditions: Expr) -> None:
        self.obligations.append(Obligation(at, (*solver.facts, *conditions)))

    def allows(self, at: Location, *conditions: Expr, history: bool = True) -> Solution | None:
        """Such a position. None means that no real game has one."""
        if FALSE in conditions:
            return None
        solver = self._basic(at)
        solver.assume(self._bearing_on(at, conditions))
        solution = solver.solve(*conditions)
        if solution and history and at in self._unsaid:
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
