"""Random games of a rule set too large to play out, and the product's replies about them."""

from collections import defaultdict
from random import Random

from semantics.game import End, Game
from semantics.house import Choice, House
from semantics.position import Say
from semantics.replies import judge_game
from semantics.truth import Played


def _house(rules):
    return House(
        rules.loaded, Choice(frozenset(rules.choice.options), frozenset(rules.choice.settings.items()))
    )


def _move(turn, rng):
    """Mostly a pass or a low bid, so that either side can win. A choice is declined as often as not."""
    moves = list(turn.moves)
    if turn.due == "bid":
        return moves[0] if rng.random() < 0.7 else rng.choice(moves[:12])
    return moves[0] if isinstance(moves[0], Say) and rng.random() < 0.6 else rng.choice(moves)


def random_game(house, rng):
    pack, size = rng.sample(sorted(house.deck), len(house.deck)), house.hand_size
    hands = tuple(frozenset(pack[seat * size : (seat + 1) * size]) for seat in house.seats)
    state, turns, moves = Game(house).deal(hands, frozenset(pack[house.players * size :])), [], []
    while not isinstance(state, End):
        turns.append(state)
        moves.append(_move(state, rng))
        state = state.moves[moves[-1]]()
    return Played(tuple(turns), tuple(moves), state)


def judge_samples(rules, games, tally, seed=0):
    """Until that many have been played out. The rules are proved, so no game may meet a trouble."""
    house, rng, needs = _house(rules), Random(seed), defaultdict(list)
    for _ in range(20 * games):
        played = random_game(house, rng)
        yield from (("false proved", one) for one in played.troubles)
        yield from judge_game(rules, house, played, rng, tally, needs)
        tally["played out"] += played.end.outcome not in (None, "redeal")
        if tally["played out"] == games:
            return
