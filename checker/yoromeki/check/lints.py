"""Warnings for what is consistent but surely not meant: rules and options that do nothing."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from yoromeki.check.findings import Caution
from yoromeki.check.idleness import FEW, applies, matters, never, stands
from yoromeki.check.powerless import powerless_options
from yoromeki.check.reasons import Reasons
from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Probe, Say, apart, differ, holds_any, meet
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.messages import Text
from yoromeki.model.choices import Choice
from yoromeki.model.definitions import WINNER, Key, Model, Rule
from yoromeki.model.order import rules_above
from yoromeki.solve.budget import Meter
from yoromeki.solve.prover import Prover

_MOST_EXPLAINED = 30


def cautions(provers: list[Prover], meter: Meter, *, is_proved: bool) -> Iterator[Caution]:
    """Each is proved, never guessed. Users cannot mend shipped files: only `--all-options` looks at one."""
    model, choice = provers[0].system.model, provers[0].system.choice
    own = {one.source for one in model.lineage if not one.source.shipped or (one is model and choice.open)}
    yield from _hidden_names(model) if own else ()
    if not any(map(_may_be_played, provers)):
        if is_proved:  # otherwise a finding says why
            yield Caution("never_played", (), model.span, Text("warnings.never_played"))
        return
    if not own:
        return
    wide, reasons = _Anywhere(provers[0].system, meter), Reasons(provers[0].system, meter)

    rules = [rule for group in model.versions.values() for rule in group if rule.span.source in own]
    rules = [rule for rule in rules if rule.claim.form not in ("priority", "drop")]
    rules = [rule for rule in rules if not model.is_dropped_for_good(rule)]
    idle_here = never(provers, rules, stands)
    idle = wide.never(idle_here, stands)
    dead = wide.never(idle, applies)
    if not choice.open:
        yield from overruled(provers[0], [rule for rule in rules if rule in idle or rule not in idle_here])
    for rule in sorted(idle, key=lambda one: (one.level, one.span.start)):
        kind = "dead_rule" if rule in dead else "idle_rule" if rule.claim.if_possible else "shadowed_rule"
        why = (reasons.why_dead(rule),) if rule in dead and dead.index(rule) < _MOST_EXPLAINED else ()
        yield Caution(kind, (rule.name,), rule.span, Text(f"warnings.{kind}", name=rule.name), why)
    if not choice.open:
        yield from powerless_options(provers[0], meter, reasons)
    options = {key: one for key, one in model.options.items() if not one.span.source.shipped}
    for key, option in options.items():
        if not wide.matters(key, closely=len(options) <= FEW):
            message = Text("warnings.idle_option", name=key.name)
            yield Caution("idle_option", (key.name,), option.span, message)


def _may_be_played(prover: Prover) -> bool:
    flow = prover.system.flow
    reached = [flow.locations[0]]
    for at in reached:
        targets = flow.transitions[at].targets if at in flow.transitions else {}
        reached += (one for one, when in targets.items() if when is not FALSE and one not in reached)
    return flow.asked_at["first_leader"] in reached and prover.may(flow.asked_at["first_leader"])


def overruled(prover: Prover, known: Collection[Rule] = ()) -> Iterator[Caution]:
    """Rules that the house chose, and that its own priorities keep from ever having their way."""
    system, model = prover.system, prover.system.model
    links = [one for one in model.priorities if not one.span.source.shipped]
    above = rules_above(model, system.choice.options) if links else {}
    causes = {
        rule: over
        for rule in chain(*model.versions.values())
        if (rule.key.option or not rule.span.source.shipped) and rule not in known and links
        if rule.claim.question and rule.claim.form != "cannot_win" and not rule.claim.if_possible
        if system.lowerer.rules.active(rule) is TRUE
        if (over := [one for one in links if one.lower is rule.key or one.lower in above[rule.key]])
    }
    for rule in never([prover], [*causes], _has_its_way) if causes else []:
        meeting = (one for one in causes[rule] if not never([prover], [rule], partial(_meets, {one.higher})))
        if link := next(meeting, None):
            key = "warnings.overruled_winner" if rule.claim.form == "wins" else "warnings.overruled_rule"
            yield Caution("overruled_rule", (rule.name,), link.span, Text(key, name=rule.name))


def _meets(higher: Collection[Key], ask: Ask, say: Say) -> Expr:
    return x.and_(say.applies, x.or_(*(one.applies for one in ask.says if one.rule.key in higher)))


def _has_its_way(ask: Ask, say: Say) -> Expr:
    """A rule above it may say the same."""
    if isinstance(ask, Probe):
        return FALSE
    if isinstance(ask, LegalAsk):
        agreed = (meet(say.answer[0], ask.answer[0]), apart(say.answer[1], ask.answer[0]))
        return x.or_(say.stands, *map(holds_any, agreed))
    same = (
        x.meets(*say.answer, *ask.answer)
        if ask.question is WINNER
        else x.not_(differ(say.answer, ask.answer))
    )
    return x.or_(say.stands, x.and_(say.applies, same))


def _hidden_names(model: Model) -> Iterator[Caution]:
    for file in (one for one in model.lineage if not one.source.shipped):
        for one in (*file.rules, *file.lets, *file.settings.values(), *file.options.values()):
            key = one.key
            is_new = one.span.source is file.source and not one.replaces
            if is_new and file.parent and key.name in file.parent.names[key.kind]:
                message = Text("warnings.hidden_name", name=key.name, kind=Text(f"words.{key.kind}"))
                yield Caution("hidden_name", (key.name,), one.span, message)


class _Anywhere:
    """The same files with every option and setting open: nothing is idle here by mere choice.

    A setting that is not in use may break a limit. Then nothing is known, and nothing is said.
    """

    def __init__(self, system: System, meter: Meter) -> None:
        self._system, self._meter = system, meter

    @cached_property
    def _provers(self) -> list[Prover]:
        model = self._system.model
        bare = replace(model, assignments=tuple(one for one in model.assignments if one.option))
        everything = Choice(frozenset(), {}, (*model.options, *model.settings))
        with suppress(InputError):
            systems = System(self._system.loaded._replace(model=bare), everything).by_shape(self._meter.check)
            return [Prover(system, self._meter) for system in systems]
        return []

    def never(self, rules: list[Rule], happens: Callable[[Ask, Say], Expr]) -> list[Rule]:
        with suppress(InputError):
            return never(self._provers, rules, happens) if rules and self._provers else []
        return []

    def matters(self, option: Key, *, closely: bool) -> bool:
        with suppress(InputError):
            return not self._provers or matters(self._provers, option, closely=closely)
        return True
