"""Plays every game under one choice, and keeps what came of them."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

from semantics.game import End, Game, deals
from semantics.house import House
from semantics.position import Bid
from semantics.scope import TOTALS, Scope
from semantics.troubles import TroubleError
from semantics.views import view
from yoromeki.model.definitions import WINNABLE

MOST_POSITIONS = 30_000


class NoTruthError(Exception):
    """The definition does not judge this file."""


class _UnknownError(Exception):
    pass


class _OnlyTheTerms:
    """Stands for any ending of a contract."""

    def __init__(self):
        self.answers, self.asked = {}, {}

    def __getattr__(self, name):
        raise _UnknownError(name)


class Played(NamedTuple):
    turns: tuple
    moves: tuple
    end: object  # an End, or the Turn that follows a broken promise

    @property
    def troubles(self):
        return troubles_at(self.end)


def troubles_at(state):
    return state.at.broken | (state.troubles if isinstance(state, End) else frozenset())


def every_game(game):
    pending = [Played((), (), game.deal(*deal)) for deal in deals(game.house)]
    for _ in range(MOST_POSITIONS):
        if not pending:
            return
        turns, moves, state = so_far = pending.pop()
        if isinstance(state, End) or state.at.broken:
            yield so_far
        else:
            pending += [Played((*turns, state), (*moves, move), make()) for move, make in state.moves.items()]
    raise NoTruthError("too many games")


class Truth:
    def __init__(self, house):
        self.house, self._game = house, Game(house)
        self.games = list(every_game(self._game))
        self.troubles = {one for played in self.games for one in played.troubles}
        self.endings = [one.end for one in self.games if not one.troubles and one.end.outcome != "redeal"]
        self._require_that_troubled_counts_are_read()

    def _require_that_troubled_counts_are_read(self):
        """The language leaves open whether a count that no game reads is asked."""
        if troubled := {one.count for one in self.troubles if one.count}:
            unasked = Game(self.house, counts=())
            list(every_game(unasked))
            if troubled.difference(*(log.counts_read for log in unasked.logs.values())):
                raise NoTruthError("a trouble in a count that no game reads")

    @cached_property
    def unwinnable(self):
        """The terms of each contract that some game makes and none wins."""
        if WINNABLE in self.house.waived:
            return set()
        made = {one.end.at.terms for one in self.games} - {None}
        return made - {end.at.terms for end in self.endings if end.outcome == "napoleon_wins"}

    @cached_property
    def played_for(self):
        """The terms of each contract that gets as far as the first lead."""
        return {one.end.at.terms for one in self.games if one.end.at.leader is not None}

    def is_hopeless(self, terms):
        """Whether the outcome reads only these terms and the totals, and no totals make it a win."""
        at, most = _OnlyTheTerms(), self.house.all_points
        totals = {0}
        for card in self.house.deck:
            totals |= {total + self.house.points_in([card]) for total in totals}
        shares = (one for one in product(totals, repeat=3) if sum(one) <= most)
        scope = Scope(self.house, at, offer=Bid(None, *terms))
        endings = (scope.supposing(**dict(zip(TOTALS, one, strict=True))) for one in shares)
        try:
            return all(ending.ask("outcome") != "napoleon_wins" for ending in endings)
        except (_UnknownError, TroubleError):
            return False

    def happens(self, what, key):
        """Whether the log of some game has it."""
        return any(key in getattr(log, what) for log in self._game.logs.values())

    def surely_happens(self, what, key):
        """Likewise, even if each unwinnable contract is reported, and so stops its games."""
        logs = [log for terms, log in self._game.logs.items() if terms not in self.unwinnable]
        return any(key in getattr(log, what) for log in logs)

    def as_seen(self, stopping):
        """Each game as the players see it, but for those with these terms."""

        def result(end):
            return (end.outcome, end.points, end.scores) if isinstance(end, End) else None

        def views(played):
            return str([view(self.house, turn, seat) for turn in played.turns for seat in self.house.seats])

        return {
            (
                one.end.at.dealt,
                one.moves,
                one.end.at.contract,
                *one.end.at.takers,
                result(one.end),
                views(one),
            )
            for one in self.games
            if one.end.at.terms not in stopping
        }


class Truths(dict):
    """The truth under each choice, worked out when it is first needed."""

    def __init__(self, loaded):
        self.loaded, self._distinct = loaded, {}

    def __missing__(self, choice):
        house = House(self.loaded, choice)
        same = (house.options, *house.settings.values(), house.is_defined_twice)
        if same not in self._distinct:
            self._distinct[same] = Truth(house)
        return self._distinct[same]
