"""Expressions, over booleans, bounded integers and card sets.

These are all that a back end has to know. Equal expressions are one object, constants fold as they are
built, and `and`, `or` and `if` may be evaluated lazily or not: no operator can fail.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Literal
from weakref import WeakValueDictionary

from yoromeki import cards

Kind = Literal["bool", "int", "set"]


class Expr:
    """`low` and `high` bound an integer, or the size of a set. `mask` holds every card that a set may."""

    __slots__ = ("__weakref__", "args", "high", "kind", "low", "mask", "name", "op")

    def __init__(
        self, op: str, kind: Kind, args: tuple["Expr", ...], low: int, high: int, mask: int, name: str
    ) -> None:
        self.op, self.kind, self.args, self.name = op, kind, args, name
        self.low, self.high, self.mask = low, high, mask

    @property
    def value(self) -> int:
        """Of a constant."""
        return self.mask if self.kind == "set" else self.low

    def __repr__(self) -> str:
        return self.name or (str(self.value) if self.op == "const" else f"<{self.op} of {len(self.args)}>")


_INTERNED: WeakValueDictionary[tuple[object, ...], Expr] = WeakValueDictionary()


def _make(
    op: str, kind: Kind, args: tuple[Expr, ...], low: int = 0, high: int = 1, mask: int = 0, name: str = ""
) -> Expr:
    identity = (op, *map(id, args)) if args else (op, kind, low, high, mask, name)
    found = _INTERNED.get(identity)
    if found is None:
        found = _INTERNED[identity] = Expr(op, kind, args, low, high, mask, name)
    return found


def number(value: int) -> Expr:
    return _make("const", "int", (), int(value), int(value))


def card_set(mask: int) -> Expr:
    return _make("const", "set", (), mask.bit_count(), mask.bit_count(), mask)


TRUE = _make("const", "bool", (), 1, 1)
FALSE = _make("const", "bool", (), 0, 0)
ZERO, ONE = number(0), number(1)
EMPTY = card_set(0)


def truth(value: object) -> Expr:
    return TRUE if value else FALSE


def constant(kind: Kind, value: int) -> Expr:
    return truth(value) if kind == "bool" else number(value) if kind == "int" else card_set(value)


def flag(name: str) -> Expr:
    return _make("var", "bool", (), name=name)


def integer(name: str, low: int, high: int) -> Expr:
    return _make("var", "int", (), low, high, name=name)


def set_variable(name: str, mask: int, *, single: bool = False) -> Expr:
    return _make("var", "set", (), 0, 1 if single else mask.bit_count(), mask, name)


def renamed(variable: Expr, name: str) -> Expr:
    return _make("var", variable.kind, (), variable.low, variable.high, variable.mask, name)


def not_(operand: Expr) -> Expr:
    if operand.op == "const":
        return truth(not operand.low)
    return operand.args[0] if operand.op == "not" else _make("not", "bool", (operand,))


def _connective(op: str, neutral: Expr, absorbing: Expr, operands: tuple[Expr, ...]) -> Expr:
    kept = dict.fromkeys(operands)
    kept.pop(neutral, None)
    if absorbing in kept:
        return absorbing
    if len(kept) < 2:
        return next(iter(kept), neutral)
    for operand in kept:
        if operand.op == "not" and operand.args[0] in kept:
            return absorbing
    return _make(op, "bool", tuple(kept))


def and_(*operands: Expr) -> Expr:
    return _connective("and", TRUE, FALSE, operands)


def or_(*operands: Expr) -> Expr:
    return _connective("or", FALSE, TRUE, operands)


def implies(condition: Expr, consequence: Expr) -> Expr:
    return or_(not_(condition), consequence)


def if_(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if then.kind == "bool" and then.op == "const":
        return or_(condition, otherwise) if then is TRUE else and_(not_(condition), otherwise)
    if then.kind == "bool" and otherwise.op == "const":
        return implies(condition, then) if otherwise is TRUE else and_(condition, then)
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    return _make("if", then.kind, (condition, then, otherwise), low, high, then.mask | otherwise.mask)


def _picks_constants(operand: Expr) -> bool:
    return operand.op == "if" and operand.args[1].op == operand.args[2].op == "const"


def equal(left: Expr, right: Expr) -> Expr:
    if left is right:
        return TRUE
    if left.op == "const":
        if right.op == "const":
            return FALSE
        left, right = right, left
    if left.high < right.low or right.high < left.low:
        return FALSE
    if left.kind == "set" and not left.mask & right.mask:
        return not_(or_(some(left), some(right)))
    if right.op == "const":
        if left.kind == "bool":
            return left if right is TRUE else not_(left)
        if right.mask & ~left.mask:
            return FALSE
        if _picks_constants(left):
            return if_(left.args[0], equal(left.args[1], right), equal(left.args[2], right))
        if left.op == "count" and right.low <= 1:
            return and_(not_(less(left, right)), not_(less(right, left)))
    return _make("equal", "bool", (left, right))


def is_(operand: Expr, value: int) -> Expr:
    return equal(operand, constant(operand.kind, value))


def less(left: Expr, right: Expr) -> Expr:
    if left.high < right.low:
        return TRUE
    if left.low >= right.high or left is right:
        return FALSE
    # Counting is what makes a solver slow, and "none", "one" and "more" need no count.
    if right.op == "count" and left.op == "const" and left.low <= 1:
        return (several if left.low else some)(right.args[0])
    if left.op == "count" and right.op == "const" and right.low <= 2:
        return not_(less(number(right.low - 1), left))
    return _make("less", "bool", (left, right))


def at_most(left: Expr, right: Expr) -> Expr:
    return not_(less(right, left))


def _arithmetic(op: str, left: Expr, right: Expr, bounds: Sequence[int]) -> Expr:
    low, high = min(bounds), max(bounds)
    return number(low) if low == high else _make(op, "int", (left, right), low, high)


def _corners(function: Callable[[int, int], int], left: Expr, right: Expr) -> list[int]:
    return [function(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]


def add(left: Expr, right: Expr) -> Expr:
    if left is ZERO or right is ZERO:
        return right if left is ZERO else left
    return _arithmetic("add", left, right, (left.low + right.low, left.high + right.high))


def subtract(left: Expr, right: Expr) -> Expr:
    if right is ZERO:
        return left
    return _arithmetic("subtract", left, right, (left.low - right.high, left.high - right.low))


def multiply(left: Expr, right: Expr) -> Expr:
    if left is ONE or right is ONE:
        return right if left is ONE else left
    return _arithmetic("multiply", left, right, _corners(int.__mul__, left, right))


def can_be_zero(divisor: Expr) -> bool:
    return divisor.low <= 0 <= divisor.high


def divide(left: Expr, right: Expr) -> Expr:
    """Rounds down. The divisor's range never holds zero."""
    return _arithmetic("divide", left, right, _corners(int.__floordiv__, left, right))


def remainder(left: Expr, right: Expr) -> Expr:
    """Has the sign of the divisor."""
    if left.op == right.op == "const":
        return number(left.low % right.low)
    return _arithmetic("remainder", left, right, (0, right.high - 1 if right.low > 0 else right.low + 1))


def minimum(left: Expr, right: Expr) -> Expr:
    if left.high <= right.low or right.high <= left.low:
        return left if left.high <= right.low else right
    return _arithmetic("minimum", left, right, _corners(min, left, right))


def maximum(left: Expr, right: Expr) -> Expr:
    if left.high <= right.low or right.high <= left.low:
        return right if left.high <= right.low else left
    return _arithmetic("maximum", left, right, _corners(max, left, right))


def total(terms: Iterable[Expr]) -> Expr:
    return reduce(add, terms, ZERO)


def at_least(amount: int, conditions: Iterable[Expr]) -> Expr:
    """That many of them hold. Counted in unary, which a solver follows far better than a sum."""
    reached = [TRUE, *[FALSE] * amount]
    for condition in conditions:
        reached[1:] = [or_(already, and_(fewer, condition)) for fewer, already in pairwise(reached)]
    return reached[-1]


def one_if(condition: Expr) -> Expr:
    return if_(condition, ONE, ZERO)


def _set(op: str, args: tuple[Expr, ...], mask: int, most: int) -> Expr:
    return _make(op, "set", args, 0, min(most, mask.bit_count()), mask) if mask else EMPTY


def union(*operands: Expr) -> Expr:
    fixed = mask = most = 0
    kept: dict[Expr, None] = {}
    for operand in operands:
        mask |= operand.mask
        most += operand.high
        if operand.op == "const":
            fixed |= operand.mask
        else:
            kept[operand] = None
    if mask == fixed:
        return card_set(fixed)
    args = (*kept, card_set(fixed)) if fixed else tuple(kept)
    return args[0] if len(args) == 1 else _set("union", args, mask, most)


def _is_part_of(part: Expr, whole: Expr) -> bool:
    while part is not whole and part.op in ("highest", "lowest", "minus", "intersection"):
        if part.op == "intersection" and part.args[1] is whole:
            return True
        part = part.args[0]
    return part is whole


def _is_table_of_constants(operand: Expr) -> bool:
    """A short chain of `if`s that picks a constant, as the cards of a suit are picked."""
    for _ in range(cards.NO_SUIT + 1):
        if operand.op != "if" or operand.args[1].op != "const":
            return False
        operand = operand.args[2]
        if operand.op == "const":
            return True
    return False


def _most_of_one_rank(operand: Expr, depth: int = 6) -> int:
    most = min(operand.high, max((operand.mask & level).bit_count() for level in cards.RANK_LEVELS))
    if most < 2 or not depth or operand.op not in ("if", "intersection", "minus"):
        return most
    parts = {"if": operand.args[1:], "intersection": operand.args, "minus": operand.args[:1]}[operand.op]
    bounds = [_most_of_one_rank(part, depth - 1) for part in parts]
    return min(most, max(bounds) if operand.op == "if" else min(bounds))


def intersection(left: Expr, right: Expr) -> Expr:
    if left.op == "const":
        left, right = right, left
    if left is right or (right.op == "const" and not left.mask & ~right.mask):
        return left
    if left.op == "const":
        return card_set(left.mask & right.mask)
    if _is_part_of(left, right):
        return left
    if right.op == "const" and _is_table_of_constants(left):
        return if_(left.args[0], *(intersection(branch, right) for branch in left.args[1:]))
    return _set("intersection", (left, right), left.mask & right.mask, min(left.high, right.high))


def minus(left: Expr, right: Expr) -> Expr:
    if left is right:
        return EMPTY
    if not left.mask & right.mask:
        return left
    if right.op == "const":
        return intersection(left, card_set(left.mask & ~right.mask))
    return _set("minus", (left, right), left.mask, left.high)


def some(operand: Expr) -> Expr:
    if operand.low or not operand.high:
        return truth(operand.low)
    if operand.op in ("highest", "lowest"):
        return some(operand.args[0])
    if _picks_constants(operand) or (operand.op == "if" and operand.args[2] is EMPTY):
        return if_(operand.args[0], some(operand.args[1]), some(operand.args[2]))
    return _make("some", "bool", (operand,))


def several(operand: Expr) -> Expr:
    if operand.low > 1 or operand.high < 2:
        return truth(operand.low > 1)
    return _make("several", "bool", (operand,))


def count(operand: Expr) -> Expr:
    if operand.low == operand.high:
        return number(operand.low)
    if _picks_constants(operand):
        return if_(operand.args[0], count(operand.args[1]), count(operand.args[2]))
    if operand.high == 1:
        return one_if(some(operand))
    return _make("count", "int", (operand,), operand.low, operand.high)


def _extreme(op: str, pick: Callable[[int], int], operand: Expr) -> Expr:
    if operand.op == "const":
        return card_set(pick(operand.mask))
    return operand if operand.high < 2 else _set(op, (operand,), operand.mask, _most_of_one_rank(operand))


def highest(operand: Expr) -> Expr:
    return _extreme("highest", cards.highest, operand)


def lowest(operand: Expr) -> Expr:
    return _extreme("lowest", cards.lowest, operand)


def meets(left: Expr, right: Expr) -> Expr:
    return some(intersection(left, right))


def within(left: Expr, right: Expr) -> Expr:
    return not_(some(minus(left, right)))


def disjoint(sets: Iterable[Expr]) -> Iterator[Expr]:
    so_far = EMPTY
    for one in sets:
        yield not_(meets(so_far, one))
        so_far = union(so_far, one)


def select(index: Expr, choices: Sequence[Expr], otherwise: Expr) -> Expr:
    """`choices[index]`, or `otherwise` where the index is outside them."""
    places = [place for place in range(len(choices)) if index.low <= place <= index.high]
    if places and len(places) == index.high - index.low + 1:
        otherwise = choices[places.pop()]
    for place in reversed(places):
        otherwise = if_(is_(index, place), choices[place], otherwise)
    return otherwise


def function(name: str, kind: Kind, low: int, high: int, mask: int) -> Expr:
    """Stands for a function of a generated engine, and has the bounds of its results."""
    return _make("function", kind, (), low, high, mask, name)


def call(callee: Expr, *args: Expr) -> Expr:
    """Only the engines' own lowering makes these, so no other back end meets one."""
    return _make("call", callee.kind, (callee, *args), callee.low, callee.high, callee.mask)


_NUMERIC = (equal, less, add, subtract, multiply, divide, remainder, minimum, maximum)
_OF_SETS = (union, intersection, minus, some, several, count, highest, lowest)
_ALL: tuple[Callable[..., Expr], ...] = (not_, and_, or_, if_, call, *_NUMERIC, *_OF_SETS)
BUILDERS = {builder.__name__.rstrip("_"): builder for builder in _ALL}


class Substitution:
    """Puts expressions in the place of variables. Each must stay within its variable's bounds."""

    def __init__(self, replacements: Mapping[Expr, Expr]) -> None:
        self._done = dict(replacements)

    def apply(self, expr: Expr) -> Expr:
        if (result := self._done.get(expr)) is not None or not expr.args:
            return result or expr
        op, args = expr.op, []
        if op == "if" and (condition := self.apply(expr.args[0])).op == "const":
            result = self.apply(expr.args[1 if condition is TRUE else 2])
        else:
            settling = FALSE if op == "and" else TRUE if op == "or" else None
            for arg in expr.args:
                if (result := self.apply(arg)) is settling:
                    break
                args.append(result)
            else:
                result = expr if tuple(args) == expr.args else BUILDERS[op](*args)
        assert result
        self._done[expr] = result
        return result


def constants(values: Mapping[Expr, int]) -> dict[Expr, Expr]:
    return {variable: constant(variable.kind, value) for variable, value in values.items()}


def fixing(values: Mapping[Expr, int]) -> Callable[[Expr], Expr]:
    """What is left of an expression once these variables have these values."""
    return Substitution(constants(values)).apply


def walk(
    roots: Iterable[Expr], seen: set[Expr] | None = None, args: Callable[[Expr], Sequence[Expr]] | None = None
) -> Iterator[Expr]:
    """Every expression under the roots once, each after its arguments."""
    seen = set() if seen is None else seen
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        expr, expanded = stack.pop()
        if expanded:
            yield expr
        elif expr not in seen:
            seen.add(expr)
            stack.append((expr, True))
            stack += [(arg, False) for arg in reversed(args(expr) if args else expr.args) if arg not in seen]


def variables(*roots: Expr) -> list[Expr]:
    return [expr for expr in walk(roots) if expr.op == "var"]
