"""The flow of a game. Each step asks its questions, and gives the next turn or the end."""

from collections import defaultdict
from functools import partial, wraps
from itertools import combinations, product
from typing import NamedTuple

from semantics.built_ins import FUNCTIONS, VALUES
from semantics.counts import ask_counts, kept_counts
from semantics.position import NO_CARDS, SUITS, Bid, Play, Position, Trick
from semantics.scope import Log, Scope
from semantics.troubles import Trouble, TroubleError, each, together, trouble

AUCTION_QUESTIONS = ("bid_strength", "sits_out", "auction_over", "all_pass")


class Chosen(NamedTuple):
    seat: int


class CardMove(NamedTuple):
    verb: str  # call or discard
    seat: int
    card: str


class Turn(NamedTuple):
    at: Position
    due: str  # bid, chosen, call, discard, say or play
    seat: int | None
    moves: dict  # each legal move, with the function that makes it


class End(NamedTuple):
    at: Position
    outcome: str | None = None  # None where a trouble stopped the game
    points: int | None = None
    scores: tuple | None = None
    troubles: frozenset = frozenset()


def step(method):
    @wraps(method)
    def stopping_at_a_trouble(game, at, *more):
        try:
            return method(game, at, *more)
        except TroubleError as error:
            return End(at, troubles=error.troubles)

    return stopping_at_a_trouble


def deals(house):
    def rest(cards, hands):
        if len(hands) == house.players:
            yield hands, cards
        else:
            for hand in map(frozenset, combinations(sorted(cards), house.hand_size)):
                yield from rest(cards - hand, (*hands, hand))

    return rest(house.deck, ())


def _between_tricks(at):
    """What was asked before the last trick is open again."""
    return at.but(
        asked={name: then for name, then in at.asked.items() if name not in ("direction", "play_over")}
    )


class Game:
    """A broken promise is noted in the position, and the game can go on. Any other trouble ends it."""

    def __init__(self, house, counts=None):
        self.house = house
        self.counts = kept_counts(house) if counts is None else counts
        self.logs = defaultdict(Log)  # by the contract's terms

    def scope(self, at, **more):
        return Scope(self.house, at, Log() if at.broken else self.logs[at.terms], **more)

    def deal(self, hands, kitty):
        return self._start(Position(hands, kitty))

    @step
    def _start(self, at):
        if self.house.is_defined_twice:
            raise trouble("conflict", "definition")
        scope = self.scope(at)
        is_void, _ = together(
            lambda: scope.ask("void_deal"), lambda: FUNCTIONS["points_in"](scope, self.house.deck)
        )
        return (
            End(at, "redeal") if is_void else self._enter(at.having_asked("void_deal"), self.house.phases[0])
        )

    def _phase_after(self, at, phase):
        return self._enter(at, self.house.phases[self.house.phases.index(phase) + 1])

    def _enter(self, at, phase):
        match phase:
            case "auction":
                return self._auction(at)
            case "volunteering":
                return self._volunteering(at)
            case "call":
                return self._before_the_call(at)
            case "exchange":
                return self._take_the_kitty(at)
            case "play":
                return self._final_terms(at)
        speakers = {
            "players": self.house.seats,
            "table": [None],
            "napoleon": [at.contract and at.contract.seat],
        }
        return self._next_speaker(at.having_asked(phase), phase, speakers[self.house.choices[phase].speaker])

    def _with_the_kitty(self, at, phase, *questions):
        """The answers, and the position with the kitty turned up if it is time."""
        is_shown, *answers = together(lambda: self.scope(at, phase=phase).ask("kitty_shown"), *questions)
        return *answers, at.but(kitty_shown=True) if is_shown else at

    # The auction

    @step
    def _auction(self, at):
        def due():
            return self._winning_bid(at) if self.scope(at).ask("auction_over") else self._next_bidder(at)

        due, at = self._with_the_kitty(at, "auction", due)
        return self._speak(at, due) if isinstance(due, int) else self._contract(at, due)

    def _winning_bid(self, at):
        return at.standing or self.scope(at).ask("all_pass")

    def _next_bidder(self, at):
        out = each(lambda seat: self.scope(at, player=seat).ask("sits_out"), self.house.seats)
        first = at.auction[-1][0].seat + 1 if at.auction else 0
        for seat in ((first + ahead) % self.house.players for ahead in self.house.seats):
            if not out[seat]:
                return seat
        raise trouble("stuck", "sits_out")

    @step
    def _volunteering(self, at):
        is_over = len(at.auction) == self.house.players
        bid, at = self._with_the_kitty(at, "volunteering", lambda: is_over and self._winning_bid(at))
        if not is_over:
            return self._speak(at, len(at.auction))
        if len(at.bids) > 1:
            return Turn(
                at, "chosen", None, {Chosen(one.seat): partial(self._contract, at, one) for one in at.bids}
            )
        return self._contract(at, bid)

    @step
    def _speak(self, at, seat):
        bids = self.scope(at, player=seat).legal_bids()

        def count(bid):
            kind = "count_passes" if bid.is_pass else "count_bids"
            ask_counts(Scope(self.house, at, offer=bid.in_question), self.counts, kind)

        each(count, bids)
        after = {bid: at.but(auction=(*at.auction, (bid, at))) for bid in bids}
        moves = {bid: partial(self._enter, then, self.house.opening) for bid, then in after.items()}
        return Turn(at, "bid", seat, moves)

    def _contract(self, at, contract):
        if not contract:
            return End(at, "redeal")
        at = at.having_asked(*AUCTION_QUESTIONS).but(contract=contract)
        if "exchange" not in self.house.phases:
            at = at.but(discards=at.kitty)
        return self._phase_after(at, self.house.opening)

    # Choices outside card play

    @step
    def _next_speaker(self, at, choice, seats):
        if not seats:
            return self._phase_after(at, choice)
        if self.scope(at, player=seats[0], phase=choice).ask("skipped"):
            return self._next_speaker(at, choice, seats[1:])
        return self._say(at, choice, seats)

    @step
    def _say(self, at, choice, seats):
        def make(say):
            contract = say.value if isinstance(say.value, Bid) else at.contract
            return self._having_said(at.but(said=(*at.said, say), contract=contract), choice, seats)

        sayings = self.scope(at, player=seats[0]).legal_sayings(choice)
        return Turn(at, "say", seats[0], {say: partial(make, say) for say in sayings})

    @step
    def _having_said(self, at, choice, seats):
        if self.scope(at, player=seats[0], phase=choice).ask("deal_ends"):
            return End(at, "redeal")
        return self._next_speaker(at, choice, seats[1:])

    # The call and the exchange

    def _napoleon_picks(self, at, verb, then):
        seat = at.contract.seat
        legal = sorted(self.scope(at, player=seat).legal_cards(verb))
        return Turn(at, verb, seat, {CardMove(verb, seat, card): partial(then, card) for card in legal})

    @step
    def _before_the_call(self, at):
        is_skipped = self.scope(at, player=at.contract.seat, phase="call").ask("skipped")
        return self._phase_after(at, "call") if is_skipped else self._call(at)

    @step
    def _call(self, at):
        def make(card):
            called = frozenset([card])
            return self._phase_after(at.but(called=called).with_partner(at.holder(called)), "call")

        return self._napoleon_picks(at, "call", make)

    @step
    def _take_the_kitty(self, at):
        (at,) = self._with_the_kitty(at, "exchange")
        return self._discard(at.but(took_kitty=True))

    @step
    def _discard(self, at):
        if len(at.discards) == len(at.kitty):
            return self._phase_after(at, "exchange")
        return self._napoleon_picks(
            at, "discard", lambda card: self._discard(at.but(discards=at.discards | {card}))
        )

    # The tricks

    @step
    def _final_terms(self, at):
        contract, partner = each(self.scope(at).ask, ("final_contract", "partner"))
        return self._first_lead(at.having_asked("terms").but(contract=contract).with_partner(partner))

    @step
    def _first_lead(self, at):
        leader, shown, told = each(self.scope(at).ask, ("first_leader", "discards_shown", "discards_told"))
        at = at.having_asked("first_leader")
        return self._new_trick(at.but(leader=leader, discards_shown=shown & at.discards, discards_told=told))

    @step
    def _new_trick(self, at):
        direction = self.scope(at).ask("direction")
        return self._play(at.having_asked("direction", "play_over"), 1 if direction == "forward" else -1)

    @step
    def _play(self, at, way):
        if len(at.table) == self.house.players:
            return self._trick_ends(at)
        scope = self.scope(at, player=(at.leader + way * len(at.table)) % self.house.players)
        _, _, plays = together(
            lambda: scope.ask("suit_led"),
            lambda: each(lambda seat: scope.but(player=seat).ask("partner_known"), self.house.seats),
            lambda: self._plays(scope),
        )

        def make(play):
            card = frozenset([play.card])
            hidden = card if scope.but(card=card).ask("face_down") else NO_CARDS
            return self._play(at.but(table=(*at.table, play), face_down=at.face_down | hidden), way)

        return Turn(at, "play", scope.player, {play: partial(make, play) for play in plays})

    def _plays(self, scope):
        cards = [scope.but(card=frozenset([card])) for card in sorted(scope.legal_cards("play"))]

        def ways():
            if plays := [play for some in each(self._ways_to_play, cards) for play in some]:
                return plays
            raise trouble("stuck", "declare")

        return together(ways, lambda: each(lambda one: one.ask("face_down"), cards))[0]

    def _ways_to_play(self, scope):
        (card,), names = scope.card, self.house.declarations

        def suits():
            if scope.at.table or not scope.ask("names_suit"):
                return [None]
            return [suit for suit in SUITS if FUNCTIONS["cards"](scope, suit) & scope.ask("suits_to_name")]

        suits, ways = together(suits, lambda: each(scope.ways_to_declare, names))
        said = [
            frozenset(name for name, does in zip(names, way, strict=True) if does) for way in product(*ways)
        ]
        return [Play(scope.player, card, suit, declared) for suit in suits for declared in said]

    def _trick_ends(self, at):
        scope = self.scope(at)
        (winner, claims, *_), at = self._with_promises(
            at,
            True,
            lambda: scope.ask("winner"),
            lambda: each(lambda seat: scope.but(player=seat).ask("seizes"), self.house.seats),
            lambda: scope.ask("suit_led"),
            lambda: ask_counts(Scope(self.house, at), self.counts, "count_tricks", "sum_tricks"),
        )
        taker = next(play.seat for play in at.table if play.card in winner)
        taken = at.played | at.trick
        claims = claims if any(claims) else ()
        seized = tuple(
            frozenset(card for card in own & taken if sum(card in one for one in claims) == 1)
            for own in claims
        )
        trick = Trick(at, taker, seized)
        return self._after_a_trick(
            at.but(tricks=(*at.tricks, trick), table=(), face_down=NO_CARDS, leader=taker)
        )

    @step
    def _after_a_trick(self, at):
        at = at.with_partner(self.scope(_between_tricks(at)).ask("partner"))
        return self._result(at) if len(at.tricks) == self.house.hand_size else self._between_tricks(at)

    @step
    def _between_tricks(self, at):
        here = _between_tricks(at)
        if self.scope(here).ask("play_over"):
            return self._result(at.but(asked=at.asked | {"play_over": here}))
        return self._new_trick(here)

    # The result

    @step
    def _result(self, at):
        scope = self.scope(at)
        (outcome, points, scores), at = self._with_promises(
            at,
            False,
            lambda: scope.ask("outcome"),
            lambda: VALUES["points"](scope),
            lambda: each(lambda seat: scope.but(player=seat).ask("score"), self.house.seats),
        )
        kept = tuple(score or 0 for score in scores) if any(score is not None for score in scores) else None
        return End(at, outcome, points, kept)

    def _with_promises(self, at, about_a_trick, *questions):
        """The answers, and the position with the promises that break here."""
        due = [
            one
            for one in self.house.promises
            if ("table" in self.house.needs[one.condition]) == about_a_trick
        ]
        holding, broken = [], set()

        def judge(promise):
            if self.scope(at).value(promise.condition):
                holding.append(promise.key)
            elif promise.always:
                broken.add(Trouble("broken", promise.name))

        try:
            *answers, _ = together(*questions, lambda: each(judge, due))
        except TroubleError as error:
            raise TroubleError(error.troubles | broken) from None
        if not broken:
            self.scope(at).log.met.update(holding)
        return answers, at.but(broken=at.broken | broken) if broken else at
