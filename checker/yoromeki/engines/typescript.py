"""TypeScript's spelling. A card set is a `Cards`, since no number holds 55 bits and a `bigint` is slow."""

import json
import textwrap
from collections.abc import Mapping
from typing import ClassVar

from yoromeki import cards
from yoromeki.engines import naming
from yoromeki.engines.code import Binding, Code, call, comparison
from yoromeki.engines.dialect import Dialect, Field
from yoromeki.engines.facts import Fact, Shape, Symbol
from yoromeki.engines.routines import Routine
from yoromeki.ir.expr import Expr

_TYPES = {"bool": "boolean", "int": "number", "set": "Cards"}
_WHOLES = {"state": "s: State", "move": "m: Act", "given": "given: bigint[]"}
_RETURNS = {"nothing": "void", "values": "bigint[]", "names": "string[]"}
_METHODS = {"union": "plus", "intersection": "within", "minus": "without"}
_SHAPES: dict[Shape, str] = {
    "number": "number",
    "flag": "boolean",
    "text": "string",
    "numbers": "number[]",
    "flags": "boolean[]",
    "texts": "string[]",
    "places": "Map<string, number>",
    "sentences": "Map<string, string>",
    "sayings": "[string, string, string, number, number][]",
    "failures": "[number, string, string][]",
    "rows": "Circuit",
    "inputs": "Input[]",
    "requests": "Asking[]",
}


def _spelt(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, Symbol):
        return value if value.isupper() else f"_{value}"
    return naming.literal(value, "\\u{{{:x}}}".format) if isinstance(value, str) else json.dumps(value)


def _method(owner: Code, name: str, *args: Code) -> Code:
    return call(f"{owner.at(Binding.ATOM)}.{name}", *args)


class TypeScript(Dialect):
    suffix = "ts"
    updating: ClassVar[Mapping[str, str]] = {"add": "+=", "subtract": "-="}
    helpers: ClassVar[Mapping[str, str]] = {
        "minimum": "Math.min",
        "maximum": "Math.max",
        "divide": "_quotient",
        "remainder": "_remainder",
    }

    def compared(self, left: Code, sign: str, right: Code, like: Expr, *, again: bool) -> Code:
        if sign not in ("==", "!="):
            return comparison(left, sign, right)
        if like.kind == "set":
            return (
                _method(left, "equals", right)
                if sign == "=="
                else self.negated(_method(left, "equals", right))
            )
        # The compiler would narrow a value to a constant, and then refuse to compare it with another.
        if like.kind == "bool":
            left, right = call("Number", left), call("Number", right)
        elif again and not right.text.isupper():
            left = Code(f"+{left.at(Binding.ATOM)}", Binding.SIGN)
        return comparison(left, sign + "=", right)

    def of_sets(self, op: str, args: list[Code]) -> Code:
        code = args[0] if args[1:] else _method(args[0], op)
        for other in args[1:]:
            code = _method(code, _METHODS.get(op, op), other)
        return code

    def meeting(self, sets: list[Code], *, holds: bool, is_test: bool) -> Code:
        code = _method(sets[0], "meets" if sets[1:] else "any", *sets[1:])
        return code if holds else self.negated(code)

    def place(self, card: Code) -> Code:
        return _method(card, "length")

    def given(self, place: int, like: Expr) -> Code:
        return call(
            {"bool": "Boolean", "int": "Number", "set": "Cards.fromBits"}[like.kind], Code(f"given[{place}]")
        )

    def define(self, name: str, like: Expr, code: Code, *, changes: bool = False) -> list[str]:
        # Without its type, a choice between two numbers would be narrowed to them.
        return self.store(f"{'let' if changes else 'const'} {name}{': number' * (like.kind == 'int')}", code)

    def for_each_seat(self, name: str, lines: list[str]) -> list[str]:
        return [f"for (let {name} = 0; {name} < PLAYERS; {name}++) {{", *self.indented(lines), "}"]

    def listing(self, results: list[tuple[Expr, Code]]) -> list[str]:
        values = (
            _method(code, "bits") if like.kind == "set" else call("BigInt", code) for like, code in results
        )
        return self.bracketed("return [", [one.text for one in values], "];")

    def naming(self, rules: list[tuple[str, Code]]) -> list[str]:
        return self.bracketed(
            "return _chosen([", [f"[{_spelt(name)}, {code.text}]" for name, code in rules], "]);"
        )

    def function(self, name: str, routine: Routine, names: Mapping[Expr, str], lines: list[str]) -> list[str]:
        takes = (
            f"{names[one]}: {_TYPES[one.kind]}" if isinstance(one, Expr) else _WHOLES[one]
            for one in routine.takes
        )
        returns = _RETURNS.get(routine.returns) or _TYPES[routine.results[0].kind]
        return [f"function {name}({', '.join(takes)}): {returns} {{", *self.indented(lines), "}"]

    def cards(self, name: str, mask: int) -> list[str]:
        lines = textwrap.wrap(" ".join(cards.codes(mask)), 80)
        return self.bracketed(f"const {name} = Cards.named(", [*map(_spelt, lines)], ");")

    def constant(self, name: str, like: Expr, code: Code) -> list[str]:
        return self.define(name, like, code)

    def table(self, name: str, like: Expr, items: list[str]) -> list[str]:
        return self.bracketed(f"const {name}: {_TYPES[like.kind]}[] = [", items, "];", packed=True)

    def fact(self, fact: Fact) -> list[str]:
        exported = "export " * (fact.name in ("PLAYERS", "RULES"))
        start, value = f"{exported}const {fact.name}: {_SHAPES[fact.shape]} = ", fact.value
        if isinstance(value, dict):
            pairs = [*map(_spelt, value.items())]
            return self.bracketed(start + "new Map([", pairs, "]);", packed=fact.shape == "places")
        if isinstance(value, list | tuple):
            packed = isinstance(value, tuple) or fact.shape == "rows"
            return self.bracketed(start + "[", [*map(_spelt, value)], "];", packed=packed)
        return [f"{start}{_spelt(value)};"]

    def state(self, fields: list[Field]) -> list[str]:
        declared, starts, copies = [], [], []
        for name, like, size, start in fields:
            first = (
                (f"[{', '.join([start] * size)}]" if start else "hands.slice()") if size else start or name
            )
            declared.append(f"declare {name}: {_TYPES[like.kind]}{'[]' if size else ''};")
            starts.append(f"this.{name} = {first};")
            copies.append(f"twin.{name} = this.{name}{'.slice()' if size else ''};")
        members = [
            *declared,
            "",
            "constructor(hands: Cards[], kitty: Cards) {",
            *self.indented(starts),
            "}",
            "",
            "copy(): State {",
            *self.indented(["const twin = new State(this.hands, this.kitty);", *copies, "return twin;"]),
            "}",
        ]
        return ["class State {", *self.indented(members), "}"]

    def steps(self, steps: list[tuple[str, dict[str, str]]]) -> list[str]:
        listed = (", ".join(f"{part}: {name}" for part, name in parts.items()) for _, parts in steps)
        return self.bracketed(
            "const STEPS: Step[] = [", [f"step({{ {one} }})" if one else "step({})" for one in listed], "];"
        )
