"""Python's spelling. A card set is an integer."""

from collections.abc import Collection, Sequence

from yoromeki.engines import naming
from yoromeki.engines.body import Binding, Body, Code, arithmetic, call, chain, comparison, number
from yoromeki.engines.facts import Fact
from yoromeki.engines.plan import Routine, Section, Write
from yoromeki.engines.specialise import is_inside
from yoromeki.engines.writer import Writer
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr

_ARITHMETIC = {"add": "+", "subtract": "-", "multiply": "*", "divide": "//", "remainder": "%"}
_COMPARISONS = {"equal": ("!=", "=="), "less": (">=", "<")}
_TAKES = {"state": "s: _State", "move": "s: _State, m: _Act", "given": "given: dict[str, int]"}
_RETURNS = {"nothing": "None", "flag": "bool", "number": "int", "values": "list[int]", "names": "list[str]"}


def _spelt(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelt, value))})"
    return naming.literal(value, "\\U{:08x}".format) if isinstance(value, str) else repr(value)


def _type(expr: Expr) -> str:
    return "bool" if expr.kind == "bool" else "int"


class PythonWriter(Writer):
    suffix, comment_sign, tab, gap = "py", "#", "    ", 2

    def constant(self, expr: Expr) -> Code:
        if expr.kind == "bool":
            return Code(str(bool(expr.value)))
        return Code(self.card_set(expr.mask)) if expr.mask else number(expr.value)

    def fact_lines(self, fact: Fact) -> list[str]:
        start, value = f"{fact.name}: {fact.python} = ", fact.value
        if isinstance(value, dict):
            pairs = [f"{_spelt(key)}: {_spelt(one)}" for key, one in value.items()]
            return self.bracketed(start + "{", pairs, "}", packed="int" in fact.python)
        if isinstance(value, list):
            return self.bracketed(start + "[", [*map(_spelt, value)], "]")
        if isinstance(value, tuple) and len(value) != 1:
            return self.bracketed(start + "(", [*map(_spelt, value)], ")", packed=True)
        return [start + (f"({_spelt(value[0])},)" if isinstance(value, tuple) else _spelt(value))]

    def set_constant(self, name: str, mask: int) -> str:
        return f"{name} = 0x{mask:X}"

    def table_constant(self, name: str, expr: Expr, values: Sequence[int]) -> list[str]:
        items = [self.constant(x.constant(expr.kind, value)).text for value in values]
        return self.bracketed(f"{name}: tuple[{_type(expr)}, ...] = (", items, ")", packed=True)

    def state_class(self) -> list[str]:
        plan = self.plan
        starts = ["self.kitty: int = kitty"]
        for name, first, value in self.initial_lists():
            start = f"[{self.constant(value).text}] * {len(plan.lists[name])}" if value else "hands[:]"
            starts.append(f"self.{name}: list[{_type(first)}] = {start}")
        for one, initial in plan.initial.items():
            starts.append(f"self.{self.fields[one]}: {_type(one)} = {self.constant(initial).text}")
        copies = [f"twin.{name} = self.{name}[:]" for name in plan.lists]
        copies += [f"twin.{name} = self.{name}" for name in self.fields.values()]
        slots = [_spelt(name) for name in sorted([*plan.lists, *self.fields.values()])]
        members = [
            *self.bracketed("__slots__ = (", slots, ")", packed=True),
            "",
            "def __init__(self, hands: list[int], kitty: int) -> None:",
            *self.indented(starts),
            "",
            "def copy(self) -> _State:",
            *self.indented(["twin = _State.__new__(_State)", *copies, "return twin"]),
        ]
        return ["class _State:", *self.indented(members)]

    def step_list(self) -> list[str]:
        steps = []
        for at in self.plan.locations:
            routines = self.plan.steps[at].routines if at in self.plan.steps else {}
            steps.append(f"_Step({', '.join(f'{part}=_{one.name}' for part, one in routines.items())})")
        return self.bracketed("STEPS = (", steps, ")")

    def function(self, routine: Routine, section: Section) -> list[str]:
        head = f"def _{routine.name}({_TAKES[routine.takes]}) -> {_RETURNS[routine.returns]}:"
        return [head, *self.indented(_Body(self, routine, section).lines() or ["pass"])]


class _Body(Body):
    writer: PythonWriter

    def written_twice(self, expr: Expr) -> Collection[Expr]:
        form = self.forms[expr]
        return form.args if form.op in ("minimum", "maximum") else ()

    def code(self, expr: Expr) -> Code:
        form = self.form(expr)
        if form.op == "not":
            return self._negation(form.args[0])
        if form.op == "if":
            then, otherwise = map(self.code, form.args[1:])
            return _choice(self.test(form.args[0]), then, otherwise)
        args = [self.code(arg) for arg in form.args]
        match form.op:
            case "local":
                return Code(form.name)
            case "const":
                return self.writer.constant(expr)
            case "var" if self.routine.takes == "given":
                given = Code(f"given[{_spelt(expr.name)}]")
                return call("bool", given) if expr.kind == "bool" else given
            case "var":
                return Code(self.variable(expr))
            case "item":
                return Code(f"s.{form.name}[{args[0].text}]")
            case "lookup":
                index = f"{args[0].at(Binding.ATOM)}.bit_length()" if form.args[0].mask else args[0].text
                return Code(f"{self.writer.table(expr, form, self.labels.get(expr))}[{index}]")
            case "and" | "or":
                return chain(form.op, args, Binding[form.op.upper()])
            case "equal" | "less":
                return comparison(args[0], _COMPARISONS[form.op][True], args[1])
            case "minimum" | "maximum":  # quicker than a call of `min`
                return _choice(comparison(args[0], "<" if form.op == "minimum" else ">", args[1]), *args)
            case "union" | "intersection":
                return chain("|" if form.op == "union" else "&", args, Binding.BITS)
            case "minus" if is_inside(form.args[1], form.args[0]):  # twice as quick as `& ~`
                return arithmetic(args[0], "-", args[1])
            case "minus":
                return chain("&", [args[0], Code(f"~{args[1].at(Binding.ATOM)}")], Binding.BITS)
            case "some":
                return comparison(args[0], ">", number(0))
            case "count":
                return Code(f"{args[0].at(Binding.ATOM)}.bit_count()")
            case "several" | "highest" | "lowest":
                return call(f"_{form.op}", *args)
        return arithmetic(args[0], _ARITHMETIC[form.op], args[1])

    def test(self, expr: Expr) -> Code:
        """Where only its truth counts, a set stands for having some cards."""
        form = self.form(expr)
        if form.op in ("and", "or"):
            return chain(form.op, map(self.test, form.args), Binding[form.op.upper()])
        return self.code(form.args[0] if form.op == "some" else expr)

    def _negation(self, expr: Expr) -> Code:
        form = self.form(expr)
        if form.op in _COMPARISONS:
            return comparison(self.code(form.args[0]), _COMPARISONS[form.op][False], self.code(form.args[1]))
        return self.negated(self.test(expr))

    def negated(self, code: Code) -> Code:
        return Code(f"not {code.at(Binding.BITS)}", Binding.NOT)

    def define(self, name: str, expr: Expr) -> list[str]:
        return [f"{name} = {self.code(expr).text}"]

    assign = define

    def declare(self, name: str, expr: Expr) -> list[str]:
        return []

    def store(self, write: Write) -> list[str]:
        form = self.forms[write.target]
        index = self.code(form.args[0]).text if form.args else None
        target = f"s.{form.name}[{index}]" if index else self.variable(write.target)
        return self.assign(target, write.value)

    def branch(self, test: Code, then: list[str], otherwise: list[str] | None = None) -> list[str]:
        indented = self.writer.indented
        lines = [f"if {test.text}:", *indented(then)]
        if not otherwise:
            return lines
        first, *rest = otherwise
        if first.startswith("if ") and all(line.startswith((" ", "elif ", "else:")) for line in rest):
            return [*lines, "el" + first, *rest]
        return [*lines, "else:", *indented(otherwise)]

    def returning(self) -> list[str]:
        routine, results = self.routine, [self.code(result).text for result in self.routine.results]
        if routine.returns in ("flag", "number"):
            return [f"return {results[0]}"]
        if routine.returns == "values":
            return self.writer.bracketed("return [", results, "]")
        pairs = [f"({_spelt(name)}, {result})" for name, result in zip(routine.names, results, strict=True)]
        return self.writer.bracketed("return _chosen([", pairs, "])")


def _choice(test: Code, then: Code, otherwise: Code) -> Code:
    return Code(f"{then.at(Binding.OR)} if {test.at(Binding.OR)} else {otherwise.text}", Binding.CHOICE)
