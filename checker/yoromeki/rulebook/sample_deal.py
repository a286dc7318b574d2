"""One whole deal, told from the bidding to the score."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from yoromeki.cards import NO_SUIT, SUIT_CARDS, SUIT_SIGNS, as_held, show_card
from yoromeki.flow.moves import Move, bid_words, saying_words
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.messages import Series
from yoromeki.model.definitions import Rule
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import NOBODY, Outcome, Side, Type
from yoromeki.rulebook.blocks import Block, Figure, Figures, Items, Paragraph, Section
from yoromeki.rulebook.house import House
from yoromeki.rulebook.sample_play import sample_game
from yoromeki.rulebook.words import Sentences, player_words, said, signed
from yoromeki.runtime.explanation import Explanation
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import moves_of
from yoromeki.runtime.replay import seizures


def sample_deal(house: House) -> Iterator[Section]:
    if game := sample_game(house):
        yield Section("sample", said("sample"), [*_Story(house, game).blocks()])


def _shown(held: int) -> str:
    return " ".join(map(show_card, as_held(held)))


class _Story:
    def __init__(self, house: House, game: Game) -> None:
        self._house, self._game, self._state, self._value = house, game, game.state, game.position.of
        self._has_told_a_void = False

    def blocks(self) -> Iterator[Block]:
        game, s = self._game, self._state
        yield Paragraph(said("sample_intro", players=s.shape.players))
        hands = [(player_words(seat), _shown(self._value(hand))) for seat, hand in enumerate(s.dealt)]
        yield Items(
            [*hands, *[(said("fact_kitty"), _shown(self._value(s.kitty)))] * bool(self._value(s.kitty))]
        )
        moves = moves_of(game)
        opening = [move for move in moves if move.kind.name != "play"]
        for is_auction, some in groupby(
            opening, lambda move: move.kind.name in ("bid", "pass", "volunteer", "chosen")
        ):
            run = [*some]
            sentences = self._auction(run) if is_auction else [*filter(None, map(self._choice, run))]
            yield from [Paragraph(Sentences(sentences))] * bool(sentences)
        taken, played = game.answering("winner"), moves[len(opening) :]
        yield Paragraph(Sentences([*self._parties(taken[:1]), said("sample_tricks")]))
        tricks = (played[index * s.shape.players :][: s.shape.players] for index in range(len(taken)))
        yield Figures([*map(self._trick, tricks, taken)])
        yield Paragraph(Sentences(self._ending(len(taken))))

    def _auction(self, moves: Sequence[Move]) -> list[object]:
        sentences: list[object] = []
        for kind, some in groupby(moves, lambda move: move.kind.name):
            run = [*some]
            if kind == "pass":
                who = [player_words(move.seat) for move in run]
                sentences.append(said("sample_passes" if who[1:] else "sample_pass", who=Series(who)))
            else:
                sentences += (
                    said(f"sample_{kind}", who=player_words(one.seat), bid=self._bid(one)) for one in run
                )
        return [*sentences, said("sample_napoleon", who=player_words(self._value(self._state.napoleon)))]

    def _bid(self, move: Move) -> object:
        is_a_count = move.suit == NO_SUIT == self._house.opening_bid[1] and self._house.contract_may_change
        return said("sample_count", count=move.points) if is_a_count else bid_words(move.points, move.suit)

    def _choice(self, move: Move) -> object:
        if not (one := move.announcement):
            return said(
                f"sample_{move.kind.name}",
                cards=_shown(sum(move.cards)),
                kitty=_shown(self._value(self._state.kitty)),
            )
        if not move.points:
            return None
        value = (
            player_words(move.points - 1) if one.kind is Type.PLAYER else saying_words(one.kind, move.points)
        )
        key = (
            "sample_noted"
            if move.is_chance
            else "sample_declares"
            if one.kind is Type.TRUTH
            else "sample_declares_value"
        )
        return said(key, who=player_words(move.seat), name=title_of(one), value=value)

    def _parties(self, first: Sequence[Position]) -> Iterator[object]:
        s = self._state
        value = first[0].of if first else self._value
        if s.shape.has_bids:
            yield said("sample_contract", bid=bid_words(value(s.bid), value(s.trump)))
        if self._house.system.flow.has_adjutant and value(s.adjutant) != NOBODY:
            yield said("sample_adjutant", who=player_words(value(s.adjutant)))

    def _rules(self, rules: Sequence[Rule]) -> object:
        return Series(said("in_a_sentence", rule=self._house.outline.link(rule)) for rule in rules)

    def _trick(self, moves: Sequence[Move], position: Position) -> Figure:
        s, ask = self._state, self._house.system.flow.ask("winner")
        table, won = [move.cards[0] for move in moves], position.of(ask.answer[0])
        taker, points = moves[table.index(won)].seat, sum(table) & s.shape.point_cards.value
        reason = [words for move in moves for words in self._events(move, position)]
        reason.append(
            said(
                "sample_taken",
                who=player_words(taker),
                card=show_card(won),
                rule=self._rules(Explanation(ask, position).rules[:1]),
            )
        )
        reason.append(said("sample_points", cards=_shown(points)) if points else said("sample_no_points"))
        for seat, held, rules in seizures(self._game, position, taker):
            reason.append(
                said("sample_seizes", who=player_words(seat), cards=_shown(held), rule=self._rules(rules))
            )
        title = said("sample_trick", number=position.of(s.trick_number))
        setting = said("sample_leads", who=player_words(moves[0].seat))
        return Figure(
            title, setting, table, table.index(won), Sentences(reason), [move.seat + 1 for move in moves]
        )

    def _events(self, move: Move, position: Position) -> Iterator[object]:
        s, who, (card,) = self._state, player_words(move.seat), move.cards
        if move.suit != NO_SUIT:
            yield said("sample_names", who=who, suit=SUIT_SIGNS[move.suit])
        for key in move.declare:
            yield said("sample_declares", who=who, name=title_of(self._house.survey.statements.named[key]))
        led = position.of(self._house.survey.suit_led)
        is_void = led != NO_SUIT and not (position.of(s.hands[move.seat]) | card) & SUIT_CARDS[led]
        if is_void and card != position.of(s.table[0]) and not self._has_told_a_void:
            self._has_told_a_void = True
            yield said("sample_void", who=who, suit=SUIT_SIGNS[led], card=show_card(card))
        if card == position.of(s.called) and move.seat == position.of(s.adjutant):
            yield said("sample_revealed", who=who, card=show_card(card))

    def _ending(self, tricks: int) -> Iterator[object]:
        s, value, flow = self._state, self._value, self._house.system.flow
        yield from [said("sample_stops")] * (tricks < s.shape.hand_size)
        weighted = "_weighted" * s.shape.is_weighted
        taken = (
            said("sample_has", who=player_words(seat), count=value(s.points_taken[seat])) for seat in s.seats
        )
        yield said(f"sample_counts{weighted}", counts=Series(taken))
        yield from [said("sample_discarded", count=value(s.discarded_points))] * bool(
            value(s.discarded_points)
        )
        scope = flow.scope(flow.asked_at["outcome"])
        sides = (value(flow.ask("side", scope._replace(player=x.number(seat))).answer[0]) for seat in s.seats)
        if with_him := [player_words(seat) for seat, side in enumerate(sides) if side == Side.NAPOLEON_SIDE]:
            yield said("sample_side", who=Series(with_him), count=value(flow.result.points))
        rules = Explanation(flow.ask("outcome"), self._game.history[-1].position).rules
        yield from map(self._house.survey.reader.sentence, rules[:1])
        yield said(f"sample_{Outcome(value(s.ending)).name.lower()}")
        if value(flow.result.has_scores):
            each = (
                said("sample_score", who=player_words(seat), score=signed(value(one)))
                for seat, one in enumerate(flow.result.scores)
            )
            yield said("sample_scores", scores=Series(each))
