"""The adapter requests that ask about a moment of a real game."""

import hashlib
import json
from collections.abc import Sequence

from yoromeki import cards
from yoromeki.flow.moves import Move
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.lowering import builtins
from yoromeki.model.vocabulary import NOBODY, Side
from yoromeki.protocol.adapter import Json
from yoromeki.runtime.records import Record, said_in_position

_ID_DIGITS = 16


def request_id(request: Json) -> str:
    """Released: the same request has the same id for good."""
    canonical = json.dumps(request, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:_ID_DIGITS]


class Requests:
    def __init__(self, system: System) -> None:
        self._system, s, queries = system, system.state, system.queries
        with system.lowerer.demands.gathered():
            at_the_end = system.flow.scope(system.flow.asked_at["score"])
            allies = builtins.points_of(system.lowerer.rules, Side.ALLIES, at_the_end)
        points = system.flow.result.points
        # What a query's own variables stand for in a game.
        self.meanings = {s.hand: s.hand_on_turn, queries.points: points, queries.left: s.points_left}
        uncounted = x.subtract(s.shape.all_points, x.add(points, allies))
        self.meanings[queries.uncounted] = x.maximum(uncounted, x.ZERO)

    def about(self, ask: str, position: Position) -> Json:
        """With the protocol's own fields, and then whatever else these rules read."""
        s, value = self._system.state, position.of
        request: Json = {"ask": ask}
        if ask in ("winner", "legal"):
            table = [cards.code(value(card)) for card in s.table if value(card)]
            request |= {"trump": cards.suit_code(value(s.trump)), "trick": value(s.trick_number)}
            request["cards" if ask == "winner" else "table"] = table
            if ask == "legal":
                request["hand"] = cards.codes(value(s.hand_on_turn))
            named = value(s.named_suit)
            request["named_suit"] = None if named == cards.NO_SUIT else cards.suit_code(named)
        elif ask == "deal":
            request |= {
                "hands": [cards.codes(value(one)) for one in s.dealt],
                "kitty": cards.codes(value(s.kitty)),
            }
        elif ask in ("call", "discard"):
            request |= {"trump": cards.suit_code(value(s.trump)), "bid": value(s.bid)}
            request |= {
                "hand": cards.codes(value(s.hand_on_turn)),
                "discards": cards.codes(value(s.discards)),
            }
        else:
            request |= {"bid": value(s.bid), "points": value(self._system.flow.result.points)}
        if ask == "score":
            adjutant = value(s.adjutant)
            request |= {"napoleon": value(s.napoleon), "adjutant": None if adjutant == NOBODY else adjutant}
        for one in self._system.queries[ask].inputs:
            if one.field not in request:
                request[one.field] = self._field(one, position)
        return request

    def _field(self, one: Input, position: Position) -> object:
        s = self._system.state
        value = position.of(self.meanings.get(one.variable, one.variable))
        match one.form:
            case "declared":
                keys = [
                    key for key in s.declared if one.field == "declared" or position.of(s.declared_now[key])
                ]
                made = ((key, seat) for key in keys for seat in s.seats if position.of(s.declared[key][seat]))
                return [{"seat": seat, "declare": key.name} for key, seat in made]
            case "said":
                return [move.to_json() for move in said_in_position(s, position)]
            case "suit":
                return cards.suit_code(value)
            case "cards":
                return cards.codes(value)
            case "card":
                return cards.code(value) if value else None
            case "seat":
                return None if value == NOBODY else value
            case "truth":
                return bool(value)
        return value

    def bid(self, record: Record, move: Move) -> Json:
        """The record holds the auction so far."""
        whole = record.to_json()
        hand = whole["hands"][move.seat]
        bids = [one.to_json() for one in record.moves if not one.announcement]
        request = {"ask": "bid", "bids": bids, "hand": hand, "move": move.to_json()}
        if said := [one.to_json() for one in record.moves if one.announcement and one.points]:
            request["said"] = said
        if self._system.auction_reads_other_hands:
            request |= {"hands": whole["hands"], "kitty": whole["kitty"]}
        return request


def game_request(record: Record, more: Sequence[Move] = ()) -> Json:
    return {"ask": "game", "game": record._replace(moves=(*record.moves, *more)).to_json()}
