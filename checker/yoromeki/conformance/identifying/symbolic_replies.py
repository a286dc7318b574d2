"""What each combination of options would reply to one request, as expressions over those options."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from yoromeki import cards, fields
from yoromeki.conformance.replies import meaning
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Check, Transition
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import NOBODY
from yoromeki.protocol.adapter import Json
from yoromeki.runtime import records
from yoromeki.runtime.records import Move
from yoromeki.runtime.replay import ENDINGS, NO_RESULT

Values = Mapping[Expr, Expr]
Said = tuple[int | str, ...]
UNSETTLED = ("unsettled",)

_STEP_OF = {kind: at for at, kind in records.KIND_AT.items()}


class Branch(NamedTuple):
    when: Expr
    says: tuple[Expr | str, ...]


class Forecast(NamedTuple):
    """The branches exclude one another. A combination that is in none of them never meets this request."""

    branches: list[Branch]

    def fits(self, said: Said) -> Expr:
        return x.and_(*(x.implies(when, _matches(says, said)) for when, says in self.branches))

    def under(self, combination: Position) -> Said | None:
        for when, says in self.branches:
            if combination.of(when):
                return tuple(term if isinstance(term, str) else int(combination.of(term)) for term in says)
        return None

    @property
    def terms(self) -> list[Expr]:
        return [term for when, says in self.branches for term in (when, *says) if isinstance(term, Expr)]


def _matches(says: Sequence[Expr | str], said: Said) -> Expr:
    if len(says) != len(said):
        return FALSE
    return x.and_(
        *(
            x.is_(term, value)
            if isinstance(term, Expr) and isinstance(value, int)
            else x.truth(term == value)
            for term, value in zip(says, said, strict=True)
        )
    )


def said_in(request: Json, reply: Json) -> Said:
    """A well-formed reply, in the order of a branch's terms."""
    said: list[int | str] = []
    for field, value in meaning(request, reply).items():
        said += [field, *(value if isinstance(value, list) else [] if value is None else [value])]
    return tuple(said)


class Residue:
    """What is left of an expression once some variables have values. No branch is taken needlessly."""

    def __init__(self, values: Values) -> None:
        self._known = dict(values)

    def of(self, expr: Expr) -> Expr:
        result = self._known.get(expr)
        if result is None:
            if not expr.args:
                return expr
            result = self._known[expr] = self._reduced(expr.op, expr.args)
        return result

    def _reduced(self, op: str, args: tuple[Expr, ...]) -> Expr:
        if op == "if" and (condition := self.of(args[0])).op == "const":
            return self.of(args[1] if condition is TRUE else args[2])
        settling = FALSE if op == "and" else TRUE if op == "or" else None
        operands = []
        for arg in args:
            if (operand := self.of(arg)) is settling:
                return operand
            operands.append(operand)
        return x.BUILDERS[op](*operands)


def constants(values: Mapping[Expr, int]) -> dict[Expr, Expr]:
    return {variable: x.constant(variable.kind, value) for variable, value in values.items()}


def unsettled(checks: Iterable[Check]) -> Expr:
    """The rules fail to answer. A broken promise leaves no doubt about the answer."""
    return x.or_(*(check.trouble for check in checks if check.ask.question.kind != "promise"))


def stuck(checks: Iterable[Check]) -> Expr:
    return x.or_(*(x.and_(when, ask.troubles.get("stuck", FALSE)) for ask, when in checks))


def inputs_of(system: System, ask: str) -> list[Input]:
    """Without the open options and settings, which a query reads as it reads a request's fields."""
    return [one for one in system.queries[ask].inputs if one.variable not in system.setup.variables.values()]


def read_inputs(system: System, request: Json) -> dict[Expr, int]:
    """The request is one of our own. A field that it lacks is one that its reply did not need."""
    return {one.variable: _input(one, request.get(one.field)) for one in inputs_of(system, request["ask"])}


def _input(one: Input, value: object) -> int:
    if value is None:
        return (
            NOBODY if one.form == "seat" else one.default or max(one.variable.low, 0) * (one.form != "card")
        )
    match one.form:
        case "suit":
            return fields.a_suit(value, one.field)
        case "card":
            return fields.a_card(value, one.field)
        case "cards" | "nth":
            held = fields.some_cards(value, one.field)
            return sum(held if one.place is None else held[one.place : one.place + 1])
        case "length":
            return len(fields.a_list(value, one.field))
        case "declared":
            made = fields.a_list(value, one.field)
            return any(item["declare"] == one.name and one.place in (None, item["seat"]) for item in made)
    assert isinstance(value, int)
    return value


class _Path(NamedTuple):
    when: Expr
    values: Values


class Forecaster:
    """For a system whose players and deck are fixed. `known` holds the options that are no longer open."""

    def __init__(self, system: System) -> None:
        self._system, self._state = system, system.state
        self._unsettled = {at: unsettled(step.checks) for at, step in system.steps.items()}

    def of(self, request: Json, known: Values) -> Forecast:
        branches = {"game": self._game, "bid": self._bid}.get(request["ask"], self._position)(request, known)
        return Forecast([branch for branch in branches if branch.when is not FALSE])

    def terms_behind(self, ask: str) -> list[Expr]:
        """All that the reply to a position or a bid turns on."""
        if ask != "bid":
            return [*self._system.queries[ask].outputs, unsettled(self._system.queries[ask].checks)]
        review, bid = self._system.steps[At.REVIEW], self._system.steps[At.BID]
        over = [one.answer[0] for one, _ in review.checks if one.question is GAME_QUESTIONS["auction_over"]]
        return [bid.guard, *bid.updates.values(), review.updates[self._state.turn], *over]

    def _position(self, request: Json, known: Values) -> Iterator[Branch]:
        ask, query = request["ask"], self._system.queries[request["ask"]]
        value = Residue({**known, **constants(read_inputs(self._system, request))}).of
        met = x.not_(x.or_(value(query.lacks_named_suit), value(stuck(query.checks))))
        fails = value(unsettled(query.checks))
        yield Branch(x.and_(met, fails), UNSETTLED)
        calm = x.and_(met, x.not_(fails))
        first, *rest = map(value, query.outputs)
        if ask == "outcome":
            yield from (Branch(x.and_(calm, x.is_(first, one)), (ask, name)) for one, name in ENDINGS.items())
        elif ask == "score":
            yield from _scored(calm, (), first, rest)
        else:
            yield Branch(calm, (ask, first))

    def _game(self, request: Json, known: Values) -> Iterator[Branch]:
        record, state, result = (
            records.read_record(request["game"], self._system),
            self._state,
            self._system.flow.result,
        )
        ended: list[Branch] = []
        paths = self._run(self._dealt(record.hands, record.kitty, known), ended)
        for index, move in enumerate(record.moves):
            paths, refused = self._attempt(paths, move, ended)
            ended.append(Branch(refused, ("illegal", x.number(index))))
        yield from ended
        for when, values in paths:
            value = Residue(values).of
            for ending, name in ENDINGS.items():
                if (ends := x.and_(when, x.is_(values[state.ending], ending))) is FALSE or name in NO_RESULT:
                    yield Branch(ends, ("outcome", name))
                else:
                    said = ("outcome", name, "points", value(result.points))
                    yield from _scored(ends, said, value(result.has_scores), [*map(value, result.scores)])

    def _bid(self, request: Json, known: Values) -> Iterator[Branch]:
        """Only for the combinations under which the earlier moves were legal."""
        model, state = self._system.model, self._state
        move = records.read_move(request["move"], "move", model)
        hands, kitty = (
            records.read_deal(request, self._system) if "hands" in request else self._around(request)
        )
        start = self._dealt(hands, kitty, known)
        paths = self._run(start._replace(values={**start.values, state.at: x.number(At.REVIEW)}), [])
        for earlier in records.read_moves(request["bids"], "bids", model):
            paths, _ = self._attempt(paths, earlier, [])
        for when, values in paths:
            value = Residue({**values, **self._parameters(move, 0)}).of
            on_turn = x.and_(x.is_(values[state.at], At.BID), x.is_(values[state.turn], move.seat))
            calm = x.not_(value(self._unsettled[At.BID]))
            allowed = x.and_(on_turn, value(self._system.steps[At.BID].guard))
            yield Branch(
                x.and_(when, calm), ("allowed", x.and_(allowed, x.truth(self._is_well_formed(move))))
            )

    def _around(self, request: Json) -> tuple[tuple[int, ...], int]:
        """A deal that gives the bidder this hand, and the others cards of every suit."""
        shape, own = self._state.shape, sum(fields.some_cards(request["hand"], "hand"))
        rest, others = list(cards.each_card(shape.deck.value & ~own)), shape.players - 1
        hands = [sum(rest[seat::others][: shape.hand_size]) for seat in range(others)]
        hands.insert(request["move"]["seat"], own)
        return tuple(hands), shape.deck.value - sum(hands)

    def _dealt(self, hands: Sequence[int], kitty: int, known: Values) -> _Path:
        state = self._state
        deal = {**known, **constants({**dict(zip(state.dealt, hands, strict=True)), state.kitty: kitty})}
        value = Residue(deal).of
        return _Path(TRUE, deal | {variable: value(first) for variable, first in state.initial.items()})

    def _run(self, start: _Path, ended: list[Branch]) -> list[_Path]:
        """On to where a move is due. The path divides where the options disagree on the next step."""
        waiting, running, at = [], [start], self._state.at
        while running:
            when, values = running.pop()
            for place in map(At, range(values[at].low, values[at].high + 1)):
                if (here := x.and_(when, _picks(values[at], place))) is FALSE:
                    continue
                path, step = _Path(here, {**values, at: x.number(place)}), self._system.steps.get(place)
                if step and not step.parameters:
                    running.append(self._take(path, step, Residue(path.values), ended))
                else:
                    waiting.append(path)
        return waiting

    def _take(self, path: _Path, step: Transition, residue: Residue, ended: list[Branch]) -> _Path:
        fails = residue.of(self._unsettled[step.at])
        ended.append(Branch(x.and_(path.when, fails), UNSETTLED))
        updates = {variable: residue.of(value) for variable, value in step.updates.items()}
        return _Path(x.and_(path.when, x.not_(fails)), {**path.values, **updates})

    def _attempt(self, paths: list[_Path], move: Move, ended: list[Branch]) -> tuple[list[_Path], Expr]:
        """The paths after the move, and when it is illegal."""
        state, at, refused = self._state, _STEP_OF.get(move.kind, At.BID), []
        for number, card in enumerate(move.cards or [0]):
            onward = []
            for when, values in paths:
                miscounts = at is At.DISCARD and values[state.to_discard].low != len(move.cards) - number
                if values[state.at].low != at or miscounts or not self._is_well_formed(move):
                    refused.append(when)
                    continue
                step, turn = self._system.steps[at], values[state.turn]
                on_turn = TRUE if at is At.CHOOSE else x.is_(turn, move.seat)
                if at is not At.CHOOSE and turn.op != "const":
                    seat = x.number(move.seat)
                    values = {
                        variable: seat if value is turn else value for variable, value in values.items()
                    }
                residue = Residue({**values, **self._parameters(move, card)})
                legal = x.and_(on_turn, residue.of(step.guard))
                judged = x.or_(legal, x.and_(on_turn, residue.of(self._unsettled[at])))
                refused.append(x.and_(when, x.not_(judged)))
                if judged is not FALSE:
                    onward += self._run(
                        self._take(_Path(x.and_(when, judged), values), step, residue, ended), ended
                    )
            paths = onward
        return paths, x.or_(*refused)

    def _is_well_formed(self, move: Move) -> bool:
        state = self._state
        return (
            move.seat in state.seats
            and (move.kind != "bid" or 1 <= move.points <= state.offer.high)
            and not sum(move.cards) & ~state.shape.deck.value
            and all(key in state.declaring and move.kind == "play" for key in move.declare)
        )

    def _parameters(self, move: Move, card: int) -> dict[Expr, Expr]:
        s = self._state
        offer = {s.offer: move.points or int(move.kind == "volunteer"), s.offer_trump: move.suit}
        declaring = {flag: int(key in move.declare) for key, flag in s.declaring.items()}
        return constants({**offer, s.chosen: move.seat, s.card: card, s.naming: move.suit, **declaring})


def _picks(choice: Expr, value: int) -> Expr:
    if choice.op != "if":
        return x.is_(choice, value)
    return x.if_(choice.args[0], _picks(choice.args[1], value), _picks(choice.args[2], value))


def _scored(when: Expr, said: tuple[Expr | str, ...], kept: Expr, scores: Sequence[Expr]) -> Iterator[Branch]:
    yield Branch(x.and_(when, kept), (*said, "scores", *scores))
    yield Branch(x.and_(when, x.not_(kept)), (*said, "scores"))
