"""Abstract counterexamples for one goal, each with how many attempts it is worth."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from yoromeki.cards import each_card
from yoromeki.flow.history import Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.solve import bmc, soft
from yoromeki.solve.concretiser import Holds, Sketch
from yoromeki.solve.prover import Prover
from yoromeki.solve.solver import Solution, Solver

_CHOICES = 3
_WHOLE_DEALS = 3
_ATTEMPTS = 8


def scene_of(system: System, position: Position, read: Sequence[Expr]) -> Values:
    """What a condition reads, and who plays which part."""
    s = system.state
    cast = [
        s.turn,
        s.napoleon,
        s.trump,
        s.bids_made,
        s.adjutant,
        s.discarded_points,
        s.trick_number,
        s.leader,
    ]
    cast += [s.backward, s.named_suit, *s.table, *s.declared_flags, *s.declared_now.values()]
    cast += [*s.first_copies.values(), *(one.codes[0] for one in s.said.values() if not one.codes[1:])]
    scene = {one: position.of(one) for one in (*read, *cast, *system.setup.variables.values())}
    return scene | {s.hand: position.of(s.hand_on_turn)}


class Sketches:
    """`is_refuted` once z3 has proved that there is none."""

    def __init__(
        self,
        prover: Prover,
        at: Location,
        condition: Expr,
        wishes: Sequence[Expr],
        local: Callable[[Expr], Expr],
        holds: Holds,
    ) -> None:
        self._prover, self._system, self._state = prover, prover.system, prover.system.state
        self._at, self._condition, self._wishes, self._holds = at, condition, wishes, holds
        self._read = x.variables(local(condition))
        s, flow = self._state, self._system.flow
        zones = (*s.dealt, s.kitty, *s.hands, s.discards, s.played)
        self._places = [one for one in zones if one in self._read]
        self._in_play = s.trick_number not in flow.graph.settled(at)
        self.is_refuted = False

    def _refute(self, solver: Solver, *conditions: Expr) -> None:
        self._prover.refuted(self._at, solver, *conditions)
        self.is_refuted = True

    def plainest(self) -> Iterator[tuple[Sketch, int]]:
        solver, needed = self._prover.with_recent(self._at), [self._condition, self._bearing]
        # A trick can be staged at many points of a game. Anything else gets its attempts in one go.
        is_staged = self._in_play and self._at != self._system.flow.asked_at["score"]
        attempts = _ATTEMPTS // 2 if is_staged else 4 * _ATTEMPTS
        choice = None
        for choice in islice(self._choices(solver, needed), _CHOICES):
            yield from ((self._sketch(one), attempts) for one in self._by_trick(solver, [*needed, *choice]))
        if choice is None:
            self._refute(solver, *needed)

    def any_scene(self) -> Values | None:
        solver = self._prover.with_recent(self._at)
        choice = next(self._choices(solver, [self._condition]), None)
        position = None if choice is None else solver.solve(self._condition, *choice)
        return scene_of(self._system, position, self._read) if position else None

    def refute_by_history(self) -> None:
        """With all that has been proved of these rules, and where each card is, but no count of cards."""
        flow, solver = self._system.flow, self._prover.with_recent(self._at)
        needed = [self._condition, x.and_(*flow.invariants(self._at, Tier.HISTORY))]
        if not solver.solve(*needed):
            self._refute(solver, *needed)

    @cached_property
    def _loose(self) -> tuple[list[bmc.Frame], Solver]:
        frames = list(bmc.frames(self._system, loosely=True))
        return frames, self._prover.new_solver(self._prover.facts(frames[0].at, Tier.HISTORY))

    def refute_loosely(self) -> None:
        """What holds however the cards are played needs no rule of play."""
        if not self._in_play:
            return
        frames, solver = self._loose
        known = x.and_(
            self._condition, *self._system.flow.invariants(self._at, Tier.BASIC, (), self._prover.proved)
        )
        denials = [(one.reached, one.then.apply(known)) for one in frames if one.at == self._at]
        if not any(solver.solve(*denial) for denial in reversed(denials)):
            for denial in denials:
                self._refute(solver, *denial)

    def thorough(self) -> Iterator[tuple[Sketch, int]]:
        solver, needed = self._prover.with_everything(self._at), [self._condition]
        for _ in range(_WHOLE_DEALS):
            if (choice := next(self._choices(solver, needed), None)) is None:
                break
            position = next(self._by_trick(solver, [*needed, *choice]), None) or solver.solve(*needed)
            assert position
            yield self._sketch(position), _ATTEMPTS
            yield Sketch(self._whole(position), is_dealt=True), _ATTEMPTS if self._in_play else 8 * _ATTEMPTS
            needed.append(self._another_opening(position))
        if not solver.solve(self._condition):
            self._refute(solver, self._condition)
        elif self._in_play:
            yield from self._unrolled()

    @cached_property
    def _bearing(self) -> Expr:
        """Dearer invariants about what the condition reads. Without them a sketch would lead nowhere."""
        s, flow, read = self._state, self._system.flow, set(self._read)
        tier = Tier.HISTORY if self._places or read >= {s.called, s.adjutant} else None
        facts = flow.invariants(self._at, tier, read | {s.turn})
        counters = self._system.lowerer.counters_of("count_bids", "count_passes")
        if read & {s.bids_made, s.passes, s.passes_in_a_row, *s.passed, *counters}:
            facts += flow.invariants(self._at, Tier.RECENT, (), self._prover.proved)
        return x.and_(*facts)

    def _choices(self, solver: Solver, needed: list[Expr]) -> Iterator[list[Expr]]:
        """Values for the open options and settings, the fewest options first. None only if none will do."""
        setup, tried = self._system.setup, list[Expr]()
        while (options := solver.fewest([*needed, *tried], setup.open_options)) is not None:
            settings = [one for one in setup.variables.values() if one.kind == "int"]
            usual = settings and solver.prefer([*needed, *tried, *options], soft.usual_settings(self._system))
            choice = [*options, *(x.is_(one, usual.of(one)) for one in settings if usual)]
            yield choice
            # More options that the condition does not need would change nothing.
            tried.append(x.not_(x.and_(*(one for one in choice if one.op != "not"))))

    def _by_trick(self, solver: Solver, needed: list[Expr]) -> Iterator[Solution]:
        """The plainest one for each trick."""
        number = self._state.trick_number
        wishes = [*self._wishes, *soft.ordinary_game(self._system, self._at)]
        for trick in range(1, number.high + 1) if self._in_play else [1]:
            here = [*needed, x.is_(number, trick)]
            if solver.attempt(*here) and (found := solver.prefer(here, wishes)):
                yield found

    def _another_opening(self, position: Position) -> Expr:
        s = self._state
        return x.not_(x.and_(*(x.is_(one, position.of(one)) for one in (s.napoleon, s.bid, s.trump))))

    def _unrolled(self) -> Iterator[tuple[Sketch, int]]:
        frames = list(bmc.frames(self._system))
        solver, reachable = self._prover.with_everything(frames[0].at), False
        wishes = [*soft.few_options(self._system), *soft.ordinary_game(self._system, frames[0].at)]
        for frame in (frame for frame in frames if frame.at == self._at):
            needed = [frame.reached, frame.then.apply(self._condition)]
            if not solver.solve(*needed):
                if FALSE not in needed:
                    self._prover.refuted(self._at, solver, *needed)
                continue
            reachable = True
            for _ in range(_WHOLE_DEALS):
                if not (position := solver.prefer(needed, wishes)):
                    break
                plays = [{name: position.of(value) for name, value in move.items()} for move in frame.plays]
                scene = self._whole(position) | {
                    one: position.of(frame.then.apply(one)) for one in self._read
                }
                scene[self._state.hand] = position.of(frame.then.apply(self._state.hand_on_turn))
                yield Sketch(scene, is_dealt=True, plays=plays), 8 * _ATTEMPTS
                needed.append(self._another_opening(position))
        self.is_refuted = not reachable

    def _whole(self, position: Position) -> Values:
        s = self._state
        opening = (*s.dealt, s.kitty, s.discards, s.bid, s.called)
        return scene_of(self._system, position, self._read) | {one: position.of(one) for one in opening}

    def _sketch(self, position: Position) -> Sketch:
        """Of each zone that the condition reads, only the cards that must or cannot be there."""
        s, scene, shunned = self._state, scene_of(self._system, position, self._read), {}
        for place in self._places:
            for card in each_card(scene[place]):
                scene[place] ^= card if self._holds(scene | {place: scene[place] ^ card}) else 0
            others = each_card(position.of(s.shape.deck) & ~position.of(place))
            shunned[place] = sum(
                one for one in others if not self._holds(scene | {place: scene[place] | one})
            )
        # Before Napoleon has played, his hand has to be what some legal discards leave.
        if s.discards not in scene and scene[s.trick_number] == 1 and scene[s.turn] == scene[s.napoleon]:
            scene[s.discards] = position.of(s.discards) if self._system.transitions[self._at].moves else 0
        return Sketch(scene, shunned)
