"""Makes the independent parts of a long job: in place, or with an executor's help. The result is the same."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from yoromeki.diagnostics import Source
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.model.choices import Choice
from yoromeki.model.load import load_lineage

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
Parts = Callable[[System], Sequence[Iterable[T]]]  # lazy ones, from a function that can be pickled

_GLANCE = 0.05  # seconds. Not every Ctrl-C wakes a thread that waits.


def _portable(system: System) -> tuple[list[Source], list[int], dict[int, int]]:
    """The texts that were loaded, and the choice. A key is equal only to itself, so it goes by its place."""
    model, choice = system.model, system.choice
    options = [place for place, key in enumerate(model.options) if key in choice.options]
    settings = {[*model.settings].index(key): value for key, value in choice.settings.items()}
    return [one.source for one in model.lineage], options, settings


@deep()
def _make(parts: Parts[T], index: int, texts: list[Source], on: list[int], values: dict[int, int]) -> list[T]:
    loaded = load_lineage(texts)
    options, settings = [*loaded.model.options], [*loaded.model.settings]
    choice = Choice(frozenset(options[one] for one in on), {settings[one]: values[one] for one in values})
    return list(parts(System(loaded, choice))[index])


@contextmanager
def made(
    parts: Parts[T], system: System, executor: "Executor | None", *, keep: int = 1
) -> Iterator[Iterator[T]]:
    """The items of all the parts, in order. The executor gets all but the first `keep` parts at once."""
    # A system for each, as in a worker, so that nothing that was asked before can change a byte.
    count = len(parts(system))
    lazy = [parts(System(system.loaded, system.choice))[index] for index in range(count)]
    futures: dict[int, Future[list[T]]] = {}
    if executor:
        with suppress(RuntimeError, OSError):  # it is broken, or cannot start
            for index in range(keep, count):
                futures[index] = executor.submit(partial(_make, parts, index, *_portable(system)))
    try:
        yield (item for index in range(count) for item in _part(index, lazy, futures))
    finally:
        for future in futures.values():
            future.cancel()


def _part(index: int, lazy: list[Iterable[T]], futures: dict[int, "Future[list[T]]"]) -> Iterable[T]:
    """The caller makes what no worker has begun, and what one failed at. So an error is raised here too."""
    if not (future := futures.get(index)) or future.cancel():
        return lazy[index]
    for later in reversed(futures):
        if not future.done() and futures[later].cancel():
            lazy[later] = list(lazy[later])
    while not future.done():
        with suppress(Exception):
            future.result(_GLANCE)
    return lazy[index] if future.cancelled() or future.exception() else future.result()
