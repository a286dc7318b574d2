"""Seeded random play: how often each difference shows, and the games in which it does."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from random import Random

from yoromeki.diff.aspects import Identity
from yoromeki.diff.product import Product
from yoromeki.diff.sightings import Sighting
from yoromeki.diff.stops import with_troubles
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.random_play import random_game
from yoromeki.solve.budget import Meter, OutOfTime

GAMES_A_SIDE = 200
_KEPT = 3


@dataclass
class Sample:
    games: int = 0
    touched: Counter[Identity] = field(default_factory=Counter)
    # The earliest sightings of each: while the two still agreed, and after they had parted.
    before: dict[Identity, list[Sighting]] = field(default_factory=dict)
    after: dict[Identity, list[Sighting]] = field(default_factory=dict)

    @staticmethod
    def of(
        products: list[Product], risky: Collection[Ask], meter: Meter, *, parted: bool = False
    ) -> "Sample":
        """Games of each product's driver. `parted` says that none of them is a game of the shadow's."""
        sample = Sample()
        try:
            for product in sorted(products, key=lambda one: one.swapped):
                sample._play(product, risky, meter, parted=parted)
        except OutOfTime:
            # The games are still real, but a share of however many there was time for would not repeat.
            return Sample(before=sample.before)
        return sample

    def share(self, identity: Identity) -> float | None:
        return self.touched[identity] / self.games if self.games else None

    def _play(self, product: Product, risky: Collection[Ask], meter: Meter, *, parted: bool) -> None:
        watcher, rng = _Watcher(product, risky), Random(int(product.swapped))
        table = Table(product.following, lambda check: check.ask in risky)
        for _ in range(GAMES_A_SIDE):
            meter.check()
            touching = {}
            for identity, sighting, late in watcher.sightings(random_game(table, rng, within=watcher.within)):
                kept = (self.after if parted or late else self.before).setdefault(identity, [])
                kept[:] = sorted([*kept, sighting], key=lambda one: len(one.history))[:_KEPT]
                if _was_made(sighting):
                    touching[identity] = 1
            self.touched.update(touching)
            self.games += 1


def _was_made(sighting: Sighting) -> bool:
    """A move that only one side allows touches a game when somebody makes it."""
    value = sighting.position.of
    if not value(sighting.aspect.made):
        return False
    return sighting.part.kind != "set" or bool(value(sighting.part) & value(sighting.product.state.card))


class _Watcher:
    def __init__(self, product: Product, risky: Collection[Ask]) -> None:
        self._product = product
        steps = {at: with_troubles(product, at, risky)[0] for at in product.common}
        self._aspects = {at: aspects for at, aspects in steps.items() if aspects}
        sides = product.sides
        self._calm = {at: x.and_(*(one.shared(one.transitions[at].calm) for one in sides)) for at in steps}
        self._parting = {at: x.or_(x.not_(product.shadow_allows(at)), product.parts(at)) for at in steps}
        after = product.driver.flow.graph.after
        # A game goes on only as long as something may still differ.
        self.within = {at for at in after if not after[at].union([at]).isdisjoint(self._aspects)}

    def sightings(self, game: Game) -> Iterator[tuple[Identity, Sighting, bool]]:
        """Each comes with whether the two had parted before it."""
        parted = False
        visits = game.steps if game.troubles else game.history
        for index, (step, position) in enumerate(visits):
            stopped, parts = index == len(game.history), False
            for aspect in self._aspects.get(step.at, ()):
                in_trouble = any(voice.trouble for voice in aspect.voices)
                if (stopped and not in_trouble) or not position.of(aspect.shows):
                    continue
                if in_trouble or position.of(self._calm[step.at]):
                    for identity, part in aspect.split(position, swapped=self._product.swapped):
                        sighting = Sighting(self._product, aspect, part, visits[:index], position)
                        yield identity, sighting, parted
                parts = parts or in_trouble or bool(position.of(self._parting[step.at]))
            parted = parted or parts
