"""The cards that a rule set makes special. They are read from its expressions, so no card is known here."""

from collections.abc import Iterable

from yoromeki import cards
from yoromeki.flow.system import System
from yoromeki.ir import expr as x

_FEW = 4  # a rule that names no more cards than this singles them out


def singled_out(terms: Iterable[x.Expr]) -> set[int]:
    return {one.mask for one in x.walk(terms) if one.op == "const" and 0 < one.mask.bit_count() <= _FEW}


def special_groups(system: System, *asks: str) -> list[int]:
    """Each joker, and each set of cards that is singled out in the replies to these kinds of request."""
    named = singled_out(output for ask in asks for output in system.queries[ask].outputs)
    deck = system.state.shape.deck.mask
    return [group & deck for group in sorted(named | set(cards.each_card(deck & cards.JOKERS)))]


def plain_cards(system: System, *asks: str) -> int:
    """The rest of the deck."""
    plain = system.state.shape.deck.mask
    for group in special_groups(system, *asks):
        plain &= ~group
    return plain
