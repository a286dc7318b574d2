"""A finding as a player's question. Each answer is tried before it is offered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from yoromeki import cards
from yoromeki.check.findings import Finding, Open
from yoromeki.check.reporting import open_words
from yoromeki.check.witness import finding_of
from yoromeki.diagnostics import InputError
from yoromeki.ir.asks import LegalAsk, WinnerAsk
from yoromeki.messages import Speakable, Text
from yoromeki.model.definitions import Definition, Rule
from yoromeki.model.order import question_text
from yoromeki.report.wording import Named
from yoromeki.runtime.examples import Failure
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import record_of
from yoromeki.runtime.troubles import Trouble
from yoromeki.settle import closing, disputes, promises, tricks, writing
from yoromeki.settle.causes import causes_of, marked
from yoromeki.settle.draft import Draft
from yoromeki.settle.moments import Asked, example_of, played
from yoromeki.settle.offers import Dispute, Offer
from yoromeki.settle.switching import switched
from yoromeki.settle.writing import called

_ASKED_PLAINLY = ("winner", "play", "discard", "call", "all_pass", "suit_led", "outcome")


class Answer(NamedTuple):
    words: Speakable
    reason: Speakable | None
    cards: int  # the card that then wins, or those that are then legal
    draft: Draft  # the file with this answer in it


class Question(NamedTuple):
    finding: Finding
    words: Speakable
    answers: list[Answer]  # none only where the fault is in a file that cannot be edited
    game: Game | None
    failure: Failure | None


def question_of(draft: Draft, finding: Finding) -> Question:
    """The finding is one of this draft's."""
    failure = next((one for one in draft.failures if one.case.span == finding.span), None)
    game = played(draft.system, finding.record.to_json()) if finding.record else None
    dispute = Dispute(draft, game, finding.trouble) if game and finding.trouble else None
    trial = _Trial(draft, finding, dispute)
    if failure:
        topic, offers = "example", promises.for_broken_example(draft, failure)
    elif not dispute:
        topic, offers = "promise", iter([promises.waiving(draft, finding.named[0])])
    elif finding.question == "definition":
        topic, offers = "definition", _doing_without(draft, finding.named)
    elif finding.kind == "unwinnable":
        topic, offers = "unwinnable", promises.for_unwinnable_bid(dispute)
    elif finding.kind == "broken":
        topic, offers = "promise", promises.for_broken_promise(dispute)
    else:
        topic = finding.question if finding.question in _ASKED_PLAINLY else ""
        offers = (tricks if isinstance(dispute.ask, WinnerAsk) else disputes).offers(dispute)
    answers = trial.answers(offers) or trial.answers(_doing_without(draft, () if failure else finding.named))
    if topic or not dispute:
        return Question(finding, Text(f"settle.ask_{topic}"), answers, game, failure)
    words = Text("settle.ask", question=question_text(dispute.ask.question))
    return Question(finding, words, answers, game, None)


def closing_question(draft: Draft, one: Open) -> Question | None:
    """For what is neither proved nor shown. No answer changes a game that the rules decide as they are."""
    offers = [offer for offer in closing.offers(draft, one) if _loads(offer.ways[0], draft)]
    answers = [Answer(offer.words, offer.reason, 0, offer.ways[0]) for offer in offers]
    charges = tuple((Named(rule), rule.span) for rule in one.named)
    span = one.named[0].span if one.named else draft.model.span
    headline = Text("settle.left_open", what=open_words(one))
    finding = Finding("undecided", one.question.name, one.named, span, draft.system, headline, (), charges)
    return Question(finding, Text("settle.ask_open"), answers, None, None) if answers else None


def _loads(draft: Draft, before: Draft) -> bool:
    try:
        return bool(draft.system.transitions) and not _failing(draft) - _failing(before)
    except InputError:
        return False


def games_of(findings: Iterable[Finding]) -> list[object]:
    return [finding.record.to_json() for finding in findings if finding.record]


def carried_over(draft: Draft, games: Iterable[object]) -> list[Finding]:
    """The troubles that earlier findings' games still meet. A replay is far quicker than a new proof."""
    found: dict[object, Finding] = {}
    for game in (played(draft.system, record) for record in games):
        if game and game.troubles:
            trouble = game.troubles[0]
            found.setdefault(trouble.cause, finding_of(draft.system, trouble, record_of(game)))
    return list(found.values())


def new_lines(before: Draft, after: Draft) -> list[str]:
    old, new = before.source.lined.split("\n"), after.source.lined.split("\n")
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    lines = [line for kind, _, _, start, end in changes if kind != "equal" for line in new[start:end]]
    return "\n".join(lines).strip("\n").splitlines()


def _doing_without(draft: Draft, definitions: Iterable[Definition]) -> Iterator[Offer]:
    for one in definitions:
        option = one.option or one.key.option
        if option:
            without = Text("settle.do_without", name=called(draft.model.options[option]))
            yield Offer(without, [switched(draft, option.name, on=False)])
        elif isinstance(one, Rule) and one.level:
            without = Text("settle.do_without", name=called(one))
            yield Offer(without, [draft.adding(writing.dropping(draft, one))])


def _failing(draft: Draft) -> Counter[str]:
    return Counter(failure.case.span.text for failure in draft.failures)


class _Trial:
    """A way of writing an answer must load, end the trouble in its game, and break no example."""

    def __init__(self, draft: Draft, finding: Finding, dispute: Dispute | None) -> None:
        self._draft, self._finding, self._dispute = draft, finding, dispute

    def answers(self, offers: Iterable[Offer]) -> list[Answer]:
        kept: list[Answer] = []
        for offer in offers:
            # A card is offered once. Only picks among several may agree on it here and differ elsewhere.
            is_offered = offer.winner and any(one.cards == offer.winner for one in kept)
            if is_offered and self._finding.kind == "conflict":
                continue
            answer = next(filter(None, (self._tried(offer, way) for way in offer.ways)), None)
            if answer and all(one.draft.text != answer.draft.text for one in kept):
                kept.append(answer)
        return [one._replace(draft=self._with_causes(one.draft)) for one in kept]

    def _with_causes(self, after: Draft) -> Draft:
        """Each statement that the answer adds says which choices it belongs to."""
        before, dispute = self._draft, self._dispute
        if not after.body.startswith(before.body):
            return after
        added, involved, shown = after.body[len(before.body) :], [*self._finding.named], 0
        if dispute:
            words, position = set(re.findall(r"\w+", added)), dispute.trouble.position
            involved += (
                say.rule for say in dispute.ask.says if say.rule.name in words and position.of(say.applies)
            )
            if dispute.game.at in map(dispute.system.flow.asked_at.get, ("play", "winner")):
                shown = position.of(dispute.state.trick)
        causes = [*causes_of(before, involved, shown, copied=" applies" in added)]
        rulings = [f"rule {name}" for name in re.findall(r"^(?:replace )?ruling (\w+)", added, re.MULTILINE)]
        of_example = [*(rulings or causes), f"players {before.system.state.shape.players}"]
        parts = (
            marked(one, of_example if one.startswith("example") else causes) if one.strip() else one
            for one in re.split(r"(?m)^(?=\S)", added)
        )
        return replace(after, text=before.body + "".join(parts) + after.text[len(after.body) :])

    def _tried(self, offer: Offer, draft: Draft) -> Answer | None:
        dispute, record = self._dispute, self._finding.record
        try:
            if _failing(draft) - _failing(self._draft):
                return None
            game = played(draft.system, record.to_json()) if record else None
        except InputError:
            return None
        if not dispute or not game:
            return Answer(offer.words, offer.reason, 0, draft)
        if len(game.history) == len(dispute.game.history) and any(map(self._is_the_same, game.troubles)):
            return None
        asked = (offer.moment or dispute.moment).answered_in(game)
        if offer.winner and not (asked and asked.cards == offer.winner):
            return None
        answer = Answer(offer.words, offer.reason, offer.winner, draft)
        if asked and asked.cards and not offer.winner:
            answer = _in_cards(answer, asked)
        example = (
            offer.example
            if offer.example is not None
            else (asked and example_of(draft, answer.words.say(draft.language), asked))
        )
        # An example cannot describe every position: it has no way to say who took which trick.
        with suppress(InputError):
            if example and _failing(shown := draft.adding(example)) == _failing(draft):
                return answer._replace(draft=shown)
        return answer

    def _is_the_same(self, trouble: Trouble) -> bool:
        assert self._dispute
        old, moment = self._dispute.trouble, self._dispute.moment
        if (trouble.kind, trouble.ask.question.name) != (old.kind, old.ask.question.name):
            return False
        if trouble.kind == "conflict":
            return {one.name for one in trouble.culprits} == {one.name for one in old.culprits}
        move = [one for one in moment.move if trouble.position.has(one) and trouble.kind == "gap"]
        return all(trouble.position.of(one) == moment.move[one] for one in move)


def _in_cards(answer: Answer, asked: Asked) -> Answer:
    """The answer told by what comes of it, with its old words as the reason."""
    if not isinstance(asked.ask, LegalAsk | WinnerAsk):
        return answer
    key = "wins" if isinstance(asked.ask, WinnerAsk) else f"may_{asked.ask.question.name}"
    words = Text(f"settle.{key}", cards=cards.show_cards(asked.cards))
    return Answer(words, answer.words, asked.cards, answer.draft)
