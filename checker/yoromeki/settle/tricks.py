"""The answers to "which card should win?"."""

from collections.abc import Iterator

from yoromeki import cards
from yoromeki.ir.asks import Say
from yoromeki.messages import Text
from yoromeki.settle import writing
from yoromeki.settle.offers import Dispute, Offer
from yoromeki.settle.writing import called

# The ways to pick one of several cards.
_SELECTORS = {"first": "first({})", "highest": "first(highest({}))", "last": "last({})"}


def offers(dispute: Dispute) -> Iterator[Offer]:
    """Each card that some rule speaks for. Those of the rules that stand come first."""
    if dispute.trouble.kind == "gap":
        yield from _when_none_wins(dispute)
        return
    naming = [say for say in dispute.ask.says if say.rule.claim.form == "wins" and dispute.value(say.applies)]
    naming.sort(key=lambda say: dispute.system.rank_of(say.rule.key))
    for say in (say for say in naming if say in dispute.standing):
        yield from _for_rule(dispute, say)
    yield from _barring(dispute)
    for say in (say for say in naming if say not in dispute.standing):
        yield from _for_rule(dispute, say)


def _picks(dispute: Dispute, among: int) -> dict[str, int]:
    played = [card for card in map(dispute.value, dispute.state.table) if card & among]
    top = [card for card in played if card & cards.highest(among)]
    return {"first": played[0], **({"highest": top[0]} if top != played else {}), "last": played[-1]}


def _wins(card: int) -> Text:
    return Text("settle.wins", cards=cards.show_cards(card))


def _opposing(dispute: Dispute, chosen: Say, card: int) -> list[Say]:
    def opposes(say: Say) -> bool:
        named = dispute.value(say.answer[0])
        return named != card if say.rule.claim.form == "wins" else bool(named & card)

    return [say for say in dispute.standing if say is not chosen and opposes(say)]


def _for_rule(dispute: Dispute, say: Say) -> Iterator[Offer]:
    draft, rule, named = dispute.draft, say.rule, dispute.value(say.answer[0])
    assert rule.claim.subject
    subject, stands = writing.operand(rule.claim.subject), say in dispute.standing
    if named.bit_count() == 1:
        # A rule that does not stand is below one that does, so a priority would make a cycle.
        opposing = _opposing(dispute, say, named)
        ways = [dispute.priority(say, opposing)] if stands and opposing else []
        ways.append(dispute.exception(say, f"{subject} wins", *_ties(dispute)))
        yield Offer(_wins(named), [*map(draft.adding, ways)], Text("settle.by", rule=called(rule)), named)
        return
    for selector, card in _picks(dispute, named).items():
        claim = _SELECTORS[selector].format(writing.code(rule.claim.subject)) + " wins"
        which = Text(f"settle.pick_{selector}")
        of_several = Text("settle.of_several", which=which)
        drafts = [draft.adding(dispute.exception(say, claim, *_ties(dispute)))]
        if stands and not (rule.replaces and rule.option):
            ranked = [dispute.priority(say, lower) for lower in [_opposing(dispute, say, card)] if lower]
            drafts.insert(0, draft.adding(writing.replacement(draft, rule, claim, of_several), *ranked))
        yield Offer(_wins(card), drafts, Text("settle.by_pick", rule=called(rule), which=which), card)


def _ties(dispute: Dispute) -> list[str]:
    """One rule may be in trouble all by itself, but only where it names several cards."""
    several = (say.rule.claim for say in dispute.standing if dispute.value(say.answer[0]).bit_count() > 1)
    subjects = (claim.subject for claim in several if claim.form == "wins" and claim.subject)
    return [f"count(trick & {writing.operand(subject)}) > 1" for subject in subjects]


def _barring(dispute: Dispute) -> Iterator[Offer]:
    for bar in (say for say in dispute.standing if say.rule.claim.form == "cannot_win"):
        lower = [say for say in dispute.standing if dispute.value(dispute.ask.clash(bar, say))]
        if lower:
            barred = Text("settle.cannot_win", cards=cards.show_cards(dispute.value(bar.answer[0])))
            way = dispute.draft.adding(dispute.priority(bar, lower))
            yield Offer(barred, [way], Text("settle.by", rule=called(bar.rule)))


def _when_none_wins(dispute: Dispute) -> Iterator[Offer]:
    for selector, card in _picks(dispute, dispute.value(dispute.state.trick)).items():
        which = Text(f"settle.pick_{selector}")
        claim = _SELECTORS[selector].format("trick") + " wins"
        ways = [dispute.draft.adding(dispute.fallback(claim, apart=one)) for one in (False, True)]
        yield Offer(_wins(card), ways, which, card)
