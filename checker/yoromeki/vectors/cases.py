"""The requests that show a scene which a game has reached."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from yoromeki import cards
from yoromeki.flow.flow import SEEING
from yoromeki.flow.moves import Move
from yoromeki.flow.queries import BEFORE_PLAY
from yoromeki.ir.evaluate import Values
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json, Proposal
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.game import Game
from yoromeki.runtime.random_play import play_on
from yoromeki.runtime.records import is_in_mid_move, record_of
from yoromeki.runtime.replay import Replay, attempt
from yoromeki.solve.search import Reached
from yoromeki.vectors.mutations import Mutation
from yoromeki.vectors.scout import Scout
from yoromeki.vectors.topics import Topic


class Case(NamedTuple):
    request: Json
    why: Text
    game: Game  # it passes through the request's position
    known: Replay | Proposal | None = None  # how the request's game or auction goes


def game_case(game: Game, why: Text, more: Sequence[Move] = ()) -> Case:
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
    def __init__(self, scout: Scout) -> None:
        self.scout, self._state = scout, scout.state
        self._requests = Requests(scout.system)
        self.sought: set[Mutation] = set()  # in an earlier topic
        self._shown: set[Game] = set()
        asked_at = scout.system.flow.asked_at
        self._small = {
            ask: asked_at[question] for ask, question in BEFORE_PLAY.items() if question in asked_at
        }
        self.has_views = scout.system.flow.has_secrets_of_its_own

    def of(self, topic: Topic, found: Reached | None, why: Text) -> Iterator[Case]:
        if not found:
            return
        if self.has_views and not topic.ask and any(one.ask.question.name in SEEING for one in topic.checks):
            yield from self._views_around(found, why)
        yield from self.small(topic, found, why)
        if topic.at == self._small["deal"] and not found.steps:
            yield from self._passed_round(topic, found.game, why)
        if topic.ask and (request := self._plain(topic.ask, found)):
            yield Case(request, why, found.game)
        elif topic.ask == "legal":
            game, s = found.game.rewound(found.steps), self._state
            for among in filter(None, (game.legal, game.values[s.hands[game.turn]] & ~game.legal)):
                assert game.transition.moves
                moves = game.transition.moves.candidates(game.values, among, self.scout.rng)
                yield self.move(game, next(moves), why)
        elif self.scout.system.transitions[topic.at].parameters:
            yield self.move(found.game.rewound(found.steps), found.values, why)
        elif found.game not in self._shown:
            self._shown.add(found.game)
            yield game_case(play_on(found.game, self.scout.rng), why)
            yield from self.result(found) if self.scout.system.transitions[topic.at].results else ()

    def _passed_round(self, topic: Topic, game: Game, why: Text) -> Iterator[Case]:
        """The same hands from each other seat, since a program's loop over them may miss one."""
        s, dealt = self._state, game.values_at(0)
        hands = [dealt[one] for one in s.dealt]
        for first in s.seats[1:]:
            turned = self.scout.table.deal([*hands[first:], *hands[:first]], dealt[s.kitty])
            yield from self.small(topic, self.scout.note(topic, turned, 0), why)
            yield from [game_case(turned, why)] if turned.stopped else ()

    def views(self, game: Game, seats: Iterable[int], why: Text) -> Iterator[Case]:
        case = game_case(game, why)
        return (case._replace(request=case.request | {"viewer": seat}) for seat in seats)

    def _views_around(self, found: Reached, why: Text) -> Iterator[Case]:
        """Where the step waits, and once it has been taken."""
        game, s = found.game.rewound(found.steps), self._state
        onlookers = [seat for seat in s.seats if seat not in (game.turn, game.values[s.napoleon])][:1]
        seats = dict.fromkeys([*onlookers, game.turn])
        yield from self.views(game, seats, why)
        if len(game.trail) == found.steps and not game.stopped and not is_in_mid_move(game):
            after = game.copy()
            if after.make({one: found.values[one] for one in game.transition.said}):
                yield from self.views(after, seats, why)

    def small(self, topic: Topic, found: Reached, why: Text) -> Iterator[Case]:
        """The deal, a call or a discard, which a program can answer without refereeing a game."""
        requests = (self._plain(ask, found) for ask, at in self._small.items() if at == topic.at)
        return (Case(request, why, found.game) for request in requests if request)

    def result(self, found: Reached) -> Iterator[Case]:
        requests = (self._plain(ask, found) for ask in ("outcome", "score"))
        return (Case(request, total_words(found), found.game) for request in requests if request)

    def _plain(self, ask: str, found: Reached) -> Json | None:
        """A program need not know the optional fields, so a position that needs one is shown by its game."""
        request, inputs = self._requests.about(ask, found.position), self.scout.system.queries[ask].inputs
        optional = {one.field for one in inputs if one.default == 0}
        if any(request[field] for field in optional):
            return None
        return {field: value for field, value in request.items() if field not in optional}

    def move(self, game: Game, values: Values, why: Text) -> Case:
        """The game so far, and then the move that has these parameters, legal or not."""
        moves, parameters = game.transition.moves, {one: values[one] for one in game.transition.said}
        assert moves
        move = moves.move(game.values | parameters)
        if game.at == game.system.flow.asked_at["bid"]:
            proposal = Proposal(game, move, attempt(game.copy(), move), [])
            return Case(self._requests.bid(record_of(game), move), why, game, proposal)
        if not moves.steps:
            return game_case(game, why, [move])
        if game.make(parameters):
            return game_case(play_on(game, self.scout.rng, [game.at] * is_in_mid_move(game)), why)
        # It gets enough cards for a whole move, so that this one is all that is wrong with it.
        done = record_of(game).moves[-1].cards if is_in_mid_move(game) else ()
        rest = list(cards.each_card(values[self._state.hand] & ~move.cards[0]))
        move = move._replace(cards=(*done, *move.cards, *rest[: moves.steps_left(game.values) - 1]))
        return game_case(game.rewound(len(game.trail) - len(done)), why, [move])
