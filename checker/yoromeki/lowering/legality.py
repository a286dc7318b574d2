"""The mechanism applied move by move: which bids, calls, discards, cards and declarations are legal."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

from yoromeki.cards import NO_SUIT
from yoromeki.ir import expr as x
from yoromeki.ir.asks import LegalAsk, Say, apart, holds_any, join, meet, only_if
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, Expr
from yoromeki.ir.sayings import is_spelt
from yoromeki.lowering.rules import Rules
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import Key, Rule


class _Moves(NamedTuple):
    """The moves in question: a set of cards, or the one move that the step's parameters spell."""

    every: Expr
    nothing: Expr
    free: Expr  # legal with no rule saying so: keeping silent
    somewhere: Callable[[Expr], Expr]  # whether any move at all is among these


def _for_some(assignments: list[dict[Expr, Expr]], possible: Expr) -> Callable[[Expr], Expr]:
    substitutions = [x.Substitution(assignment) for assignment in assignments]

    @cache
    def somewhere(moves: Expr) -> Expr:
        found = []
        for substitution in substitutions:
            found.append(substitution.apply(x.and_(possible, moves)))
            if found[-1] is TRUE:
                break
        return x.or_(*found)

    return somewhere


def _moves(rules: Rules, question: Key, scope: Scope, declaration: Key | None) -> _Moves:
    state = rules.lowerer.state
    if declaration in state.said:
        announcement, _, _, code = state.said[declaration]
        spelt = is_spelt(announcement.kind, code, state.shape.deck, state.shape.all_points)
        codes = [{code: x.number(one)} for one in range(code.high + 1)]
        return _Moves(TRUE, FALSE, x.is_(code, 0), _for_some(codes, spelt))
    if declaration:
        flag = state.declaring[declaration]
        return _Moves(TRUE, FALSE, x.not_(flag), _for_some([{flag: FALSE}, {flag: TRUE}], TRUE))
    if question.name == "bid":
        pairs = product(range(state.offer.high + 1), range(NO_SUIT, -1, -1))
        offers = [x.constants({state.offer: count, state.offer_trump: trump}) for count, trump in pairs]
        return _Moves(TRUE, FALSE, FALSE, _for_some(offers, state.is_offer))
    return _Moves(rules.cards_to(question.name, scope), EMPTY, EMPTY, x.some)


def _verdicts(rules: Rules, rule: Rule, scope: Scope, moves: _Moves) -> tuple[Expr, Expr]:
    """The moves that the rule allows, and those that it forbids."""
    claim, state = rule.claim, rules.lowerer.state
    if claim.subject:
        named = rules.named(rule, scope, lambda: moves.every)
        rest = only_if(x.some(named), x.minus(moves.every, named))
    else:
        passing = x.is_(state.offer, 0)
        meant = {"pass": passing, "declare": x.not_(moves.free)}.get(claim.verb, x.not_(passing))
        with rules.lowerer.demands.when(TRUE if claim.form == "must" else meant):
            ready = rules.in_play(rule, scope)
        named, rest = x.and_(meant, ready), x.and_(x.not_(meant), ready)
    forms = {"may": (named, moves.nothing), "must_not": (moves.nothing, named), "must": (named, rest)}
    return forms[claim.form]


def legal_ask(
    rules: Rules, question: Key, live: list[Rule], scope: Scope, declaration: Key | None
) -> LegalAsk:
    moves = _moves(rules, question, scope, declaration)
    nothing = moves.nothing
    is_announced = declaration in rules.lowerer.state.said
    relevant = [
        one for one in live if declaration in one.claim.targets or not (one.claim.targets or is_announced)
    ]
    verdicts = {rule: _verdicts(rules, rule, scope, moves) for rule in relevant}
    reach = {rule: join(nothing, *pair) for rule, pair in verdicts.items() if not rule.claim.if_possible}
    displaced = rules.displacing(list(reach.items()), nothing)
    says = []
    for rule, covered in reach.items():
        standing = tuple(apart(part, displaced(rule.key)) for part in verdicts[rule])
        stands = holds_any(join(nothing, *standing))
        says.append(Say(rule, holds_any(covered), stands, verdicts[rule], standing))
    allowed, forbidden = (join(nothing, *(say.standing[side] for say in says)) for side in (0, 1))
    legal = apart(join(nothing, allowed, moves.free), forbidden)

    soft = {one: apart(verdicts[one][1], displaced(one.key)) for one in relevant if one.claim.if_possible}
    removed = _narrowing(rules, soft, legal, moves)
    for rule, cut in removed.items():
        applies = holds_any(join(nothing, *verdicts[rule]))
        says.append(Say(rule, applies, holds_any(cut), (nothing, verdicts[rule][1]), (nothing, cut)))
    narrowed = apart(legal, join(nothing, *removed.values()))
    emptied = x.and_(moves.somewhere(legal), x.not_(moves.somewhere(narrowed))) if len(soft) > 1 else FALSE
    unforbidden = apart(moves.every, apart(forbidden, allowed))
    troubles = {
        "conflict": x.or_(holds_any(meet(allowed, forbidden)), emptied),
        "gap": holds_any(apart(moves.every, join(nothing, moves.free, *reach.values()))),
        "stuck": x.and_(holds_any(moves.every), x.not_(moves.somewhere(unforbidden))),
    }
    if is_announced:  # it allows only what some rule allows
        troubles |= {"gap": FALSE, "stuck": x.not_(moves.somewhere(x.or_(legal, allowed)))}
    # The flow's invariants hold for any answer that is among the moves.
    ask = LegalAsk(question, troubles, says, meet(narrowed, moves.every), moves.every)
    if declaration and not is_announced:  # another card may still be played
        ask.blocked, troubles["stuck"] = troubles["stuck"], FALSE
    ask.somewhere, ask.emptied = moves.somewhere, emptied
    ask.ordered = lambda one, other: x.or_(_is_above(rules, one, other), _is_above(rules, other, one))
    return ask


def _is_above(rules: Rules, higher: Key, lower: Key) -> Expr:
    return rules.from_above(lower, lambda key: x.truth(key is higher), FALSE, ("is above", higher))


def _narrowing(rules: Rules, soft: dict[Rule, Expr], legal: Expr, moves: _Moves) -> dict[Rule, Expr]:
    """What each `if possible` rule takes away, after those above it have had their turn."""
    tag = object()

    @cache
    def removes(rule: Rule) -> Expr:
        left = apart(legal, rules.from_above(rule.key, removed_by, moves.nothing, tag))
        return only_if(moves.somewhere(apart(left, soft[rule])), meet(left, soft[rule]))

    def removed_by(key: Key) -> Expr:
        return join(moves.nothing, *[removes(rule) for rule in soft if rule.key is key])

    return {rule: removes(rule) for rule in soft}
