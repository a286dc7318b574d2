"""What holds from the first lead on."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from yoromeki.cards import NO_SUIT
from yoromeki.flow.history import Invariants, Past, Tier, recorded, size
from yoromeki.flow.phases.exchange import napoleons_hand
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.model.definitions import Key
from yoromeki.model.vocabulary import NOBODY

OPEN = "open"
BETWEEN = "between"  # before each trick
PLAY = "play"
TRICK = "trick"
PARTNER = "partner"  # after each trick, if rules say who the adjutant is


def may_declare(play: Transition) -> dict[Key, Expr]:
    return {ask.declaration: ask.answer[0] for ask, _ in play.checks if ask.declaration}


def singled_out(play: Transition) -> Expr:
    """The few cards that the rules for declarations name."""
    sets = [one for one in x.walk(may_declare(play).values()) if one.kind == "set"]
    return x.card_set(x.union(*(one for one in sets if one.mask.bit_count() <= NO_SUIT)).mask)


class TrickInvariants:
    def __init__(self, lowerer: Lowerer, past: Past, rewrites: Mapping[Expr, Expr]) -> None:
        self._rewrites = rewrites
        self._lowerer, self._state, self._past, self._at = lowerer, lowerer.state, past, past.at
        self._in_trick, self._play = past.at in (PLAY, TRICK), past.graph.transitions[PLAY]
        self._finished = x.subtract(self._state.trick_number, ONE)

    def __iter__(self) -> Iterator[Invariants]:
        s, in_trick = self._state, self._in_trick
        counted = [*s.points_taken, *s.takers, *self._lowerer.counters.values()]
        declared = [*s.declared_flags, *s.declared_now.values()]
        yield Invariants(Tier.BASIC, self._table())
        yield Invariants(Tier.RECENT, self._this_trick())
        yield Invariants(Tier.RECENT, self._played_legally(s.seats[:1]))
        yield Invariants(Tier.HISTORY if in_trick else Tier.RECENT, self._counters(), counted)
        if self._rewrites:
            yield Invariants(Tier.BASIC, [x.not_(x.equal(s.adjutant, s.napoleon))])
            yield Invariants(Tier.RECENT, self._partner())
        if s.taken[0] in self._past.graph.transitions[TRICK].updates:
            yield Invariants(Tier.HISTORY, self._piles(), s.taken)
            yield Invariants(Tier.SIZES, self._pile_sizes())
        if not in_trick:
            yield Invariants(Tier.RECENT, self._declarations(named_cards_only=True))
        yield Invariants(Tier.HISTORY, self._declarations(), declared if in_trick else ())
        yield Invariants(Tier.HISTORY, self._cards())
        yield Invariants(Tier.HISTORY, self._played_legally(s.seats[1:]))
        yield Invariants(Tier.SIZES, self._sizes())
        if self._at == PLAY:
            yield Invariants(Tier.SIZES, [x.equal(size(s.hand_on_turn), self._size_at_the_lead)], [s.turn])

    @cached_property
    def _opening_hands(self) -> list[Expr]:
        settled = self._past.graph.settled(OPEN)
        return [settled[hand] for hand in self._state.hands]

    @property
    def _size_at_the_lead(self) -> Expr:
        return x.subtract(x.number(self._state.shape.hand_size), self._finished)

    def _table(self) -> Iterator[Expr]:
        s, at = self._state, self._at
        if at == PLAY:
            yield x.less(s.position, x.number(s.shape.players))
            yield from (x.some(s.hand_on_turn), x.within(s.hand_on_turn, s.shape.deck))
        else:
            yield x.is_(s.position, s.shape.players if at == TRICK else 0)
        if at not in (PLAY, TRICK, BETWEEN, PARTNER):
            yield x.or_(
                x.less(self._finished, x.number(s.shape.hand_size)), x.not_(x.some(x.union(*s.hands)))
            )
        if self._in_trick:
            yield x.at_most(s.trick_number, x.number(s.shape.hand_size))
        for place, card in enumerate(s.table):
            yield x.equal(x.some(card), x.less(x.number(place), s.position))
        yield from x.disjoint([*s.table, *([s.hand_on_turn] if at == PLAY else [])])
        yield x.within(s.trick, s.shape.deck)
        fresh = x.and_(x.is_(s.named_suit, NO_SUIT), *map(x.not_, s.declared_now.values()))
        yield x.implies(x.is_(s.position, 0), fresh)

    def _this_trick(self) -> Iterator[Expr]:
        s, past, transitions = self._state, self._past, self._past.graph.transitions
        opening = past.visit("open", OPEN)
        yield opening.went(*(one for one in s.history if one in opening.transition.updates))
        first_leader = opening.then.apply(opening.transition.updates[s.leader])
        yield x.equal(s.leader, x.select(self._finished, [first_leader, *s.takers], ZERO))
        if self._at not in (BETWEEN, PARTNER):
            known = self._before_card("between", 0)
            known = {one: value for one, value in known.items() if one not in transitions[BETWEEN].updates}
            onward = [at for at in transitions[BETWEEN].targets if (at == PLAY) == self._in_trick]
            snapshots = [one for one in s.history if one in transitions[BETWEEN].updates]
            yield past.visit("between", BETWEEN, known).went(s.backward, *snapshots, to=onward)
        if self._at == PLAY:
            yield x.equal(s.turn, x.select(s.position, [s.seat_at(place) for place in s.seats], ZERO))
            hand, opened = s.hand_on_turn, napoleons_hand(s, past)
            still = x.if_(x.is_(s.trick_number, 1), x.equal(hand, opened), x.within(hand, opened))
            yield x.implies(x.equal(s.turn, s.napoleon), still)

    def _partner(self) -> Iterator[Expr]:
        s, is_due = self._state, self._at == PARTNER
        yield from [x.less(ONE, s.trick_number)] * is_due
        is_asked = x.less(x.number(1 + is_due), s.trick_number)
        yield x.or_(is_asked, x.equal(s.adjutant, self._rewrites[s.adjutant]))
        if not is_due:
            between = self._past.graph.transitions[BETWEEN].updates
            known = {
                one: value for one, value in self._before_card("partner", 0).items() if one not in between
            }
            del known[s.adjutant]
            yield self._past.visit("partner", PARTNER, known, provided=is_asked).went(s.adjutant)

    @property
    def _is_seized(self) -> Expr:
        """Cards may have gone from one pile to another."""
        return self._lowerer.rules.is_answered("seizes")

    def _piles(self) -> Iterator[Expr]:
        s = self._state
        yield from x.disjoint(s.taken)
        yield x.equal(x.union(*s.taken), s.played)
        for seat, pile in enumerate(s.taken):
            has_won = x.or_(*(x.is_(taker, seat) for taker in s.takers))
            yield x.or_(self._is_seized, x.equal(x.some(pile), has_won))

    def _pile_sizes(self) -> Iterator[Expr]:
        s = self._state
        for seat, pile in enumerate(s.taken):
            yield x.equal(s.points_taken[seat], s.points_in(pile))
            won = x.total(x.if_(x.is_(taker, seat), x.number(s.shape.players), ZERO) for taker in s.takers)
            yield x.or_(self._is_seized, x.equal(size(pile), won))

    def _before_card(self, visit: str, place: int) -> dict[Expr, Expr]:
        """The state just before this card of the trick was played."""
        s, since = self._state, x.union(*self._state.table[place:])
        known = {one: one for one in s.initial if one not in self._play.updates or one in s.table[:place]}
        known |= dict.fromkeys(s.table[place:], EMPTY)
        for hand, opening in zip(s.hands, self._opening_hands, strict=True):
            known[hand] = x.union(hand, x.intersection(since, opening))
        for key, now in s.declared_now.items():
            known[now] = x.and_(now, recorded(visit, now)) if place else FALSE
            known |= {one: x.and_(one, x.implies(now, recorded(visit, one))) for one in s.declared[key]}
        named = s.named_suit if place else x.number(NO_SUIT)
        return known | {s.position: x.number(place), s.named_suit: named}

    def _held_at(self, place: int) -> tuple[Expr, Expr]:
        """The hand from which this card of the trick was played: its alias, and what that stands for."""
        s = self._state
        held = x.union(x.select(s.seat_at(place), s.hands, EMPTY), s.table[place])
        return self._past.alias(f"hand at card {place}", held), held

    def _played_legally(self, places: range) -> Iterator[Expr]:
        s = self._state
        # While a card is still to be played, the last place is empty.
        for place in (one for one in places if self._in_trick and (self._at, one) != (PLAY, s.seats[-1])):
            name, card = f"card {place}", s.table[place]
            move = {s.turn: s.seat_at(place), s.hand_on_turn: self._held_at(place)[0], s.card: card}
            known = self._before_card(name, place) | move
            visit = self._past.visit(name, PLAY, known, when=x.is_(s.position, place), provided=x.some(card))
            yield visit.went(*([] if place else [s.named_suit]))

    def _cards(self) -> Iterator[Expr]:
        s, opening = self._state, self._opening_hands
        yield from map(x.within, s.hands, opening)
        yield x.equal(x.union(*s.hands, s.trick, s.played), x.union(*opening))
        yield x.equal(x.some(s.played), x.less(ONE, s.trick_number))
        for place, card in enumerate(s.table if self._in_trick else ()):
            yield x.within(card, x.select(s.seat_at(place), opening, EMPTY))
            yield x.implies(x.some(card), x.equal(*self._held_at(place)))

    def _counters(self) -> Iterator[Expr]:
        s, finished = self._state, self._finished
        gone = x.total([*s.points_taken, s.discarded_points])
        yield x.at_most(gone, s.shape.all_points)
        yield x.implies(x.is_(finished, s.shape.hand_size), x.equal(gone, s.shape.all_points))
        for trick, taker in enumerate(s.takers):
            yield x.equal(x.is_(taker, NOBODY), x.at_most(finished, x.number(trick)))
        for seat, taken in enumerate(s.points_taken):
            yield x.or_(self._is_seized, x.is_(taken, 0), *(x.is_(taker, seat) for taker in s.takers))
        if self._in_trick:
            yield x.at_most(
                x.total(s.points_taken), x.multiply(finished, s.shape.most_points(x.number(s.shape.players)))
            )
        yield from (x.at_most(counter, finished) for counter in self._lowerer.counters_of("count_tricks"))

    def _sizes(self) -> Iterator[Expr]:
        s = self._state
        for seat, hand in enumerate(s.hands):
            laid = (x.and_(x.some(card), x.is_(s.seat_at(place), seat)) for place, card in enumerate(s.table))
            on_table = x.one_if(x.or_(*laid) if self._in_trick else FALSE)
            yield x.equal(x.add(size(hand), on_table), self._size_at_the_lead)
        yield x.equal(size(s.played), x.multiply(self._finished, x.number(s.shape.players)))
        yield x.equal(x.total(s.points_taken), s.points_in(s.played))

    def _declarations(self, *, named_cards_only: bool = False) -> Iterator[Expr]:
        """Following only the cards that the rules single out is mostly enough, and much cheaper."""
        s, allowed = self._state, may_declare(self._play)
        followed = singled_out(self._play) if named_cards_only else x.card_set(s.shape.deck.mask)
        opening = [x.intersection(hand, followed) for hand in self._opening_hands]
        yield from x.disjoint(opening)
        for key, by_seat in s.declared.items():
            yield x.implies(s.declared_now[key], x.or_(*by_seat))
            yield x.implies(x.or_(*by_seat), self._lowerer.setup.on(key.option))
            for seat, declared in enumerate(by_seat):
                known = {s.turn: x.number(seat), s.declaring[key]: TRUE, declared: FALSE}
                first_time = x.and_(*(x.equal(*pair) for pair in known.items()))
                name = f"when {declared.name}"
                visit = self._past.visit(name, PLAY, known, when=first_time, provided=declared)
                then = visit.then.apply
                card, hand = (x.intersection(then(one), followed) for one in (s.card, s.hands[seat]))
                was_allowed = then(allowed.get(key, FALSE))
                was_legal = [was_allowed, x.within(card, hand), x.within(hand, opening[seat])]
                since = [
                    x.within(x.intersection(s.hands[seat], followed), x.minus(hand, card)),
                    x.at_most(then(s.trick_number), s.trick_number),
                    *(x.implies(then(one), one) for one in s.declared_flags),
                ]
                played = TRUE if named_cards_only else x.some(card)
                yield x.implies(declared, x.and_(played, *was_legal, *since))
