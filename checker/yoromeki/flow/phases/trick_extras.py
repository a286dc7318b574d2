"""What the tricks keep only if some rule speaks of it: who sees what, and each player's pile of cards."""

from collections.abc import Mapping, Sequence

from yoromeki import limits
from yoromeki.flow.phase import Phase
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import only_if
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.scope import Scope
from yoromeki.model.vocabulary import NOBODY


def hidden_from(state: State, seat: Expr) -> Expr:
    """The cards that others have played face down to this trick."""
    others = (only_if(x.not_(x.equal(state.seat_at(at), seat)), card) for at, card in enumerate(state.table))
    return x.intersection(state.face_down, x.union(*others))


class Showing:
    def __init__(self, phase: Phase) -> None:
        self._phase, self._state = phase, phase.state
        s, hears = phase.state, phase.hears
        s.discards_shown = s.cards("discards_shown") if hears("discards_shown") else s.discards_shown
        if hears("discards_told"):
            s.discards_told = s.integer("discards_told", NOBODY, limits.NUMBER_SAID)
        s.face_down = s.cards("face_down") if hears("face_down") else s.face_down
        self._in_play = s.flag("in_play") if hears("partner_known") else FALSE
        self._known: list[Expr] = []

    def _kept(self, updates: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
        return {one: value for one, value in updates.items() if one.op == "var"}

    def at_the_opening(self, scope: Scope) -> dict[Expr, Expr]:
        s, read = self._state, self._phase.read_extra
        shown = x.intersection(read("discards_shown", scope)[0], s.discards)
        is_told, told = read("discards_told", scope)
        return self._kept(
            {
                s.discards_shown: shown,
                s.discards_told: x.if_(is_told, told, x.number(NOBODY)),
                self._in_play: TRUE,
            }
        )

    def at_a_play(self, scope: Scope, playable: Expr) -> dict[Expr, Expr]:
        s, read = self._state, self._phase.read_extra
        self._known = [read("partner_known", scope._replace(player=x.number(seat)))[0] for seat in s.seats]
        with self._phase.lowerer.demands.when(playable):
            (is_down,) = read("face_down", scope)
        return self._kept({s.face_down: x.union(s.face_down, only_if(is_down, s.card))})

    def after_a_trick(self) -> dict[Expr, Expr]:
        return self._kept({self._state.face_down: EMPTY})

    def knows_adjutant(self, seat: Expr) -> Expr:
        return x.and_(self._in_play, x.select(seat, self._known, FALSE))


def seized(phase: Phase, scope: Scope) -> list[Expr]:
    """What each seat gets out of the cards taken, this trick's included. A card that two claim stays put."""
    s, is_answered = phase.state, phase.lowerer.rules.is_answered("seizes")
    answers = (phase.read_extra("seizes", scope._replace(player=x.number(seat)))[0] for seat in s.seats)
    claims = [only_if(is_answered, x.intersection(one, x.union(s.played, s.trick))) for one in answers]
    return [x.minus(own, x.union(*claims[:seat], *claims[seat + 1 :])) for seat, own in enumerate(claims)]


def piled(state: State, step: Transition, gains: Sequence[Expr]) -> dict[Expr, Expr]:
    """The piles after the trick, and their points."""
    s, moved, updates = state, x.union(*gains), {}
    for seat, pile, points in zip(s.seats, s.taken, s.points_taken, strict=True):
        won = x.union(pile, only_if(x.is_(step.updates[s.leader], seat), s.trick))
        updates[pile] = x.union(x.minus(won, moved), gains[seat])
        updates[points] = x.if_(x.some(moved), s.points_in(updates[pile]), step.updates[points])
    return updates
