"""Finds which options of a rule set another program plays by."""

from collections.abc import Sequence
from itertools import groupby

from yoromeki.conformance.identifying.interview import Interview, table_of
from yoromeki.conformance.identifying.knowledge import Knowledge
from yoromeki.conformance.identifying.result import Identification
from yoromeki.conformance.identifying.search import Search
from yoromeki.conformance.identifying.tables import all_open, find_tables, unusualness
from yoromeki.conformance.program import Program
from yoromeki.conformance.replies import Failure
from yoromeki.core import expr as x
from yoromeki.core.program import Core
from yoromeki.model.choices import Choice, setting_value
from yoromeki.model.definitions import Key
from yoromeki.model.load import Loaded

__all__ = ["Identification", "identify"]

# A program may crash on each of the tables that are not its own.
_MOST_FAULTS = 40

Found = tuple[Core, Knowledge]


def identify(loaded: Loaded, choice: Choice, program: Sequence[str], *, timeout: float) -> Identification:
    """What `choice` and the files fix is taken as given."""
    with Program(program, timeout, _MOST_FAULTS) as running:
        interview = Interview(running)
        found, contradictions = _search(find_tables(loaded, choice, interview), interview)
    keys = all_open(loaded, choice).open
    untold = [key for key in keys if not _is_told(key, found)]
    core, knowledge = min(found, key=lambda one: unusualness(one[0]))
    plainest = Core(loaded, core.setup.fixing(knowledge.plainest()))
    return Identification(plainest, untold, contradictions, interview)


def _search(tables: list[Core], interview: Interview) -> tuple[list[Found], list[Failure] | None]:
    """What is known at each table that fits; or else at the nearest, with the answers against it."""
    found: list[Found] = []
    tried: list[Search] = []
    for _, seated in groupby(tables, lambda core: table_of(core)[:2]):
        decks = [list(cores) for _, cores in groupby(seated, table_of)]
        while decks:
            cores, fitting = decks.pop(0), list[Search]()
            searched = cores if interview.answers("game") else cores[:1]
            for core in searched:
                tried.append(search := Search(core, interview))
                fitting += [search] if search.fits(thoroughly=not found and not fitting) else []
            if not fitting:
                continue
            found += [(search.core, search.knowledge) for search in fitting]
            found += _alike(fitting[0], cores[len(searched) :])
            # The options may only describe what the program makes of a card that it has never heard of.
            if decks and interview.knows(table_of(cores[0])[2] & ~table_of(decks[0][0])[2], cores[0]):
                found += _alike(fitting[0], [core for smaller in decks for core in smaller])
                break
    if found:
        return found, None
    nearest: list[tuple[Search, list[Failure]]] = []
    for search in (one for one in tried if table_of(one.core) == table_of(tried[0].core)):
        # Only a move that is refused shows the order of the phases.
        if not nearest or any(isinstance(one.got, dict) and one.got.get("illegal") for one in nearest[0][1]):
            nearest.append((search, search.nearest()))
    search, contradictions = min(nearest, key=lambda one: len(one[1]))
    return [(search.core, search.knowledge)], contradictions or None


def _alike(search: Search, cores: list[Core]) -> list[Found]:
    """Those of the tables, which the answers cannot tell from this one, that allow its options."""
    alike = [(core, Knowledge(core)) for core in cores]
    return [
        (core, knowledge)
        for core, knowledge in alike
        if knowledge.variables == search.knowledge.variables
        and knowledge.learn(x.and_(*search.knowledge.facts))
    ]


def _is_told(key: Key, found: list[Found]) -> bool:
    values = set()
    for core, knowledge in found:
        if key in core.setup.variables:
            values.add(knowledge.told().get(core.setup.variables[key]))
        else:
            is_option = key.kind == "option"
            values.add(
                key in core.choice.options if is_option else setting_value(core.model, core.choice, key)
            )
    return len(values) == 1 and None not in values
