"""Games that end in an illegal move of each kind."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from yoromeki.flow.transitions import OVER
from yoromeki.messages import Text
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import first_steps, record_of
from yoromeki.runtime.replay import attempt
from yoromeki.vectors.cases import Case, game_case

_EACH = 2


def illegal_moves(game: Game, rng: Random, shown: Counter[tuple[str, str]]) -> Iterator[Case]:
    """Each kind of mistake at each kind of move in this finished game, unless `shown` has enough of those."""
    record, stops, here = record_of(game), first_steps(game), set()
    for index in rng.sample(range(len(stops)), len(stops)):
        before, right = game.rewound(stops[index]), record.moves[index]
        moves = before.transition.moves
        assert moves
        wrong = [*moves.mistakes(right, before.values, before.legal, rng)]
        own = (one for one in record.moves[::-1] if one.seat == before.turn and not moves.fits(one))
        wrong += [("out_of_phase", one._replace(declare=())) for one in own if not one.is_chance][:1]
        for label, move in wrong:
            pair = label, right.kind.name
            if pair not in here and shown[pair] < _EACH and attempt(before.copy(), move):
                here.add(pair)
                shown[pair] += 1
                # A program must name the first bad move, so the record goes on after it.
                yield game_case(before, Text(f"vectors.{label}"), [move, *record.moves[index + 1 :][:2]])
    if stops and game.at == OVER and shown["end", ""] < _EACH:
        shown["end", ""] += 1
        yield game_case(game, Text("vectors.after_the_end"), record.moves[-1:])
        yield game_case(game.rewound(stops[-1]), Text("vectors.unfinished"))
