"""Deals and plays whole games of five under the catalogue's options."""

import random
from functools import cache
from typing import NamedTuple

from yoromeki.flow.phases.trick_invariants import PLAY
from yoromeki.flow.system import System
from yoromeki.model.choices import choose, validate
from yoromeki.model.load import load
from yoromeki.protocol.adapter import Adapter
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_move, read_record
from yoromeki.runtime.replay import attempt, replay

CATALOGUE = load("catalogue")
MODEL = CATALOGUE.model
PACK = [suit + rank for suit in "SHDC" for rank in "2 3 4 5 6 7 8 9 10 J Q K A".split()]


class Trick(NamedTuple):
    seats: list[int]
    cards: list[str]
    taker: int
    end: int  # how many moves the record holds after it


def points_in(cards):
    return sum(card[1:] in ("10", "J", "Q", "K", "A") for card in cards if not card.startswith("JK"))


def passes(*seats):
    return [{"seat": seat, "pass": True} for seat in seats]


def bid(seat, count, trump="H"):
    return {"seat": seat, "bid": count, "trump": trump}


def won_auction(count=13):
    return [bid(0, count), *passes(1, 2, 3, 4)]


def deal(seed=0, *, jokers=0, kitty=(), **held):
    """Five hands. `seat2=[...]` puts those cards first in that hand."""
    fixed = [*(list(held.get(f"seat{seat}", ())) for seat in range(5)), list(kitty)]
    rest = [card for card in PACK + ["JK"] * jokers if not any(card in cards for cards in fixed)]
    random.Random(seed).shuffle(rest)
    hands = [cards + [rest.pop() for _ in range(10 - len(cards))] for cards in fixed[:5]]
    return {"hands": hands, "kitty": fixed[5] + rest}


def opening(cards, count=13):
    """Seat 0 is Napoleon in hearts, calls seat 2's first card and puts the kitty back."""
    call = {"seat": 0, "call": cards["hands"][2][0]}
    return [*won_auction(count), call, {"seat": 0, "discard": cards["kitty"]}]


class House:
    def __init__(self, *use, **settings):
        self.system = System(CATALOGUE, validate(MODEL, choose(MODEL, use, settings)))
        self._adapter, self._table = Adapter(self.system), Table(self.system)

    def answer(self, cards, moves=None, **fields):
        game = cards if moves is None else cards | {"moves": moves}
        return self._adapter.answer({"ask": "game", "game": game, **fields})

    def play_out(self, cards, moves, seed=0, extra=lambda seat, card: {}):
        """The moves with random legal cards added to the end of the game, and its tricks."""
        game = replay(self._table, read_record(cards | {"moves": moves}, self.system)).game
        moves, tricks, chance = list(moves), [], random.Random(seed)
        while game.at == PLAY:
            for _ in range(5):
                hand = cards["hands"][game.turn] + cards["kitty"]
                tries = [
                    {"seat": game.turn, "play": card} | extra(game.turn, card)
                    for card in chance.sample(hand, len(hand))
                ]
                moves.append(next(one for one in tries if not attempt(game, read_move(one, "move", MODEL))))
            seats, played = ([move[field] for move in moves[-5:]] for field in ("seat", "play"))
            tricks.append(Trick(seats, played, game.values[game.state.leader], len(moves)))
        return moves, tricks


house = cache(House)
UNFINISHED, REDEAL = {"outcome": "unfinished"}, {"outcome": "redeal"}


def taken_by(seats, tricks):
    return sum(points_in(trick.cards) for trick in tricks if trick.taker in seats)
