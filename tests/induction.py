"""Proves the flow's invariants by induction, for any rules at all.

Every answer of the rules is a free input, so the proof covers each rule set of the same shape. A visit to the
past is a set of history variables. Each zone has two counters, its cards and its point cards, which follow
the transfers, since z3 cannot count cards in a set.
"""

from functools import cached_property
from itertools import chain, count

from yoromeki.cards import NO_SUIT
from yoromeki.flow.history import Past, recorded, size
from yoromeki.flow.phases.deal import conserved
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, only_if
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import EMPTY, TRUE, ZERO, Substitution
from yoromeki.lowering.resolution import Resolver
from yoromeki.model.choices import opened
from yoromeki.model.vocabulary import NOBODY, QUESTIONS, Type
from yoromeki.solve.budget import Meter
from yoromeki.solve.solver import Solver

# What makes the flow keep each kind of history: two declarations, and counts for all and for each player.
HISTORY = """
declaration shout
option whispering { declaration whisper }
question chance: truth
always counting: count(bids where chance) + count(tricks where chance) >= 0
"""


def skeleton(players, hand_size, kitty, phases, jokers=0, more=""):
    """A rule file of that shape. Up to that many of the kitty's cards are jokers, which may be left out."""
    suited = [suit + rank for rank in "A K Q J 10 9 8 7 6 5 4 3 2".split() for suit in "SHDC"]
    plain = players * hand_size + kitty - jokers
    deck = f"[{' '.join(suited[:plain])}] + some_jokers({max(plain - len(suited), 0)} + spare)"
    return f"""ruleset "Any rules" let players = {players} let hand_size = {hand_size}
        setting spare: 0 to {jokers}, default 0, varied
        let deck = {deck}
        let point_cards = aces + kings + queens + jacks + tens
        let phases = [{", ".join(phases)}]
        {HISTORY} {more}"""


class Havoc(Resolver):
    """Any answer, and any trouble, to every question."""

    def __init__(self, lowerer):
        super().__init__(lowerer)
        self.inputs, self._names = [], count()

    def _free(self, make, *bounds):
        self.inputs.append(make(f"answer {next(self._names)}", *bounds))
        return self.inputs[-1]

    def _answer(self, question, scope):
        s, kind = self.lowerer.state, self._model.types.get(question)
        if kind is Type.TRUTH or question.name in ("bid", "declare"):
            return (self._free(x.flag),)
        if kind in (None, Type.CARDS):
            held = self._free(x.set_variable, s.shape.deck.mask)
            return (held if kind else x.intersection(held, self.cards_to(question.name, scope)),)
        seat, number = (NOBODY, s.seats[-1]), (-1000, 1000)
        ranges = {Type.PLAYER: [seat], Type.SUIT: [(0, NO_SUIT)], Type.CONTRACT: [seat, number, (0, NO_SUIT)]}
        terms = [self._free(x.integer, *bounds) for bounds in ranges.get(kind, [number])]
        return (self._free(x.flag), *terms) if kind is Type.SCORE else tuple(terms)

    def ask(self, question, scope, declaration=None):
        is_extra = question.is_built_in and QUESTIONS[question.name].is_unasked
        if is_extra and (question.name == "worth" or not self.hears(question.name)):
            return super().ask(question, scope, declaration)

        def compute():
            ask = Ask(question, {"gap": self._free(x.flag)})
            ask.answer, ask.declaration = self._answer(question, scope), declaration
            if declaration in self.lowerer.state.declaring:  # so that some cards are singled out
                named = x.meets(self.hand(scope), x.card_set(self.lowerer.state.shape.deck.mask & 1 << 12))
                ask.answer = (x.if_(named, ask.answer[0], self._free(x.flag)),)
            self._demands.add({ask: TRUE})
            return ask

        return self._demands.remembered((question, scope, declaration), compute)


def under_any_rules(rules):
    system = System(rules.loaded, opened(rules.loaded.model, rules.choice))
    system.lowerer.rules = Havoc(system.lowerer)
    for phase in system.flow.phases:
        for at in phase.questions:
            for recall in phase.scope(at).view.recalls.values():
                recall.view.read(system.state.hands[0])  # makes the flow keep that snapshot
    return system


class Witnessed(Past):
    """Gives each Skolem constant its witness, and notes what each visit claims to know."""

    def __init__(self, system, at):
        super().__init__(system.flow.graph, at, {})
        self._inputs, self.visits = getattr(system.lowerer.rules, "inputs", []), []

    def alias(self, name, value):
        return value

    def visit(self, name, at, known={}, *, when=TRUE, provided=TRUE):  # noqa: B006
        # Where there was no such step, the rules would be read in a state that means nothing.
        answers = {one: x.if_(provided, recorded(name, one), recorded("junk", one)) for one in self._inputs}
        self.visits.append(super().visit(name, at, known, when=when, provided=provided))
        return super().visit(name, at, known | answers, when=when, provided=provided)


class Claims:
    """All that the flow says of each location, in terms of state and history variables."""

    def __init__(self, system):
        self.system, self.at, self.recording = system, {}, {}
        s, lemmas = system.state, set(conserved(system.state))
        for at in system.transitions:
            past = Witnessed(system, at)
            facts = [one for group in system.flow.groups(past) for one in group.facts if one not in lemmas]
            for visit in past.visits:
                assert self.recording.setdefault(visit.name, visit[1:3]) == visit[1:3], visit.name
                raw = Substitution(
                    {one: recorded(visit.name, one) for one in self.recordable(visit.transition)}
                )
                facts += [x.implies(visit.provided, x.equal(raw.apply(a), b)) for a, b in visit.known.items()]
            self.at[at] = [one for one in dict.fromkeys(facts) if one is not TRUE]
        self.dealing = [*x.disjoint([*s.dealt, s.kitty]), x.equal(x.union(*s.dealt, s.kitty), s.shape.deck)]

    def recordable(self, step):
        inputs = getattr(self.system.lowerer.rules, "inputs", [])
        return [*self.system.state.initial, *(one.variable for one in step.parameters), *inputs]

    def history_updates(self, step):
        return {
            recorded(name, one): x.if_(when, one, recorded(name, one))
            for name, (transition, when) in self.recording.items()
            if transition is step
            for one in self.recordable(step)
        }


class Induction:
    def __init__(self, system):
        self.system, self.claims, s = system, Claims(system), system.state
        large, most = [zone for zone in s.zones if zone not in s.table], s.shape.deck.high
        self.sizes = {zone: x.integer(f"size of {zone.name}", 0, most) for zone in large}
        self.points = {
            zone: x.integer(f"points in {zone.name}", 0, s.shape.all_points.high) for zone in large
        }
        counted = {size(zone): n for zone, n in self.sizes.items()}
        counted |= {s.points_in(zone): n for zone, n in self.points.items()}
        counted |= {size(hand): x.number(s.shape.hand_size) for hand in s.dealt} | {
            size(s.kitty): s.shape.kitty_size
        }
        counted[size(s.hand_on_turn)] = x.select(s.turn, [self.sizes[hand] for hand in s.hands], ZERO)
        self.counted = Substitution({one: n for one, n in counted.items() if one.op != "const"}).apply

    @cached_property
    def arithmetic(self):
        """What is true of the counters because they are counts."""
        s, facts = self.system.state, []
        if s.taken[0] in s.initial:  # piles have no counters, so the solver has to count these cards
            facts += [x.equal(self.sizes[s.played], size(s.played))]
            facts += [x.equal(self.points[s.played], s.points_in(s.played))]
        for zone, n in self.sizes.items():
            facts += [x.equal(x.some(zone), x.less(ZERO, n)), x.equal(x.several(zone), x.less(x.ONE, n))]
            facts += [x.at_most(self.points[zone], s.shape.most_points(n))]
        return facts

    @property
    def always(self):
        system, s = self.system, self.system.state
        # The zones share out the deck, which is one of the claims, and so they share out its point cards.
        all_points = x.equal(x.total([*self.points.values(), *map(s.points_in, s.table)]), s.shape.all_points)
        return [*system.setup.constraints, *self.claims.dealing, *self.arithmetic, all_points]

    def moving(self, step):
        """That the zones change just as the transfers say, and the counters' updates if they do."""
        s, claims, updates = self.system.state, [], {}
        for zone in s.zones:
            gone, come = [], []
            for sources, targets, card in step.transfers:
                gone += [(sources[zone], card or zone)] if zone in sources else []
                come += (
                    [(targets[zone], part) for part in ([card] if card else sources)]
                    if zone in targets
                    else []
                )
            out, into = (x.union(EMPTY, *(only_if(*pair) for pair in pairs)) for pairs in (gone, come))
            claims += [
                x.equal(step.updates.get(zone, zone), x.union(x.minus(zone, out), into)),
                x.within(out, zone),
            ]
            claims += x.disjoint([zone, *(only_if(*pair) for pair in come)])
            for counters, measure in (
                ((self.sizes, x.count), (self.points, s.points_in)) if zone in self.sizes else ()
            ):
                lost, gained = (
                    x.total(x.if_(when, counters.get(part) or measure(part), ZERO) for when, part in pairs)
                    for pairs in (gone, come)
                )
                counter = counters[zone]
                value = x.add(x.subtract(counter, lost), gained)
                updates[counter] = x.minimum(x.maximum(value, ZERO), x.number(counter.high))
        return claims, updates

    def failures(self):
        """Each claim that does not follow, as where it is made, where the step came from, and the claim."""
        system, s = self.system, self.system.state
        claimed = {at: [*map(self.counted, facts)] for at, facts in self.claims.at.items()}
        first = system.flow.locations[0]
        sizes = dict.fromkeys(s.hands, x.number(s.shape.hand_size)) | {s.stock: s.shape.kitty_size}
        start = [x.equal(*pair) for pair in s.initial.items()]
        start += [x.equal(n, sizes.get(zone, ZERO)) for zone, n in self.sizes.items()]
        yield from (
            (first, None, one)
            for one in _unproved(Solver([*self.always, *start], Meter()), TRUE, claimed[first])
        )
        junk = {recorded("junk", one): recorded("more junk", one) for one in system.lowerer.rules.inputs}
        for at, step in system.transitions.items():
            solver = Solver([*self.always, *claimed[at], step.guard, step.calm], Meter())
            solver.tune(sparse=False)
            moved, counters = self.moving(step)
            exclusive = x.is_(x.total(map(x.one_if, step.targets.values())), 1)
            yield from ((at, at, one) for one in _unproved(solver, TRUE, [exclusive, *moved]))
            updates = {one: self.counted(value) for one, value in step.updates.items()}
            after = Substitution(updates | counters | self.claims.history_updates(step) | junk)
            solver.assume(map(after.apply, self.arithmetic))
            for target, when in step.targets.items():
                due = {after.apply(one): one for one in claimed.get(target, ())}
                new = [one for one in due if one not in claimed[at]]
                yield from ((target, at, due[one]) for one in _unproved(solver, when, new))


def _unproved(solver, given, claims):
    for claim in claims:
        if solver.solve(given, x.not_(claim)):
            yield claim
        else:
            solver.assume([x.implies(given, claim)])


def shown(claim, depth=4):
    if not claim.args or not depth:
        return repr(claim)
    return f"{claim.op}({', '.join(shown(one, depth - 1) for one in claim.args)})"


def broken_in(game, claims):
    """Each claim that this real game makes false, with the history variables kept as the game goes."""
    read = x.variables(*chain.from_iterable(claims.at.values()))
    history = {one: one.low for one in read if ": " in one.name}
    for (step, _), values in zip(game.history, game.trail, strict=True):
        position = Position(values | history)
        yield from ((step.at, one) for one in claims.at[step.at] if not position.of(one))
        history |= {
            one: position.of(new) for one, new in claims.history_updates(step).items() if one in history
        }
