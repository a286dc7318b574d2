"""Finds the troubles of a position, and the rules behind each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from yoromeki.diagnostics import Span
from yoromeki.flow.moves import Parameter
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Check
from yoromeki.ir.compiler import Routine
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import FALSE
from yoromeki.model.definitions import Definition, Key, Rule
from yoromeki.runtime.explanation import explain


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


class Inspector:
    """Asks a step's questions in order, and stops at the first that is in trouble."""

    def __init__(self, checks: Iterable[Check], parameters: Sequence[Parameter] = ()) -> None:
        self._all, self._parameters = list(checks), parameters
        self._checks: list[tuple[Check, Routine[int], list[Parameter]]] = []
        for check in self._all:
            if (trouble := check.trouble) is not FALSE:
                read = x.variables(trouble, *(say.stands for say in check.ask.says)) if parameters else []
                wanted = [one for one in parameters if one.variable in read]
                self._checks.append((check, compiler.value_of(trouble), wanted))
        self.watches = bool(self._checks)

    def troubles(self, values: Values) -> list[Trouble]:
        for check, trouble, parameters in self._checks:
            found: dict[Cause, Trouble] = {}
            for move in each_move(parameters, values):
                for one in self._explain(check, Position(move)) if trouble.run(move) else ():
                    found.setdefault(one.cause, one)
            if found:
                return list(found.values())
        return []

    def _explain(self, check: Check, position: Position) -> Iterator[Trouble]:
        ask = check.ask
        for kind in (kind for kind, shows in ask.troubles.items() if position.of(shows)):
            if kind == "conflict" and ask.says:
                staked = [say for say in ask.says if position.of(ask.has_a_stake(say))]
                for one, other in combinations(staked, 2):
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
        unsaid = {one.variable: 0 for one in self._parameters if not position.has(one.variable)}
        earlier = explain(self._all[: self._all.index(check)], position.given(unsaid))
        causes = [one for one in earlier if not set(one.ask.answer).isdisjoint(x.walk([check.when]))]
        led_here = causes[-1].standing if causes else []
        return tuple(say.rule for say in check.ask.says or led_here)


def each_move(parameters: Sequence[Parameter], values: Values) -> Iterable[Values]:
    """The values with each way of filling these parameters. Where no card is legal, with no card."""
    if not parameters:
        return (values,)
    variables = [one.variable for one in parameters]
    ways = product(*(one.domain(values) or [0] for one in parameters))
    return (values | dict(zip(variables, way, strict=True)) for way in ways)
