"""Real moves for all but the planned tricks: auctions, calls, discards, and play that aims at nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At, State
from yoromeki.model.vocabulary import NOBODY
from yoromeki.vectors.quick import QuickGame, QuickTable, Values

Offer = tuple[int, int]  # a count and a trump
PASS = (0, NO_SUIT)
_CARDS = list(cards.each_card(cards.EVERY_CARD))
_LONGEST_AUCTION = 60
_SAMPLE_DEALS = 24
_MOST_FLAGS = 6


class Contracts(NamedTuple):
    offers: list[Offer]
    forced: list[tuple[int, int, int]]  # a seat, a count and a trump, for when all pass


def shuffled(held: int, rng: Random) -> list[int]:
    return sorted([card for card in _CARDS if card & held], key=lambda _: rng.random())


def any_card(held: int, rng: Random) -> int:
    for _ in range(int(rng.random() * held.bit_count())):
        held &= held - 1
    return held & -held


def every_offer(state: State) -> list[Offer]:
    return list(product(range(1, state.offer.high + 1), range(NO_SUIT + 1)))


def dealt(state: State, rng: Random, pinned: Sequence[int] = (), kitty: int = 0) -> tuple[list[int], int]:
    """A random deal, in which each seat has the cards pinned to it."""
    hands = list(pinned) or [0] * state.shape.players
    free = shuffled(state.shape.deck.value & ~sum(hands) & ~kitty, rng)
    for seat in state.seats:
        room = state.shape.hand_size - hands[seat].bit_count()
        hands[seat] |= sum(free[:room])
        del free[:room]
    return hands, kitty | sum(free)


def try_moves(game: QuickGame, moves: Iterable[Values]) -> bool:
    """Makes the first that is allowed."""
    return any(map(game.makes, moves))


def ways_to_play(state: State, card: int, naming: int, wanted: Sequence[Expr] = ()) -> Iterator[Values]:
    """With the wanted declarations if that may be, or else with as few as may be."""
    flags = list(state.declaring.values())
    quiet = {state.card: card, state.naming: naming, **dict.fromkeys(flags, 0)}
    yield from (quiet | {flag: 1} for flag in wanted)
    yield quiet
    for made in sorted(product((0, 1), repeat=len(flags[:_MOST_FLAGS])), key=sum)[1:]:
        yield quiet | dict(zip(flags, made, strict=False))


def auction(game: QuickGame, rng: Random, napoleon: int, offer: Offer | None, rivalry: float = 0) -> None:
    """That seat makes that offer. `rivalry` is how often a lower one is made instead of a pass."""
    s = game.state

    def offers(made: bool) -> Iterator[Offer]:
        if rivalry and not made and len(game.trail) < _LONGEST_AUCTION and rng.random() < rivalry:
            lower = [one for one in every_offer(s) if not offer or one[0] < offer[0] or s.offer.high == 1]
            yield from sorted(lower, key=lambda one: one[0] + 2 * rng.random())
        if offer and game.turn == napoleon and not made:
            yield offer
        yield PASS
        yield from every_offer(s)

    made = False
    while game.at is At.BID and len(game.trail) < 4 * _LONGEST_AUCTION:
        quiet = not rivalry and (made or game.turn != napoleon)
        if quiet and game.makes({s.offer: 0, s.offer_trump: NO_SUIT}):
            continue
        if not try_moves(game, ({s.offer: count, s.offer_trump: trump} for count, trump in offers(made))):
            return
        made = made or (game.values[s.napoleon], game.values[s.bid] or 1, game.values[s.trump]) == (
            napoleon,
            *(offer or PASS),
        )
    if game.at is At.CHOOSE:
        try_moves(game, ({s.chosen: seat} for seat in (max(napoleon, 0), *shuffled_seats(s, rng))))


def shuffled_seats(state: State, rng: Random) -> list[int]:
    return rng.sample(state.seats, len(state.seats))


def play_on(game: QuickGame, rng: Random, until: At = At.OVER) -> QuickGame:
    """With random legal moves, for as long as the game stands before that step."""
    s = game.state
    auction(game, rng, NOBODY, None)
    while At.CHOOSE < game.at < until:
        ways = (ways_to_play(s, card, rng.randrange(NO_SUIT)) for card in shuffled(game.legal, rng))
        if not try_moves(game, (move for moves in ways for move in moves)):
            break
    return game


def contracts_of(table: QuickTable, rng: Random) -> Contracts:
    """Those that turn up in some sample auctions."""
    s = table.system.state
    offers: set[Offer] = set()
    forced = set()
    for attempt in range(_SAMPLE_DEALS):
        game = table.deal(*dealt(s, rng))
        # Every third auction is contested, for offers that may only be made over another.
        auction(game, rng, NOBODY, None, 0.6 * (attempt % 3 == 2))
        for index in game.visits(At.BID):
            guard, values = table.steps[At.BID].guard, game.values_at(index).copy()
            for offer in (one for one in every_offer(s) if one not in offers) if attempt < 6 else ():
                values[s.offer], values[s.offer_trump] = offer
                offers.update([offer] if guard(values) else [])
        if At.CHOOSE < game.at < At.OVER and not game.values[s.bids_made]:
            forced.add((game.values[s.napoleon], game.values[s.bid], game.values[s.trump]))
    return Contracts(sorted(offers), sorted(forced))
