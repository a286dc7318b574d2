"""Sorts failures into groups, so that one bug reads as one bug."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yoromeki import cards, fields
from yoromeki.conformance.replies import Case, Failure, meaning
from yoromeki.flow.system import System
from yoromeki.flow.transitions import OVER
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.deciding import deciding_rules, rules_since_the_last_move, yielding_rules
from yoromeki.protocol.requests import Requests, game_request
from yoromeki.runtime.special import plain_cards
from yoromeki.vectors.mutations import Mutation

_SIMPLEST_FIRST = ("deal", "outcome", "winner", "legal", "call", "discard", "bid", "score", "game")


class Group(NamedTuple):
    rules: tuple[str, ...]  # none where the trouble is not a wrong answer, or no rule decides
    failures: list[Failure]  # the simplest first
    slips: tuple[Mutation, ...] = ()  # under each of which the rules would answer as the program does

    @property
    def simplest(self) -> Failure:
        return self.failures[0]


def with_rules(failure: Failure, adapter: Adapter) -> Failure:
    case = failure.case
    rules = deciding_rules(adapter, case.request) if case.rules is None else case.rules
    if failure.kind == "wrong" and failure.ask == "game" and "error" not in case.expect:
        rules = _where_they_part(failure, adapter, rules)
    elif failure.kind == "wrong" and case.expect.get("legal") and _meanings(failure)[1].get("legal") == 0:
        rules = yielding_rules(adapter, case.request) or rules
    return failure._replace(rules=tuple(dict.fromkeys(rules)))


def _meanings(failure: Failure) -> tuple[Json, Json]:
    assert isinstance(failure.got, dict)
    request, expect = failure.case[:2]
    return {} if "error" in expect else meaning(request, expect), meaning(request, failure.got)


def misseen(failure: Failure) -> list[str]:
    """The fields in which the program's view is wrong."""
    if failure.kind != "wrong":
        return []
    right, got = (said.get("view") for said in _meanings(failure))
    return [field for field in right if right[field] != got[field]] if right and got else []


def parting_move(failure: Failure) -> int | None:
    """In a game: the first move that only one of the two calls illegal."""
    moves = range(len(failure.case.request["game"]["moves"]))
    return min((said["illegal"] for said in _meanings(failure) if said.get("illegal") in moves), default=None)


def _where_they_part(failure: Failure, adapter: Adapter, own: list[str]) -> list[str]:
    """A wrong trick shows only later: as a lead out of turn, or as the wrong points."""
    expect, got = _meanings(failure)
    record, index = adapter.replayed(failure.case.request).record, parting_move(failure)
    if index is None and "points" in expect and expect["points"] == got.get("points"):
        return own
    before = game_request(record.up_to(index))
    game, requests = adapter.replayed(before).game, Requests(adapter.system)
    just_taken = game.answering("winner")[-1:] if not game.values[game.state.position] else []
    taking = [rule for one in just_taken for rule in deciding_rules(adapter, requests.about("winner", one))]
    since = rules_since_the_last_move(game) if "points" not in got or "points" not in expect else []
    if index is None:
        return own + taking if misseen(failure) or not since else since + taking + own * (game.at == OVER)
    if index == expect.get("illegal"):
        return own or taking + since
    allowing = deciding_rules(adapter, game_request(record.up_to(index + 1)))
    if game.at != adapter.system.flow.asked_at["play"]:
        return since + allowing
    playing = deciding_rules(adapter, requests.about("legal", game.position))
    declaring = [rule for rule in allowing if rule not in playing and record.moves[index].declare]
    return declaring[::-1] + taking + since * (not declaring) + playing


def grouped(failures: Sequence[Failure], passes: Sequence[Case], system: System) -> list[Group]:
    """The failures have their rules. The passes that have theirs show which rules are seldom at fault."""
    innocence = Counter(rule for case in passes for rule in case.rules or ())
    wrong = [one for one in failures if one.kind == "wrong"]
    positions = [one for one in wrong if one.ask != "game"]
    groups = _merged_by_circumstance(_merged_by_card(list(_by_rule(positions, innocence))), passes)
    games: list[Failure] = []
    for game in (one for one in wrong if one.ask == "game"):
        own = set(game.rules)
        kin = [sum(set(one.rules) <= own for one in group.failures if one.rules) for group in groups]
        kin = [count or not own.isdisjoint(group.rules) for count, group in zip(kin, groups, strict=True)]
        (groups[kin.index(max(kin))].failures if any(kin) else games).append(game)
    groups += _by_rule(games, innocence)
    others: dict[str, list[Failure]] = {}
    for failure in (one for one in failures if one.kind != "wrong"):
        others.setdefault(failure.kind + failure.ask * (failure.kind == "malformed"), []).append(failure)
    groups += [Group((), members) for members in others.values()]
    plain = plain_cards(system, "winner", "legal")
    for group in groups:
        group.failures.sort(key=lambda failure: _complexity(failure, plain))
    return sorted(groups, key=lambda group: (group.simplest.kind == "wrong", -len(group.failures)))


def _by_rule(failures: list[Failure], innocence: Counter[str]) -> Iterator[Group]:
    """Again and again, the rule that accounts for the most failures and the fewest passes."""
    while guilt := Counter(rule for failure in failures for rule in failure.rules):
        rule = max(guilt, key=lambda rule: guilt[rule] ** 3 / (guilt[rule] + innocence[rule]))
        yield Group((rule,), [one for one in failures if rule in one.rules])
        failures = [one for one in failures if rule not in one.rules]
    for ask in dict.fromkeys(one.ask for one in failures):
        yield Group((), [one for one in failures if one.ask == ask])


def _merged_by_card(groups: list[Group]) -> list[Group]:
    """One card that is too strong, or too free, breaks each rule in its way."""
    merged: list[Group] = []
    for group in groups:
        for index, earlier in enumerate(merged):
            if _about_one_card(earlier.failures, group.failures):
                merged[index] = _joined([earlier, group])
                break
        else:
            merged.append(group)
    return merged


def _joined(groups: list[Group]) -> Group:
    rules = tuple(rule for group in groups for rule in group.rules)
    return Group(rules, [failure for group in groups for failure in group.failures])


def _circumstances(request: Json) -> set[str]:
    ask = request["ask"]
    if ask not in ("winner", "legal"):
        return set()
    table = fields.some_cards(request["cards" if ask == "winner" else "table"], "cards")
    found = {f"trick {request.get('trick')}", f"trump {request.get('trump')}", f"lead {table[:1]}"}
    if ask == "winner" and any(not sum(table) & ~suit for suit in cards.SUIT_CARDS):
        found.add("one suit")
    return {f"{ask}: {one}" for one in found}


def _merged_by_circumstance(groups: list[Group], passes: Sequence[Case]) -> list[Group]:
    """What often goes wrong in one kind of position, and nowhere else, is one bug whatever rule decides."""
    if len(groups) < 2:
        return groups
    seen = Counter(one for case in passes for one in _circumstances(case.request))
    asked = Counter(case.request["ask"] for case in passes)
    each = ([_circumstances(one.case.request) for one in group.failures] for group in groups)
    shared = [set.intersection(*some) for some in each]
    for circumstance in sorted(set().union(*shared)):
        within = [group for group, own in zip(groups, shared, strict=True) if circumstance in own]
        if len(within) > 1 and 3 * seen[circumstance] < asked[within[0].simplest.ask]:
            joined = _joined(within)
            if 3 * len(joined.failures) > seen[circumstance]:
                others = [one for one in groups if one not in within]
                return _merged_by_circumstance([joined, *others], passes)
    return groups


def _about_one_card(one: list[Failure], other: list[Failure]) -> bool:
    """Every failure is about a card of one rank, and in one of the groups that card is always favoured."""
    if len({failure.ask for failure in (*one, *other)}) > 1 or one[0].ask not in ("winner", "legal"):
        return False
    disputes = [[_disputed(failure) for failure in group] for group in (one, other)]
    return any(
        all((favoured | slighted) & rank for group in disputes for favoured, slighted in group)
        and any(all(favoured and not favoured & ~rank for favoured, _ in group) for group in disputes)
        for rank in cards.RANK_LEVELS
    )


def _disputed(failure: Failure) -> tuple[int, int]:
    """The cards that only the program picks, and those that only the rules do."""
    expect, got = (said.get(failure.ask) for said in _meanings(failure))
    if expect is None or got is None:
        return 0, 0
    if failure.ask == "winner":
        table = fields.some_cards(failure.case.request["cards"], "cards")
        return table[got], table[expect]
    return got & ~expect, expect & ~got


def _complexity(failure: Failure, plain: int) -> tuple[int, ...]:
    """Fewer rules, cards and moves are simpler, and so are plain cards and few suits."""
    request = failure.case.request
    table = request.get("cards") or request.get("table") or []
    hand = request.get("hand", []) if failure.ask == "legal" else []
    shown = fields.some_cards([*table, *hand], "cards") if failure.ask in ("winner", "legal") else []
    moves = request["game"]["moves"] if failure.ask == "game" else request.get("bids", [])
    index = parting_move(failure) if failure.kind == "wrong" and failure.ask == "game" else None
    return (
        _SIMPLEST_FIRST.index(failure.ask),
        len(failure.rules) if shown else 0,
        len(shown) + (len(moves) if index is None else index),
        sum(not card & plain for card in shown),
        sum(bool(sum(shown) & suit) for suit in cards.SUIT_CARDS),
    )
