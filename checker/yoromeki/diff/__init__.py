"""Proves two rule sets the same, or shows each way in which they differ."""

from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import replace

from yoromeki.diagnostics import InputError
from yoromeki.diff.aspects import Identity
from yoromeki.diff.beyond import Onlooker
from yoromeki.diff.comparison import Comparison, Difference, Unsettled
from yoromeki.diff.describing import described, value_difference
from yoromeki.diff.product import Product
from yoromeki.diff.shares import Sample
from yoromeki.diff.sightings import is_real
from yoromeki.diff.suspects import Inquiry
from yoromeki.flow.system import System
from yoromeki.model.definitions import Node
from yoromeki.model.vocabulary import GAME_VALUES, QUESTIONS
from yoromeki.solve.budget import Meter, OutOfTime

__all__ = ["Comparison", "Difference", "compare"]

# No game can be dealt for both unless they agree on these.
_DEALING = ("players", "hand_size", "deck")


def compare(a: System, b: System, seconds: float, *, quick: bool = False) -> Comparison:
    """`quick` is for the verdict alone: it stops at the first difference, and plays no random games."""
    meter, (a, b) = Meter(seconds), _asking_alike(a, b)
    swapped = _range_of_bids(a) < _range_of_bids(b)
    if unlike := [name for name in _DEALING if a.lowerer.game_value(name) != b.lowerer.game_value(name)]:
        sample = Sample.of([] if quick else _at_each_table(a, b), (), meter, parted=True)
        differences = [value_difference(name, a, b) for name in unlike]
        return Comparison(a, b, differences, _beyond(sample, (), a, b, meter), [], sample.games)

    inquiry, sample = Inquiry(Product(a, b, swapped=swapped), meter), Sample()
    suspects = inquiry.suspects() if quick else list(inquiry.suspects())
    if suspects and not quick:
        sample = Sample.of([inquiry.product, Product(a, b, swapped=not swapped)], inquiry.risky, meter)
        for identity, sightings in sample.before.items():
            any(inquiry.offer(identity, sighting) for sighting in sightings)
    inquiry.pursue_each(suspects, first_only=quick)
    if not inquiry.shown:
        return Comparison(a, b, [], [], _left_open(inquiry), 0)
    shown = (described(key, *found, sample.share(key)) for key, found in inquiry.shown.items())
    differences = _commonest_first(shown)
    left = [] if quick else _left_open(inquiry)
    return Comparison(a, b, differences, _beyond(sample, inquiry.shown, a, b, meter), left, sample.games)


def _asking_alike(*systems: System) -> list[System]:
    """A question that only one of them asks is put to both, so that both have its steps and variables."""
    extras = [name for name, one in QUESTIONS.items() if one.is_unasked]
    hearing = [name for name in extras if any(one.lowerer.rules.hears(name) for one in systems)]
    return [System(one.loaded, one.choice, hearing=hearing) if hearing else one for one in systems]


def _range_of_bids(system: System) -> tuple[bool, int]:
    """The side with the greater drives the proof, since its variables can spell the other's bids too."""
    return system.state.shape.has_bids, system.state.offer.high


def _left_open(inquiry: Inquiry) -> list[Unsettled]:
    suspects = dict.fromkeys(one.identity for one in inquiry.unsettled if one.identity not in inquiry.shown)
    phases = inquiry.product.driver.flow.phase_at
    steps = [Unsettled(one) for at in inquiry.unexamined for one in phases[at].questions[at] or ("phases",)]
    return [*(Unsettled(one.question, one.rules) for one in suspects), *dict.fromkeys(steps)]


def _commonest_first(differences: Iterable[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda one: (-(one.share or 0), one.place_in_play, one.rules))


def _beyond(
    sample: Sample, reported: Container[Identity], a: System, b: System, meter: Meter
) -> list[Difference]:
    """What random play met only where the two had parted already, in positions that both can have."""
    onlookers, found = {True: Onlooker(a, meter), False: Onlooker(b, meter)}, []
    with suppress(OutOfTime):
        for identity, sightings in sample.after.items():
            real = filter(is_real, sightings if identity not in reported and sample.touched[identity] else ())
            if sighting := next((one for one in real if onlookers[one.product.swapped].can_have(one)), None):
                found.append(described(identity, sighting, None, sample.share(identity)))
    return _commonest_first(found)


def _at_each_table(a: System, b: System) -> list[Product]:
    """Each one's own games, with the other's rules looking on."""
    products = []
    # A rule may make no sense with the other's players: it may divide by zero.
    with suppress(InputError):
        products.append(Product(a, _dealt_as(b, a)))
    with suppress(InputError):
        products.append(Product(_dealt_as(a, b), b, swapped=True))
    return products


def _dealt_as(system: System, other: System) -> System:
    """The same rules, for the other's players and cards."""
    lets = []
    for name in _DEALING:
        let = system.lowerer.game_let(name)
        theirs = other.lowerer.game_value(name)[0].value
        value = Node("constant", GAME_VALUES[name], let.value.span, value=theirs)
        lets.append(replace(let, value=value, option=None, replaces=False))
    kept = [let for let in system.model.lets if all(let.key is not one.key for one in lets)]
    return System(
        system.loaded._replace(model=replace(system.model, lets=(*kept, *lets))),
        system.choice,
        hearing=system.setup.hearing,
    )
