"""TypeScript's spelling. A card set is two small integers: spades and hearts, and all the rest."""

import json
from collections.abc import Collection, Sequence

from yoromeki import cards
from yoromeki.engines import naming
from yoromeki.engines.body import Binding, Body, Code, arithmetic, call, chain, comparison, number
from yoromeki.engines.facts import Fact
from yoromeki.engines.plan import Routine, Section, Write
from yoromeki.engines.writer import Writer
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr

_SPLIT = 2 * len(cards.RANKS)
_HALVES = ("_lo", "_hi")
_ARITHMETIC = {"add": "+", "subtract": "-", "multiply": "*"}
_FUNCTIONS = {"minimum": "Math.min", "maximum": "Math.max", "remainder": "remainder"}
_OF_BOTH_HALVES = ("several", "count", "highest", "lowest")
_TAKES = {"state": "s: State", "move": "s: State, m: Act", "given": "given: Given"}
_RETURNS = {"nothing": "void", "flag": "boolean", "number": "number"}
_RETURNS |= {"values": "number[]", "names": "string[]"}
_ZERO = number(0)


def _spelt(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_spelt, value))}]"
    return naming.literal(value, "\\u{{{:x}}}".format) if isinstance(value, str) else json.dumps(value)


def _type(expr: Expr) -> str:
    return "boolean" if expr.kind == "bool" else "number"


def _parts(expr: Expr) -> Sequence[str]:
    """The endings of the names that hold its value."""
    return _HALVES if expr.kind == "set" else ("",)


def _half(mask: int, part: str) -> int:
    return mask >> _SPLIT if part == "_hi" else mask & (1 << _SPLIT) - 1


def _function_name(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))


class TypeScriptWriter(Writer):
    suffix, comment_sign, tab, gap = "ts", "//", "  ", 1

    def constant(self, expr: Expr, part: str) -> Code:
        if expr.kind == "set":
            return Code(self.card_set(expr.mask) + part.upper()) if _half(expr.mask, part) else _ZERO
        return Code(_spelt(bool(expr.value))) if expr.kind == "bool" else number(expr.value)

    def fact_lines(self, fact: Fact) -> list[str]:
        exported = "export " * (fact.name in ("PLAYERS", "RULES"))
        start, value = f"{exported}const {fact.name}: {fact.typescript} = ", fact.value
        if isinstance(value, dict):
            pairs = [*map(_spelt, value.items())]
            return self.bracketed(start + "new Map([", pairs, "]);", packed="number" in fact.typescript)
        if isinstance(value, list | tuple):
            return self.bracketed(start + "[", [*map(_spelt, value)], "];", packed=isinstance(value, tuple))
        return [f"{start}{_spelt(value)};"]

    def set_constant(self, name: str, mask: int) -> str:
        halves = [f"{name}{part.upper()} = 0x{_half(mask, part):x}" for part in _HALVES if _half(mask, part)]
        return f"const {', '.join(halves)};"

    def table_constant(self, name: str, expr: Expr, values: Sequence[int]) -> list[str]:
        lines = []
        for part in _parts(expr):
            items = [self.constant(x.constant(expr.kind, value), part).text for value in values]
            start = f"const {name}{part.upper()}: {_type(expr)}[] = ["
            lines += self.bracketed(start, items, "];", packed=True)
        return lines

    def state_class(self) -> list[str]:
        plan = self.plan
        fields, starts, copies = [], [], []
        for name, first, value in self.initial_lists():
            for part in _parts(first):
                fields.append(f"{name}{part}: {_type(first)}[];")
                items = ", ".join([self.constant(value, part).text] * len(plan.lists[name])) if value else ""
                starts.append(f"this.{name}{part} = {f'[{items}]' if value else f'hands{part}.slice()'};")
                copies.append(f"twin.{name}{part} = this.{name}{part}.slice();")
        for one, name in self.fields.items():
            for part in _parts(one):
                start = self.constant(plan.initial[one], part).text if one in plan.initial else name + part
                fields.append(f"{name}{part}: {_type(one)};")
                starts.append(f"this.{name}{part} = {start};")
                copies.append(f"twin.{name}{part} = this.{name}{part};")
        members = [
            *fields,
            "",
            "constructor(hands_lo: number[], hands_hi: number[], kitty_lo: number, kitty_hi: number) {",
            *self.indented(starts),
            "}",
            "",
            "copy(): State {",
            *self.indented(["const twin = new State([], [], 0, 0);", *copies, "return twin;"]),
            "}",
        ]
        return ["class State {", *self.indented(members), "}"]

    def step_list(self) -> list[str]:
        steps = []
        for at in self.plan.locations:
            routines = self.plan.steps[at].routines if at in self.plan.steps else {}
            parts = ", ".join(f"{part}: {_function_name(one.name)}" for part, one in routines.items())
            steps.append(f"step({{ {parts} }})" if parts else "step({})")
        return self.bracketed("const STEPS: Step[] = [", steps, "];")

    def function(self, routine: Routine, section: Section) -> list[str]:
        name = _function_name(routine.name)
        head = f"function {name}({_TAKES[routine.takes]}): {_RETURNS[routine.returns]} {{"
        return [head, *self.indented(_Body(self, routine, section).lines()), "}"]


class _Body(Body):
    writer: TypeScriptWriter

    def written_twice(self, expr: Expr) -> Collection[Expr]:
        form = self.forms[expr]
        if form.op in ("highest", "lowest"):
            return (expr, *form.args)  # named, since each half reads both, and one is stored before the other
        return form.args[:1] if expr.kind == "set" and form.op in ("if", "item", "lookup") else ()

    def test(self, expr: Expr) -> Code:
        return self.code(expr, "")

    def _both(self, expr: Expr) -> list[Code]:
        return [self.code(expr, part) for part in _HALVES]

    def code(self, expr: Expr, part: str) -> Code:
        form = self.form(expr)
        if part and not _half(expr.mask, part):
            return _ZERO
        match form.op:
            case "local":
                return Code(form.name + part)
            case "const":
                return self.writer.constant(expr, part)
            case "var" if self.routine.takes == "given":
                given = Code(f"given[{_spelt(expr.name + part)}]")
                return comparison(given, ">", _ZERO) if expr.kind == "bool" else given
            case "var":
                return Code(self.variable(expr) + part)
            case "item":
                return Code(f"s.{form.name}{part}[{self.test(form.args[0]).text}]")
            case "lookup":
                table = self.writer.table(expr, form, self.labels.get(expr))
                (by,) = form.args
                index = call("bitLength", *self._both(by)) if by.kind == "set" else self.test(by)
                return Code(f"{table}{part.upper()}[{index.text}]")
            case "if":
                then, otherwise = (self.code(arg, part) for arg in form.args[1:])
                test = self.test(form.args[0])
                text = f"{test.at(Binding.OR)} ? {then.at(Binding.OR)} : {otherwise.text}"
                return Code(text, Binding.CHOICE)
            case "not" if self.form(form.args[0]).op == "less":
                left, right = map(self.test, self.form(form.args[0]).args)
                return comparison(left, ">=", right)
        if form.args[0].kind == "set":
            return self._of_sets(form.op, form.args, part)
        return self._of_values(form.op, [self.test(arg) for arg in form.args], form.args[0])

    def _of_sets(self, op: str, args: Sequence[Expr], part: str) -> Code:
        if op in _OF_BOTH_HALVES:
            return call(op + part[1:].title(), *self._both(args[0]))
        if op == "some":
            return comparison(_either(self._both(args[0])), ">", _ZERO)
        if op == "equal":
            halves = zip(*map(self._both, args), strict=True)
            return chain("&&", [call("equal", *pair) for pair in halves], Binding.AND)
        operands = [self.code(arg, part) for arg in args]
        if op == "minus":
            kept = [Code(f"~{operands[1].at(Binding.ATOM)}")] * (operands[1] != _ZERO)
            return chain("&", [operands[0], *kept], Binding.BITS)
        return _either(operands) if op == "union" else chain("&", operands, Binding.BITS)

    def _of_values(self, op: str, args: list[Code], first: Expr) -> Code:
        match op:
            case "not":
                return self.negated(args[0])
            case "and" | "or":
                return chain("&&" if op == "and" else "||", args, Binding[op.upper()])
            case "less":
                return comparison(args[0], "<", args[1])
            case "equal" if first.kind == "bool":
                return call("equal", *(call("Number", arg) for arg in args))
            case "equal":
                return comparison(Code(f"+{args[0].at(Binding.ATOM)}", Binding.SIGN), "===", args[1])
            case "divide":
                return call("Math.floor", arithmetic(args[0], "/", args[1]))
        if op in _FUNCTIONS:
            return call(_FUNCTIONS[op], *args)
        return arithmetic(args[0], _ARITHMETIC[op], args[1])

    def negated(self, code: Code) -> Code:
        return Code(f"!{code.at(Binding.SIGN)}", Binding.SIGN)

    def define(self, name: str, expr: Expr) -> list[str]:
        parts = _parts(expr)
        return [f"const {name}{part} = {self.code(expr, part).text};" for part in parts if _holds(expr, part)]

    def declare(self, name: str, expr: Expr) -> list[str]:
        return [f"let {', '.join(f'{name}{part}: {_type(expr)}' for part in _parts(expr))};"]

    def assign(self, name: str, expr: Expr) -> list[str]:
        return [f"{name}{part} = {self.code(expr, part).text};" for part in _parts(expr)]

    def store(self, write: Write) -> list[str]:
        form = self.forms[write.target]
        if not form.args:
            return self.assign(self.variable(write.target), write.value)
        index = self.test(form.args[0]).text
        codes = {part: self.code(write.value, part).text for part in _parts(write.value)}
        return [f"s.{form.name}{part}[{index}] = {code};" for part, code in codes.items()]

    def branch(self, test: Code, then: list[str], otherwise: list[str] | None = None) -> list[str]:
        indented = self.writer.indented
        lines = [f"if ({test.text}) {{", *indented(then)]
        if not otherwise:
            return [*lines, "}"]
        first, *rest = otherwise
        if first.startswith("if (") and all(line.startswith((" ", "}")) for line in rest):
            return [*lines, "} else " + first, *rest]
        return [*lines, "} else {", *indented(otherwise), "}"]

    def returning(self) -> list[str]:
        routine = self.routine
        if routine.returns in ("flag", "number"):
            return [f"return {self.test(routine.results[0]).text};"]
        if routine.returns == "names":
            pairs = zip(routine.names, map(self.test, routine.results), strict=True)
            items = [f"[{_spelt(name)}, {code.text}]" for name, code in pairs]
            return self.writer.bracketed("return chosen([", items, "]);")
        values = [
            (call("Number", self.test(result)) if result.kind == "bool" else self.code(result, part)).text
            for result in routine.results
            for part in _parts(result)
        ]
        return self.writer.bracketed("return [", values, "];")


def _holds(expr: Expr, part: str) -> bool:
    return not part or bool(_half(expr.mask, part))


def _either(operands: Sequence[Code]) -> Code:
    return chain("|", [one for one in operands if one != _ZERO] or [_ZERO], Binding.BITS)
