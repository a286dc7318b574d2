"""The interpreter with its steps compiled to Python, since every vector needs a game that leads to it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from yoromeki import cards
from yoromeki.core import expr as x
from yoromeki.core.expr import Expr
from yoromeki.core.program import Core
from yoromeki.core.steps import Step
from yoromeki.play.evaluate import Position
from yoromeki.play.game import Game, Table, Taken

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


class Moment(Position):
    """A position that still knows the values that it was given. Most are never read, so it starts unmade."""

    __slots__ = ("values",)

    def __init__(self, values: Values) -> None:
        self.values = values

    def __getattr__(self, name: str) -> Any:
        super().__init__(self.values)
        return object.__getattribute__(self, name)


class QuickStep:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.guard = compiled(step.guard)
        self.legal = compiled(next((one.among for one in step.parameters if one.among), x.EMPTY))
        self.after = assigning(step.updates)


class QuickTable(Table):
    """It looks for no trouble."""

    def __init__(self, core: Core) -> None:
        super().__init__(core, lambda check: False)
        self._starting = assigning(core.state.initial)
        self.steps: dict[int, QuickStep] = {at: QuickStep(step) for at, step in core.steps.items()}
        self.blank = QuickGame(self)

    def deal(self, hands: Sequence[int], kitty: int) -> "QuickGame":
        s, game = self.core.state, self.blank.copy()
        game.values = self._starting(dict(zip(s.dealt, hands, strict=True)) | {s.kitty: kitty})
        return game.run()


class QuickGame(Game):
    def __init__(self, table: QuickTable) -> None:
        """Nothing is dealt yet."""
        super().__init__(table, [0] * table.core.state.shape.players, 0)
        self._steps = table.steps

    def copy(self) -> "QuickGame":
        twin = object.__new__(QuickGame)
        twin.__dict__.update(self.__dict__, history=list(self.history))
        return twin

    @property
    def legal(self) -> int:
        """The cards that may be called, discarded or played."""
        return self._steps[self.values[self.state.at]].legal(self.values)

    def allows(self, move: Mapping[Expr, int]) -> bool:
        return bool(self._steps[self.values[self.state.at]].guard({**self.values, **move}))

    def make(self, move: Mapping[Expr, int]) -> None:
        self._go(self._steps[self.values[self.state.at]], {**self.values, **move})

    def makes(self, move: Values) -> bool:
        """Makes the move if it is allowed."""
        quick, values = self._steps[self.values[self.state.at]], self.values | move
        if allowed := bool(quick.guard(values)):
            self._go(quick, values)
        return allowed

    def _go(self, quick: QuickStep, values: Values) -> None:
        self.history.append(Taken(quick.step, Moment(values)))
        self.values = quick.after(values)
        self.run()

    def run(self) -> "QuickGame":
        values, at = self.values, self.state.at
        while (quick := self._steps.get(values[at])) and not quick.step.parameters:
            self.history.append(Taken(quick.step, Moment(values)))
            values = quick.after(values)
        self.values, self.position = values, Moment(values)
        return self

    def values_at(self, index: int) -> Values:
        """As that many steps left them, with the parameters of the move that was made there."""
        position = self.history[index].position if index < len(self.history) else None
        return position.values if isinstance(position, Moment) else self.values

    def rewound(self, index: int) -> "QuickGame":
        game = self.copy()
        game.history, game.values = self.history[:index], self.values_at(index)
        return game.run()
