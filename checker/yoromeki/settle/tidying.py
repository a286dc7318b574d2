"""After a change of mind: what no longer fits goes to rest, and what fits again comes back."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from yoromeki.diagnostics import InputError, Span
from yoromeki.model.definitions import Priority, Rule
from yoromeki.model.order import rules_above
from yoromeki.settle.causes import causes_in, causes_of, holds, marked
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import Layout, Statement, without_block
from yoromeki.settle.resting import Resting, rested, resting, woken
from yoromeki.syntax import tree


def tidied(draft: Draft) -> Draft:
    """The switches fit already."""
    while True:
        draft = loadable(draft)
        stale = [one for one in Layout(draft).statements if is_stale(draft, one)]
        if not stale:
            break
        draft = _all_rested(draft, stale)
    while awake := next(filter(None, (_with(draft, some) for some in _candidates(draft))), None):
        draft = awake
    return draft


def loadable(draft: Draft, *, wholly: bool = True) -> Draft:
    """With whatever has lost its meaning at rest. Unless `wholly`, only the names must resolve."""
    while True:
        try:
            _ = (draft.system, draft.failures) if wholly else draft.model
        except InputError as error:
            layout = Layout(draft)
            spans = (one.span for one in error.problems if one.span and one.span.source is draft.source)
            if not (faulty := [*filter(None, (layout.at(span.start) for span in spans))]):
                raise
            draft = _all_rested(draft, faulty)
        else:
            return draft


def is_stale(draft: Draft, statement: Statement) -> bool:
    """The product wrote it, and a cause has gone or, for an example, the rules now say otherwise."""
    causes = causes_in(draft.text, statement.start)
    return bool(causes) and (not all(holds(draft, one) for one in causes) or _fails(draft, statement))


def _fails(draft: Draft, statement: Statement) -> bool:
    spans = (one.case.span for one in draft.failures)
    return any(one.source is draft.source and statement.start <= one.start < statement.end for one in spans)


def _all_rested(draft: Draft, statements: list[Statement]) -> Draft:
    for start, end in sorted({one[1:] for one in statements}, reverse=True):
        draft = rested(draft, start, end)
    return draft


def _candidates(draft: Draft) -> Iterator[list[Resting]]:
    """All together first, since they may name one another."""
    statements = (one for one in resting(draft) if not Statement(*one[:3]).items)
    due = [one for one in statements if all(holds(draft, cause) for cause in causes_in(one.text))]
    yield from [due] * (len(due) > 1)
    yield from ([one] for one in due)


def _with(draft: Draft, some: list[Resting]) -> Draft | None:
    awake = woken(draft, *some)
    with suppress(InputError):
        _ = awake.system, awake.failures
        return None if any(is_stale(awake, one) for one in Layout(awake).statements) else awake
    return None


def adopted(before: Draft, after: Draft) -> Draft:
    """Gives its causes to a ruling that lists none, if it orders a rule whose option has just gone off."""
    with suppress(InputError):
        model, gone = before.model, {key.name for key in before.choice.options}
        gone -= {key.name for key in after.choice.options}
        priorities = {
            one.name: one for one in model.rules if one.span.source is before.source and one.is_ruling
        }
        statements = Layout(after).statements
        for one, following in reversed([*pairwise([*statements, None])]):
            if one and isinstance(one.what, tree.Rule) and not causes_in(after.text, one.start):
                rule = priorities.get(one.what.name.text)
                named = rule.claim.targets if rule and rule.claim.form == "priority" else ()
                off = [key for key in named if key.option and key.option.name in gone]
                if off and (off[0] is named[0] or len(off) == len(named) - 1):
                    causes = [*causes_of(before, (model.versions[key][0] for key in off))][-len(off) :]
                    if following and isinstance(following.what, tree.Example):
                        after = _marked_in_place(after, following, causes)
                    after = _marked_in_place(after, one, causes)
    return after


def _marked_in_place(draft: Draft, statement: Statement, causes: list[str]) -> Draft:
    text = draft.text
    return replace(draft, text=text[: statement.start] + marked(text[statement.start :], causes))


def without_rule(draft: Draft, offset: int) -> Draft:
    """All that was written because of the rule goes with it, at rest or not."""
    statements = Layout(draft).statements
    places = {one.start: index for index, one in enumerate(statements)}
    if offset not in places:
        return draft
    rule, following = [*statements, None][places[offset] :][:2]
    assert rule
    doomed = {rule[1:]: rule.what}
    written = [(one[1:], one.what, causes_in(draft.text, one.start)) for one in statements]
    written += [((one.start, one.end), one.what, causes_in(one.text)) for one in resting(draft)]
    count = 0
    while count < (count := len(doomed)):
        names = {f"rule {one.name.text}" for one in doomed.values() if isinstance(one, tree.Rule)}
        doomed |= {place: what for place, what, causes in written if not names.isdisjoint(causes)}
    if following and isinstance(following.what, tree.Example) and getattr(rule.what, "is_ruling", False):
        doomed |= {following[1:]: following.what} if _rests_on(draft, following, rule) else {}
    for start, end in sorted(doomed, reverse=True):
        draft = without_block(draft, start, end)
    return draft


def _rests_on(draft: Draft, example: Statement, ruling: Statement) -> bool:
    blank = " " * (ruling.end - ruling.start)
    try:
        return _fails(draft.spliced(ruling.start, ruling.end, blank), example)
    except InputError:
        return False


def still_implying(before: Draft, offset: int, after: Draft) -> list[Rule] | None:
    """Where a ruling was taken back and its answer stands all the same: the rules that still give it."""
    statement = Layout(before).at(offset)
    if not statement or not isinstance(statement.what, tree.Rule) or not statement.what.is_ruling:
        return None
    ruling = next(one for one in before.model.rules if one.span == statement.what.name.span)
    if ruling.claim.form != "priority":
        return None
    model = after.model
    higher, *lower = (model.names["rule"].get(key.name) for key in ruling.claim.targets)
    above = rules_above(model, after.choice.options)
    below = [key for key in lower if key and higher in above[key]]
    if not below:
        return None

    def is_on_the_way(link: Priority) -> bool:
        return higher in {link.higher, *above[link.higher]} and any(
            link.lower in {key, *above[key]} for key in below
        )

    layout = Layout(after)
    places: list[Span] = [
        one.span for one in model.priorities if one.span.source is after.source and is_on_the_way(one)
    ]
    stating = {
        one.what.name.span.start
        for span in places
        if (one := layout.at(span.start)) and isinstance(one.what, tree.Rule)
    }
    return [one for one in model.rules if one.span.source is after.source and one.span.start in stating]
