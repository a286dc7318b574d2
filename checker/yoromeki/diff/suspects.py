"""Finds every pair of deciding rules that may differ, and then a game or a proof for each."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from yoromeki.diff.aspects import Aspect, Identity, aspects_of
from yoromeki.diff.candidates import invariants
from yoromeki.diff.product import Pairing
from yoromeki.diff.sightings import Sighting, game_showing, in_lockstep
from yoromeki.diff.stops import troubles_of, with_troubles
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, apart, differ, holds_any, meet
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.ir.state import At
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import Record
from yoromeki.solve.search import Explorer, NoGame, Sought
from yoromeki.solve.solver import Clock, OutOfTime

# Once there is a difference the verdict is settled, and the slow search for more gets only this long.
_SECONDS_FOR_MORE = 15.0
_AUCTION = (At.REVIEW, At.BID)


class Suspect(NamedTuple):
    """A difference that the superset of positions allows."""

    identity: Identity
    aspect: Aspect
    part: Expr


class Shown(NamedTuple):
    sighting: Sighting
    record: Record


class Search:
    """Every position in which the two part ends up under `shown`, a refuted suspect, or what is left open.

    The first step at which a game goes differently is reached by steps that both took alike, so it is
    enough to ask about the games of `Pairing.lockstep`.
    """

    def __init__(self, pairing: Pairing, clock: Clock) -> None:
        self.pairing, self._clock = pairing, clock
        self._explorer = Explorer(pairing.lockstep, clock)
        self._has_invariants = False
        self.risky: set[Ask] = set()  # the askings that may be in trouble
        self.shown: dict[Identity, Shown] = {}
        self.unsettled: list[Suspect] = []
        self.unexamined = list(pairing.common_steps)

    def suspects(self) -> Iterator[Suspect]:
        for at in self.pairing.common_steps:
            with suppress(OutOfTime):
                yield from self._examine(at)

    def _examine(self, at: At) -> Iterator[Suspect]:
        pairing = self.pairing
        allowed = (pairing.driver.steps[at].guard, pairing.shadow_allows(at))
        parts = x.or_(differ(allowed[:1], allowed[1:]), x.and_(*allowed, pairing.parts(at)))
        troubles = [troubles_of(side, at) for side in pairing.sides]
        same_troubles = [one[1:] for one in troubles[0]] == [one[1:] for one in troubles[1]]
        if not same_troubles or parts is not FALSE or aspects_of(pairing, at):
            either = [*troubles[0], *troubles[1]]
            if self._explorer.sketch(at, x.or_(*(trouble for _, _, trouble in either))):
                self.risky |= {ask for ask, _, trouble in either if self._explorer.sketch(at, trouble)}
            aspects, calm = with_troubles(pairing, at, self.risky)
            for aspect in aspects:
                yield from self._split(aspect)
            # The aspects should account for all of it. If they do not, the two must not pass for the same.
            if self._explorer.sketch(
                at, calm, parts, x.not_(x.or_(*(holds_any(one.shows) for one in aspects)))
            ):
                return
        self.unexamined.remove(at)

    def _split(self, aspect: Aspect) -> Iterator[Suspect]:
        rest = aspect.shows
        while position := self._sketch(aspect.at, holds_any(rest)):
            found = list(aspect.split(position, swapped=self.pairing.swapped))
            assert found
            for identity, part in found:
                if position.of(meet(rest, part)):
                    yield Suspect(identity, aspect, part)
                rest = apart(rest, part)

    def _sketch(self, at: At, condition: Expr) -> Position | None:
        """Invariants are dear, so they wait until a position turns up that they may rule out."""
        position, system = self._explorer.sketch(at, condition), self.pairing.lockstep
        if not position or self._has_invariants:
            return position
        if at not in _AUCTION and set(system.lowerer.tallies.values()).isdisjoint(x.variables(condition)):
            return position
        self._explorer = Explorer(system, self._clock, invariants(self.pairing, self._clock))
        self._has_invariants = True
        return self._explorer.sketch(at, condition)

    def offer(self, identity: Identity, sighting: Sighting) -> bool:
        """Takes the sighting as the difference's game, if both sides' replays bear it out."""
        if identity not in self.shown and (real := in_lockstep(sighting)) and (record := game_showing(real)):
            self.shown[identity] = Shown(real, record)
        return identity in self.shown

    def pursue(self, suspect: Suspect, *, slowly: bool = False) -> bool:
        """Whether a game shows it. One that is neither shown nor refuted is noted as unsettled."""

        def accept(game: Game, position: Position) -> bool | None:
            sighting = Sighting(self.pairing, suspect.aspect, suspect.part, list(game.history), position)
            return self.offer(suspect.identity, sighting) or None

        if suspect.identity in self.shown:
            return True
        find = self._explorer.find_slowly if slowly else self._explorer.find_quickly
        sought = Sought(suspect.aspect.at, holds_any(suspect.part), accept)
        try:
            result = find(sought)
        except OutOfTime:
            result = NoGame.UNKNOWN
        if result is NoGame.UNKNOWN:
            self.unsettled.append(suspect)
        return result is True

    def settle_slowly(self, *, first_only: bool) -> None:
        """The suspects that guided play did not reach share the time that is left."""
        suspects, self.unsettled, budget = self.unsettled, [], self._clock
        for index, suspect in enumerate(suspects):
            if self.shown and first_only:
                return
            budget = Clock(_SECONDS_FOR_MORE, budget) if self.shown else budget
            self._explorer.clock = Clock(budget.left / min(3, len(suspects) - index), budget)
            self.pursue(suspect, slowly=True)
        self._explorer.clock = self._clock
