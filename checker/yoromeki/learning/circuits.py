"""A fact about the options as a Boolean circuit, which tests every particle in one pass."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product

from yoromeki import cards
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import BINARY
from yoromeki.ir.expr import FALSE, TRUE, Expr

Masks = dict[Expr, int]  # for each input of the circuits, the particles in which it is true
_GATES = {"and": " & ", "or": " | "}


class Circuit:
    def __init__(self, gates: Expr, everyone: int) -> None:
        scope: dict[str, object] = {"everyone": everyone}
        names, lines = {TRUE: "everyone", FALSE: "0"}, ["def holds(masks):"]
        self.inputs: list[Expr] = []
        for index, one in enumerate(x.walk([gates], {TRUE, FALSE}, _wires)):
            parts, names[one] = [names[arg] for arg in _wires(one)], f"e{index}"
            if not parts:
                scope[f"k{index}"] = one
                self.inputs.append(one)
            gate = _GATES[one.op].join(parts) if one.op in _GATES else parts and f"{parts[0]} ^ everyone"
            lines.append(f" e{index} = {gate or f'masks[k{index}]'}")
        exec("\n".join([*lines, f" return {names[gates]}"]), scope)
        self.holds: Callable[[Masks], int] = scope["holds"]  # type: ignore[assignment]


def _wires(gate: Expr) -> Sequence[Expr]:
    return gate.args if gate.op in (*_GATES, "not") else ()


class Blaster:
    """Leaves only `and`, `or` and `not`, over flags and over `setting == value` for the values given."""

    def __init__(self, values: Mapping[Expr, Sequence[int]]) -> None:
        self._values = values
        self.gates, self._cases, self._holds = cache(self._gates), cache(self._number), cache(self._member)

    def _gates(self, expr: Expr) -> Expr:
        op, args = expr.op, expr.args
        if not args or op in (*_GATES, "not"):
            return x.BUILDERS[op](*map(self.gates, args)) if args else expr
        if op == "if":
            return _either(*map(self.gates, args))
        if op in ("some", "several"):
            members = [self._holds(args[0], card) for card in cards.each_card(args[0].mask)]
            return x.or_(*members) if op == "some" else x.at_least(2, members)
        if args[0].kind == "bool":
            return _same(*map(self.gates, args))
        if args[0].kind == "set":
            among = cards.each_card(args[0].mask | args[1].mask)
            return x.and_(*(_same(*(self._holds(side, card) for side in args)) for card in among))
        return self._combined(op, *map(self._cases, args)).get(1, FALSE)

    def _number(self, expr: Expr) -> dict[int, Expr]:
        op, args = expr.op, expr.args
        if op == "const":
            return {expr.value: TRUE}
        if op == "var":
            return {value: x.is_(expr, value) for value in self._values[expr]}
        if op == "if":
            when, then, otherwise = self.gates(args[0]), self._cases(args[1]), self._cases(args[2])
            values = then | otherwise
            return {one: _either(when, then.get(one, FALSE), otherwise.get(one, FALSE)) for one in values}
        if op == "count":
            total = {0: TRUE}
            for held in (self._holds(args[0], card) for card in cards.each_card(args[0].mask)):
                total = self._combined("add", total, {1: held, 0: x.not_(held)})
            return total
        return self._combined(op, *map(self._cases, args))

    def _combined(self, op: str, left: dict[int, Expr], right: dict[int, Expr]) -> dict[int, Expr]:
        ways = defaultdict(list)
        for a, b in product(left, right):
            if (both := x.and_(left[a], right[b])) is not FALSE:
                ways[int(BINARY[op](a, b))].append(both)
        return {value: x.or_(*some) for value, some in ways.items()}

    def _member(self, expr: Expr, card: int) -> Expr:
        op, args = expr.op, expr.args
        if op == "const" or not card & expr.mask:
            return x.truth(card & expr.mask)
        if op == "if":
            return _either(self.gates(args[0]), self._holds(args[1], card), self._holds(args[2], card))
        first, *rest = (self._holds(arg, card) for arg in args)
        if op in ("highest", "lowest"):
            pick = getattr(cards, op)
            rest = [
                self._holds(args[0], one)
                for one in cards.each_card(args[0].mask)
                if not pick(one | card) & card
            ]
        if op in ("union", "intersection"):
            return (x.or_ if op == "union" else x.and_)(first, *rest)
        return x.and_(first, *map(x.not_, rest))


def _either(when: Expr, then: Expr, otherwise: Expr) -> Expr:
    return then if then is otherwise else x.or_(x.and_(when, then), x.and_(x.not_(when), otherwise))


def _same(one: Expr, other: Expr) -> Expr:
    return _either(one, other, x.not_(other))
