"""Finds every pair of deciding rules that may differ, and then a game or a proof for each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from yoromeki.diff.aspects import Aspect, Identity, aspects_of
from yoromeki.diff.candidates import candidates
from yoromeki.diff.product import Product
from yoromeki.diff.sightings import Sighting, game_showing, in_lockstep
from yoromeki.diff.stops import troubles_of, with_troubles
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, apart, differ, holds_any, meet
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.runtime.records import Record
from yoromeki.solve.budget import Meter, OutOfTime
from yoromeki.solve.search import QUICK, Budget, Goal, NoGame, Reached, Search, in_turns


class Suspect(NamedTuple):
    """A difference that the invariants allow."""

    identity: Identity
    aspect: Aspect
    part: Expr


class Shown(NamedTuple):
    sighting: Sighting
    record: Record


class Inquiry:
    """Every position in which the two part ends up under `shown`, a refuted suspect, or what is left open.

    The first step at which a game goes differently is reached by steps that both took alike, so it is
    enough to ask about the games of `Product.lockstep`.
    """

    def __init__(self, product: Product, meter: Meter) -> None:
        self.product, self._meter = product, meter
        self._search = Search(product.lockstep, meter, product.lockstep_table)
        self._has_invariants = False
        self.risky: set[Ask] = set()  # the askings that may be in trouble
        self.shown: dict[Identity, Shown] = {}
        self.unsettled: dict[Suspect, None] = {}
        self.unexamined = list(product.common)

    def suspects(self) -> Iterator[Suspect]:
        for at in self.product.common:
            with suppress(OutOfTime):
                yield from self._examine(at)

    def _examine(self, at: Location) -> Iterator[Suspect]:
        product = self.product
        allowed = (product.driver.transitions[at].guard, product.shadow_allows(at))
        parts = x.or_(differ(allowed[:1], allowed[1:]), x.and_(*allowed, product.parts(at)))
        troubles = [troubles_of(side, at) for side in product.sides]
        same_troubles = [one[1:] for one in troubles[0]] == [one[1:] for one in troubles[1]]
        if not same_troubles or parts is not FALSE or aspects_of(product, at):
            either = [*troubles[0], *troubles[1]]
            if self._search.prover.allows(at, x.or_(*(trouble for _, _, trouble in either))):
                self.risky |= {ask for ask, _, trouble in either if self._search.prover.allows(at, trouble)}
            aspects, calm = with_troubles(product, at, self.risky)
            for aspect in aspects:
                yield from self._split(aspect)
            # The aspects should account for all of it. If they do not, the two must not pass for the same.
            rest = x.and_(calm, parts, x.not_(x.or_(*(holds_any(one.shows) for one in aspects))))
            if self._allows(at, rest, strengthening=True):
                return
        self.unexamined.remove(at)

    def _split(self, aspect: Aspect) -> Iterator[Suspect]:
        rest = aspect.shows
        while position := self._allows(aspect.at, holds_any(rest)):
            found = list(aspect.split(position, swapped=self.product.swapped))
            assert found
            for identity, part in found:
                if position.of(meet(rest, part)):
                    yield Suspect(identity, aspect, part)
                rest = apart(rest, part)

    def _allows(self, at: Location, condition: Expr, *, strengthening: bool = False) -> Position | None:
        """Invariants are dear, so they wait until a position turns up that they may rule out."""
        position, system = self._search.prover.allows(at, condition), self.product.lockstep
        if not position or self._has_invariants:
            return position
        counts = not set(system.lowerer.counters.values()).isdisjoint(x.variables(condition))
        if system.flow.is_contracted(at) and not counts and not strengthening:
            return position
        self._search.prover.strengthen(candidates(self.product))
        self._has_invariants = True
        return self._search.prover.allows(at, condition)

    def offer(self, identity: Identity, sighting: Sighting) -> bool:
        """Takes the sighting as the difference's game, if both sides' replays bear it out."""
        if identity not in self.shown and (real := in_lockstep(sighting)) and (record := game_showing(real)):
            self.shown[identity] = Shown(real, record)
        return identity in self.shown

    def pursue(self, suspect: Suspect, budget: Budget = QUICK) -> Reached | NoGame | None:
        """One that is neither shown nor refuted is noted as unsettled."""

        def accept(reached: Reached) -> bool:
            history = reached.game.history[: reached.steps]
            sighting = Sighting(self.product, *suspect[1:], history, reached.position)
            return self.offer(suspect.identity, sighting)

        if suspect.identity in self.shown:
            return None
        result = self._search.reach(Goal(suspect.aspect.at, holds_any(suspect.part), accept), budget)
        if result not in (NoGame.UNKNOWN, NoGame.EXHAUSTED):
            del self.unsettled[suspect]
        return result

    def pursue_each(self, suspects: Iterable[Suspect], *, first_only: bool) -> None:
        for suspect in suspects:
            self.unsettled[suspect] = None
            with suppress(OutOfTime):
                self.pursue(suspect)
            if first_only and self.shown:
                return
        in_turns([*self.unsettled], self.pursue, self._meter, lambda: self.shown)
