"""The value of an expression in every particle at once, each value with the particles that give it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log2

from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import BINARY, UNARY, Position
from yoromeki.ir.expr import EMPTY, Expr
from yoromeki.learning.particles import COUNT, EVERYONE, Particles

Votes = dict[int, int]
_OPERATIONS = BINARY | {"union": int.__or__}


class Poll:
    """Of these terms, in one position after another."""

    def __init__(self, particles: Particles, terms: Sequence[Expr]) -> None:
        self._particles = particles
        # For each expression that turns on the particle, its operands, the cheapest first.
        self._open: dict[Expr, Sequence[Expr]] = {}
        depths: dict[Expr, int] = {}
        for one in x.walk(terms):
            if (
                one in particles.masks
                or one in particles.values
                or any(arg in self._open for arg in one.args)
            ):
                depths[one] = 1 + max((depths.get(arg, 0) for arg in one.args), default=0)
                by_depth = sorted(one.args, key=lambda arg: depths.get(arg, 0))
                self._open[one] = by_depth if one.op in ("and", "or") else one.args
        self.at({})

    def at(self, values: Mapping[Expr, int]) -> "Poll":
        self._value, self._masks = Position(values).of, self._particles.masks
        self._truths: dict[Expr, int] = {}
        self._votes: dict[Expr, Votes] = {}
        return self

    def where(self, expr: Expr) -> int:
        if (found := self._truths.get(expr)) is not None:
            return found
        op, args = expr.op, self._open.get(expr)
        if args is None:
            found = EVERYONE if self._value(expr) else 0
        elif op == "and":
            found = EVERYONE
            for arg in args:
                if not (found := found & self.where(arg)):
                    break
        elif op == "or":
            found = 0
            for arg in args:
                if (found := found | self.where(arg)) == EVERYONE:
                    break
        elif op == "not":
            found = EVERYONE ^ self.where(args[0])
        else:
            found = self._masks[expr] if op == "var" else self._worked_out(expr).get(1, 0)
        self._truths[expr] = found
        return found

    def votes(self, expr: Expr) -> Votes:
        if expr not in self._open:
            return {self._value(expr): EVERYONE}
        if expr.kind == "bool":
            where = self.where(expr)
            return {value: who for value, who in ((1, where), (0, EVERYONE ^ where)) if who}
        if (found := self._votes.get(expr)) is None:
            found = self._votes[expr] = self._worked_out(expr)
        return found

    def _worked_out(self, expr: Expr) -> Votes:
        op, args = expr.op, expr.args
        found: Votes = defaultdict(int)
        if op == "var":
            return {one: self._masks.get(x.is_(expr, one), EVERYONE) for one in self._particles.values[expr]}
        if op == "if":
            if args[2] is EMPTY and not any(self.votes(args[1])):  # most rules name no card of a trick
                return {0: EVERYONE}
            where = self.where(args[0])
            for branch, within in ((args[1], where), (args[2], EVERYONE ^ where)):
                for value, who in self.votes(branch).items() if within else ():
                    if who := who & within:
                        found[value] |= who
        elif op in UNARY:
            for value, who in self.votes(args[0]).items():
                found[UNARY[op](value)] |= who
        else:
            found, operation = self.votes(args[0]), _OPERATIONS[op]
            for right in map(self.votes, args[1:]):
                left, found = found, defaultdict(int)
                for a, these in left.items():
                    for b, those in right.items():
                        if who := these & those:
                            found[operation(a, b)] |= who
        return found

    def camps(self, when: Expr, terms: Iterable[Expr]) -> list[int]:
        """The particles in which the condition holds, parted by what the terms come to."""
        camps = [where] if (where := self.where(when)) else []
        for term in terms if camps else ():
            camps = [both for camp in camps for who in self.votes(term).values() if (both := camp & who)]
        return camps


def information(camps: Iterable[int]) -> float:
    """In bits, that an answer is expected to give. A particle that is in no camp fits any answer."""
    shares = [camp.bit_count() / COUNT for camp in camps]
    return -sum(share * log2(min(1, share + 1 - sum(shares))) for share in shares)
