"""Goals about choices outside card play: the values on both sides of what is allowed."""

from collections.abc import Iterator, Mapping, Sequence

from yoromeki.flow.moves import spelt_codes
from yoromeki.flow.transitions import Location
from yoromeki.ir.expr import Expr
from yoromeki.ir.sayings import TRUMPS
from yoromeki.ir.state import Spoken
from yoromeki.messages import Text
from yoromeki.model.vocabulary import Type
from yoromeki.runtime.game import Game
from yoromeki.vectors.cases import Case, Cases
from yoromeki.vectors.scout import Scout
from yoromeki.vectors.topics import Topic

_MOST_EDGES = 16  # in one position


def edges(allowed: Sequence[bool]) -> list[int]:
    """The places next to a change, and the last."""
    turns = (index for index in range(len(allowed)) if len({*allowed[max(index - 1, 0) : index + 2]}) > 1)
    return sorted({*turns, len(allowed) - 1})


def choice_edges(cases: Cases, topics: Mapping[Location, Topic]) -> Iterator[Case]:
    scout = cases.scout
    for at, topic in topics.items():
        if (said := scout.system.flow.announced_at(at)) and scout.system.transitions[at].moves:
            why = Text("vectors.choice_edge", name=f"`{said.announcement.name}`")
            for pins in _standing(scout) if said.announcement.kind is Type.CONTRACT else [{}]:
                if found := scout.reach(topic, [], pins):
                    game = found.game.rewound(found.steps)
                    codes = _edge_codes(game, said)
                    for code in sorted(scout.rng.sample(codes, min(len(codes), _MOST_EDGES))):
                        yield cases.move(game, {said.saying: code}, why)


def _standing(scout: Scout) -> list[dict[Expr, int]]:
    """The lowest contract and the two highest, with the first trump that is bid and with the last."""
    s, offers = scout.state, scout.contracts.offers
    trumps = sorted({trump for _, trump in offers})
    pins = []
    for trump in dict.fromkeys(trumps[:1] + trumps[-1:]):
        counts = sorted(count for count, one in offers if one == trump)
        pins += [{s.bid: count, s.trump: trump} for count in dict.fromkeys(counts[:1] + counts[-2:])]
    return pins if s.shape.has_bids else [{}]


def _edge_codes(game: Game, said: Spoken) -> list[int]:
    declining, *codes = spelt_codes(said)
    step = TRUMPS if said.announcement.kind is Type.CONTRACT else 1
    runs = [run for start in range(step) if (run := codes[start::step])]
    places = ([run[at] for at in edges([game.allows({said.saying: one}) for one in run])] for run in runs)
    return [declining, *(code for some in places for code in some)]
