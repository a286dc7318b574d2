"""What one seat may know of the things that rules can show or hide. An engine's view has these fields too."""

from yoromeki import cards
from yoromeki.ir import expr as x
from yoromeki.model.vocabulary import NOBODY
from yoromeki.runtime.game import Game

FACE_DOWN = "?"
VIEW_FIELDS = "kitty discards discards_shown discards_told table adjutant_known adjutant".split()


def view_of(game: Game, seat: int) -> dict[str, object]:
    s, value = game.state, game.position.of
    kitty, adjutant, discards, told, shown, hidden = map(value, game.system.flow.sight(x.number(seat)))
    table = [card for card in map(value, s.table) if card]
    return {
        "kitty": cards.codes(value(s.kitty)) if kitty else None,
        "discards": cards.codes(value(s.discards)) if discards else None,
        "discards_shown": cards.codes(shown),
        "discards_told": None if told == NOBODY else told,
        "table": [FACE_DOWN if card & hidden else cards.code(card) for card in table],
        "adjutant_known": bool(adjutant),
        "adjutant": value(s.adjutant) if adjutant and value(s.adjutant) != NOBODY else None,
    }
