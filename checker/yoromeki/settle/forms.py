"""Rules of the common shapes, written from what a player picked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from yoromeki import cards
from yoromeki.check.fixes import unused_name
from yoromeki.diagnostics import InputError, Source, refusal
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import Type
from yoromeki.report.observation import Words
from yoromeki.settle import writing
from yoromeki.settle.causes import marked
from yoromeki.settle.draft import Draft
from yoromeki.spelling import fold
from yoromeki.syntax.parser import parse


def named_cards(draft: Draft) -> dict[str, Words]:
    """The names that these rules have for a card or several, with what a player calls each."""
    model = draft.model
    named: dict[str, Words] = {
        one.name: Text("settle.the", name=one.name.replace("_", " "), title=title_of(one))
        for one in (*model.questions, *model.lets)
        if model.types[one.key] is Type.CARDS
        and model.names["value"][one.name] is one.key
        and not one.replaces
        if one.key is not model.game_value("deck") and (not one.option or one.option in draft.choice.options)
    }
    has_jokers = draft.system.state.shape.deck.value & cards.JOKERS
    return named | ({"jokers": Text("settle.a_joker")} if has_jokers else {})


def winning_rule(draft: Draft, title: str, winner: str, present: Sequence[str]) -> Draft:
    """It has no rank. The check finds each rule that it meets, and the player is asked."""
    (code, words), others = _card(draft, winner), [_card(draft, one) for one in dict.fromkeys(present)]
    key = "settle.form_wins_with" if others else "settle.form_wins"
    sentence = Text(key, card=words, others=Series(said for _, said in others))
    claim = f"{code} wins" + writing.when(f"{other} in trick" for other, _ in others)
    count = len({winner, *present})
    causes = [*_causes(draft, [winner, *present]), *[f"cards {count}"] * (count > 2)]
    return draft.adding(marked(writing.statement(_head(draft, title), sentence, claim), causes))


def leading_ban(draft: Draft, title: str, card: str, trick: int) -> Draft:
    tricks = draft.system.state.shape.hand_size
    if not 1 <= trick <= tricks:
        raise refusal("errors.given_range", name="trick", low=1, high=tricks)
    code, words = _card(draft, card)
    rules = draft.model.answering.get(GAME_QUESTIONS["play"], [])
    general = [rule for rule in rules if rule.claim.form == "may" and not rule.option]
    claim = f"must not play {code} when leading and trick_number == {trick}"
    rank = f"overrides {writing.names(general)}" if general else ""
    sentence = Text("settle.form_ban", card=words, trick=trick)
    causes = [*_causes(draft, [card]), *[f"trick {trick}"] * (trick > 1)]
    return draft.adding(marked(writing.statement(_head(draft, title), sentence, claim, rank), causes))


def _causes(draft: Draft, picks: Sequence[str]) -> Iterator[str]:
    """Without these, the rule could never apply."""
    for picked in picks:
        key = draft.model.names["value"].get(picked)
        if key and key.option:
            yield f"use {key.option.name}"
        elif (
            not key and (card := cards.parse_card("JK" if picked == "jokers" else picked) or 0) & cards.JOKERS
        ):
            yield f"card {cards.code(card)}"


def _card(draft: Draft, picked: str) -> tuple[str, Words]:
    if words := named_cards(draft).get(picked):
        return picked, words
    card = cards.parse_card(picked)
    if not card or not card & draft.system.state.shape.deck.value:
        raise refusal("errors.unknown_card", card=picked[:40])
    return cards.show_card(card), cards.show_card(card)


def _head(draft: Draft, title: str) -> str:
    """The rule is named after its title, where the language can spell that."""
    if not title.strip():
        raise refusal("settle.no_title")
    name, wanted = "own_rule", "_".join(fold(title).split())
    with suppress(InputError):
        if wanted.isidentifier() and cards.parse_card(wanted) is None and cards.parse_suit(wanted) is None:
            parse(Source("", f'ruleset "" rule {wanted}: none wins'))
            name = wanted.encode(draft.encoding, "ignore").decode(draft.encoding) or name
    return f"rule {unused_name(draft.model, name)} {writing.string(title)}"
