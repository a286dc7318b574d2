"""System expressions as standard SMT-LIB over bit-vectors.

A card set has a bit for each card. An integer is signed and as wide as its bounds need, so nothing wraps.
"""

from collections.abc import Iterable

from yoromeki import cards
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr

_BITS = len(cards.CODES)
_RANKS = len(cards.RANKS)
_SUITED = _RANKS * cards.NO_SUIT
_SAME_WIDTH = {"add": "bvadd", "subtract": "bvsub", "multiply": "bvmul"}


def width(expr: Expr) -> int:
    return _BITS if expr.kind == "set" else max(expr.high, ~expr.low, 0).bit_length() + 1


def _bits(value: int, size: int) -> str:
    return f"(_ bv{value % (1 << size)} {size})"


def _extract(term: str, high: int, low: int) -> str:
    return f"((_ extract {high} {low}) {term})"


def _resized(term: str, old: int, new: int) -> str:
    if new > old:
        return f"((_ sign_extend {new - old}) {term})"
    return term if new == old else _extract(term, new - 1, 0)


def _sort(expr: Expr) -> str:
    return "Bool" if expr.kind == "bool" else f"(_ BitVec {width(expr)})"


class Script:
    """Names each expression once. `take` hands over the commands that are new since the last call."""

    def __init__(self) -> None:
        self._names: dict[Expr, str] = {}
        self._seen: set[Expr] = set()
        self._lines: list[str] = []
        self.declared: dict[Expr, str] = {}

    def take(self) -> str:
        text, self._lines = "\n".join(self._lines), []
        return text

    def assert_(self, fact: Expr) -> None:
        self._lines.append(f"(assert {self.name(fact)})")

    def literal(self, condition: Expr) -> str:
        """A constant that equals the condition, for use as an assumption."""
        name = self.name(condition)
        literal = f"a{len(self._names)}_{name}"
        self._lines.append(f"(declare-const {literal} Bool)\n(assert (= {literal} {name}))")
        return literal

    def name(self, root: Expr) -> str:
        for expr in x.walk([root], self._seen):
            if expr.op == "const":
                boolean = "true" if expr.low else "false"
                self._names[expr] = boolean if expr.kind == "bool" else _bits(expr.value, width(expr))
            elif expr.op == "var":
                self._names[expr] = self._declare(expr)
            else:
                name = self._names[expr] = f"e{len(self._names)}"
                self._lines.append(self._definition(name, expr))
        return self._names[root]

    def _definition(self, name: str, expr: Expr) -> str:
        # z3 expands a defined name anew wherever it is used. Declared ones keep each later question small.
        if expr.kind == "bool" and expr.op != "not":
            return f"(declare-const {name} Bool)\n(assert (= {name} {self._term(expr)}))"
        return f"(define-fun {name} () {_sort(expr)} {self._term(expr)})"

    def _declare(self, variable: Expr) -> str:
        readable = "".join(char if char.isascii() and char.isalnum() else "_" for char in variable.name)
        name = self.declared[variable] = f"v{len(self._names)}_{readable[:60]}"
        lines, size = self._lines, width(variable)
        lines.append(f"(declare-const {name} {_sort(variable)})")
        if variable.kind == "int":
            lines.append(f"(assert (bvsle {_bits(variable.low, size)} {name}))")
            lines.append(f"(assert (bvsle {name} {_bits(variable.high, size)}))")
        if variable.kind == "set":
            lines.append(f"(assert (= (bvand {name} {_bits(~variable.mask, size)}) {_bits(0, size)}))")
            if variable.high == 1:
                lines.append(f"(assert (not {_several(name)}))")
        return name

    def _at(self, expr: Expr, size: int) -> str:
        if expr.kind != "int":
            return self._names[expr]
        return _bits(expr.low, size) if expr.op == "const" else _resized(self._names[expr], width(expr), size)

    def _term(self, expr: Expr) -> str:
        op, args, size = expr.op, expr.args, width(expr)
        names = [self._names[arg] for arg in args]
        match op:
            case "not" | "and" | "or":
                return f"({op} {' '.join(names)})"
            case "if":
                return f"(ite {names[0]} {self._at(args[1], size)} {self._at(args[2], size)})"
            case "union":
                return f"(bvor {' '.join(names)})"
            case "intersection":
                return f"(bvand {names[0]} {names[1]})"
            case "minus":
                return f"(bvand {names[0]} (bvnot {names[1]}))"
            case "some":
                return f"(or {' '.join(map(_holds_any, _rows(names[0])))})"
            case "several":
                return _several(names[0])
            case "count":
                return _count(names[0], args[0].mask, size)
            case "highest" | "lowest":
                return _extreme(names[0], highest=op == "highest")
            case "add" | "subtract" | "multiply":
                # The result fits its own width, so arithmetic modulo that width is exact.
                return f"({_SAME_WIDTH[op]} {self._at(args[0], size)} {self._at(args[1], size)})"
        wide = max(map(width, args)) + 2 * (op in ("divide", "remainder"))
        left, right = (self._at(arg, wide) for arg in args)
        if op in ("equal", "less"):
            return f"({'=' if op == 'equal' else 'bvslt'} {left} {right})"
        terms = {
            "minimum": f"(ite (bvslt {left} {right}) {left} {right})",
            "maximum": f"(ite (bvslt {left} {right}) {right} {left})",
            "remainder": f"(bvsmod {left} {right})",
            "divide": f"(bvsdiv (bvsub {left} (bvsmod {left} {right})) {right})",
        }
        return _resized(terms[op], wide, size)


def _rows(name: str) -> list[str]:
    """The set suit by suit, and then its jokers."""
    jokers = f"((_ zero_extend {_RANKS - (_BITS - _SUITED)}) {_extract(name, _BITS - 1, _SUITED)})"
    return [*(_extract(name, low + _RANKS - 1, low) for low in range(0, _SUITED, _RANKS)), jokers]


def _holds_any(row: str) -> str:
    return f"(not (= {row} {_bits(0, _RANKS)}))"


def _two_of(conditions: list[str]) -> str:
    step = "(let ((one (or one {0})) (two (or two (and one {0})))) ".format
    steps = "".join(map(step, conditions[1:]))
    return f"(let ((one {conditions[0]}) (two false)) {steps}two{')' * len(conditions)}"


def _several(name: str) -> str:
    """Two cards differ in suit or in rank."""
    rows = _rows(name)
    ranks = [f"(= {_extract('ranks', rank, rank)} #b1)" for rank in range(_RANKS)]
    two_ranks = f"(let ((ranks (bvor {' '.join(rows)}))) {_two_of(ranks)})"
    return f"(or {_two_of([*map(_holds_any, rows)])} {two_ranks})"


def _count(name: str, mask: int, size: int) -> str:
    def adder(indexes: list[int]) -> tuple[str, int]:
        if len(indexes) == 1:
            return _extract(name, indexes[0], indexes[0]), 1
        bits = len(indexes).bit_length()
        halves = (adder(indexes[: len(indexes) // 2]), adder(indexes[len(indexes) // 2 :]))
        return f"(bvadd {' '.join(f'((_ zero_extend {bits - old}) {term})' for term, old in halves)})", bits

    term, bits = adder([index for index in range(_BITS) if mask >> index & 1])
    return _resized(f"((_ zero_extend 1) {term})", bits + 1, size)


def _extreme(name: str, *, highest: bool) -> str:
    """Smears the ranks present towards the losing end, and keeps the one that nothing reached."""
    lows = range(0, _RANKS * cards.NO_SUIT, _RANKS)
    suits = " ".join(_extract(name, low + _RANKS - 1, low) for low in lows)
    shift, jokers = "bvlshr" if highest else "bvshl", _BITS - _SUITED
    beaten = f"(bvor {' '.join(f'({shift} ranks {_bits(by, _RANKS)})' for by in range(1, _RANKS))})"
    keep = f"((_ repeat {cards.NO_SUIT}) (bvnot {beaten}))"
    only_jokers = f"(concat {_bits(-1, jokers)} {_bits(0, _SUITED)})"
    if highest:
        jokers_win = f"(= ranks {_bits(0, _RANKS)})"
    else:
        jokers_win = f"(not (= {_extract(name, _BITS - 1, _SUITED)} {_bits(0, jokers)}))"
    kept = f"(ite {jokers_win} {only_jokers} (concat {_bits(0, jokers)} {keep}))"
    return f"(let ((ranks (bvor {suits}))) (bvand {name} {kept}))"


def unsatisfiable(assertions: Iterable[Expr], comment: str) -> str:
    """A whole script, to which a solver should answer `unsat`."""
    script = Script()
    for assertion in assertions:
        script.assert_(assertion)
    return f"; {comment}\n(set-logic QF_BV)\n{script.take()}\n(check-sat)\n"
