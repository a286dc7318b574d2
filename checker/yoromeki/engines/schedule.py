"""Decides which expressions of a function get a local variable, and in which branch it is computed.

Each expression is written once, so a program is never larger than its system, and in the innermost branch
that holds all its uses, so that it is computed only where it may be needed.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from yoromeki.engines.forms import Forms
from yoromeki.ir.expr import Expr, walk

_DEEPEST = 12  # below this, branches share their parent's variables; no operator can fail
_HEAVIEST = 12  # about as many operands and operators as a line holds


@dataclass(eq=False)
class Branch:
    parent: "Branch | None" = None
    depth: int = 0
    locals: list[Expr] = field(default_factory=list)


def _around(one: Branch, other: Branch) -> Branch:
    while one is not other:
        one, other = (one, other) if one.depth >= other.depth else (other, one)
        assert one.parent
        one = one.parent
    return one


class Schedule:
    def __init__(
        self,
        roots: Sequence[Expr],
        forms: Forms,
        named: Collection[Expr],
        written_twice: Callable[[Expr], Collection[Expr]],
    ) -> None:
        """`written_twice` tells what a target language has to repeat in order to write an expression."""
        self._forms = forms
        self.top = Branch()
        self.branches: dict[tuple[Expr, int], Branch] = {}  # by an expression and the place of its argument
        order = list(walk(roots, args=lambda expr: forms[expr].args))
        homes = self._place(roots, order)
        uses = Counter(roots)
        uses.update(one for expr in order for one in (*forms[expr].args, *written_twice(expr)))
        weights: dict[Expr, int] = {}

        def keep(expr: Expr) -> None:
            weights[expr] = 1
            homes[expr].locals.append(expr)

        for expr in order:
            args = forms[expr].args
            while (weight := 1 + sum(weights[arg] for arg in args)) > _HEAVIEST:
                heaviest = max(args, key=weights.__getitem__)
                if weights[heaviest] < 4:
                    break
                keep(heaviest)
            weights[expr] = 1 if self.is_atom(expr) else weight
            shared = uses[expr] > 1 or expr in named
            if not self.is_atom(expr) and (shared or weight > _HEAVIEST or self.needs_statements(expr)):
                keep(expr)
        self.only_handed_on = {expr for expr in order if uses[expr] == 1 and expr not in named}
        rank = {expr: place for place, expr in enumerate(order)}
        for branch in (self.top, *self.branches.values()):
            branch.locals.sort(key=rank.__getitem__)

    def is_atom(self, expr: Expr) -> bool:
        form = self._forms[expr]
        return not form.args or (form.op == "item" and form.args[0].op == "const")

    def needs_statements(self, expr: Expr) -> bool:
        return any(self.locals_for(expr, place) for place in range(len(self._forms[expr].args)))

    def locals_for(self, expr: Expr, place: int) -> list[Expr]:
        """Those that only this argument needs, where it is not always computed."""
        branch = self.branches.get((expr, place))
        return branch.locals if branch else []

    def _place(self, roots: Sequence[Expr], order: list[Expr]) -> dict[Expr, Branch]:
        homes = dict.fromkeys(roots, self.top)
        for expr in reversed(order):
            form, home = self._forms[expr], homes[expr]
            for place, arg in enumerate(form.args):
                branch = home
                if place and form.op in ("if", "and", "or") and home.depth < _DEEPEST:
                    branch = self.branches[expr, place] = Branch(home, home.depth + 1)
                homes[arg] = _around(homes.get(arg, branch), branch)
        return homes
