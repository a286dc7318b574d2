"""The functions of an engine that its driver calls, still as expressions and in no language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from yoromeki.engines.functions import Function, Loop
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.model.definitions import Rule
from yoromeki.model.vocabulary import Type

Whole = Literal["state", "move", "given"]  # a parameter that holds many variables


class Write(NamedTuple):
    target: Expr
    value: Expr
    changes: frozenset[Expr] = frozenset()  # the variables that the target may be
    when: Expr = TRUE


@dataclass(eq=False)
class Routine:
    """It makes its writes all at once, or returns a value, a list of them, or the names whose flag is set."""

    name: str
    takes: Sequence[Whole | Expr]
    returns: Literal["nothing", "value", "values", "names"]
    results: Sequence[Expr] = ()
    names: Sequence[str] = ()
    writes: Sequence[Write] = ()
    type: Type = Type.NUMBER  # of its value
    loop: Loop = ""

    @property
    def roots(self) -> list[Expr]:
        return [*self.results, *(one for write in self.writes for one in (write.value, write.when))]


@dataclass
class Section:
    title: str
    routines: dict[str, Routine]  # by the part that each plays for the driver
    rules: list[Rule] = field(default_factory=list)  # that have no function
    functions: list[Function] = field(default_factory=list)  # that no earlier section calls


def naming(name: str, takes: Sequence[Whole], conditions: Iterable[tuple[str, Expr]]) -> Routine:
    """It lists the rules whose condition holds."""
    found: dict[str, Expr] = {}
    for rule, condition in conditions:
        found[rule] = x.or_(found.get(rule, FALSE), condition)
    found = {rule: condition for rule, condition in found.items() if condition is not FALSE}
    return Routine(name, takes, "names", [*found.values()], [*found])
