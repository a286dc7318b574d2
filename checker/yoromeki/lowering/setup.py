"""Options and settings as expressions: constants where they are chosen, variables where they are open."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Protocol

from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.model.choices import Choice, assignments_to, base_value
from yoromeki.model.definitions import D, Key, Model, Need

COMPARISONS: dict[str, Callable[[Expr, Expr], Expr]] = {
    "==": x.equal,
    "!=": lambda a, b: x.not_(x.equal(a, b)),
    "<": x.less,
    "<=": x.at_most,
    ">": lambda a, b: x.less(b, a),
    ">=": lambda a, b: x.at_most(b, a),
}


class Ranking(Protocol):
    """An order that is left open, in place of the files' own."""

    flags: dict[tuple[Key, Key], Expr]

    def __call__(self, one: Key, other: Key) -> Expr:
        """Whether the one is above the other. They answer the same question."""


class Setup:
    def __init__(
        self, model: Model, choice: Choice, ranking: Ranking | None = None, hearing: Collection[str] = ()
    ) -> None:
        """The questions in `hearing` are asked even if no rule answers them."""
        self.model, self.choice, self.ranking, self.hearing = model, choice, ranking, hearing
        self.variables: dict[Key, Expr] = {key: self._variable(key) for key in choice.open}

    def _variable(self, key: Key) -> Expr:
        if key.kind == "option":
            return x.flag(f"use {key.name} {key.level}")
        setting = self.model.settings[key]
        return x.integer(f"set {key.name} {key.level}", setting.low, setting.high)

    def on(self, option: Key | None) -> Expr:
        if not option or option in self.choice.options:
            return TRUE
        return self.variables.get(option, FALSE)

    def setting(self, key: Key) -> Expr:
        if key in self.variables:
            return self.variables[key]
        value = x.number(base_value(self.model, self.choice, key))
        for one in reversed(assignments_to(self.model, self.choice, key)):
            value = x.if_(self.on(one.option), x.number(one.value), value) if one.option else value
        return value

    def in_force(self, definitions: Sequence[D]) -> list[tuple[D, Expr]]:
        """When each of the current statements about one key holds. More than one at once is a conflict."""
        optional = [one for one in definitions if one.replaces and one.option]

        def holds(one: D) -> Expr:
            if one in optional:
                return self.on(one.option)
            later = [other for other in optional if not one.replaces or other.level > one.level]
            return x.not_(x.or_(*(self.on(other.option) for other in later)))

        return [(one, holds(one)) for one in definitions]

    def _met(self, need: Need) -> Expr:
        if need.comparison:
            return COMPARISONS[need.comparison](self.setting(need.key), x.number(need.value))
        return self.on(need.key)

    @cached_property
    def constraints(self) -> list[Expr]:
        """What makes a combination valid."""
        found = []
        for key, option in self.model.options.items():
            wants = [x.or_(*map(self._met, alternatives)) for alternatives in option.needs]
            wants += [x.not_(self.on(other)) for other in option.excludes]
            wants += [self.on(other) for other in option.brings]
            found += [x.implies(self.on(key), want) for want in wants]
        for key in (key for key in self.variables if key.kind == "setting"):
            # Two options that set it differently are a conflict, which must not be ruled out here.
            unset = TRUE
            for one in assignments_to(self.model, self.choice, key):
                holds = x.and_(unset, self.on(one.option))
                found.append(x.implies(holds, x.is_(self.variables[key], one.value)))
                unset = x.and_(unset, x.not_(self.on(one.option)))
        return found

    @property
    def open_options(self) -> list[Expr]:
        return [variable for key, variable in self.variables.items() if key.kind == "option"]

    def fewer_options_than(self, amount: int) -> Expr:
        return x.not_(x.at_least(amount - len(self.choice.options), self.open_options))

    def combinations(self, tick: Callable[[], None] = lambda: None) -> int:
        """Options that are all tied together take long to count, so `tick` is called as it goes."""
        return _count(self.constraints, list(self.variables.values()), {}, tick)

    def fixing(self, values: Mapping[Expr, int]) -> Choice:
        """The choice in which these of its variables have these values."""
        fixed = {key: values[variable] for key, variable in self.variables.items() if variable in values}
        options = self.choice.options | {key for key in fixed if key.kind == "option" and fixed[key]}
        by_options = {one.key for one in self.model.assignments if one.option in options}
        settings = {key: fixed[key] for key in fixed if key.kind == "setting" and key not in by_options}
        left = tuple(key for key in self.choice.open if key not in fixed)
        return replace(self.choice, options=options, settings={**self.choice.settings, **settings}, open=left)


def _count(
    constraints: list[Expr], unknowns: list[Expr], known: dict[frozenset[Expr], int], tick: Callable[[], None]
) -> int:
    """Multiplies over the groups of variables that no constraint ties together."""
    tick()
    if FALSE in constraints:
        return 0
    groups: list[tuple[list[Expr], list[Expr]]] = []
    for constraint in constraints:
        read = x.variables(constraint)
        touching = [group for group in groups if any(variable in group[0] for variable in read)]
        groups = [group for group in groups if not any(group is other for other in touching)]
        if read:
            mentions = [variable for group in touching for variable in group[0]] + read
            groups.append((mentions, [one for group in touching for one in group[1]] + [constraint]))
    tied = {variable for mentions, _ in groups for variable in mentions}
    result = prod(variable.high - variable.low + 1 for variable in unknowns if variable not in tied)
    for mentions, members in groups:
        if frozenset(members) not in known:
            busiest = max(mentions, key=mentions.count)
            rest = [variable for variable in dict.fromkeys(mentions) if variable is not busiest]
            known[frozenset(members)] = sum(
                length * _count([*map(x.Substitution({busiest: value}).apply, members)], rest, known, tick)
                for value, length in _runs(busiest, members)
            )
        result *= known[frozenset(members)]
    return result


def _runs(variable: Expr, constraints: list[Expr]) -> list[tuple[Expr, int]]:
    """Stretches of its range that the constraints, which compare it only with constants, treat alike."""
    constants = [one.low for one in x.walk(constraints) if one.op == "const" and one.kind == "int"]
    edges = {edge for value in (0, *constants) for edge in (value, value + 1)}
    edges = {variable.low, variable.high + 1, *(one for one in edges if variable.low < one <= variable.high)}
    return [(x.constant(variable.kind, first), after - first) for first, after in pairwise(sorted(edges))]
