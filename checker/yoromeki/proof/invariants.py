"""What these rules keep true all through the auction, beyond what any rules do.

Guesses are dropped until the rest survive one more turn, given that all of them held before it (Houdini).
"""

from yoromeki.core import expr as x
from yoromeki.core.expr import FALSE, Expr, Substitution
from yoromeki.core.facts import Facts
from yoromeki.core.program import Core
from yoromeki.core.state import At
from yoromeki.model.vocabulary import Phase
from yoromeki.play.evaluate import Position
from yoromeki.proof.solver import Clock, Solver


def _guesses(core: Core) -> list[Expr]:
    s = core.state
    tallies = [one for (node, _), one in core.lowerer.tallies.items() if node.op == "count_bids"]
    passers = x.total(map(x.one_if, s.passed))
    since = [s.after(s.napoleon, steps) for steps in s.seats[1:]]
    return [
        x.equal(s.passes, passers),
        x.not_(x.select(s.napoleon, s.passed, FALSE)),
        # All who have spoken since the standing bid have passed.
        x.and_(
            *(
                x.implies(
                    x.equal(s.turn, seat), x.and_(*(x.select(one, s.passed, FALSE) for one in since[:place]))
                )
                for place, seat in enumerate(since, 1)
            )
        ),
        x.at_most(x.add(s.bids_made, s.passes), x.number(s.shape.players)),
        *(
            x.at_most(counter, x.number(most))
            for counter in (s.passes, s.passes_in_a_row, s.bids_made, *tallies)
            for most in range(s.shape.players + 1)
        ),
        *(x.implies(x.less(x.ZERO, s.bids_made), x.at_most(s.passes, x.number(most))) for most in s.seats),
    ]


def auction_invariants(core: Core, clock: Clock, beside: Solver | None) -> tuple[list[Expr], Solver, Expr]:
    """The invariants, with the solver and the condition that it refuted to prove them."""
    s, facts, turn = core.state, Facts(core, At.BID), core.steps[At.BID]
    solver = Solver(
        [*core.setup.constraints, *facts.basic(), *facts.recent(), turn.guard, turn.calm], clock, beside
    )
    at_first = Position({one: first.value for one, first in s.initial.items() if first.op == "const"})
    after = Substitution(turn.updates)
    kept = [guess for guess in _guesses(core) if Phase.AUCTION in s.shape.phases and at_first.of(guess)]
    while True:
        denial = x.and_(facts.at_last_review.apply(x.and_(*kept)), x.not_(after.apply(x.and_(*kept))))
        if not (position := solver.solve(denial)):
            return kept, solver, denial
        kept = [guess for guess in kept if position.of(after.apply(guess))]
