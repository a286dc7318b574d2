"""Looks for the one small change to the rules under which they would answer as the program does.

The rules that decide a failed case are not always the ones at fault: a rule that the program applies too
widely decides nothing there. So the vectors' mutant schema is run on the failures, and on what passed.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TypeVar

from yoromeki.conformance.grouping import Group
from yoromeki.conformance.rearranged import rearranged
from yoromeki.conformance.replies import Case, meaning
from yoromeki.diagnostics import InputError
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Key, Rule
from yoromeki.protocol.adapter import Adapter, Consultation, Json, Resolved
from yoromeki.runtime.explanation import explain
from yoromeki.vectors.mutations import KINDS, Mutation, Schema, Switchboard, names_of, schema_of

T = TypeVar("T")

_MOST_GROUPS = 6
_SEEDS, _FAILURES, _PASSES = 3, 12, 400  # how many positions are tried. A game counts for several.
_GAME = 6
_OF_ANOTHER_KIND = 10  # passes of each other kind of request
_MOST_SLIPS = 80  # that are tried on what passed. Most go against it at once.
_MOST_NAMED = 3
_MOST_MUTATIONS = 1_500
_MOST_REARRANGED = 80  # each is lowered anew


class _Switched(Adapter):
    def __init__(self, schema: Schema) -> None:
        super().__init__(schema.system, watching=False)
        self._table = self._unwatched = self.switchboard = Switchboard(schema)

    def _read(self, one: Input, request: Json) -> int:
        switches = self.switchboard.switches
        return switches[one.variable] if one.variable in switches else super()._read(one, request)


class _Insisting(Adapter):
    """Where no card is left, it says so as a program would."""

    def reply(self, request: Json, resolved: Resolved) -> Json:
        return super().reply(
            request, resolved._replace(troubles=[]) if isinstance(resolved, Consultation) else resolved
        )


class _Mutants:
    def __init__(self, system: System, schema: Schema) -> None:
        self._system, self._right, self._switched = system, Adapter(system), _Switched(schema)
        self._switches = {slip: switch for switch, slip in schema.mutations.items()}
        self._others: dict[Mutation, Adapter] = {}

    def says(self, slip: Mutation, request: Json, reply: Json) -> bool:
        if slip in self._switches:
            self._switched.switchboard.switch_on(self._switches[slip])
        with suppress(InputError):
            answer = self._others.get(slip, self._switched).answer(dict(request))
            return meaning(request, answer) == meaning(request, reply)
        return False

    @cached_property
    def _read_by_ask(self) -> dict[str, set[Expr]]:
        queries, flow = self._switched.system.queries, self._switched.system.flow
        read = {ask: {one.variable for one in queries[ask].inputs} for ask in queries.questions}
        auction = map(flow.asking, ("bid", "all_pass"))
        return read | {
            "bid": {*x.variables(*(one for step in auction for one in (step.guard, *step.effects)))}
        }

    def switched(self, group: Group) -> list[Mutation]:
        read = self._read_by_ask.get(group.simplest.ask)
        return [slip for slip, switch in self._switches.items() if read is None or switch in read]

    def rearranged(self, group: Group) -> list[Mutation]:
        system = self._system
        some = [*islice(rearranged(system, self._often_applying(group)), _MOST_REARRANGED)]
        for slip, model in some:
            changed = System(system.loaded._replace(model=model), system.choice)
            self._others[slip] = (_Insisting if slip.kind == "insists" else Adapter)(changed, watching=False)
        return [slip for slip, _ in some]

    def _often_applying(self, group: Group) -> set[Key]:
        """The rules that apply in most of the failed positions. The rank of any other explains too few."""
        own = _spread([one for one in group.failures if one.ask == group.simplest.ask], _FAILURES)
        applying: list[Key] = []
        for failure in own:
            with suppress(InputError):
                if isinstance(found := self._right.resolve(dict(failure.case.request)), Consultation):
                    asked = explain(found.query.checks, found.position)
                    applying += {say.rule.key for one in asked for say in (*one.standing, *one.passed_over)}
        return {key for key in applying if 2 * applying.count(key) >= len(own)}


def with_slips(groups: list[Group], passes: Sequence[Case], system: System) -> list[Group]:
    """Groups that one slip explains become one, under its rule."""
    wrong = [group for group in groups if group.simplest.kind == "wrong"]
    if (
        not wrong
        or len((schema := schema_of(system, (*KINDS, "card", "always", "word"))).mutations) > _MOST_MUTATIONS
    ):
        return groups
    mutants, done = _Mutants(system, schema), list[tuple[Mutation | None, Group]]()
    for group in wrong:
        if kin := next((one for slip, one in done if slip and _share(mutants, slip, group) == 1), None):
            kin.failures.extend(group.failures)
        elif len(done) < _MOST_GROUPS and (slips := _best(mutants, group, passes)):
            done.append((slips[0], _blaming(mutants, slips, group)))
        else:
            done.append((None, group))
    others = [group for group in groups if group.simplest.kind != "wrong"]
    return others + sorted((group for _, group in done), key=lambda group: -len(group.failures))


def _best(mutants: _Mutants, group: Group, passes: Sequence[Case]) -> list[Mutation]:
    slips = _likeliest(mutants, mutants.switched(group), group, passes)
    if slips and _share(mutants, slips[0], group) == 1:
        return slips
    others = _likeliest(mutants, mutants.rearranged(group), group, passes)
    return max(slips, others, key=lambda some: _share(mutants, some[0], group) if some else 0)


def _blaming(mutants: _Mutants, slips: list[Mutation], group: Group) -> Group:
    """Unless it is sure of a rule, the rules that decide stay named."""
    slip, names = slips[0], [name for one in slips for name in names_of(one)]
    is_sure = _share(mutants, slip, group) == 1
    if not is_sure and names[0] in group.rules:
        return group
    others = () if is_sure and isinstance(slip.owner, Rule) else group.rules
    return Group(tuple(dict.fromkeys([*names, *others])), group.failures, tuple(slips) if is_sure else ())


def _is_a_forgotten_answer(slip: Mutation) -> bool:
    """Of what is legal, a rule that seems forgotten may as well be outweighed by one that is too wide."""
    return slip.kind == "off" and isinstance(slip.owner, Rule) and slip.owner.claim.form in ("answer", "wins")


def _silences(slip: Mutation) -> bool:
    """It is in a rule that is there to make others idle, so they seem forgotten when it is too wide."""
    return isinstance(slip.owner, Rule) and slip.owner.claim.form in ("suspends", "cannot_win")


def _spread(items: Sequence[T], most: int) -> Sequence[T]:
    return items[:: max(len(items) // most, 1)][:most]


def _share(mutants: _Mutants, slip: Mutation, group: Group) -> float:
    """Of the group's simplest kind of failure, that the slip explains."""
    own = _spread([one for one in group.failures if one.ask == group.simplest.ask], _FAILURES)
    explained = (mutants.says(slip, one.case.request, one.got) for one in own if isinstance(one.got, dict))
    return sum(explained) / len(own)


def _likeliest(
    mutants: _Mutants, slips: list[Mutation], group: Group, passes: Sequence[Case]
) -> list[Mutation]:
    """It explains half of the failures at least, and goes against nothing that the program got right.

    Slips in other rules that do just as well come after it.
    """
    ask = group.simplest.ask
    weight = _GAME if ask == "game" else 1
    shares: dict[Mutation, float] = {}
    for seed in _spread([one for one in group.failures if one.ask == ask], _SEEDS):
        for slip in (one for one in slips if one not in shares):
            if isinstance(seed.got, dict) and mutants.says(slip, seed.case.request, seed.got):
                shares[slip] = _share(mutants, slip, group)
        if 1 in shares.values():
            break

    def rank(slip: Mutation) -> tuple[float, bool, int]:
        size = 1 << 30 if slip.kind == "off" else len(slip.part.text)
        return -shares[slip], slip.owner.name not in group.rules, -size

    right: dict[str, list[Case]] = {ask: []}
    for case in (one for one in passes if "view" not in one.expect):
        right.setdefault(case.request["ask"], []).append(case)
    found: dict[str, Mutation] = {}
    for slip in sorted((one for one in shares if shares[one] >= 0.5), key=rank)[:_MOST_SLIPS]:
        name = slip.owner.name
        if name in found or len(found) == _MOST_NAMED or (found and shares[slip] < 1):
            continue
        if (
            found
            and _is_a_forgotten_answer(first := next(iter(found.values())))
            and first.owner.name in group.rules
            and not _silences(slip)
        ):
            continue
        sizes = dict.fromkeys(right, _OF_ANOTHER_KIND) | {ask: _PASSES // weight}
        tried = (case for kind, some in right.items() for case in _telling(some, name, sizes[kind]))
        if all(mutants.says(slip, case.request, case.expect) for case in tried):
            found[name] = slip
    return [*found.values()]


def _telling(passes: Sequence[Case], rule: str, most: int) -> list[Case]:
    """Those that the rule decides are the likeliest to tell against a slip in it."""
    return [
        *sorted(passes, key=lambda case: rule not in (case.rules or ()))[: most // 2],
        *_spread(passes, most),
    ]
