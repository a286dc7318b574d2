"""What z3 is asked about. A topic is one kind of decision at one step, and a scene is a position of it.

A scene comes from a superset of the real positions. It counts only once a game has been played to it.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, cached_property, partial

from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check, differ
from yoromeki.ir.compiler import Routine
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import FALSE, Expr, Substitution
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solver
from yoromeki.vectors.mutations import Mutation, Schema

# What a reply shows of a step, and the questions behind that.
Observer = Callable[[System], tuple[Sequence[Expr], Sequence[Check]]]
# Conflicts for one question to z3.
_EFFORT, _MOST_EFFORT = 200, 3_000


class Topic:
    """Its expressions call the hand of the player on turn `hand`, whoever that is."""

    def __init__(
        self,
        system: System,
        schema: Schema,
        first_solver: Solver,
        at: Location,
        observe: Observer,
        ask: str = "",
        known: Iterable[Mutation] = (),
    ) -> None:
        """`ask` is the request that shows it, unless that takes a game. `known` mutations are left out."""
        self.system, self.at, self.ask, s = system, at, ask, system.state
        self.state, self.mutation = s, x.integer("mutation", 0, len(schema.mutations))
        self.local = Substitution({s.hand_on_turn: s.hand}).apply
        self.is_in_play = s.trick_number not in system.flow.graph.settled(at)
        self.is_in_trick = at in (system.flow.asked_at["play"], system.flow.asked_at["winner"])
        (outputs, self.checks), (others, other_checks) = observe(system), observe(schema.system)
        # Being stuck shows in the answer, and is dear to spell out for an auction.
        each = ((when, *pair) for one, when in other_checks for pair in one.troubles.items())
        troubles = [x.and_(when, shows) for when, kind, shows in each if kind != "stuck"]
        counting = Substitution(schema.history).apply
        changed = differ(tuple(outputs), tuple(map(counting, others)))
        differs = self.local(x.or_(changed, *map(counting, troubles)))
        read, known = set(x.variables(differs)), list(known)
        self.mutations: dict[int, Mutation] = {}
        switches = dict.fromkeys(schema.mutations, FALSE)
        for number, (flag, mutation) in enumerate(schema.mutations.items(), 1):
            if flag in read and mutation not in known:
                self.mutations[number], switches[flag] = mutation, x.is_(self.mutation, number)
        self.differs = self._narrowed = Substitution(switches).apply(differs)
        says = [say for check in self.checks for say in check.ask.says]
        self._bustle = x.total(x.one_if(self.local(say.applies)) for say in says)
        self._atoms = [self.local(one) for say in says for one in (say.applies, say.stands)]
        answers = (one for say in says for one in say.answer)
        read_too = [*outputs, *(one.when for one in self.checks), *answers]
        self.variables = x.variables(self.mutation, self.differs, *self._atoms, *map(self.local, read_too))
        self.whole_move: list[Expr] = []  # what a move's parameters must meet to be one at all
        self._facts: list[Expr] = []
        self._solver = cache(lambda for_schema: Solver(self._facts, Meter(), first_solver).for_examples())

    def reads(self, *variables: Expr) -> bool:
        return any(variable in self.variables for variable in variables)

    def limit(self, more: Iterable[Expr], facts: Iterable[Expr]) -> None:
        """Scenes have these variables too, and keep these facts."""
        self.variables = list(dict.fromkeys([*self.variables, *more]))
        self._facts += map(self.local, facts)

    @cached_property
    def _plausible(self) -> Expr:
        known = set(self.variables)
        return x.and_(*(fact for fact in self._facts if known.issuperset(x.variables(fact))))

    @cached_property
    def _work_out(self) -> Routine[Values]:
        return compiler.working_out([self._plausible, self._bustle, *self._atoms])

    @cached_property
    def differing(self) -> Routine[int]:
        return compiler.value_of(self.differs)

    def narrow(self, mutations: Container[int]) -> None:
        """z3 is asked about these only. Without the others, most of the schema is the original."""
        others = {x.is_(self.mutation, number): FALSE for number in self.mutations if number not in mutations}
        self._narrowed = Substitution(others).apply(self.differs)

    def sketch(
        self, conditions: Sequence[Expr], wishes: Sequence[Expr] = (), *, insisting: bool = False
    ) -> Values | None:
        """With as many of the first wishes as fit. z3's effort is limited, so it may raise `TooHard`."""
        schema = self.differs in conditions
        conditions = [self._narrowed if one is self.differs else one for one in conditions]
        # z3 has met the parts of a conjunction before, though not the whole.
        parts = [part for one in conditions for part in (one.args if one.op == "and" else [one])]
        # What z3 has learnt about tricks slows it down on their schema.
        solver = self._solver(schema and bool(self.ask))
        attempt = partial(solver.attempt, *parts, effort=_EFFORT)
        wishes = [wish for wish in wishes if wish.op != "const"]
        # Few of the questions that are left for the schema have any answer, with or without wishes.
        solution = attempt(*wishes) if wishes and not schema else None
        if not solution and (solution := solver.solve(*parts, effort=_MOST_EFFORT if insisting else _EFFORT)):
            granted: list[Expr] = []
            for wish in wishes:
                if better := solution if solution.of(wish) else attempt(*granted, wish):
                    solution, granted = better, [*granted, wish]
        return {variable: solution.of(variable) for variable in self.variables} if solution else None

    def bustle(self, scene: Values, conditions: Sequence[Expr], *, real: bool = False) -> int | None:
        """How many rules apply in the scene. None unless it has the conditions, and is plausible or real."""
        value = Position(self._work_out.run(scene)).of
        if not (real or value(self._plausible)):
            return None
        for condition in conditions:
            if not (self.differing.run(scene) if condition is self.differs else value(condition)):
                return None
        return value(self._bustle)

    def has(self, scene: Values, conditions: Sequence[Expr]) -> bool:
        return self.bustle(scene, conditions, real=True) is not None

    def standing(self, scene: Values) -> set[object]:
        value, says = Position(self._work_out.run(scene)).of, (check.ask.says for check in self.checks)
        return {say.rule for some in says for say in some if value(self.local(say.stands))}

    @cached_property
    def likeness(self) -> Routine[tuple[int, ...]]:
        """How each test in the rules' conditions comes out, and those numbers that tell scenes apart."""
        tests = [one for one in x.walk(self._atoms) if one.kind == "bool" and one.args]
        numbers = [one for one in self.variables if one.kind != "set"]
        telling = [self.system.state.trick_number] if self.ask else numbers
        return compiler.values_of([*(one for one in tests if one.args[0].kind != "bool"), *telling])
