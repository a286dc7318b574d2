"""An engine's moves as numbers."""

from bisect import bisect_right
from itertools import accumulate
from types import ModuleType
from typing import Any

from yoromeki.cards import CODES, NO_SUIT

_SUITS = NO_SUIT + 1


class Actions:
    """Each step that waits for a player has a range of its own. Chance's numbers start at zero."""

    def __init__(self, engine: ModuleType) -> None:
        self.engine = engine
        sizes = {engine.AT_BID: _SUITS * (engine.TOP_OFFER + 1), engine.AT_CALL: len(CODES)}
        sizes[engine.AT_DISCARD] = len(CODES)
        sizes[engine.AT_PLAY] = len(CODES) * _SUITS << len(engine.DECLARATIONS)
        sizes |= {at: most + 1 for _, _, _, at, most in engine.SAYINGS if at >= 0}
        self._steps, self._starts = list(sizes), [0, *accumulate(sizes.values())]
        self._start_of = dict(zip(self._steps, self._starts, strict=False))
        self.count = self._starts[-1]
        self.most_by_chance = max([len(CODES), *(most + 1 for *_, most in engine.SAYINGS)])

    def number(self, move: Any) -> int:
        """Of a move that the engine has listed."""
        if move.at in self.engine._BY_CHANCE:
            return int(move.seat if move.at == self.engine.AT_CHOOSE else move.offer)
        if move.card:
            way = (
                NO_SUIT - move.suit + _SUITS * sum(made << place for place, made in enumerate(move.declaring))
            )
            own = move.card.bit_length() - 1 + len(CODES) * way
        else:
            own = _SUITS * move.offer + move.suit if move.at == self.engine.AT_BID else move.offer
        return int(self._start_of[move.at] + own)

    def move(self, number: int, seat: int) -> Any:
        """A player's."""
        engine, index = self.engine, bisect_right(self._starts, number) - 1
        at, own = self._steps[index], number - self._starts[index]
        if at not in (engine.AT_CALL, engine.AT_DISCARD, engine.AT_PLAY):
            return engine._Act(at, seat, *(divmod(own, _SUITS) if at == engine.AT_BID else [own]))
        way, card = divmod(own, len(CODES))
        declaring = tuple(bool(way // _SUITS >> place & 1) for place in range(len(engine.DECLARATIONS)))
        return engine._Act(at, seat, 0, NO_SUIT - way % _SUITS, 1 << card, declaring)
