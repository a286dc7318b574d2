"""An incremental z3 solver that speaks core expressions. No other file touches z3."""

import math
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import z3

from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.solve.budget import Meter, OutOfTime
from yoromeki.solve.smt import Script, width

# How hard z3 tries where only a plainer position is at stake. It counts conflicts.
_EFFORT = 8_000
_SLICE = 4_000  # conflicts. The clock and Ctrl-C are seen between two slices, so z3 is never interrupted.

# Only a model's constants are read, and tidying it doubles its cost. z3 takes this setting for no one solver.
z3.set_param("model.compact", False)


class TooHard(Exception):
    """z3 gave up on a question that was given a limited number of conflicts."""


class Obligation(NamedTuple):
    """Assertions that z3 found cannot all hold, for another solver to confirm."""

    at: str
    assertions: tuple[Expr, ...]


class Solution(Position):
    """A position that z3 found. A variable that the solver never met has its lowest value."""

    __slots__ = ("__weakref__", "_model", "_solver")

    def __init__(self, solver: "Solver") -> None:
        super().__init__({})
        self._solver = solver
        self._model: Any = None

    def fetch(self) -> Any:
        """Most callers only ask whether there is a position, and reading it costs more than finding it."""
        if self._model is None:
            self._model = self._solver.model()
        return self._model

    def lookup(self, variable: Expr) -> int:
        term = self._solver.term(variable)
        if term is None:
            return variable.low
        value = self.fetch().eval(term, model_completion=True)
        if variable.kind == "bool":
            return int(z3.is_true(value))
        if variable.kind == "set":
            return int(value.as_long()) & variable.mask
        return min(max(int(value.as_signed_long()), variable.low), variable.high)


class Solver:
    def __init__(self, facts: Iterable[Expr], meter: Meter, beside: "Solver | None" = None) -> None:
        """With a context of its own, its answers depend on nothing that was solved before. Sharing the
        context of the solver `beside` it saves the time that z3 takes to make one.
        """
        self._meter = meter
        self.facts: list[Expr] = []
        self._context: Any = beside._context if beside else z3.Context()
        self._z3 = z3.SolverFor("QF_FD", ctx=self._context)
        self._z3.set(ctrl_c=False)
        self._script = Script()
        self._literals: dict[Expr, Any] = {}
        self._terms: dict[Expr, Any] = {}
        self._conflicts = 0
        self._latest: Callable[[], Solution | None] = lambda: None
        self.assume(facts)

    def tune(self, *, sparse: bool) -> None:
        """For short proofs, which are over before tidying up the formula would pay.

        A `sparse` search starts from empty sets, which is quick until the facts tie many cards together.
        """
        self._z3.set("sat.simplify.delay", 10_000, "sat.phase", "always_false" if sparse else "caching")

    def for_examples(self) -> Self:
        """For many easy questions, each much like the last. A random guess leads away from its answer."""
        self.tune(sparse=False)
        self._z3.set("sat.random_freq", 0.0)
        return self

    def assume(self, facts: Iterable[Expr]) -> None:
        for fact in facts:
            if fact is not TRUE:
                self.facts.append(fact)
                self._script.assert_(fact)

    def term(self, variable: Expr) -> Any:
        if variable not in self._terms and (name := self._script.declared.get(variable)):
            boolean = variable.kind == "bool"
            sort = z3.BoolSort(self._context) if boolean else z3.BitVecSort(width(variable), self._context)
            self._terms[variable] = z3.Const(name, sort)
        return self._terms.get(variable)

    def attempt(self, *conditions: Expr, effort: int = _EFFORT) -> Solution | None:
        """Such a position, if one is easy to find. None proves nothing."""
        try:
            return self.solve(*conditions, effort=effort)
        except TooHard:
            return None

    def solve(self, *conditions: Expr, effort: float = math.inf) -> Solution | None:
        """A position in which the facts and the conditions hold, or none if there is no such thing."""
        assumed = [condition for condition in dict.fromkeys(conditions) if condition is not TRUE]
        if FALSE in assumed:
            return None
        if still_in_use := self._latest():
            still_in_use.fetch()
        for condition in assumed:
            if condition not in self._literals:
                self._literals[condition] = z3.Bool(self._script.literal(condition), self._context)
        if commands := self._script.take():
            self._z3.from_string(commands)
        while (verdict := self._slice(assumed, int(min(effort, _SLICE)))) == z3.Z3_L_UNDEF:
            if (effort := effort - _SLICE) <= 0:
                raise TooHard
        if verdict == z3.Z3_L_FALSE:
            return None
        solution = Solution(self)
        self._latest = weakref.ref(solution)
        return solution

    def model(self) -> Any:
        return self._z3.model()

    def _slice(self, assumed: Sequence[Expr], conflicts: int) -> object:
        self._meter.check()
        if conflicts != self._conflicts:
            self._z3.set(max_conflicts=conflicts)
            self._conflicts = conflicts
        before, literals = self._resources(), [self._literals[one].as_ast() for one in assumed]
        array = (z3.Ast * len(literals))(*literals)
        verdict = z3.Z3_solver_check_assumptions(self._context.ref(), self._z3.solver, len(literals), array)
        self._meter.spent += self._resources() - before
        if verdict == z3.Z3_L_UNDEF and "conflicts" not in self._z3.reason_unknown():
            raise OutOfTime  # of memory, most likely
        return verdict

    def _resources(self) -> int:
        if self._meter.limit == math.inf:
            return 0
        statistics = self._z3.statistics()
        return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118

    def prefer(self, needed: Sequence[Expr], wishes: Sequence[Expr]) -> Solution | None:
        """A position with the needed conditions and as many wishes as fit, the earlier ones first."""
        wishes = [wish for wish in dict.fromkeys(wishes) if wish is not FALSE and wish not in needed]
        granted = wishes[:]
        try:
            while not (solution := self.solve(*needed, *granted, effort=_EFFORT)):
                core = set() if FALSE in needed else {one.get_id() for one in self._z3.unsat_core()}
                told = (one for one in granted if one in self._literals)
                blamed = [one for one in told if self._literals[one].get_id() in core]
                if not blamed:
                    return None
                granted.remove(blamed[-1])
                if len(blamed) == 1:  # so it needs no second try
                    wishes.remove(blamed[0])
        except TooHard:
            solution, granted = self.solve(*needed), []
        for wish in wishes:
            if not solution or wish in granted:
                continue
            if better := solution if solution.of(wish) else self.attempt(*needed, *granted, wish):
                solution, granted = better, [*granted, wish]
        return solution

    def fewest(self, needed: Sequence[Expr], flags: Sequence[Expr]) -> list[Expr] | None:
        """Conditions that leave as few of the flags true as the needed conditions allow."""
        if not (solution := self.prefer(needed, [x.not_(flag) for flag in flags])):
            return None
        while solution:
            raised = [flag for flag in flags if solution.of(flag)]
            # Another way can be shorter only if it does without one of these, which is quicker to ask.
            other, fewer = x.not_(x.and_(*raised)), x.not_(x.at_least(len(raised), flags))
            solution = self.attempt(*needed, other) and self.attempt(*needed, fewer)
        return [flag if flag in raised else x.not_(flag) for flag in flags]
