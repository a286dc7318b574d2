"""The order of rules as unknowns: a flag for each two rules, true where they stand the other way round."""

from collections.abc import Iterator, Mapping
from functools import cmp_to_key

from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.model.definitions import WINNER, Key, Model
from yoromeki.model.order import from_the_top, rules_above


class OpenOrder:
    """Rules that win tricks may stand in any order. Others keep what order the files give them."""

    def __init__(self, model: Model) -> None:
        self._above = rules_above(model)
        self._places = {key: place for place, key in enumerate(from_the_top(model))}
        rules = model.answering.get(WINNER, [])
        # Such a bar may ask whether a rule applies, which would then ask about the bar.
        self._conditional_bars = {
            one.key for one in rules if one.claim.form != "wins" and one.claim.condition
        }
        winning = {rule.key for rule in rules if rule.claim.form == "wins"}
        self.movable = [key for key in self._places if key in winning]  # as the files have them
        self.flags: dict[tuple[Key, Key], Expr] = {}  # made as the lowering asks for them

    def __call__(self, one: Key, other: Key) -> Expr:
        if one is other:
            return FALSE
        if not self._conditional_bars.isdisjoint((one, other)):
            return x.truth(one in self._above[other])
        first, second = sorted((one, other), key=self._places.__getitem__)
        flipped = FALSE
        if first not in self._above[second] or {first, second}.issubset(self.movable):
            name = f"flip {self._places[first]} {self._places[second]}"
            flipped = self.flags.setdefault((first, second), x.flag(name))
        return flipped if one is second else x.not_(flipped)

    @property
    def moves(self) -> dict[tuple[Key, Key], Expr]:
        """The flags between movable rules."""
        return {pair: flag for pair, flag in self.flags.items() if {*pair}.issubset(self.movable)}

    def transitivity(self) -> Iterator[Expr]:
        ranks = {key: x.integer(f"rank {self._places[key]}", 0, len(self.movable)) for key in self.movable}
        for (first, second), flag in self.moves.items():
            yield x.equal(flag, x.less(ranks[second], ranks[first]))

    def under(self, combination: Mapping[Expr, int]) -> list[Key]:
        """The movable rules that can apply at all, from the top."""

        def compared(one: Key, other: Key) -> int:
            if (one, other) in self.flags:
                return 1 if combination[self.flags[one, other]] else -1
            return -compared(other, one)

        paired = {key for pair in self.moves for key in pair}
        return sorted((key for key in self.movable if key in paired), key=cmp_to_key(compared))
