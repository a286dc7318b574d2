"""The phases of one rule set, joined into one automaton. Everything else loops over what is here."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from yoromeki.flow import promises
from yoromeki.flow.history import Graph, Invariants, Past, Proved, Tier
from yoromeki.flow.phase import Phase
from yoromeki.flow.phases.auction import Auction
from yoromeki.flow.phases.call import Call
from yoromeki.flow.phases.deal import Deal
from yoromeki.flow.phases.exchange import Exchange
from yoromeki.flow.phases.opening import CONTRACT
from yoromeki.flow.phases.result import RESULT, Scoring
from yoromeki.flow.phases.tricks import TRICK, Tricks
from yoromeki.flow.phases.volunteering import Volunteering
from yoromeki.flow.transitions import AT, OVER, Location, Possibility, Result, Transition
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, only_if
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.model.definitions import GAME_QUESTIONS, Analysis, Key, Node, Promise, Rule

# Those that a rule file can list in `phases`.
PHASES: dict[str, type[Phase]] = {one.name: one for one in (Auction, Volunteering, Call, Exchange, Tricks)}
KINDS = {kind.name: kind for phase in PHASES.values() for kind in phase.kinds}


def every_location() -> list[Location]:
    """Of all rule sets together. Engines number them in this order."""
    phases: list[type[Phase]] = [Deal, Volunteering, *PHASES.values(), Scoring]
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
        listed = (PHASES[one.name.lower()] for one in self._state.shape.phases)
        kinds: list[type[Phase]] = [Deal, *listed, Scoring]
        for phase in kinds:
            self.phases.append(phase(lowerer, view))
            view = self.phases[-1].view_after()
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
        for phase in self.phases[: self.phases.index(self.phase_at[past.at]) + 1]:
            yield from phase.invariants(past)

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
        return {one: known for phase in self.phases for one, known in phase.secrets(seat, seen).items()}

    @cached_property
    def winnable(self) -> promises.Winnable | None:
        if not self._state.shape.has_bids:
            return None
        return promises.winnable(self._lowerer, self.scope(RESULT), self.ask("play_over").answer[0])

    def _keep_promises(self) -> None:
        lowerer = self._lowerer
        with self.phase_at[CONTRACT].step(CONTRACT):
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
                player, happens = None if seat is None else x.number(seat), phase.counted(step)
                scope = phase.scope(step.at)._replace(player=player, without=without)
                with self._lowerer.demands.when(x.and_(happens, self._is_in_use(node))):
                    counts = only_if(happens, self._lowerer.one(node.args[0], scope))
                step.updates[counter] = x.add(counter, x.one_if(counts))
            kept += 1
