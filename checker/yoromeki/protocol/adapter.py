"""Answers the adapter protocol's requests."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from yoromeki import cards, fields, limits
from yoromeki.diagnostics import InputError, Source, refusal
from yoromeki.fences import unfenced
from yoromeki.files import decode
from yoromeki.flow.moves import Move, read_declarations
from yoromeki.flow.queries import QUESTION_OF, Input, Query, said_code, said_inputs
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.compiler import Routine
from yoromeki.ir.evaluate import Position, Values
from yoromeki.messages import Text
from yoromeki.model.vocabulary import NOBODY
from yoromeki.report.wording import headline
from yoromeki.runtime import records
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.replay import ENDINGS, Objection, Replay, attempt, replay
from yoromeki.runtime.troubles import Inspector, Trouble
from yoromeki.runtime.views import view_of
from yoromeki.spelling import fold

Json = dict[str, Any]
POSITION_ASKS = tuple(QUESTION_OF)


class Consultation(NamedTuple):
    """A request about one position, worked out."""

    ask: str
    query: Query
    position: Position
    troubles: list[Trouble]

    @property
    def outputs(self) -> list[int]:
        return [self.position.of(output) for output in self.query.outputs]


class Proposal(NamedTuple):
    """A `bid` request, worked out."""

    game: Game  # as the earlier moves left it
    move: Move
    objection: Objection | None
    troubles: list[Trouble]


Resolved = Consultation | Proposal | Replay


class Adapter:
    def __init__(self, system: System, language: str = "en", *, watching: bool = True) -> None:
        """Unless `watching`, it assumes that no game or auction meets a trouble, and is much quicker."""
        self.system, self._language, self._watching = system, language, watching
        self._inspectors: dict[str, tuple[Inspector, Routine[Values]]] = {}

    @cached_property
    def _table(self) -> Table:
        # A broken promise leaves no doubt about how the game goes, so it is no failure here.
        return Table(self.system, lambda check: self._watching and check.ask.question.kind != "promise")

    def answer(self, request: object) -> Json:
        """Never raises on a bad request: the reply says what is wrong."""
        echo = {"id": request["id"]} if isinstance(request, dict) and "id" in request else {}
        try:
            request = fields.an_object(request, "request")
            resolved = self.resolve(request)
            return echo | (self.reply(request, resolved) if resolved else {"skip": True})
        except InputError as error:
            return echo | {"error": error.problems[0].message.say(self._language)}

    def answer_line(self, line: bytes) -> Json | None:
        """The reply to one line as it was read. A blank line gets none."""
        try:
            limits.FILE_BYTES.enforce(len(line))
            text = unfenced(decode(line, "request"))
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

    def resolve(self, request: Json) -> Resolved | None:
        """None for a kind of request that is not known."""
        if not isinstance(fields.required(request, "ask"), str):
            raise fields.wrong("ask", request["ask"], "name")
        ask = request["ask"] = fold(request["ask"])
        if ask in self.system.queries.questions:
            return self.consult(request)
        return self.replayed(request) if ask == "game" else self.proposal(request) if ask == "bid" else None

    def reply(self, request: Json, resolved: Resolved) -> Json:
        # A replay has none where a move is illegal, since a trouble ends it.
        if troubles := resolved.game.troubles if isinstance(resolved, Replay) else resolved.troubles:
            return self._failure(troubles[0])
        if isinstance(resolved, Replay):
            return resolved.reply | self._view(request, resolved)
        if not isinstance(resolved, Consultation):
            return {"allowed": not resolved.objection}
        ask, (first, *rest) = resolved.ask, resolved.outputs
        if ask in ("deal", "call"):
            return {"void": bool(first)} if ask == "deal" else {"legal": cards.codes(first)}
        if ask in ("legal", "discard"):
            hand = fields.some_cards(request["hand"], "hand")
            return {"legal": [cards.code(card) for card in hand if card & first]}
        if ask == "score":
            return {"scores": rest if first else None}
        return {"winner": first} if ask == "winner" else {"outcome": ENDINGS[first]}

    def _view(self, request: Json, result: Replay) -> Json:
        if request.get("viewer") is None or result.illegal is not None:
            return {}
        seat = fields.a_number(request["viewer"], "viewer", (0, self.system.state.seats[-1]))
        return {"view": view_of(result.game, seat)}

    def _failure(self, trouble: Trouble) -> Json:
        names = ", ".join(one.name for one in trouble.named)
        error = f"{headline(trouble).say(self._language)} ({names})".removesuffix(" ()")
        return {"error": error, "kind": trouble.kind}

    def consult(self, request: Json, scene: Mapping[x.Expr, int] | None = None) -> Consultation:
        """`scene` is more of the position, for a reader's sake."""
        ask, state = request["ask"], self.system.state
        query = self.system.queries[ask]
        if ask == "deal":
            records.read_deal(request, self.system)
        values = {one.variable: self._read(one, request) for one in query.inputs}
        held = [values.get(one, 0) for one in (*state.table, state.hand)]
        shown = (card for group in held for card in cards.each_card(group))
        fields.distinct_in_deck(shown, state.shape.deck.value)
        if ask in ("legal", "discard") and not held[-1]:
            raise refusal("records.empty_hand")
        if values.get(state.adjutant, NOBODY) == values.get(state.napoleon):
            raise refusal("records.own_adjutant")
        if ask not in self._inspectors:
            roots = [query.lacks_named_suit, query.trouble, *query.outputs]
            self._inspectors[ask] = Inspector(query.checks), compiler.working_out(roots)
        inspector, working_out = self._inspectors[ask]
        values = working_out.run({**(scene or {}), **values})
        position = Position(values)
        if position.of(query.lacks_named_suit):
            raise refusal("records.missing", field="named_suit")
        troubles = inspector.troubles(values) if position.of(query.trouble) else []
        return Consultation(ask, query, position, troubles)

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
                    players = self.system.state.shape.players
                    raise refusal(f"records.{place}_length", found=len(value), players=players)
                return len(value)
            case "declared":
                return self._is_declared(one, value)
            case "dealt":
                hands, kitty = records.read_deal(request, self.system)
                return kitty if one.place is None else hands[one.place]
            case "said":
                return said_code(one, records.read_moves(value, place, self.system.model))
        if not isinstance(value, bool):
            raise fields.wrong(place, value, "truth")
        return value

    def _is_declared(self, one: Input, value: object) -> bool:
        found = False
        for index, item in enumerate(fields.a_list(value, one.field)):
            place = f"{one.field}[{index}]"
            said = fields.an_object(item, place)
            seat = fields.a_number(fields.required(said, "seat", place), f"{place}.seat")
            keys = read_declarations(fields.required(said, "declare", place), place, self.system.model)
            found |= one.place in (None, seat) and any(key.name == one.name for key in keys)
        return found

    def replayed(self, request: Json) -> Replay:
        return replay(self._table, records.read_record(fields.required(request, "game"), self.system))

    def proposal(self, request: Json) -> Proposal:
        model, state, bid = self.system.model, self.system.state, self.system.flow.asking("bid")
        earlier = records.read_moves(fields.required(request, "bids"), "bids", model)
        proposed = fields.an_object(fields.required(request, "move"), "move")
        game = self._auction_after(earlier, request)
        move = records.read_move({"seat": game.turn} | proposed, "move", model)
        troubles = []
        if game.at == bid.at and move.seat == game.turn:
            own = {state.dealt[move.seat], state.hands[move.seat]}
            if "hands" not in request and not own.isdisjoint(self._read_in_bidding):
                hand = fields.some_cards(fields.required(request, "hand"), "hand")
                held = dict.fromkeys(own, fields.distinct_in_deck(hand, state.shape.deck.value))
                game = Game(game.table, [], game.values | held)
            troubles = self._table.inspectors[game.values[AT]].troubles(game.values)
        late = Objection(Text("replay.game_over"))
        return Proposal(game, move, attempt(game.copy(), move) if game.at == bid.at else late, troubles)

    @cached_property
    def _read_in_bidding(self) -> list[x.Expr]:
        return x.variables(self.system.flow.asking("bid").guard)

    @cached_property
    def _unwatched(self) -> Table:
        return Table.unwatched(self.system)

    def _auction_after(self, moves: tuple[Move, ...], request: Json) -> Game:
        """The deal is taken to stand, and the earlier moves as made: their players' hands are not known."""
        system, table, bid = self.system, self._unwatched, self.system.flow.asking("bid")
        whole_deal = "hands" in request or system.auction_reads_other_hands
        undealt = (0,) * len(system.state.seats), 0
        hands, kitty = records.read_deal(request, system) if whole_deal else undealt
        opening = system.flow.locations.index(system.flow.asked_at["all_pass"])
        said = {one.variable: self._read(one, request) for one in said_inputs(system.state)}
        game = Game(table, [], table.start(hands, kitty) | said | {AT: opening})
        assert bid.moves
        for index, move in enumerate(moves):
            if game.at != bid.at:
                break
            bare = move._replace(declare=())
            is_offer = move.kind in bid.moves.kinds and move.seat in system.state.seats
            if not is_offer or bid.moves.malformed(bare):
                raise refusal("records.no_auction_move", place=f"bids[{index}]")
            values = game.values | {system.state.turn: move.seat} | bid.moves.spelling(move)[0]
            after = table.routines[values[AT]].run(values)
            game = Game(table, [], {one: after[one] for one in game.values})
        return game
