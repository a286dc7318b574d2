"""The requests that show a scene which a game has reached."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yoromeki import cards
from yoromeki.ir.evaluate import Position
from yoromeki.ir.state import At
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.game import Step
from yoromeki.runtime.records import Move, move_of, record_of
from yoromeki.runtime.replay import Replay, attempt
from yoromeki.vectors.mutations import Slip
from yoromeki.vectors.opening import any_card, play_on, ways_to_play
from yoromeki.vectors.quick import QuickGame, Values
from yoromeki.vectors.search import Reached, Search
from yoromeki.vectors.topics import Topic


class Case(NamedTuple):
    request: Json
    why: Text
    game: QuickGame  # it passes through the request's position
    known: Replay | None = None  # how the request's game or auction goes


def game_case(game: QuickGame, why: Text, more: Sequence[Move] = ()) -> Case:
    """The game so far and then these moves, of which the first may be illegal."""
    record = record_of(game)
    whole = record._replace(moves=(*record.moves, *more))
    for index, move in enumerate(more, len(record.moves)):
        before, game = game, game.copy()
        if objection := attempt(game, move):
            return Case(game_request(whole), why, before, Replay(whole, before, index, objection))
    return Case(game_request(whole), why, game, Replay(whole, game))


def total_words(found: Reached) -> Text:
    system = found.game.system
    points, bid = map(found.position.of, (system.flow.result.points, system.state.bid))
    return Text("vectors.total_and_bid" if bid else "vectors.total", points=points, bid=bid)


class Cases:
    def __init__(self, search: Search) -> None:
        self.search, self._state = search, search.state
        self._requests = Requests(search.system)
        self.sought: set[Slip] = set()  # in an earlier topic
        self._shown: set[QuickGame] = set()

    def of(self, topic: Topic, found: Reached | None, why: Text) -> Iterator[Case]:
        if not found:
            return
        if topic.ask and (request := self._plain(topic.ask, found)):
            yield Case(request, why, found.game)
        elif topic.ask == "legal":
            game, s = found.game.rewound(found.steps), self._state
            for among in filter(None, (game.legal, game.values[s.hands[game.turn]] & ~game.legal)):
                yield self.move(game, next(ways_to_play(s, any_card(among, self.search.rng), 0)), why)
        elif self.search.system.steps[topic.at].parameters:
            yield self.move(found.game.rewound(found.steps), found.values, why)
        elif found.game not in self._shown:
            self._shown.add(found.game)
            yield game_case(play_on(found.game, self.search.rng), why)
            yield from self.result(found) if topic.at is At.RESULT else ()

    def result(self, found: Reached) -> Iterator[Case]:
        requests = (self._plain(ask, found) for ask in ("outcome", "score"))
        return (Case(request, total_words(found), found.game) for request in requests if request)

    def _plain(self, ask: str, found: Reached) -> Json | None:
        """A program need not know the optional fields, so a position that needs one is shown by its game."""
        request, inputs = self._requests.about(ask, found.position), self.search.system.queries[ask].inputs
        optional = {one.field for one in inputs if one.default == 0}
        if any(request[field] for field in optional):
            return None
        return {field: value for field, value in request.items() if field not in optional}

    def move(self, game: QuickGame, values: Values, why: Text) -> Case:
        """The game so far, and then the move that has these parameters, legal or not."""
        s, parameters = (
            self._state,
            {one.variable: values[one.variable] for one in game.transition.parameters},
        )
        move = move_of(Step(game.transition, Position(game.values | parameters)), s)
        if game.at is At.BID:
            record, after = record_of(game), game.copy()
            illegal = None if after.makes(parameters) else len(record.moves)
            known = Replay(record._replace(moves=(*record.moves, move)), after, illegal)
            return Case(self._requests.bid(record, move), why, game, known)
        if game.at is not At.DISCARD:
            return game_case(game, why, [move])
        if game.allows(parameters):
            game.make(parameters)
            return game_case(play_on(game, self.search.rng, At.OPEN), why)
        # The discards are one move. It gets enough cards, so that this one is all that is wrong with it.
        done = [game.trail[index][s.card] for index in game.visits(At.DISCARD)]
        rest = list(cards.each_card(game.values[s.hands[game.turn]] & ~parameters[s.card]))
        move = move._replace(cards=(*done, *move.cards, *rest[: game.values[s.to_discard] - 1]))
        return game_case(game.rewound(len(game.trail) - len(done)), why, [move])
