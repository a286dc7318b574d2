"""Sums with common factors taken out. A solver is slow to see that doubling each term doubles the sum."""

from collections.abc import Iterator, Sequence

from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution

_MOST_SPLITS = 4  # in a row. Each may double the size.
_MOST_TRIES = 24


def factored_total(terms: Sequence[Expr], splits: int = _MOST_SPLITS) -> Expr:
    if factor := _common_factor(terms):
        return x.multiply(factor, factored_total([one.args[one.args[0] is factor] for one in terms], splits))
    first, *others = (dict.fromkeys(_conditions(term)) for term in terms)
    shared = [one for one in first if splits and all(one in some for some in others)]
    for condition in shared[:_MOST_TRIES]:
        if _common_factor(then := [*map(Substitution({condition: TRUE}).apply, terms)]):
            otherwise = [*map(Substitution({condition: FALSE}).apply, terms)]
            return x.if_(condition, factored_total(then, splits - 1), factored_total(otherwise, splits - 1))
    return x.total(terms)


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
