"""The functions of an engine, still as expressions and in no language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from yoromeki.cards import NO_SUIT
from yoromeki.engines import naming, specialise
from yoromeki.engines.forms import Forms, Lists
from yoromeki.flow.flow import every_location
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT, Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check, LegalAsk
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.ir.state import State
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Definition
from yoromeki.protocol.adapter import POSITION_ASKS
from yoromeki.reading import Reader
from yoromeki.report.wording import headline
from yoromeki.runtime.troubles import Trouble

# The variables that the driver reads by name, besides the lists.
_SHOWN = "turn kitty napoleon bid trump called adjutant discards trick_number leader position named_suit"
_SHOWN_LISTS = ("dealt", "hands", "table", "points_taken", "takers")


class Write(NamedTuple):
    target: Expr
    value: Expr
    changes: frozenset[Expr]  # the variables that the target may be
    when: Expr = TRUE


@dataclass
class Routine:
    """It makes its writes all at once, or returns a flag, a number, values, or names whose flag is set."""

    name: str
    takes: Literal["state", "move", "given"]
    returns: Literal["nothing", "flag", "number", "values", "names"]
    results: Sequence[Expr] = ()
    names: Sequence[str] = ()
    writes: Sequence[Write] = ()

    def simplified(self, simplify: specialise.Simplifier) -> "Routine":
        writes = [write._replace(value=simplify(write.value)) for write in self.writes]
        return replace(self, results=[*map(simplify, self.results)], writes=writes)


@dataclass
class Section:
    title: str
    forms: Forms
    labels: dict[Expr, naming.Label]
    rules: list[Definition]
    routines: dict[str, Routine] = field(default_factory=dict)  # by the part that each plays for the driver


class Failure(NamedTuple):
    check: int
    kind: str
    message: str


def _lists(system: System) -> Lists:
    state = system.state
    names = (*_SHOWN_LISTS, "passed")
    found = {name: tuple(getattr(state, name)) for name in names}
    return found | {f"declared_{index}": tuple(flags) for index, flags in enumerate(state.declared.values())}


class Plan:
    def __init__(self, system: System, language: str) -> None:
        self.system, self.language, self.reader = system, language, Reader(system)
        steps, state = system.transitions, system.state
        *usual, over = every_location()
        own = [at for at in steps if at not in usual]
        self.locations = [*usual, *own, over]
        self.names = {at: f"announcement_{own.index(at)}" if at in own else at for at in self.locations}
        self.bid, self._play, self._end = map(system.flow.asking, ("bid", "play", "outcome"))
        counting = (step.moves.steps for step in steps.values() if step.moves and step.moves.steps)
        self._steps_left = next(counting, x.integer("to_discard", 0, 0))
        self.seat = x.renamed(state.turn, "chosen")  # of a move
        # What is worked out once as a move falls due, and then read for each move that is tried.
        self.legal = x.set_variable("legal", state.shape.deck.mask)
        self.special = x.renamed(self.legal, "special")
        self.situation = x.integer("situation", -1, 1 << 52)
        self.failures: list[Failure] = []
        self._lists = _lists(system)
        self._forms = Forms(self._lists)
        simpler = specialise.constants(state.initial, [step.updates for step in steps.values()])
        # No card is on the table twice, so its points can be counted at once.
        points = x.total(x.one_if(x.meets(card, state.shape.point_cards)) for card in state.table)
        simpler[points] = x.count(x.intersection(state.trick, state.shape.point_cards))
        self._simplify = specialise.Simplifier(simpler)
        self._simplify_at: dict[Location, specialise.Simplifier] = {}
        self._updates: dict[Location, dict[Expr, Expr]] = {}
        for at, step in steps.items():
            shorter = specialise.proved_answers(step.checks) | simpler | {state.stock: state.kitty}
            simplify = self._simplify_at[at] = specialise.Simplifier(shorter)
            updates = step.updates | {AT: step.next(self.locations)}
            self._updates[at] = {variable: simplify(value) for variable, value in updates.items()}
        self.steps = {at: self._step(step) for at, step in steps.items()}
        self.readings = self._readings()
        self.kept = self._kept()
        self.lists = {name: members for name, members in self._lists.items() if members[0] in self.kept}
        for at, section in self.steps.items():
            take = Routine(f"take_{self.names[at]}", "move", "nothing", writes=self._writes(at))
            section.routines["take"] = take
        self.queries = {ask: self._query(ask) for ask in POSITION_ASKS}

    @property
    def state(self) -> State:
        return self.system.state

    @property
    def initial(self) -> dict[Expr, Expr]:
        """Of the variables that stand alone, but for the kitty."""
        listed = {member for members in self.lists.values() for member in members}
        own = {one: value for one, value in self.state.initial.items() if one in self.kept - listed}
        ahead = {self.legal: x.EMPTY, self.special: x.EMPTY, self.situation: x.number(-1)}
        return {AT: x.ZERO, self._steps_left: x.ZERO} | own | ahead

    def _section(self, title: str, checks: Sequence[Check], simplify: specialise.Simplifier) -> Section:
        labels: dict[Expr, naming.Label] = {}
        for expr, label in naming.labels(self.system, checks):
            labels.setdefault(simplify(expr), label)
        return Section(title, self._forms, labels, naming.rules_behind(checks))

    def _step(self, step: Transition) -> Section:
        name, simplify, title = (
            self.names[step.at],
            self._simplify_at[step.at],
            Text(f"engines.step_{step.at}"),
        )
        if said := self.system.flow.announced_at(step.at):
            title = Text(
                "engines.saying" if step.moves else "engines.before_saying", name=said.announcement.name
            )
        section = self._section(naming.one_line(title.say(self.language)), step.checks, simplify)
        if not step.parameters:
            return section
        guard, ahead = step.guard, {}
        if step.parameters[0].variable.kind == "set":
            among = step.legal
            guard = x.Substitution({among: self.legal}).apply(guard) if among.args else guard
            ahead = {self.legal: among, self.special: self._special(step, among)}
        elif step is self.bid:
            offer = (self.state.offer_trump, self.state.offer)
            ahead = {self.situation: specialise.situation(simplify(guard), *offer)}
        writes = [Write(target, value, frozenset()) for target, value in ahead.items()]
        forbidding = _forbidding(step, self.state.card)
        routines = {
            "prepare": Routine(f"prepare_{name}", "state", "nothing", writes=writes),
            "allows": Routine(f"allows_{name}", "move", "flag", [guard]),
            "forbids": Routine(f"forbids_{name}", "move", "names", [*forbidding.values()], [*forbidding]),
        }
        section.routines = {part: routine.simplified(simplify) for part, routine in routines.items()}
        return section

    def _may_declare(self, step: Transition) -> list[Expr]:
        """For each declaration, whether the move may make it, or keep silent, as it does."""
        allowed = {ask.declaration: ask.answer[0] for ask, _ in step.checks if ask.declaration}
        return [allowed.get(key, x.not_(flag)) for key, flag in self.state.declaring.items()]

    def _special(self, step: Transition, among: Expr) -> Expr:
        """The cards that may need a suit named or allow a declaration. Any other makes just one move."""
        if len(step.parameters) == 1:
            return x.EMPTY
        state = self.state
        plain = {state.naming: x.number(NO_SUIT), **dict.fromkeys(state.declaring.values(), FALSE)}
        plain |= {x.meets(state.card, among): TRUE}
        reasons = [x.not_(x.Substitution(plain).apply(step.guard))]
        for ask, _ in step.checks:
            if ask.declaration:
                made = x.Substitution({state.declaring[ask.declaration]: TRUE})
                reasons += [made.apply(say.standing[0]) for say in ask.says]
        return specialise.cards_where(x.or_(*reasons), state.card)

    def _card_situation(self, step: Transition) -> Expr:
        """It decides the ways in which a legal card may be played."""
        state, among = self.state, step.legal
        guard = self._simplify(x.Substitution({x.meets(state.card, among): TRUE}).apply(step.guard))
        return specialise.situation(guard, state.naming, *state.declaring.values())

    def _readings(self) -> Section:
        result = self.system.flow.result
        title = Text("engines.readings").say(self.language)
        section = self._section(title, self._end.checks, self._simplify)
        unnamed = x.is_(self.state.naming, NO_SUIT)
        faults = {GAME_QUESTIONS["names_suit"]: unnamed, GAME_QUESTIONS["suits_to_name"]: x.not_(unnamed)}
        asks = (ask for ask, _ in self._play.checks if ask.question in faults)
        naming_rules = _joined(
            (say.rule.name, x.and_(faults[ask.question], say.stands)) for ask in asks for say in ask.says
        )
        seen = self.system.flow.sight(self.seat)
        routines = [
            Routine("final_count", "state", "values", [result.points, result.has_scores, *result.scores]),
            Routine("seen_by", "move", "values", seen),
            Routine("card_situation", "move", "number", [self._card_situation(self._play)]),
            Routine("may_declare", "move", "values", self._may_declare(self._play)),
            Routine("wants_suit", "move", "names", [*naming_rules.values()], [*naming_rules]),
            Routine("failure_of_bid", "move", "number", [self._failure(self.bid.checks)]),
        ]
        section.routines = {routine.name: routine.simplified(self._simplify) for routine in routines}
        return section

    def _failure(self, checks: Sequence[Check]) -> Expr:
        """The first trouble that shows, as an index of `failures`, or -1."""
        cases = []
        for place, (ask, when) in enumerate(checks):
            for kind, shows in ask.troubles.items():
                if x.and_(when, shows) is not FALSE:
                    cases.append((x.and_(when, shows), x.number(len(self.failures))))
                    message = headline(Trouble(kind, ask, (), Position({}))).say(self.language)
                    self.failures.append(Failure(place, kind, message))
        return specialise.first_of(cases, x.number(-1))

    def _query(self, ask: str) -> Section:
        query, simplify = self.system.queries[ask], specialise.Simplifier({})
        section = self._section(Text("engines.query", ask=ask).say(self.language), query.checks, simplify)
        results = map(simplify, (query.lacks_named_suit, self._failure(query.checks), *query.outputs))
        routine = Routine(f"ask_{ask}", "given", "values", list(results))
        return replace(section, forms=Forms({}), routines={"ask": routine})

    def _kept(self) -> set[Expr]:
        """The variables that something reads. A list is kept whole or not at all."""
        roots = [
            AT,
            self._steps_left,
            self.state.ending,
            *(getattr(self.state, name) for name in _SHOWN.split()),
        ]
        roots += [member for name in _SHOWN_LISTS for member in self._lists[name]]
        for section in (*self.steps.values(), self.readings):
            for routine in section.routines.values():
                roots += [*routine.results, *(write.value for write in routine.writes)]
        while True:
            kept = specialise.needed(roots, list(self._updates.values()))
            whole = {one for some in self._lists.values() if not kept.isdisjoint(some) for one in some}
            if whole <= kept:
                return kept
            roots += whole

    def _writes(self, at: Location) -> list[Write]:
        updates = {one: value for one, value in self._updates[at].items() if one in self.kept}
        updates[AT] = self._with_step_names(updates[AT])
        indexed = []
        for members in self.lists.values():
            if members[0] in updates and (write := self._indexed(members, updates)):
                indexed.append(write)
                updates = {one: value for one, value in updates.items() if one not in members}
        changed = {one: value for one, value in updates.items() if value is not self._simplify(one)}
        plain = (Write(one, value, frozenset([one])) for one, value in changed.items())
        return [*map(_only_when_it_changes, [*indexed, *plain])]

    def _with_step_names(self, at: Expr) -> Expr:
        if at.op == "if":
            return x.if_(at.args[0], *map(self._with_step_names, at.args[1:]))
        if at.op != "const":
            return at
        return self._forms.symbol(f"AT_{self.names[self.locations[at.value]].upper()}", at.value)

    def _indexed(self, members: tuple[Expr, ...], updates: Mapping[Expr, Expr]) -> Write | None:
        values = [updates.get(member, member) for member in members]
        hands = self.state.hands
        if list(members) == hands and values == [x.minus(hand, self.state.card) for hand in hands]:
            # The card that is given up is in no hand but its player's.
            own = self._forms.item(members, self.state.turn)
            return Write(own, x.minus(own, self.state.card), frozenset(members))
        for index in specialise.possible_indexes(values[0]):
            # The new value may be worked out before the index is tested, so its read stays inside the list.
            item = self._forms.item(members, x.minimum(x.maximum(index, x.ZERO), x.number(len(members) - 1)))
            if value := specialise.at_index(members, values, index, item):
                inside = x.and_(x.at_most(x.ZERO, index), x.less(index, x.number(len(members))))
                target = item if inside is TRUE else self._forms.item(members, index)
                return Write(target, value, frozenset(members), inside)
        return None


def _only_when_it_changes(write: Write) -> Write:
    target, value = write.target, write.value
    if value.op == "or" and len(value.args) == 2 and value.args[0] is target:
        return write._replace(value=TRUE, when=x.and_(write.when, value.args[1]))
    if value.op == "if" and value.args[2] is target:
        return write._replace(value=value.args[1], when=x.and_(write.when, value.args[0]))
    return write


def _joined(conditions: Iterable[tuple[str, Expr]]) -> dict[str, Expr]:
    found: dict[str, Expr] = {}
    for name, condition in conditions:
        found[name] = x.or_(found.get(name, FALSE), condition)
    return {name: condition for name, condition in found.items() if condition is not FALSE}


def _forbidding(step: Transition, card: Expr) -> dict[str, Expr]:
    """When each rule forbids the move. Only the first question that objects has a say."""
    found, earlier = [], FALSE
    for ask, when in step.checks:
        if isinstance(ask, LegalAsk):
            against = [say.standing[1] for say in ask.says]
            against = [x.and_(when, one if one.kind == "bool" else x.meets(card, one)) for one in against]
            for say, forbids in zip(ask.says, against, strict=True):
                found.append((say.rule.name, x.and_(x.not_(earlier), forbids)))
            earlier = x.or_(earlier, *against)
    return _joined(found)
