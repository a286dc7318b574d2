"""What one seat sees of the things that rules can show or hide."""

from semantics.game import End
from semantics.position import NO_CARDS
from semantics.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.dependencies import reads_unseen_cards


def _knows_the_adjutant(house, state, seat, seen):
    at = state.at
    if isinstance(state, End) or not (
        "call" in house.phases or any(map(house.hears, ("partner", "partner_known")))
    ):
        return True
    is_open = not any(
        reads_unseen_cards(house.model, rule) for rule in house.answering[GAME_QUESTIONS["partner"]]
    )
    if is_open and at.called & seen and at.with_partner(at.holder(at.called)).adjutant == at.adjutant:
        return True
    return state.due == "play" and Scope(house, at, player=seat).ask("partner_known")


def view(house, state, seat):
    at = state.at
    has_picked_up = bool(at.kitty) and at.took_kitty and seat == at.contract.seat
    sees_kitty = at.kitty_shown or has_picked_up
    sees_discards = has_picked_up if "exchange" in house.phases else sees_kitty
    table = ["?" if play.card in at.face_down and play.seat != seat else play.card for play in at.table]
    seen = at.dealt[seat].union(at.kitty if sees_kitty else NO_CARDS, at.discards_shown, at.played, table)
    knows = _knows_the_adjutant(house, state, seat, seen)
    return {
        "kitty": sorted(at.kitty) if sees_kitty else None,
        "discards": sorted(at.discards) if sees_discards else None,
        "discards_shown": sorted(at.discards_shown),
        "discards_told": at.discards_told,
        "table": table,
        "adjutant_known": knows,
        "adjutant": at.adjutant if knows else None,
    }
