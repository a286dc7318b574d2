"""The functions that an engine's rules are cut into, and the expressions that call them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Definition, Key
from yoromeki.model.vocabulary import Type

Loop = Literal["", "any", "every", "sum"]

# A value that two functions read is worked out twice, which a chain of definitions would make exponential.
_MOST_WORK = 20_000
_DEEPEST = 100  # calls. Python's stack is short.


class Label(NamedTuple):
    name: str
    type: Type
    definition: Definition | None = None
    question: Key | None = None
    is_answer: bool = False  # of a rule, as against its condition


@dataclass(eq=False)
class Function:
    """With a `loop`, the body is worked out for each seat in turn."""

    label: Label
    parameters: tuple[Expr, ...]
    reads: tuple[Expr, ...]  # of the state
    body: Expr
    loop: Loop
    work: int
    depth: int
    notes: list[Definition] = field(default_factory=list)  # the rules that bear on it

    @property
    def is_constant(self) -> bool:
        return self.body.op == "const"


class Functions:
    """A call's arguments end with all the state that it reads, so that substitution sees through it."""

    def __init__(self, players: int, fixed: Mapping[Expr, Expr]) -> None:
        """`fixed` is the variables that never change, with their values."""
        self._players, self._fixing = players, x.Substitution(fixed).apply
        self._by_symbol: dict[Expr, Function] = {}
        self._symbols: dict[Function, Expr] = {}
        self._known: dict[tuple[Label, Expr, Loop], Function] = {}
        self.parameters: dict[Expr, Label] = {}  # every other variable is of the state
        self.player = self.parameter("player", Type.PLAYER, x.integer("player", 0, players - 1))

    def parameter(self, name: str, kind: Type, like: Expr) -> Expr:
        variable = x.renamed(like, f"given {name}")
        self.parameters[variable] = Label(name, kind)
        return variable

    def define(self, label: Label, body: Expr, loop: Loop = "") -> Function | None:
        """None if it is too dear to be called wherever it is needed."""
        body = self._fixing(body)
        if (label, body, loop) not in self._known:
            nodes = list(x.walk([body]))
            callees = [self[one] for one in nodes if one.op == "call"]
            work = (len(nodes) + sum(one.work for one in callees)) * (self._players if loop else 1)
            depth = 1 + max((one.depth for one in callees), default=0)
            if work > _MOST_WORK or depth > _DEEPEST:
                return None
            free = [one for one in nodes if one.op == "var" and not (loop and one is self.player)]
            parameters = tuple(one for one in self.parameters if one in free)
            reads = tuple(one for one in free if one not in self.parameters)
            function = self._known[label, body, loop] = Function(
                label, parameters, reads, body, loop, work, depth
            )
            times = self._players if loop == "sum" else 1
            bounds = (times * body.low, times * body.high, body.mask)
            symbol = self._symbols[function] = x.function(
                f"function {len(self._symbols)}", body.kind, *bounds
            )
            self._by_symbol[symbol] = function
        return self._known[label, body, loop]

    def call(self, function: Function, given: Mapping[Expr, Expr] = {}) -> Expr:
        arguments = (given.get(one, one) for one in function.parameters)
        return x.call(self._symbols[function], *arguments, *function.reads)

    def named(self, label: Label, body: Expr, given: Mapping[Expr, Expr] = {}) -> Expr:
        """The body as a call, if it can be one."""
        function = self.define(label, body)
        return self.call(function, given) if function else x.Substitution(given).apply(body)

    def __getitem__(self, call: Expr) -> Function:
        return self._by_symbol[call.args[0]]

    def arguments(self, call: Expr) -> tuple[Expr, ...]:
        return call.args[1 : 1 + len(self[call].parameters)]

    def opened(self, expr: Expr, about: Collection[Expr] = ()) -> Expr:
        """With its body for each call that is about these variables, or that reads another state."""
        done: dict[Expr, Expr] = {}
        for one in x.walk([expr]):
            args = tuple([done[arg] for arg in one.args])
            done[one] = new = one if args == one.args else x.BUILDERS[one.op](*args)
            if one.op == "call":
                function, arguments = self[new], self.arguments(new)
                is_about = about and not set(about).isdisjoint(x.variables(*arguments))
                if is_about or new.args[1 + len(arguments) :] != function.reads:
                    done[one] = self.opened(self._body(function, new.args[1:]), about)
        return done[expr]

    def _body(self, function: Function, args: Sequence[Expr]) -> Expr:
        given = dict(zip((*function.parameters, *function.reads), args, strict=True))
        if not function.loop:
            return x.Substitution(given).apply(function.body)
        seats = (given | {self.player: x.number(seat)} for seat in range(self._players))
        return joined(function.loop, [x.Substitution(one).apply(function.body) for one in seats])


def joined(loop: Loop, terms: Sequence[Expr]) -> Expr:
    return x.total(terms) if loop == "sum" else (x.or_ if loop == "any" else x.and_)(*terms)
