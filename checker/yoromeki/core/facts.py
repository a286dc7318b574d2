"""What is true whenever a real game stands at a step. Proofs assume these and nothing else.

A fact that fails in some real game would make a false `proved`, so none is guessed. Each is either kept
by the flow whatever the rules say, or states that a past move was legal when it was made. Variables for
what the past no longer shows ("ghosts") are free: the facts hold for some value of them.
"""

from collections.abc import Iterator, Mapping

from yoromeki import limits
from yoromeki.cards import NO_SUIT
from yoromeki.core import expr as x
from yoromeki.core.expr import EMPTY, FALSE, ONE, TRUE, ZERO, Expr, Substitution
from yoromeki.core.program import Core
from yoromeki.core.state import At
from yoromeki.core.steps import Step
from yoromeki.model.vocabulary import NOBODY, Phase


def _iff(left: Expr, right: Expr) -> Expr:
    return x.equal(left, right)


def _disjoint(sets: list[Expr]) -> Iterator[Expr]:
    so_far = EMPTY
    for one in sets:
        yield x.not_(x.meets(so_far, one))
        so_far = x.union(so_far, one)


class Facts:
    """Three layers, each dearer for a solver than the one before. Any subset is sound."""

    def __init__(self, core: Core, at: At) -> None:
        self._core, self._at, self._state = core, at, core.state
        self._groups = core.flow.groups
        self._steps = core.steps
        self._in_trick = at in (At.PLAY, At.TRICK)

    def _place(self, at: At) -> int:
        return next(index for index, group in enumerate(self._groups) if at in group)

    def _is_past(self, at: At) -> bool:
        return at in self._steps and self._place(at) < self._place(self._at)

    def _written(self, places: range) -> set[Expr]:
        steps = [self._steps[at] for place in places for at in self._groups[place] if at in self._steps]
        return {variable for step in steps for variable in step.updates}

    def _untouched(self, at: At) -> dict[Expr, Expr]:
        """The variables that no step can have written before this one, with their first values."""
        place = self._place(at)
        written = self._written(range(place + (len(self._groups[place]) > 1)))
        return {variable: value for variable, value in self._state.initial.items() if variable not in written}

    def _then(self, at: At, label: str, known: Mapping[Expr, Expr]) -> Substitution:
        """The state as it was at an earlier step: `known`, or not yet written, or never since, or a ghost."""
        since = self._written(range(self._place(at), len(self._groups)))
        parameters = [parameter.variable for parameter in self._steps[at].parameters]
        ghosts = {one: x.renamed(one, f"{label} {one.name}") for one in (*self._state.initial, *parameters)}
        changed = {one: ghost for one, ghost in ghosts.items() if one in since or one in parameters}
        return Substitution({**changed, **self._untouched(at), **known})

    def _went(self, step: Step, then: Substitution, *lasting: Expr) -> Expr:
        """The step was taken without trouble, and these variables still hold what it gave them."""
        kept = [x.equal(variable, then.apply(step.updates[variable])) for variable in lasting]
        return x.and_(then.apply(step.guard), then.apply(step.calm), *kept)

    def _led_to(self, step: Step, then: Substitution, *targets: At) -> Expr:
        return x.or_(*(x.is_(then.apply(step.updates[self._state.at]), target) for target in targets))

    def basic(self) -> list[Expr]:
        s, at = self._state, self._at
        facts = [x.equal(variable, value) for variable, value in self._untouched(at).items()]
        if at is not At.DEAL:
            rivals = [check.trouble for check in self._steps[At.DEAL].checks if not check.ask.answer]
            facts.append(x.not_(x.or_(*rivals)))
        if self._is_past(At.REVIEW):
            facts += [x.not_(x.is_(s.napoleon, NOBODY)), x.not_(x.equal(s.adjutant, s.napoleon))]
            facts.append(x.at_most(s.bid, s.shape.all_points))
        if at in (At.CALL, At.DISCARD):
            facts.append(x.equal(s.turn, s.napoleon))
        if at in (At.DISCARD, At.PLAY):
            facts += [x.some(self._hand_on_turn), x.within(self._hand_on_turn, s.shape.deck)]
        if at is At.DISCARD:
            facts.append(x.less(ZERO, s.to_discard))
        if self._is_past(At.OPEN):
            facts += self._table()
        return facts

    @property
    def _hand_on_turn(self) -> Expr:
        return x.select(self._state.turn, self._state.hands, EMPTY)

    def _table(self) -> Iterator[Expr]:
        s, at = self._state, self._at
        if at is At.PLAY:
            yield x.less(s.position, x.number(s.shape.players))
        else:
            yield x.is_(s.position, s.shape.players if at is At.TRICK else 0)
        if self._in_trick:
            yield x.at_most(s.trick_number, x.number(s.shape.hand_size))
        yield from (
            _iff(x.some(card), x.less(x.number(place), s.position)) for place, card in enumerate(s.table)
        )
        yield from _disjoint([*s.table, *([self._hand_on_turn] if at is At.PLAY else [])])
        yield x.within(s.trick, s.shape.deck)
        fresh = x.and_(x.is_(s.named_suit, NO_SUIT), *map(x.not_, s.declared_now.values()))
        yield x.implies(x.is_(s.position, 0), fresh)

    def history(self) -> list[Expr]:
        s, at = self._state, self._at
        facts = [*_disjoint([*s.dealt, s.kitty]), x.equal(x.union(*s.dealt, s.kitty), s.shape.deck)]
        if at is At.DEAL:
            return facts
        deal = self._steps[At.DEAL]
        at_deal = self._then(At.DEAL, "deal", {})
        facts += [self._went(deal, at_deal), self._led_to(deal, at_deal, At.REVIEW), *self._auction()]
        if self._is_past(At.CONTRACT):
            contract = self._steps[At.CONTRACT]
            lasting = [s.discards] if s.discards in contract.updates else []
            facts.append(self._went(contract, self._then(At.CONTRACT, "contract", {}), *lasting))
        if self._is_past(At.CALL):
            known = {s.turn: s.napoleon, s.card: s.called}
            if At.DISCARD in self._steps and self._place(At.DISCARD) < self._place(At.CALL):
                known |= dict(zip(s.hands, self.opening_hands, strict=True))
            facts.append(self._went(self._steps[At.CALL], self._then(At.CALL, "call", known), s.adjutant))
        if self._is_past(At.TAKE_KITTY):
            facts += self._exchange()
        if self._is_past(At.OPEN):
            facts += [*self._cards_in_play(), *self._counters(), *self._this_trick(), *self._declarations()]
        elif self._is_past(At.TAKE_KITTY):
            facts += map(x.equal, s.hands, self.opening_hands)
        return facts

    def _standing(self, now: Substitution) -> Iterator[Expr]:
        """What holds all through the auction."""
        s = self._state
        no_bid = x.is_(s.bids_made, 0)
        facts = [
            _iff(no_bid, x.is_(s.napoleon, NOBODY)),
            x.implies(
                no_bid, x.and_(x.is_(s.bid, 0), x.is_(s.trump, NO_SUIT), x.equal(s.passes, s.passes_in_a_row))
            ),
            x.at_most(s.passes_in_a_row, s.passes),
            x.at_most(x.total(map(x.one_if, s.passed)), s.passes),
            _iff(x.or_(*s.passed), x.less(ZERO, s.passes)),
        ]
        facts += [
            x.at_most(one, s.bids_made)
            for (node, _), one in self._core.lowerer.tallies.items()
            if node.op == "count_bids"
        ]
        if Phase.VOLUNTEERING in s.shape.phases:
            facts += [x.not_(x.and_(*pair)) for pair in zip(s.passed, s.volunteered, strict=True)]
            facts.append(x.equal(x.total(map(x.one_if, s.volunteered)), s.bids_made))
            facts.append(x.equal(x.total(map(x.one_if, s.passed)), s.passes))
            facts.append(x.or_(no_bid, x.select(s.napoleon, s.volunteered, FALSE)))
            facts += [x.is_(s.bid, 0), x.is_(s.trump, NO_SUIT)]
        return map(now.apply, facts)

    def _auction(self) -> Iterator[Expr]:
        s, review, bid = self._state, self._steps[At.REVIEW], self._steps[At.BID]
        someone_bid = x.less(ZERO, s.bids_made)
        # A forced contract is written over the standing bid as the auction closes.
        standing = {one: x.if_(someone_bid, one, s.initial[one]) for one in (s.napoleon, s.bid, s.trump)}
        spoken = {one: one for one in bid.updates if one is not s.at}
        closing = self._then(At.REVIEW, "review", spoken | standing)
        if self._is_past(At.REVIEW):
            yield from self._standing(closing)
            yield self._went(review, closing, s.napoleon, s.bid, s.trump)
            yield self._led_to(review, closing, At.CONTRACT, At.CHOOSE)
        else:
            yield from self._standing(Substitution({}))
            if self._at is not At.REVIEW:
                yield self._went(review, closing, s.turn)
                yield self._led_to(review, closing, self._at)

        offer = (
            {s.offer: s.bid, s.offer_trump: s.trump} if Phase.AUCTION in s.shape.phases else {s.offer: ONE}
        )
        then = self._then(At.BID, "last bid", {s.turn: x.maximum(s.napoleon, ZERO), **offer})
        earlier = x.or_(
            x.less(then.apply(s.bids_made), s.bids_made), x.is_(s.bids_made, limits.AUCTION_COUNT)
        )
        passed = [x.implies(then.apply(one), one) for one in s.passed]
        was_legal = x.and_(
            x.less(ZERO, offer[s.offer]), self._went(bid, then), earlier, *passed, *self._standing(then)
        )
        yield x.implies(someone_bid, was_legal)

    @property
    def opening_hands(self) -> list[Expr]:
        """The hands after the exchange, or after as much of it as is done."""
        s = self._state
        if Phase.EXCHANGE not in s.shape.phases:
            return s.dealt
        return [
            x.if_(x.is_(s.napoleon, seat), x.minus(x.union(dealt, s.kitty), s.discards), dealt)
            for seat, dealt in enumerate(s.dealt)
        ]

    @property
    def discard_order(self) -> list[Expr]:
        """Ghosts for the discards, one by one."""
        return [
            x.renamed(self._state.card, f"discard {index}") for index in range(self._state.to_discard.high)
        ]

    def _exchange(self) -> Iterator[Expr]:
        s, step = self._state, self._steps[At.DISCARD]
        done = x.subtract(s.shape.kitty_size, s.to_discard)
        yield x.at_most(ZERO, done) if self._at is At.DISCARD else x.is_(s.to_discard, 0)
        so_far, points = EMPTY, ZERO
        for index, card in enumerate(self.discard_order):
            hands = map(Substitution({s.discards: so_far}).apply, self.opening_hands)
            known = {s.turn: x.maximum(s.napoleon, ZERO), s.card: card, s.discards: so_far}
            then = self._then(At.DISCARD, f"discard {index}", known | dict(zip(s.hands, hands, strict=True)))
            yield x.if_(x.less(x.number(index), done), self._went(step, then), x.not_(x.some(card)))
            so_far, points = (
                x.union(so_far, card),
                x.add(points, x.one_if(x.meets(card, s.shape.point_cards))),
            )
        yield x.equal(s.discards, so_far)
        yield x.equal(s.discarded_points, points)

    def _cards_in_play(self) -> Iterator[Expr]:
        s, opening = self._state, self.opening_hands
        yield from map(x.within, s.hands, opening)
        yield from _disjoint([x.union(*s.hands), s.trick, s.played])
        yield x.equal(x.union(*s.hands, s.trick, s.played), x.union(*opening))
        yield _iff(x.some(s.played), x.less(ONE, s.trick_number))
        yield from (
            x.within(card, x.select(s.seat_at(place), opening, EMPTY)) for place, card in enumerate(s.table)
        )
        if self._at is At.PLAY:
            yield x.equal(s.turn, x.select(s.position, [s.seat_at(place) for place in s.seats], ZERO))
        at_opening = self._then(At.OPEN, "open", dict(zip(s.hands, opening, strict=True)))
        first_leader = at_opening.apply(self._steps[At.OPEN].updates[s.leader])
        yield self._went(self._steps[At.OPEN], at_opening)
        yield x.equal(s.leader, x.select(x.subtract(s.trick_number, ONE), [first_leader, *s.takers], ZERO))

    def _counters(self) -> Iterator[Expr]:
        s = self._state
        finished = x.subtract(s.trick_number, ONE)
        gone = x.total([*s.points_taken, s.discarded_points])
        yield x.at_most(gone, s.shape.all_points)
        yield x.implies(x.is_(finished, s.shape.hand_size), x.equal(gone, s.shape.all_points))
        for trick, taker in enumerate(s.takers):
            yield _iff(x.is_(taker, NOBODY), x.at_most(finished, x.number(trick)))
        for seat, taken in enumerate(s.points_taken):
            yield x.or_(x.is_(taken, 0), *(x.is_(taker, seat) for taker in s.takers))
        for (node, _), counter in self._core.lowerer.tallies.items():
            if node.op == "count_tricks":
                yield x.at_most(counter, finished)

    def _before_card(self, place: int) -> dict[Expr, Expr]:
        """The state just before this card of the trick was played."""
        s = self._state
        since = x.union(*s.table[place:])
        same = (
            s.trick_number,
            s.leader,
            s.played,
            *s.points_taken,
            *s.takers,
            *self._core.lowerer.tallies.values(),
        )
        known = {one: one for one in (*same, *s.table[:place])} | dict.fromkeys(s.table[place:], EMPTY)
        for hand, opening in zip(s.hands, self.opening_hands, strict=True):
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
        s, between, play = self._state, self._steps[At.BETWEEN], self._steps[At.PLAY]
        if self._at is At.BETWEEN:
            return
        before = self._then(At.BETWEEN, "between", self._before_card(0))
        yield self._went(between, before, s.backward)
        yield self._led_to(between, before, At.PLAY if self._in_trick else At.RESULT)
        for place, card in enumerate(s.table if self._in_trick else ()):
            known = self._before_card(place) | {
                s.backward: s.backward,
                s.turn: s.seat_at(place),
                s.card: card,
            }
            then = self._then(At.PLAY, f"card {place}", known)
            yield x.implies(x.some(card), self._went(play, then, *([] if place else [s.named_suit])))

    def _declarations(self) -> Iterator[Expr]:
        s = self._state
        allowed = {
            check.ask.declaration: check.ask.answer[0]
            for check in self._steps[At.PLAY].checks
            if check.ask.declaration
        }
        for key, by_seat in s.declared.items():
            yield x.implies(s.declared_now[key], x.or_(*by_seat))
            yield x.implies(x.or_(*by_seat), self._core.setup.on(key.option))
            for seat, declared in enumerate(by_seat):
                first_time = {s.turn: x.number(seat), s.declaring[key]: TRUE, declared: FALSE}
                then = self._then(At.PLAY, f"when {declared.name}", first_time)
                card, hand = then.apply(s.card), then.apply(s.hands[seat])
                from_hand = [x.meets(card, hand), x.within(hand, self.opening_hands[seat])]
                since = [
                    x.within(s.hands[seat], x.minus(hand, card)),
                    x.at_most(then.apply(s.trick_number), s.trick_number),
                ]
                others = [x.implies(then.apply(one), one) for flags in s.declared.values() for one in flags]
                yield x.implies(
                    declared, x.and_(then.apply(allowed.get(key, FALSE)), *from_hand, *since, *others)
                )

    def own_hand_size(self) -> list[Expr]:
        """The one size that most positions turn on."""
        s, size = self._state, x.number(self._state.shape.hand_size)
        held = {
            At.BID: size,
            At.DISCARD: x.add(size, s.to_discard),
            At.PLAY: x.subtract(x.add(size, ONE), s.trick_number),
        }
        return [x.equal(x.count(self._hand_on_turn), held[self._at])] if self._at in held else []

    def sizes(self) -> list[Expr]:
        s, size = self._state, x.number(self._state.shape.hand_size)
        facts = [x.equal(x.count(dealt), size) for dealt in s.dealt]
        if self._is_past(At.CONTRACT) and Phase.EXCHANGE not in s.shape.phases:
            facts.append(x.equal(s.discarded_points, x.count(x.intersection(s.kitty, s.shape.point_cards))))
        if self._is_past(At.OPEN):
            at_the_lead = x.subtract(x.add(size, ONE), s.trick_number)
            for hand, opening in zip(s.hands, self.opening_hands, strict=True):
                facts.append(x.equal(x.count(x.union(hand, x.intersection(s.trick, opening))), at_the_lead))
            facts.append(
                x.equal(x.total(s.points_taken), x.count(x.intersection(s.played, s.shape.point_cards)))
            )
        return facts
