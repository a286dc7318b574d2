"""The interpreter with its steps compiled to Python, since every vector needs a game that leads to it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from yoromeki import cards
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Transition
from yoromeki.runtime.game import Game, Step

Values = dict[Expr, int]

_DEEPEST = 40  # Python's parser limits nesting
_CHAINS = {"and": " and ", "or": " or ", "union": " | "}
_FORMS = {
    "not": "not {0}",
    "if": "{1} if {0} else {2}",
    "some": "{0} != 0",
    "several": "{0}.bit_count() > 1",
    "count": "{0}.bit_count()",
    "highest": "highest({0})",
    "lowest": "lowest({0})",
    "equal": "{0} == {1}",
    "less": "{0} < {1}",
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} // {1}",
    "remainder": "{0} % {1}",
    "minimum": "{0} if {0} < {1} else {1}",
    "maximum": "{1} if {0} < {1} else {0}",
    "intersection": "{0} & {1}",
    "minus": "{0} & ~{1}",
}
_FUNCTIONS = {pick.__name__: lru_cache(4096)(pick) for pick in (cards.highest, cards.lowest)}


def _function(roots: Sequence[Expr], ending: Callable[[list[str]], str], given: object = None) -> Any:
    """Its source holds numbers and made-up names only, never a user's text."""
    order = list(x.walk(roots))
    uses = Counter(roots)
    for expr in order:
        uses.update(expr.args * (2 if expr.op in ("minimum", "maximum") else 1))
    scope: dict[str, Any] = {**_FUNCTIONS, "given": given}
    code: dict[Expr, str] = {}
    depth: dict[Expr, int] = {}
    lines = ["def function(v):"]
    for index, expr in enumerate(order):
        parts = [code[arg] for arg in expr.args]
        if expr.op == "const":
            text = str(expr.value)
        elif expr.op == "var":
            scope[f"k{index}"], text = expr, f"v[k{index}]"
        else:
            text = _CHAINS[expr.op].join(parts) if expr.op in _CHAINS else _FORMS[expr.op].format(*parts)
        code[expr], depth[expr] = f"({text})", 1 + max([depth[arg] for arg in expr.args], default=0)
        if expr.op != "const" and (uses[expr] > 1 or depth[expr] > _DEEPEST):
            lines.append(f" e{index} = {text}")
            code[expr], depth[expr] = f"e{index}", 0
    exec("\n".join([*lines, " " + ending([code[root] for root in roots])]), scope)
    return scope["function"]


def compiled(root: Expr) -> Callable[[Values], int]:
    function: Callable[[Values], int] = _function([root], lambda codes: f"return {codes[0]}")
    return function


def compiled_all(roots: Sequence[Expr]) -> Callable[[Values], tuple[int, ...]]:
    function: Callable[[Values], tuple[int, ...]] = _function(
        roots, lambda codes: f"return ({''.join(code + ',' for code in codes)})"
    )
    return function


def assigning(values: Mapping[Expr, Expr]) -> Callable[[Values], Values]:
    """Gives a copy of its argument in which each key has the value of its expression."""

    def ending(codes: list[str]) -> str:
        stores = [f"w[given[{index}]] = {code}" for index, code in enumerate(codes)]
        return "; ".join(["w = v.copy()", *stores, "return w"])

    function: Callable[[Values], Values] = _function(list(values.values()), ending, tuple(values))
    return function


def working_out(roots: Iterable[Expr]) -> Callable[[Values], Values]:
    """Adds the roots' values, so that a position made from the result need not compute them."""
    return assigning({root: root for root in roots if root.args})


class QuickStep:
    def __init__(self, step: Transition) -> None:
        self.transition = step
        self.guard = compiled(step.guard)
        self.legal = compiled(next((one.among for one in step.parameters if one.among), x.EMPTY))
        self.after = assigning(step.updates)


class QuickTable:
    """It looks for no trouble."""

    def __init__(self, system: System) -> None:
        self.system, s = system, system.state
        self.steps: dict[int, QuickStep] = {at: QuickStep(step) for at, step in system.steps.items()}
        self._starting = assigning(s.initial)
        self.blank = self._starting(dict.fromkeys([*s.dealt, s.kitty], 0))

    def deal(self, hands: Sequence[int], kitty: int) -> "QuickGame":
        s = self.system.state
        deal = dict(zip(s.dealt, hands, strict=True)) | {s.kitty: kitty}
        return QuickGame(self, [], self._starting(deal)).run()


class QuickGame(Game):
    """Its `trail` has the values at each step taken, with the move. Positions are made only when read."""

    def __init__(self, table: QuickTable, trail: list[Values], values: Values) -> None:
        self._quick, self._steps = table, table.steps
        self.system, self.state, self.troubles = table.system, table.system.state, []
        self.trail, self.values = trail, values
        self._history: list[Step] = []

    @property
    def position(self) -> Position:  # type: ignore[override]
        return Position(self.values)

    @property
    def history(self) -> list[Step]:  # type: ignore[override]
        steps, at = self._steps, self.state.at
        self._history += [
            Step(steps[one[at]].transition, Position(one)) for one in self.trail[len(self._history) :]
        ]
        return self._history

    @property
    def legal(self) -> int:
        """The cards that may be called, discarded or played."""
        return self._steps[self.values[self.state.at]].legal(self.values)

    def allows(self, move: Mapping[Expr, int]) -> bool:
        return bool(self._steps[self.values[self.state.at]].guard({**self.values, **move}))

    def make(self, move: Mapping[Expr, int]) -> None:
        self.trail.append(values := {**self.values, **move})
        self.values = self._steps[values[self.state.at]].after(values)
        self.run()

    def makes(self, move: Values) -> bool:
        """Makes the move if it is allowed."""
        values = self.values | move
        quick = self._steps[values[self.state.at]]
        if not quick.guard(values):
            return False
        self.trail.append(values)
        self.values = quick.after(values)
        self.run()
        return True

    def run(self) -> "QuickGame":
        values, at = self.values, self.state.at
        while (quick := self._steps.get(values[at])) and not quick.transition.parameters:
            self.trail.append(values)
            self.values = values = quick.after(values)
        return self

    def visits(self, *steps: At) -> list[int]:
        at = self.state.at
        return [index for index, values in enumerate(self.trail) if values[at] in steps]

    def values_at(self, index: int) -> Values:
        return self.trail[index] if index < len(self.trail) else self.values

    def rewound(self, index: int) -> "QuickGame":
        """A copy as that many steps left it."""
        game = QuickGame(self._quick, self.trail[:index], self.values_at(index))
        game._history = self._history[:index]
        return game.run()

    def copy(self) -> "QuickGame":
        return self.rewound(len(self.trail))
