"""The combinations that fit the answers so far. They are never listed: a solver holds what they must meet."""

from collections import Counter
from collections.abc import Iterable, Sequence

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import TRUE, Expr
from yoromeki.learning.ranking import OpenOrder
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solver

Combination = dict[Expr, int]


def new_solver(facts: Iterable[Expr]) -> Solver:
    return Solver(facts, Meter())


class Knowledge:
    def __init__(self, system: System, order: OpenOrder | None = None) -> None:
        """The order's flags count as variables, as far as they have been lowered."""
        self.order, self.constraints = order, system.setup.constraints
        self.variables = [*system.setup.variables.values(), *(order.flags.values() if order else ())]
        defaults = {key: setting.default for key, setting in system.model.settings.items()}
        self.usual = dict.fromkeys(self.variables, 0)
        self.usual |= {variable: defaults.get(key, 0) for key, variable in system.setup.variables.items()}
        self.axioms = [*order.transitivity()] if order else []
        self._solver = new_solver(self.axioms)
        self._told: Combination = {}
        self._told_is_whole = False
        self.facts: dict[Expr, None] = {}
        self._assume(*self.constraints)

    def _assume(self, *facts: Expr) -> None:
        for fact in (fact for fact in facts if fact is not TRUE and fact not in self.facts):
            self.facts[fact] = None
            self._solver.assume([fact])
            self._told_is_whole = False

    def learn(self, fact: Expr) -> bool:
        """Unless no combination would be left."""
        possible = fact is TRUE or fact in self.facts or self.allows(fact)
        if possible:
            self._assume(fact)
        return possible

    def _combination(self, solution: Position) -> Combination:
        return {variable: solution.of(variable) for variable in self.variables}

    def allows(self, *conditions: Expr) -> bool:
        return self._solver.solve(*conditions) is not None

    def one(self, *conditions: Expr) -> Combination | None:
        solution = self._solver.solve(*conditions)
        return self._combination(solution) if solution else None

    def nearest_to(self, wished: Combination, *conditions: Expr) -> Combination | None:
        wishes = [x.is_(variable, value) for variable, value in wished.items() if variable not in self._told]
        found = self._solver.prefer(conditions, wishes)
        return self._combination(found) if found else None

    def plainest(self) -> Combination:
        """With no option on that the answers do not call for."""
        is_usual = all(map(Position(self.usual).of, self.facts))
        found = dict(self.usual) if is_usual else self.nearest_to(self.usual)
        assert found is not None
        return found

    def told(self) -> Combination:
        """The variables that have one value in every combination that is left."""
        if not self._told_is_whole and (first := self.one()):
            doubtful = [variable for variable in self.variables if variable not in self._told]
            while doubtful:
                variable = doubtful.pop()
                if other := self._solver.solve(x.not_(x.is_(variable, first[variable]))):
                    doubtful = [one for one in doubtful if other.of(one) == first[one]]
                else:
                    self._told[variable] = first[variable]
        self._told_is_whole = True
        return self._told

    def at_odds(self, facts: Sequence[Expr]) -> list[Expr]:
        """Of facts that cannot all hold, a few that cannot, of which none can be spared. Later ones stay."""
        needed = list(facts)
        for fact in facts:
            rest = [one for one in needed if one is not fact]
            needed = needed if self._solver.solve(*rest) else rest
        return needed

    def learn_most(self, facts: Iterable[Expr]) -> None:
        """As many of them as go together, or as z3 can fit together with a bounded effort."""
        weights = Counter(facts)
        if self._solver.solve(*weights):
            return self._assume(*weights)
        open_facts = (one for one in weights if self._solver.solve(one) and self._solver.solve(x.not_(one)))
        costs = [x.if_(fact, x.ZERO, x.number(weights[fact])) for fact in open_facts]
        while len(costs) > 1:
            costs = [x.total(costs[start : start + 2]) for start in range(0, len(costs), 2)]
        cost, best = x.total(costs), Position(self.plainest())
        while better := self._solver.attempt(x.less(cost, x.number(best.of(cost)))):
            best = Position(self._combination(better))
        return self._assume(*filter(best.of, weights))
