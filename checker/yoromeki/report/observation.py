"""What an onlooker sees of a position. Whatever describes one takes it from here."""

from collections.abc import Container, Iterable, Iterator

from yoromeki.cards import NO_SUIT, show_card, show_cards
from yoromeki.flow.moves import Move, bid_words, suit_words
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT, Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.messages import Series, Speakable, Text
from yoromeki.model.vocabulary import NOBODY, QUESTIONS
from yoromeki.runtime.records import said_in_position

Words = Speakable | str


def trump_words(trump: int) -> Text:
    return Text("position.no_trump" if trump == NO_SUIT else "position.trump", trump=suit_words(trump))


def circumstances(trump: int | None, trick: int | None, named: int | None) -> Series:
    """Of a trick, as far as they are known."""
    parts = [] if trump is None else [trump_words(trump)]
    if trick:
        parts.append(Text("position.trick", number=trick))
    if named is not None and named != NO_SUIT:
        parts.append(Text("position.named", suit=suit_words(named)))
    return Series(parts, plain=True)


def scores_words(scores: Iterable[int]) -> Text:
    return Text("replay.scores", scores=Series((f"{score:+}" for score in scores), plain=True))


class Observation:
    """The position is a game's, or as much of one as a request or an example gives."""

    def __init__(self, system: System, position: Position) -> None:
        self._system, self._state, self._position, self._value = system, system.state, position, position.of
        self.at: Location | None = system.flow.locations[position.of(AT)] if position.has(AT) else None

    def _known(self, variable: Expr) -> int | None:
        return self._value(variable) if self._position.has(variable) else None

    @property
    def has_contract(self) -> bool:
        settled = self.at is None or self._system.flow.is_contracted(self.at)
        return settled and self._known(self._state.napoleon) != NOBODY

    @property
    def is_in_trick(self) -> bool:
        return self.at in (None, *(self._system.flow.asked_at[question] for question in ("play", "winner")))

    @property
    def table(self) -> list[int]:
        return [card for card in map(self._value, self._state.table) if card]

    def played_by(self, place: int) -> int:
        return self._value(self._state.seat_at(place))

    def hand(self, seat: int | None = None) -> int:
        """Without a seat, the hand on turn."""
        return self._value(self._state.hand_on_turn if seat is None else self._state.hands[seat])

    def about(self) -> Series:
        s = self._state
        trump = self._known(s.trump) if s.shape.has_bids and self.has_contract else None
        trick = self._known(s.trick_number) if self.is_in_trick else None
        return circumstances(trump, trick, self._known(s.named_suit))

    def trick(self) -> Words:
        about, shown = self.about(), "  ".join(map(show_card, self.table)) or Text("position.to_lead")
        return Text("position.table", about=about, cards=shown) if about.things else shown

    def playing(self) -> Text:
        s = self._state
        return Text("position.playing", seat=self._value(s.turn), card=show_card(self._value(s.card)))

    def bid(self) -> Words:
        return bid_words(self._value(self._state.bid), self._value(self._state.trump))

    def parties(self) -> Iterator[Words]:
        s, value = self._state, self._value
        if value(s.bid):
            yield Text("position.napoleon_bid", seat=value(s.napoleon), bid=self.bid())
        else:
            yield Text("position.napoleon", seat=value(s.napoleon))
        flow = self._system.flow
        has_begun = self.at is None or not flow.graph.precedes(self.at, flow.asked_at["first_leader"])
        if value(s.called) or (s.adjutant in s.first_copies and has_begun):
            alone = value(s.adjutant) == NOBODY
            yield Text("position.alone") if alone else Text("position.adjutant", seat=value(s.adjutant))

    def declarations(self, among: Container[Expr] | None = None) -> Iterator[Words]:
        for key, by_seat in self._state.declared.items():
            for seat, flag in enumerate(by_seat):
                if (among is None or flag in among) and self._value(flag):
                    yield Text("position.declared", seat=seat, name=key.name)
        yield from map(Move.words, said_in_position(self._state, self._position, among))

    def points_taken(self) -> Series:
        return Series(map(self._value, self._state.points_taken), plain=True)

    def scene(self, ask: Ask, about: Expr | None = None) -> Iterator[Words]:
        """With no more in it than that condition, or else the question's trouble, turns on."""
        s, value = self._state, self._value
        read = {one for one in x.variables(about or ask.trouble) if self._position.has(one)}
        name = ask.question.name if ask.question.is_built_in and ask.question.kind == "question" else ""
        announced = self._system.flow.announced_at(self.at) if self.at else None
        if ask.card:
            yield show_card(ask.card)
        elif announced:
            yield from self.parties() if self.has_contract else ()
            yield Text("position.announcing", name=announced.announcement.name)
            if ask.player and not read.isdisjoint((*s.hands, *s.dealt)):
                yield Text(
                    "position.holds", seat=value(ask.player), cards=show_cards(self.hand(value(ask.player)))
                )
        elif name == "void_deal" or (not name and not read.isdisjoint(s.dealt) and s.napoleon not in read):
            for seat, hand in enumerate(s.dealt):
                yield Text("position.holds", seat=seat, cards=show_cards(value(hand)))
        elif name and QUESTIONS[name].group == "auction":
            is_bidding = self.at in (None, self._system.flow.asked_at["bid"])
            yield from self._auction(with_hand=is_bidding and name in ("bid", "bid_strength"))
        elif (name and "table" in QUESTIONS[name].offers) or not read.isdisjoint(s.table):
            yield self.trick()
        elif self.at and (read or name):
            yield from self._standings(None if name else ask)
        if s.called in read and value(s.called):
            yield Text("position.called", card=show_card(value(s.called)))
        if s.discards in read and value(s.discards):
            yield Text("position.discards", cards=show_cards(value(s.discards)))
        if isinstance(ask, LegalAsk) and name in ("play", "discard"):
            yield Text("position.hand", cards=show_cards(value(ask.moves)))
        if s.card in read and value(s.card):
            yield self.playing()
        yield from self.declarations(read)
        if name in ("side", "score", "sits_out", "seizes", "partner_known") and ask.player:
            yield Text("position.about", seat=value(ask.player))

    def _auction(self, *, with_hand: bool) -> Iterator[Words]:
        s, value = self._state, self._value
        if passed := [str(seat) for seat in s.seats if value(s.passed[seat])]:
            everyone = len(passed) == len(s.seats)
            yield Text("position.all_passed") if everyone else Text("position.passed", seats=Series(passed))
        if value(s.bid) and value(s.bids_made):
            yield Text("position.standing", seat=value(s.napoleon), bid=self.bid())
        if with_hand:
            yield Text("position.on_turn", seat=value(s.turn), cards=show_cards(self.hand()))

    def _standings(self, promise: Ask | None) -> Iterator[Words]:
        flow, value = self._system.flow, self._value
        yield from self.parties() if self.has_contract else self._auction(with_hand=False)
        if tricks := value(self._state.trick_number) - 1:
            points = value(flow.result.points)
            key = "position.weighted_points" if self._state.shape.is_weighted else "position.points"
            yield Text(key, tricks=tricks, taken=self.points_taken(), points=points)
        is_over = self.at == flow.asked_at["score"]
        if promise and is_over and set(x.walk([promise.trouble])) >= {*flow.result.scores}:
            yield scores_words(map(value, flow.result.scores))


def observe(system: System, position: Position) -> Observation:
    return Observation(system, position)
