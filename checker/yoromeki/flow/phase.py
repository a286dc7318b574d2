"""What a phase brings to the flow, and the means by which it builds its transitions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar

from yoromeki.flow.history import Invariants, Past
from yoromeki.flow.moves import Kind
from yoromeki.flow.transitions import Location, Transfer, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Terms, checks_of
from yoromeki.ir.expr import EMPTY, TRUE, Expr
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.scope import Scope, View
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import PhaseName

Condition = Callable[[Transition], Expr]
Zones = Mapping[Expr, Expr]  # each with the condition under which it is the one meant


def at_index(members: Sequence[Expr], index: Expr) -> Zones:
    return {member: x.is_(index, place) for place, member in enumerate(members)}


def assigned(variables: Zones, value: Callable[[Expr], Expr]) -> dict[Expr, Expr]:
    """Updates for the one that is meant. `value` is given its old value."""
    return {old: x.if_(meant, value(old), old) for old, meant in variables.items()}


class Phase(ABC):
    """It adds its own variables to the state as it is made. The flow asks for its transitions later."""

    name: ClassVar[str]
    questions: Mapping[Location, tuple[str, ...]]  # at each of its locations, the entry first
    extras: ClassVar[Mapping[Location, tuple[str, ...]]] = {}  # asked too, if some rule answers them
    optional: ClassVar[tuple[Location, ...]] = ()  # left out where nothing is asked there
    kinds: ClassVar[tuple[Kind, ...]] = ()
    counts: ClassVar[Mapping[str, Location]] = {}  # where each kind of count over the past is kept up

    def __init__(self, lowerer: Lowerer, view: View) -> None:
        self.lowerer, self.state, self.view = lowerer, lowerer.state, view
        self.hears = lowerer.rules.hears
        heard = {at: tuple(filter(self.hears, some)) for at, some in self.extras.items()}
        asked = {at: (*some, *heard.get(at, ())) for at, some in self.questions.items()}
        self.questions = {at: some for at, some in asked.items() if some or at not in self.optional}
        self.transitions = {at: Transition(at) for at in self.questions}
        self.rewrites: dict[
            Expr, Expr
        ] = {}  # variables of earlier phases, each with a copy of what they left
        self.snapshots: dict[Expr, tuple[Location, Condition, Expr]] = {}

    @abstractmethod
    def build(self, onward: Location) -> None:
        """Fills in the transitions. The next phase starts at `onward`."""

    def finish(self) -> None:
        """Once all the rules have been read, and it is known which history they call for."""
        return

    def view_after(self) -> View:
        """From which later phases read the rules."""
        return self.view

    def scope(self, at: Location) -> Scope:
        """In which the questions at that location are asked."""
        return Scope(self.state.turn, self.view)

    def counted(self, step: Transition, kind: str) -> Expr:
        """Whether this step is one of those that such a count runs over."""
        return TRUE

    def leaves(self) -> Mapping[Expr, Expr]:
        """Values that variables have once it is over, in terms that no later phase changes."""
        return {}

    def invariants(self, past: Past) -> Iterator[Invariants]:
        """What holds at `past.at`, which is in this phase or after it, whatever the rules say."""
        yield from ()

    def candidates(self) -> Mapping[Location, Sequence[Expr]]:
        """What the usual rules keep true. Houdini finds out whether these do."""
        return {}

    def shows(self, seat: Expr) -> Expr:
        """The cards that it has let this seat see."""
        return EMPTY

    def secrets(self, seat: Expr, seen: Expr) -> Mapping[Expr, Expr]:
        """Variables that not all may know, and whether it has told a seat that has seen these cards."""
        return {}

    @contextmanager
    def step(self, at: Location) -> Iterator[Transition]:
        """Each question that is read inside becomes one of the transition's checks."""
        step, demands = self.transitions[at], self.lowerer.demands
        with demands.gathered() as asked:
            demands.add(step.asked)
            yield step
        step.asked, step.checks = asked, checks_of(asked)

    def read(self, question: str, scope: Scope | None = None) -> Expr:
        scope = scope or Scope(self.state.turn, self.view)
        return self.lowerer.rules.read(GAME_QUESTIONS[question], scope)[0]

    def read_extra(self, question: str, scope: Scope | None = None) -> Terms:
        """The answer, which is that of silence where the question is not asked."""
        with self.lowerer.demands.when(x.truth(self.hears(question))):
            return self.lowerer.rules.read(
                GAME_QUESTIONS[question], scope or Scope(self.state.turn, self.view)
            )

    def in_this_phase(self) -> Scope:
        return Scope(self.state.turn, self.view).giving(phase=x.number(PhaseName[self.name.upper()]))

    def turning_up_the_kitty(self) -> dict[Expr, Expr]:
        shown = self.state.kitty_shown
        return (
            {shown: x.or_(shown, self.read("kitty_shown", self.in_this_phase()))}
            if self.hears("kitty_shown")
            else {}
        )

    def rewriting(self, label: str, *variables: Expr) -> None:
        for one in variables:
            old = self.state.remembering(
                x.renamed(one, f"{one.name}_before_{label}"), self.state.initial[one]
            )
            self.rewrites[one] = old
            self.state.first_copies.setdefault(one, old)

    def fail(self, ask: Ask) -> None:
        """A trouble that is no question's."""
        self.lowerer.demands.add({ask: TRUE})

    def transfer(
        self,
        step: Transition,
        sources: Zones,
        targets: Zones,
        card: Expr | None = None,
        credit: Zones | None = None,
    ) -> None:
        """The only way in which cards move. Their points go to the counter in `credit` that is meant."""
        parts = [card] if card else list(sources)
        moved, points = x.union(*parts), x.total(map(self.state.points_in, parts))
        step.transfers.append(Transfer(sources, targets, card))
        step.updates |= {zone: x.minus(zone, card) if card else EMPTY for zone in sources}
        step.updates |= assigned(targets, lambda zone: moved if zone.high == 1 else x.union(zone, moved))
        step.updates |= assigned(credit or {}, lambda counter: x.add(counter, points))

    def snapshot(self, variable: Expr, label: str, at: Location, when: Condition = lambda step: TRUE) -> Expr:
        """A history variable that takes this one's value at each such step."""
        copy = self.state.remembering(x.renamed(variable, f"{variable.name}_{label}"))
        self.snapshots[copy] = at, when, variable
        return copy
