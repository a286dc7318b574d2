"""Sums with common factors taken out. A solver is slow to see that doubling each term doubles the sum."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr, Substitution

_MOST_SPLITS = 32
_MOST_TRIES = 24
_MOST_PARTS = 2_000


def factored_total(terms: Sequence[Expr]) -> Expr:
    splits = _MOST_SPLITS

    @cache
    def total(*terms: Expr) -> Expr:
        nonlocal splits
        if factor := _common_factor(terms):
            return x.multiply(factor, total(*(one.args[one.args[0] is factor] for one in terms)))
        first, *others = (dict.fromkeys(_conditions(term)) for term in terms)
        shared = [one for one in first if splits and all(one in some for some in others)]
        for condition in shared[:_MOST_TRIES]:
            if _common_factor(then := [*map(Substitution({condition: TRUE}).apply, terms)]):
                splits -= 1
                otherwise = map(Substitution({condition: FALSE}).apply, terms)
                return x.if_(condition, total(*then), total(*otherwise))
        return _cancelled(terms) or x.total(terms)

    return total(*terms)


def _cancelled(terms: Sequence[Expr]) -> Expr | None:
    """The sum without what one term adds and another takes away, if there is any such thing."""
    amounts: Counter[Expr] = Counter()
    pending = [(term, 1) for term in terms]
    for _ in range(_MOST_PARTS):
        if not pending:
            left = (x.multiply(x.number(times), one) for one, times in amounts.items() if times)
            return x.total(left) if 0 in amounts.values() else None
        term, times = pending.pop()
        factor = next((one for one in term.args if one.op == "const"), None)
        if term.op in ("add", "subtract"):
            pending += zip(term.args, (times, times if term.op == "add" else -times), strict=True)
        elif term.op == "multiply" and factor:
            pending.append((term.args[term.args[0] is factor], times * factor.value))
        elif term is not ZERO:
            amounts[term] += times
    return None


def _common_factor(terms: Sequence[Expr]) -> Expr | None:
    factors = terms[0].args if all(term.op == "multiply" for term in terms) else ()
    return next((one for one in factors if all(one in term.args for term in terms)), None)


def _conditions(term: Expr) -> Iterator[Expr]:
    """Those under which the rule that gives this term is displaced, or stands."""
    while term.op == "if":
        condition, _, term = term.args
        yield condition
        for part in condition.args if condition.op == "and" else (condition,):
            if part.op == "not":
                yield from (part.args[0], *(part.args[0].args if part.args[0].op == "or" else ()))
