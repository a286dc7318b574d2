"""Troubles as differences: a game stops on one side only, or for another kind of trouble."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import combinations, product

from yoromeki.cards import each_card
from yoromeki.diff.aspects import Aspect, Rules, Voice, aspects_of
from yoromeki.diff.product import Product, Side
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Check, only_if
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution


def troubles_of(side: Side, at: Location) -> list[tuple[Ask, str, Expr]]:
    """Each that may show at the step, with some move. A move's parameters are left free."""
    said = side.transitions[at].said
    free = side.reading(Substitution({one: x.renamed(one, f"any {one.name}") for one in said}))
    each = ((ask, when, *pair) for ask, when in side.transitions[at].checks for pair in ask.troubles.items())
    shared = ((ask, kind, free.shared(x.and_(when, shows))) for ask, when, kind, shows in each)
    return [(ask, kind, trouble) for ask, kind, trouble in shared if trouble is not FALSE]


def _for_some_move(side: Side, at: Location, check: Check) -> Callable[[Expr], Expr]:
    """A question about a move is asked of every move, so a trouble with any of them stops the game."""
    read = x.variables(check.trouble, *(say.stands for say in check.ask.says))
    said = [one for one in side.transitions[at].said if one in read]
    values = [each_card(one.mask) if one.kind == "set" else range(one.low, one.high + 1) for one in said]
    moves = [x.fixing(dict(zip(said, move, strict=True))) for move in product(*values)]
    return lambda condition: side.shared(x.or_(*(move(x.and_(check.when, condition)) for move in moves)))


def _culprits(ask: Ask, kind: str) -> list[tuple[Rules, Expr]]:
    if kind == "conflict" and ask.says:
        pairs = combinations([say for say in ask.says if say.stands is not FALSE], 2)
        return [((one.rule, other.rule), ask.clash(one, other)) for one, other in pairs]
    if kind == "conflict":
        return [(tuple(one for one, _ in ask.culprits(kind)), TRUE)]
    return [] if kind == "unwinnable" else [((one,), when) for one, when in ask.culprits(kind)]


def _stops(side: Side, at: Location, risky: Collection[Ask]) -> Iterator[tuple[Voice, Expr]]:
    """Only the first question that is in trouble counts."""
    calm_so_far = TRUE
    for check in (check for check in side.transitions[at].checks if check.ask in risky):
        somehow = _for_some_move(side, at, check)
        for kind, shows in check.ask.troubles.items():
            culprits = [(rules, somehow(x.and_(shows, when))) for rules, when in _culprits(check.ask, kind)]
            yield Voice(culprits, check.ask, trouble=kind), x.and_(calm_so_far, somehow(shows))
        calm_so_far = x.and_(calm_so_far, x.not_(somehow(check.ask.trouble)))


def with_troubles(product: Product, at: Location, risky: Collection[Ask]) -> tuple[list[Aspect], Expr]:
    """Every aspect of the step, and when neither side stops at it. Only the `risky` askings can."""
    stops = [list(_stops(side, at, risky)) for side in product.sides]
    calm = x.not_(x.or_(*(shows for side in stops for _, shows in side)))
    aspects = [replace(one, shows=only_if(calm, one.shows)) for one in aspects_of(product, at)]
    unreported = TRUE
    for index in (0, 1):
        found = []
        for voice, shows in stops[index]:
            assert voice.ask
            alike = x.or_(*(also for other, also in stops[1 - index] if other.trouble == voice.trouble))
            voices = (Voice(), voice) if index else (voice, Voice())
            only = x.and_(shows, x.not_(alike), unreported)
            found.append(Aspect(at, voice.ask.question.name, only, voices, mover=1 - index))
        aspects += [one for one in found if one.shows is not FALSE]
        unreported = x.not_(x.or_(*(one.shows for one in found)))
    return aspects, calm
