"""The phases of one rule set, joined into one automaton. Everything else loops over what is here."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from yoromeki.flow import promises
from yoromeki.flow.history import Graph, Invariants, Past, Proved, Tier
from yoromeki.flow.phase import Phase
from yoromeki.flow.phases.announcing import SAY, Announcing
from yoromeki.flow.phases.auction import Auction
from yoromeki.flow.phases.call import Call
from yoromeki.flow.phases.deal import Deal
from yoromeki.flow.phases.exchange import Exchange
from yoromeki.flow.phases.final_terms import FinalTerms
from yoromeki.flow.phases.opening import CONTRACT
from yoromeki.flow.phases.result import RESULT, Scoring
from yoromeki.flow.phases.trick_extras import hidden_from
from yoromeki.flow.phases.tricks import TRICK, Tricks
from yoromeki.flow.phases.volunteering import Volunteering
from yoromeki.flow.transitions import AT, OVER, Location, Possibility, Result, Transition
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, only_if
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.ir.state import Spoken
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.model.definitions import GAME_QUESTIONS, Analysis, Announcement, Key, Node, Promise, Rule

# Those that a rule file can list in `phases`.
PHASES: dict[str, type[Phase]] = {one.name: one for one in (Auction, Volunteering, Call, Exchange, Tricks)}
KINDS = {kind.name: kind for phase in PHASES.values() for kind in phase.kinds} | {SAY.name: SAY}


SEEING = ("kitty_shown", "discards_shown", "discards_told", "partner_known", "face_down", "partner")


class Sight(NamedTuple):
    """Whether a seat knows each of the first three, and what else it is shown or not."""

    kitty: Expr
    adjutant: Expr
    discards: Expr
    discards_told: Expr
    discards_shown: Expr
    face_down: Expr  # the cards on the table that it cannot see


def every_location() -> list[Location]:
    """Of all rule sets together, but for their announcements. Engines number them in this order."""
    phases: list[type[Phase]] = [Deal, Volunteering, *PHASES.values(), FinalTerms, Scoring]
    return [*dict.fromkeys(at for phase in phases for at in phase.questions), OVER]


def _bounded(variable: Expr, value: Expr) -> Expr:
    """Expressions are simplified on the strength of each variable's bounds, so no update may leave them."""
    if variable.kind == "int":
        return x.minimum(x.maximum(value, x.number(variable.low)), x.number(variable.high))
    assert not value.mask & ~variable.mask and value.high <= variable.high, variable
    return value


class Flow:
    """The transitions are lowered only when they are first needed."""

    def __init__(self, lowerer: Lowerer, analysis: Analysis) -> None:
        self._lowerer, self._state, self._analysis = lowerer, lowerer.state, analysis
        self.phases: list[Phase] = []
        view = View()
        *listed, play = (
            partial(Announcing, one.key) if isinstance(one, Announcement) else PHASES[one.name.lower()]
            for one in self._state.shape.phases
        )
        makers: list[Callable[[Lowerer, View], Phase]] = [Deal, *listed, FinalTerms, play, Scoring]
        for make in makers:
            if (phase := make(lowerer, view)).questions:
                self.phases.append(phase)
                view = phase.view_after()
        self.listed = [one for one in self.phases if one.name in PHASES or isinstance(one, Announcing)]
        self.phase_at = {at: phase for phase in self.phases for at in phase.questions}
        self.locations = [*self.phase_at, OVER]
        # Where the game asks each of its questions. One that only rules read is not here.
        self.asked_at = {name: at for at, phase in self.phase_at.items() for name in phase.questions[at]}

    def scope(self, at: Location) -> Scope:
        return self.phase_at[at].scope(at)

    def ask(self, question: str, scope: Scope | None = None, declaration: Key | None = None) -> Ask:
        """An asking that adds no check. Without a scope, it is the game's own."""
        with self._lowerer.demands.gathered():
            scope = scope or self.scope(self.asked_at[question])
            return self._lowerer.rules.ask(GAME_QUESTIONS[question], scope, declaration)

    def announced_at(self, at: Location) -> Spoken | None:
        """The announcement that the location belongs to."""
        phase = self.phase_at.get(at)
        return phase.said if isinstance(phase, Announcing) else None

    @cached_property
    def agreed_at(self) -> Location:
        """The first location at which the contract can no longer change."""
        return self.asked_at["first_leader"] if self._state.bid in self._state.first_copies else CONTRACT

    def asking(self, question: str) -> Transition:
        return self.transitions[self.asked_at[question]]

    @cached_property
    def transitions(self) -> dict[Location, Transition]:
        entries = [next(iter(phase.questions)) for phase in self.phases]
        for phase, onward in zip(self.phases, [*entries[1:], OVER], strict=True):
            phase.build(onward)
        self._keep_promises()
        self._keep_counters()
        transitions = {at: phase.transitions[at] for at, phase in self.phase_at.items()}
        for phase in self.phases:
            phase.finish()
        for index, phase in enumerate(self.phases):
            for step in (step for earlier in self.phases[:index] for step in earlier.transitions.values()):
                step.updates |= {
                    old: step.updates[one] for one, old in phase.rewrites.items() if one in step.updates
                }
            for copy, (at, when, variable) in phase.snapshots.items():
                transitions[at].updates[copy] = x.if_(when(transitions[at]), variable, copy)
        for step in transitions.values():
            step.updates = {variable: _bounded(variable, value) for variable, value in step.updates.items()}
        return transitions

    @cached_property
    def graph(self) -> Graph:
        left = {list(phase.questions)[-1]: phase.leaves() for phase in self.phases}
        return Graph(self._state.initial, self.transitions, left)

    @cached_property
    def result(self) -> Result:
        points, has_scores, *scores = self.transitions[RESULT].results
        return Result(points, has_scores, tuple(scores))

    @cached_property
    def routines(self) -> list[compiler.Routine[Values]]:
        """For each location in turn, the values after its step."""
        steps = self.transitions.values()
        return [compiler.assigning(step.updates | {AT: step.next(self.locations)}) for step in steps]

    def is_contracted(self, at: Location) -> bool:
        """Whether Napoleon and the contract are settled there."""
        return at == CONTRACT or self.graph.precedes(CONTRACT, at)

    def groups(self, past: Past) -> Iterator[Invariants]:
        """Each phase speaks of its variables as it left them."""
        copies: dict[Expr, tuple[Expr, Location]] = {}
        found: list[Invariants] = []
        for phase in reversed(self.phases):
            entry = next(iter(phase.questions))
            if self.phases.index(phase) <= self.phases.index(self.phase_at[past.at]):
                rename = (earlier := past.before(copies)).as_then()
                own = [
                    one._replace(facts=map(rename, one.facts)) if copies else one
                    for one in phase.invariants(earlier)
                ]
                found[:0] = own
            written = self.graph.written(entry, past.at) if phase.rewrites else set()
            for one, old in phase.rewrites.items():
                if one in written:
                    copies = copies | {one: (old, entry)}
                else:
                    found.append(Invariants(Tier.BASIC, [x.equal(one, old)]))
        return iter(found)

    def invariants(
        self, at: Location, tier: Tier | None, about: Collection[Expr] = (), proved: Proved | None = None
    ) -> list[Expr]:
        """What holds whenever a game stands there: up to that tier, and whatever is about these variables."""
        groups = self.groups(Past(self.graph, at, proved := proved or {}))
        wanted = (one for one in groups if one.tier <= (tier or 0) or not set(one.about).isdisjoint(about))
        return list(dict.fromkeys([*(fact for one in wanted for fact in one.facts), *proved.get(at, ())]))

    def candidates(self) -> dict[Location, Sequence[Expr]]:
        return {at: some for phase in self.phases for at, some in phase.candidates().items()}

    def knows(self, seat: Expr) -> Mapping[Expr, Expr]:
        """Whether that seat knows each variable that some may not."""
        seen = x.union(*(phase.shows(seat) for phase in self.phases))
        known: dict[Expr, Expr] = {}
        for phase in self.phases:
            known |= {
                one: x.or_(known.get(one, FALSE), told) for one, told in phase.secrets(seat, seen).items()
            }
        return known

    def sight(self, seat: Expr) -> Sight:
        s, knows = self._state, self.knows(seat)
        kitty, adjutant = (knows.get(one, TRUE) for one in (s.kitty, s.adjutant))
        discards = knows.get(s.discards, kitty)
        return Sight(kitty, adjutant, discards, s.discards_told, s.discards_shown, hidden_from(s, seat))

    @property
    def has_adjutant(self) -> bool:
        return "call" in self.asked_at or "partner" in self.asked_at

    @property
    def has_secrets_of_its_own(self) -> bool:
        """Some rule bears on who sees what."""
        return any(name in self.asked_at for name in SEEING)

    @cached_property
    def winnable(self) -> promises.Winnable | None:
        if not self._state.shape.has_bids:
            return None
        return promises.winnable(self._lowerer, self.scope(RESULT), self.ask("play_over").answer[0])

    def _keep_promises(self) -> None:
        lowerer = self._lowerer
        with self.phase_at[self.agreed_at].step(self.agreed_at):
            lowerer.demands.add({self.winnable.ask: TRUE} if self.winnable else {})
        for promise in sorted(lowerer.model.promises, key=lambda one: (one.name, one.level)):
            if (kept := promises.is_kept(lowerer.setup, promise.key)) is FALSE:
                continue
            at = TRICK if "table" in self._analysis.needs[promise.condition] else RESULT
            with (phase := self.phase_at[at]).step(at) as step:
                with lowerer.demands.when(kept):
                    holds = lowerer.one(promise.condition, self.scope(at))
                if promise.always:
                    phase.fail(Ask(promise.key, {"broken": x.and_(kept, x.not_(holds))}, [(promise, TRUE)]))
                else:
                    step.possibilities.append(Possibility(promise, kept, holds))

    def _is_in_use(self, count: Node) -> Expr:
        lowerer = self._lowerer
        owner = next((one for one, node in lowerer.model.expressions() if count in node.walk()), None)
        if isinstance(owner, Promise):
            return promises.is_kept(lowerer.setup, owner.key)
        return lowerer.rules.active(owner) if isinstance(owner, Rule) else TRUE

    def _keep_counters(self) -> None:
        """Counting one thing may read another count, so this runs until none is new."""
        counters, kept = self._lowerer.counters, 0
        while kept < len(counters):
            (node, seat, without), counter = list(counters.items())[kept]
            phase = next(one for one in self.phases if node.op in one.counts)
            with phase.step(phase.counts[node.op]) as step:
                player, happens = None if seat is None else x.number(seat), phase.counted(step, node.op)
                scope = phase.scope(step.at)._replace(player=player, without=without)
                with self._lowerer.demands.when(x.and_(happens, self._is_in_use(node))):
                    term = self._lowerer.one(node.args[0], scope)
                added = term if term.kind == "int" else x.one_if(only_if(happens, term))
                step.updates[counter] = x.add(counter, added)
            kept += 1
