"""Worked tricks. z3 picks each, and the search plays a whole game up to it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

from yoromeki import cards
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Say, differ
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Rule
from yoromeki.rulebook.oracle import Oracle
from yoromeki.rulebook.survey import Survey
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import Record, record_of
from yoromeki.runtime.special import plain_cards
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import HINTS, QUICK, Goal, NoGame, Reached, Search
from yoromeki.solve.sketches import scene_of
from yoromeki.solve.solver import TooHard

# Far above any real house, and low enough that one with hundreds of rules still gets its book.
_MOST_RULES, _MOST_PAIRS = 40, 120
_HINTS = 4
# One trump throughout is easier on the reader.
_USUAL_TRUMP = cards.SUIT_LETTERS.index("D")


class Worked(NamedTuple):
    rules: tuple[Rule, ...]  # what it is there to show
    record: Record
    position: Position  # with the record's last trick on the table


class _Aim(NamedTuple):
    rules: tuple[Rule, ...]
    condition: Expr
    wishes: Sequence[Expr] = ()


class Tricks:
    """`showing` has a trick that each rule decides, and one that each suspension or bar turns round.

    `meetings` has one for each pair of special rules that can name different cards. `refuted` holds the
    rules and pairs for which no game has such a trick.
    """

    def __init__(self, survey: Survey) -> None:
        self._survey, self._system, self._state = survey, survey.system, survey.system.state
        # Only in a draft can a game meet a trouble on its way.
        self._search = Search(self._system, Meter(), None if survey.is_proved else Table(self._system))
        self.plain_cards = plain_cards(self._system, "winner")
        effective = set(survey.effective)
        says = (say for say in survey.winner.says if say.rule in effective and say.rule.claim.form == "wins")
        self.says = sorted(says, key=lambda say: self._system.rank_of(say.rule.key))
        self.special = [say for say in self.says if not is_basic(say.rule)]

        deciding = [self._deciding(say) for say in reversed(self.says[-_MOST_RULES:])]
        turning = [_Aim((rule,), survey.turns(rule)) for rule in survey.without]
        pairs = [*islice(combinations(self.special, 2), _MOST_PAIRS + 1)]
        meeting = [_Aim((one.rule, other.rule), _both(one, other)) for one, other in pairs[:_MOST_PAIRS]]
        tricks = range(1, self._state.shape.hand_size + 1)
        self._numbers = [x.is_(self._state.trick_number, one) for one in tricks]
        aims = [*deciding, *turning, *meeting]
        conditions = [one for aim in aims for one in (aim.condition, *aim.wishes)]
        conditions += [*self._numbers, *self._quiet.values(), *self._easy_to_reach, *self._easy_to_read]
        is_whole = x.not_(self._system.queries["winner"].lacks_named_suit)
        self._oracle = Oracle([*survey.facts(survey.taking), survey.calm, is_whole], conditions)

        found = [self._find(aim, self._numbers) for aim in deciding]
        self.showing = [one for one in (*found, *self._at_both_ends(turning)) if isinstance(one, Worked)]
        met = [*map(self._meeting, meeting)]
        tried = zip((*deciding, *meeting), (*found, *met), strict=True)
        refuted = [aim.rules for aim, result in tried if result is NoGame.UNREACHABLE]
        self.refuted = refuted if survey.is_proved else []
        self.meetings = [one for one in met if isinstance(one, Worked)]
        is_complete = len(pairs) <= _MOST_PAIRS and NoGame.UNKNOWN not in met
        self.shows_every_meeting = survey.is_proved and is_complete

    def _deciding(self, say: Say) -> _Aim:
        upset = x.or_(*(_both(say, other) for other in self.says[-_MOST_RULES:] if other is not say))
        # A rule that goes by rank teaches most where a higher card loses.
        outranked = x.not_(x.meets(x.highest(self._state.trick), say.answer[0]))
        return _Aim((say.rule,), say.stands, [upset, outranked] if is_basic(say.rule) else [upset])

    @cached_property
    def _quiet(self) -> dict[Rule, Expr]:
        """For each rule that would distract, that it does not apply."""
        applying = {say.rule: say.applies for say in reversed(self.special)} | self._survey.holding_back
        return {rule: x.not_(applies) for rule, applies in applying.items()}

    @cached_property
    def _easy_to_reach(self) -> list[Expr]:
        s = self._state
        first_leader = self._system.flow.asking("first_leader").updates[s.leader]
        plain = x.and_(x.is_(s.napoleon, 0), x.is_(s.bids_made, 1), x.equal(s.leader, first_leader))
        return [plain, x.not_(x.or_(s.backward, *s.declared_flags))]

    @cached_property
    def _easy_to_read(self) -> list[Expr]:
        """Wishes, the dearest first."""
        s, survey = self._state, self._survey
        following = x.select(survey.suit_led, [*map(x.card_set, cards.SUIT_CARDS)], x.EMPTY)
        # From both ends inwards, so that the winner is not always the last card.
        places = sorted(s.seats, key=lambda place: min(place, s.shape.players - place - 0.5))
        ordinary = x.intersection(following, x.card_set(self.plain_cards))
        usual = [x.within(s.table[place], ordinary) for place in places]
        return [
            x.not_(x.is_(s.trump, cards.NO_SUIT)),
            *usual,
            x.not_(x.meets(s.table[0], survey.winner.answer[0])),
            x.not_(x.equal(survey.suit_led, s.trump)),
            x.is_(s.trump, _USUAL_TRUMP),
        ]

    def _at_both_ends(self, aims: Sequence[_Aim]) -> Iterator[Worked | NoGame]:
        """A rule for the first and the last trick is shown in both, unless one for the same tricks was."""
        occasions = set()
        for aim in aims:
            yield (found := self._find(aim, self._numbers))
            occasion = self._survey.holding_back[aim.rules[0]]
            is_first = isinstance(found, Worked) and found.position.of(self._numbers[0])
            if is_first and occasion not in occasions:
                occasions.add(occasion)
                yield self._find(aim, self._numbers[1:][-1:])

    def _meeting(self, aim: _Aim) -> Worked | NoGame:
        """The trick that shows the stronger rule may show both. If not, it tells what is too much to wish."""
        alone = next((one for one in self.showing if one.rules == aim.rules[:1]), None)
        if alone and alone.position.of(aim.condition):
            return alone._replace(rules=aim.rules)
        return self._find(aim, self._numbers, alone.position.of if alone else None)

    def _find(
        self, aim: _Aim, numbers: Sequence[Expr], is_hopeful: Callable[[Expr], int] | None = None
    ) -> Worked | NoGame:
        try:
            if not self._oracle.solve(aim.condition):
                return NoGame.UNREACHABLE
        except TooHard:
            return NoGame.UNKNOWN
        quiet = (one for rule, one in self._quiet.items() if rule not in aim.rules)
        wishes = [*aim.wishes, *filter(is_hopeful, quiet)]
        plain = [*self._easy_to_reach, *filter(is_hopeful, self._easy_to_read)]
        # The first trick is often special, and the second is the cheapest ordinary one to reach.
        for number in (*numbers[1:2], *numbers[:1], *numbers[2:]):
            if sketch := self._oracle.prefer([aim.condition, number], [*wishes, *plain]):
                needed = x.and_(aim.condition, self._survey.calm, x.or_(*numbers))
                found = self._reach(sketch, needed, [*filter(sketch.of, wishes)])
                if isinstance(found, NoGame):
                    return found
                return Worked(aim.rules, record_of(found.game), found.position)
        return NoGame.UNREACHABLE

    def _reach(self, sketch: Position, needed: Expr, wishes: Sequence[Expr]) -> Reached | NoGame:
        """The search's own sketches know more of what a game can reach, but take several times as long."""
        whole = x.and_(needed, *wishes)
        scene = scene_of(self._system, sketch, x.variables(self._search.local(whole)))
        found = self._search.reach(Goal(self._survey.taking, whole, hints=[scene] * _HINTS), HINTS)
        if isinstance(found, Reached):
            return found
        return self._search.reach(Goal(self._survey.taking, needed, soft=wishes), QUICK)


def is_basic(rule: Rule) -> bool:
    """It always goes by rank alone."""
    claim = rule.claim
    return bool(claim.subject and claim.subject.op in ("highest", "lowest") and not claim.condition)


def _both(one: Say, other: Say) -> Expr:
    return x.and_(one.applies, other.applies, differ(one.answer, other.answer))
