"""Whole games of plausible random moves."""

from collections.abc import Container, Iterator, Mapping
from random import Random

from yoromeki import cards
from yoromeki.flow.transitions import Location
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.runtime.game import Game, Table

_MOST_STEPS = 500  # a game that is still open then, as an auction may be for ever, is left unfinished


def random_game(
    table: Table, rng: Random, chosen: Mapping[Expr, int] = {}, within: Container[Location] | None = None
) -> Game:
    """`chosen` gives the open options and settings their values."""
    shape = table.system.state.shape
    deck, size = list(cards.each_card(Position(chosen).of(shape.deck))), shape.hand_size
    rng.shuffle(deck)
    hands = [sum(deck[seat * size : (seat + 1) * size]) for seat in range(shape.players)]
    return play_on(table.deal(hands, sum(deck[shape.players * size :]), chosen), rng, within, bold=True)


def play_on(
    game: Game, rng: Random, within: Container[Location] | None = None, *, bold: bool = False
) -> Game:
    """Until the game stops, or waits elsewhere than `within`. Only `bold` players bid or declare unforced."""
    while not game.stopped and (within is None or game.at in within) and len(game.trail) < _MOST_STEPS:
        if not any(map(game.make, random_moves(game, rng, bold=bold))):
            break  # at a trouble that this table does not watch
    return game


def random_moves(game: Game, rng: Random, *, bold: bool = False) -> Iterator[Values]:
    """Moves to try, among which is a legal one if there is any."""
    moves = game.transition.moves
    assert moves
    return moves.candidates(game.values, game.legal, rng, bold=bold)
