"""Questions worth asking: many drawn at random, and rare ones that z3 finds."""

from collections.abc import Container, Iterator, Sequence
from itertools import permutations, product
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.conformance.identifying.knowledge import Combination, Knowledge, new_solver
from yoromeki.conformance.identifying.symbolic_replies import inputs_of, read_inputs, stuck, unsettled
from yoromeki.conformance.sampling import Sampler
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import differ
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.model.vocabulary import NOBODY
from yoromeki.protocol.adapter import Json
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import play_on, random_game
from yoromeki.runtime.records import record_of
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import QUICK, Goal, Reached, Search

_ENDINGS_TRIED = 3
_FOR_A_PAIR = QUICK._replace(effort=200_000_000)  # far beyond the usual


class Questions:
    """For a system whose players and deck are fixed."""

    def __init__(self, system: System, rng: Random) -> None:
        self._system, self._state, self._rng = system, system.state, rng
        self._requests, self._sampler = Requests(system), Sampler(system, rng)
        self._table = Table.unwatched(system)
        self._counts: list[int] = []
        self._trumps: list[int] = []

    def keep_to_contracts_of(self, knowledge: Knowledge) -> None:
        """Positions will have a count that may perhaps be bid, and a trump that surely may."""
        s = self._state
        self._counts, self._trumps = [0], [NO_SUIT]
        if not s.shape.has_bids:
            return
        game = self._dealt(knowledge.plainest())
        opening = {one: value for one, value in game.values.items() if one not in knowledge.variables}
        guard = x.fixing(opening | {s.turn: 0})(self._system.flow.asking("bid").guard)
        counts, trumps = range(1, s.offer.high + 1), range(NO_SUIT + 1)
        offers = product(counts, trumps)
        allowed = {one: x.fixing({s.offer: one[0], s.offer_trump: one[1]})(guard) for one in offers}
        by_count = {count: x.or_(*(allowed[count, trump] for trump in trumps)) for count in counts}
        by_trump = {trump: x.or_(*(allowed[count, trump] for count in counts)) for trump in trumps}
        self._counts = [one for one in counts if knowledge.one(by_count[one]) is not None] or [*counts]
        sure = [one for one in trumps if knowledge.one(x.not_(by_trump[one])) is None]
        self._trumps = sure or [*range(NO_SUIT)]

    def at_random(self, ask: str, combination: Combination) -> list[Json]:
        if ask in ("bid", "game"):
            return self._about_game(ask, self._dealt(combination))
        inputs = inputs_of(self._system, ask)
        request = self._request(ask, {one.variable: self._value(one) for one in inputs})
        if ask == "legal":
            left = self._state.shape.hand_size + 1 - request["trick"]
            request |= {"table": [""] * self._rng.choice(self._state.seats), "hand": [""] * left}
        elif ask == "winner":
            request["cards"] = [""] * self._state.shape.players
        else:
            return [request]
        return [self._with_named_suit(self._sampler.with_other_cards(request))]

    def _with_named_suit(self, request: Json) -> Json:
        """Where any combination would have the leader name one."""
        lacks = self._system.queries[request["ask"]].lacks_named_suit
        if x.fixing(read_inputs(self._system, request))(lacks) is FALSE:
            return request
        return request | {"named_suit": self._rng.choice(cards.SUIT_LETTERS)}

    def plain(self, ask: str) -> Json:
        """A position that any combination can answer, but for its cards."""
        s, values = self._state, {one.variable: self._value(one) for one in inputs_of(self._system, ask)}
        values |= {one: one.mask & -one.mask for one in values if one.kind == "set" and values[one]}
        count = self._counts[len(self._counts) // 2]
        usual = {s.bid: count, self._system.queries.points: count, s.adjutant: NOBODY}
        return self._request(ask, values | usual | {one: 0 for one in values if one is s.turn})

    def _dealt(self, combination: Combination) -> Game:
        return random_game(self._table, self._rng, combination, within=())

    def _about_game(self, ask: str, game: Game) -> list[Json]:
        within = [self._system.flow.asked_at["bid"]] if ask == "bid" else None
        record = record_of(play_on(game, self._rng, within, bold=True))
        return list(self._sampler.bids(record)) if ask == "bid" else [game_request(record)]

    def _value(self, one: Input) -> int:
        rng, variable = self._rng, one.variable
        if one.default is not None:
            return one.default
        if variable.kind == "set":
            return rng.choice(list(cards.each_card(variable.mask))) if one.form == "card" else 0
        low, high = one.bounds or (variable.low, variable.high)
        values = self._usual(variable) or range(low, high + 1)
        if one.form == "seat":
            return rng.choice([NOBODY, *self._state.seats[1:]])
        return rng.choice([values[0], values[-1], rng.choice(values), rng.choice(values)])

    def _usual(self, variable: Expr) -> Sequence[int]:
        s = self._state
        usual: dict[Expr, Sequence[int]] = {s.bid: self._counts, s.trump: self._trumps, s.napoleon: [0]}
        usual[s.trick_number] = range(1, s.shape.hand_size + 1)
        usual[self._system.queries.points] = range(s.shape.all_points.high + 1)
        return usual.get(variable, [])

    def _request(self, ask: str, values: Combination) -> Json:
        s = self._state
        spoken = (s.bid, s.trump, s.napoleon, s.trick_number, self._system.queries.points)
        given = {variable: self._rng.choice(self._usual(variable)) for variable in spoken}
        given |= dict.fromkeys((*s.table, s.hand), 0)
        given |= {s.named_suit: NO_SUIT, s.adjutant: NOBODY, s.turn: 0, s.position: 0}
        given |= dict.fromkeys((*s.declared_flags, *s.declared_now.values()), 0)
        given |= values
        meant = {term: given[one] for one, term in self._requests.meanings.items() if one in given}
        options = {variable: variable.low for variable in self._system.setup.variables.values()}
        request = self._requests.about(ask, Position(given | meant | options))
        for variable in options:
            request.pop(variable.name, None)
        return request

    def separating(self, ask: str, knowledge: Knowledge) -> Iterator[Json]:
        """Positions that two of the remaining combinations answer differently, until there is none.

        Whatever is learnt between one and the next is taken into account.
        """
        query, told = self._system.queries[ask], x.fixing(knowledge.told())
        terms = [told(term) for term in (unsettled(query.checks), *query.outputs)]
        if set(x.variables(*terms)).isdisjoint(knowledge.variables):
            return
        unmet = told(x.or_(query.lacks_named_suit, stuck(query.checks)))
        solver, shared = new_solver([*self._well_formed(ask), x.not_(unmet)]), 0
        unnamed = x.is_(self._state.named_suit, NO_SUIT)
        combination: Combination | None = None
        while True:
            solver.assume(list(knowledge.facts)[shared:])
            shared = len(knowledge.facts)
            if combination is None or not all(map(Position(combination).of, knowledge.facts)):
                combination = knowledge.plainest()
            fixed = x.fixing(combination)
            fails, *answer = map(fixed, terms)
            both_calm = x.not_(x.or_(fails, terms[0]))
            apart = x.or_(differ((fails,), (terms[0],)), x.and_(both_calm, differ((*answer,), (*terms[1:],))))
            if not (found := solver.prefer([apart, x.not_(fixed(unmet))], [both_calm, unnamed])):
                return
            values = {one.variable: found.of(one.variable) for one in inputs_of(self._system, ask)}
            solver.assume([x.not_(x.and_(*(x.is_(variable, value) for variable, value in values.items())))])
            yield self._with_named_suit(self._request(ask, values))

    def _well_formed(self, ask: str) -> Iterator[Expr]:
        s = self._state
        for one in inputs_of(self._system, ask):
            if one.default is not None and one.variable is not s.named_suit:
                yield x.is_(one.variable, one.default)
            elif usual := self._usual(one.variable):
                yield x.or_(*(x.is_(one.variable, value) for value in usual))
            elif one.bounds and one.form != "seat":
                low, high = map(x.number, one.bounds)
                yield x.and_(x.at_most(low, one.variable), x.at_most(one.variable, high))
        yield x.not_(x.is_(s.adjutant, 0))
        if ask in ("winner", "legal"):
            for place, card in enumerate(s.table):
                yield x.equal(x.some(card), x.less(x.number(place), s.position))
                yield x.not_(x.meets(card, x.union(s.hand, *s.table[:place])))
        if ask == "legal":
            left = x.subtract(x.number(s.shape.hand_size + 1), s.trick_number)
            yield x.and_(x.some(s.hand), x.equal(x.count(s.hand), left))

    def separating_games(
        self, ask: str, one: Combination, other: Combination, answered: Container[str]
    ) -> Iterator[list[Json]]:
        """Requests from real games in which the two combinations part, step by step."""
        same = {variable: value for variable, value in one.items() if other[variable] == value}
        system = System(self._system.loaded, self._system.setup.fixing(same))
        search = Search(system, Meter())
        sides = [(own, x.fixing(own)) for own in (one, other)]
        for step in system.transitions.values():
            if ask == "bid" and step.at not in map(system.flow.asked_at.get, ("all_pass", "bid")):
                continue
            compared = ([step.guard], _effects(system, step, answered))
            for terms, ((own, ours), (_, theirs)) in product(compared, permutations(sides)):
                parts = x.and_(ours(step.guard), differ((*map(ours, terms),), (*map(theirs, terms),)))
                if parts is FALSE:
                    continue
                playing = (x.is_(variable, own[variable]) for variable in system.setup.variables.values())
                found = search.reach(Goal(step.at, x.and_(*playing, parts)), _FOR_A_PAIR)
                if isinstance(found, Reached):
                    game = _after_move(found)
                    endings = (self._about_game(ask, game.copy()) for _ in range(_ENDINGS_TRIED))
                    yield [request for ending in endings for request in ending]


def _effects(system: System, step: Transition, answered: Container[str]) -> list[Expr]:
    """What comes of a step, but for what a question about one position has shown already."""
    s, result = system.state, system.flow.result
    if step is system.flow.asking("winner") and "winner" in answered:
        settled = {s.leader, *s.takers, *s.points_taken}
        return [value for variable, value in step.updates.items() if variable not in settled]
    if not step.results:
        return [unsettled(step.checks), *step.effects]
    if "score" not in answered:
        scoring = [result.has_scores, *result.scores]
        return [result.points, step.updates[s.ending], *scoring, unsettled(step.checks)]
    return [result.points, *([] if "outcome" in answered else [step.updates[s.ending]])]


def _after_move(found: Reached) -> Game:
    """A parameter that the goal leaves out makes no difference."""
    game = found.game.rewound(found.steps)
    if len(game.trail) == found.steps and not game.stopped:
        game.make({one.variable: found.values.get(one.variable, 0) for one in game.transition.parameters})
    return game
