"""Goals that every topic has: each rule and each part of it deciding, and each two rules meeting."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say, differ, holds_any, join, meet
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import Rule
from yoromeki.report.wording import Named
from yoromeki.solve.search import Reached
from yoromeki.vectors.cases import Case, Cases
from yoromeki.vectors.mutations import Mutation, part_of
from yoromeki.vectors.topics import Topic

_MOST_PAIRS = 300


class Meeting(NamedTuple):
    """`one` is not below `other`. When both apply, and when they also disagree and one of them stands."""

    one: Say
    other: Say
    both: Expr
    contest: Expr

    def why(self, found: Reached, topic: Topic) -> Text:
        prevails = found.position.of(x.and_(self.contest, stands(topic, self.one.rule)))
        key = "vectors.prevails" if prevails else "vectors.meet"
        return Text(key, one=Named(self.one.rule), other=Named(self.other.rule))


def mutation_words(mutation: Mutation) -> Text:
    target = mutation.target and mutation.target.name
    return Text(f"vectors.{mutation.kind}", rule=Named(mutation.owner), part=part_of(mutation), target=target)


def stands(topic: Topic, rule: object) -> Expr:
    """A rule that answers no question here need not stand."""
    asked = ((ask, when, say) for ask, when in topic.checks for say in ask.says if say.rule is rule)
    found = [x.and_(when, say.stands, _matters(topic, ask, say.rule)) for ask, when, say in asked]
    return x.or_(*found) if found else x.TRUE


def _matters(topic: Topic, ask: Ask, rule: Rule) -> Expr:
    """A bar on winning may stand against a card that would have lost anyway."""
    if rule.claim.form != "cannot_win":
        return x.TRUE
    lowerer = topic.system.lowerer
    with lowerer.demands.gathered():
        return differ(
            ask.answer, lowerer.rules.read(ask.question, lowerer.rules.scopes[ask].muting(rule.key))
        )


def each_mutation(cases: Cases, topic: Topic) -> Iterator[Case]:
    """One scene serves many mutations, so z3 is asked only about those that no scene so far shows."""
    scout, left = cases.scout, {}
    near: dict[object, list[Reached]] = {}
    for number, mutation in topic.mutations.items():
        conditions = [stands(topic, mutation.owner)] if mutation.kind == "off" else []
        if found := scout.recall(topic, number, conditions, near.get(mutation.owner, [])):
            near.setdefault(mutation.owner, []).append(found)
            yield from cases.of(topic, found, mutation_words(mutation))
        elif mutation not in cases.sought:
            left[number] = conditions
    cases.sought.update(topic.mutations.values())
    topic.narrow(left)
    idle = set()
    for number, conditions in left.items():
        mutation = topic.mutations[number]
        # Where a rule is never missed, neither is its condition.
        if mutation.owner not in idle or mutation.kind != "holds":
            off, pins = mutation.kind == "off", {topic.mutation: number}
            found = scout.reach(topic, [topic.differs, *conditions], pins, insisting=off)
            idle.update([mutation.owner] if off and not found else [])
            yield from cases.of(topic, found, mutation_words(mutation))


def _disagree(topic: Topic, ask: Ask, one: Say, other: Say) -> Expr:
    if not isinstance(ask, LegalAsk):
        return ask.disagree(one, other)
    opposed = join(ask.moves, meet(one.answer[0], other.answer[1]), meet(one.answer[1], other.answer[0]))
    one_card = opposed.kind == "set" and not topic.ask
    return x.meets(opposed, topic.system.state.card) if one_card else holds_any(opposed)


def meetings(topic: Topic) -> list[Meeting]:
    """Of very many, those between rules that are nearest in rank."""
    rank = topic.system.rank_of
    pairs: dict[tuple[Rule, Rule], list[tuple[Ask, Expr, Say, Say]]] = {}
    for ask, when in topic.checks:
        for one, other in combinations(sorted(ask.says, key=lambda say: rank(say.rule.key)), 2):
            pairs.setdefault((one.rule, other.rule), []).append((ask, when, one, other))
    found = []
    for pair in sorted(pairs, key=lambda pair: rank(pair[1].key) - rank(pair[0].key))[:_MOST_PAIRS]:
        both = [x.and_(when, one.applies, other.applies) for _, when, one, other in pairs[pair]]
        contests = [
            x.and_(meeting, x.or_(one.stands, other.stands), _disagree(topic, ask, one, other))
            for meeting, (ask, _, one, other) in zip(both, pairs[pair], strict=True)
        ]
        found.append(Meeting(*pairs[pair][0][2:], x.or_(*both), x.or_(*contests)))
    return [meeting for meeting in found if meeting.both is not FALSE]


def each_meeting(cases: Cases, topic: Topic) -> Iterator[tuple[Meeting, Reached]]:
    for meeting in meetings(topic):
        if found := cases.scout.reach(topic, [meeting.both], wishes=[meeting.contest]):
            yield meeting, found


def _fallbacks(topic: Topic, ask: LegalAsk, say: Say) -> Iterator[tuple[str, Expr]]:
    """Where a rule would leave no move, and so gives way."""
    s, claim, (legal,), forbidden = topic.state, say.rule.claim, ask.answer, say.answer[1]
    if ask.moves.kind == "bool":
        yield from [("gives_way", x.and_(legal, forbidden))] * claim.if_possible
        return
    if claim.form == "must":
        with topic.system.lowerer.demands.gathered():
            is_due = topic.system.lowerer.rules.in_play(say.rule, topic.system.lowerer.rules.scopes[ask])
        yield "none_held", x.and_(is_due, x.not_(say.applies))
    tried = x.TRUE if topic.ask else x.meets(s.card, legal)
    all_held = x.within(ask.moves, forbidden)
    for way in (all_held, x.not_(all_held)) if claim.if_possible else ():
        for place in (x.is_(s.position, 0), x.less(x.ZERO, s.position)) if topic.ask else [x.TRUE]:
            yield "gives_way", x.and_(x.some(legal), x.within(legal, forbidden), tried, way, place)


def each_fallback(cases: Cases, topic: Topic) -> Iterator[Case]:
    for ask, when in topic.checks:
        for say in ask.says:
            for why, condition in _fallbacks(topic, ask, say) if isinstance(ask, LegalAsk) else ():
                found = cases.scout.reach(topic, [x.and_(when, condition)], insisting=why == "gives_way")
                yield from cases.of(topic, found, Text(f"vectors.{why}", rule=Named(say.rule)))


def rule_cases(cases: Cases, topic: Topic) -> Iterator[Case]:
    for meeting, found in each_meeting(cases, topic):
        yield from cases.of(topic, found, meeting.why(found, topic))
    yield from each_fallback(cases, topic)
    yield from each_mutation(cases, topic)
