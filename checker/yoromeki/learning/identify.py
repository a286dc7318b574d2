"""Finds which options of a rule set another program plays by."""

from collections.abc import Sequence
from itertools import groupby

from yoromeki.conformance.program import Program
from yoromeki.conformance.replies import Failure
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.learning.evidence import Evidence, table_of
from yoromeki.learning.identification import Identification
from yoromeki.learning.knowledge import Knowledge
from yoromeki.learning.ordering import learned_order
from yoromeki.learning.search import Search
from yoromeki.learning.tables import MOST_FAULTS, all_open, find_tables, unusualness
from yoromeki.model.choices import Choice, setting_value
from yoromeki.model.definitions import Key
from yoromeki.model.load import Loaded

__all__ = ["Identification", "identify"]

Found = tuple[System, Knowledge]


def identify(loaded: Loaded, choice: Choice, program: Sequence[str], *, timeout: float) -> Identification:
    """What `choice` and the files fix is taken as given."""
    with Program(program, timeout, MOST_FAULTS) as running:
        evidence = Evidence(running)
        tables, order = find_tables(loaded, choice, evidence), None
        found, tried = _search(tables, evidence)
        first = [one for one in tables if table_of(one) == table_of(tables[0])]
        if not found and (order := learned_order(first[0], evidence)):
            found, tried = _search([System(order.loaded, one.choice) for one in first], evidence)
        found, contradictions = (found, None) if found else _nearest(tried)
    keys = all_open(loaded, choice).open
    untold = [key for key in keys if not _is_told(key, found)]
    system, knowledge = min(found, key=lambda one: unusualness(one[0]))
    plainest = System(system.loaded, system.setup.fixing(knowledge.plainest()))
    return Identification(plainest, untold, contradictions, evidence, order)


def _search(tables: list[System], evidence: Evidence) -> tuple[list[Found], list[Search]]:
    """What is known at each table that fits, and all the searches that were made."""
    found: list[Found] = []
    tried: list[Search] = []
    for _, seated in groupby(tables, lambda system: table_of(system)[:2]):
        decks = [list(systems) for _, systems in groupby(seated, table_of)]
        while decks:
            systems, fitting = decks.pop(0), list[Search]()
            searched = systems if evidence.answers("game") else systems[:1]
            for system in searched:
                tried.append(search := Search(system, evidence))
                fitting += [search] if search.fits(thoroughly=not found and not fitting) else []
            if not fitting:
                continue
            found += [(search.system, search.knowledge) for search in fitting]
            found += _alike(fitting[0], systems[len(searched) :])
            # The options may only describe what the program makes of a card that it has never heard of.
            if decks and evidence.knows(table_of(systems[0])[2] & ~table_of(decks[0][0])[2], systems[0]):
                found += _alike(fitting[0], [system for smaller in decks for system in smaller])
                break
    return found, tried


def _nearest(tried: list[Search]) -> tuple[list[Found], list[Failure] | None]:
    """With the answers against it."""
    nearest: list[tuple[Search, list[Failure]]] = []
    for search in (one for one in tried if table_of(one.system) == table_of(tried[0].system)):
        # Only a move that is refused shows the order of the phases.
        if not nearest or any(isinstance(one.got, dict) and one.got.get("illegal") for one in nearest[0][1]):
            nearest.append((search, search.nearest()))
    search, contradictions = min(nearest, key=lambda one: len(one[1]))
    return [(search.system, search.knowledge)], contradictions or None


def _alike(search: Search, systems: list[System]) -> list[Found]:
    """Those of the tables, which the answers cannot tell from this one, that allow its options."""
    alike = [(system, Knowledge(system)) for system in systems]
    same = (pair for pair in alike if pair[1].variables == search.knowledge.variables)
    return [
        (system, knowledge) for system, knowledge in same if knowledge.learn(x.and_(*search.knowledge.facts))
    ]


def _is_told(key: Key, found: list[Found]) -> bool:
    values = set()
    for system, knowledge in found:
        if key in system.setup.variables:
            values.add(knowledge.told().get(system.setup.variables[key]))
        else:
            is_option = key.kind == "option"
            choice = system.choice
            values.add(key in choice.options if is_option else setting_value(system.model, choice, key))
    return len(values) == 1 and None not in values
