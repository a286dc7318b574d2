"""A mutant schema: the rules with a switch for each small slip that a programmer might make.

A position in which the schema answers otherwise is one where that part of a rule decides.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from yoromeki import cards
from yoromeki.diagnostics import InputError, Span
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import TRUE, ZERO, Expr
from yoromeki.model.definitions import GAME_QUESTIONS, Claim, Key, Let, Model, Node, Rule
from yoromeki.model.vocabulary import GAME_VALUES, TALLIES, Type
from yoromeki.runtime.game import Table

# For each comparison: the values of its left side less its right, on both sides of where it turns.
_EDGES = {"<": (-1, 0), ">=": (-1, 0), "<=": (0, 1), ">": (0, 1), "==": (-1, 0, 1), "!=": (-1, 0, 1)}
# What an operand becomes when it is forgotten.
_NEUTRAL = {"union": 0, "otherwise": 0, "minus": 0, "intersection": cards.EVERY_CARD}
_OPPOSITES = {"+": "-", "and": "or", "highest": "lowest", "first": "last", "min": "max"}
_MISTAKEN = _OPPOSITES | {other: one for one, other in _OPPOSITES.items()} | {"all_in": "in"}
_SMALL = 16  # nodes. A mistaken word copies its operands.
_LONGEST_PART = 80
KINDS = ("off", "spares", "holds", "fails", "turns", "edge", "part", "number")


@dataclass(frozen=True, eq=False)
class Mutation:
    kind: str
    owner: Rule | Let
    part: Span
    target: Key | None = None  # the rule that is spared, or that the owner changes places with


def part_of(mutation: Mutation) -> str:
    part = " ".join(mutation.part.text.split())
    return part if len(part) <= _LONGEST_PART else part[:_LONGEST_PART] + "…"


def names_of(mutation: Mutation) -> tuple[str, ...]:
    """The rules, or the value, that it changes."""
    kind, owner, target = mutation.kind, mutation.owner, mutation.target
    if kind == "kept" and isinstance(owner, Rule):
        return (target.name,) if target else tuple(key.name for key in owner.claim.targets)
    return (owner.name, target.name) if kind == "swap" and target else (owner.name,)


class Schema(NamedTuple):
    system: System
    mutations: dict[Expr, Mutation]  # by the flag that switches each on
    history: dict[Expr, Expr]  # the original's variables, by the schema's, whose names may differ


class Switchboard(Table):
    """Its games have one mutation of a schema switched on."""

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema.system, lambda check: False)
        self.switches = self._off = dict.fromkeys(schema.mutations, 0)

    def switch_on(self, switch: Expr) -> None:
        self.switches = self._off | {switch: 1}

    def start(self, hands: Sequence[int], kitty: int, chosen: Mapping[Expr, int] = {}) -> Values:
        return super().start(hands, kitty, self.switches)


def schema_of(system: System, kinds: tuple[str, ...] = KINDS, *, of_history: bool = False) -> Schema:
    """It has switches either outside the counts over the past, or with `of_history` only inside them.

    A shifted number may be a divisor, and a schema may pass a limit. It then gets fewer kinds.
    """
    rewriter = _Rewriter(system, kinds, of_history)
    loaded = system.loaded._replace(model=rewriter.model())
    schema = System(loaded, replace(system.choice, open=tuple(rewriter.mutations)))
    try:
        schema.transitions, schema.queries["winner"]
    except InputError:
        if not kinds:
            raise
        return schema_of(system, kinds[:-1], of_history=of_history)
    mutations = {schema.setup.variables[key]: mutation for key, mutation in rewriter.mutations.items()}
    history = x.constants({one: one.low for one in schema.state.history if one not in system.state.history})
    counters = system.lowerer.counters
    history |= {one: counters.get(count, ZERO) for count, one in schema.lowerer.counters.items()}
    return Schema(schema, mutations, history)


def _values_under(model: Model, roots: Iterable[Node]) -> set[Key]:
    found, nodes = set[Key](), list(roots)
    while nodes:
        node = nodes.pop()
        nodes += node.args
        if node.op == "value" and node.key and node.key not in found:
            found.add(node.key)
            nodes += [let.value for let in model.values[node.key]]
    return found


def _look_alikes(constant: Node) -> list[int]:
    if constant.type is Type.SUIT:
        return [suit for suit in range(cards.NO_SUIT + 1) if suit != constant.value]
    held = constant.value
    if held in cards.RANK_CARDS:
        return [one for one in (held << 1, held >> 1) if one in cards.RANK_CARDS]
    rank = next((level for level in cards.RANK_CARDS if held & level), 0)
    alike = (rank | (held << 1 | held >> 1) & cards.suit_of(held)) & ~held
    return [*cards.each_card(alike)] if held.bit_count() == 1 else []


def _truth(op: str, *args: Node) -> Node:
    return Node(op, Type.TRUTH, args[0].span, args)


def _constant(like: Node, value: int) -> Node:
    return Node("constant", like.type, like.span, value=value)


def _if(condition: Node, then: Node, otherwise: Node) -> Node:
    return Node("if", otherwise.type, otherwise.span, (condition, then, otherwise))


class _Rewriter:
    def __init__(self, system: System, kinds: tuple[str, ...], of_history: bool) -> None:
        self._system, self._kinds, self._of_history, self._in_history = system, kinds, of_history, False
        self.mutations: dict[Key, Mutation] = {}

    def model(self) -> Model:
        model, active = self._system.model, self._system.lowerer.rules.active
        worths = model.answering.get(GAME_QUESTIONS["worth"], [])
        current = {rule for group in model.versions.values() for rule in group if rule not in worths}
        each = (self._rule(one) if one in current and active(one) is TRUE else [one] for one in model.rules)
        rules = [rule for some in each for rule in some]
        # Both systems must have the same variables, so what shapes the game stays as it is.
        roots = [let.value for name in GAME_VALUES for let in model.values[model.game_value(name)]]
        roots += (node for rule in worths for node in (rule.claim.subject, rule.claim.condition) if node)
        shaping = {*map(model.game_value, GAME_VALUES), *_values_under(model, roots)}
        lets = [
            one if one.key in shaping else replace(one, value=self._node(one, one.value))
            for one in model.lets
        ]
        return replace(model, rules=tuple(rules), lets=tuple(lets), promises=())

    def _switch(self, kind: str, owner: Rule | Let, part: Span, target: Key | None = None) -> Node:
        if kind not in self._kinds or self._of_history != self._in_history:
            return Node("constant", Type.TRUTH, part)
        key = Key("option", f"mutation {len(self.mutations)}")
        self.mutations[key] = Mutation(kind, owner, part, target)
        return Node("using", Type.TRUTH, part, key=key)

    def _rule(self, rule: Rule) -> list[Rule]:
        claim = rule.claim
        if claim.form in ("priority", "drop"):
            return [rule]
        on = _truth("not", self._switch("off", rule, rule.span))
        condition = claim.condition and self._node(rule, claim.condition)
        if condition and claim.condition and claim.condition.op == "and" and "always" in self._kinds:
            condition = _truth("or", self._switch("fails", rule, claim.condition.span), condition)
        claim = claim._replace(
            condition=_truth("and", on, condition) if condition else on,
            subject=claim.subject and self._node(rule, claim.subject),
        )
        if claim.form != "suspends" or len(claim.targets) < 2:
            return [replace(rule, claim=claim)]
        applies = Node("applies", Type.TRUTH, rule.span, key=rule.key)
        rules = [replace(rule, claim=claim._replace(targets=()))]
        for target in claim.targets:
            condition = _truth("and", applies, _truth("not", self._switch("spares", rule, rule.span, target)))
            one = Claim("suspends", condition=condition, targets=(target,))
            rules.append(replace(rule, key=Key("rule", rule.name, rule.level), replaces=False, claim=one))
        return rules

    def _node(self, owner: Rule | Let, node: Node, *, counted: bool = False) -> Node:
        """`counted` is inside a count over the players, where a condition holds for some and not others."""
        if node.type is Type.NUMBER and node.op in ("constant", "value_of"):
            down, up = (self._switch("number", owner, node.span) for _ in range(2))
            shift = _if(down, _constant(node, -1), _if(up, _constant(node, 1), _constant(node, 0)))
            return Node("+", Type.NUMBER, node.span, (node, shift))
        if node.op == "if" and node.args[0].op in ("and", "or") and "always" in self._kinds:
            condition, *branches = self._within(owner, node, counted=counted).args
            fails, holds = (self._switch(kind, owner, node.args[0].span) for kind in ("fails", "holds"))
            return replace(
                node, args=(_truth("and", _truth("not", holds), _truth("or", fails, condition)), *branches)
            )
        if node.op == "constant" and "card" in self._kinds and node.type in (Type.CARDS, Type.SUIT):
            others = [_constant(node, value) for value in _look_alikes(node)]
            return reduce(
                lambda rest, one: _if(self._switch("card", owner, node.span), one, rest), others, node
            )
        negated = node.op == "not" and node.args[0].op not in ("and", "or")
        inner = self._within(owner, node.args[0] if negated else node, counted=counted)
        new = replace(node, args=(inner,)) if negated else inner
        if node.type is not Type.TRUTH or (node.args[0] if negated else node).op in (
            "and",
            "or",
            "not",
            "constant",
        ):
            return new
        # The switch that makes it true shows in a position where it fails.
        kinds = ("turns", "turns") if counted else ("fails", "holds")
        fails, holds = (self._switch(kind, owner, node.span) for kind in kinds)
        return _truth("and", _truth("not", holds), _truth("or", fails, new))

    def _within(self, owner: Rule | Let, node: Node, *, counted: bool) -> Node:
        if node.op in TALLIES and self._of_history:
            outer, self._in_history = self._in_history, True
            node, self._in_history = (
                replace(node, args=(self._node(owner, node.args[0], counted=True),)),
                outer,
            )
        if node.op in TALLIES:
            return node
        counted = counted or node.op in ("count_players", "sum_players")
        compares = node.op in _EDGES and node.args[0].type is Type.NUMBER
        args = []
        for place, arg in enumerate(node.args):
            if (
                (place and node.op in ("/", "%"))
                or (not place and node.op == "power")
                or (compares and arg.op in ("constant", "value_of"))
            ):
                args.append(arg)
                continue
            args.append(self._node(owner, arg, counted=counted))
            if node.op in _NEUTRAL and (place or node.op != "minus"):
                forgotten = self._switch("part", owner, arg.span)
                args[-1] = _if(forgotten, _constant(arg, _NEUTRAL[node.op]), args[-1])
        new = replace(node, args=tuple(args))
        if node.op in _MISTAKEN and "word" in self._kinds and len([*node.walk()]) <= _SMALL:
            other = replace(node, op=_MISTAKEN[node.op])
            return _if(self._switch("word", owner, node.span), other, new)
        if not compares:
            return new
        gap = Node("-", Type.NUMBER, node.span, node.args)
        edges = [
            _truth("and", self._switch("edge", owner, node.span), _truth("==", gap, _constant(gap, edge)))
            for edge in _EDGES[node.op]
        ]
        return _truth("!=", new, _truth("or", *edges))
