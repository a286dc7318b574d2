"""The meaning of each built-in value and function."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from yoromeki import cards, limits
from yoromeki.cards import NO_SUIT
from yoromeki.diagnostics import Span
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Probe, Terms
from yoromeki.ir.expr import EMPTY, FALSE, ONE, TRUE, ZERO, Expr
from yoromeki.ir.state import State
from yoromeki.lowering import announcements
from yoromeki.lowering.resolution import Resolver
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Node
from yoromeki.model.vocabulary import NOBODY, TOTALS, Side, Type

_NOBODY, _NO_SUIT = x.number(NOBODY), x.number(NO_SUIT)
_SUITS = [x.card_set(suit) for suit in cards.SUIT_CARDS]


def contract(player: Expr, count: Expr, trump: Expr) -> Terms:
    """A contract for nobody is a redeal."""
    nobody = x.is_(player, NOBODY)
    return (player, x.if_(nobody, ZERO, count), x.if_(nobody, _NO_SUIT, trump))


def _suit(held: Expr) -> Expr:
    """The one suit of all these cards."""
    suit = _NO_SUIT
    for index in reversed(range(NO_SUIT)):
        alone = TRUE if held.high == 1 else x.within(held, _SUITS[index])
        suit = x.if_(x.and_(x.meets(held, _SUITS[index]), alone), x.number(index), suit)
    return suit


def _some_jokers(amount: Expr) -> Expr:
    jokers = enumerate(cards.each_card(cards.JOKERS))
    return x.union(*(x.if_(x.less(x.number(n), amount), x.card_set(joker), EMPTY) for n, joker in jokers))


def _first(table: Iterable[Expr], wanted: Expr) -> Expr:
    found = EMPTY
    for card in reversed(list(table)):
        found = x.if_(x.meets(card, wanted), x.intersection(card, wanted), found)
    return found


def _power(base: Expr, exponent: Expr, span: Span) -> Expr:
    powers = [ONE]
    limits.NESTING.enforce(exponent.high, span)
    for _ in range(exponent.high):
        powers.append(x.multiply(powers[-1], base))
        limits.INTEGER.enforce(max(powers[-1].high, -powers[-1].low), span)
    return x.select(exponent, powers, ONE)


_PURE: dict[str, Callable[..., Expr]] = {
    "count": x.count,
    "min": x.minimum,
    "max": x.maximum,
    "highest": x.highest,
    "lowest": x.lowest,
    "cards": lambda suit: x.select(suit, _SUITS, EMPTY),
    "suit": _suit,
    "same_colour": lambda suit: x.select(suit, [x.number(other) for other in cards.SAME_COLOUR], _NO_SUIT),
    "some_jokers": _some_jokers,
}

_OF_STATE: dict[str, Callable[..., Expr]] = {
    "standing_bid": lambda s: s.bid,
    "standing_trump": lambda s: s.trump,
    "standing_bidder": lambda s: s.napoleon,
    "bidder": lambda s: s.turn,
    "alone": lambda s: x.is_(s.adjutant, NOBODY),
    "tricks_played": lambda s: x.subtract(s.trick_number, ONE),
    "last_trick": lambda s: x.is_(s.trick_number, s.shape.hand_size),
    "lead": lambda s: s.table[0],
    "leading": lambda s: x.is_(s.position, 0),
    "first": lambda s, wanted: _first(s.table, wanted),
    "last": lambda s, wanted: _first(reversed(s.table), wanted),
    "holder": lambda s, held: s.holder(held),
    "played_by": lambda s, held: s.played_by(held),
    "after": lambda s, seat: s.after(seat),
    "seat": lambda s, seat: x.select(seat, [x.number(one) for one in s.seats], _NOBODY),
    "trick_taker": lambda s, trick: x.select(x.subtract(trick, ONE), s.takers, _NOBODY),
}
_OF_PLAYER = {"dealt": ("dealt", EMPTY), "has_passed": ("passed", FALSE)}
_OF_PLAYER |= {"points_taken": ("points_taken", ZERO), "taken": ("taken", EMPTY)}
_SIDES = {"points": Side.NAPOLEON_SIDE, "allies_points": Side.ALLIES}
_LEGAL = {"legal_cards": "play", "legal_calls": "call", "legal_discards": "discard"}
# How many times the lowering of a built-in goes round the seats, as a measure of its size.
_ROUNDS = dict.fromkeys(("first", "last", "after", "seat", "trick_taker", "points_left"), 2)
_ROUNDS |= dict.fromkeys(("holder", "points", "allies_points"), 3)
_ROUNDS |= dict.fromkeys(("played_by", "taker", "same_outcome"), 20)
_SELECTORS = ("highest", "lowest", "first", "last")


def offer_scope(state: State, scope: Scope) -> Scope:
    """While a bid is judged, `bid` and `trump` are the ones on offer."""
    return scope.giving(bid=state.offer, trump=state.offer_trump)


def lower(rules: Resolver, node: Node, scope: Scope, operands: list[Expr]) -> Expr:
    name, lowerer = node.op, rules.lowerer
    if name in _SELECTORS and scope.pool is not None:
        operands = [x.intersection(operands[0], scope.pool)]
    if name == "some_jokers":
        limits.DECK.enforce(sum(cards.SUIT_CARDS).bit_count() + operands[0].high, node.span)
    if name in _PURE:
        return _PURE[name](*operands)
    if name == "jokers":
        return x.intersection(lowerer.deck, x.card_set(cards.JOKERS))
    if name == "power":
        return _power(operands[0], operands[1], node.span)
    if name == "points_in":
        return lowerer.worth_of(operands[0], scope)
    if name in ("card", "phase") and (given := scope.value_of(name)):
        return given
    state, player = lowerer.state, scope.player or _NOBODY
    lowerer.spend(node.span, _ROUNDS.get(name, 0) * state.shape.players)
    if name == "hand":
        return rules.hand(scope)
    if given := scope.value_of(name):
        return _shifted(rules, _SIDES[name], scope, given) if name in _SIDES else given
    if name in scope.view.values:
        return scope.view.values[name]()
    if name in _OF_STATE:
        return _OF_STATE[name](state, *operands)
    for pile in state.taken if name == "taken" else ():
        state.remembering(pile)
    if name in _OF_PLAYER:
        return x.select(player, getattr(state, _OF_PLAYER[name][0]), _OF_PLAYER[name][1])
    if name in _LEGAL:
        return rules.read(GAME_QUESTIONS[_LEGAL[name]], scope)[0]
    if node.key and node.key in state.said:
        return _of_announcement(rules, name, node.key, scope)
    if node.key and node.key not in state.declared:
        return FALSE
    match name:
        case "player":
            return player
        case "phase":
            return _NOBODY
        case "points" | "allies_points":
            return points_of(rules, _SIDES[name], scope)
        case "same_outcome":
            return _same_outcome(rules, node, scope, *operands)
        case "taker":
            return state.played_by(rules.read(GAME_QUESTIONS["winner"], scope)[0])
        case "standing_strength":
            parts = (replace(node, op=f"standing_{part}") for part in ("bidder", "bid", "trump"))
            bidder, bid, trump = (lower(rules, part, scope, []) for part in parts)
            standing = x.not_(x.is_(bidder, NOBODY))
            then = scope.giving(bid=bid, trump=trump)
            then = then._replace(player=bidder, given_without=scope.given_without)
            with lowerer.demands.when(standing):
                return x.if_(standing, rules.read(GAME_QUESTIONS["bid_strength"], then)[0], ZERO)
        case "bid_allowed" | "pass_allowed":
            allowed = x.and_(state.is_offer, rules.read(GAME_QUESTIONS["bid"], offer_scope(state, scope))[0])
            passing = x.Substitution({state.offer: ZERO, state.offer_trump: _NO_SUIT})
            return allowed if name == "bid_allowed" else passing.apply(allowed)
        case "has_declared" if node.key:
            return x.select(player, state.declared[node.key], FALSE)
        case "declared_in_trick" if node.key:
            return state.declared_now[node.key]
        case "may_declare" if node.key:
            allowed = rules.ask(GAME_QUESTIONS["declare"], scope, node.key).answer[0]
            return x.Substitution({state.declaring[node.key]: TRUE}).apply(allowed)
    # Every other value is the part of the state that has its name.
    plain: Expr = getattr(state, name)
    return plain


def _of_announcement(rules: Resolver, name: str, key: Key, scope: Scope) -> Expr:
    model, state = rules.lowerer.setup.model, rules.lowerer.state
    if name == "has_declared":
        return announcements.has_said(model, state, key, scope)
    said, code = state.said[key], announcements.given_code(model, state, key, scope)
    ask = rules.ask(GAME_QUESTIONS["declare"], announcements.saying_scope(model, state, said, scope), key)
    return x.Substitution({said.saying: code}).apply(ask.answer[0])


def _same_outcome(rules: Resolver, node: Node, scope: Scope, low: Expr, high: Expr) -> Expr:
    """Whether each final total from `low` to `high` would give the outcome that the present total gives."""
    lowerer = rules.lowerer
    points, allies, left = (lowerer.one(Node(name, Type.NUMBER, node.span), scope) for name in TOTALS)
    counted = x.total([points, allies, left])
    totals = [x.number(total) for total in range(lowerer.state.shape.all_points.high + 1)]
    outcomes = []
    # A supposed ending is no part of this game: a trouble there only leaves the outcome open.
    with lowerer.demands.gathered() as supposed:
        for total in totals:
            rest = x.maximum(x.subtract(counted, total), ZERO)
            ending = scope.giving(points=total, allies_points=rest, points_left=ZERO)
            ask = rules.ask(GAME_QUESTIONS["outcome"], ending)
            outcomes.append(x.if_(ask.trouble, _NOBODY, ask.answer[0]))
    lowerer.demands.add({Probe(ask.question, ask.says): when for ask, when in supposed.items()})
    now = x.select(points, outcomes, _NOBODY)
    in_range = (x.and_(x.at_most(low, total), x.at_most(total, high)) for total in totals)
    agreeing = map(x.implies, in_range, (x.equal(outcome, now) for outcome in outcomes))
    return x.and_(x.not_(x.is_(now, NOBODY)), *agreeing)


def _share(rules: Resolver, scope: Scope) -> tuple[Expr, Expr]:
    """The side for which the player's point cards count, and what they are worth."""
    (side,) = rules.read(GAME_QUESTIONS["side"], scope)
    return side, x.select(scope.player or _NOBODY, rules.lowerer.state.points_taken, ZERO)


def _discarded_share(rules: Resolver, scope: Scope) -> tuple[Expr, Expr]:
    state = rules.lowerer.state
    if not state.shape.kitty_size.high:
        return _NOBODY, ZERO
    with rules.lowerer.demands.when(x.less(ZERO, state.discarded_points)):
        return rules.read(GAME_QUESTIONS["discards_count_for"], scope)[0], state.discarded_points


def _shares(rules: Resolver, scope: Scope) -> list[tuple[Expr, Expr]]:
    scopes = (scope._replace(player=x.number(seat)) for seat in rules.lowerer.state.seats)
    return [*(_share(rules, his) for his in scopes), _discarded_share(rules, scope)]


def _shifted(rules: Resolver, side: Side, scope: Scope, total: Expr) -> Expr:
    """A supposed total, with what a `without` inside the supposition adds to it or takes away."""
    if scope.without == scope.given_without:
        return total
    demands, all_points = rules.lowerer.demands, rules.lowerer.state.shape.all_points
    with demands.gathered() as anyway:
        before = _shares(rules, scope._replace(without=scope.given_without))
    with demands.gathered() as asked:
        after = _shares(rules, scope)
    demands.add({ask: when for ask, when in asked.items() if ask not in anyway})
    for (old, amount), (new, _) in zip(before, after, strict=True):
        if old is not new:
            gained, lost = (x.if_(x.is_(whose, side), amount, ZERO) for whose in (new, old))
            total = x.add(total, x.subtract(gained, lost))
    return x.minimum(x.maximum(total, ZERO), x.number(all_points.high))


def points_of(rules: Resolver, side: Side, scope: Scope) -> Expr:
    state = rules.lowerer.state

    def counted_for(wanted: int) -> Expr:
        def part(whose: Expr, amount: Expr) -> Expr:
            return x.if_(x.is_(whose, wanted), amount, ZERO)

        taken = rules.lowerer.over_seats(scope, lambda his: part(*_share(rules, his)))
        return x.minimum(x.add(taken, part(*_discarded_share(rules, scope))), state.shape.all_points)

    if side is Side.NAPOLEON_SIDE:
        return counted_for(side)
    # The allies have the rest. A solver cannot see that two sums of the same terms add up to the whole.
    others = x.add(counted_for(Side.NAPOLEON_SIDE), counted_for(NOBODY))
    return x.maximum(x.subtract(x.subtract(state.shape.all_points, state.points_left), others), ZERO)
