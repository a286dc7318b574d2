"""All of an engine that comes from the rules, section by section, in no language."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from yoromeki import cards
from yoromeki.diagnostics import InputError
from yoromeki.engines import moves, specialise, storage
from yoromeki.engines.forms import Forms
from yoromeki.engines.functions import Function, Label
from yoromeki.engines.naming import one_line
from yoromeki.engines.outlining import Outliner
from yoromeki.engines.readings import readings
from yoromeki.engines.requests import Requests
from yoromeki.engines.routines import Routine, Section, Write, naming
from yoromeki.flow.flow import Flow, every_location
from yoromeki.flow.history import Tier
from yoromeki.flow.system import System
from yoromeki.flow.transitions import AT, OVER, Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check
from yoromeki.ir.expr import EMPTY, Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import Rule
from yoromeki.model.vocabulary import Type
from yoromeki.reading import Reader

# The variables that the driver reads by name, besides the lists.
_SHOWN = (
    "turn kitty napoleon bid trump called adjutant discards trick_number leader position named_suit ending"
)


class _Flow(Flow):
    def _keep_promises(self) -> None:
        """They have been proved."""


def plan_of(system: System, language: str) -> "Plan":
    # What was asked of this system before must not count.
    plain = System(system.loaded, system.choice)
    try:
        return Plan(plain, language)
    except InputError:  # A function's bounds cover all its calls, so a divisor may seem able to be zero.
        return Plan(plain, language, outlines=False)


class Plan:
    def __init__(self, system: System, language: str, *, outlines: bool = True) -> None:
        self.system, self.language, self.reader = system, language, Reader(system)
        fixed = specialise.constants(
            system.state.initial, [one.updates for one in system.transitions.values()]
        )
        for one in (one for ask in system.queries.questions for one in system.queries[ask].inputs):
            fixed.pop(one.variable, None)
        lowerer = Outliner(system.setup, fixed, outlines=outlines)
        self.state, self.functions, self.labels = (s := lowerer.state), lowerer.functions, lowerer.labels
        self.labels[s.is_offer] = Label("is_well_formed", Type.TRUTH)
        self._flow = flow = _Flow(lowerer, system.loaded.analysis)
        steps = flow.transitions
        *usual, over = every_location()
        own = [at for at in steps if at not in usual]
        self.locations = [*usual, *own, over]
        self.names = {at: f"announcement_{own.index(at)}" if at in own else at for at in self.locations}
        counting = (step.moves.steps for step in steps.values() if step.moves and step.moves.steps)
        self._steps_left = next(counting, x.integer("to_discard", 0, 0))
        self.seat = x.renamed(s.turn, "chosen")  # of a move
        # What is worked out once as a move falls due, and then read for each move that is tried.
        self.legal = x.set_variable("legal", s.shape.deck.mask)
        self.special = x.renamed(self.legal, "special")
        # No card is on the table twice, so its points can be counted at once.
        simpler = {x.union(*s.table): s.trick, x.total(map(s.points_in, s.table)): s.points_in(s.trick)}
        self._simplify = specialise.Simplifier(fixed | simpler)
        self._updates = {at: self._updates_of(step) for at, step in steps.items()}
        self.steps = {at: self._step(step) for at, step in steps.items()}
        self.readings = self._section("readings", readings(lowerer, flow))
        self.listing = self._section("listing", self._listing())
        self.caching = self._section("caching", self._caching())
        self.requests = Requests(system, lowerer, flow, language)
        lists = storage.lists_of(s)
        self.forms = Forms(lists, self.functions)
        self.kept = self._kept(lists.values())
        self.lists = {name: members for name, members in lists.items() if members[0] in self.kept}
        for at, section in self.steps.items():
            section.routines["take"] = self._take(at)
        self.answered = [self.requests.request(ask, self.kept, self.forms) for ask in self.requests.outputs]
        self.asking = self._section("requests", self._asking())
        self._share_out()

    @property
    def sections(self) -> list[Section]:
        """`caching` is last, since a driver may do without it."""
        return [*self.steps.values(), self.readings, self.listing, self.asking, self.caching]

    @property
    def initial(self) -> dict[Expr, Expr]:
        """Of the variables that stand alone, but for the kitty."""
        listed = {member for members in self.lists.values() for member in members}
        own = {one: value for one, value in self.state.initial.items() if one in self.kept - listed}
        return {AT: x.ZERO, self._steps_left: x.ZERO} | own | {self.legal: EMPTY, self.special: EMPTY}

    @property
    def singled_out(self) -> list[int]:
        """The suits, and the sets of cards that the rules name."""
        steps, deck = self.system.transitions.values(), self.state.shape.deck.mask
        named = x.walk(root for step in steps for root in (step.guard, *step.effects))
        masks = {*cards.SUIT_CARDS, *(one.mask for one in named if one.op == "const")}
        return sorted({mask & deck for mask in masks} - {0})

    def _finished(self, routine: Routine) -> Routine:
        def finish(expr: Expr) -> Expr:
            return self.functions.opened(self._simplify(expr))

        writes = [one._replace(value=finish(one.value), when=finish(one.when)) for one in routine.writes]
        return replace(routine, results=[*map(finish, routine.results)], writes=writes)

    def _section(self, title: str, routines: Iterable[Routine]) -> Section:
        words = Text(f"engines.{title}").say(self.language)
        return Section(words, {one.name: self._finished(one) for one in routines})

    def _step(self, step: Transition) -> Section:
        s, name, title = self.state, self.names[step.at], Text(f"engines.step_{step.at}")
        if said := self._flow.announced_at(step.at):
            title = Text(
                "engines.saying" if step.moves else "engines.before_saying", name=said.announcement.name
            )
        routines = {}
        if step.parameters:
            guard, ahead, legal = step.guard, [], step.legal
            if step.parameters[0].variable.kind == "set":
                guard = x.Substitution({legal: self.legal}).apply(guard) if legal.args else guard
                ahead = [
                    Write(self.legal, legal),
                    Write(self.special, moves.special_cards(step, s, self.functions)),
                ]
            routines = {
                "prepare": Routine(f"prepare_{name}", ["state"], "nothing", writes=ahead),
                "allows": Routine(f"allows_{name}", ["state", "move"], "value", [guard]),
                "forbids": naming(f"forbids_{name}", ["state", "move"], moves.forbidding(step, s)),
            }
        finished = {part: self._finished(one) for part, one in routines.items()}
        rules = _rules_behind(self.system.transitions[step.at].checks)
        return Section(one_line(title.say(self.language)), finished, rules)

    def _listing(self) -> Iterator[Routine]:
        s, play = self.state, self._flow.asking("play")
        yield Routine("get_may_declare", ["state", "move"], "values", moves.may_declare(play, s))
        yield naming("get_wanting_suit", ["state", "move"], moves.wanting_a_suit(play, s))

    def _caching(self) -> Iterator[Routine]:
        s, (bid, play) = self.state, map(self._flow.asking, ("bid", "play"))
        yield Routine("get_bid_situation", ["state"], "value", [moves.bid_situation(bid, s, self.functions)])
        situation = moves.card_situation(play, s, self.functions)
        yield Routine("get_card_situation", ["state", "move"], "value", [situation])

    def _asking(self) -> Iterator[Routine]:
        yield Routine("get_bid_variables", ["state", "move"], "values", self.requests.bid_variables)
        yield from (routine for one in self.answered for routine in (one.fill, one.answer))

    def _updates_of(self, step: Transition) -> dict[Expr, Expr]:
        s, updates = self.state, step.updates | {AT: step.next(self.locations)}
        for transfer in step.transfers:
            if s.table[0] in (*transfer.sources, *transfer.targets):
                updates[s.trick] = x.union(s.trick, transfer.card) if transfer.card else EMPTY
        from_kitty = x.Substitution({s.stock: s.kitty}).apply
        simpler = {one: self._simplify(from_kitty(value)) for one, value in updates.items()}
        return {one: value for one, value in simpler.items() if self._simplify(one) is one}

    def _kept(self, lists: Iterable[tuple[Expr, ...]]) -> set[Expr]:
        """The variables that something reads. A list is kept whole or not at all."""
        s = self.state
        roots = [AT, self._steps_left, s.trick, *(getattr(s, name) for name in _SHOWN.split())]
        roots += [member for name in storage.SHOWN_LISTS for member in getattr(s, name)]
        roots += [
            *self.requests.bid_variables,
            *(one for some in self.requests.outputs.values() for one in some),
        ]
        for section in (*self.steps.values(), self.readings, self.listing, self.caching):
            roots += (root for routine in section.routines.values() for root in routine.roots)
        while True:
            kept = specialise.needed(roots, list(self._updates.values()))
            whole = {one for some in lists if not kept.isdisjoint(some) for one in some}
            if whole <= kept:
                return kept & {AT, *s.initial, *s.dealt, s.kitty}
            roots += whole

    def _take(self, at: Location) -> Routine:
        s, narrowed = self.state, specialise.narrowing(self.system.flow.invariants(at, Tier.BASIC))
        updates = {one: value for one, value in self._updates[at].items() if one in self.kept}
        updates[AT] = self._with_step_names(narrowed(updates[AT]))
        if at == self._flow.asked_at["all_pass"]:
            targets = self._flow.transitions[at].targets
            over = {"is_over": x.not_(targets[self._flow.asked_at["bid"]]), "is_redeal": targets[OVER]}
            self.labels |= {
                narrowed(self._simplify(one)): Label(name, Type.TRUTH) for name, one in over.items()
            }
        writes = []
        for write in storage.writes_of(updates, self.lists, s, self.forms):
            value = narrowed(write.value)
            if write.target is s.turn and value.op == "if" and "if" in (one.op for one in value.args):
                value = self.functions.named(Label("next_turn", Type.PLAYER), value)
            elif write.target is s.leader:
                self.labels.setdefault(value, Label("next_leader", Type.PLAYER))
            writes.append(write._replace(value=value, when=narrowed(write.when)))
        return self._finished(Routine(f"take_{self.names[at]}", ["state", "move"], "nothing", writes=writes))

    def _with_step_names(self, at: Expr) -> Expr:
        if at.op == "if":
            return x.if_(at.args[0], *map(self._with_step_names, at.args[1:]))
        return self.forms.symbol(f"AT_{self.names[self.locations[at.value]].upper()}", at.value)

    def _share_out(self) -> None:
        """Each function goes to the first section that calls it, and so does each rule that has none."""
        seen: set[Function] = set()
        for section in self.sections:
            roots = [root for routine in section.routines.values() for root in routine.roots]
            roots += (
                arg
                for one in section.routines.values()
                for write in one.writes
                for arg in self.forms[write.target].args
            )
            section.functions = [*self._called(roots, seen)]
        defined = {one.label.definition for one in seen}
        answering = {
            one.label.question: one for section in self.sections[::-1] for one in section.functions[::-1]
        }
        for section in self.sections:
            section.rules = [rule for rule in section.rules if rule not in defined]
            defined.update(section.rules)
            for rule in [rule for rule in section.rules if (rule.claim.question or rule) in answering]:
                answering[rule.claim.question].notes.append(rule)
                section.rules.remove(rule)

    def _called(self, roots: Iterable[Expr], seen: set[Function]) -> Iterator[Function]:
        """Each that is not yet seen, after those that it calls."""
        for call in x.walk(roots, args=lambda expr: self.forms[expr].args):
            if self.forms[call].op == "call" and (function := self.functions[call]) not in seen:
                seen.add(function)
                function.body = self.functions.opened(self._simplify(function.body))
                yield from self._called([function.body], seen)
                yield function


def _rules_behind(checks: Iterable[Check]) -> list[Rule]:
    asks = [check.ask for check in checks if check.ask.question.kind == "question"]
    found = (one[0] for ask in asks for some in (ask.says, ask.blamed) for one in some)
    return list(dict.fromkeys(one for one in found if isinstance(one, Rule)))
