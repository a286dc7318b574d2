"""The fields of docs/formats.md that only some rules need, filled from a real position."""

import re

from semantics.built_ins import VALUES
from semantics.records import move_to_json
from semantics.scope import Scope

# Each ending of a field's name, with a question that was asked at that moment.
MOMENTS = {"_at_opening": "first_leader", "_before_trick": "direction", "_last_asked": "play_over"}
MOMENTS |= {"_before_terms": "terms", "_before_play": "first_leader"}
BUILT_IN = "leader napoleon adjutant bid passes passes_in_a_row bids_made played discards kitty".split()
PLAIN = {
    "seat": lambda scope: scope.player,
    "trump": lambda scope: scope.at.contract.trump or "NT",
    "trick": lambda scope: len(scope.at.tricks) + 1,
    "trick_number": lambda scope: len(scope.at.tricks) + 1,
    "called": lambda scope: next(iter(scope.at.called), None),
    "hands": lambda scope: [*map(sorted, scope.at.dealt)],
    "discarded_points": lambda scope: scope.house.points_in(scope.at.discards),
    "backward": lambda scope: scope.ask("direction") == "backward",
}
NUMBERED = {
    "passed": lambda scope, seat: seat in scope.at.passers,
    "volunteered": lambda scope, seat: any(bid.seat == seat for bid in scope.at.bids),
    "hand": lambda scope, seat: sorted(scope.at.hand(seat)),
    "dealt": lambda scope, seat: sorted(scope.at.dealt[seat]),
    "taken": lambda scope, seat: sorted(scope.at.taken_by(seat)),
    "points_taken": lambda scope, seat: VALUES["points_taken"](scope.but(player=seat)),
    "taker": lambda scope, number: [*scope.at.takers[number - 1 :], -1][0],
}


def field(name, scope):
    """Raises `KeyError` for one that the page does not describe."""
    model = scope.house.model
    for ending, question in MOMENTS.items():
        if name.endswith(ending):
            return field(name.removesuffix(ending), scope.at_moment(scope.at.asked[question]))
    if found := re.fullmatch(r"(bid|trump)_before_say_(\w+)", name):
        return field(found[1], scope.at_moment(scope.at.asked[model.names["declaration"][found[2]]]))
    if found := re.fullmatch(r"((?:count|sum)_\w+?_\d+)(?:_seat_(\d+))?(_in_\w+)", name):
        owner, *left_out = found[3].split("_without_")
        count = {count: node for node, count in model.count_names.items()}[found[1] + owner]
        without = frozenset(model.names["rule"][rule] for rule in left_out)
        return scope.but(player=found[2] and int(found[2]), without=without).value(count)
    if found := re.fullmatch(r"declared_(\w+)_(\d+)", name):
        return model.names["declaration"][found[1]] in scope.at.declared_by(int(found[2]))
    if found := re.fullmatch(r"(\w+)_(\d+)", name):
        return NUMBERED[found[1]](scope, int(found[2]))
    value = VALUES[name](scope) if name in BUILT_IN else PLAIN[name](scope)
    return sorted(value) if isinstance(value, frozenset) else value


def declarations(at):
    """These count as empty where they are absent, so nothing asks for them."""

    def listed(plays):
        made = ((play.seat, key.name) for play in plays for key in play.declared)
        return [{"seat": seat, "declare": name} for seat, name in sorted(made)]

    said = [move_to_json(one) for one in at.said]
    return _unless_empty(declared=listed(at.plays), declared_in_trick=listed(at.table), said=said)


def other_points(house, end):
    """Likewise, those that neither side has."""
    scope = Scope(house, end.at)
    uncounted = house.all_points - end.points - VALUES["allies_points"](scope)
    return _unless_empty(uncounted_points=uncounted, points_left=VALUES["points_left"](scope))


def _unless_empty(**fields):
    return {name: value for name, value in fields.items() if value}
