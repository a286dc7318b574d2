"""How an engine keeps the state: which variables form lists, and how a step's updates are written."""

import re
from collections.abc import Mapping

from yoromeki.engines import specialise
from yoromeki.engines.forms import Forms, Lists
from yoromeki.engines.routines import Write
from yoromeki.ir import expr as x
from yoromeki.ir.expr import TRUE, Expr
from yoromeki.ir.state import State

SHOWN_LISTS = ("dealt", "hands", "table", "points_taken", "takers")


def lists_of(state: State) -> Lists:
    """Those that the driver reads, and any other variables whose names differ only in a seat."""
    found = {name: tuple(getattr(state, name)) for name in SHOWN_LISTS}
    listed = {member for members in found.values() for member in members}
    left = {one.name: one for one in state.initial if one not in listed}
    for name in list(left):
        for zero in re.finditer("(_seat)?_0(?=_|$)", name):
            start, end = name[: zero.start()], name[zero.end() :]
            names = [f"{start}{zero[1] or ''}_{seat}{end}" for seat in state.seats]
            members = [left[one] for one in names if one in left]
            is_alike = len({(one.kind, one.low, one.high, state.initial[one]) for one in members}) == 1
            if len(members) == len(names) and is_alike and start + end not in found:
                found[start + end] = tuple(map(left.pop, names))
    return found


def writes_of(updates: Mapping[Expr, Expr], lists: Lists, state: State, forms: Forms) -> list[Write]:
    indexed = []
    for members in lists.values():
        if members[0] in updates and (write := _indexed(members, updates, state, forms)):
            indexed.append(write)
            updates = {one: value for one, value in updates.items() if one not in members}
    plain = (Write(one, value, frozenset([one])) for one, value in updates.items() if value is not one)
    return [*map(_only_when_it_changes, [*indexed, *plain])]


def _indexed(
    members: tuple[Expr, ...], updates: Mapping[Expr, Expr], state: State, forms: Forms
) -> Write | None:
    values = [updates.get(member, member) for member in members]
    if list(members) == state.hands and values == [x.minus(hand, state.card) for hand in members]:
        # The card that is given up is in no hand but its player's.
        own = forms.item(members, state.turn)
        return Write(own, x.minus(own, state.card), frozenset(members))
    for index in specialise.possible_indexes(values[0]):
        # The new value may be worked out before the index is tested, so its read stays inside the list.
        item = forms.item(members, x.minimum(x.maximum(index, x.ZERO), x.number(len(members) - 1)))
        if value := specialise.at_index(members, values, index, item):
            inside = x.and_(x.at_most(x.ZERO, index), x.less(index, x.number(len(members))))
            target = item if inside is TRUE else forms.item(members, index)
            return Write(target, value, frozenset(members), inside)
    return None


def _only_when_it_changes(write: Write) -> Write:
    target, value = write.target, write.value
    if value.op == "or" and len(value.args) == 2 and value.args[0] is target:
        return write._replace(value=TRUE, when=x.and_(write.when, value.args[1]))
    if value.op == "if" and value.args[2] is target:
        return write._replace(value=value.args[1], when=x.and_(write.when, value.args[0]))
    if value.op == "if" and value.args[1] is target:
        return write._replace(value=value.args[2], when=x.and_(write.when, x.not_(value.args[0])))
    return write
