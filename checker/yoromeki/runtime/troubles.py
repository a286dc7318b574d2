"""Finds the troubles of a position, and the rules behind each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from yoromeki import cards
from yoromeki.diagnostics import Span
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Say
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.ir.transitions import Check, Parameter
from yoromeki.model.definitions import Definition, Key, Rule


class Cause(NamedTuple):
    """What makes two troubles the same one, whatever the game and whatever else is switched on."""

    kind: str
    question: Key
    culprits: frozenset[tuple[Key, Span, Key | None]]

    @staticmethod
    def of(kind: str, question: Key, culprits: Iterable[Definition]) -> "Cause":
        return Cause(kind, question, frozenset((one.key, one.span, one.option) for one in culprits))

    def covers(self, other: "Cause") -> bool:
        return self[:2] == other[:2] and self.culprits <= other.culprits


class Trouble(NamedTuple):
    kind: str  # conflict, tie, gap, stuck, broken or unwinnable
    ask: Ask
    culprits: tuple[Definition, ...]
    position: Position
    context: tuple[Rule, ...] = ()  # for a gap: the rules that do not reach it, or else those that led to it

    @property
    def cause(self) -> Cause:
        return Cause.of(self.kind, self.ask.question, self.culprits)

    @property
    def named(self) -> tuple[Definition, ...]:
        return (*self.culprits, *self.context)


def standing(ask: Ask, position: Position) -> list[Say]:
    return [say for say in ask.says if position.of(say.stands)]


def domain(parameter: Parameter, position: Position) -> Sequence[int]:
    if parameter.among:
        return list(cards.each_card(position.of(parameter.among)))
    return range(parameter.variable.low, parameter.variable.high + 1)


class Inspector:
    """Asks a step's questions in order, and stops at the first that is in trouble."""

    def __init__(self, checks: Iterable[Check], parameters: Sequence[Parameter] = ()) -> None:
        self._all = list(checks)
        self._checks: list[tuple[Check, Expr, list[Parameter]]] = []
        for check in self._all:
            if (trouble := check.trouble) is not FALSE:
                read = x.variables(trouble, *(say.stands for say in check.ask.says)) if parameters else []
                self._checks.append((check, trouble, [one for one in parameters if one.variable in read]))

    def troubles(self, position: Position) -> list[Trouble]:
        for check, trouble, parameters in self._checks:
            found: dict[Cause, Trouble] = {}
            for move in each_move(parameters, position):
                if move.of(trouble):
                    for one in self._explain(check, move):
                        found.setdefault(one.cause, one)
            if found:
                return list(found.values())
        return []

    def _explain(self, check: Check, position: Position) -> Iterator[Trouble]:
        ask = check.ask
        for kind in (kind for kind, shows in ask.troubles.items() if position.of(shows)):
            if kind == "conflict" and ask.says:
                for one, other in combinations(
                    [say for say in ask.says if position.of(ask.has_a_stake(say))], 2
                ):
                    if position.of(ask.clash(one, other)):
                        yield Trouble(kind, ask, (one.rule, other.rule), position)
                continue
            culprits = tuple(dict.fromkeys(one for one, when in ask.culprits(kind) if position.of(when)))
            if kind == "tie":
                yield from (Trouble(kind, ask, (one,), position) for one in culprits)
            else:
                context = self._context(check, position) if kind == "gap" and not culprits else ()
                yield Trouble(kind, ask, culprits, position, context)

    def _context(self, check: Check, position: Position) -> tuple[Rule, ...]:
        earlier = [one for one in self._all[: self._all.index(check)] if position.of(one.when)]
        led_here = [say for one in earlier[-1:] for say in standing(one.ask, position)]
        return tuple(say.rule for say in check.ask.says or led_here)


def each_move(parameters: Sequence[Parameter], position: Position) -> Iterator[Position]:
    """The position with each way of filling these parameters. Where no card is legal, with no card."""
    if not parameters:
        yield position
        return
    for values in product(*(domain(parameter, position) or [0] for parameter in parameters)):
        yield position.given(
            {parameter.variable: value for parameter, value in zip(parameters, values, strict=True)}
        )
