"""Proves two rule sets the same, or shows each way in which they differ."""

from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import replace

from yoromeki.diagnostics import InputError
from yoromeki.diff.aspects import QUESTIONS_AT, Identity
from yoromeki.diff.comparison import Comparison, Difference, Unsettled
from yoromeki.diff.describing import described, value_difference
from yoromeki.diff.product import Pairing, game_let
from yoromeki.diff.shares import Sample
from yoromeki.diff.sightings import is_real
from yoromeki.diff.suspects import Search
from yoromeki.flow.system import System
from yoromeki.ir.state import At
from yoromeki.model.definitions import Node
from yoromeki.model.vocabulary import GAME_VALUES, Phase
from yoromeki.solve.solver import Clock

__all__ = ["Comparison", "Difference", "compare"]

# No game can be dealt for both unless they agree on these.
_DEALING = ("players", "hand_size", "deck")


def compare(a: System, b: System, seconds: float, *, quick: bool = False) -> Comparison:
    """`quick` is for the verdict alone: it stops at the first difference, and plays no random games."""
    clock = Clock(seconds)
    swapped = _range_of_bids(a) < _range_of_bids(b)
    if unlike := [name for name in _DEALING if a.lowerer.game_value(name) != b.lowerer.game_value(name)]:
        sample = Sample.of([] if quick else _at_each_table(a, b), (), clock, parted=True)
        differences = [value_difference(name, a, b) for name in unlike]
        return Comparison(a, b, differences, _beyond(sample, ()), [], sample.games)

    search, sample = Search(Pairing(a, b, swapped=swapped), clock), Sample()
    if quick:
        any(search.pursue(suspect) for suspect in search.suspects())
    elif suspects := list(search.suspects()):
        sample = Sample.of([search.pairing, Pairing(a, b, swapped=not swapped)], search.risky, clock)
        for identity, sightings in sample.before.items():
            any(search.offer(identity, sighting) for sighting in sightings)
        for suspect in suspects:
            search.pursue(suspect)
    search.settle_slowly(first_only=quick)
    if not search.shown:
        return Comparison(a, b, [], [], _left_open(search), 0)
    differences = _commonest_first(
        described(identity, sighting, record, sample.share(identity))
        for identity, (sighting, record) in search.shown.items()
    )
    left = [] if quick else _left_open(search)
    return Comparison(a, b, differences, _beyond(sample, search.shown), left, sample.games)


def _range_of_bids(system: System) -> tuple[bool, int]:
    """The side with the greater drives the proof, since its variables can spell the other's bids too."""
    return Phase.AUCTION in system.state.shape.phases, system.steps[At.BID].parameters[0].variable.high


def _left_open(search: Search) -> list[Unsettled]:
    suspects = dict.fromkeys(one.identity for one in search.unsettled if one.identity not in search.shown)
    steps = [Unsettled(question) for at in search.unexamined for question in QUESTIONS_AT[at]]
    return [*(Unsettled(one.question, one.rules) for one in suspects), *dict.fromkeys(steps)]


def _commonest_first(differences: Iterable[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda one: (-(one.share or 0), one.place_in_play, one.rules))


def _beyond(sample: Sample, reported: Container[Identity]) -> list[Difference]:
    """What random play met only where the two had parted already."""
    found = [
        described(identity, sighting, None, sample.share(identity))
        for identity, sightings in sample.after.items()
        if identity not in reported
        and sample.touched[identity]
        and (sighting := next(filter(is_real, sightings), None))
    ]
    return _commonest_first(found)


def _at_each_table(a: System, b: System) -> list[Pairing]:
    """Each one's own games, with the other's rules looking on."""
    pairings = []
    # A rule may make no sense with the other's players: it may divide by zero.
    with suppress(InputError):
        pairings.append(Pairing(a, _dealt_as(b, a)))
    with suppress(InputError):
        pairings.append(Pairing(_dealt_as(a, b), b, swapped=True))
    return pairings


def _dealt_as(system: System, other: System) -> System:
    """The same rules, for the other's players and cards."""
    lets = []
    for name in _DEALING:
        let = game_let(system, name)
        value = Node(
            "constant", GAME_VALUES[name], let.value.span, value=other.lowerer.game_value(name)[0].value
        )
        lets.append(replace(let, value=value, option=None, replaces=False))
    kept = [let for let in system.model.lets if all(let.key is not one.key for one in lets)]
    return System(system.loaded._replace(model=replace(system.model, lets=(*kept, *lets))), system.choice)
