"""The statements of one generated function."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from yoromeki.engines.forms import Form
from yoromeki.engines.naming import Namer
from yoromeki.engines.plan import Routine, Section, Write
from yoromeki.engines.schedule import Schedule
from yoromeki.engines.writer import Writer
from yoromeki.ir.expr import TRUE, Expr


class Binding(IntEnum):
    """How tightly a piece of code holds together. Where the languages differ, brackets are written."""

    CHOICE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    BITS = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    ATOM = auto()


class Code(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM

    def at(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def chain(sign: str, operands: Iterable[Code], binding: Binding) -> Code:
    """Operands of `and`, `or`, `&` or `|`."""
    least = {Binding.BITS: Binding.SIGN, Binding.OR: Binding.NOT}.get(binding, binding)
    first, *rest = operands
    return Code(f" {sign} ".join(one.at(least) for one in (first, *rest)), binding) if rest else first


def comparison(left: Code, sign: str, right: Code) -> Code:
    return Code(f"{left.at(Binding.SUM)} {sign} {right.at(Binding.SUM)}", Binding.COMPARISON)


def arithmetic(left: Code, sign: str, right: Code) -> Code:
    binding = Binding.SUM if sign in "+-" else Binding.PRODUCT
    return Code(f"{left.at(binding)} {sign} {right.at(Binding(binding + 1))}", binding)


def call(function: str, *args: Code) -> Code:
    return Code(f"{function}({', '.join(arg.text for arg in args)})")


def number(value: int) -> Code:
    return Code(str(value), Binding.SIGN if value < 0 else Binding.ATOM)


class Body(ABC):
    def __init__(self, writer: Writer, routine: Routine, section: Section) -> None:
        self.writer, self.routine, self.forms, self.labels = writer, routine, section.forms, section.labels
        self._namer, self._unnamed = Namer(), 0
        self.names: dict[Expr, str] = {}
        roots = [*routine.results]
        for write in routine.writes:
            # An index is named, so that a write to a list reads nothing but its own value.
            roots += [*self.forms[write.target].args * 2, write.when, write.value]
        self._schedule = Schedule(roots, self.forms, self.labels, self.written_twice)

    def lines(self) -> list[str]:
        lines = [*self._locals(self._schedule.top.locals), *self._writes()]
        return lines if self.routine.returns == "nothing" else [*lines, *self.returning()]

    def _name(self, expr: Expr) -> str:
        if expr in self.labels:
            return self._namer.fresh(self.labels[expr].name)
        self._unnamed += 1
        return self._namer.fresh(f"t{self._unnamed}")

    def _locals(self, exprs: Iterable[Expr]) -> Iterator[str]:
        for expr in exprs:
            if expr in self.labels:
                yield from self.writer.remark(self.labels[expr].definition)
            name = self._name(expr)
            if self._schedule.needs_statements(expr):
                yield from (*self.declare(name, expr), *self._stepwise(name, expr))
            else:
                yield from self.define(name, expr)
            self.names[expr] = name

    def _stepwise(self, name: str, expr: Expr) -> list[str]:
        """An `if`, `and` or `or` whose later arguments have variables of their own."""
        form = self.forms[expr]
        branches = [self._arm(name, expr, place) for place in range(1, len(form.args))]
        if form.op == "if":
            return self.branch(self.test(form.args[0]), *branches)
        lines = self.assign(name, form.args[0])
        for branch in branches:
            lines += self.branch(Code(name) if form.op == "and" else self.negated(Code(name)), branch)
        return lines

    def _arm(self, name: str, expr: Expr, place: int) -> list[str]:
        arg, needed = self.forms[expr].args[place], self._schedule.locals_for(expr, place)
        if needed[-1:] != [arg] or arg not in self._schedule.only_handed_on:
            return [*self._locals(needed), *self.assign(name, arg)]
        lines = [*self._locals(needed[:-1])]
        return lines + (self._stepwise if self._schedule.needs_statements(arg) else self.assign)(name, arg)

    def _reads(self, expr: Expr) -> set[Expr]:
        """The variables that the code of this expression reads from the state."""
        form = self.forms[expr]
        if expr in self.names:
            return set()
        if form.op == "item" and form.args[0].op != "const":
            return {*self.writer.plan.lists[form.name], *self._reads(form.args[0])}
        return {expr} if expr.op == "var" else {one for arg in form.args for one in self._reads(arg)}

    def _write_reads(self, write: Write) -> set[Expr]:
        parts = (*self.forms[write.target].args, write.when, write.value)
        return {one for part in parts for one in self._reads(part)}

    def _writes(self) -> Iterator[str]:
        """Updates happen all at once, so none is made while another has still to read the old value."""
        pending = list(self.routine.writes)
        while pending:
            reads = [self._write_reads(write) for write in pending]
            for place, write in enumerate(pending):
                if all(write.changes.isdisjoint(read) for other, read in enumerate(reads) if other != place):
                    lines = self.store(pending.pop(place))
                    yield from lines if write.when is TRUE else self.branch(self.test(write.when), lines)
                    break
            else:
                parts = (one for write in pending for one in (write.value, write.when))
                value = next(filter(self._reads, parts))
                name = self._name(value)
                yield from self.define(name, value)
                self.names[value] = name

    def form(self, expr: Expr) -> Form:
        return Form("local", name=self.names[expr]) if expr in self.names else self.forms[expr]

    def variable(self, expr: Expr) -> str:
        return self.writer.parameters.get(expr) or f"s.{self.writer.fields[expr]}"

    def written_twice(self, expr: Expr) -> Collection[Expr]:
        return ()

    @abstractmethod
    def test(self, expr: Expr) -> Code: ...
    @abstractmethod
    def negated(self, code: Code) -> Code: ...
    @abstractmethod
    def define(self, name: str, expr: Expr) -> list[str]: ...
    @abstractmethod
    def declare(self, name: str, expr: Expr) -> list[str]: ...
    @abstractmethod
    def assign(self, name: str, expr: Expr) -> list[str]: ...
    @abstractmethod
    def store(self, write: Write) -> list[str]: ...
    @abstractmethod
    def branch(self, test: Code, then: list[str], otherwise: list[str] | None = None) -> list[str]: ...
    @abstractmethod
    def returning(self) -> list[str]: ...
