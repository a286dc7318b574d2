"""The line that would settle each finding."""

import re
from collections.abc import Collection
from dataclasses import replace

from yoromeki import cards
from yoromeki.check.findings import Finding, Open
from yoromeki.check.witness import nearest
from yoromeki.flow.system import System
from yoromeki.ir.asks import LegalAsk
from yoromeki.ir.evaluate import Position
from yoromeki.lowering.scope import Scope
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Definition, Key, Model, Rule
from yoromeki.model.order import from_the_top, rules_above
from yoromeki.model.vocabulary import Type
from yoromeki.report.observation import Words
from yoromeki.report.wording import label
from yoromeki.runtime.troubles import Trouble
from yoromeki.spelling import without_comments

Pair = tuple[Key, Key]
Advice = tuple[str | None, list[Words]]
# A first guess at a missing answer. Any other is the table's to choose.
_SOME_ANSWER = {Type.TRUTH: "false", Type.NUMBER: "0", Type.PLAYER: "first_speaker"}
_SOME_ANSWER |= {Type.OUTCOME: "draw", Type.DIRECTION: "forward", Type.CONTRACT: "redeal"}
_ANY_MOVE = {
    "play": "may play hand",
    "discard": "may discard hand",
    "call": "may call deck",
    "declare": "must not declare",
}


def advised(model: Model, findings: list[Finding], left_out: Collection[Pair]) -> list[Finding]:
    advisor = _Advisor(model, findings, left_out)
    results = []
    for finding in findings:
        fix, help = advisor.advise(finding)
        results.append(replace(finding, fix=fix, help=tuple(help)))
    return results


def closing_line(model: Model, one: Open) -> str | None:
    """It speaks only where the trouble would be, and so does no harm if no game gets there."""
    advisor, rules = _Advisor(model, [], ()), [rule for rule in one.named if isinstance(rule, Rule)]
    if one.question.kind == "promise":
        return f'waive {one.question.name}: en "the reason"' if one.kind else None
    if one.kind == "conflict" and len(rules) == 2 and one.question.kind == "question":
        # All such lines follow one order, so that together they make no circle.
        order = from_the_top(model)
        higher, lower = (rule.name for rule in sorted(rules, key=lambda rule: order.index(rule.key)))
        return f"ruling {unused_name(model, f'{higher}_over_{lower}')}: {higher} overrides {lower}"
    if one.kind == "gap" and not any(rule.claim.form in ("answer", "cannot_win") for rule in rules):
        return advisor.fallback(one.question, is_pass=False)
    if one.kind in ("tie", "stuck") and rules and rules[0].claim.form != "answer":
        claim = _first_of(rules[0]) if one.kind == "tie" else _if_possible(rules[0])
        return f"replace rule {rules[0].name}: {claim}{_condition(rules[0])}"
    return None


def _condition(rule: Rule) -> str:
    return f" when {without_comments(rule.claim.condition.span.text)}" if rule.claim.condition else ""


def _first_of(rule: Rule) -> str:
    assert rule.claim.subject
    return f"first({without_comments(rule.claim.subject.span.text)}) wins"


def _if_possible(rule: Rule) -> str:
    claim = rule.claim
    targets = "".join(key.name for key in claim.targets)
    subject = without_comments(claim.subject.span.text) if claim.subject else targets
    mood = "must" if claim.form == "must" else "must not"
    return " ".join(filter(None, (mood, claim.verb, subject, "if possible")))


def unused_name(model: Model, wanted: str) -> str:
    """Not even by a rule that is only a comment for now."""
    taken = {*model.names["rule"], *re.findall(r"\brul(?:e|ing) (\w+)", model.source.text)}
    names = (wanted + (f"_{number}" if number > 1 else "") for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _is_final_contract(system: System, position: Position) -> bool:
    """A rule, and no move, gave the contract its count."""
    bid, terms = system.state.bid, system.flow.asked_at.get("final_contract")
    return bool(terms and position.of(system.flow.phase_at[terms].rewrites[bid]) != position.of(bid))


class _Advisor:
    def __init__(self, model: Model, findings: list[Finding], left_out: Collection[Pair]) -> None:
        self._model, self._left_out = model, left_out
        self._above = rules_above(model)
        conflicts = (one for one in findings if one.kind == "conflict" and one.question != "definition")
        self._pairs = [(one.named[0].key, one.named[1].key) for one in conflicts]

    def advise(self, finding: Finding) -> Advice:
        trouble = finding.trouble
        if finding.kind == "broken" and finding.question == "promise":
            name = finding.named[0].name
            return f'waive {name}: en "the reason"', [Text("findings.help_waive", name=name)]
        if not trouble:
            return None, [Text("findings.help_example")]
        if finding.question == "definition":
            option = next(label(one) for one in finding.named if one.option)
            inherited = (one for one in self._model.switches if one.span.source is not self._model.source)
            by_parents = {one.option.name for one in inherited}
            if option not in by_parents:
                return None, [Text("findings.help_unuse", other=option)]
            return f"drop option {option}", [Text("findings.help_drop_option", other=option)]
        if finding.kind == "conflict":
            return self._conflict(trouble)
        if finding.kind == "stuck":
            return self._stuck(trouble)
        if at_fault := self._at_fault(finding, trouble):
            return None, [Text("findings.help_except", rule=at_fault.name)]
        if finding.kind == "tie":
            line = self._tie(trouble)
        elif finding.kind == "gap":
            line = self._gap(finding, trouble)
        else:
            line = self._unwinnable(finding, trouble)
        return line, [Text(f"findings.help_{finding.kind}", line=line)]

    def _at_fault(self, finding: Finding, trouble: Trouble) -> Definition | None:
        """A rule that has to change, since no rule added below it would be heard."""
        rules = [one for one in trouble.culprits if isinstance(one, Rule)]
        if finding.kind == "gap":
            lowest = self._lowest(trouble.ask.question)
            barring = [rule for rule in rules if rule.claim.form == "cannot_win" and rule.key not in lowest]
            return next(iter([rule for rule in rules if rule.claim.form == "answer"] + barring), None)
        if finding.kind == "unwinnable" and _is_final_contract(finding.system, trouble.position):
            return self._model.answering[GAME_QUESTIONS["final_contract"]][0]
        if finding.kind == "unwinnable" and not trouble.position.of(finding.system.state.bids_made):
            forcing = self._model.answering.get(GAME_QUESTIONS["all_pass"], [])
            return nearest(tuple(finding.system.lowerer.rules.live(forcing, Scope())))[0]
        return None

    def _lowest(self, question: Key) -> list[Key]:
        answering = self._model.answering.get(question, [])
        rules = dict.fromkeys(rule.key for rule in answering if not self._model.is_dropped_for_good(rule))
        return [key for key in rules if not any(key in self._above[other] for other in rules)]

    def _is_own(self, rule: Definition) -> bool:
        return not rule.span.source.shipped

    def _is_fallback(self, rule: Key) -> bool:
        """It always applies, and is above no other. A rule that yielded to it would hardly ever decide."""
        always = not any(one.claim.condition for one in self._model.versions[rule])
        return always and not any(rule in above for above in self._above.values())

    def _settled_by(self, higher: Key, lower: Key) -> tuple[int, int]:
        """How many findings this priority settles, and how many of the conflicts behind them."""
        ups = self._above[higher] | {higher}

        def ordered(up: Key, down: Key) -> bool:
            return up in ups and (down is lower or lower in self._above[down])

        reported = sum(ordered(a, b) or ordered(b, a) for a, b in self._pairs)
        behind = sum(ordered(a, b) or ordered(b, a) for a, b in self._left_out)
        return reported, behind

    def _merit(self, priority: Pair) -> tuple[int, bool, int]:
        reported, behind = self._settled_by(*priority)
        return reported, not self._is_fallback(priority[0]), behind

    def _line(self, rule: Definition, higher: Key, lower: Key) -> str:
        if self._is_own(rule):
            return f"yields to {higher.name}" if lower is rule.key else f"overrides {lower.name}"
        name = unused_name(self._model, f"{higher.name}_first")
        return f"ruling {name}: {higher.name} overrides {lower.name}"

    def _conflict(self, trouble: Trouble) -> Advice:
        rule, other = trouble.culprits
        rivals = [b if a is rule.key else a for a, b in (*self._pairs, *self._left_out) if rule.key in (a, b)]
        # The priorities that settle this pair: its own two, and those that pass through a rival.
        choices = [(rule.key, other.key), (other.key, rule.key)][:: -1 if self._is_own(rule) else 1]
        choices += [(rival, rule.key) for rival in rivals if other.key in self._above[rival]]
        choices += [(rule.key, rival) for rival in rivals if rival in self._above[other.key]]
        best = max(choices, key=self._merit)
        line, count = self._line(rule, *best), self._settled_by(*best)[0]
        first = Text(
            "findings.help_to_rule" if self._is_own(rule) else "words.add", line=line, rule=rule.name
        )
        favoured, beaten = (other, rule) if best[0] is rule.key else (rule, other)
        wish = Text("findings.wish_rule", rule=favoured.name)
        if isinstance(favoured, Rule) and favoured.claim.form == "wins":
            named = next(say.answer[0] for say in trouble.ask.says if say.rule is favoured)
            wish = Text("findings.wish_wins", cards=cards.show_cards(trouble.position.of(named)))
        return line, [
            Text("findings.help_settles", help=first, count=count) if count > 1 else first,
            Text("findings.help_or", line=self._line(rule, favoured.key, beaten.key), wish=wish),
        ]

    def _restated(self, rule: Rule, claim: str) -> str:
        return f"{'' if self._is_own(rule) else f'replace rule {rule.name}: '}{claim}{_condition(rule)}"

    def _tie(self, trouble: Trouble) -> str:
        (rule,) = trouble.culprits
        assert isinstance(rule, Rule)
        return self._restated(rule, _first_of(rule))

    def _stuck(self, trouble: Trouble) -> Advice:
        rules = [one for one in trouble.culprits if isinstance(one, Rule)]
        if not isinstance(trouble.ask, LegalAsk):
            return None, [Text("findings.help_narrow", rule=rules[0].name)]
        # Softening one rule frees the moves that it alone forbade.
        rule = rules[0]
        line = self._restated(rule, _if_possible(rule))
        wording = "findings.help_stuck_own" if self._is_own(rule) else "findings.help_stuck"
        return line, [Text(wording, line=line, rule=rule.name)]

    def _gap(self, finding: Finding, trouble: Trouble) -> str:
        offer = finding.system.state.offer
        return self.fallback(
            trouble.ask.question, is_pass=not (trouble.position.has(offer) and trouble.position.of(offer))
        )

    def fallback(self, question: Key, *, is_pass: bool) -> str:
        built_in = question.name if question.is_built_in else ""
        if built_in == "winner":
            claim = "first(trick) wins"
        elif built_in == "bid":
            claim = "may pass" if is_pass else "may bid"
        elif built_in == "suit_led":
            claim = "suit_led is suit(first(trick - jokers))"
        else:
            kind = self._model.types.get(question)
            some = _SOME_ANSWER.get(kind, "none") if kind else ""
            claim = _ANY_MOVE.get(built_in) or f"{question.name} is {some}"
        lowest = [key.name for key in self._lowest(question)]
        rank = f" yields to {', '.join(lowest)}" if lowest else ""
        return f"ruling {unused_name(self._model, f'{question.name}_otherwise')}: {claim}{rank}"

    def _unwinnable(self, finding: Finding, trouble: Trouble) -> str:
        count = trouble.position.of(finding.system.state.bid)
        claim, rules = ban_on_contract(finding.system, trouble.position)
        rank = f" overrides {', '.join(dict.fromkeys(rule.name for rule in rules))}" if rules else ""
        name = unused_name(self._model, f"no_bid_of_{count}")
        return f"ruling {name}: {claim}{rank}"


def ban_on_contract(system: System, position: Position) -> tuple[str, list[Rule]]:
    """A claim that forbids the move which made this contract's count, and the rules that allow that move."""
    s, model = system.state, system.model
    made = [
        key
        for key, one in s.said.items()
        if one.announcement.kind is Type.CONTRACT and position.of(one.codes[0])
    ]
    is_raised = made and position.of(s.bid) != position.of(s.first_copies[s.bid])
    rules = model.answering.get(GAME_QUESTIONS["declare" if is_raised else "bid"], [])
    rules = [
        one
        for one in rules
        if one.claim.targets == (*made[-1:],) * bool(is_raised) and one.claim.verb != "pass"
    ]
    claim = f"must not {f'declare {made[-1].name}' if is_raised else 'bid'} when bid == {position.of(s.bid)}"
    return claim, [one for one in rules if one.claim.form != "must_not" and model.is_visible(one.key)]
