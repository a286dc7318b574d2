"""Looks for the position on which the particles disagree most, by hill-climbing from random ones."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.learning.particles import Particles
from yoromeki.learning.polling import Poll, information
from yoromeki.learning.questions import Questions
from yoromeki.learning.symbolic_replies import possible, stuck, unsettled
from yoromeki.protocol.adapter import Json
from yoromeki.runtime.special import plain_cards

_PARENTS = 16
_DRAWS_FOR_A_NEEDLE = 4
_CLUTTER = 0.02  # bits that a special card must earn, since each makes a question harder to answer


class Split(NamedTuple):
    worth: float
    bits: float
    values: Values


class Splitter:
    """For one kind of request. What split well before is tried again."""

    def __init__(
        self, system: System, ask: str, particles: Particles, questions: Questions, rng: Random
    ) -> None:
        self._ask, self._questions, self._rng, self._particles = ask, questions, rng, particles
        query, s = system.queries[ask], system.state
        met, fails = x.not_(x.or_(query.lacks_named_suit, stuck(query.checks))), unsettled(query.checks)
        met = x.and_(met, possible(system, ask))
        self._branches = [(x.and_(met, x.not_(fails)), query.outputs)]
        self._branches += [] if system.setup.ranking else [(x.and_(met, fails), ())]
        rules = [say for check in query.checks for say in check.ask.says]
        self._says = {say: system.lowerer.rules.active(say.rule) for say in rules}
        terms = [term for when, says in self._branches for term in (when, *says)]
        self._poll = Poll(particles, [*terms, *(say.applies for say in rules)])
        self._shown, self._plain = (*s.table, s.hand), plain_cards(system, ask)
        self._kept: list[Split] = []

    def camps(self, values: Values) -> list[int]:
        poll = self._poll.at(values)
        return [camp for when, says in self._branches for camp in poll.camps(when, says)]

    def _rated(self, values: Values) -> Split:
        bits = information(self.camps(values))
        special = sum(values.get(one, 0) for one in self._shown) & cards.EVERY_CARD & ~self._plain
        return Split(bits * (1 - _CLUTTER * special.bit_count()), bits, values)

    def best(self, tries: int, least: float) -> Json | None:
        """None if no position is found that is worth that many bits."""
        questions, share = self._questions, tries // 4
        found: list[Split] = []
        # A poor best may only mean that what is left shows in few positions.
        for enough in (max(0.7, least), least):
            again, self._kept = self._kept[:share], self._kept[share:]
            fresh = self._needles() if enough == least else (questions.drawn(self._ask) for _ in range(share))
            found += map(self._rated, (*(one.values for one in again), *fresh))
            for _ in range(2 * share // _PARENTS):
                found.sort(key=lambda one: -one.worth)
                parents = (
                    found[int(self._rng.random() ** 2 * min(len(found), 2 * _PARENTS))]
                    for _ in range(_PARENTS)
                )
                found += [self._rated(questions.varied(self._ask, one.values)) for one in parents]
            best = max(found, key=lambda one: one.worth)
            if best.bits >= enough:
                break
        # One of each rating, since those that rate alike mostly ask the same.
        ratings = {
            round(one.bits, 3): one for one in sorted((*self._kept, *found), key=lambda one: one.worth)
        }
        self._kept = [one for one in reversed(ratings.values()) if one.bits > least / 2]
        return questions.request(self._ask, best.values) if best.bits >= least else None

    def _needles(self) -> Iterator[Values]:
        """Positions too rare to be hit on, made of the cards that a rule or two speak of."""
        particles, themes = self._particles, {}
        for say, active in self._says.items():
            if where := particles.where(active):
                start = self._rng.randrange(where.bit_length())
                later = where >> start
                fixed = x.fixing(particles.particle(start + (later & -later).bit_length() - 1))
                themes[say] = self._questions.cards_in(*map(fixed, (say.applies, *say.answer)))
        live = [say for say in themes if themes[say]]
        pairs = [self._rng.sample(live, 2) for _ in live[1:]]
        for says in (*([say] for say in live * 3), *pairs):
            theme = [card for say in says for card in themes[say]]
            tried = (self._questions.drawn(self._ask, theme) for _ in range(_DRAWS_FOR_A_NEEDLE))
            yield from islice((one for one in tried if self._poll.at(one).where(says[0].applies)), 1)
