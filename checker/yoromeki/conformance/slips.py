"""Looks for the one small change to the rules under which they would answer as the program does.

The rules that decide a failed case are not always the ones at fault: a rule that the program applies too
widely decides nothing there. So the vectors' mutant schema is run on the failures, and on what passed.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from yoromeki.conformance.grouping import Group
from yoromeki.conformance.replies import Case, meaning
from yoromeki.diagnostics import InputError
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Rule
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.vectors.mutations import KINDS, Mutation, Schema, Switchboard, schema_of

T = TypeVar("T")

_MOST_GROUPS = 6
_SEEDS, _FAILURES, _PASSES = 3, 12, 400  # how many positions are tried. A game counts for several.
_GAME = 6
_MOST_SLIPS = 80  # that are tried on what passed. Most go against it at once.
_MOST_NAMED = 3
_MOST_MUTATIONS = 1_500


class _Mutants(Adapter):
    def __init__(self, schema: Schema) -> None:
        super().__init__(schema.system, watching=False)
        self._table = self._unwatched = self._slipping = Switchboard(schema)
        self.mutations = schema.mutations

    def _read(self, one: Input, request: Json) -> int:
        switches = self._slipping.switches
        return switches[one.variable] if one.variable in switches else super()._read(one, request)

    def says(self, switch: Expr, request: Json, reply: Json) -> bool:
        self._slipping.switch_on(switch)
        with suppress(InputError):
            return meaning(request, self.answer(dict(request))) == meaning(request, reply)
        return False

    @cached_property
    def _read_by_ask(self) -> dict[str, set[Expr]]:
        queries = self.system.queries
        read = {ask: {one.variable for one in queries[ask].inputs} for ask in queries.questions}
        auction = map(self.system.flow.asking, ("bid", "all_pass"))
        return read | {
            "bid": {*x.variables(*(one for step in auction for one in (step.guard, *step.effects)))}
        }

    def switches_for(self, ask: str) -> list[Expr]:
        return [one for one in self.mutations if one in self._read_by_ask.get(ask, self.mutations)]


def with_slips(groups: list[Group], passes: Sequence[Case], system: System) -> list[Group]:
    """Groups that one slip explains become one, under its rule."""
    wrong = [group for group in groups if group.simplest.kind == "wrong"]
    if (
        not wrong
        or len((schema := schema_of(system, (*KINDS, "card", "always"))).mutations) > _MOST_MUTATIONS
    ):
        return groups
    mutants, done = _Mutants(schema), list[tuple[Expr | None, Group]]()
    for group in wrong:
        if kin := next((one for switch, one in done if switch and _share(mutants, switch, group) == 1), None):
            kin.failures.extend(group.failures)
        elif len(done) < _MOST_GROUPS and (switches := _likeliest(mutants, group, passes)):
            done.append((switches[0], _blaming(mutants, switches, group)))
        else:
            done.append((None, group))
    others = [group for group in groups if group.simplest.kind != "wrong"]
    return others + sorted((group for _, group in done), key=lambda group: -len(group.failures))


def _blaming(mutants: _Mutants, switches: list[Expr], group: Group) -> Group:
    """Unless it is sure of a rule, the rules that decide stay named."""
    slip, names = mutants.mutations[switches[0]], [mutants.mutations[one].owner.name for one in switches]
    is_sure = _share(mutants, switches[0], group) == 1
    if not is_sure and names[0] in group.rules:
        return group
    others = () if is_sure and isinstance(slip.owner, Rule) else group.rules
    return Group(tuple(dict.fromkeys([*names, *others])), group.failures, slip if is_sure else None)


def _is_a_forgotten_answer(slip: Mutation) -> bool:
    """Of what is legal, a rule that seems forgotten may as well be outweighed by one that is too wide."""
    return slip.kind == "off" and isinstance(slip.owner, Rule) and slip.owner.claim.form in ("answer", "wins")


def _spread(items: Sequence[T], most: int) -> Sequence[T]:
    return items[:: max(len(items) // most, 1)][:most]


def _share(mutants: _Mutants, switch: Expr, group: Group) -> float:
    """Of the group's simplest kind of failure, that the slip explains."""
    own = _spread([one for one in group.failures if one.ask == group.simplest.ask], _FAILURES)
    return sum(
        mutants.says(switch, one.case.request, one.got) for one in own if isinstance(one.got, dict)
    ) / len(own)


def _likeliest(mutants: _Mutants, group: Group, passes: Sequence[Case]) -> list[Expr]:
    """It explains half of the failures at least, and goes against nothing that the program got right.

    Slips in other rules that do just as well come after it, unless it is a forgotten answer.
    """
    ask = group.simplest.ask
    weight = _GAME if ask == "game" else 1
    shares: dict[Expr, float] = {}
    for seed in _spread([one for one in group.failures if one.ask == ask], _SEEDS):
        for switch in (one for one in mutants.switches_for(ask) if one not in shares):
            if isinstance(seed.got, dict) and mutants.says(switch, seed.case.request, seed.got):
                shares[switch] = _share(mutants, switch, group)
        if 1 in shares.values():
            break

    def rank(switch: Expr) -> tuple[float, bool, int]:
        mutation = mutants.mutations[switch]
        size = 1 << 30 if mutation.kind == "off" else len(mutation.part.text)
        return -shares[switch], mutation.owner.name not in group.rules, -size

    right = [one for one in passes if one.request["ask"] == ask and "view" not in one.expect]
    found: dict[str, Expr] = {}
    for switch in sorted((one for one in shares if shares[one] >= 0.5), key=rank)[:_MOST_SLIPS]:
        name = mutants.mutations[switch].owner.name
        if name in found or len(found) == _MOST_NAMED or (found and shares[switch] < 1):
            continue
        # Those that the rule decides are the likeliest to tell against it.
        telling = sorted(right, key=lambda case: name not in (case.rules or ()))[: _PASSES // weight // 2]
        tried = (*telling, *_spread(right, _PASSES // weight))
        if all(mutants.says(switch, case.request, case.expect) for case in tried):
            found[name] = switch
            if _is_a_forgotten_answer(mutants.mutations[switch]) and name in group.rules:
                break
    return [*found.values()]
