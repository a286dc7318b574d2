"""Requests from seeded random play."""

from collections.abc import Iterator
from random import Random

from yoromeki import cards
from yoromeki.flow.moves import Move, spelt_codes
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import Record
from yoromeki.runtime.special import special_groups


class Sampler:
    def __init__(self, system: System, rng: Random) -> None:
        self._system, self._rng = system, rng
        self._adapter, self._requests = Adapter(system), Requests(system)
        self._deck = cards.codes(system.state.shape.deck.mask)
        # A card that is named alone comes up more often.
        groups = [cards.codes(group) for group in special_groups(system, "winner", "legal")]
        self._special = [code for group in groups for code in group * (2 if len(group) == 1 else 1)]
        moves = system.flow.asking("bid").moves
        assert moves
        self._offers = moves.kinds
        self._leads: dict[str, list[str]] = {}

    def positions(self, game: Game) -> Iterator[Json]:
        """Those whose answer follows from the protocol's own fields and the ones that the rules must have."""
        asked_at = self._system.flow.asked_at
        for step, position in game.history:
            for ask in (
                ask
                for ask, question in self._system.queries.questions.items()
                if asked_at[question] == step.at
            ):
                if not self._turns_on_optional_field(ask, position):
                    yield self._requests.about(ask, position)

    def _turns_on_optional_field(self, ask: str, position: Position) -> bool:
        inputs = (one for one in self._system.queries[ask].inputs if one.field != "named_suit")
        meant = self._requests.meanings.get
        return any(
            one.default not in (None, position.of(meant(one.variable, one.variable))) for one in inputs
        )

    def other_results(self, request: Json) -> Iterator[Json]:
        """The same contract with the point totals at which results tend to turn."""
        bid, most = request["bid"], self._system.state.shape.all_points.high
        totals = (0, bid - 1, bid, bid + 1, most // 2, most - 1, most)
        return (request | {"points": points} for points in totals if 0 <= points <= most)

    def bids(self, record: Record) -> Iterator[Json]:
        """At each turn of the auction: the move that was made, and another."""
        for index, move in enumerate(record.moves):
            if move.kind in self._offers:
                so_far = record.up_to(index)
                yield self._requests.bid(so_far, move)
                yield self._requests.bid(so_far, self._other_offer(move, so_far))

    def games(self, record: Record) -> Iterator[Json]:
        """A part of the game that ends in some other move."""
        if record.moves:
            index = self._rng.randrange(len(record.moves))
            so_far = record.up_to(index)
            yield game_request(so_far, [self._other_move(record.moves[index], so_far)])

    def _other_offer(self, move: Move, so_far: Record) -> Move:
        top, rng = self._system.state.offer.high, self._rng
        if not self._system.state.shape.has_bids:
            return Move(self._offers[move.kind == self._offers[0]], move.seat)
        standing = max((one.points for one in so_far.moves if not one.announcement), default=0)
        count = standing + rng.randint(-1, 1) if standing and rng.random() < 0.8 else rng.randint(1, top)
        return Move(self._offers[0], move.seat, min(max(count, 1), top), rng.randrange(cards.NO_SUIT + 1))

    def _other_move(self, move: Move, so_far: Record) -> Move:
        if move.kind in self._offers:
            return self._other_offer(move, so_far)
        if move.announcement:
            said = self._system.state.said[move.announcement.key]
            return move._replace(points=self._rng.choice(spelt_codes(said)))
        if move.kind.value != "card":
            return move
        gone = sum(sum(one.cards) for one in so_far.moves if one.kind.name != "call")
        held = list(cards.each_card(so_far.hands[move.seat] & ~gone)) or move.cards
        return Move(move.kind, move.seat, cards=(self._rng.choice(held),))

    def with_other_cards(self, request: Json) -> Json:
        """The same trick or hand with the special cards crowded in, which seldom meet by chance."""
        rng, size = self._rng, len(request.get("cards") or request["table"])
        suit, loyalty, crowding = rng.choice(cards.SUIT_LETTERS), rng.random() * 1.2, rng.random() * 0.8
        elsewhere = [value for field, value in request.items() if field not in ("cards", "table", "hand")]
        gone = {card for held in elsewhere if isinstance(held, list) for card in held if card in self._deck}
        suited = [card for card in self._deck if card[0] == suit]
        wanted, drawn = size + len(request.get("hand", ())), dict[str, None]()
        if len(self._deck) - len(gone) < wanted:
            return request
        while len(drawn) < wanted:
            following = loyalty if len(drawn) < size else loyalty / 8
            pool = self._special if rng.random() < crowding else suited if rng.random() < following else []
            card = rng.choice(pool or self._deck)
            card = rng.choice(self._deck) if card in drawn or card in gone else card
            if card not in gone:
                drawn[card] = None
        table, hand = list(drawn)[:size], list(drawn)[size:]
        changed = request | ({"table": table, "hand": hand} if hand else {"cards": table})
        return changed | {"named_suit": None}

    def crowded(self, request: Json) -> Json | None:
        """With other cards, unless the first of them may not be led. The system has no open options."""
        changed = self.with_other_cards(request)
        if table := changed.get("cards") or changed["table"]:
            if table[0] not in self._may_lead(request):
                return None
            may_name = self._system.queries[request["ask"]].lacks_named_suit is not x.FALSE
            if may_name and self._adapter.lacking(changed):
                changed["named_suit"] = self._rng.choice(cards.SUIT_LETTERS)
        return changed

    def _may_lead(self, request: Json) -> list[str]:
        moment = f"{request['trump']} {request['trick']}"
        if moment not in self._leads:
            lead = request | {"ask": "legal", "table": [], "hand": self._deck}
            self._leads[moment] = self._adapter.answer(lead).get("legal", self._deck)
        return self._leads[moment]
