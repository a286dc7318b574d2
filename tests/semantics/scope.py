"""Where an expression is read: the position, whom and what it is about, and what is left out or supposed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from semantics import expressions, questions
from semantics.position import NO_CARDS, Bid, Position, Say
from yoromeki.model.definitions import GAME_QUESTIONS

TOTALS = ("points", "allies_points", "points_left")


@dataclass(eq=False)
class Log:
    """What the rules and the `possible` promises did in some games."""

    applied: set = field(default_factory=set)
    stood: set = field(default_factory=set)
    narrowed: set = field(default_factory=set)
    met: set = field(default_factory=set)
    counts_read: set = field(default_factory=set)


class Supposed(NamedTuple):
    totals: dict  # any of points, allies_points and points_left
    without: frozenset  # the rules that were already left out where the totals were supposed

    def __hash__(self):
        return hash((*self.totals.items(), self.without))


class Scope(NamedTuple):
    house: object
    at: Position | None = None
    log: Log = Log()  # this one is never looked at
    player: int | None = None
    offer: Bid | None = None  # the bid in question, before there is a contract
    phase: object = None
    saying: Say | None = None  # while it is judged
    card: frozenset = NO_CARDS
    without: frozenset = frozenset()
    supposed: Supposed | None = None

    def but(self, **changes):
        return self._replace(**changes)

    def value(self, node):
        return expressions.value(self, node)

    def picked(self, node, among):
        return expressions.picked(self, node, among)

    def applies(self, key):
        return questions.applies(self, key)

    def answer(self, question):
        return questions.answer(self, question)

    def ask(self, name):
        if name in questions.IF_SILENT and not self.house.hears(name):  # only to save time
            return questions.IF_SILENT[name](self.at)
        return self.answer(GAME_QUESTIONS[name])

    def legal_cards(self, verb):
        return questions.legal_cards(self, verb)

    def legal_bids(self, *others):
        return questions.legal_bids(self, *others)

    def ways_to_declare(self, declaration):
        return questions.ways_to_declare(self, declaration)

    def legal_sayings(self, choice):
        return questions.legal_sayings(self, choice)

    def at_moment(self, position):
        """A supposed total and a choice on offer are about the present, so they do not go along."""
        return self.but(at=position, supposed=None, saying=None)

    def supposing(self, **totals):
        return self.but(supposed=Supposed(totals, self.without))

    @property
    def bid(self):
        return self.offer or self.at.contract or Bid(None)
