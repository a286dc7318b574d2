"""The chapters of the rules proper. Their own words tell only of the game's flow and sizes."""

from collections.abc import Iterator

from yoromeki.cards import JOKERS, NO_SUIT, RANK_CARDS, RANKS, SUIT_CARDS, SUIT_SIGNS
from yoromeki.flow.moves import bid_words
from yoromeki.ir import expr as x
from yoromeki.model.definitions import GAME_QUESTIONS, Rule
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import GAME_VALUES, Outcome, Type
from yoromeki.reading import Said
from yoromeki.rulebook.blocks import Block, Figures, Paragraph, Section
from yoromeki.rulebook.house import House
from yoromeki.rulebook.outline import shown_value
from yoromeki.rulebook.telling import Telling
from yoromeki.rulebook.words import Link, Sentences, said

_PACK = sum(SUIT_CARDS)


class Chapters:
    def __init__(self, house: House) -> None:
        self._house, self._shape, self._flow = house, house.shape, house.system.flow
        self._asked, self._reader, self.telling = (
            house.system.flow.asked_at,
            house.survey.reader,
            Telling(house),
        )

    def sections(self) -> Iterator[Section]:
        house = self._house
        for topic in house.outline.topics:
            if topic == "trick":
                blocks = [*self.telling.strength([said("trick_intro")]), *self._worked_tricks()]
            else:
                blocks = self.telling.paragraphs(topic, self.opening(topic))
            blocks += self._aim() if topic == "aim" else house.score_table if topic == "score" else []
            if blocks:
                yield Section(topic, house.heading(topic), blocks)

    def opening(self, topic: str) -> list[object]:
        words = getattr(self, f"_on_{topic}", None)
        return [*words()] if words else []

    def _cards(self, held: int) -> Said:
        return Said(lambda language: self._reader.phrases(language).constant(Type.CARDS, held))

    def point_cards(self) -> object:
        held = self._shape.point_cards.value
        return (
            said("cards_points", cards=self._cards(held), count=held.bit_count())
            if held
            else said("cards_no_points")
        )

    def _on_cards(self) -> Iterator[object]:
        deck = self._shape.deck.value
        suited, jokers = deck & _PACK, (deck & JOKERS).bit_count()
        if suited == _PACK:
            pack: object = said("pack_whole")
        elif 2 * suited.bit_count() > _PACK.bit_count():
            pack = said("pack_without", cards=self._cards(_PACK - suited))
        else:
            pack = self._cards(suited)
        pack = (
            said("pack_and_joker" if jokers == 1 else "pack_and_jokers", pack=pack, count=jokers)
            if jokers
            else pack
        )
        key = "cards_game" if deck == _PACK else "cards_game_counted"
        yield said(key, players=self._shape.players, pack=pack, count=deck.bit_count())
        signs = " ".join(sign for sign, suit in zip(SUIT_SIGNS, SUIT_CARDS, strict=True) if suit & deck)
        ranks = " ".join(
            name for name, rank in zip(RANKS[::-1], RANK_CARDS[::-1], strict=True) if rank & deck
        )
        yield said("cards_suits", suits=signs, ranks=ranks)
        yield from [said("cards_joker")] * bool(jokers)
        yield from self._names_in_the_deck()
        yield self.point_cards()

    def _names_in_the_deck(self) -> Iterator[object]:
        statements, model = self._house.survey.statements, self._house.system.model
        for name in ("deck", "point_cards"):
            for term in statements.named_by(statements.lets[model.game_value(name)]):
                value = shown_value(statements, term.key)
                if isinstance(value, str) and term.name not in GAME_VALUES:
                    yield said("cards_named", name=title_of(term), cards=value)

    def _on_aim(self) -> Iterator[object]:
        yield said("aim_bidding" if self._shape.has_bids else "aim_volunteering")
        yield from [said("aim_adjutant")] * self._flow.has_adjutant

    def _aim(self) -> list[Block]:
        """The plainest way for Napoleon's side to win stands for all."""
        house, outcome = self._house, GAME_QUESTIONS["outcome"]
        rules = [rule for rule in house.outline.rules if rule.claim.question is outcome]
        wins = [rule for rule in rules if _may_be_a_win(rule)]
        sentences: list[object] = [said("aim_tricks")]
        if main := max(
            wins, key=lambda rule: (not rule.option, house.system.rank_of(rule.key)), default=None
        ):
            sentences.append(self._reader.sentence(main))
            has_more = len(wins) > 1 or house.survey.beating(main) or house.survey.suspending(main)
            sentences += [said("aim_exceptions", place=Link("result", house.heading("result")))] * bool(
                has_more
            )
        return [Paragraph(Sentences(sentences))]

    def _on_deal(self) -> Iterator[object]:
        yield said("deal_hands", count=self._shape.hand_size)
        if kitty := self._shape.kitty_size.value:
            yield said("deal_kitty" if kitty > 1 else "deal_kitty_of_one", count=kitty)
            yield from [said("deal_kitty_unused")] * ("discard" not in self._asked)

    def _on_auction(self) -> Iterator[object]:
        if not self._shape.has_bids:
            yield said("volunteering_turns")
            return
        yield said("auction_turns")
        count, trump = self._house.opening_bid
        if trump != NO_SUIT:
            key = "auction_bid_open" if self._house.contract_may_change else "auction_bid"
            yield said(key, bid=bid_words(count, trump), count=count, suit=SUIT_SIGNS[trump])
        elif count:
            yield said("auction_count")

    def _on_call(self) -> Iterator[object]:
        if {"skipped", "partner"}.isdisjoint(self._asked):
            yield said("call_card" if self._shape.kitty_size.value else "call_card_no_kitty")
            yield from [said("call_shows")] * ("partner_known" not in self._asked)
            return
        calls = (
            one for one in self.telling.told("call") if isinstance(one, Rule) and one.claim.verb == "call"
        )
        is_told = "call" not in self._asked or any(
            one.prose.say("en") and one.claim.form == "may" for one in calls
        )
        yield said("call_open" if is_told else "call_card_unless")

    def _on_exchange(self) -> Iterator[object]:
        if (kitty := self._shape.kitty_size.value) and "discard" in self._asked:
            key = "exchange_open" if "discards_shown" in self._asked else "exchange_hidden"
            yield said(key, count=kitty, hand=self._shape.hand_size)

    def _on_play(self) -> Iterator[object]:
        may_stop = self._flow.ask("play_over").answer[0] is not x.FALSE
        yield said("play_at_most" if may_stop else "play_all", count=self._shape.hand_size)
        yield said(
            "play_trick_unless" if "seizes" in self._asked else "play_trick",
            place=Link("trick", self._house.heading("trick")),
        )

    def _on_result(self) -> Iterator[object]:
        is_counted = "seizes" not in self._asked and not self._shape.is_weighted
        yield said("result_count" if is_counted else "result_count_unless")

    def _worked_tricks(self) -> Iterator[Block]:
        house = self._house
        tricks, strength = house.tricks, house.strength
        off_the_ladders = {*(strength.exceptions or ()), *house.survey.holding_back}
        usual = [one for one in tricks.showing if one.rules[0] not in off_the_ladders]
        unusual = [one for one in tricks.showing if one not in usual]
        if house.ladders:
            yield Section("ladders", said("ladders"), house.ladders)
        for anchor, worked in (("usual", usual), ("unusual", unusual)):
            if worked:
                figures = Figures([*map(house.figure, worked)])
                yield Section(anchor, said(anchor), [Paragraph(said(f"{anchor}_intro")), figures])


def _may_be_a_win(rule: Rule) -> bool:
    answer = rule.claim.subject
    return bool(answer and (answer.op != "constant" or answer.value == Outcome.NAPOLEON_WINS))
