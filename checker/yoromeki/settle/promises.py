"""The answers where the rules leave nothing open, but a promise or an example does not hold."""

from collections.abc import Iterator

from yoromeki.check.fixes import ban_on_contract
from yoromeki.ir.expr import Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import WINNABLE, Definition, Key
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import NOBODY
from yoromeki.report.wording import value_words
from yoromeki.runtime.examples import Failure
from yoromeki.settle import writing
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import Layout, set_aside
from yoromeki.settle.moments import Moment, example
from yoromeki.settle.offers import Dispute, Offer
from yoromeki.settle.writing import called
from yoromeki.syntax import tree


def waiving(draft: Draft, promise: Definition | None) -> Offer:
    name, title = (promise.name, called(promise)) if promise else (WINNABLE.name, Text("settle.winnable"))
    waiver = writing.statement(f"waive {name}", Text("settle.waived", promise=title))
    return Offer(Text("settle.waive"), [draft.adding(waiver)], Text("settle.waive_reason", promise=title))


def for_unwinnable_bid(dispute: Dispute) -> Iterator[Offer]:
    draft, count = dispute.draft, dispute.value(dispute.state.bid)
    claim, allowing = ban_on_contract(dispute.system, dispute.trouble.position)
    sentence, title = Text("settle.no_bid", count=count), Text("settle.title_no_bid", count=count)
    ban = writing.ruling(draft, f"no_bid_of_{count}", title, claim, allowing)
    offer = dispute.state.offer
    bids = [index for index, values in enumerate(dispute.game.trail) if values.get(offer) == count]
    if claim.split()[2] == "declare":
        yield Offer(sentence, [draft.adding(ban)], example="")
    elif bids:
        move = _move(dispute, bids[0])
        yield Offer(sentence, [draft.adding(ban)], moment=Moment(bids[0], "bid", move))

    sentence, title = Text("settle.bid_wins", count=count), Text("settle.title_bid_wins", count=count)
    claim = f"outcome is napoleon_wins when bid == {count} and points >= {count}"
    over = dispute.highest(dispute.live(dispute.rules_of("outcome")))
    win = writing.ruling(draft, f"bid_of_{count}_wins", title, claim, over)
    case = f"bid {count}, points {count} -> outcome == napoleon_wins"
    shown = example(draft, title.say(draft.language), case, set(), with_settings=False)
    yield Offer(sentence, [draft.adding(win)], example=shown)
    yield waiving(draft, None)


def _move(dispute: Dispute, index: int) -> dict[Expr, int]:
    step, position = dispute.game.history[index]
    return {one.variable: position.of(one.variable) for one in step.parameters}


def for_broken_promise(dispute: Dispute) -> Iterator[Offer]:
    """A game can do without a declaration, so each that was made is a suspect."""
    made: dict[Key, int] = {}
    for index, values in enumerate(dispute.game.trail):
        for key, flag in dispute.state.declaring.items():
            if values.get(flag):
                made.setdefault(key, index)
    for key, index in made.items():
        declaration = next(one for one in dispute.model.declarations if one.key is key)
        alone = dispute.value(dispute.state.adjutant) == NOBODY
        sentence = Text("settle.not_alone" if alone else "settle.never", declaration=called(declaration))
        allowing = [rule for rule in dispute.rules_of("declare") if rule.claim.form != "must_not"]
        title = Text("settle.title_limit", declaration=title_of(declaration))
        claim = f"must not declare {key.name}{' when alone' if alone else ''}"
        beaten = [rule for rule in allowing if key in rule.claim.targets or not rule.claim.targets]
        ban = writing.ruling(dispute.draft, f"no_{key.name}", title, claim, beaten)
        moment = Moment(index, "declare", _move(dispute, index), declaration=key.name)
        yield Offer(sentence, [dispute.draft.adding(ban)], moment=moment)
    yield waiving(dispute.draft, dispute.trouble.culprits[0])


def for_broken_example(draft: Draft, failure: Failure) -> Iterator[Offer]:
    case, span = failure.case, failure.case.span
    if span.source is not draft.source:
        return
    if failure.got and not failure.trouble:
        expected, got = case.expected.args[1].span, writing.literal(*failure.got)
        corrected = draft.spliced(expected.start, expected.end, got)
        # A ruling's example is named after its result.
        title = failure.example.span
        if len(failure.example.cases) == 1 and title.text[1:].startswith(f"{expected.text} "):
            corrected = corrected.spliced(title.start + 1, title.start + 1 + len(expected.text), got)
        yield Offer(Text("settle.correct_example", got=value_words(*failure.got)), [corrected])
    statement = Layout(draft).at(span.start)
    if len(failure.example.cases) > 1:
        yield Offer(Text("settle.drop_example"), [set_aside(draft, span.start, span.end)])
    elif statement and isinstance(statement.what, tree.Example):
        yield Offer(Text("settle.drop_example"), [set_aside(draft, statement.start, statement.end)])
