"""Questions worth asking: many drawn at random, and rare ones that z3 finds."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import permutations, product
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT
from yoromeki.conformance.sampling import Sampler
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import differ
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.learning.knowledge import Combination, Knowledge, new_solver
from yoromeki.learning.symbolic_replies import inputs_of, read_inputs, stuck, unsettled
from yoromeki.model.vocabulary import NOBODY
from yoromeki.protocol.adapter import Json
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import play_on, random_game
from yoromeki.runtime.records import record_of
from yoromeki.runtime.special import singled_out, special_groups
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
        self._inputs = cache(self._read_by)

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
        self._counts = [one for one in counts if knowledge.allows(by_count[one])] or [*counts]
        sure = [one for one in trumps if not knowledge.allows(x.not_(by_trump[one]))]
        is_named_later = s.trump in s.first_copies and sure == [NO_SUIT]
        self._trumps = [*range(NO_SUIT)] if is_named_later or not sure else sure

    def about_games(self, ask: str, combination: Combination) -> list[Json]:
        """`bid` or `game` requests from random play."""
        return self._about_game(ask, self._dealt(combination))

    def _read_by(self, ask: str) -> tuple[list[Input], list[int]]:
        return inputs_of(self._system, ask), self._weighted(special_groups(self._system, ask))

    def cards_in(self, *terms: Expr) -> list[int]:
        return self._weighted(singled_out(terms))

    def _weighted(self, special: Iterable[int]) -> list[int]:
        """A card that is named alone is there more often."""
        deck = self._state.shape.deck.mask
        groups = [[*cards.each_card(group & deck)] for group in sorted(special) if group & deck]
        return [card for group in groups for card in group * (4 // len(group))]

    def drawn(self, ask: str, theme: Sequence[int] = ()) -> Values:
        """A random position, crowded with special cards, or with these."""
        s, rng = self._state, self._rng
        values = {one.variable: self._value(one) for one in self._inputs(ask)[0]}
        if ask in ("winner", "legal"):
            values |= dict.fromkeys(s.table, 0) | {s.named_suit: rng.randrange(NO_SUIT)}
            values[s.position] = s.shape.players if ask == "winner" else rng.choice([0, 1, *s.seats])
            loyalty, crowding = rng.random() * 1.2, rng.random() * 0.8 + 0.7 * bool(theme)
            for place in s.table[: values[s.position]]:
                values[place] = self._card(ask, values, crowding, loyalty, theme)
        return self._with_full_hand(ask, values, theme)

    def varied(self, ask: str, values: Values) -> Values:
        """The position with one thing changed."""
        s, rng, values = self._state, self._rng, dict(values)
        places, dice = s.table[: values.get(s.position, 0)], rng.random()
        if ask == "legal" and dice < 0.4:
            values[s.hand] ^= cards.any_card(values[s.hand], rng)
        elif places and dice < 0.65:
            values[rng.choice(places)] = self._card(ask, values, 0.7, 0.7)
        elif places and dice < 0.75:
            one, other = rng.choice(places[:2]), rng.choice(places)
            values[one], values[other] = values[other], values[one]
        elif fields := [one for one in self._inputs(ask)[0] if one.form not in ("nth", "length", "cards")]:
            field = rng.choice(fields)
            if field.form == "card" and rng.random() < 0.5 and (shown := self._shown(values)):
                values[field.variable] = cards.any_card(shown, rng)
            else:
                is_named = field.variable is s.named_suit
                values[field.variable] = rng.randrange(NO_SUIT) if is_named else self._value(field)
        return self._with_full_hand(ask, values)

    def values_in(self, ask: str, found: Position) -> Values:
        """A position of z3's, in the form of those that are drawn."""
        read = {one.variable: found.of(one.variable) for one in self._inputs(ask)[0]}
        values = self.drawn(ask) | read
        if values.get(self._state.named_suit) == NO_SUIT:
            values[self._state.named_suit] = self._rng.randrange(NO_SUIT)
        return values

    def _shown(self, values: Values) -> int:
        return sum(values.get(one, 0) for one in (*self._state.table, self._state.hand))

    def _card(
        self, ask: str, values: Values, crowding: float, loyalty: float, theme: Sequence[int] = ()
    ) -> int:
        """A new one: special, or else of the first card's suit, with these chances."""
        rng = self._rng
        left, lead = self._state.shape.deck.value & ~self._shown(values), values[self._state.table[0]]
        suit = cards.suit_of(lead) if lead and rng.random() < loyalty else 0
        if rng.random() < crowding and (
            special := [one for one in theme or self._inputs(ask)[1] if one & left]
        ):
            fitting = [card for card in special if card & suit] if rng.random() < 0.3 else special
            return rng.choice(fitting or special)
        return cards.any_card(left & suit or left, rng)

    def _with_full_hand(self, ask: str, values: Values, theme: Sequence[int] = ()) -> Values:
        s = self._state
        if ask == "legal":
            size = (
                s.shape.hand_size
                + 1
                - values.setdefault(s.trick_number, self._rng.randint(1, s.shape.hand_size))
            )
            while values[s.hand].bit_count() > size:
                values[s.hand] ^= cards.any_card(values[s.hand], self._rng)
            while values[s.hand].bit_count() < size:
                values[s.hand] |= self._card(ask, values, 0.3, 0.1, theme)
        return values

    def request(self, ask: str, values: Values) -> Json:
        """A suit is named only where some combination would have the leader name one."""
        named = values.get(self._state.named_suit, NO_SUIT)
        request = self._with_named_suit(self._request(ask, values | {self._state.named_suit: NO_SUIT}))
        return (
            request | {"named_suit": cards.suit_code(named)}
            if request.get("named_suit") and named != NO_SUIT
            else request
        )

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
        count = self._counts[len(self._counts) // 3]
        usual = {s.bid: count, self._system.queries.points: count, s.adjutant: NOBODY}
        return self._request(ask, values | usual | {one: 0 for one in values if one is s.turn})

    def _dealt(self, combination: Combination) -> Game:
        return random_game(self._table, self._rng, combination, within=())

    def _about_game(self, ask: str, game: Game) -> list[Json]:
        flow = self._system.flow
        within = [at for at in flow.locations if not flow.is_contracted(at)] if ask == "bid" else None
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

    def separating(self, ask: str, knowledge: Knowledge, system: System) -> Iterator[Json]:
        """Positions that two of the remaining combinations answer differently, until there is none.

        Whatever is learnt between one and the next is taken into account.
        """
        query, told = system.queries[ask], x.fixing(knowledge.told())
        terms = [told(term) for term in (unsettled(query.checks), *query.outputs)]
        if set(x.variables(*terms)).isdisjoint(knowledge.variables):
            return
        unmet = told(x.or_(query.lacks_named_suit, stuck(query.checks)))
        solver, shared = new_solver([*self.well_formed(ask), *knowledge.axioms, x.not_(unmet)]), 0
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
            yield self.request(ask, values)

    def well_formed(self, ask: str) -> Iterator[Expr]:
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
