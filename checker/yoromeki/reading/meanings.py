"""What an expression stands for, as far as that decides how it is worded."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from yoromeki.cards import JOKERS, RANK_CARDS
from yoromeki.model.definitions import Key, Let, Node, Rule
from yoromeki.model.vocabulary import QUESTIONS, VALUES
from yoromeki.reading.statements import SELECTORS, Statements

_MOST_SPELT_OUT = 24  # nodes of a value that has no display name. A longer one is called by its name.
_ONE_CARD = ("lead", "card", "called", "first", "last", "said")
_HIS = {"has_declared", "said", *(name for name, one in VALUES.items() if "player" in one.needs)}
_UNSEEN = ("as_score", "as_number")
NEVER_NONE = ("constant", "player", "napoleon", "leader", "card", "bidder", "taker")


class View(NamedTuple):
    who: str = ""  # whom it is about, if not simply the player
    pool: str = ""  # the place among whose cards a selector picks


class Meanings:
    def __init__(self, statements: Statements, *, with_values: bool) -> None:
        """Without values, the words stay true whatever options and settings are chosen later."""
        self.statements, self._model, self._with_values = statements, statements.model, with_values
        self._single: dict[Key, bool] = {}

    def _versions(self, key: Key) -> list[Let]:
        in_force = self.statements.lets.get(key) if self._with_values else None
        return [in_force] if in_force else self._model.values[key]

    def _expanded(self, node: Node) -> Iterator[Node]:
        yield node
        for part in (
            [let.value for let in self._versions(node.key)] if node.op == "value" and node.key else node.args
        ):
            yield from self._expanded(part)

    def plain(self, node: Node, view: View) -> Node:
        """Without what no reader sees: a change of type, or a name that says less than its meaning."""
        if node.op in _UNSEEN or (node.op == "union" and len(node.args) == 1):
            return self.plain(node.args[0], view)
        if node.op != "value" or not node.key or len(lets := self._versions(node.key)) > 1:
            return node
        parts = [*islice(self._expanded(lets[0].value), _MOST_SPELT_OUT + 1)]
        picks = view.pool and any(one.op in SELECTORS for one in parts)
        is_spelt_out = (picks or not lets[0].prose.title) and len(parts) <= _MOST_SPELT_OUT
        return self.plain(lets[0].value, view) if is_spelt_out else node

    def is_single(self, node: Node) -> bool:
        """It is never more than one card."""
        op, args, key = node.op, node.args, node.key
        if op in ("value", "question") and key:
            if key not in self._single:
                self._single[key] = False
                answers = (rule.claim.subject for rule in self._model.answering.get(key, ()))
                parts = (
                    [let.value for let in self._versions(key)] if op == "value" else [*filter(None, answers)]
                )
                self._single[key] = key.name == "winner" if key.is_built_in else all(self._each_single(parts))
            return self._single[key]
        if op in ("jokers", "any_joker") and self._with_values:
            return (self.statements.system.lowerer.deck.mask & JOKERS).bit_count() == 1
        match op:
            case "constant":
                return node.value.bit_count() <= 1
            case "intersection":
                return any(self._each_single(args)) or bool(self._rank_and_suit(node))
            case "if" | "otherwise":
                return all(self._each_single(args[-2:]))
            case "highest" | "lowest":
                return self._is_one_suit(args[0]) or self.is_single(args[0])
            case "minus" | "of" | "without":
                return self.is_single(args[0])
        return op in _ONE_CARD or (op == "union" and len(args) == 1 and self.is_single(args[0]))

    def _each_single(self, nodes: Sequence[Node]) -> list[bool]:
        """A list, so that a long chain of values takes none of a browser's small C stack."""
        return [self.is_single(one) for one in nodes]

    def _is_one_suit(self, node: Node, depth: int = 4) -> bool:
        if node.op == "value" and node.key and depth:
            return all(self._is_one_suit(let.value, depth - 1) for let in self._versions(node.key))
        parts = {"intersection": node.args, "minus": node.args[:1]}.get(node.op, ())
        return node.op == "cards" or any(self._is_one_suit(part, depth) for part in parts)

    def _rank_and_suit(self, node: Node) -> tuple[int, Node] | None:
        for rank, suit in (node.args, node.args[::-1]):
            if rank.op == "constant" and rank.value in RANK_CARDS and suit.op == "cards":
                return RANK_CARDS.index(rank.value), suit.args[0]
        return None

    def _may_be_his(self, node: Node) -> bool:
        """It may differ from player to player."""
        for one in self.statements.nodes(node):
            if one.key and one.op == "question":
                rules = self._model.answering.get(one.key, ())
                if (
                    "player" in QUESTIONS[one.key.name].offers
                    if one.key.is_built_in
                    else any(map(self._reads_his, rules))
                ):
                    return True
        return self._reads_his(node)

    def _reads_his(self, one: Node | Rule) -> bool:
        return any(node.op in _HIS for node in self.statements.nodes(one))

    def _flattened(self, node: Node, view: View) -> Iterator[Node]:
        for one in (self.plain(one, view) for one in node.args):
            yield from self._flattened(one, view) if one.op == "union" and one.args else [one]
