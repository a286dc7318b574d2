"""Answers the adapter protocol's requests."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from yoromeki import cards, fields, limits
from yoromeki.diagnostics import InputError, Source, refusal
from yoromeki.files import decode
from yoromeki.flow.queries import Input, Query
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.state import At
from yoromeki.model.vocabulary import NOBODY
from yoromeki.report.wording import headline
from yoromeki.runtime import records
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.replay import ENDINGS, Replay, attempt, due, parameters_of, replay
from yoromeki.runtime.troubles import Inspector, Trouble
from yoromeki.spelling import fold

Json = dict[str, Any]
POSITION_ASKS = ("winner", "legal", "outcome", "score")


class Consultation(NamedTuple):
    query: Query
    position: Position
    troubles: list[Trouble]

    @property
    def outputs(self) -> list[int]:
        return [self.position.of(output) for output in self.query.outputs]


class Adapter:
    def __init__(self, system: System, language: str = "en") -> None:
        self.system, self._language = system, language
        self._inspectors: dict[str, Inspector] = {}

    @cached_property
    def _table(self) -> Table:
        # A broken promise leaves no doubt about how the game goes, so it is no failure here.
        return Table(self.system, lambda check: check.ask.question.kind != "promise")

    def answer(self, request: object) -> Json:
        """Never raises on a bad request: the reply says what is wrong."""
        echo = {"id": request["id"]} if isinstance(request, dict) and "id" in request else {}
        try:
            return echo | self._reply(fields.an_object(request, "request"))
        except InputError as error:
            return echo | {"error": error.problems[0].message.say(self._language)}

    def answer_line(self, line: bytes) -> Json | None:
        """The reply to one line as it was read. A blank line gets none."""
        try:
            limits.FILE_BYTES.enforce(len(line))
            text = decode(line, "request")
            return self.answer(fields.parse_json(Source("request", text))) if fold(text) else None
        except InputError as error:
            return {"error": error.problems[0].message.say(self._language)}

    def lacking(self, request: Json) -> str | None:
        """A field that these rules need for this position, and that the request does not have."""
        query = self.system.queries[request["ask"]]
        if missing := [one.field for one in query.inputs if one.default is None and one.field not in request]:
            return missing[0]
        position = Position({one.variable: self._read(one, request) for one in query.inputs})
        return "named_suit" if position.of(query.lacks_named_suit) else None

    def _reply(self, request: Json) -> Json:
        if not isinstance(fields.required(request, "ask"), str):
            raise fields.wrong("ask", request["ask"], "name")
        ask = request["ask"] = fold(request["ask"])
        if ask == "game":
            return self._game(request)
        if ask == "bid":
            return self._bid(request)
        if ask not in POSITION_ASKS:
            return {"skip": True}
        consultation = self.consult(request)
        if consultation.troubles:
            return self._failure(consultation.troubles[0])
        first, *rest = consultation.outputs
        if ask == "legal":
            return {
                "legal": [
                    cards.code(card) for card in fields.some_cards(request["hand"], "hand") if card & first
                ]
            }
        if ask == "score":
            return {"scores": rest if first else None}
        return {"winner": first} if ask == "winner" else {"outcome": ENDINGS[first]}

    def _failure(self, trouble: Trouble) -> Json:
        names = ", ".join(one.name for one in trouble.named)
        return {
            "error": f"{headline(trouble).say(self._language)} ({names})".removesuffix(" ()"),
            "kind": trouble.kind,
        }

    def consult(self, request: Json, scene: Mapping[x.Expr, int] | None = None) -> Consultation:
        """`scene` is more of the position, for a reader's sake."""
        ask, state = request["ask"], self.system.state
        query = self.system.queries[ask]
        values = {one.variable: self._read(one, request) for one in query.inputs}
        held = [values.get(one, 0) for one in (*state.table, self.system.queries.hand)]
        fields.distinct_in_deck(
            (card for group in held for card in cards.each_card(group)), state.shape.deck.value
        )
        if ask == "legal" and not held[-1]:
            raise refusal("records.empty_hand")
        if values.get(state.adjutant, NOBODY) == values.get(state.napoleon):
            raise refusal("records.own_adjutant")
        position = Position({**(scene or {}), **values})
        if position.of(query.lacks_named_suit):
            raise refusal("records.missing", field="named_suit")
        if ask not in self._inspectors:
            self._inspectors[ask] = Inspector(query.checks)
        return Consultation(query, position, self._inspectors[ask].troubles(position))

    def _read(self, one: Input, request: Json) -> int:
        place, deck = one.field, self.system.state.shape.deck.value
        if one.default is not None and request.get(place) is None:
            return one.default
        value = fields.required(request, place)
        match one.form:
            case "seat" | "card" if value is None:
                return NOBODY if one.form == "seat" else 0
            case "number" | "seat":
                return fields.a_number(value, place, one.bounds)
            case "suit":
                return fields.a_suit(value, place)
            case "card":
                return fields.distinct_in_deck([fields.a_card(value, place)], deck)
            case "cards":
                return fields.distinct_in_deck(fields.some_cards(value, place), deck)
            case "nth":
                listed = fields.some_cards(value, place)[one.place :]
                return listed[0] if listed else 0
            case "length" if one.bounds:
                if not one.bounds[0] <= len(fields.a_list(value, place)) <= one.bounds[1]:
                    raise refusal(
                        f"records.{place}_length", found=len(value), players=self.system.state.shape.players
                    )
                return len(value)
            case "declared":
                return self._is_declared(one, value)
        if not isinstance(value, bool):
            raise fields.wrong(place, value, "truth")
        return value

    def _is_declared(self, one: Input, value: object) -> bool:
        found = False
        for index, item in enumerate(fields.a_list(value, one.field)):
            place = f"{one.field}[{index}]"
            said = fields.an_object(item, place)
            seat = fields.a_number(fields.required(said, "seat", place), f"{place}.seat")
            keys = records.read_declarations(
                fields.required(said, "declare", place), place, self.system.model
            )
            found |= one.place in (None, seat) and any(key.name == one.name for key in keys)
        return found

    def replayed(self, request: Json) -> Replay:
        return replay(self._table, records.read_record(fields.required(request, "game"), self.system))

    def _game(self, request: Json) -> Json:
        result = self.replayed(request)
        troubles = result.game.troubles  # none where a move is illegal, since a trouble ends the replay
        return self._failure(troubles[0]) if troubles else result.reply

    def proposal(self, request: Json) -> tuple[Game, records.Move]:
        """The auction as a `bid` request leaves it, and the move in question."""
        model, state = self.system.model, self.system.state
        earlier = records.read_moves(fields.required(request, "bids"), "bids", model)
        proposed = fields.an_object(fields.required(request, "move"), "move")
        game = self._auction_after(earlier, request)
        move = records.read_move({"seat": game.turn} | proposed, "move", model)
        if game.at is not At.BID or move.seat != game.turn:
            return game, move
        own = {state.dealt[move.seat], state.hands[move.seat]}
        if "hands" not in request and not own.isdisjoint(x.variables(game.transition.guard)):
            hand = fields.some_cards(fields.required(request, "hand"), "hand")
            game.assign(dict.fromkeys(own, fields.distinct_in_deck(hand, state.shape.deck.value)))
        return game, move

    def _bid(self, request: Json) -> Json:
        game, move = self.proposal(request)
        if game.at is not At.BID or move.seat != game.turn:
            return {"allowed": False}
        if troubles := self._table.inspectors[At.BID].troubles(game.position):
            return self._failure(troubles[0])
        return {"allowed": attempt(game, move) is None}

    @cached_property
    def _unwatched(self) -> Table:
        return Table.unwatched(self.system)

    def _auction_after(self, moves: tuple[records.Move, ...], request: Json) -> Game:
        """The earlier moves are taken as made: their players' hands are not known."""
        state = self.system.state
        whole_deal = "hands" in request or self.system.auction_reads_other_hands
        hands, kitty = (
            records.read_deal(request, self.system) if whole_deal else ([0] * state.shape.players, 0)
        )
        game = Game(self._unwatched, hands, kitty)
        game.assign({state.at: At.REVIEW})
        game.run()
        for index, move in enumerate(moves):
            if game.at is not At.BID:
                break
            in_range = move.kind != "bid" or 1 <= move.points <= state.offer.high
            if move.kind not in due(game) or move.seat not in state.seats or not in_range:
                raise refusal("records.no_auction_move", place=f"bids[{index}]")
            game.assign({state.turn: move.seat})
            game.make(parameters_of(game, move))
        return game
