"""Lowers the model's typed expressions to expressions."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from yoromeki import cards, limits
from yoromeki.diagnostics import Span, refusal
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Terms, differ, only_if
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr, Kind
from yoromeki.ir.state import Shape, State, points_in
from yoromeki.ir.sums import factored_total
from yoromeki.lowering import announcements, builtins
from yoromeki.lowering.resolution import Resolver
from yoromeki.lowering.rules import NOTHING, REDEAL
from yoromeki.lowering.scope import Demands, Scope, any_view
from yoromeki.lowering.setup import COMPARISONS, Setup
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Let, Node
from yoromeki.model.dependencies import rules_behind, speaks_of_player
from yoromeki.model.vocabulary import MOST_PHASES, NOBODY, TALLIES, Type

_KINDS: dict[Type, Kind] = {Type.TRUTH: "bool", Type.CARDS: "set"}
_ARITHMETIC = {"+": x.add, "-": x.subtract, "*": x.multiply, "/": x.divide, "%": x.remainder}
# `highest` picks among the pool only along these, never inside a condition or a function's argument.
_KEEPS_POOL = "union intersection minus otherwise if value highest lowest first last".split()
_PLAIN = {name: x.BUILDERS[name] for name in ("not", "union", "intersection", "minus")}
_PLAIN |= {name: COMPARISONS[name] for name in ("<", "<=", ">", ">=")}
_PLAIN |= {"negate": lambda operand: x.subtract(ZERO, operand), "in": x.meets, "all_in": x.within}


class Count(NamedTuple):
    """A count over bids or tricks, as one counter holds it."""

    node: Node
    seat: int | None  # if it is kept for each player
    without: frozenset[Key]


class Lowerer:
    def __init__(self, setup: Setup, summing: frozenset[Node] = frozenset()) -> None:
        """`summing` is the sums over tricks whose bounds are being worked out."""
        self.setup, self._summing = setup, summing
        self._sum_bounds: dict[tuple[Node, frozenset[Key]], tuple[int, int]] = {}
        self.model = setup.model
        self.demands = Demands()
        self.rules = Resolver(self)
        self.counters: dict[Count, Expr] = {}
        self._work = 0

    def game_value(self, name: str) -> Terms:
        return self._value(self.model.game_value(name), Scope())

    def game_let(self, name: str) -> Let:
        """The statement that gives this value."""
        holding = self.setup.in_force(self.model.values[self.model.game_value(name)])
        return next(let for let, holds in reversed(holding) if holds is not FALSE)

    def game_span(self, name: str) -> Span:
        return self.game_let(name).value.span

    @cached_property
    def deck(self) -> Expr:
        return self.game_value("deck")[0]

    def worth_asks(self) -> dict[int, Ask]:
        """For each point card."""
        asks = {}
        for card in cards.each_card((point_cards := self.game_value("point_cards")[0]).mask):
            with self.demands.when(x.meets(x.card_set(card), x.intersection(point_cards, self.deck))):
                asks[card] = self.rules.ask(GAME_QUESTIONS["worth"], Scope().giving(card=x.card_set(card)))
                asks[card].card = asks[card].card or card
        return asks

    @cached_property
    def worths(self) -> Terms:
        """The point cards that are worth at least one point, at least two, and so on."""
        with self.demands.gathered():
            return self._worths(Scope(), self.game_value("point_cards")[0])

    def worth_of(self, held: Expr, scope: Scope) -> Expr:
        """The deal has asked what each card is worth, but not with any rule left out."""
        if scope.without and self.rules.hears("worth"):
            asked = x.intersection(x.intersection(held, self.deck), self.game_value("point_cards")[0])
            worths = self._worths(Scope(without=scope.without), asked)
        else:
            worths = self.worths
        return points_in(held, (x.intersection(level, self.deck) for level in worths))

    def _worths(self, scope: Scope, asked: Expr) -> Terms:
        point_cards, alike = self.game_value("point_cards")[0], dict[Expr, int]()
        if self.rules.is_answered("worth") is FALSE:
            return (point_cards,)
        for card in cards.each_card(point_cards.mask):
            with self.demands.when(x.meets(x.card_set(card), asked)):
                (worth,) = self.rules.read(GAME_QUESTIONS["worth"], scope.giving(card=x.card_set(card)))
            alike[worth] = alike.get(worth, 0) | card
        most = min(max([1, *(worth.high for worth in alike)]), limits.WORTH)
        levels = (
            x.union(
                *(only_if(x.less(x.number(below), worth), x.card_set(some)) for worth, some in alike.items())
            )
            for below in range(most)
        )
        return tuple(x.intersection(point_cards, level) for level in levels)

    @cached_property
    def state(self) -> State:
        players, hand_size = (self.game_value(name)[0].value for name in ("players", "hand_size"))
        limits.PLAYERS.enforce(players, self.game_span("players"))
        if players < 2:
            raise refusal("errors.too_few_players", self.game_span("players"), players=players)
        if hand_size < 1:
            raise refusal("errors.empty_hands", self.game_span("hand_size"), size=hand_size)
        if self.deck.high < players * hand_size:
            raise self.deck_too_small(self.deck.high)
        numbers = [term.value for term in self.game_value("phases")]
        phases = announcements.phases_of(self.setup, numbers, self.game_span("phases"))
        point_cards, *worths = (
            x.intersection(one, self.deck) for one in (*self.game_value("point_cards"), *self.worths)
        )
        had = (
            one for one in self.model.declarations if one in phases or one.key not in self.model.announcements
        )
        possible = [one.key for one in had if self.setup.on(one.option) is not FALSE]
        names = {key: self.distinct_name(key) for key in sorted(possible, key=self.distinct_name)}
        return self.new_state(Shape(players, hand_size, phases, self.deck, point_cards, tuple(worths)), names)

    def new_state(self, shape: Shape, names: dict[Key, str]) -> State:
        return State(shape, names)

    def distinct_name(self, key: Key) -> str:
        return key.name if self.model.is_visible(key) else f"{key.name}_{key.level}"

    def deck_too_small(self, size: int) -> Exception:
        players, hand_size = (self.game_value(name)[0].value for name in ("players", "hand_size"))
        spans = [self.game_span(name) for name in ("deck", "hand_size", "players")]
        span = next((one for one in spans if not one.source.shipped), spans[0])
        sizes = {"size": size, "players": players, "hand": hand_size, "needed": players * hand_size}
        return refusal("errors.deck_too_small", span, None, **sizes)

    def one(self, node: Node | None, scope: Scope) -> Expr:
        """An expression of one term. No condition at all is true."""
        return self.terms(node, scope)[0] if node else TRUE

    def spend(self, span: Span, amount: int = 1) -> None:
        self._work += amount
        limits.CORE_SIZE.enforce(self._work, span)

    def terms(self, node: Node, scope: Scope) -> Terms:
        """Most values are one term. A score is two, a contract three and the phases many."""
        self.spend(node.span)
        op, args = node.op, node.args
        if scope.supposed and (terms := self._supposed(node, scope)):
            return terms
        if scope.pool is not None and op not in _KEEPS_POOL:
            scope = scope._replace(pool=None)
        match op:
            case "constant":
                return (x.constant(_KINDS.get(node.type, "int"), node.value),)
            case "value" if node.key:
                return self._value(node.key, scope)
            case "question" if node.key:
                return self.rules.read(node.key, scope)
            case "if":
                return self._branch(self.one(args[0], scope._replace(pool=None)), args[1], args[2], scope)
            case "of":
                return self._of(args[0], self.one(args[1], scope), scope)
            case "without" if node.key:
                return self.terms(args[0], scope._replace(without=scope.without | {node.key}))
            case "no_score":
                return (FALSE, ZERO)
            case "as_score":
                return (TRUE, self.one(args[0], scope))
            case "as_number":
                return self.terms(args[0], scope)[1:]
            case "redeal":
                return REDEAL
            case "contract":
                return builtins.contract(*[self.one(arg, scope) for arg in args])
            case "announcement" if node.key:
                return (x.number(self.model.phase_number(node.key)),)
            case "said" if node.key:
                return tuple(
                    map(scope.view.read, announcements.value_of(self.model, self.state, node.key, scope))
                )
            case "phases":
                if len(args) > MOST_PHASES:
                    raise refusal("errors.phases", node.span, Text("errors.phases_help"))
                padding = [x.number(NOBODY)] * (MOST_PHASES - len(args))
                return (*[self.one(arg, scope) for arg in args], *padding)
        result = self._term(node, scope)
        if result.kind == "int":
            limits.INTEGER.enforce(max(result.high, -result.low), node.span)
        return (result,)

    def _supposed(self, node: Node, scope: Scope) -> Terms:
        terms = dict(scope.supposed).get(node, ())
        if not terms or (scope.without and scope.without & rules_behind(self.model, node)):
            return ()
        return (
            (x.select(scope.player or x.number(NOBODY), terms, NOTHING[node.type][0]),)
            if terms[1:]
            else terms
        )

    def _term(self, node: Node, scope: Scope) -> Expr:
        op, args = node.op, node.args
        match op:
            case "and" | "or":
                return self._connective(node, scope)
            case "==" | "!=":
                different = differ(self.terms(args[0], scope), self.terms(args[1], scope))
                return different if op == "!=" else x.not_(different)
            case "otherwise":
                preferred = self.one(args[0], scope)
                found = x.some(preferred if scope.pool is None else x.intersection(preferred, scope.pool))
                with self.demands.when(x.not_(found)):
                    return x.if_(found, preferred, self.one(args[1], scope))
            case "value_of" if node.key:
                return self.setup.setting(node.key)
            case "using":
                return self.setup.on(node.key)
            case "applies" if node.key:
                return self.rules.applies(node.key, scope)
            case "any_joker":
                return x.card_set(cards.JOKERS)
            case "count_players" | "sum_players":
                each = [self._for_player(args[0], x.number(seat), scope)[0] for seat in self.state.seats]
                return factored_total(each) if op == "sum_players" else x.total(map(x.one_if, each))
            case _ if op in TALLIES:
                return scope.view.read(self._counter(node, scope))
        operands = [self.one(arg, scope) for arg in args]
        if op in ("/", "%") and x.can_be_zero(operands[1]):
            raise refusal("errors.division_by_zero", args[1].span, Text("errors.division_by_zero_help"))
        if builder := _PLAIN.get(op) or _ARITHMETIC.get(op):
            return builder(*operands)
        return self.built_in(node, scope, operands)

    def built_in(self, node: Node, scope: Scope, operands: list[Expr]) -> Expr:
        return scope.view.read(builtins.lower(self.rules, node, scope, operands))

    def over_seats(self, scope: Scope, term: Callable[[Scope], Expr]) -> Expr:
        """The sum of a term of each player's."""
        return x.total([term(scope._replace(player=x.number(seat))) for seat in self.state.seats])

    def _connective(self, node: Node, scope: Scope) -> Expr:
        build, decided = (x.and_, FALSE) if node.op == "and" else (x.or_, TRUE)
        result = x.not_(decided)
        for arg in node.args:
            if result is decided:
                break
            with self.demands.when(result if node.op == "and" else x.not_(result)):
                result = build(result, self.one(arg, scope))
        return result

    def _branch(self, condition: Expr, then: Node, otherwise: Node, scope: Scope) -> Terms:
        return self._either([(then, condition), (otherwise, x.not_(condition))], scope)

    def _either(self, choices: list[tuple[Node, Expr]], scope: Scope) -> Terms:
        """The value of the choice whose condition holds. Some condition always does."""
        result: Terms = ()
        for node, condition in reversed(choices):
            if condition is not FALSE:
                with self.demands.when(condition):
                    terms = self.terms(node, scope)
                pairs = zip(terms, result or terms, strict=True)
                result = tuple(x.if_(condition, new, old) for new, old in pairs)
        return result

    def _value(self, key: Key, scope: Scope) -> Terms:
        def compute() -> Terms:
            lets = self.setup.in_force(self.model.values[key])
            return self._either([(let.value, holds) for let, holds in lets], scope)

        return self.demands.remembered((key, scope), compute)

    def _for_player(self, node: Node, player: Expr, scope: Scope) -> Terms:
        inner = scope._replace(player=player)
        return self.demands.remembered((node, inner), lambda: self.terms(node, inner))

    def _of(self, node: Node, player: Expr, scope: Scope) -> Terms:
        """Of nobody, a value is `none`, zero or false."""
        result = NOTHING[node.type]
        self.spend(node.span, 2 * self.state.shape.players)
        for seat in reversed(self.state.seats):
            if (here := x.is_(player, seat)) is not FALSE:
                with self.demands.when(here):
                    terms = self._for_player(node, x.number(seat), scope)
                result = tuple(x.if_(here, new, old) for new, old in zip(terms, result, strict=True))
        return result

    def _counter(self, node: Node, scope: Scope) -> Expr:
        """A count over the past is a counter that the flow keeps up to date."""
        without = scope.without and scope.without & rules_behind(self.model, node)
        most = limits.AUCTION_COUNT if TALLIES[node.op][0] == "auction" else self.state.shape.hand_size
        bounds = self._bounds_of_sum(node, without) if node.op == "sum_tricks" else (0, most)
        names = sorted(map(self.distinct_name, without))
        whole = "_without_".join([self.model.count_names[node], *names])
        counters = []
        for seat in self.state.seats if speaks_of_player(node.args[0]) else (None,):
            name = whole.replace("_in_", "_in_" if seat is None else f"_seat_{seat}_in_", 1)
            counter = self.state.remembering(x.integer(name, *bounds), ZERO)
            counters.append(self.counters.setdefault(Count(node, seat, without), counter))
        return x.select(scope.player or x.number(NOBODY), counters, ZERO) if counters[1:] else counters[0]

    def _bounds_of_sum(self, node: Node, without: frozenset[Key]) -> tuple[int, int]:
        """Its terms may read the sum itself, so they are lowered apart, with the widest that it may be."""
        if node in self._summing:
            return -limits.SUM.most, limits.SUM.most
        if (node, without) not in self._sum_bounds:
            apart, tricks = Lowerer(self.setup, self._summing | {node}), self.state.shape.hand_size
            apart._work = self._work
            term = apart.one(node.args[0], Scope(apart.state.turn, any_view(apart.state), without=without))
            self._work, (low, high) = apart._work, (min(tricks * term.low, 0), max(tricks * term.high, 0))
            limits.SUM.enforce(max(high, -low), node.span)
            self._sum_bounds[node, without] = low, high
        return self._sum_bounds[node, without]

    def counters_of(self, *kinds: str) -> list[Expr]:
        return [counter for count, counter in self.counters.items() if count.node.op in kinds]
