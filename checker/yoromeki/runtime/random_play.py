"""Whole games of plausible random moves."""

from collections.abc import Iterator
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At, Shape
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.troubles import domain

Parameters = dict[Expr, int]

_EAGER_ROUNDS = 3  # after these, everyone passes who may
_MOST_ROUNDS = 30  # an auction that is still open then is left unfinished
_DECLARING = 0.3


def random_deal(shape: Shape, rng: Random) -> tuple[list[int], int]:
    """The hands and the kitty."""
    deck, size = list(cards.each_card(shape.deck.value)), shape.hand_size
    rng.shuffle(deck)
    hands = [sum(deck[seat * size : (seat + 1) * size]) for seat in range(shape.players)]
    return hands, sum(deck[shape.players * size :])


def random_game(table: Table, rng: Random, until: At = At.OVER) -> Game:
    """The system has no open options."""
    return play_at_random(table.deal(*random_deal(table.system.state.shape, rng)), rng, until)


def play_at_random(game: Game, rng: Random, until: At = At.OVER) -> Game:
    """Until the game is over, is in trouble, or waits at that step or a later one."""
    players, spoken = game.state.shape.players, 0
    while not game.stopped and game.at < until and spoken < _MOST_ROUNDS * players:
        spoken += game.at is At.BID
        candidates = random_moves(game, rng, eager=spoken <= _EAGER_ROUNDS * players)
        move = next(filter(game.allows, candidates), None)
        if move is None:  # a trouble that this table does not watch
            break
        game.make(move)
    return game


def random_moves(game: Game, rng: Random, *, eager: bool = False) -> Iterator[Parameters]:
    """Moves to try, among which is a legal one if there is any. Only an `eager` player bids unforced."""
    if game.at is At.BID:
        return _offers(game, rng, eager=eager)
    return _plays(game, rng) if game.at is At.PLAY else _choices(game, rng)


def _offers(game: Game, rng: Random, *, eager: bool) -> Iterator[Parameters]:
    """Every offer: mostly a pass first, and then the low bids, in the bidder's long suits."""
    s = game.state
    passing = {s.offer: 0, s.offer_trump: NO_SUIT}
    standing = game.values[s.bid]
    if not eager or rng.random() > (0.2 if standing else 0.5):
        yield passing
    hand = game.values[s.hands[game.turn]]
    lengths = [*((hand & suit).bit_count() for suit in cards.SUIT_CARDS), hand.bit_count() / NO_SUIT]
    trumps = sorted(range(NO_SUIT + 1), key=lambda trump: -lengths[trump] - 3 * rng.random())
    counts = range(1, s.offer.high + 1)
    start = rng.choice(counts) if rng.random() < 0.2 else standing
    for count in sorted(counts, key=lambda count: count < start):
        yield from ({s.offer: count, s.offer_trump: trump} for trump in trumps)
    yield passing


def _choices(game: Game, rng: Random) -> Iterator[Parameters]:
    (parameter,) = game.transition.parameters
    values = list(domain(parameter, game.position))
    rng.shuffle(values)
    return ({parameter.variable: value} for value in values)


def _plays(game: Game, rng: Random) -> Iterator[Parameters]:
    s = game.state
    flags = list(s.declaring.values())
    # Each bit says whether one declaration is made. Those that must be made are found by trying the rest.
    wished = sum(1 << index for index in range(len(flags)) if rng.random() < _DECLARING)
    legal = list(domain(game.transition.parameters[0], game.position))
    rng.shuffle(legal)
    for card in legal:
        naming = rng.randrange(NO_SUIT)
        for made in sorted(range(1 << len(flags)), key=lambda made: (made != wished, made.bit_count())):
            yield {
                s.card: card,
                s.naming: naming,
                **{flag: made >> index & 1 for index, flag in enumerate(flags)},
            }
