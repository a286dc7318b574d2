"""What these rules keep true all through the auction, beyond what any rules do.

Guesses are dropped until the rest survive one more turn, given that all of them held before it (Houdini).
"""

from yoromeki.flow.invariants import Facts
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, Expr, Substitution
from yoromeki.ir.state import At
from yoromeki.model.vocabulary import Phase
from yoromeki.solve.solver import Clock, Solver


def _guesses(system: System) -> list[Expr]:
    s = system.state
    tallies = [one for (node, _), one in system.lowerer.tallies.items() if node.op == "count_bids"]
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


def auction_invariants(
    system: System, clock: Clock, beside: Solver | None
) -> tuple[list[Expr], Solver, Expr]:
    """The invariants, with the solver and the condition that it refuted to prove them."""
    s, facts, turn = system.state, Facts(system, At.BID), system.steps[At.BID]
    solver = Solver(
        [*system.setup.constraints, *facts.basic(), *facts.recent(), turn.guard, turn.calm], clock, beside
    )
    at_first = Position({one: first.value for one, first in s.initial.items() if first.op == "const"})
    after = Substitution(turn.updates)
    kept = [guess for guess in _guesses(system) if Phase.AUCTION in s.shape.phases and at_first.of(guess)]
    while True:
        denial = x.and_(facts.at_last_review.apply(x.and_(*kept)), x.not_(after.apply(x.and_(*kept))))
        if not (position := solver.solve(denial)):
            return kept, solver, denial
        kept = [guess for guess in kept if position.of(after.apply(guess))]
