"""What each combination of options would reply to one request, as expressions over those options."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from yoromeki import cards, fields
from yoromeki.conformance.replies import meaning
from yoromeki.flow.moves import Move
from yoromeki.flow.queries import Input, said_code, said_inputs
from yoromeki.flow.system import System
from yoromeki.flow.transitions import OVER, Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.model.vocabulary import NOBODY
from yoromeki.protocol.adapter import Json
from yoromeki.runtime import records
from yoromeki.runtime.replay import ENDINGS, NO_RESULT

Values = Mapping[Expr, Expr]
Said = tuple[int | str, ...]
UNSETTLED = ("unsettled",)


class Branch(NamedTuple):
    when: Expr
    says: tuple[Expr | str, ...]


class SymbolicReply(NamedTuple):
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
    return x.and_(*map(_is_said, says, said)) if len(says) == len(said) else FALSE


def _is_said(term: Expr | str, value: int | str) -> Expr:
    return x.is_(term, value) if isinstance(term, Expr) and isinstance(value, int) else x.truth(term == value)


def said_in(request: Json, reply: Json) -> Said:
    """A well-formed reply, in the order of a branch's terms."""
    said: list[int | str] = []
    for field, value in meaning(request, reply | {"view": None}).items():
        said += [field, *(value if isinstance(value, list) else [] if value is None else [value])]
    return tuple(said)


def unsettled(checks: Iterable[Check]) -> Expr:
    """The rules fail to answer. A broken promise leaves no doubt about the answer."""
    return x.or_(*(check.trouble for check in checks if check.ask.question.kind != "promise"))


def stuck(checks: Iterable[Check]) -> Expr:
    return x.or_(*(x.and_(when, ask.troubles.get("stuck", FALSE)) for ask, when in checks))


def possible(system: System, ask: str) -> Expr:
    """A house with fewer point cards than a result speaks of cannot be the one that answered."""
    points, is_read = system.queries.points, {one.variable for one in system.queries[ask].inputs}.__contains__
    return x.at_most(points, system.state.shape.all_points) if is_read(points) else TRUE


def inputs_of(system: System, ask: str) -> list[Input]:
    """Without the open options, settings and order, which a query reads as it reads a request's fields."""
    inputs, setup = system.queries[ask].inputs, system.setup
    unknown = {*setup.variables.values(), *(setup.ranking.flags.values() if setup.ranking else ())}
    return [one for one in inputs if one.variable not in unknown]


def read_inputs(system: System, request: Json) -> dict[Expr, int]:
    """The request is one of our own. A field that it lacks is one that its reply did not need."""
    said = records.read_moves(request.get("said", []), "said", system.model)
    inputs = inputs_of(system, request["ask"])
    return {
        one.variable: said_code(one, said) if one.form == "said" else _input(one, request.get(one.field))
        for one in inputs
    }


def _input(one: Input, value: object) -> int:
    if value is None:
        lowest = max(one.variable.low, 0) * (one.form != "card")
        return NOBODY if one.form == "seat" else one.default or lowest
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
    at: Location
    values: Values


class SymbolicAdapter:
    """For a system whose players and deck are fixed. `known` holds the options that are no longer open."""

    def __init__(self, system: System) -> None:
        self._system, self._state = system, system.state

    @cached_property
    def _unsettled(self) -> dict[Location, Expr]:
        return {at: unsettled(step.checks) for at, step in self._system.transitions.items()}

    def of(self, request: Json, known: Values) -> SymbolicReply:
        branches = {"game": self._game, "bid": self._bid}.get(request["ask"], self._position)(request, known)
        return SymbolicReply([branch for branch in branches if branch.when is not FALSE])

    def terms_behind(self, ask: str) -> list[Expr]:
        """All that the reply to a position or a bid turns on."""
        if ask != "bid":
            return [*self._system.queries[ask].outputs, unsettled(self._system.queries[ask].checks)]
        review, bid = map(self._system.flow.asking, ("all_pass", "bid"))
        return [bid.guard, *bid.updates.values(), review.updates[self._state.turn], review.targets[bid.at]]

    def _position(self, request: Json, known: Values) -> Iterator[Branch]:
        ask, query = request["ask"], self._system.queries[request["ask"]]
        value = x.Substitution({**known, **x.constants(read_inputs(self._system, request))}).apply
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
        record = records.read_record(request["game"], self._system)
        state, result = self._state, self._system.flow.result
        ended: list[Branch] = []
        paths = self._run(self._dealt(record.hands, record.kitty, known), ended)
        for index, move in enumerate(record.moves):
            paths, refused = self._attempt(paths, move, ended)
            ended.append(Branch(refused, ("illegal", x.number(index))))
        yield from ended
        for when, _, values in paths:
            value = x.Substitution(values).apply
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
        is_dealt = "hands" in request
        hands, kitty = records.read_deal(request, self._system) if is_dealt else self._around(request)
        bid, start = self._system.flow.asking("bid"), self._dealt(hands, kitty, known)
        said = records.read_moves(request.get("said", []), "said", model)
        codes = x.constants({one.variable: said_code(one, said) for one in said_inputs(state)})
        paths = self._run(_Path(TRUE, self._system.flow.asked_at["all_pass"], {**start.values, **codes}), [])
        for earlier in records.read_moves(request["bids"], "bids", model):
            paths, _ = self._attempt(paths, earlier, [])
        assert bid.moves
        for when, at, values in paths:
            value = x.Substitution({**values, **x.constants(bid.moves.spelling(move)[0])}).apply
            is_due = x.truth(at == bid.at and not bid.moves.malformed(move))
            allowed = x.and_(x.and_(is_due, x.is_(values[state.turn], move.seat)), value(bid.guard))
            yield Branch(x.and_(when, x.not_(value(self._unsettled[bid.at]))), ("allowed", allowed))

    def _around(self, request: Json) -> tuple[tuple[int, ...], int]:
        """A deal that gives the bidder this hand, and the others cards of every suit."""
        shape, own = self._state.shape, sum(fields.some_cards(request["hand"], "hand"))
        rest, others = list(cards.each_card(shape.deck.value & ~own)), shape.players - 1
        hands = [sum(rest[seat::others][: shape.hand_size]) for seat in range(others)]
        hands.insert(request["move"]["seat"], own)
        return tuple(hands), shape.deck.value - sum(hands)

    def _dealt(self, hands: Sequence[int], kitty: int, known: Values) -> _Path:
        state = self._state
        deal = {**known, **x.constants({**dict(zip(state.dealt, hands, strict=True)), state.kitty: kitty})}
        value = x.Substitution(deal).apply
        initial = {variable: value(first) for variable, first in state.initial.items()}
        return _Path(TRUE, self._system.flow.locations[0], deal | initial)

    def _run(self, path: _Path, ended: list[Branch]) -> list[_Path]:
        """On to where a move is due."""
        if path.at == OVER or self._system.transitions[path.at].moves:
            return [path]
        return self._take(path, x.Substitution(path.values), ended)

    def _take(self, path: _Path, residue: x.Substitution, ended: list[Branch]) -> list[_Path]:
        """The path divides where the options disagree on the next location."""
        step, fails = self._system.transitions[path.at], residue.apply(self._unsettled[path.at])
        ended.append(Branch(x.and_(path.when, fails), UNSETTLED))
        values = {**path.values, **{one: residue.apply(value) for one, value in step.updates.items()}}
        ways = {at: to for at, when in step.targets.items() if (to := residue.apply(when)) is not FALSE}

        def going(at: Location) -> Values:
            """A step that may repeat must know its counter on each way, or the repeats would not end."""
            known = x.Substitution({ways[path.at]: x.truth(at == path.at)} if path.at in ways else {})
            return values | {one: known.apply(values[one]) for one in step.updates}

        whens = {at: x.and_(path.when, x.not_(fails), to) for at, to in ways.items()}
        onward = (_Path(when, at, going(at)) for at, when in whens.items() if when is not FALSE)
        return [one for way in onward for one in self._run(way, ended)]

    def _attempt(self, paths: list[_Path], move: Move, ended: list[Branch]) -> tuple[list[_Path], Expr]:
        """The paths after the move, and when it is illegal."""
        state, refused, steps = self._state, [], self._system.transitions.values()
        step = next((one for one in steps if one.moves and one.moves.fits(move)), None)
        by_chance = move.is_chance
        if (
            not step
            or not step.moves
            or move.seat not in (*state.seats, NOBODY)
            or step.moves.malformed(move)
        ):
            return [], x.or_(*(path.when for path in paths))
        spelling = step.moves.spelling(move)
        for number, parameters in enumerate(spelling):
            onward = []
            for when, at, values in paths:
                left = step.moves.steps
                if at != step.at or (left and values[left].low != len(spelling) - number):
                    refused.append(when)
                    continue
                turn = values[state.turn]
                on_turn = TRUE if by_chance else x.is_(turn, move.seat)
                if not by_chance and turn.op != "const":
                    seat = x.number(move.seat)
                    values = {one: seat if value is turn else value for one, value in values.items()}
                residue = x.Substitution({**values, **x.constants(parameters)})
                judged = x.and_(on_turn, x.or_(residue.apply(step.guard), residue.apply(self._unsettled[at])))
                refused.append(x.and_(when, x.not_(judged)))
                if judged is not FALSE:
                    onward += self._take(_Path(x.and_(when, judged), at, values), residue, ended)
            paths = onward
        return paths, x.or_(*refused)


def _scored(when: Expr, said: tuple[Expr | str, ...], kept: Expr, scores: Sequence[Expr]) -> Iterator[Branch]:
    yield Branch(x.and_(when, kept), (*said, "scores", *scores))
    yield Branch(x.and_(when, x.not_(kept)), (*said, "scores"))
