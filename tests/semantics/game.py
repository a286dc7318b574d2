"""The flow of a game. Each step asks its questions, and gives the next turn or the end."""

from collections import defaultdict
from functools import partial, wraps
from itertools import combinations, product
from typing import NamedTuple

from semantics.built_ins import VALUES
from semantics.counts import ask_counts, kept_counts
from semantics.position import SUITS, Play, Position, Trick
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
    due: str  # bid, chosen, call, discard or play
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
        if self.scope(at).ask("void_deal"):
            return End(at, "redeal")
        return self._go_round(at.having_asked("void_deal"))

    # The auction

    def _go_round(self, at):
        return self._auction(at) if self.house.phases[0] == "auction" else self._volunteering(at)

    @step
    def _auction(self, at):
        if self.scope(at).ask("auction_over"):
            return self._contract(at, at.standing)
        out = each(lambda seat: self.scope(at, player=seat).ask("sits_out"), self.house.seats)
        first = at.auction[-1][0].seat + 1 if at.auction else 0
        for seat in ((first + ahead) % self.house.players for ahead in self.house.seats):
            if not out[seat]:
                return self._speak(at, seat)
        raise trouble("stuck", "sits_out")

    def _volunteering(self, at):
        if len(at.auction) < self.house.players:
            return self._speak(at, len(at.auction))
        if len(at.bids) > 1:
            return Turn(
                at, "chosen", None, {Chosen(one.seat): partial(self._contract, at, one) for one in at.bids}
            )
        return self._contract(at, at.standing)

    @step
    def _speak(self, at, seat):
        bids = self.scope(at, player=seat).legal_bids()
        offers = [Scope(self.house, at, offer=bid.in_question) for bid in bids if not bid.is_pass]
        each(lambda scope: ask_counts(scope, self.counts, "count_bids"), offers)
        moves = {bid: partial(self._go_round, at.but(auction=(*at.auction, (bid, at)))) for bid in bids}
        return Turn(at, "bid", seat, moves)

    @step
    def _contract(self, at, bid):
        contract = bid or self.scope(at).ask("all_pass")
        if not contract:
            return End(at, "redeal")
        if not 0 <= contract.number <= self.house.all_points:
            raise trouble("gap", "all_pass")
        at = at.having_asked(*AUCTION_QUESTIONS).but(contract=contract)
        if "exchange" not in self.house.phases:
            at = at.but(discards=at.kitty)
        return self._phase_after(at, self.house.phases[0])

    # The call and the exchange

    def _phase_after(self, at, phase):
        match self.house.phases[self.house.phases.index(phase) + 1]:
            case "call":
                return self._call(at)
            case "exchange":
                return self._discard(at.but(took_kitty=True))
        return self._first_lead(at)

    def _napoleon_picks(self, at, verb, then):
        seat = at.contract.seat
        legal = sorted(self.scope(at, player=seat).legal_cards(verb))
        return Turn(at, verb, seat, {CardMove(verb, seat, card): partial(then, card) for card in legal})

    @step
    def _call(self, at):
        return self._napoleon_picks(
            at, "call", lambda card: self._phase_after(at.but(called=frozenset([card])), "call")
        )

    @step
    def _discard(self, at):
        if len(at.discards) == len(at.kitty):
            return self._phase_after(at, "exchange")
        return self._napoleon_picks(
            at, "discard", lambda card: self._discard(at.but(discards=at.discards | {card}))
        )

    # The tricks

    @step
    def _first_lead(self, at):
        leader = self.scope(at).ask("first_leader")
        if leader is None:
            raise trouble("gap", "first_leader")
        return self._new_trick(at.having_asked("first_leader").but(leader=leader))

    @step
    def _new_trick(self, at):
        direction = self.scope(at).ask("direction")
        if direction is None:
            raise trouble("gap", "direction")
        return self._play(at.having_asked("direction", "play_over"), 1 if direction == "forward" else -1)

    @step
    def _play(self, at, way):
        if len(at.table) == self.house.players:
            return self._trick_ends(at)
        scope = self.scope(at, player=(at.leader + way * len(at.table)) % self.house.players)
        _, ways = together(
            lambda: scope.ask("suit_led"),
            lambda: each(partial(self._ways_to_play, scope), sorted(scope.legal_cards("play"))),
        )
        plays = [play for some in ways for play in some]
        moves = {play: partial(self._play, at.but(table=(*at.table, play)), way) for play in plays}
        return Turn(at, "play", scope.player, moves)

    def _ways_to_play(self, scope, card):
        scope, names = scope.but(card=frozenset([card])), self.house.declarations
        suits, ways = together(
            lambda: SUITS if not scope.at.table and scope.ask("names_suit") else [None],
            lambda: each(scope.ways_to_declare, names),
        )
        said = [
            frozenset(name for name, does in zip(names, way, strict=True) if does) for way in product(*ways)
        ]
        return [Play(scope.player, card, suit, declared) for suit in suits for declared in said]

    def _trick_ends(self, at):
        scope = self.scope(at)
        (winner, *_), at = self._with_promises(
            at,
            True,
            lambda: scope.ask("winner"),
            lambda: scope.ask("suit_led"),
            lambda: ask_counts(Scope(self.house, at), self.counts, "count_tricks"),
        )
        taker = next(play.seat for play in at.table if play.card in winner)
        at = at.but(tricks=(*at.tricks, Trick(at, taker)), table=(), leader=taker)
        return self._result(at) if len(at.tricks) == self.house.hand_size else self._between_tricks(at)

    @step
    def _between_tricks(self, at):
        earlier = {name: then for name, then in at.asked.items() if name not in ("direction", "play_over")}
        here = at.but(asked=earlier)
        if self.scope(here).ask("play_over"):
            return self._result(at.but(asked=at.asked | {"play_over": here}))
        return self._new_trick(here)

    # The result

    @step
    def _result(self, at):
        scope = self.scope(at)

        def outcome():
            if scope.ask("outcome") is None:
                raise trouble("gap", "outcome")
            return scope.ask("outcome")

        (outcome, points, scores), at = self._with_promises(
            at,
            False,
            outcome,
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
