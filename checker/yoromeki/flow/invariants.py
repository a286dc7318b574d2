"""What is true whenever a real game stands at a step. Proofs assume these and nothing else.

A fact that fails in some real game would make a false `proved`, so none is taken on trust. Each is kept
by the flow whatever the rules say, or states that a past move was legal, or was proved by induction.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from yoromeki import limits
from yoromeki.cards import JOKERS, NO_SUIT, SUIT_CARDS
from yoromeki.flow.history import Timeline
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, ONE, TRUE, ZERO, Expr, Substitution
from yoromeki.ir.state import At
from yoromeki.model.definitions import Key
from yoromeki.model.vocabulary import NOBODY, Phase


def _disjoint(sets: list[Expr]) -> Iterator[Expr]:
    so_far = EMPTY
    for one in sets:
        yield x.not_(x.meets(so_far, one))
        so_far = x.union(so_far, one)


def _by_suit(held: Expr) -> list[Expr]:
    return [x.count(x.intersection(held, x.card_set(group))) for group in (*SUIT_CARDS, JOKERS)]


def _size(held: Expr) -> Expr:
    return x.total(_by_suit(held))


def _shared_out(whole: Expr, parts: list[Expr]) -> Iterator[Expr]:
    """No suit loses or gains a card. A solver cannot count its way to that from where each card is."""
    for wanted, *shares in zip(*map(_by_suit, (whole, *parts)), strict=True):
        yield x.equal(wanted, x.total(shares))


def _one_of_two_stays(guard: Expr, card: Expr) -> Iterator[Expr]:
    """True of any set, but a solver would find it out anew for each pair of cards."""
    for term in x.walk([guard]):
        if term.op == "several":
            yield x.implies(term, x.some(x.minus(term.args[0], card)))


class Facts:
    """Layers, each dearer for a solver than the last: basic, recent, history, sizes. Any subset is sound."""

    def __init__(self, system: System, at: At, proved: Sequence[Expr] = ()) -> None:
        """`proved` holds whenever the auction is reviewed."""
        self._system, self._at, self._state, self._proved = system, at, system.state, proved
        self._time = Timeline(system, at)
        self._is_past = self._time.is_past
        self._in_trick = at in (At.PLAY, At.TRICK)
        s = self._state
        self._hand_on_turn = x.select(s.turn, s.hands, EMPTY)
        # Ghosts for hands that matter whoever holds them. They spare a solver one proof for each seat.
        self._napoleon_dealt = x.renamed(s.kitty, "dealt to napoleon")
        self._played_from = [x.renamed(s.kitty, f"hand at card {place}") for place in s.seats]
        self.discard_order = [x.renamed(s.card, f"discard {index}") for index in range(s.to_discard.high)]

    def basic(self) -> list[Expr]:
        """The position alone."""
        s, at = self._state, self._at
        facts = [x.equal(variable, value) for variable, value in self._time.untouched(at).items()]
        if at is not At.DEAL:
            rivals = [check.trouble for check in self._system.steps[At.DEAL].checks if not check.ask.answer]
            facts.append(x.not_(x.or_(*rivals)))
        if self._is_past(At.REVIEW):
            facts += [x.not_(x.is_(s.napoleon, NOBODY)), x.not_(x.equal(s.adjutant, s.napoleon))]
            facts.append(x.at_most(s.bid, s.shape.all_points))
        if at in (At.CALL, At.DISCARD):
            facts.append(x.equal(s.turn, s.napoleon))
        if at in (At.DISCARD, At.PLAY):
            facts += [x.some(self._hand_on_turn), x.within(self._hand_on_turn, s.shape.deck)]
        if at is At.DISCARD:
            facts += [x.less(ZERO, s.to_discard), x.several(self._hand_on_turn)]
        if self._is_past(At.OPEN):
            facts += self._table()
        return facts

    def recent(self) -> list[Expr]:
        """The part of the history that this step most often turns on."""
        if self._at is At.DEAL:
            return list(self._deal())
        facts = [*self._auction()]
        if self._at in (At.DISCARD, At.CALL, At.PLAY):
            facts += self._exchange()
        if self._is_past(At.OPEN):
            facts += [*self._seats(), *self._this_trick(), *self._played_legally(range(1))]
        if self._at in (At.BETWEEN, At.RESULT):
            facts += [*self.counters(), *self.declarations(named_cards_only=True)]
        return facts

    def history(self) -> list[Expr]:
        """Where every card is, and that each move which still shows was legal."""
        s, time = self._state, self._time
        facts = [*self.recent(), *self._deal()]
        if self._at is not At.DEAL:
            at_deal = time.then(At.DEAL, "deal", {})
            facts += [time.went(At.DEAL, at_deal), time.led_to(At.DEAL, at_deal, At.REVIEW)]
            facts.append(x.equal(self._napoleon_dealt, x.select(s.napoleon, s.dealt, EMPTY)))
            facts += [*self._call(), *self._exchange()]
        if self._is_past(At.OPEN):
            facts += [*self._cards_in_play(), *self.counters(), *self.declarations()]
            facts += self._played_legally(s.seats)
        elif self._is_past(At.TAKE_KITTY):
            facts += map(x.equal, s.hands, self._opening_hands)
        return list(dict.fromkeys(facts))

    def own_hand_size(self) -> list[Expr]:
        """The one size that most positions turn on."""
        s, size = self._state, x.number(self._state.shape.hand_size)
        held = {
            At.BID: size,
            At.CALL: size,
            At.DISCARD: x.add(size, s.to_discard),
            At.PLAY: self._size_at_the_lead,
        }
        return [x.equal(_size(self._hand_on_turn), held[self._at])] if self._at in held else []

    def sizes(self) -> list[Expr]:
        s, points = self._state, self._state.shape.point_cards
        facts = [x.is_(_size(dealt), s.shape.hand_size) for dealt in s.dealt]
        facts += _shared_out(s.shape.deck, [*s.dealt, s.kitty])
        facts.append(x.equal(_size(s.kitty), s.shape.kitty_size))
        if self._is_past(At.CONTRACT) and Phase.EXCHANGE not in s.shape.phases:
            facts.append(x.equal(s.discarded_points, x.count(x.intersection(s.kitty, points))))
        if self._is_past(At.OPEN):
            at_the_lead = self._before_card(0)
            facts += [x.equal(_size(at_the_lead[hand]), self._size_at_the_lead) for hand in s.hands]
            facts += _shared_out(s.shape.deck, [*map(at_the_lead.__getitem__, s.hands), s.played, s.discards])
            finished = x.subtract(s.trick_number, ONE)
            facts.append(x.equal(_size(s.played), x.multiply(finished, x.number(s.shape.players))))
            facts.append(x.equal(_size(s.discards), s.shape.kitty_size))
            facts.append(x.equal(x.total(s.points_taken), x.count(x.intersection(s.played, points))))
        return facts

    @property
    def _size_at_the_lead(self) -> Expr:
        return x.subtract(x.number(self._state.shape.hand_size + 1), self._state.trick_number)

    def _deal(self) -> Iterator[Expr]:
        s = self._state
        yield from _disjoint([*s.dealt, s.kitty])
        yield x.equal(x.union(*s.dealt, s.kitty), s.shape.deck)

    def _table(self) -> Iterator[Expr]:
        s, at = self._state, self._at
        if at is At.PLAY:
            yield x.less(s.position, x.number(s.shape.players))
        else:
            yield x.is_(s.position, s.shape.players if at is At.TRICK else 0)
        if self._in_trick:
            yield x.at_most(s.trick_number, x.number(s.shape.hand_size))
        for place, card in enumerate(s.table):
            yield x.equal(x.some(card), x.less(x.number(place), s.position))
        yield from _disjoint([*s.table, *([self._hand_on_turn] if at is At.PLAY else [])])
        yield x.within(s.trick, s.shape.deck)
        fresh = x.and_(x.is_(s.named_suit, NO_SUIT), *map(x.not_, s.declared_now.values()))
        yield x.implies(x.is_(s.position, 0), fresh)

    def _standing(self, now: Substitution) -> Iterator[Expr]:
        """What holds all through the auction."""
        s = self._state
        no_bid, passers = x.is_(s.bids_made, 0), x.total(map(x.one_if, s.passed))
        no_contract = x.and_(x.is_(s.bid, 0), x.is_(s.trump, NO_SUIT))
        facts = [
            x.equal(no_bid, x.is_(s.napoleon, NOBODY)),
            x.implies(no_bid, x.and_(no_contract, x.equal(s.passes, s.passes_in_a_row))),
            x.at_most(s.passes_in_a_row, s.passes),
            x.at_most(passers, s.passes),
            x.equal(x.or_(*s.passed), x.less(ZERO, s.passes)),
            *(x.at_most(counter, s.bids_made) for counter in self._tallies("count_bids")),
        ]
        if Phase.VOLUNTEERING in s.shape.phases:
            facts += [x.not_(x.and_(*pair)) for pair in zip(s.passed, s.volunteered, strict=True)]
            facts += [x.equal(x.total(map(x.one_if, s.volunteered)), s.bids_made), x.equal(passers, s.passes)]
            facts += [x.or_(no_bid, x.select(s.napoleon, s.volunteered, FALSE)), no_contract]
        return map(now.apply, facts)

    def _tallies(self, kind: str) -> list[Expr]:
        return [counter for (node, _), counter in self._system.lowerer.tallies.items() if node.op == kind]

    @cached_property
    def at_last_review(self) -> Substitution:
        s = self._state
        if self._at is At.REVIEW:
            return Substitution({})
        # A forced contract is written over the standing bid as the auction closes.
        someone_bid = x.less(ZERO, s.bids_made)
        standing = {one: x.if_(someone_bid, one, s.initial[one]) for one in (s.napoleon, s.bid, s.trump)}
        spoken = {one: one for one in self._system.steps[At.BID].updates if one is not s.at}
        return self._time.then(At.REVIEW, "review", spoken | standing)

    def _auction(self) -> Iterator[Expr]:
        s, time, steps, closing = self._state, self._time, self._system.steps, self.at_last_review
        yield from map(closing.apply, self._proved)
        yield from self._standing(closing if self._is_past(At.REVIEW) else Substitution({}))
        if self._is_past(At.REVIEW):
            yield time.went(At.REVIEW, closing, s.napoleon, s.bid, s.trump)
            yield time.led_to(At.REVIEW, closing, At.CONTRACT, At.CHOOSE)
        elif self._at is not At.REVIEW:
            yield time.went(At.REVIEW, closing, s.turn)
            yield time.led_to(At.REVIEW, closing, self._at)
        if self._is_past(At.CONTRACT):
            lasting = [s.discards] if s.discards in steps[At.CONTRACT].updates else []
            yield time.went(At.CONTRACT, time.then(At.CONTRACT, "contract", {}), *lasting)

        auction = Phase.AUCTION in s.shape.phases
        offer = {s.offer: s.bid, s.offer_trump: s.trump} if auction else {s.offer: ONE}
        then = time.then(At.BID, "last bid", self._napoleon_holding(self._napoleon_dealt) | offer)
        earlier = x.or_(
            x.less(then.apply(s.bids_made), s.bids_made), x.is_(s.bids_made, limits.AUCTION_COUNT)
        )
        passed = [x.implies(then.apply(one), one) for one in s.passed]
        was_legal = x.and_(x.less(ZERO, offer[s.offer]), time.went(At.BID, then), *self._standing(then))
        yield x.implies(x.less(ZERO, s.bids_made), x.and_(was_legal, earlier, *passed))

    def _napoleon_holding(self, hand: Expr) -> dict[Expr, Expr]:
        return {self._state.turn: x.maximum(self._state.napoleon, ZERO), self._hand_on_turn: hand}

    def _call(self) -> Iterator[Expr]:
        s, time = self._state, self._time
        if self._is_past(At.CALL):
            known = {s.turn: x.maximum(s.napoleon, ZERO), s.card: s.called}
            if time.comes_before(At.DISCARD, At.CALL):
                known |= dict(zip(s.hands, self._opening_hands, strict=True))
            yield time.went(At.CALL, time.then(At.CALL, "call", known), s.adjutant)

    @property
    def _opening_hands(self) -> list[Expr]:
        """The hands after the exchange, or after as much of it as is done."""
        s = self._state
        if Phase.EXCHANGE not in s.shape.phases:
            return s.dealt
        return [
            x.if_(x.is_(s.napoleon, seat), x.minus(x.union(dealt, s.kitty), s.discards), dealt)
            for seat, dealt in enumerate(s.dealt)
        ]

    def _exchange(self) -> Iterator[Expr]:
        """Napoleon's hand, from the bid through each discard."""
        s, time, hand = self._state, self._time, self._napoleon_dealt
        if self._is_past(At.TAKE_KITTY):
            done = x.subtract(s.shape.kitty_size, s.to_discard)
            yield x.at_most(ZERO, done) if self._at is At.DISCARD else x.is_(s.to_discard, 0)
            hand, so_far, points = x.union(hand, s.kitty), EMPTY, ZERO
            for index, card in enumerate(self.discard_order):
                hands = map(Substitution({s.discards: so_far}).apply, self._opening_hands)
                known = dict(zip(s.hands, hands, strict=True)) | {s.card: card, s.discards: so_far}
                then = time.then(At.DISCARD, f"discard {index}", known | self._napoleon_holding(hand))
                yield x.if_(x.less(x.number(index), done), time.went(At.DISCARD, then), x.not_(x.some(card)))
                yield from _one_of_two_stays(then.apply(self._system.steps[At.DISCARD].guard), card)
                hand, so_far = x.minus(hand, card), x.union(so_far, card)
                points = x.add(points, x.one_if(x.meets(card, s.shape.point_cards)))
            yield x.and_(x.equal(s.discards, so_far), x.equal(s.discarded_points, points))
        if self._at in (At.CALL, At.DISCARD):
            yield x.equal(self._hand_on_turn, hand)
        if self._at is At.PLAY:
            still = x.if_(
                x.is_(s.trick_number, 1),
                x.equal(self._hand_on_turn, hand),
                x.within(self._hand_on_turn, hand),
            )
            yield x.implies(x.equal(s.turn, s.napoleon), still)

    def _seats(self) -> Iterator[Expr]:
        s = self._state
        if self._at is At.PLAY:
            yield x.equal(s.turn, x.select(s.position, [s.seat_at(place) for place in s.seats], ZERO))
        at_opening = self._time.then(At.OPEN, "open", dict(zip(s.hands, self._opening_hands, strict=True)))
        first_leader = at_opening.apply(self._system.steps[At.OPEN].updates[s.leader])
        yield self._time.went(At.OPEN, at_opening)
        yield x.equal(s.leader, x.select(x.subtract(s.trick_number, ONE), [first_leader, *s.takers], ZERO))

    def _cards_in_play(self) -> Iterator[Expr]:
        s, opening = self._state, self._opening_hands
        yield from map(x.within, s.hands, opening)
        yield from _disjoint([x.union(*s.hands), s.trick, s.played])
        yield x.equal(x.union(*s.hands, s.trick, s.played), x.union(*opening))
        yield x.equal(x.some(s.played), x.less(ONE, s.trick_number))
        for place, card in enumerate(s.table if self._in_trick else ()):
            seat = s.seat_at(place)
            held = x.union(x.select(seat, s.hands, EMPTY), card)
            yield x.within(card, x.select(seat, opening, EMPTY))
            yield x.implies(x.some(card), x.equal(self._played_from[place], held))

    def counters(self) -> Iterator[Expr]:
        s = self._state
        finished = x.subtract(s.trick_number, ONE)
        gone = x.total([*s.points_taken, s.discarded_points])
        yield x.at_most(gone, s.shape.all_points)
        yield x.implies(x.is_(finished, s.shape.hand_size), x.equal(gone, s.shape.all_points))
        for trick, taker in enumerate(s.takers):
            yield x.equal(x.is_(taker, NOBODY), x.at_most(finished, x.number(trick)))
        for seat, taken in enumerate(s.points_taken):
            yield x.or_(x.is_(taken, 0), *(x.is_(taker, seat) for taker in s.takers))
        if self._in_trick:
            yield x.at_most(x.total(s.points_taken), x.multiply(finished, x.number(s.shape.players)))
        yield from (x.at_most(counter, finished) for counter in self._tallies("count_tricks"))

    def _before_card(self, place: int) -> dict[Expr, Expr]:
        """The state just before this card of the trick was played."""
        s = self._state
        since = x.union(*s.table[place:])
        same = [
            s.trick_number,
            s.leader,
            s.played,
            *s.points_taken,
            *s.takers,
            *self._tallies("count_tricks"),
        ]
        known = {one: one for one in (*same, *s.table[:place])} | dict.fromkeys(s.table[place:], EMPTY)
        for hand, opening in zip(s.hands, self._opening_hands, strict=True):
            known[hand] = x.union(hand, x.intersection(since, opening))
        for key, now in s.declared_now.items():
            known[now] = x.and_(now, x.flag(f"card {place} {now.name}")) if place else FALSE
            for one in s.declared[key]:
                known[one] = x.and_(one, x.or_(x.not_(now), x.flag(f"card {place} {one.name}")))
        return known | {
            s.position: x.number(place),
            s.named_suit: s.named_suit if place else x.number(NO_SUIT),
        }

    def _this_trick(self) -> Iterator[Expr]:
        s, time = self._state, self._time
        if self._at is At.BETWEEN:
            return
        before = time.then(At.BETWEEN, "between", self._before_card(0))
        yield time.went(At.BETWEEN, before, s.backward)
        yield time.led_to(At.BETWEEN, before, At.PLAY if self._in_trick else At.RESULT)

    def _played_legally(self, places: range) -> Iterator[Expr]:
        s, time = self._state, self._time
        # While a card is still to be played, the last place is empty.
        for place in places[: s.shape.players - (self._at is At.PLAY)] if self._in_trick else ():
            card = s.table[place]
            move = {s.turn: s.seat_at(place), self._hand_on_turn: self._played_from[place], s.card: card}
            then = time.then(
                At.PLAY, f"card {place}", self._before_card(place) | {s.backward: s.backward} | move
            )
            yield x.implies(x.some(card), time.went(At.PLAY, then, *([] if place else [s.named_suit])))

    @cached_property
    def _may_declare(self) -> dict[Key, Expr]:
        asks = [check.ask for check in self._system.steps[At.PLAY].checks]
        return {ask.declaration: ask.answer[0] for ask in asks if ask.declaration}

    @cached_property
    def _singled_out(self) -> Expr:
        """The few cards that the rules for declarations name."""
        sets = [one for one in x.walk(self._may_declare.values()) if one.kind == "set"]
        return x.card_set(x.union(*(one for one in sets if one.mask.bit_count() <= NO_SUIT)).mask)

    def _declaring(self, key: Key, seat: int) -> Substitution:
        s, declared = self._state, self._state.declared[key][seat]
        first_time = {s.turn: x.number(seat), s.declaring[key]: TRUE, declared: FALSE}
        return self._time.then(At.PLAY, f"when {declared.name}", first_time)

    def held_to_declare(self, key: Key, seat: int) -> Expr:
        s, then = self._state, self._declaring(key, seat)
        return x.intersection(then.apply(s.hands[seat]), self._singled_out)

    def declarations(self, *, named_cards_only: bool = False) -> Iterator[Expr]:
        """Following only the cards that the rules single out is mostly enough, and much cheaper."""
        s, allowed = self._state, self._may_declare
        followed = self._singled_out if named_cards_only else s.shape.deck
        opening = [x.intersection(hand, followed) for hand in self._opening_hands]
        yield from _disjoint(opening)
        for key, by_seat in s.declared.items():
            yield x.implies(s.declared_now[key], x.or_(*by_seat))
            yield x.implies(x.or_(*by_seat), self._system.setup.on(key.option))
            for seat, declared in enumerate(by_seat):
                then = self._declaring(key, seat)
                card, hand = (x.intersection(then.apply(one), followed) for one in (s.card, s.hands[seat]))
                was_legal = [
                    then.apply(allowed.get(key, FALSE)),
                    x.within(card, hand),
                    x.within(hand, opening[seat]),
                ]
                since = [
                    x.within(x.intersection(s.hands[seat], followed), x.minus(hand, card)),
                    x.at_most(then.apply(s.trick_number), s.trick_number),
                    *(x.implies(then.apply(one), one) for flags in s.declared.values() for one in flags),
                ]
                played = TRUE if named_cards_only else x.some(card)
                yield x.implies(declared, x.and_(played, *was_legal, *since))
