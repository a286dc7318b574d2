"""Worked tricks. z3 picks each, and the interpreter plays a whole game up to it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

from yoromeki import cards
from yoromeki.core import expr as x
from yoromeki.core.asks import Say, differ
from yoromeki.core.expr import Expr
from yoromeki.core.state import At
from yoromeki.generate.rulebook.survey import Survey
from yoromeki.model.definitions import Rule
from yoromeki.play.evaluate import Position
from yoromeki.play.game import Game, Table
from yoromeki.play.records import record_of
from yoromeki.play.replay import replay

# Far above any real house, and low enough that one with hundreds of rules still gets its book.
MOST_RULES, MOST_PAIRS = 40, 120
_USUAL_TRUMP = cards.SUIT_LETTERS.index("D")


class Worked(NamedTuple):
    rules: tuple[Rule, ...]  # what it is there to show
    game: Game  # stopped with the trick on the table


class Tricks:
    def __init__(self, survey: Survey, *, is_proved: bool) -> None:
        self._survey, self._core, self._state = survey, survey.core, survey.core.state
        self._referee = None if is_proved else Table(self._core)
        self._query = self._core.queries["winner"]
        self._found: list[Worked] = []
        effective = set(survey.effective)
        self.says = sorted(
            (say for say in survey.winner.says if say.rule in effective and say.rule.claim.form == "wins"),
            key=lambda say: self._core.rank_of(say.rule.key),
        )
        self.special = [say for say in self.says if not is_basic(say.rule)]

    @cached_property
    def plain_cards(self) -> int:
        """The cards that no rule for winning singles out."""
        sets = (one for one in x.walk(self._query.outputs) if one.op == "const" and one.kind == "set")
        marked = x.union(*(one for one in sets if one.high <= cards.NO_SUIT)).mask
        return self._state.shape.deck.value & ~marked & ~cards.JOKERS

    @cached_property
    def showing(self) -> list[Worked]:
        """A trick that each rule decides, and one that each suspension or bar turns round."""
        found = [self._decided_by(say) for say in reversed(self.says[-MOST_RULES:])]
        found += [one for rule in self._survey.without for one in self._turned_by(rule)]
        return [one for one in found if one]

    @cached_property
    def _meeting(self) -> list[tuple[Say, Say]]:
        pairs = islice(combinations(self.special, 2), MOST_PAIRS)
        conditions = {pair: _both(*pair) for pair in pairs}
        return self._survey.oracle.possible(conditions)

    @cached_property
    def meetings(self) -> list[Worked]:
        """For each pair of special rules that can name different cards, a trick in which they do."""
        found = (self._find((one.rule, other.rule), _both(one, other)) for one, other in self._meeting)
        return [one for one in found if one]

    @property
    def shows_every_meeting(self) -> bool:
        count = len(self.special)
        return count * (count - 1) // 2 <= MOST_PAIRS and len(self.meetings) == len(self._meeting)

    def _decided_by(self, say: Say) -> Worked | None:
        others = [other for other in self.says if other is not say]
        upset = x.or_(*(_both(say, other) for other in others))
        return self._find((say.rule,), say.stands, [upset])

    def _turned_by(self, rule: Rule) -> Iterator[Worked | None]:
        """A rule for both ends of the game is shown at both."""
        turns, number = self._survey.turns(rule), self._state.trick_number
        yield (first := self._find((rule,), turns))
        last = self._state.shape.hand_size
        if first and first.game.values[number] == 1 < last:
            yield self._find((rule,), x.and_(turns, x.is_(number, last)))

    def _find(self, rules: tuple[Rule, ...], condition: Expr, wishes: Sequence[Expr] = ()) -> Worked | None:
        """A trick in which as little else as possible is going on."""
        s, survey = self._state, self._survey
        for earlier in self._found:
            if len(rules) > 1 and earlier.rules == rules[:1] and earlier.game.position.of(condition):
                return Worked(rules, earlier.game)
        wishes = [*wishes, *self._plainness(rules)]
        kept = list(dict.fromkeys([*(one.variable for one in self._query.inputs), s.trick_number]))
        # The first trick is often special, and the second is the cheapest ordinary one to reach.
        for number in (2, 1, *range(3, s.shape.hand_size + 1)):
            needed = x.and_(condition, survey.calm, x.is_(s.trick_number, number))
            if game := survey.oracle.game(needed, wishes, self._accept, kept):
                self._found.append(Worked(rules, game))
                return self._found[-1]
        return None

    def _plainness(self, rules: tuple[Rule, ...]) -> Iterator[Expr]:
        s, survey = self._state, self._survey
        yield from (x.not_(say.applies) for say in reversed(self.special) if say.rule not in rules)
        yield from (x.not_(when) for rule, when in survey.holding_back.items() if rule not in rules)
        yield x.not_(x.is_(s.trump, cards.NO_SUIT))
        plain = x.card_set(self.plain_cards)
        following = x.select(survey.suit_led, [*map(x.card_set, cards.SUIT_CARDS)], x.EMPTY)
        # From both ends inwards, so that the winner is not always the last card.
        places = sorted(s.seats, key=lambda place: min(place, s.shape.players - place - 0.5))
        yield from (x.within(s.table[place], plain) for place in places)
        yield from (x.within(s.table[place], following) for place in places)
        yield x.not_(x.meets(s.table[0], survey.winner.answer[0]))
        yield x.not_(x.equal(survey.suit_led, s.trump))
        # One trump throughout is easier on the reader.
        yield x.is_(s.trump, _USUAL_TRUMP)

    def _accept(self, game: Game, position: Position) -> Game | None:
        """In a draft, the game may have met a trouble on its way."""
        if self._referee:
            result = replay(self._referee, record_of(game))
            tricks = [taken for taken in result.game.history if taken.step.at is At.TRICK]
            if len(tricks) < position.of(self._state.trick_number):
                return None
        return game.copy()


def is_basic(rule: Rule) -> bool:
    """It always goes by rank alone."""
    claim = rule.claim
    return bool(claim.subject and claim.subject.op in ("highest", "lowest") and not claim.condition)


def _both(one: Say, other: Say) -> Expr:
    return x.and_(one.applies, other.applies, differ(one.answer, other.answer))
