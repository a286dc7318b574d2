"""An incremental z3 solver that speaks core expressions. No other file touches z3."""

import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import z3

from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.solve.smt import Script, width

# How hard z3 tries where only a plainer position is at stake. It counts dead ends, so no clock has a say.
_EFFORT = 8_000
_ANY_EFFORT = 2**32 - 1
_GLANCE = 0.05  # seconds. Not every Ctrl-C wakes a thread that waits.


class OutOfTime(Exception):
    """No answer was reached. It is never taken for "no"."""


class TooHard(Exception):
    """z3 gave up on a question that was given a limited effort."""


class Clock:
    def __init__(self, seconds: float, within: "Clock | None" = None) -> None:
        self._end = time.monotonic() + (min(seconds, within.left) if within else seconds)

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime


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


Granted = tuple[Solution, list[Expr]]  # with the wishes that it meets


class Solver:
    def __init__(self, facts: Iterable[Expr], clock: Clock, beside: "Solver | None" = None) -> None:
        """With a context of its own, its answers depend on nothing that was solved before. Sharing the
        context of the solver `beside` it saves the time that z3 takes to make one.
        """
        self.clock = clock
        self.facts: list[Expr] = []
        self._context: Any = beside._context if beside else z3.Context()
        self._z3 = z3.SolverFor("QF_FD", ctx=self._context)
        self._z3.set(ctrl_c=False)
        self._script = Script()
        self._literals: dict[Expr, Any] = {}
        self._terms: dict[Expr, Any] = {}
        self._assumed: list[Expr] = []
        self._effort = _ANY_EFFORT
        self._latest: Callable[[], Solution | None] = lambda: None
        self.assume(facts)

    def tune_for_short_proofs(self) -> None:
        """Such a proof is over before tidying up the formula would pay, and most cards are in no one set."""
        self._z3.set("sat.simplify.delay", 10_000, "sat.phase", "always_false")

    def assume(self, facts: Iterable[Expr]) -> None:
        for fact in facts:
            if fact is not TRUE:
                self.facts.append(fact)
                self._script.assert_(fact)

    def term(self, variable: Expr) -> Any:
        if variable not in self._terms and (name := self._script.declared.get(variable)):
            boolean = variable.kind == "bool"
            self._terms[variable] = (
                z3.Bool(name, self._context) if boolean else z3.BitVec(name, width(variable), self._context)
            )
        return self._terms.get(variable)

    def attempt(self, *conditions: Expr, effort: int = _EFFORT) -> Solution | None:
        """Such a position, if one is easy to find. None proves nothing."""
        try:
            return self.solve(*conditions, effort=effort)
        except TooHard:
            return None

    def solve(self, *conditions: Expr, effort: int = _ANY_EFFORT) -> Solution | None:
        """A position in which the facts and the conditions hold, or none if there is no such thing."""
        self._assumed = [condition for condition in dict.fromkeys(conditions) if condition is not TRUE]
        if FALSE in self._assumed:
            self._assumed = []
            return None
        self.clock.check()
        if still_in_use := self._latest():
            still_in_use.fetch()
        for condition in self._assumed:
            if condition not in self._literals:
                self._literals[condition] = z3.Bool(self._script.literal(condition), self._context)
        if effort != self._effort:
            self._z3.set(max_conflicts=effort)
            self._effort = effort
        verdict = self._run(self._script.take(), [self._literals[one].as_ast() for one in self._assumed])
        if verdict == z3.Z3_L_FALSE:
            return None
        if verdict != z3.Z3_L_TRUE:
            raise OutOfTime if effort == _ANY_EFFORT else TooHard
        solution = Solution(self)
        self._latest = weakref.ref(solution)
        return solution

    def model(self) -> Any:
        return self._z3.model()

    def _run(self, commands: str, assumptions: list[Any]) -> object:
        """z3 works in a thread of its own, so that the clock and Ctrl-C can stop it at once."""
        context, solver = self._context.ref(), self._z3.solver
        results: list[object] = []
        finished = threading.Event()
        start = threading.Lock()  # Ctrl-C may come before the thread runs, and then it must not

        def work() -> None:
            if not start.acquire(blocking=False):
                return
            try:
                array = (z3.Ast * len(assumptions))(*assumptions)
                results.append(z3.Z3_solver_check_assumptions(context, solver, len(assumptions), array))
            except z3.Z3Exception as error:
                results.append(error)
            finally:
                finished.set()

        if commands:
            self._z3.from_string(commands)
        try:
            threading.Thread(target=work, daemon=True).start()
            while not (in_time := finished.wait(min(self.clock.left, _GLANCE))) and self.clock.left > 0:
                pass
        finally:
            has_run = not start.acquire(blocking=False)
            while has_run and not finished.is_set():
                self._context.interrupt()
                finished.wait(0.01)
        if not in_time:
            self._restart()
            raise OutOfTime
        if isinstance(results[0], Exception):
            raise results[0]
        return results[0]

    def _restart(self) -> None:
        """An interrupted z3 may have dropped part of what it was told, so it is not asked again."""
        Solver.__init__(self, self.facts, self.clock)

    def prefer(self, needed: Sequence[Expr], wishes: Sequence[Expr]) -> Granted | None:
        """A position with the needed conditions and as many wishes as fit, the earlier ones first."""
        wishes = [wish for wish in dict.fromkeys(wishes) if wish is not FALSE]
        try:
            return self._giving_up_wishes(needed, wishes)
        except TooHard:
            solution = self.solve(*needed)
            return self._adding_wishes(needed, solution, [], wishes) if solution else None

    def _giving_up_wishes(self, needed: Sequence[Expr], wishes: list[Expr]) -> Granted | None:
        granted, refused = list(wishes), []
        while not (solution := self.solve(*needed, *granted, effort=_EFFORT)):
            core = self._core()
            in_the_way = [wish for wish in granted if wish in core and wish not in needed]
            if not in_the_way:
                return None
            granted.remove(in_the_way[-1])
            # A wish that fails with no other wish involved needs no second try.
            refused += in_the_way[-1:] if len(in_the_way) > 1 else []
        return self._adding_wishes(needed, solution, granted, sorted(refused, key=wishes.index))

    def _adding_wishes(
        self, needed: Sequence[Expr], solution: Solution, granted: list[Expr], wishes: list[Expr]
    ) -> Granted:
        for wish in wishes:
            if better := solution if solution.of(wish) else self.attempt(*needed, *granted, wish):
                solution, granted = better, [*granted, wish]
        return solution, granted

    def fewest(self, needed: Sequence[Expr], flags: Sequence[Expr]) -> list[Expr] | None:
        """Conditions that leave as few of the flags true as the needed conditions allow."""
        found = self.prefer(needed, [x.not_(flag) for flag in flags])
        if not found:
            return None
        solution: Solution | None = found[0]
        while solution:
            raised = [flag for flag in flags if solution.of(flag)]
            # Another way can be shorter only if it does without one of these, which is quicker to ask.
            solution = self.attempt(*needed, x.not_(x.and_(*raised))) and self.attempt(
                *needed, x.not_(x.at_least(len(raised), flags))
            )
        return [flag if flag in raised else x.not_(flag) for flag in flags]

    def _core(self) -> set[Expr]:
        blamed = {literal.get_id() for literal in self._z3.unsat_core()} if self._assumed else set()
        return {condition for condition in self._assumed if self._literals[condition].get_id() in blamed}
