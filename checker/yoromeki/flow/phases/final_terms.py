"""Just before play, rules may change the contract and say who the adjutant is."""

from collections.abc import Iterator

from yoromeki.flow.history import Invariants, Past, Tier
from yoromeki.flow.phase import Phase
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import TRUE, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.model.vocabulary import NOBODY

TERMS = "terms"


def as_adjutant(state: State, partner: Expr) -> Expr:
    return x.if_(x.equal(partner, state.napoleon), x.number(NOBODY), partner)


class FinalTerms(Phase):
    name = "terms"
    questions = {TERMS: ()}
    extras = {TERMS: ("final_contract", "partner")}
    optional = (TERMS,)

    def __init__(self, lowerer: Lowerer, view: View) -> None:
        super().__init__(lowerer, view)
        s = self.state
        self.rewriting(
            TERMS, *[s.bid, s.trump] * self.hears("final_contract"), *[s.adjutant] * self.hears("partner")
        )

    def scope(self, at: Location) -> Scope:
        return Scope(None, self.view)

    def build(self, onward: Location) -> None:
        s, scope = self.state, self.scope(TERMS)
        with self.step(TERMS) as step:
            _, count, trump = self.read_extra("final_contract", scope)
            new = {s.bid: x.minimum(count, s.shape.all_points), s.trump: trump}
            new[s.adjutant] = as_adjutant(s, self.read_extra("partner", scope)[0])
            step.targets, step.updates = {onward: TRUE}, {one: new[one] for one in self.rewrites}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        s = self.state
        if past.at != TERMS:
            yield Invariants(
                Tier.BASIC, [x.at_most(s.bid, s.shape.all_points), x.not_(x.equal(s.adjutant, s.napoleon))]
            )
            yield Invariants(Tier.RECENT, self._settled(past))

    def _settled(self, past: Past) -> Iterator[Expr]:
        yield past.visit("terms", TERMS, self.rewrites).went(*self.rewrites)
