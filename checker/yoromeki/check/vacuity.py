"""Warns of a condition that holds only because something is empty or `none`, and shows such a game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from yoromeki.check.findings import Caution
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, differ
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import Node, Rule
from yoromeki.model.vocabulary import NONE_OF, Type
from yoromeki.reading import Reader
from yoromeki.reading.meanings import NEVER_NONE
from yoromeki.report.observation import observe
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import record_of
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import EVERYTHING, Goal, Reached, Search
from yoromeki.spelling import without_comments

_MOST_TESTS = 60  # in a file. Any further ones are not looked at.
_MOST_SHOWN = 10
_DEEPEST = 6  # values that stand for one another
_EFFORT = 3_000_000
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_TRUMPS = ("trump", "standing_trump", "said")  # no trump is a choice like any other
_SO_FAR = {"count_tricks": "tricks_played", "count_bids": "bids_made", "count_passes": "passes"}


class Test(NamedTuple):
    """A part of a condition that something's being empty can make true."""

    kind: str
    node: Node
    empty: Node  # what is then empty
    strict: Node  # the whole condition, with that part false where it is
    is_affirmed: bool  # the condition needs that part, as it is written, to be true and not false


def _is_none(node: Node) -> Node:
    if node.type is Type.NUMBER:
        return Node("==", Type.TRUTH, node.span, (node, Node("constant", Type.NUMBER, node.span)))
    nothing = Node("constant", node.type, node.span, value=NONE_OF[node.type])
    return Node("==", Type.TRUTH, node.span, (node, nothing))


def _is_of_the_lead(node: Node) -> bool:
    is_suit_led = node.op == "question" and node.key and node.key.is_built_in and node.key.name == "suit_led"
    return (
        bool(is_suit_led)
        or node.op == "lead"
        or (node.op in ("suit", "cards") and _is_of_the_lead(node.args[0]))
    )


def _emptiness(node: Node, *, holds: bool) -> tuple[str, Node] | None:
    """What can give the test that truth by being empty."""
    op, args = node.op, node.args
    if op == "all_in" and holds and args[0].op != "constant":
        return "all", args[0]
    if op not in (*_COMPARISONS, "in"):
        return None
    if whose := next((one.args[1] for one in args if one.op == "of"), None):
        is_asked_outright = any(one.op == "constant" and one.value == NONE_OF.get(one.type) for one in args)
        return None if whose.op in NEVER_NONE or is_asked_outright else ("nobody", whose)
    if op not in ("==", "!=", "in"):
        return None
    is_alike, left = holds == (op != "!="), args[0]
    is_every = left.op in _SO_FAR and left.args[0].op == "not" and left.span == args[1].span
    if is_every and is_alike:
        return "every", Node(_SO_FAR[left.op], Type.NUMBER, left.span)
    if left.type not in NONE_OF or any(
        one.op == "constant" and one.value == NONE_OF[one.type] for one in args
    ):
        return None
    if left.type is Type.SUIT and all(one.op in _TRUMPS for one in args):
        return None
    if is_alike:
        return ("both", left) if op != "in" and not any(one.op in NEVER_NONE for one in args) else None
    return next((("unled", one) for one in args if _is_of_the_lead(one)), None)


def _tests(reader: Reader, node: Node, depth: int = 0, *, holds: bool = True) -> Iterator[Test]:
    if found := _emptiness(node, holds=holds):
        nothing = _is_none(found[1])
        guard = Node("not", Type.TRUTH, node.span, (nothing,)) if holds else nothing
        yield Test(
            found[0],
            node,
            found[1],
            Node("and" if holds else "or", Type.TRUTH, node.span, (guard, node)),
            holds,
        )
    let = reader.statements.lets.get(node.key) if node.key and node.op == "value" else None
    if let and not let.span.source.shipped and depth < _DEEPEST:
        yield from _tests(reader, let.value, depth + 1, holds=holds)
    is_counted = (
        node.op in ("==", "!=")
        and node.args[0].op == "count_players"
        and node.args[0].span == node.args[1].span
    )
    inner = {"not": not holds, "count_players": holds} | dict.fromkeys(
        ("and", "or", "of", "without", "if"), holds
    )
    inner |= {node.op: holds == (node.op == "!=")} if is_counted else {}
    for place, part in enumerate(node.args if node.op in inner else ()):
        if (part.type is Type.TRUTH or is_counted) and (place or node.op != "if"):
            for test in _tests(reader, part, depth, holds=inner[node.op]):
                is_its_text = node.op == "not" and node.span == test.node.span  # as in `A not in B`
                yield test._replace(
                    is_affirmed=test.is_affirmed != is_its_text,
                    strict=replace(node, args=(*node.args[:place], test.strict, *node.args[place + 1 :])),
                )


def _conditions(rule: Rule) -> list[Node]:
    """An answer of yes or no is a condition too."""
    parts = (rule.claim.condition, rule.claim.subject)
    return [one for one in parts if one and one.type is Type.TRUTH]


def vacuous_conditions(system: System, meter: Meter, known: Sequence[Caution]) -> Iterator[Caution]:
    if all(one.source.shipped for one in system.model.lineage):
        return
    reader, warned = Reader(system), {one.span for one in known}
    versions = (rule for group in system.model.versions.values() for rule in group)
    rules = [rule for rule in versions if not rule.span.source.shipped and rule.span not in warned]
    tests = (
        (rule, whole, test) for rule in rules for whole in _conditions(rule) for test in _tests(reader, whole)
    )
    if tried := [*islice(tests, _MOST_TESTS)]:
        yield from islice(_Inquiry(reader, meter, tried).cautions(), _MOST_SHOWN)


class _Inquiry:
    def __init__(self, reader: Reader, meter: Meter, tests: list[tuple[Rule, Node, Test]]) -> None:
        self._reader, self._tests = reader, tests
        self._system = system = System(reader.statements.system.loaded, reader.statements.system.choice)
        self._search = Search(system, meter, Table(system))

    def cautions(self) -> Iterator[Caution]:
        done = set()
        for rule, whole, test in self._tests:
            if rule not in done and (caution := self._shown(rule, whole, test)):
                done.add(rule)
                yield caution

    def _askings(self, rule: Rule) -> Iterator[tuple[str, Ask, Expr]]:
        for step in self._system.transitions.values():
            for ask, when in step.checks:
                speakers = (*(say.rule for say in ask.says), *(one for one, _ in ask.blamed))
                if rule in speakers and ask in self._system.lowerer.rules.scopes:
                    yield step.at, ask, when

    def _only_for_emptiness(self, rule: Rule, whole: Node, test: Test, ask: Ask) -> Expr:
        """The rule changes the answer, and would not if that part were false."""
        lowerer = self._system.lowerer
        scope = lowerer.rules.scopes[ask]
        if scope.without:
            return FALSE
        with lowerer.demands.gathered():
            strict = lowerer.one(test.strict, scope)
            if whole is rule.claim.subject:
                matters = next((say.stands for say in ask.says if say.rule is rule), FALSE)
            else:
                other = lowerer.rules.ask(ask.question, scope.muting(rule.key), ask.declaration)
                matters = x.or_(other.trouble, differ(ask.answer, other.answer))
            return x.and_(lowerer.one(whole, scope), x.not_(strict), matters, x.not_(ask.trouble))

    def _shown(self, rule: Rule, whole: Node, test: Test) -> Caution | None:
        for at, ask, when in self._askings(rule):
            condition = x.and_(when, self._only_for_emptiness(rule, whole, test, ask))
            if not self._search.prover.may(at, condition):
                continue
            found = self._search.reach(Goal(at, condition), EVERYTHING._replace(effort=_EFFORT))
            if isinstance(found, Reached):
                return self._caution(rule, test, ask, condition, found)
        return None

    def _caution(self, rule: Rule, test: Test, ask: Ask, condition: Expr, found: Reached) -> Caution:
        empty = [self._reader.noun(one) for one in (test.node.args if test.kind == "both" else [test.empty])]
        message = Text(f"warnings.vacuous_{test.kind}", name=rule.name, what=empty[0], other=empty[-1])
        scene = observe(self._system, found.position).scene(ask, condition)
        code = without_comments(test.empty.span.text)
        what, nothing = (test.empty.op, "0") if test.kind == "every" else (code, "none")
        text = without_comments(test.node.span.text)
        ways = f"{what} != {nothing} and {text}", f"{what} == {nothing} or {text}"
        strict, loose = ways if test.is_affirmed else ways[::-1]
        help = Text("warnings.vacuous_help", strict=strict, loose=loose)
        record = record_of(found.game.rewound(found.steps))
        return Caution("vacuous_condition", (rule.name,), rule.span, message, (*scene,), help, record)
