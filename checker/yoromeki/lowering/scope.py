"""Where an expression is read, and which questions reading it asks."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.model.definitions import Key

T = TypeVar("T")


class Scope(NamedTuple):
    player: Expr | None = None
    given: tuple[tuple[str, Expr], ...] = ()  # built-in values that are not read from the state
    without: frozenset[Key] = frozenset()
    pool: Expr | None = None  # what `highest`, `first` and the like pick among

    def giving(self, **values: Expr) -> "Scope":
        return self._replace(given=tuple({**dict(self.given), **values}.items()))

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
