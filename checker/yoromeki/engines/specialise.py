"""Rewrites that keep a system's meaning in every game of proved rules, and make a program of it quicker."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from math import prod

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check, LegalAsk, WinnerAsk
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, Expr

_MOST_SITUATIONS = 1 << 52  # what a JavaScript number holds exactly


class Simplifier:
    """Puts simpler expressions in the place of some, and asks of no card more than is needed."""

    def __init__(self, simpler: Mapping[Expr, Expr]) -> None:
        self._simpler = simpler
        self._done: dict[Expr, Expr] = {}

    def __call__(self, expr: Expr) -> Expr:
        if expr not in self._done:
            own = self._simpler.get(expr, expr)
            args = tuple([self(arg) for arg in own.args])
            if own.op == "some":
                self._done[expr] = _some(*args)
            else:
                self._done[expr] = own if args == own.args else x.BUILDERS[own.op](*args)
        return self._done[expr]


def proved_answers(checks: Iterable[Check]) -> dict[Expr, Expr]:
    """Shorter ways to a step's answers, which hold because proved rules have no gap and no conflict."""
    found = {}
    for ask, when in checks:
        if when is TRUE and isinstance(ask, WinnerAsk):
            found[ask.answer[0]] = _first_winner(ask)
        elif when is TRUE and isinstance(ask, LegalAsk) and ask.moves.kind == "set":
            found[ask.answer[0]] = _not_forbidden(ask)
    # An answer that is a part of its own shorter way is short enough.
    return {answer: short for answer, short in found.items() if answer not in x.walk([short])}


def _not_forbidden(ask: LegalAsk) -> Expr:
    """It has a short cut for when no rule with a condition has anything to say."""
    forbidden = x.union(*(say.standing[1] for say in ask.says))
    named = [say.answer[0] if say.answer[0] is not EMPTY else say.answer[1] for say in ask.says]
    conditions = [one.args[0] for one in named if one.op == "if" and one.args[2] is EMPTY]
    usually = x.Substitution(dict.fromkeys(conditions, FALSE)).apply(forbidden)
    return x.if_(x.or_(*conditions), _without(ask.moves, forbidden), _without(ask.moves, usually))


def _without(whole: Expr, part: Expr) -> Expr:
    if part.op == "if" and part.args[2] is EMPTY:
        return x.if_(part.args[0], _without(whole, part.args[1]), whole)
    if part.op == "minus" and part.args[0] is whole:
        return x.intersection(part.args[1], whole)
    return x.minus(whole, part)


def is_inside(part: Expr, whole: Expr, depth: int = 6) -> bool:
    """True only if it is plain from how the part is made."""
    if part is whole or part is EMPTY:
        return True
    sources = {"if": part.args[1:], "minus": part.args[:1]}.get(part.op, part.args) if depth else ()
    inside = (is_inside(source, whole, depth - 1) for source in sources)
    return any(inside) if part.op == "intersection" else bool(sources) and all(inside)


def _first_winner(ask: WinnerAsk) -> Expr:
    """The rules that stand agree, so the first will do. One whose overriders have failed need only apply."""
    left = [say for say in ask.says if say.rule.claim.form == "wins"]
    cases: list[tuple[Expr, Expr]] = []
    while left:
        so_far = x.Substitution({failed: FALSE for failed, _ in cases}).apply
        on_top = [say for say in left if so_far(say.stands) is so_far(say.applies)]
        cases += [(say.applies, say.answer[0]) for say in on_top] or [(left[0].stands, left[0].answer[0])]
        left = [say for say in left if say not in on_top] if on_top else left[1:]
    return first_of(cases, EMPTY)


def first_of(cases: Sequence[tuple[Expr, Expr]], otherwise: Expr) -> Expr:
    for condition, value in reversed(cases):
        otherwise = x.if_(condition, value, otherwise)
    return otherwise


def _some(held: Expr) -> Expr:
    """There is a highest of some cards if there are any, so it need not be found."""
    if held.op in ("highest", "lowest"):
        return _some(held.args[0])
    is_guarded = held.op == "if" and held.args[2] is EMPTY
    if is_guarded and (inner := _some(held.args[1])) is not x.some(held.args[1]):
        return x.and_(held.args[0], inner)
    if held.op == "intersection" and held.args[0].op in ("highest", "lowest"):
        (among,), pool = held.args[0].args, held.args[1]
        if among.op == "intersection" and pool in among.args:
            return x.some(among)
    return x.some(held)


def constants(initial: Mapping[Expr, Expr], updates: Sequence[Mapping[Expr, Expr]]) -> dict[Expr, Expr]:
    """The variables that keep their first value in every game."""
    fixed = {variable: value for variable, value in initial.items() if value.op == "const"}
    while True:
        assumed = x.Substitution(fixed)
        writes = ((variable, value) for step in updates for variable, value in step.items())
        changing = {one for one, value in writes if one in fixed and assumed.apply(value) is not fixed[one]}
        if not changing:
            return fixed
        fixed = {variable: value for variable, value in fixed.items() if variable not in changing}


def needed(roots: Iterable[Expr], updates: Sequence[Mapping[Expr, Expr]]) -> set[Expr]:
    """The variables that these expressions read, now or through later updates."""
    seen: set[Expr] = set()
    found: set[Expr] = set()
    while fresh := {expr for expr in x.walk(roots, seen) if expr.op == "var"}:
        found |= fresh
        roots = [step[variable] for step in updates for variable in fresh if variable in step]
    return found


def reading(parameters: Collection[Expr]) -> Callable[[Expr], bool]:
    @cache
    def reads(expr: Expr) -> bool:
        return expr in parameters or any([reads(arg) for arg in expr.args])  # noqa: C419

    return reads


def possible_indexes(update: Expr, depth: int = 5) -> list[Expr]:
    """What is compared with zero near the top of the update of a list's first variable."""
    level, found = [update], []
    for _ in range(depth):
        found += [expr.args[0] for expr in level if expr.op == "equal" and expr.args[1] is x.ZERO]
        level = list(dict.fromkeys(arg for expr in level for arg in expr.args))
    return found


def at_index(members: Sequence[Expr], values: Sequence[Expr], index: Expr, item: Expr) -> Expr | None:
    """The new value of the member at `index`, in terms of `item`, if the updates change no other."""
    found = set()
    for place, (member, value) in enumerate(zip(members, values, strict=True)):
        here = x.is_(index, place)
        if x.Substitution({index: index, here: FALSE}).apply(value) is not member:
            return None
        if here is not FALSE:
            found.add(x.Substitution({index: index, here: TRUE, member: item}).apply(value))
    return found.pop() if len(found) == 1 else None


def cards_where(condition: Expr, card: Expr) -> Expr:
    """Every card for which the condition holds, and perhaps more. It does not read `card`."""
    every, reads = x.card_set(card.mask), reading({card})

    def other_side(expr: Expr) -> Expr | None:
        others = [arg for arg in expr.args if arg is not card]
        return others[0] if len(others) == 1 < len(expr.args) and not reads(others[0]) else None

    @cache
    def lift(expr: Expr, wanted: bool) -> Expr:
        if not reads(expr):
            return x.if_(expr if wanted else x.not_(expr), every, EMPTY)
        if expr.op == "not":
            return lift(expr.args[0], not wanted)
        if expr.op in ("and", "or"):
            if (expr.op == "and") != wanted:
                return x.union(*[lift(arg, wanted) for arg in expr.args])
            cards = every
            for arg in filter(reads, expr.args):
                cards = x.intersection(cards, lift(arg, wanted))
            plain = [arg if wanted else x.not_(arg) for arg in expr.args if not reads(arg)]
            return x.if_(x.and_(*plain), cards, EMPTY)
        if expr.op == "some" and expr.args[0].op == "intersection" and (among := other_side(expr.args[0])):
            return among if wanted else x.minus(every, among)
        return (other_side(expr) if expr.op == "equal" and wanted else None) or every

    return lift(condition, True)


def situation(guard: Expr, suit: Expr, *others: Expr) -> Expr:
    """A number such that, where it is the same, the guard allows the same suits and `others`. Or else -1."""
    # A rule may ask about the hand and the move's suit. Suit by suit, that is a few flags and no hand.
    suits = range(suit.low, suit.high + 1)
    guards = [x.Substitution({suit: x.number(one)}).apply(guard) for one in suits]
    reads = reading(set(others))
    below = [*guards, *(arg for expr in x.walk(guards) if reads(expr) for arg in expr.args)]
    facts = [expr for expr in dict.fromkeys(below) if not reads(expr) and expr.op != "const"]
    if any(fact.kind == "set" for fact in facts):
        return x.number(-1)
    if prod(fact.high - fact.low + 1 for fact in facts) > _MOST_SITUATIONS:
        return x.number(-1)
    digits, scale = [], 1
    for fact in facts:
        if fact.kind == "bool":
            digits.append(x.if_(fact, x.number(scale), x.ZERO))
        else:
            digits.append(x.multiply(x.subtract(fact, x.number(fact.low)), x.number(scale)))
        scale *= fact.high - fact.low + 1
    return x.total(digits)
