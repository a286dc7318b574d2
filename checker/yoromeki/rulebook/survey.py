"""Which rules have a part in this house's game, and which of them are exceptions to which.

A rule or an exception is left out only where z3 has proved that no game has it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, permutations
from typing import Literal, NamedTuple

from yoromeki.flow.history import Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say, differ, holds_any, meet
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER, Key, Rule
from yoromeki.reading import Reader
from yoromeki.rulebook.oracle import possible

# With more rules than this for one question, each names only the rules just above it.
_MOST_COMPARED = 30


class Chance(NamedTuple):
    """What may happen to a rule. It is beaten, suspended or, in a draft, contradicted `by` another."""

    event: Literal["decides", "beaten", "suspended", "contradicted"]
    rule: Rule
    by: Rule | None = None


class Survey:
    def __init__(self, system: System, *, is_proved: bool) -> None:
        self.system, self.is_proved, self.reader = system, is_proved, Reader(system)
        self.statements = self.reader.statements
        self.active = self.statements.rules
        self.winner = system.queries["winner"].checks[-1].ask
        self.abridged: set[Key] = set()  # the questions with too many rules to compare
        self._possible: dict[Chance, None] = {}
        self.taking = system.flow.asked_at["winner"]
        self._scope = system.flow.scope(self.taking)
        with system.lowerer.demands.gathered():
            (self.suit_led,) = system.lowerer.rules.read(GAME_QUESTIONS["suit_led"], self._scope)
        self.calm = x.not_(system.queries["winner"].trouble)
        for at in system.transitions:
            self._examine(at)
        self.effective = self._effective()

    @cached_property
    def contracts(self) -> dict[Expr, list[int]]:
        """The bids, and the trumps, that a game can be played with."""
        s, flow = self.system.state, self.system.flow
        each = {(one, value): x.is_(one, value) for one in (s.bid, s.trump) for value in range(one.high + 1)}
        found = possible(flow.invariants(flow.agreed_at, Tier.RECENT), each)
        return {one: [value for variable, value in found if variable is one] for one in (s.bid, s.trump)}

    def facts(self, at: Location) -> list[Expr]:
        """What holds at this step of every game."""
        if at != (agreed := self.system.flow.agreed_at) and not self.system.flow.graph.precedes(agreed, at):
            return self.system.flow.invariants(at, Tier.RECENT)
        known = [x.or_(*(x.is_(one, value) for value in values)) for one, values in self.contracts.items()]
        return [*self.system.flow.invariants(at, Tier.BASIC), *known]

    def _examine(self, at: Location) -> None:
        chances: dict[Chance, Expr] = {}
        for ask, when in self.system.transitions[at].checks:
            for chance, condition in chain(self._contests(ask), self._suspensions(ask)):
                if chance not in self._possible:
                    chances[chance] = x.or_(chances.get(chance, FALSE), x.and_(when, condition))
        self._possible |= dict.fromkeys(possible(self.facts(at), chances))

    def _contests(self, ask: Ask) -> Iterator[tuple[Chance, Expr]]:
        says = [say for say in ask.says if say.applies is not FALSE]
        yield from ((Chance("decides", say.rule), say.stands) for say in says)
        if len(says) > _MOST_COMPARED:
            self.abridged.add(ask.question)
            return
        for one, other in permutations(says, 2):
            clash = ask.clash(one, other)
            yield Chance("contradicted", other.rule, one.rule), FALSE if self.is_proved else clash
            yield Chance("beaten", other.rule, one.rule), x.and_(_beats(ask, one, other), x.not_(clash))

    def _suspensions(self, ask: Ask) -> Iterator[tuple[Chance, Expr]]:
        """In a trick, a rule is also off where one that it rests on is suspended."""
        now = {say.rule: say.applies for say in ask.says}
        for rule, unchecked in self.without.items() if ask is self.winner else ():
            for say in unchecked.says:
                if rule.claim.form == "suspends":
                    silenced = x.and_(self.holding_back[rule], say.applies, x.not_(now[say.rule]))
                    yield Chance("suspended", say.rule, rule), silenced
                else:
                    yield Chance("beaten", say.rule, rule), x.and_(self.turns(rule), say.stands)
        for suspender, applies in ask.blamed if ask.question in self.system.model.answering else ():
            if isinstance(suspender, Rule) and not (ask.question is WINNER and suspender in self.without):
                for rule in self.system.model.answering[ask.question]:
                    if rule.key in suspender.claim.targets and rule in self.active:
                        yield Chance("suspended", rule, suspender), applies

    def _others(self, event: str, rule: Rule) -> list[Rule]:
        return [one.by for one in self._possible if one.rule is rule and one.event == event and one.by]

    @cached_property
    def holding_back(self) -> dict[Rule, Expr]:
        """The rules that suspend a rule for winning or bar a card from it, and when each applies."""
        barring = [(say.rule, say.applies) for say in self.winner.says if say.rule.claim.form == "cannot_win"]
        both = [*self.winner.blamed, *barring]
        return {rule: when for rule, when in both if isinstance(rule, Rule) and when is not FALSE}

    @cached_property
    def without(self) -> dict[Rule, Ask]:
        """Who would take the trick without each of those."""
        rules = [*self.holding_back][:_MOST_COMPARED]
        return {rule: self.system.flow.ask("winner", self._scope.muting(rule.key)) for rule in rules}

    def turns(self, rule: Rule) -> Expr:
        """Without this rule, another card would take the trick."""
        unchecked, now = self.without[rule], {say.rule: say.answer for say in self.winner.says}
        # That some rule then names other cards follows, but z3 would be slow to see it.
        reasons = (differ(say.answer, now[say.rule]) for say in unchecked.says)
        other_winner = x.and_(x.not_(unchecked.trouble), differ(unchecked.answer, self.winner.answer))
        reason = x.or_(*reasons) if rule.claim.form == "suspends" else TRUE
        return x.and_(self.holding_back[rule], other_winner, reason)

    def rule_out(self, refuted: Iterable[Sequence[Rule]]) -> None:
        """A closer look has shown that each of these rules never decides, or each pair never disagrees."""
        for rules in refuted:
            kept = (
                one
                for one in self._possible
                if one.event == "suspended" or not {one.rule, one.by} >= {*rules}
            )
            self._possible = dict.fromkeys(kept)
        self.effective = self._effective()

    def _effective(self) -> list[Rule]:
        """The rules that can make a difference at this table."""
        found = {one.by or one.rule for one in self._possible}
        found |= {rule for rule in self.active if self._is_structural_and_effective(rule)}
        more = found
        while more := {one for rule in more for one in self._needed_by(rule)} - found:
            found = found | more
        return [rule for rule in self.active if rule in found]

    def _needed_by(self, rule: Rule) -> Iterator[Rule]:
        """A rule that never decides is still needed where another asks whether it applies."""
        yield from self._suspending_a_suspender(rule)
        for key in (node.key for node in self.statements.nodes(rule) if node.op == "applies" and node.key):
            yield from (other for other in self.system.model.versions[key] if other in self.active)

    def _is_structural_and_effective(self, rule: Rule) -> bool:
        claim = rule.claim
        if claim.form == "drop":
            return any(self.system.setup.on(key.option) is TRUE for key in claim.targets)
        lower = (rule for key in claim.targets[1:] for rule in self.system.model.versions[key])
        higher = (rule for one in lower for rule in self.beating(one))
        return claim.form == "priority" and any(rule.key is claim.targets[0] for rule in higher)

    def _suspending_a_suspender(self, rule: Rule) -> list[Rule]:
        acting = self.system.model.acting_on(rule.key, "suspends") if rule.claim.form == "suspends" else ()
        return [one for one in acting if one in self.active]

    def beating(self, rule: Rule) -> list[Rule]:
        """The rules that can give another answer where this one applies."""
        if rule.claim.question in self.abridged:
            return self._just_above(rule.key)
        return self._others("beaten", rule)

    def _just_above(self, key: Key) -> list[Rule]:
        deciding = {rule.key: rule for rule in self.active if Chance("decides", rule) in self._possible}
        found, pending, seen = [], [key], set()
        while pending:
            for link in self.system.model.just_above.get(pending.pop(), ()):
                if self.system.setup.on(link.option) is TRUE and link.higher not in seen:
                    seen.add(link.higher)
                    if link.higher in deciding:
                        found.append(deciding[link.higher])
                    else:
                        pending.append(link.higher)
        return found

    def clashing(self, rule: Rule) -> list[Rule]:
        return self._others("contradicted", rule)

    def suspending(self, rule: Rule) -> list[Rule]:
        return self._others("suspended", rule) + self._suspending_a_suspender(rule)


def _beats(ask: Ask, one: Say, other: Say) -> Expr:
    """Both apply, and the game goes the way of `one` against `other`."""
    claim = other.rule.claim
    if isinstance(ask, LegalAsk):
        # What a `must` allows may be narrowed further, and the duty still holds.
        taken = meet(other.answer[0], one.standing[1])
        given = meet(meet(other.answer[1], one.standing[0]), ask.answer[0])
        return FALSE if claim.if_possible else holds_any(taken if claim.form == "may" else given)
    if one.rule.claim.form == "cannot_win":
        return FALSE  # it works before the rules below it speak: see `Survey.without`
    if claim.form == "cannot_win":
        return x.and_(one.stands, x.meets(one.answer[0], other.answer[0]))
    return x.and_(one.stands, other.applies, differ(one.answer, other.answer))
