"""Changes a rule set in each small way, and tells whether its vectors notice.

It shares nothing with the slips that the vectors are chosen by.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from helpers import FOURTEEN
from yoromeki import api, cards
from yoromeki.conformance.testing import Conformance
from yoromeki.diagnostics import InputError
from yoromeki.diff import compare
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import differ
from yoromeki.ir.expr import FALSE, TRUE
from yoromeki.model.choices import choose, validate, with_needs
from yoromeki.model.definitions import Key, Node, Priority, Rule
from yoromeki.model.load import load
from yoromeki.model.order import rules_above
from yoromeki.model.vocabulary import ENUMS, GAME_VALUES, Type
from yoromeki.protocol.adapter import Adapter
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import QUICK, Goal, NoGame, Search

EFFORT = 3_000_000
OTHER_OPERATORS = {
    "<": ["<="], "<=": ["<"], ">": [">="], ">=": [">"], "and": ["or"], "or": ["and"], "all_in": ["in"],
    "highest": ["lowest"], "lowest": ["highest"], "first": ["last"], "last": ["first"],
    "+": ["-"], "-": ["+"], "min": ["max"], "max": ["min"],
}  # fmt: skip


class Mutant(NamedTuple):
    kind: str
    about: str  # the name of the rule or value that is changed
    change: str
    model: object

    def __str__(self):
        return f"{self.kind}: {self.about}: {self.change}"


def other_cards(held):
    """The next rank up and down, and for one card its rank in each other suit."""
    if held in cards.RANK_CARDS:
        return [one for one in (held << 1, held >> 1) if one in cards.RANK_CARDS]
    if held.bit_count() != 1:
        return []
    suit = next((suit for suit in cards.SUIT_CARDS if held & suit), cards.JOKERS)
    rank = next((rank for rank in cards.RANK_CARDS if held & rank), 0)
    return list(cards.each_card((held << 1 | held >> 1) & suit | rank & ~held))


def changes_at(node):
    """Each is a kind, a description and the new node."""
    text = " ".join(node.span.text.split())[:50]
    if node.type is Type.NUMBER and node.op in ("constant", "value_of"):
        for shift in (-1, 1):
            step = Node("constant", Type.NUMBER, node.span, value=shift)
            yield "number", f"`{text}` {shift:+}", Node("+", Type.NUMBER, node.span, (node, step))
    elif node.op == "constant":
        others = {
            Type.CARDS: other_cards(node.value),
            Type.SUIT: range(cards.NO_SUIT + 1),
            Type.TRUTH: (0, 1),
            Type.PLAYER: (0, 1),
        }.get(node.type, () if node.type is Type.PHASE else ENUMS.get(node.type, ()))
        for value in (int(one) for one in others if one != node.value):
            kind = "card" if node.type in (Type.CARDS, Type.SUIT) else "word"
            shown = cards.show_cards(value) if node.type is Type.CARDS else value
            yield kind, f"`{text}` to {shown}", replace(node, value=value)
    if node.op in ("and", "or", "union", "intersection", "otherwise", "minus"):
        for place in range(node.op == "minus", len(node.args)):
            rest = node.args[:place] + node.args[place + 1 :]
            if rest:
                new = rest[0] if len(rest) == 1 else replace(node, args=rest)
                yield "part", f"`{text}` without part {place + 1}", new
    if node.op == "not":
        yield "word", f"`{text}` without its `not`", node.args[0]
    if node.op == "if":
        yield from (("part", f"`{text}` only branch {place}", node.args[place]) for place in (1, 2))
    numeric = node.op == "==" and node.args[0].type is Type.NUMBER
    for op in ["<=", ">="] if numeric else OTHER_OPERATORS.get(node.op, ()):
        yield "word", f"`{text}` with {op}", replace(node, op=op)


def changes(node):
    yield from changes_at(node)
    for place, arg in enumerate(node.args):
        for kind, change, new in changes(arg):
            yield kind, change, replace(node, args=(*node.args[:place], new, *node.args[place + 1 :]))


def changed_claims(rule):
    claim = rule.claim
    if claim.form == "drop":
        yield "drop", "dropped", claim._replace(targets=())
    elif claim.form != "priority":
        yield "drop", "dropped", claim._replace(condition=Node("constant", Type.TRUTH, rule.span))
    if claim.condition:
        yield "part", "without its condition", claim._replace(condition=None)
    if claim.if_possible:
        yield "part", "without `if possible`", claim._replace(if_possible=False)
    for target in claim.targets if len(claim.targets) > 1 and claim.form != "priority" else ():
        rest = tuple(one for one in claim.targets if one is not target)
        yield "part", f"spares {target.name}", claim._replace(targets=rest)
    for field in ("subject", "condition"):
        for kind, change, node in changes(getattr(claim, field)) if getattr(claim, field) else ():
            yield kind, change, claim._replace(**{field: node})


def forgotten_fallbacks(rule):
    """Conditions under which a program that does not know when the rule gives way leaves no move."""
    claim = rule.claim

    def node(op, kind, *args):
        return Node(op, kind, rule.span, args)

    if not claim.subject or claim.verb not in ("play", "discard"):
        return
    hand = node("hand", Type.CARDS)
    if claim.form == "must":
        yield (
            "with none of its cards",
            hand,
            node("not", Type.TRUTH, node("in", Type.TRUTH, claim.subject, hand)),
        )
    if claim.if_possible:
        forbidden = node("minus", Type.CARDS, hand, claim.subject) if claim.form == "must" else claim.subject
        yield (
            "with no other card",
            forbidden,
            node("all_in", Type.TRUTH, hand, claim.subject if claim.form != "must" else forbidden),
        )
        yield "where other rules leave no other card", forbidden, None


def with_a_ban(model, rule, cards, condition):
    """The ban is above each rule of its question, but for those that are above this one."""
    conditions = tuple(one for one in (rule.claim.condition, condition) if one)
    conditions += (
        Node("in", Type.TRUTH, rule.span, (rule.claim.subject, Node("hand", Type.CARDS, rule.span))),
    ) * (not condition)
    claim = rule.claim._replace(
        form="must_not",
        subject=cards,
        condition=Node("and", Type.TRUTH, rule.span, conditions),
        if_possible=False,
    )
    ban = replace(rule, key=Key("rule", f"{rule.name} forgets", rule.level), replaces=False, claim=claim)
    above = rules_above(model)[rule.key]
    others = {one.key for one in model.answering[claim.question]}
    links = [Priority(*((key, ban.key) if key in above else (ban.key, key)), rule.span) for key in others]
    return replace(model, rules=(*model.rules, ban), priorities=(*model.priorities, *links))


def mutants(system):
    """Of the rules that are in force, and the values that they read."""
    model, active = system.model, system.lowerer.rules.active
    live = [rule for group in model.versions.values() for rule in group if active(rule) is TRUE]
    for rule in live:
        for kind, change, claim in changed_claims(rule):
            rules = tuple(replace(one, claim=claim) if one is rule else one for one in model.rules)
            yield Mutant(kind, rule.name, change, replace(model, rules=rules))
        for change, *ban in forgotten_fallbacks(rule):
            yield Mutant("fallback", rule.name, change, with_a_ban(model, rule, *ban))
    for let in values_read(system, live):
        for kind, change, node in changes(let.value):
            lets = tuple(replace(one, value=node) if one is let else one for one in model.lets)
            yield Mutant(kind, let.name, change, replace(model, lets=lets))
    keys = list(dict.fromkeys(rule.key for rule in live))
    for link in (link for link in model.priorities if link.higher in keys and link.lower in keys):
        rest = tuple(one for one in model.priorities if one is not link)
        yield Mutant(
            "drop", link.higher.name, f"not above {link.lower.name}", replace(model, priorities=rest)
        )
    above = rules_above(model, system.choice.options)
    for one, other in combinations(keys, 2):
        if one in above[other] or other in above[one]:
            swap = {one: other, other: one}
            links = tuple(
                link._replace(
                    higher=swap.get(link.higher, link.higher), lower=swap.get(link.lower, link.lower)
                )
                for link in model.priorities
            )
            yield Mutant("swap", one.name, f"with {other.name}", replace(model, priorities=links))


def values_read(system, rules):
    model = system.model
    nodes = [node for rule in rules for node in (rule.claim.subject, rule.claim.condition) if node]
    names = ("players", "hand_size", "deck", "point_cards")
    nodes += [Node("value", Type.NONE, model.span, key=model.game_value(name)) for name in names]
    found = {}
    while nodes:
        node = nodes.pop()
        nodes += node.args
        if node.op == "value" and node.key not in found:
            found[node.key] = next(
                let for let, holds in system.setup.in_force(model.values[node.key]) if holds is TRUE
            )
            nodes.append(found[node.key].value)
    return list(found.values())


def subjects(name):
    """For each rule set that the name stands for: a title, its system, and the mutants to try."""
    file, is_options, wanted = name.partition(":")
    if not is_options:
        system = (
            api.load("standard", FOURTEEN, {"jokers": 1}) if name == "fourteen" else api.load(name)
        ).system
        yield name, system, list(mutants(system))
        return
    loaded = load(file)
    model = loaded.model
    for key in (key for key in model.options if not model.parent or key not in model.parent.options):
        if wanted in ("", key.name):
            system = System(loaded, validate(model, with_needs(model, choose(model), [key])))
            own = [one for one in (*model.rules, *model.lets) if one.option is key]
            read = values_read(system, [one for one in own if isinstance(one, Rule)])
            names = {
                one.name
                for one in (
                    *own,
                    *(let for let in read if let.level == key.level and let.name not in GAME_VALUES),
                )
            }
            some = [one for one in mutants(system) if names & {one.about, one.change.split()[-1]}]
            yield f"{file}:{key.name}", system, some


def request_of(vector):
    return {field: value for field, value in vector.items() if field not in ("id", "expect", "rules", "why")}


@lru_cache(1)
def search_of(system):
    return Search(system, Meter())


def steps_alike(system, changed):
    """Whether z3 proves that each step does the same wherever a game stands. It is quicker than `diff`."""
    if system.state.initial != changed.state.initial or [*system.transitions] != [*changed.transitions]:
        return False
    for at, step in system.transitions.items():
        other = changed.transitions[at]
        if (step.updates.keys(), step.targets.keys()) != (other.updates.keys(), other.targets.keys()):
            return False
        seen = [
            [part for seat in one.state.seats for part in one.flow.sight(x.number(seat))]
            for one in (system, changed)
        ]
        effects = differ(
            (*step.updates.values(), *step.targets.values(), *step.results),
            (*map(other.updates.get, step.updates), *map(other.targets.get, step.targets), *other.results),
        )
        ways = [
            differ((step.guard,), (other.guard,)),
            x.not_(other.calm),
            x.and_(step.guard, effects),
            differ(*seen) if step.moves else FALSE,
        ]
        goals = (Goal(at, way) for way in ways if way is not FALSE)
        if any(
            search_of(system).prover.allows(at, one.condition)
            and search_of(system).reach(one, QUICK._replace(effort=EFFORT)) is not NoGame.UNREACHABLE
            for one in goals
        ):
            return False
    return True


def fate(system, vectors, mutant, seconds=60):
    """`killed`, `refused` as a rule set, proved the `same`, `undecided` by diff, or else `survived`."""
    changed = System(system.loaded._replace(model=mutant.model), system.choice)
    try:
        assert changed.transitions
    except InputError:
        return "refused"
    adapter = Adapter(changed)

    def kills(vector):
        return adapter.answer(request_of(vector)) != vector["expect"]

    def reading(one, ask):
        return one.queries[ask].outputs, [check.trouble for check in one.queries[ask].checks]

    # The order only saves time. Whole games are dear, so most of them wait until z3 has spoken.
    positions = system.queries.questions
    touched = [
        ask
        for ask in positions
        if ask in changed.queries.questions and reading(system, ask) != reading(changed, ask)
    ]
    named = [one for one in vectors if f"`{mutant.about}`" in one["why"]]
    if any(map(kills, [*named, *(one for one in vectors if one["ask"] in touched)])):
        return "killed"
    if steps_alike(system, changed):
        return "same"
    if any(map(kills, (one for one in vectors if one["ask"] not in positions))):
        return "killed"
    verdict = compare(system, changed, seconds, quick=True).verdict
    return "survived" if verdict == "different" else verdict


class Program(Adapter):
    """A mutant as a program that somebody wrote: where its rules clash, it answers all the same."""

    def reply(self, request, resolved):
        return super().reply(
            request, resolved._replace(troubles=[]) if "troubles" in resolved._fields else resolved
        )


def at_fault(system, mutant):
    """The changed rule, either of two whose order has changed, or a value and the rules that read it.

    A `drop` line has no name. The rules that it changes are those that it drops.
    """
    names, model = {mutant.about}, system.model
    for rule in model.rules:
        if rule.claim.form == "drop" and rule not in mutant.model.rules:
            return {key.name for key in rule.claim.targets}
    if mutant.kind == "swap" or mutant.change.startswith("not above"):
        return names | {mutant.change.split()[-1]}
    if any(let.name == mutant.about and let not in mutant.model.lets for let in model.lets):
        rules = (rule for group in model.versions.values() for rule in group)
        names |= {
            rule.name for rule in rules if mutant.about in {let.name for let in values_read(system, [rule])}
        }
    return names


def blame(system, cases, mutant):
    """The names in each group of `conform`'s report on the mutant, which answers these cases."""
    program = Program(System(system.loaded._replace(model=mutant.model), system.choice), watching=False)
    answered = [(case, program.answer(dict(case.request))) for case in cases]
    report = Conformance(Adapter(system), [pair for pair in answered if "error" not in pair[1]], [])
    return [group["rules"] for group in report.to_json()["groups"]]
