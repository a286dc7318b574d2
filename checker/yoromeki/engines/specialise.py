"""Rewrites that keep a system's meaning in every game of proved rules, and make a program of it quicker."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from math import prod

from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, Expr

_MOST_SITUATIONS = 1 << 52  # what a JavaScript number holds exactly
_MOST_CHOICES = 600


def selection(expr: Expr) -> tuple[Expr, list[Expr]] | None:
    """The index and the choices, if this is what `select` makes of them."""
    if expr.op != "if" or expr.args[0].op != "equal":
        return None
    index, chosen = expr.args[0].args[0], []
    if index.kind != "int" or index.low != 0 or index.high >= _MOST_CHOICES:
        return None
    for place in range(index.high + 1):
        is_here = expr.op == "if" and expr.args[0] is x.is_(index, place)
        chosen.append(expr.args[1] if is_here else expr)
        expr = expr.args[2] if is_here else expr
    return index, chosen


class Simplifier:
    """Puts simpler expressions in the place of some, and one call for a choice among like ones."""

    def __init__(self, simpler: Mapping[Expr, Expr]) -> None:
        self._simpler = simpler
        self._done: dict[Expr, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        if expr not in self._done:
            own = self._simpler.get(expr) or _one_call(expr) or expr
            args = tuple([self(arg) for arg in own.args])
            self._done[expr] = own if args == own.args else x.BUILDERS[own.op](*args)
        return self._done[expr]


def _one_call(expr: Expr) -> Expr | None:
    if (
        expr.op != "if"
        or len(expr.args[1].args) < 2
        or expr.args[1].op != "call"
        or not (found := selection(expr))
    ):
        return None
    index, chosen = found
    callee, _, *rest = chosen[0].args
    is_alike = all(one.args == (callee, x.number(seat), *rest) for seat, one in enumerate(chosen))
    return x.call(callee, index, *rest) if is_alike else None


def narrowing(facts: Iterable[Expr]) -> Callable[[Expr], Expr]:
    """Folds what is settled by those of the facts that bound a number."""
    bounds: dict[Expr, range] = {}
    for fact in facts:
        read = x.variables(fact)
        if len(read) == 1 and (one := read[0]).kind == "int" and one.high - one.low < _MOST_CHOICES:
            values = bounds.get(one, range(one.low, one.high + 1))
            if kept := [value for value in values if x.fixing({one: value})(fact) is not FALSE]:
                bounds[one] = range(kept[0], kept[-1] + 1)
    narrow = {one: x.integer(one.name, values[0], values[-1]) for one, values in bounds.items()}
    there, back = x.Substitution(narrow), x.Substitution({new: old for old, new in narrow.items()})
    return lambda expr: back.apply(there.apply(expr))


def first_of(cases: Sequence[tuple[Expr, Expr]], otherwise: Expr) -> Expr:
    for condition, value in reversed(cases):
        otherwise = x.if_(condition, value, otherwise)
    return otherwise


def constants(initial: Mapping[Expr, Expr], updates: Sequence[Mapping[Expr, Expr]]) -> dict[Expr, Expr]:
    """The variables that keep their first value in every game."""
    fixed = {variable: value for variable, value in initial.items() if value.op == "const"}
    while True:
        assumed = x.Substitution(fixed)
        writes = ((variable, value) for step in updates for variable, value in step.items())
        changing = {one for one, value in writes if one in fixed and assumed.apply(value) is not fixed[one]}
        if not changing:
            return fixed
        fixed = {variable: value for variable, value in fixed.items() if variable not in changing}


def needed(roots: Iterable[Expr], updates: Sequence[Mapping[Expr, Expr]]) -> set[Expr]:
    """The variables that these expressions read, now or through later updates."""
    seen: set[Expr] = set()
    found: set[Expr] = set()
    while fresh := {expr for expr in x.walk(roots, seen) if expr.op == "var"}:
        found |= fresh
        roots = [step[variable] for step in updates for variable in fresh if variable in step]
    return found


def reading(parameters: Collection[Expr]) -> Callable[[Expr], bool]:
    @cache
    def reads(expr: Expr) -> bool:
        return expr in parameters or any([reads(arg) for arg in expr.args])  # noqa: C419

    return reads


def possible_indexes(update: Expr, depth: int = 5) -> list[Expr]:
    """What is compared with zero near the top of the update of a list's first variable."""
    level, found = [update], []
    for _ in range(depth):
        found += [expr.args[0] for expr in level if expr.op == "equal" and expr.args[1] is x.ZERO]
        level = list(dict.fromkeys(arg for expr in level for arg in expr.args))
    return found


def at_index(members: Sequence[Expr], values: Sequence[Expr], index: Expr, item: Expr) -> Expr | None:
    """The new value of the member at `index`, in terms of `item`, if the updates change no other."""
    found = set()
    for place, (member, value) in enumerate(zip(members, values, strict=True)):
        here = x.is_(index, place)
        if x.Substitution({index: index, here: FALSE}).apply(value) is not member:
            return None
        if here is not FALSE:
            found.add(x.Substitution({index: index, here: TRUE, member: item}).apply(value))
    return found.pop() if len(found) == 1 else None


def cards_where(condition: Expr, card: Expr) -> Expr:
    """Every card for which the condition holds, and perhaps more. It does not read `card`."""
    every, reads = x.card_set(card.mask), reading({card})

    def other_side(expr: Expr) -> Expr | None:
        others = [arg for arg in expr.args if arg is not card]
        return others[0] if len(others) == 1 < len(expr.args) and not reads(others[0]) else None

    @cache
    def lift(expr: Expr, wanted: bool) -> Expr:
        if not reads(expr):
            return x.if_(expr if wanted else x.not_(expr), every, EMPTY)
        if expr.op == "not":
            return lift(expr.args[0], not wanted)
        if expr.op in ("and", "or"):
            if (expr.op == "and") != wanted:
                return x.union(*[lift(arg, wanted) for arg in expr.args])
            cards = every
            for arg in filter(reads, expr.args):
                cards = x.intersection(cards, lift(arg, wanted))
            plain = [arg if wanted else x.not_(arg) for arg in expr.args if not reads(arg)]
            return x.if_(x.and_(*plain), cards, EMPTY)
        if expr.op == "some" and expr.args[0].op == "intersection" and (among := other_side(expr.args[0])):
            return among if wanted else x.minus(every, among)
        return (other_side(expr) if expr.op == "equal" and wanted else None) or every

    return lift(condition, True)


def situation(guard: Expr, suit: Expr, *others: Expr) -> Expr:
    """A number such that, where it is the same, the guard allows the same suits and `others`. Or else -1."""
    # A rule may ask about the hand and the move's suit. Suit by suit, that is a few flags and no hand.
    suits = range(suit.low, suit.high + 1)
    guards = [x.Substitution({suit: x.number(one)}).apply(guard) for one in suits]
    reads = reading(set(others))
    below = [*guards, *(arg for expr in x.walk(guards) if reads(expr) for arg in expr.args)]
    facts = [expr for expr in dict.fromkeys(below) if not reads(expr) and x.variables(expr)]
    if any(fact.kind == "set" for fact in facts):
        return x.number(-1)
    if prod(fact.high - fact.low + 1 for fact in facts) > _MOST_SITUATIONS:
        return x.number(-1)
    digits, scale = [], 1
    for fact in facts:
        if fact.kind == "bool":
            digits.append(x.if_(fact, x.number(scale), x.ZERO))
        else:
            digits.append(x.multiply(x.subtract(fact, x.number(fact.low)), x.number(scale)))
        scale *= fact.high - fact.low + 1
    return x.total(digits)
