"""The lowering again, but each value, rule and question becomes a function, and the player a parameter."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property

from yoromeki.cards import NO_SUIT
from yoromeki.engines.answers import Answers
from yoromeki.engines.functions import Function, Functions, Label, Loop, joined
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Terms
from yoromeki.ir.expr import ZERO, Expr
from yoromeki.ir.state import Shape, State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.rules import NOTHING
from yoromeki.lowering.scope import Scope
from yoromeki.lowering.setup import Setup
from yoromeki.model.definitions import Key, Node
from yoromeki.model.vocabulary import FUNCTIONS, GAME_VALUES, NOBODY, TOTALS, VALUES, Type

_PARTS = {
    Type.SCORE: (("_is_given", Type.TRUTH), ("", Type.NUMBER)),
    Type.CONTRACT: (("_player", Type.PLAYER), ("_count", Type.NUMBER), ("_trump", Type.SUIT)),
}
# Built-ins that are more than an operator. The names are those of their operands.
_BUILT_IN = {"cards": "suit", "suit": "cards", "same_colour": "suit", "first": "cards", "last": "cards"}
_BUILT_IN |= {"power": "base exponent", "some_jokers": "amount", "seat": "number", "trick_taker": "trick"}
_BUILT_IN |= {"same_outcome": "low high", "standing_strength": "", **dict.fromkeys(TOTALS, "")}
_QUANTIFIERS: dict[str, Loop] = {"!=": "any", "==": "every"}


class _State(State):
    def __init__(self, shape: Shape, names: dict[Key, str], fixed: Mapping[Expr, Expr]) -> None:
        super().__init__(shape, names)
        self.functions = Functions(shape.players, fixed)
        self._trick = self.cards("trick")
        moves = {self.offer: ("bid", Type.NUMBER), self.offer_trump: ("trump", Type.SUIT)}
        moves |= {self.card: ("card", Type.CARDS), self.naming: ("named_suit", Type.SUIT)}
        moves |= {flag: (f"declares_{key.name}", Type.TRUTH) for key, flag in self.declaring.items()}
        moves |= {said.saying: ("saying", Type.NUMBER) for said in self.said.values()}
        self.functions.parameters |= {variable: Label(*label) for variable, label in moves.items()}

    @property
    def trick(self) -> Expr:
        """Most rules read it, so it is kept up beside the table."""
        return self._trick

    def after(self, seat: Expr, steps: int = 1) -> Expr:
        players = self.shape.players
        moved = x.remainder(x.add(x.maximum(seat, ZERO), x.number(steps % players)), x.number(players))
        return x.if_(x.is_(seat, NOBODY), x.number(NOBODY), moved) if steps % players else seat

    def played_by(self, card: Expr) -> Expr:
        return self._seat_of("played_by", super().played_by, card)

    def holder(self, held: Expr) -> Expr:
        return self._seat_of("holder", super().holder, held)

    def _seat_of(self, name: str, seat: Callable[[Expr], Expr], held: Expr) -> Expr:
        cards = self.functions.parameter("cards", Type.CARDS, x.set_variable("", self.kitty.mask | held.mask))
        return self.functions.named(Label(name, Type.PLAYER), seat(cards), {cards: held})


class Outliner(Lowerer):
    """What is too dear to be a function is lowered in place, seat by seat, as ever."""

    def __init__(self, setup: Setup, fixed: Mapping[Expr, Expr], *, outlines: bool = True) -> None:
        super().__init__(setup)
        self.rules, self._fixed, self._outlines = Answers(self), fixed, False
        self._made: dict[Hashable, tuple[Expr | Function, ...] | None] = {}
        self.within: list[Label] = []
        self.labels: dict[Expr, Label] = {}  # of what was lowered in place
        assert isinstance(self.state, _State)  # The values that shape the game are plain constants.
        self.functions, self._outlines = self.state.functions, outlines

    def new_state(self, shape: Shape, names: dict[Key, str]) -> State:
        return _State(shape, names, self._fixed)

    def spend(self, span: object, amount: int = 1) -> None:
        """The rules were within the limit when they were proved."""

    def outlined(self, label: Label, scope: Scope, lower: Callable[[Scope], Terms]) -> Terms:
        if not self._outlines:
            return lower(scope)
        general, given = self._general(scope)
        if (label, general) not in self._made:
            self._made[label, general] = self._define(label, self._lowered(label, general, lower))
        if made := self._made[label, general]:
            return tuple(one if isinstance(one, Expr) else self.functions.call(one, given) for one in made)
        player, seats = scope.player, self.state.seats
        if player and player.op != "const":
            each = [self.outlined(label, scope._replace(player=x.number(seat)), lower) for seat in seats]
            return tuple(x.select(player, terms, terms[0]) for terms in zip(*each, strict=True))
        terms = self._lowered(label, scope, lower)
        self.labels.setdefault(terms[-1], label)
        return terms

    def _lowered(self, label: Label, scope: Scope, lower: Callable[[Scope], Terms]) -> Terms:
        self.within.append(label)
        with self.demands.gathered():
            terms = lower(scope)
        self.within.pop()
        return terms

    def _define(self, label: Label, terms: Terms) -> tuple[Expr | Function, ...] | None:
        if label.type is Type.PHASES:
            return None
        made: list[Expr | Function] = []
        for term, (ending, kind) in zip(terms, _PARTS.get(label.type, [("", label.type)]), strict=True):
            part = label._replace(name=label.name + ending, type=kind)
            # A constant set or number keeps its name. The flow needs to see any other constant.
            is_named = (
                term.kind != "bool" and label.type in (Type.CARDS, Type.NUMBER) and term.mask | term.low
            )
            if term.op == "const" and not is_named:
                made.append(term)
            elif term.op == "call" and (loop := self.functions[term]).loop and self._is_own(loop, label):
                loop.label = part
                made.append(loop)
            elif function := self.functions.define(part, term):
                made.append(function)
            else:
                return None
        return tuple(made)

    @staticmethod
    def _is_own(loop: Function, label: Label) -> bool:
        """A definition that is just a loop needs no function around it."""
        return loop.label.name == f"{loop.loop}_in_{label.name}" and not loop.parameters

    @cached_property
    def _usual(self) -> dict[str, Expr]:
        s = self.state
        return {"bid": s.offer, "trump": s.offer_trump, "card": s.card}

    def _parameter(self, name: str, kind: Type, value: Expr, most: int | None = None) -> Expr:
        """The same for all usual values of the kind, so that one function serves them."""
        s = self.state
        if value.kind == "set":
            like = x.set_variable("", s.kitty.mask | value.mask, single=most == 1)
        else:
            usual = {Type.SUIT: (0, NO_SUIT), Type.PLAYER: (NOBODY, s.seats[-1])}
            low, high = usual.get(kind, (0, most or 0))
            like = x.integer("", min(low, value.low), max(high, value.high))
        own = self._usual.get(name)
        is_own = own and own.low <= value.low and value.high <= own.high and not value.mask & ~own.mask
        return own if own and is_own else self.functions.parameter(name, kind, like)

    def _general(self, scope: Scope) -> tuple[Scope, dict[Expr, Expr]]:
        """The scope with a parameter for all that may differ from call to call, and what each stands for."""
        given, values = {}, []
        for name, value in sorted(scope.given, key=lambda pair: pair[0]):
            if name not in ("phase", "saying"):
                most = 1 if name == "card" else self.state.shape.all_points.high
                parameter = self._parameter(name, VALUES[name].type, value, most)
                given[parameter], value = value, parameter
            values.append((name, value))
        general = scope._replace(given=tuple(values))
        if scope.player:
            general = general._replace(player=self.functions.player)
            given[self.functions.player] = x.maximum(scope.player, ZERO)
        if scope.pool:
            general = general._replace(pool=(pool := self._parameter("among", Type.CARDS, scope.pool)))
            given[pool] = scope.pool
        return general, given

    def _value(self, key: Key, scope: Scope) -> Terms:
        plainly = super()._value
        if not scope.without and any(key is self.model.game_value(name) for name in GAME_VALUES):
            return plainly(key, Scope())
        let = next(let for let, holds in self.setup.in_force(self.model.values[key]) if holds.high)
        return self.outlined(Label(key.name, let.value.type, let), scope, lambda one: plainly(key, one))

    def _of(self, node: Node, player: Expr, scope: Scope) -> Terms:
        if player.op == "const" or not self._outlines:
            return super()._of(node, player, scope)
        his = self._for_player(node, x.maximum(player, ZERO), scope)
        return tuple(
            x.if_(x.is_(player, NOBODY), *pair) for pair in zip(NOTHING[node.type], his, strict=True)
        )

    def _term(self, node: Node, scope: Scope) -> Expr:
        loop, counted = _QUANTIFIERS.get(node.op), node.args[0] if node.args else node
        if (
            loop
            and counted.op == "count_players"
            and node.args[1].op == "constant"
            and not node.args[1].value
        ):
            holds = x.not_ if loop == "every" else x.and_
            return self.over_seats(scope, lambda his: holds(self._for(counted, his)), loop)
        if node.op in ("count_players", "sum_players") and self._outlines:
            amount = x.one_if if node.op == "count_players" else lambda term: term
            return self.over_seats(scope, lambda his: amount(self._for(node, his)))
        return super()._term(node, scope)

    def _for(self, count: Node, scope: Scope) -> Expr:
        assert scope.player
        return self._for_player(count.args[0], scope.player, scope)[0]

    def over_seats(self, scope: Scope, term: Callable[[Scope], Expr], loop: Loop = "sum") -> Expr:
        if self._outlines:
            general, given = self._general(scope._replace(player=ZERO))
            with self.demands.gathered():
                body = term(general)
            owner = self.within[-1].name if self.within else "count"
            label = Label(f"{loop}_in_{owner}", Type.NUMBER if loop == "sum" else Type.TRUTH)
            if body.op != "const" and (function := self.functions.define(label, body, loop)):
                return self.functions.call(function, given)
        return joined(loop, [term(scope._replace(player=x.number(seat))) for seat in self.state.seats])

    def built_in(self, node: Node, scope: Scope, operands: list[Expr]) -> Expr:
        name, plainly = node.op, super().built_in
        is_fixed = (
            operands
            and all(one.op == "const" for one in operands)
            and not FUNCTIONS.get(name, VALUES["kitty"]).needs
        )
        is_plain = is_fixed or (name == "trick_taker" and operands[0].op == "const")
        is_given = scope.value_of(name) and scope.without == scope.given_without
        if name not in _BUILT_IN or is_plain or is_given or not self._outlines:
            return plainly(node, scope, operands)
        if not operands:
            return self.outlined(Label(name, node.type), scope, lambda one: (plainly(node, one, []),))[0]
        if name in ("first", "last") and scope.pool:
            operands = [x.intersection(operands[0], scope.pool)]
        general, given = self._general(scope._replace(pool=None))
        is_one_card = name == "suit" and operands[0].high == 1
        parameters = [
            self._parameter(word, arg.type, value, 1 if is_one_card else None)
            for word, arg, value in zip(_BUILT_IN[name].split(), node.args, operands, strict=True)
        ]
        label = Label(
            {"cards": "cards_of", "suit": "suit_of" + "_card" * is_one_card}.get(name, name), node.type
        )
        (body,) = self._lowered(label, general, lambda one: (plainly(node, one, parameters),))
        return self.functions.named(label, body, given | dict(zip(parameters, operands, strict=True)))
