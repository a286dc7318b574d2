"""The value of each form of expression."""

import operator
from functools import cache

from semantics.built_ins import FUNCTIONS, VALUES, said
from semantics.position import NO_CARDS, SUITS
from semantics.troubles import each
from yoromeki import cards
from yoromeki.model.vocabulary import ENUMS, Type

# These read all their operands.
OPERATORS = {
    "not": operator.not_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda some, among: bool(some & among),
    "all_in": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "negate": operator.neg,
    "union": NO_CARDS.union,
    "minus": operator.sub,
    "intersection": operator.and_,
    "phases": lambda *phases: phases,
    "as_score": lambda number: number,
    "as_number": lambda score: score or 0,
    "no_score": lambda: None,
}
NOTHING = {Type.TRUTH: False, Type.NUMBER: 0, Type.CARDS: NO_CARDS}
SELECTORS = ("highest", "lowest", "first", "last")


@cache
def constant(kind, number):
    """From the model's numbers to plain values."""
    if kind is Type.CARDS:
        return frozenset(cards.codes(number))
    if kind is Type.SUIT:
        return SUITS[number] if number < len(SUITS) else None
    if kind is Type.NONE or (kind in (Type.PLAYER, Type.SIDE) and number < 0):
        return None
    return ENUMS[kind](number).name.lower() if kind in ENUMS else number


def _or_nothing(value, kind):
    return NOTHING.get(kind) if value is None else value


def _of(scope, node):
    player = scope.value(node.args[1])
    return NOTHING.get(node.type) if player is None else scope.but(player=player).value(node.args[0])


def _without(scope, node):
    return scope.but(without=scope.without | {node.key})


def _branch(scope, node):
    return node.args[1] if scope.value(node.args[0]) else node.args[2]


def _over_players(scope, node):
    return sum(each(lambda seat: scope.but(player=seat).value(node.args[0]), scope.house.seats))


def _over_bids(scope, node):
    if scope.player is None and "player" in scope.house.needs[node.args[0]]:
        return 0
    scope.log.counts_read.add((node, scope.without))
    bids = [(bid, then) for bid, then in scope.at.auction if bid.is_pass == (node.op == "count_passes")]
    return sum(scope.at_moment(then).but(offer=bid.in_question).value(node.args[0]) for bid, then in bids)


def _over_tricks(scope, node):
    scope.log.counts_read.add((node, scope.without))
    return sum(scope.at_moment(trick.end).value(node.args[0]) for trick in scope.at.tricks)


FORMS = {
    "constant": lambda scope, node: constant(node.type, node.value),
    "any_joker": lambda scope, node: constant(Type.CARDS, cards.JOKERS),
    "value": lambda scope, node: scope.value(scope.house.lets[node.key].value),
    "question": lambda scope, node: scope.answer(node.key),
    "applies": lambda scope, node: scope.applies(node.key),
    "if": lambda scope, node: scope.value(_branch(scope, node)),
    "and": lambda scope, node: all(map(scope.value, node.args)),
    "or": lambda scope, node: any(map(scope.value, node.args)),
    "otherwise": lambda scope, node: scope.value(node.args[0]) or scope.value(node.args[1]),
    "of": _of,
    "without": lambda scope, node: _without(scope, node).value(node.args[0]),
    "count_players": _over_players,
    "sum_players": _over_players,
    "count_bids": _over_bids,
    "count_passes": _over_bids,
    "count_tricks": _over_tricks,
    "sum_tricks": _over_tricks,
    "announcement": lambda scope, node: node.key,
    "said": lambda scope, node: _or_nothing(said(scope, node.key), node.type),
}


def value(scope, node):
    if node.op in FORMS:
        return FORMS[node.op](scope, node)
    if node.op in VALUES:
        return VALUES[node.op](scope)
    operands = [node.key] if node.key else each(scope.value, node.args)
    return OPERATORS[node.op](*operands) if node.op in OPERATORS else FUNCTIONS[node.op](scope, *operands)


def picked(scope, node, among):
    """A claim's CARDS, in which the selectors pick among the cards in question."""
    if node.op in SELECTORS:
        return FUNCTIONS[node.op](scope, picked(scope, node.args[0], among))
    if node.op == "otherwise":
        return picked(scope, node.args[0], among) or picked(scope, node.args[1], among)
    if node.op in ("union", "minus", "intersection"):
        return OPERATORS[node.op](*each(lambda part: picked(scope, part, among), node.args))
    if node.op == "if":
        return picked(scope, _branch(scope, node), among)
    if node.op == "value":
        return picked(scope, scope.house.lets[node.key].value, among)
    if node.op == "without":
        return picked(_without(scope, node), node.args[0], among)
    return scope.value(node) & among
