"""How far a position is from meeting a condition, as a number that a local search can bring down."""

from collections.abc import Callable
from functools import cache, reduce

from yoromeki.ir import expr as x
from yoromeki.ir.expr import ONE, ZERO, Expr

_NEVER = x.number(1_000_000)


def distance(condition: Expr, weight: Callable[[Expr], Expr]) -> Expr:
    """Zero just where it holds. `weight` gives each inequality's gap a positive factor."""

    @cache
    def to(term: Expr, wanted: bool) -> Expr:
        op, args = term.op, term.args
        if op == "const":
            return ZERO if term.value == wanted else _NEVER
        if op == "not":
            return to(args[0], not wanted)
        if op in ("and", "or"):
            return reduce(x.add if (op == "and") == wanted else x.minimum, (to(arg, wanted) for arg in args))
        if op == "if":
            return either(args[0], to(args[1], wanted), to(args[2], wanted))
        if op == "less":
            gap = x.add(x.subtract(*args), ONE) if wanted else x.subtract(args[1], args[0])
            return x.multiply(weight(term), x.maximum(gap, ZERO))
        if op == "equal" and args[1].op == "const" and args[0].op == "if":
            choice, *branches = args[0].args
            return either(choice, *(to(x.equal(one, args[1]), wanted) for one in branches))
        if op == "equal" and args[0].kind == "bool":
            return either(args[0], to(args[1], wanted), to(args[1], not wanted))
        is_any = op == "equal" and not wanted and args[1] is ZERO and args[0].op == "add"
        if is_any and not any(part.low for part in args[0].args):
            return x.minimum(*(to(x.is_(part, 0), False) for part in args[0].args))
        if op == "equal" and wanted and args[0].kind == "int":
            return x.maximum(x.subtract(*args), x.subtract(args[1], args[0]))
        if op == "equal" and wanted and args[0].kind == "set":
            return x.count(x.union(x.minus(*args), x.minus(args[1], args[0])))
        if op == "some" and not wanted:
            return x.count(args[0])
        return x.one_if(x.not_(term) if wanted else term)

    def either(choice: Expr, then: Expr, otherwise: Expr) -> Expr:
        return x.minimum(x.add(to(choice, True), then), x.add(to(choice, False), otherwise))

    return to(condition, True)
