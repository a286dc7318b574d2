"""The value of an announcement as one small number. Zero is to decline."""

from yoromeki import cards, limits
from yoromeki.cards import NO_SUIT
from yoromeki.ir import expr as x
from yoromeki.ir.expr import EMPTY, ONE, TRUE, ZERO, Expr
from yoromeki.model.vocabulary import Type

TRUMPS = NO_SUIT + 1


def code_of(kind: Type, value: int, trump: int = NO_SUIT) -> int:
    """For a contract, `value` is its count."""
    match kind:
        case Type.CONTRACT:
            return value and TRUMPS * value + trump
        case Type.CARDS:
            return value.bit_length()
        case Type.SUIT:
            return (value + 1) % TRUMPS
    return value + (kind is Type.PLAYER)


def highest_code(kind: Type, players: int, points: int) -> int:
    ranges = {Type.CONTRACT: code_of(Type.CONTRACT, points), Type.CARDS: len(cards.CODES), Type.SUIT: NO_SUIT}
    return (ranges | {Type.PLAYER: players, Type.NUMBER: limits.NUMBER_SAID}).get(kind, 1)


def meaning(kind: Type, code: Expr) -> tuple[Expr, ...]:
    """For a contract, its count and its trump."""
    declined = x.is_(code, 0)
    match kind:
        case Type.CONTRACT:
            trump = x.if_(declined, x.number(NO_SUIT), x.remainder(code, x.number(TRUMPS)))
            return x.divide(code, x.number(TRUMPS)), trump
        case Type.CARDS:
            return (x.select(code, [EMPTY, *map(x.card_set, cards.each_card(cards.EVERY_CARD))], EMPTY),)
        case Type.SUIT:
            return (x.select(code, [*map(x.number, (NO_SUIT, *range(NO_SUIT)))], ZERO),)
        case Type.PLAYER:
            return (x.subtract(code, ONE),)
    return (x.not_(declined) if kind is Type.TRUTH else code,)


def is_spelt(kind: Type, code: Expr, deck: Expr, points: Expr) -> Expr:
    """Whether the code stands for a move at all."""
    value = meaning(kind, code)[0]
    if kind is Type.CONTRACT:
        return x.or_(x.is_(code, 0), x.and_(x.less(ZERO, value), x.at_most(value, points)))
    return x.within(value, deck) if kind is Type.CARDS else TRUE
