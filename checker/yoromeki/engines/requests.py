"""How an engine answers a request about one position: it fills a state, and asks its own rules.

The proof covers only positions that a game reaches. Whether the rules fail on another is worked out from a
circuit: the plain lowering of their troubles, as rows of numbers that the driver evaluates.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from yoromeki.engines import specialise
from yoromeki.engines.forms import Forms
from yoromeki.engines.outlining import Outliner
from yoromeki.engines.routines import Routine, Write
from yoromeki.flow.flow import Flow
from yoromeki.flow.queries import Input, Queries
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import EMPTY, FALSE, Expr
from yoromeki.lowering.scope import Scope
from yoromeki.report.wording import headline
from yoromeki.runtime.troubles import Trouble

# The drivers number them alike. A truth is 0 or 1, so `and` and `or` serve sets too.
GATES = "const given if and or equal less add subtract multiply divide count highest lowest".split()
_HALF = 28  # A constant is two numbers, since TypeScript's cannot hold every set.

Row = tuple[int, int, int, int]


class Failure(NamedTuple):
    check: int
    kind: str
    message: str


class Request(NamedTuple):
    """Its circuit ends in whether a named suit is missing, a failure or -1, and cards to leave out."""

    ask: str
    inputs: Sequence[Input]
    circuit: list[Row]
    fill: Routine
    answer: Routine


def circuit(roots: Sequence[Expr], variables: Sequence[Expr]) -> list[Row]:
    """Each row is a gate and the earlier rows that it reads. The last ones are the roots."""
    rows: dict[Row, int] = {}
    places: dict[Expr, int] = {}

    def gate(name: str, *args: int) -> int:
        first, second, third, *_ = (*args, 0, 0, 0)
        return rows.setdefault((GATES.index(name), first, second, third), len(rows))

    def constant(value: int) -> int:
        return gate("const", *divmod(value, 1 << _HALF))

    def lowered(expr: Expr, args: list[int]) -> int:
        match expr.op:
            case "const":
                return constant(expr.value)
            case "var":
                return gate("given", variables.index(expr))
            case "and" | "intersection" | "or" | "union":
                for other in args[1:]:
                    args[0] = gate("and" if expr.op in ("and", "intersection") else "or", args[0], other)
                return args[0]
            case "not":
                return gate("equal", args[0], constant(0))
            case "some":
                return gate("less", constant(0), args[0])
            case "several":
                return gate("less", constant(1), gate("count", *args))
            case "minus":
                return gate("subtract", args[0], gate("and", *args))
            case "remainder":
                return gate("subtract", args[0], gate("multiply", args[1], gate("divide", *args)))
            case "minimum" | "maximum":
                return gate("if", gate("less", *args), *(args if expr.op == "minimum" else args[::-1]))
        return gate(expr.op, *args)

    for expr in x.walk(roots):
        places[expr] = lowered(expr, [places[arg] for arg in expr.args])
    return [*rows, *((GATES.index("or"), places[root], places[root], 0) for root in roots)]


class _OfAState(Queries):
    """The hand in question is put in its seat, so the game's own functions serve."""

    def scope(self, ask: str) -> Scope:
        scope = super().scope(ask)
        return scope._replace(given=()) if scope.value_of("hand") else scope

    def blocked(self) -> Expr:
        return EMPTY


class Requests:
    def __init__(self, plain: System, lowerer: Outliner, flow: Flow, language: str) -> None:
        self._plain, self._state, self._language = plain, lowerer.state, language
        queries = _OfAState(lowerer, flow)
        self.outputs = {ask: queries.outputs(ask) for ask in queries.questions}
        self.failures: list[Failure] = []
        failure = self._failure(plain.flow.asking("bid").checks)
        self.bid_variables = x.variables(failure)
        self.bid_circuit = circuit([failure], self.bid_variables)

    def _failure(self, checks: Iterable[Check]) -> Expr:
        """The first trouble that shows, as an index of `failures`, or -1."""
        cases = []
        for place, (ask, when) in enumerate(checks):
            for kind, shows in ask.troubles.items():
                if x.and_(when, shows) is not FALSE:
                    cases.append((x.and_(when, shows), x.number(len(self.failures))))
                    message = headline(Trouble(kind, ask, (), Position({}))).say(self._language)
                    self.failures.append(Failure(place, kind, message))
        return specialise.first_of(cases, x.number(-1))

    def request(self, ask: str, kept: set[Expr], forms: Forms) -> Request:
        s, queries = self._state, self._plain.queries
        query = queries[ask]
        variables = [one.variable for one in query.inputs]
        given = {one: forms.given(one, place) for place, one in enumerate(variables)}
        values = {one: value for one, value in given.items() if one in kept}
        if s.table[0] in given:
            values[s.trick] = x.union(*(given[card] for card in s.table))
        writes = [Write(*pair) for pair in values.items()]
        if s.hand in given:
            writes.append(
                Write(forms.item(tuple(s.hands), given.get(s.turn, s.initial[s.turn])), given[s.hand])
            )
        own = (queries.points, queries.uncounted, queries.left)
        reading = x.Substitution({one: given.get(one, x.ZERO) for one in own}).apply
        blocked = queries.blocked() if ask == "legal" else EMPTY
        return Request(
            ask,
            query.inputs,
            circuit([query.lacks_named_suit, self._failure(query.checks), blocked], variables),
            Routine(f"fill_{ask}", ["state", "given"], "nothing", writes=writes),
            Routine(f"ask_{ask}", ["state", "given"], "values", [*map(reading, self.outputs[ask])]),
        )
