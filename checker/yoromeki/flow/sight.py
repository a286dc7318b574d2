"""What a seat knows beyond its own hand and the open moves."""

from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, Expr
from yoromeki.ir.state import At, State
from yoromeki.model.vocabulary import Phase


def has_seen_kitty(state: State, seat: Expr) -> Expr:
    """The seat picked it up, and so knows the discards too."""
    if Phase.EXCHANGE not in state.shape.phases:
        return FALSE
    taken = x.or_(x.is_(state.at, At.DISCARD), x.some(state.discards))
    return x.and_(x.equal(seat, state.napoleon), taken)


def knows_adjutant(state: State, seat: Expr) -> Expr:
    """The seat has seen where the called card is, or the game is over."""
    if Phase.CALL not in state.shape.phases:
        return TRUE
    kitty = x.if_(has_seen_kitty(state, seat), state.kitty, EMPTY)
    seen = x.union(x.select(seat, state.dealt, EMPTY), kitty, state.played, state.trick)
    return x.or_(x.meets(state.called, seen), x.is_(state.at, At.OVER))
