"""Plays one deal that looks sensible. It knows no rule: it asks the ladders, and tries moves out."""

from collections.abc import Iterator
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT, each_card
from yoromeki.ir.evaluate import Values
from yoromeki.model.vocabulary import NOBODY, Outcome
from yoromeki.rulebook.house import House
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import random_moves

_DEALS = 12
_TRIALS = 3  # of the rest of a trick, for each card that could be played
_MOST_STEPS = 400
_THRIFT = 1.5  # points that the strongest card is worth keeping for


def sample_game(house: House) -> Game | None:
    """If it can, one that Napoleon and an adjutant win."""
    system = house.system
    player, s = _Player(house, Table(system) if house.is_draft else Table.unwatched(system)), system.state
    best: tuple[int, Game] | None = None
    for _ in range(_DEALS):
        game = player.play()
        if not game.troubles and game.values[s.ending] in tuple(Outcome):
            is_paired = game.values[s.adjutant] != NOBODY or not system.flow.has_adjutant
            merit = 2 * is_paired + (game.values[s.ending] == Outcome.NAPOLEON_WINS)
            best = max(best or (merit, game), (merit, game), key=lambda one: one[0])
            if merit == 3:
                break
    return best and best[1]


class _Player:
    def __init__(self, house: House, table: Table) -> None:
        self._table, self._state, self._rng = table, house.system.state, Random(0)
        self._asked, self._points = house.system.flow.asked_at, house.shape.point_cards.value
        self._strengths: dict[int, dict[int, float]] = {}
        for trump, ladder in house.strength.ladders.items():
            order = [held for rung in ladder for held in rung.order][::-1]
            self._strengths[trump] = {
                card: (place + 1) / len(order) for place, held in enumerate(order) for card in each_card(held)
            }

    def _strength(self, card: int, trump: int) -> float:
        return self._strengths.get(trump, {}).get(card, 0)

    def play(self) -> Game:
        shape = self._state.shape
        deck, size = cards.shuffled(shape.deck.value, self._rng), shape.hand_size
        hands = [sum(deck[seat * size : (seat + 1) * size]) for seat in self._state.seats]
        game = self._table.deal(hands, sum(deck[shape.players * size :]))
        prospects = [self._prospect(hand) for hand in hands]
        rival, best = sorted(self._state.seats, key=prospects.__getitem__)[-2:]
        eager = {best: prospects[best][1], rival: prospects[rival][1]}
        while not game.stopped and len(game.trail) < _MOST_STEPS:
            seat, is_bidding = game.turn, game.at == self._asked["bid"]
            wished = self._bids(game, eager.get(seat)) if is_bidding else self._cards(game)
            if not any(map(game.make, wished)) and not any(map(game.make, random_moves(game, self._rng))):
                break
            if is_bidding and seat == rival:
                eager.pop(rival, None)
        return game

    def _prospect(self, hand: int) -> tuple[float, int]:
        """How good it is with its best trump, and which that is."""
        trumps = [trump for trump in self._strengths if trump != NO_SUIT] or [NO_SUIT]
        return max(
            (sum(self._strength(card, trump) ** 2 for card in each_card(hand)), trump) for trump in trumps
        )

    def _bids(self, game: Game, trump: int | None) -> Iterator[Values]:
        s = self._state
        if trump is not None and game.values[s.napoleon] != game.turn:
            yield from (
                {s.offer: count, s.offer_trump: one}
                for one in (trump, NO_SUIT)
                for count in range(1, s.offer.high + 1)
            )
        yield {s.offer: 0, s.offer_trump: NO_SUIT}

    def _cards(self, game: Game) -> Iterator[Values]:
        s, moves, trump = self._state, game.transition.moves, game.values[self._state.trump]
        assert moves
        if game.at == self._asked["play"]:
            order = sorted(each_card(game.legal), key=lambda card: -self._worth(game, card))
        elif game.at == self._asked.get("call"):
            others = game.legal & ~game.values[s.hands[game.turn]] & ~game.values[s.discards]
            order = sorted(each_card(others), key=lambda card: -self._strength(card, trump))
        elif game.at == self._asked.get("discard"):
            order = sorted(
                each_card(game.legal),
                key=lambda card: self._strength(card, trump) + bool(card & self._points),
            )
        else:
            return
        yield from (move for card in order for move in moves.candidates(game.values, card, self._rng))

    def _worth(self, game: Game, card: int) -> float:
        """The points that his side gains or loses in this trick, less the strength that he spends."""
        s, seat, moves = self._state, game.turn, game.transition.moves
        number, pair, gain = (
            game.values[s.trick_number],
            (game.values[s.napoleon], game.values[s.adjutant]),
            0.0,
        )
        assert moves
        for _ in range(_TRIALS):
            trial = game.copy()
            tried = moves.candidates(game.values, card, self._rng)
            while (
                not trial.stopped and trial.values[s.trick_number] == number and any(map(trial.make, tried))
            ):
                tried = random_moves(trial, self._rng) if not trial.stopped else iter(())
            points = (trial.values[s.played] & ~game.values[s.played] & self._points).bit_count() + 0.5
            gain += points if (trial.values[s.takers[number - 1]] in pair) == (seat in pair) else -points
        return gain / _TRIALS - _THRIFT * self._strength(card, game.values[s.trump])
