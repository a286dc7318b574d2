"""Where an expression is read, and which questions reading it asks."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from yoromeki.diagnostics import Span
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Terms
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.ir.state import State
from yoromeki.lowering.setup import Setup
from yoromeki.model.definitions import Key, Node

T = TypeVar("T")
_RECALLED = "void_deal bid_strength sits_out auction_over all_pass first_leader direction play_over".split()


class Recall(NamedTuple):
    """How to read a question that the game has asked already."""

    view: "View"
    answer: Expr | None = None  # where the state still shows it


@dataclass(frozen=True, eq=False)
class View:
    """The point of the game from which rules are read."""

    recalls: Mapping[str, Recall] = field(default_factory=dict)  # by question
    # Built-in values whose variables a later move has written over.
    values: Mapping[str, Callable[[], Expr]] = field(default_factory=dict)
    earlier: Callable[[Expr], Expr] | None = None  # for a point in the past: each variable as it was then

    def read(self, term: Expr) -> Expr:
        if not self.earlier:
            return term
        return x.Substitution({one: self.earlier(one) for one in x.variables(term)}).apply(term)

    def recalling(
        self,
        questions: Iterable[str],
        earlier: Callable[[Expr], Expr],
        answer: Expr | None = None,
        within: "View | None" = None,
    ) -> "View":
        """A later point, at which these questions read as they did at this one, or `within` another."""
        recall = Recall(replace(within or self, earlier=earlier), answer)
        return replace(self, recalls={**self.recalls, **dict.fromkeys(questions, recall)})


def any_view(state: State) -> View:
    """Nothing of the past is known to equal the present here, so a term's bounds hold from every view."""

    def apart(label: str) -> Callable[[Expr], Expr]:
        return lambda one: x.renamed(one, f"{one.name} at {label}")

    standing = {"standing_bidder": state.napoleon, "standing_bid": state.bid, "standing_trump": state.trump}
    view = View(values={name: partial(apart("auction"), one) for name, one in standing.items()})
    for question in _RECALLED:
        view = view.recalling([question], apart(question))
    return view


class Scope(NamedTuple):
    player: Expr | None = None
    view: View = View()
    given: tuple[tuple[str, Expr], ...] = ()  # built-in values that are not read from the state
    without: frozenset[Key] = frozenset()
    given_without: frozenset[Key] = frozenset()  # under which the given values hold
    muted: frozenset[Key] = frozenset()  # left out here and now, to explain an answer; the past keeps them
    supposed: tuple[tuple[Node, Terms], ...] = ()  # for a score table: a value, or one for each seat
    pool: Expr | None = None  # what `highest`, `first` and the like pick among

    def giving(self, **values: Expr) -> "Scope":
        return self._replace(given=tuple({**dict(self.given), **values}.items()), given_without=self.without)

    def muting(self, rule: Key) -> "Scope":
        return self._replace(muted=frozenset({rule}))

    def value_of(self, name: str) -> Expr | None:
        return next((value for given, value in self.given if given == name), None)


class Demands:
    """A question is asked only when its answer is needed, so each is noted with the condition of that."""

    def __init__(self) -> None:
        self._open: dict[Ask, Expr] = {}
        self._remembered: dict[Hashable, tuple[Any, dict[Ask, Expr]]] = {}

    def add(self, asks: dict[Ask, Expr], condition: Expr = TRUE) -> None:
        for ask, when in asks.items():
            self._open[ask] = x.or_(self._open.get(ask, FALSE), x.and_(condition, when))

    @contextmanager
    def gathered(self) -> Iterator[dict[Ask, Expr]]:
        """What is asked inside, each question after those that it reads."""
        outer, self._open = self._open, {}
        try:
            yield self._open
        finally:
            self._open = outer

    @contextmanager
    def when(self, condition: Expr) -> Iterator[None]:
        with self.gathered() as inner:
            yield
        self.add(inner, condition)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._remembered:
            with self.gathered() as inner:
                self._remembered[key] = (compute(), inner)
        result: T
        result, asks = self._remembered[key]
        self.add(asks)
        return result


class Reader(Protocol):
    """The lowerer, as the parts that it calls see it. Expressions read rules, and rules read expressions."""

    setup: Setup
    demands: Demands

    @property
    def state(self) -> State: ...

    @property
    def deck(self) -> Expr: ...

    def worth_of(self, held: Expr, scope: Scope) -> Expr: ...

    def over_seats(self, scope: Scope, term: Callable[[Scope], Expr]) -> Expr: ...

    def spend(self, span: Span, amount: int = 1) -> None: ...

    def terms(self, node: Node, scope: Scope) -> Terms: ...

    def one(self, node: Node | None, scope: Scope) -> Expr: ...
