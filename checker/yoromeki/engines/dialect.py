"""How a target language spells code. This is the spelling that C and TypeScript share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from yoromeki.engines.code import Binding, Code, arithmetic, call, choice, comparison
from yoromeki.engines.facts import Fact
from yoromeki.engines.routines import Routine
from yoromeki.ir.expr import Expr

_WIDTH = 110
ARITHMETIC = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "remainder": "%"}


class Field(NamedTuple):
    """Of the state. A list has a `size`. `start` is none for the hands and the kitty, which are dealt."""

    name: str
    like: Expr
    size: int
    start: str | None


class Dialect(ABC):
    suffix: str
    start = ""  # of the file
    comment_sign, tab, end = "//", "  ", ";"
    gap = 1  # blank lines between definitions
    has_or = False  # an operator that gives the first set with any cards
    has_aliases = False  # a second name for a function, where a call costs time
    reads_any_letters = True  # in an identifier
    remembers_moves = True
    signs: ClassVar[Mapping[str, str]] = {"and": "&&", "or": "||"}
    updating: ClassVar[Mapping[str, str]] = {"add": "+=", "subtract": "-=", "union": "|=", "minus": "&="}
    truths = ("false", "true")
    helpers: ClassVar[Mapping[str, str]]  # the functions for operators of numbers

    def function_name(self, name: str) -> str:
        return f"_{name}"

    def constant_name(self, name: str) -> str:
        return name

    def field(self, whole: str, name: str) -> str:
        return f"{whole}.{name}"

    def declaring(self, place: int) -> str:
        return f"m.declaring[{place}]"

    def comment(self, text: str) -> str:
        return f"{self.comment_sign} {text}"

    def indented(self, lines: Iterable[str]) -> list[str]:
        return [self.tab + line if line else line for line in lines]

    def _fits(self, line: str) -> bool:
        return len(line) <= _WIDTH - 2 * len(self.tab)

    def bracketed(
        self, opening: str, items: Sequence[str], closing: str, *, packed: bool = False
    ) -> list[str]:
        """On one line if it fits, or else with one item on each, or as many as fit."""
        if self._fits(whole := opening + ", ".join(items) + closing):
            return [whole]
        lines: list[str] = []
        for item in items:
            if packed and lines and self._fits(f"{lines[-1]} {item},"):
                lines[-1] += f" {item},"
            else:
                lines.append(f"{item},")
        return [opening, *self.indented(lines), closing]

    def statement(self, start: str, code: Code, end: str) -> list[str]:
        if self._fits(line := start + code.text + end) or not code.pieces:
            return [line]
        opening, closing = ("", "") if start.endswith("(") else ("(", ")")
        return [start + opening, *self.indented(code.pieces), closing + end]

    def store(self, target: str, code: Code, sign: str = "=") -> list[str]:
        return self.statement(f"{target} {sign} ", code, self.end)

    def returning(self, code: Code) -> list[str]:
        return self.statement("return ", code, self.end)

    def branch(self, test: Code, lines: list[str]) -> list[str]:
        if len(lines) == 1 and self._fits(line := f"if ({test.text}) {lines[0]}"):
            return [line]
        return [*self.statement("if (", test, ") {"), *self.indented(lines), "}"]

    def choice(self, test: Code, then: Code, otherwise: Code) -> Code:
        return choice(f"{test.at(Binding.OR)} ? {then.at(Binding.OR)}", ":", otherwise)

    def negated(self, code: Code) -> Code:
        return Code(f"!{code.at(Binding.SIGN)}", Binding.NOT)

    def compared(self, left: Code, sign: str, right: Code, like: Expr, *, again: bool) -> Code:
        """With `again`, the function compares the left side with another constant too."""
        return comparison(left, sign, right)

    def of_numbers(self, op: str, args: list[Code], exprs: Sequence[Expr]) -> Code:
        is_plain = op == "remainder" and exprs[0].low >= 0 and exprs[1].low > 0
        if op in self.helpers and not is_plain:
            return call(self.helpers[op], *args)
        return arithmetic(args[0], ARITHMETIC[op], args[1])

    @abstractmethod
    def of_sets(self, op: str, args: list[Code]) -> Code: ...
    @abstractmethod
    def meeting(self, sets: list[Code], *, holds: bool, is_test: bool) -> Code:
        """Whether one set has any cards, or two have any in common."""

    @abstractmethod
    def place(self, card: Code) -> Code:
        """Zero for no card, or else one more than its place among the codes."""

    @abstractmethod
    def given(self, place: int, like: Expr) -> Code: ...
    @abstractmethod
    def define(self, name: str, like: Expr, code: Code, *, changes: bool = False) -> list[str]: ...
    @abstractmethod
    def for_each_seat(self, name: str, lines: list[str]) -> list[str]: ...
    @abstractmethod
    def listing(self, results: list[tuple[Expr, Code]]) -> list[str]: ...
    @abstractmethod
    def naming(self, rules: list[tuple[str, Code]]) -> list[str]: ...
    @abstractmethod
    def function(
        self, name: str, routine: Routine, names: Mapping[Expr, str], lines: list[str]
    ) -> list[str]: ...
    @abstractmethod
    def cards(self, name: str, mask: int) -> list[str]: ...
    @abstractmethod
    def constant(self, name: str, like: Expr, code: Code) -> list[str]: ...
    @abstractmethod
    def table(self, name: str, like: Expr, items: list[str]) -> list[str]: ...
    @abstractmethod
    def fact(self, fact: Fact) -> list[str]: ...
    @abstractmethod
    def state(self, fields: list[Field]) -> list[str]: ...
    @abstractmethod
    def steps(self, steps: list[tuple[str, dict[str, str]]]) -> list[str]:
        """From each step's constant, and its functions by their parts."""
