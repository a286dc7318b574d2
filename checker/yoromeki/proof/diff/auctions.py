"""Auctions that creep up by the smallest steps, for positions that only a long one reaches."""

from random import Random

from yoromeki import limits
from yoromeki.cards import NO_SUIT
from yoromeki.core import expr as x
from yoromeki.core.state import At
from yoromeki.play.game import Game
from yoromeki.play.random_play import random_deal
from yoromeki.play.troubles import each_move
from yoromeki.proof.explorer import Explorer, NoGame, Sought

_AUCTIONS = 24
_PASSING = (0.0, 0.1, 0.3, 0.5)


def in_long_auctions(explorer: Explorer, sought: Sought[bool]) -> bool | NoGame:
    s, rng = explorer.core.state, Random(0)
    read = x.variables(sought.condition)
    parameters = [one for one in explorer.core.steps[sought.at].parameters if one.variable in read]
    found: list[bool | None] = []

    def on_arrival(game: Game) -> None:
        moves = each_move(parameters, game.position) if game.at is sought.at and not found else ()
        if position := next((one for one in moves if one.of(sought.condition)), None):
            found.append(sought.accept(game, position))

    passing, trumps = {s.offer: 0, s.offer_trump: NO_SUIT}, list(range(NO_SUIT, -1, -1))
    for index in range(_AUCTIONS):
        game = Game(explorer.table, *random_deal(s.shape, rng))
        game.on_arrival = on_arrival
        game.run()
        bids = [
            {s.offer: count, s.offer_trump: trump} for count in range(1, s.offer.high + 1) for trump in trumps
        ]
        while game.at is At.BID and not found and len(game.history) < 2 * limits.AUCTION_COUNT:
            explorer.clock.check()
            moves = [passing, *bids] if rng.random() < _PASSING[index % len(_PASSING)] else [*bids, passing]
            if (move := next(filter(game.allows, moves), None)) is None:
                break
            game.make(move)
        if found and found.pop():
            return True
        rng.shuffle(trumps)
    return NoGame.UNKNOWN
