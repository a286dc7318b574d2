"""Slips that no switch of a schema can stand for, since they change which rules there are, or their order."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

from yoromeki.flow.system import System
from yoromeki.ir.expr import TRUE
from yoromeki.model.definitions import GAME_QUESTIONS, Claim, Key, Model, Priority, Rule
from yoromeki.model.order import rules_above
from yoromeki.vectors.mutations import Mutation

Rearranged = Iterator[tuple[Mutation, Model]]


def _active(system: System) -> list[Rule]:
    rules = (rule for versions in system.model.versions.values() for rule in versions)
    return [rule for rule in rules if system.lowerer.rules.active(rule) is TRUE]


def kept(system: System) -> Rearranged:
    """The program still goes by rules that the house has dropped, as one written for another house does."""
    model, active, above = system.model, _active(system), rules_above(system.model)
    for drop in (rule for rule in active if rule.claim.form == "drop"):
        old = [model.versions[key][0] for key in drop.claim.targets]
        links = [
            Priority(one.key, rival.key, drop.span)
            for one in old
            for rival in active
            if one.claim.question and rival.claim.question is one.claim.question and rival.level > one.level
            if rival.key not in above[one.key]
        ]
        rules = tuple(rule for rule in model.rules if rule is not drop)
        yield (
            Mutation("kept", drop, drop.span),
            replace(model, rules=rules, priorities=(*model.priorities, *links)),
        )


def unvalued(system: System) -> Rearranged:
    model = system.model
    for rule in (one for one in _active(system) if one.claim.question is GAME_QUESTIONS["worth"]):
        drop = replace(
            rule, key=Key("rule", "", rule.level), replaces=False, claim=Claim("drop", targets=(rule.key,))
        )
        yield Mutation("off", rule, rule.span), replace(model, rules=(*model.rules, drop))


def swapped(system: System, suspects: Collection[Key]) -> Rearranged:
    """Two rules have each other's rank, and one of them is a suspect."""
    model, above = system.model, rules_above(system.model, system.choice.options)
    for one, other in combinations(_active(system), 2):
        is_ranked = one.key in above[other.key] or other.key in above[one.key]
        if is_ranked and (one.key in suspects or other.key in suspects):
            swap = {one.key: other.key, other.key: one.key}
            links = tuple(
                link._replace(
                    higher=swap.get(link.higher, link.higher), lower=swap.get(link.lower, link.lower)
                )
                for link in model.priorities
            )
            yield Mutation("swap", one, one.span, other.key), replace(model, priorities=links)
