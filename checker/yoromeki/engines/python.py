"""Python's spelling. A card set is an integer."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import ClassVar

from yoromeki import cards
from yoromeki.engines import naming
from yoromeki.engines.code import Binding, Code, arithmetic, bitwise, call, chain, choice, comparison
from yoromeki.engines.dialect import Dialect, Field
from yoromeki.engines.facts import Fact, Shape, Symbol
from yoromeki.engines.routines import Routine
from yoromeki.ir.expr import Expr

_WHOLES = {"state": "s: _State", "move": "m: _Act", "given": "given: list[int]"}
_RETURNS = {"nothing": "None", "values": "list[int]", "names": "list[str]"}
_SHAPES: dict[Shape, str] = {
    "number": "int",
    "flag": "bool",
    "text": "str",
    "numbers": "tuple[int, ...]",
    "flags": "tuple[bool, ...]",
    "texts": "tuple[str, ...]",
    "places": "dict[str, int]",
    "sentences": "dict[str, str]",
    "sayings": "list[tuple[str, str, str, int, int]]",
    "failures": "list[tuple[int, str, str]]",
    "rows": "_Circuit",
    "inputs": "list[_Input]",
    "requests": "list[_Request]",
}


def _spelt(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelt, value))})"
    if isinstance(value, Symbol):
        return value if value.isupper() else f"_{value}"
    return naming.literal(value, "\\U{:08x}".format) if isinstance(value, str) else repr(value)


def _type(expr: Expr) -> str:
    return "bool" if expr.kind == "bool" else "int"


class Python(Dialect):
    suffix, comment_sign, tab, end, gap = "py", "#", "    ", "", 2
    has_or = has_aliases = True
    signs: ClassVar[Mapping[str, str]] = {"and": "and", "or": "or"}
    truths = ("False", "True")
    helpers: ClassVar[Mapping[str, str]] = {"minimum": "min", "maximum": "max"}

    def branch(self, test: Code, lines: list[str]) -> list[str]:
        return [*self.statement("if ", test, ":"), *self.indented(lines)]

    def choice(self, test: Code, then: Code, otherwise: Code) -> Code:
        return choice(f"{then.at(Binding.OR)} if {test.at(Binding.OR)}", "else", otherwise)

    def negated(self, code: Code) -> Code:
        return Code(f"not {code.at(Binding.BITS)}", Binding.NOT)

    def of_numbers(self, op: str, args: list[Code], exprs: Sequence[Expr]) -> Code:
        return arithmetic(args[0], "//", args[1]) if op == "divide" else super().of_numbers(op, args, exprs)

    def of_sets(self, op: str, args: list[Code]) -> Code:
        if op == "otherwise":
            return chain("or", args, Binding.OR)
        if op == "count":
            return Code(f"{args[0].at(Binding.ATOM)}.bit_count()")
        return bitwise(op, args) if args[1:] else call(f"_{op}", *args)

    def meeting(self, sets: list[Code], *, holds: bool, is_test: bool) -> Code:
        common = bitwise("intersection", sets) if sets[1:] else sets[0]
        return (
            self.negated(common)
            if not holds
            else common
            if is_test
            else comparison(common, "!=", Code("NO_CARDS"))
        )

    def place(self, card: Code) -> Code:
        return Code(f"{card.at(Binding.ATOM)}.bit_length()")

    def given(self, place: int, like: Expr) -> Code:
        return Code(f"bool(given[{place}])" if like.kind == "bool" else f"given[{place}]")

    def define(self, name: str, like: Expr, code: Code, *, changes: bool = False) -> list[str]:
        return self.store(name, code)

    def for_each_seat(self, name: str, lines: list[str]) -> list[str]:
        return [f"for {name} in range(PLAYERS):", *self.indented(lines)]

    def listing(self, results: list[tuple[Expr, Code]]) -> list[str]:
        return self.bracketed("return [", [code.text for _, code in results], "]")

    def naming(self, rules: list[tuple[str, Code]]) -> list[str]:
        return self.bracketed(
            "return _chosen([", [f"({_spelt(name)}, {code.text})" for name, code in rules], "])"
        )

    def function(self, name: str, routine: Routine, names: Mapping[Expr, str], lines: list[str]) -> list[str]:
        takes = (
            f"{names[one]}: {_type(one)}" if isinstance(one, Expr) else _WHOLES[one] for one in routine.takes
        )
        returns = _RETURNS.get(routine.returns) or _type(routine.results[0])
        return [f"def {name}({', '.join(takes)}) -> {returns}:", *self.indented(lines or ["pass"])]

    def cards(self, name: str, mask: int) -> list[str]:
        lines = textwrap.wrap(" ".join(cards.codes(mask)), 80)
        return self.bracketed(f"{name} = _cards(", [*map(_spelt, lines)], ")")

    def constant(self, name: str, like: Expr, code: Code) -> list[str]:
        return self.store(name, code)

    def table(self, name: str, like: Expr, items: list[str]) -> list[str]:
        return self.bracketed(f"{name}: tuple[{_type(like)}, ...] = (", items, ")", packed=True)

    def fact(self, fact: Fact) -> list[str]:
        start, value = f"{fact.name}: {_SHAPES[fact.shape]} = ", fact.value
        if isinstance(value, dict):
            pairs = [f"{_spelt(key)}: {_spelt(one)}" for key, one in value.items()]
            return self.bracketed(start + "{", pairs, "}", packed=fact.shape == "places")
        if isinstance(value, list):
            return self.bracketed(start + "[", [*map(_spelt, value)], "]", packed=fact.shape == "rows")
        if isinstance(value, tuple) and len(value) != 1:
            return self.bracketed(start + "(", [*map(_spelt, value)], ")", packed=True)
        return [start + (f"({_spelt(value[0])},)" if isinstance(value, tuple) else _spelt(value))]

    def state(self, fields: list[Field]) -> list[str]:
        starts, copies = [], []
        for name, like, size, start in fields:
            first = (f"[{start}] * {size}" if start else "hands[:]") if size else start or name
            starts.append(f"self.{name}: {f'list[{_type(like)}]' if size else _type(like)} = {first}")
            copies.append(f"twin.{name} = self.{name}{'[:]' if size else ''}")
        members = [
            *self.bracketed("__slots__ = (", sorted(_spelt(one.name) for one in fields), ")", packed=True),
            "",
            "def __init__(self, hands: list[int], kitty: int) -> None:",
            *self.indented(starts),
            "",
            "def copy(self) -> _State:",
            *self.indented(["twin = _State.__new__(_State)", *copies, "return twin"]),
        ]
        return ["class _State:", *self.indented(members)]

    def steps(self, steps: list[tuple[str, dict[str, str]]]) -> list[str]:
        items = [
            f"_Step({', '.join(f'{part}={name}' for part, name in parts.items())})" for _, parts in steps
        ]
        return self.bracketed("STEPS = (", items, ")")
