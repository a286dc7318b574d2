"""Writes a plan as source text: the rules as functions, between the parts of a driver."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from yoromeki.engines import facts
from yoromeki.engines.body import Body
from yoromeki.engines.code import Code
from yoromeki.engines.dialect import Dialect, Field
from yoromeki.engines.functions import Function
from yoromeki.engines.names import Names
from yoromeki.engines.naming import one_line
from yoromeki.engines.plan import Plan
from yoromeki.engines.routines import Routine, Section, Whole
from yoromeki.ir.expr import Expr
from yoromeki.messages import Text
from yoromeki.model.order import question_text

_DRIVER = ("records", "game", "dealing", "adapter")


@cache
def _template(part: str, suffix: str) -> str:
    return (Path(__file__).parent / "templates" / f"{part}.{suffix}.txt").read_text("utf-8").strip("\n")


class Writer:
    def __init__(self, plan: Plan, dialect: Dialect) -> None:
        self._plan, self._dialect = plan, dialect
        self._prelude, *self._driver = (_template(part, dialect.suffix) for part in ("prelude", *_DRIVER))
        self._facts = [
            [*group(plan)] for group in (facts.about_game, facts.about_words, facts.about_requests)
        ]
        reserved = set(re.findall(r"\w+", " ".join([self._prelude, *self._driver])))
        reserved |= {dialect.constant_name(fact.name) for group in self._facts for fact in group}
        reserved |= {
            dialect.function_name(one.name) for part in plan.sections for one in part.routines.values()
        }
        self._names = Names(plan, dialect, reserved)

    def source(self) -> str:
        """The rules come first, as far as the language allows."""
        plan, dialect = self._plan, self._dialect
        sections = [one for one in plan.sections if one is not plan.caching or dialect.remembers_moves]
        functions = [block for section in sections for block in self._section(section)]
        state = dialect.state([*self._fields()])
        game, words, requests = (
            [line for one in group for line in dialect.fact(one)] for group in self._facts
        )
        steps = [(f"AT_{plan.names[at].upper()}", plan.steps.get(at)) for at in plan.locations]
        parts = [
            (
                name,
                {part: dialect.function_name(one.name) for part, one in step.routines.items()}
                if step
                else {},
            )
            for name, step in steps
        ]
        blocks = [
            [*map(dialect.comment, facts.header(plan, dialect.suffix)), "", self._prelude],
            game,
            self._names.definitions,
            state,
            *functions,
            [self._heading(Text("engines.driver").say(plan.language)), "", *words],
            requests,
            [self._driver[0]],
            dialect.steps(parts),
            *([part] for part in self._driver[1:]),
        ]
        return dialect.start + ("\n" * (dialect.gap + 1)).join("\n".join(one) for one in blocks if one) + "\n"

    def _heading(self, title: str) -> str:
        return self._dialect.comment(f"--- {title} ---")

    def _fields(self) -> Iterator[Field]:
        plan, names = self._plan, self._names

        def start(variable: Expr) -> str | None:
            value = plan.initial.get(variable) or plan.state.initial.get(variable, variable)
            return names.constant(value, names.type_of(variable)).text if value.op == "const" else None

        for name, members in plan.lists.items():
            yield Field(names.lists[name], members[0], len(members), start(members[0]))
        yield from (Field(name, one, 0, start(one)) for one, name in names.fields.items())

    def _section(self, section: Section) -> Iterator[list[str]]:
        yield [
            self._heading(section.title),
            *(line for rule in section.rules for line in self._names.remark(rule)),
        ]
        yield from map(self._function, section.functions)
        for routine in section.routines.values():
            yield self._routine(self._dialect.function_name(routine.name), routine)

    def _function(self, function: Function) -> list[str]:
        names, dialect, label, body = self._names, self._dialect, function.label, function.body
        asked = [one_line(question_text(label.question).say(self._plan.language))] if label.question else []
        lines = [*map(dialect.comment, asked)]
        lines += (line for one in (label.definition, *function.notes) for line in names.remark(one))
        if function.is_constant:
            return lines + dialect.constant(names.function(function), body, names.constant(body, label.type))
        if body.op == "call" and not function.loop and self._is_handed_on(function) and dialect.has_aliases:
            return lines + dialect.store(
                names.function(function), Code(names.function(self._plan.functions[body]))
            )
        takes: list[Whole | Expr] = ["state"] if function.reads else []
        takes += function.parameters
        routine = Routine(label.name, takes, "value", [body], type=label.type, loop=function.loop)
        return lines + self._routine(names.function(function), routine)

    def _is_handed_on(self, function: Function) -> bool:
        """Its body is a call with just its own parameters."""
        functions, call = self._plan.functions, function.body
        is_alike = functions.arguments(call) == function.parameters == functions[call].parameters
        is_function = self._plan.forms[call].op == "call" and not functions[call].is_constant
        return is_function and is_alike and bool(function.reads) == bool(functions[call].reads)

    def _routine(self, name: str, routine: Routine) -> list[str]:
        body = Body(routine, self._names, self._dialect)
        return self._dialect.function(name, routine, body.locals, body.lines())
