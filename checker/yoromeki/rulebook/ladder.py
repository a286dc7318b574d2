"""Ladders of card strength. Trial tricks in the interpreter suggest each, and z3 finds where it fails."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Literal, NamedTuple

from yoromeki import cards
from yoromeki.cards import JOKERS, NO_SUIT, RANK_CARDS, SUIT_CARDS, each_card
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import EMPTY, FALSE, Expr
from yoromeki.model.definitions import Rule
from yoromeki.rulebook.oracle import Oracle
from yoromeki.rulebook.survey import Survey
from yoromeki.rulebook.tricks import Tricks
from yoromeki.runtime.game import Table
from yoromeki.runtime.random_play import random_game
from yoromeki.solve.solver import TooHard

_SAMPLE_GAMES = 8


class Rung(NamedTuple):
    """The sets of cards that one rule lets win, from the strongest down."""

    rule: Rule
    when: Literal["always", "led", "following"]  # wherever played, as the lead, or if of the suit led
    order: tuple[int, ...]


class Strength:
    """Unless one of the `exceptions` has a say, the card that is highest on the ladder takes the trick."""

    def __init__(self, survey: Survey, tricks: Tricks) -> None:
        self._survey, self._tricks, self._state = survey, tricks, survey.system.state
        self.trumps = survey.contracts[self._state.trump]
        usual = _usual_circumstances(survey, tricks)
        self.ladders = {trump: _Trials(survey, tricks, usual, trump).ladder() for trump in self.trumps}

    @cached_property
    def exceptions(self) -> list[Rule] | None:
        """None where z3 gives up."""
        winner = self._survey.winner
        top, tops = self._top()
        wrong = x.and_(self._survey.calm, x.not_(x.meets(winner.answer[0], top)))
        says = self._tricks.says
        # Blame goes to the first of these that holds. The last group covers every trick.
        suspects = [(say.rule, say.stands) for say in says if say.rule not in tops]
        suspects += [(rule, self._survey.turns(rule)) for rule in self._survey.without]
        suspects += self._survey.holding_back.items()
        suspects += [(say.rule, x.and_(tops.get(say.rule, FALSE), x.not_(say.applies))) for say in says]
        suspects += [(say.rule, say.stands) for say in winner.says if say.rule.claim.form == "wins"]
        facts = [*self._survey.facts(self._survey.taking), wrong]
        oracle = Oracle(facts, (x.not_(when) for _, when in suspects))
        found: list[tuple[Rule, Expr]] = []
        try:
            while position := oracle.solve(*(x.not_(when) for _, when in found)):
                found.append(next(suspect for suspect in suspects if position.of(suspect[1])))
        except TooHard:
            return None
        blamed = {rule for rule, _ in found if (rule,) not in self._tricks.refuted}
        return [rule for rule in dict.fromkeys(rule for rule, _ in suspects) if rule in blamed]

    def _top(self) -> tuple[Expr, dict[Rule, Expr]]:
        """The cards of the trick that are highest on the ladder, and when each rule's rung holds them."""
        s, suit_led = self._state, self._survey.suit_led
        following = x.intersection(s.trick, x.select(suit_led, [*map(x.card_set, SUIT_CARDS)], EMPTY))
        pools = {"always": s.trick, "led": s.table[0], "following": following}
        top: Expr = EMPTY
        tops: dict[Rule, Expr] = {}
        for trump, ladder in self.ladders.items():
            best, unsettled = EMPTY, x.is_(s.trump, trump)
            for rung in ladder:
                here = _best(pools[rung.when], rung.order)
                best = x.union(best, x.if_(unsettled, here, EMPTY))
                tops[rung.rule] = x.or_(tops.get(rung.rule, FALSE), x.and_(unsettled, x.some(here)))
                unsettled = x.and_(unsettled, x.not_(x.some(here)))
            top = x.union(top, best)
        return top, tops


def _best(pool: Expr, order: Sequence[int]) -> Expr:
    # Where the order is that of the ranks, saying so leaves z3 far less to prove.
    for pick, extreme in ((cards.highest, x.highest), (cards.lowest, x.lowest)):
        if all(pick(one | other) == one and pick(other) == other for one, other in pairwise(order)):
            return extreme(x.intersection(pool, x.card_set(sum(order))))
    best = EMPTY
    for held in reversed(order):
        here = x.intersection(pool, x.card_set(held))
        best = x.if_(x.some(here), here, best)
    return best


def _usual_circumstances(survey: Survey, tricks: Tricks) -> Values:
    """Those of the plainest worked trick, in the middle of the game, and with no card singled out.

    Each value gives way to another if the rules treat more of those that games have like that one.
    """
    s, query = survey.system.state, survey.system.queries["winner"]
    plainest = tricks.showing[0].position.of if tricks.showing else lambda one: one.low
    read = (one.variable for one in query.inputs)
    usual = {one: 0 if one.kind == "set" else plainest(one) for one in read}
    usual[s.trick_number] = (s.shape.hand_size + 1) // 2
    seats = dict.fromkeys((s.napoleon, s.leader), s.seats)
    ranges = {s.trick_number: range(1, s.shape.hand_size + 1), s.bid: survey.contracts[s.bid], **seats}
    suits = (s.trump, s.named_suit)
    chosen = {*ranges, *suits, *s.table, s.position, s.called, s.hand}
    if history := [
        one.variable for one in query.inputs if one.default is None and one.variable not in chosen
    ]:
        table, rng = Table.unwatched(survey.system), Random(0)
        met = [one for _ in range(_SAMPLE_GAMES) for one in random_game(table, rng).answering("winner")]
        ranges |= {one: [usual[one], *(position.of(one) for position in met)] for one in history}
    for variable, values in ranges.items():
        alike: dict[Expr, list[int]] = {}
        for value in values if variable in usual else ():
            rest = {one: at for one, at in usual.items() if one.kind != "set" and one not in suits}
            alike.setdefault(x.fixing(rest | {variable: value})(query.outputs[0]), []).append(value)
        if alike:
            commonest = max(alike.values(), key=lambda values: (len(values), usual[variable] in values))
            usual[variable] = min(commonest, key=lambda value: abs(value - usual[variable]))
    return usual


class _Trials:
    """Tricks in the usual circumstances, with one or two cards of interest among weak ones."""

    def __init__(self, survey: Survey, tricks: Tricks, usual: Values, trump: int) -> None:
        self._system, self._tricks, self._trump = survey.system, tricks, trump
        s = self._state = survey.system.state
        self._deck = s.shape.deck.value
        self._given = usual | {s.trump: trump, s.position: s.shape.players}
        self._weak = list(self._weak_cards())

    def _weak_cards(self) -> Iterator[int]:
        """One of each suit but trumps."""
        for index, suit in enumerate(SUIT_CARDS):
            if index != self._trump and suit & self._deck:
                yield cards.lowest(suit & self._tricks.plain_cards or suit & self._deck)

    def _apart_from(self, *held: int) -> list[int]:
        suits = sum(suit for suit in SUIT_CARDS if any(suit & one for one in held))
        return [card for card in self._weak if not card & suits]

    def _outcome(self, *first: int, named: int = NO_SUIT) -> tuple[int, Rule | None]:
        """The winning card and its rule. The other places all hold one weak card of yet another suit."""
        s = self._state
        spare = self._apart_from(*first) or self._apart_from(first[0]) or [0]
        table = [*first[-s.shape.players :], *spare[:1] * s.shape.players]
        position = Position(self._given | dict(zip(s.table, table, strict=False)) | {s.named_suit: named})
        for say in self._tricks.says:
            if position.of(say.stands):
                return position.of(say.answer[0]), say.rule
        return 0, None

    def ladder(self) -> list[Rung]:
        groups: dict[Rule, list[int]] = {}
        for card in _by_rank(self._deck):
            if lead := self._apart_from(card)[:1]:
                winner, rule = self._outcome(*lead, card)
                if rule and winner == card:
                    groups.setdefault(rule, []).append(card)
        rungs = [Rung(rule, "always", self._strong_order(held)) for rule, held in groups.items()]
        rest = self._deck & ~sum(card for held in groups.values() for card in held)
        rungs += [*self._led_jokers(groups), *self._following(rest & ~JOKERS)]
        return sorted(rungs, key=lambda rung: self._system.rank_of(rung.rule.key))

    def _strong_order(self, held: list[int]) -> tuple[int, ...]:
        """Jokers share one place, since which of two wins is seldom a matter of which card it is."""

        def wins(one: int, other: int) -> bool:
            card, lead = one & -one, self._apart_from(one, other)[:1]
            return self._outcome(*lead, other & -other, card)[0] == card

        jokers = sum(held) & JOKERS
        return _sorted([card for card in held if not card & JOKERS] + [jokers] * bool(jokers), wins)

    def _led_jokers(self, groups: dict[Rule, list[int]]) -> Iterator[Rung]:
        """A joker has no suit to lead, so a rule may have to say what it does there."""
        led: dict[Rule, int] = {}
        unplayed = next((index for index, suit in enumerate(SUIT_CARDS) if not suit & sum(self._weak[:1])), 0)
        for joker in each_card(self._deck & JOKERS):
            winner, rule = self._outcome(joker, named=unplayed)
            if rule and winner == joker and joker not in groups.get(rule, ()):
                led[rule] = led.get(rule, 0) | joker
        return (Rung(rule, "led", (jokers,)) for rule, jokers in led.items())

    def _following(self, rest: int) -> Iterator[Rung]:
        def wins(one: int, other: int) -> bool:
            suit = next((suit for suit in SUIT_CARDS if suit & one and suit & other), 0)
            return self._outcome(other & suit, one & suit)[0] == one & suit if suit else one > other

        ranks = [rank & rest for rank in reversed(RANK_CARDS) if rank & rest]
        lead = cards.lowest(rest & self._tricks.plain_cards or rest)
        if ranks and (rule := self._outcome(lead & -lead)[1]):
            yield Rung(rule, "following", _sorted(ranks, wins))


def _by_rank(held: int) -> list[int]:
    return [card for level in reversed(cards.RANK_LEVELS) for card in each_card(held & level)]


def _sorted(order: list[int], wins: Callable[[int, int], bool]) -> tuple[int, ...]:
    """By how many of the others each beats, so that one upset does not scramble the rest."""
    if all(wins(*pair) for pair in pairwise(order)):
        return tuple(order)
    return tuple(sorted(order, key=lambda one: -sum(wins(one, other) for other in order if other != one)))
