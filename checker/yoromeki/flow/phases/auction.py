"""The auction: players bid a count and a trump, until the rules say that it is over."""

from collections.abc import Iterator, Mapping, Sequence

from yoromeki import limits
from yoromeki.flow.history import Past
from yoromeki.flow.moves import Kind
from yoromeki.flow.phases.opening import (
    BID,
    CONTRACT,
    PASS,
    REVIEW,
    Opening,
    napoleon_dealt,
    napoleon_holding,
)
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS


class Auction(Opening):
    name = "auction"
    questions = {REVIEW: ("auction_over", "sits_out", "all_pass"), BID: ("bid",), CONTRACT: ()}
    kinds = (Kind("bid", "count", "trump"), PASS)

    def build(self, onward: Location) -> None:
        super().build(onward)
        s, question, passing = self.state, GAME_QUESTIONS["sits_out"], x.is_(self.state.offer, 0)
        offered = {s.bid: s.offer, s.trump: s.offer_trump}
        self.transitions[BID].updates |= {old: x.if_(passing, old, new) for old, new in offered.items()}
        with self.step(REVIEW) as step:
            over = self.read("auction_over")
            with self.lowerer.demands.when(x.not_(over)):
                scopes = (Scope(x.number(seat), self.view) for seat in s.seats)
                asks = [self.lowerer.rules.ask(question, scope) for scope in scopes]
                out = [ask.answer[0] for ask in asks]
                culprits = [(say.rule, say.stands) for ask in asks for say in ask.says]
                self.fail(Ask(question, {"stuck": x.and_(*out)}, [*culprits]))
            next_turn = s.turn
            for steps in reversed(s.seats[1:]):
                seat = s.after(s.turn, steps)
                next_turn = x.if_(x.select(seat, out, TRUE), next_turn, seat)
            self.close(step, over, next_turn, {CONTRACT: TRUE})

    def standing_bidder(self) -> Expr:
        return self.state.napoleon

    def spoken(self, past: Past) -> Iterator[Expr]:
        s, some = self.state, x.less(ZERO, self.state.bids_made)
        known = napoleon_holding(s, napoleon_dealt(s, past)) | {s.offer: s.bid, s.offer_trump: s.trump}
        visit = past.visit("last bid", BID, known, when=x.less(ZERO, s.offer), provided=some)
        then = visit.then.apply
        earlier = x.or_(x.less(then(s.bids_made), s.bids_made), x.is_(s.bids_made, limits.AUCTION_COUNT))
        passed = [x.implies(then(one), one) for one in s.passed]
        yield visit.went()
        yield x.implies(some, x.and_(earlier, *passed, *map(then, self.throughout())))

    def candidates(self) -> Mapping[Location, Sequence[Expr]]:
        """How the passes, the turn and the standing bidder hang together."""
        s, no_bid = self.state, x.is_(self.state.bids_made, 0)
        players = x.number(s.shape.players)
        counters = (s.passes, s.passes_in_a_row, s.bids_made, *self.lowerer.counters_of("count_bids"))
        always = [
            x.equal(x.total(map(x.one_if, s.passed)), s.passes),
            x.not_(x.select(s.napoleon, s.passed, FALSE)),
            x.at_most(x.add(s.bids_made, s.passes), players),
            *(x.at_most(counter, x.number(most)) for counter in counters for most in range(len(s.seats) + 1)),
            *(x.or_(no_bid, x.at_most(one, x.number(most))) for one in counters[:2] for most in s.seats),
            *(x.implies(no_bid, x.equal(s.passed[n], x.less(x.number(n), s.passes))) for n in s.seats),
        ]
        since = [s.after(s.napoleon, steps) for steps in s.seats[1:]]
        passed = [x.select(seat, s.passed, FALSE) for seat in since]

        def at_turn(ahead: int) -> list[Expr]:
            due = x.remainder(x.total([s.napoleon, s.passes_in_a_row, x.number(ahead)]), players)
            # All who have spoken since the standing bid have passed.
            earlier = (x.and_(*passed[: place + 1 - ahead]) for place in range(len(since)))
            skipped = map(x.implies, (x.equal(s.turn, seat) for seat in since), earlier)
            return [
                *always,
                *skipped,
                x.equal(s.turn, due),
                x.implies(no_bid, x.equal(s.turn, due)),
                x.less(x.add(s.passes_in_a_row, x.one_if(x.not_(no_bid))), players),
                x.not_(x.select(s.turn, s.passed, FALSE)),
                x.not_(x.equal(s.turn, s.napoleon)),
            ]

        return {REVIEW: at_turn(0), BID: at_turn(1)}
