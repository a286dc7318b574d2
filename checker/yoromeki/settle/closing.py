"""The answers where a trouble could be neither shown in a game nor ruled out."""

from collections.abc import Iterator

from yoromeki.check.findings import Open
from yoromeki.messages import Text
from yoromeki.model.definitions import Rule
from yoromeki.settle import writing
from yoromeki.settle.causes import causes_of, marked
from yoromeki.settle.disputes import softened
from yoromeki.settle.draft import Draft
from yoromeki.settle.offers import Offer
from yoromeki.settle.promises import waiving
from yoromeki.settle.writing import called


def offers(draft: Draft, one: Open) -> Iterator[Offer]:
    rules = [rule for rule in one.named if isinstance(rule, Rule)]
    if one.question.kind == "promise":
        yield from [waiving(draft, one.named[0] if one.named else None)] * bool(one.kind)
    elif one.kind == "conflict" and one.fix:
        for higher, lower in (rules, rules[::-1]):
            priority = marked(writing.priority(draft, higher, [lower]), causes_of(draft, rules))
            yield Offer(Text("settle.rule_first", rule=called(higher)), [draft.adding(priority)])
    elif one.kind == "stuck" and one.fix:
        for rule in rules:
            yield Offer(Text("settle.gives_way", rules=called(rule)), [draft.adding(softened(draft, rule))])
    elif one.kind == "tie" and one.fix and (subject := rules[0].claim.subject):
        sentence = Text("settle.closing_first")
        yield Offer(
            sentence,
            [
                draft.adding(
                    writing.replacement(draft, rules[0], f"first({writing.code(subject)}) wins", sentence)
                )
            ],
        )
    elif one.fix:
        head, claim = one.fix.split(": ", 1)
        reading = writing.reading(draft, claim, "as_a_fallback")
        ruling = writing.ruling(
            draft, head.split()[1], Text("settle.title_otherwise"), claim, sentence=reading
        )
        yield Offer(reading, [draft.adding(ruling)])
