"""Slips that no switch of a schema can stand for, since they change the rules' order or the game's shape."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

from yoromeki.flow.system import System
from yoromeki.ir.expr import TRUE
from yoromeki.model.definitions import GAME_QUESTIONS, Claim, Key, Model, Node, Priority, Rule
from yoromeki.model.order import rules_above
from yoromeki.model.vocabulary import Type
from yoromeki.vectors.mutations import Mutation

Rearranged = Iterator[tuple[Mutation, Model]]


def rearranged(system: System, suspects: Collection[Key]) -> Rearranged:
    """One of two rules that change places is a suspect."""
    rules = (rule for versions in system.model.versions.values() for rule in versions)
    model, active = system.model, [rule for rule in rules if system.lowerer.rules.active(rule) is TRUE]
    above = rules_above(model, system.choice.options)
    for rule in active:
        if rule.claim.form == "drop":
            yield from _kept(model, rule)
        elif rule.claim.question is GAME_QUESTIONS["worth"]:
            yield from _revalued(model, rule)
        elif rule.claim.subject and (rule.claim.form == "must" or rule.claim.if_possible):
            yield from _insisting(model, rule, rule.claim.subject)
    for one, other in combinations(active, 2):
        is_ranked = one.key in above[other.key] or other.key in above[one.key]
        if is_ranked and (one.key in suspects or other.key in suspects):
            yield Mutation("swap", one, one.span, other.key), _swapped(model, one.key, other.key)


def _claiming(model: Model, rule: Rule, claim: Claim) -> Model:
    return replace(
        model, rules=tuple(replace(one, claim=claim) if one is rule else one for one in model.rules)
    )


def _kept(model: Model, drop: Rule) -> Rearranged:
    """A program that was written for another house goes by the old rules, and not by those in their place."""
    every, above = drop.claim.targets, rules_above(model)
    for kept in dict.fromkeys([every, *((key,) for key in every)]):
        old = [model.versions[key][0] for key in kept]
        links = [
            Priority(one.key, rival.key, drop.span)
            for one in old
            for rival in (model.answering[one.claim.question] if one.claim.question else ())
            if rival.key.level >= drop.level and rival.key not in (*above[one.key], *every)
        ]
        changed = _claiming(
            model, drop, drop.claim._replace(targets=tuple(one for one in every if one not in kept))
        )
        slip = Mutation("kept", drop, drop.span, None if kept == every else kept[0])
        yield slip, replace(changed, priorities=(*model.priorities, *links))


def _revalued(model: Model, rule: Rule) -> Rearranged:
    claim, worth = rule.claim, rule.claim.subject
    never = Node("constant", Type.TRUTH, rule.span)
    yield Mutation("off", rule, rule.span), _claiming(model, rule, claim._replace(condition=never))
    if claim.condition:
        yield (
            Mutation("fails", rule, claim.condition.span),
            _claiming(model, rule, claim._replace(condition=None)),
        )
    for shift in (-1, 1) if worth else ():
        assert worth
        other = Node(
            "+", Type.NUMBER, worth.span, (worth, Node("constant", Type.NUMBER, worth.span, value=shift))
        )
        yield Mutation("number", rule, worth.span), _claiming(model, rule, claim._replace(subject=other))


def _insisting(model: Model, rule: Rule, cards: Node) -> Rearranged:
    """It does not give way, so a hand that cannot obey it has no card left."""
    claim, span = rule.claim, rule.span
    if claim.if_possible:
        yield Mutation("insists", rule, span), _claiming(model, rule, claim._replace(if_possible=False))
    if claim.form != "must" or claim.verb == "call":
        return
    hand, key = Node("hand", Type.CARDS, span), Key("rule", rule.name, rule.level)
    held, exist = (Node("in", Type.TRUTH, span, (cards, among)) for among in (hand, cards))
    unmet = (*filter(None, [claim.condition]), Node("not", Type.TRUTH, span, (held,)))
    links = (*model.priorities, *(link._replace(lower=key) for link in model.just_above.get(rule.key, ())))
    for parts in ((*unmet, exist), unmet):
        banning = Claim("must_not", claim.question, claim.verb, hand, Node("and", Type.TRUTH, span, parts))
        ban = replace(rule, key=key, replaces=False, claim=banning)
        yield Mutation("insists", rule, span), replace(model, rules=(*model.rules, ban), priorities=links)


def _swapped(model: Model, one: Key, other: Key) -> Model:
    def moved(key: Key) -> Key:
        return other if key is one else one if key is other else key

    links = (link._replace(higher=moved(link.higher), lower=moved(link.lower)) for link in model.priorities)
    return replace(model, priorities=tuple(links))
