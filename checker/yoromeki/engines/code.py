"""Pieces of code, in the spelling that the target languages share."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple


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


_LONGEST_PIECE = 80


class Code(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM
    pieces: tuple[str, ...] = ()  # its lines, where one is too short
    sign: str = ""  # of a chain

    def at(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def lines_at(self, binding: Binding) -> tuple[str, ...]:
        if len(self.text) <= _LONGEST_PIECE or not self.pieces or self.binding >= binding:
            return (self.at(binding),)
        return ("(", *(f"    {piece}" for piece in self.pieces), ")")


def choice(first: str, joint: str, last: Code) -> Code:
    """Its last operand may be another choice."""
    start, *rest = last.pieces if last.binding is Binding.CHOICE else (last.text,)
    return Code(f"{first} {joint} {last.text}", Binding.CHOICE, (first, f"{joint} {start}", *rest))


def chain(sign: str, operands: Iterable[Code], binding: Binding) -> Code:
    """Operands of `and`, `or`, `&` or `|`."""
    least = {Binding.BITS: Binding.SIGN, Binding.OR: Binding.NOT}.get(binding, binding)
    texts: list[str] = []
    pieces: list[str] = []
    for one in operands:
        first, *rest = one.pieces if one.sign == sign else one.lines_at(least)
        pieces += [f"{sign} {first}" if pieces else first, *rest]
        texts.append(one.text if one.sign == sign else one.at(least))
    return Code(f" {sign} ".join(texts), binding, tuple(pieces), sign)


def comparison(left: Code, sign: str, right: Code) -> Code:
    return Code(f"{left.at(Binding.SUM)} {sign} {right.at(Binding.SUM)}", Binding.COMPARISON)


def arithmetic(left: Code, sign: str, right: Code) -> Code:
    binding = Binding.SUM if sign in "+-" else Binding.PRODUCT
    if (left.text, sign) == ("0", "-"):
        return Code(f"-{right.at(Binding.ATOM)}", Binding.SIGN)
    before = left.pieces if left.binding is binding and left.pieces else left.lines_at(binding)
    last = f"{sign} {right.at(Binding(binding + 1))}"
    return Code(f"{left.at(binding)} {last}", binding, (*before, last))


def bitwise(op: str, args: list[Code]) -> Code:
    """`union`, `intersection` or `minus`, of sets that are integers."""
    operands = [args[0], Code(f"~{args[1].at(Binding.ATOM)}", Binding.SIGN)] if op == "minus" else args
    return chain("|" if op == "union" else "&", operands, Binding.BITS)


def call(function: str, *args: Code) -> Code:
    return Code(f"{function}({', '.join(arg.text for arg in args)})")


def number(value: int) -> Code:
    return Code(str(value), Binding.SIGN if value < 0 else Binding.ATOM)
