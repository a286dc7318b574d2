"""The cards and numbers that a statement involves, and so that its sentence may fairly name.

It errs towards more: a sentence may speak of what its rule reads, and of the rules that it meets.
"""

from collections.abc import Iterator
from functools import cached_property

from yoromeki.cards import EVERY_CARD, JOKERS, RANK_CARDS, RANKS, SUIT_CARDS
from yoromeki.check.mentions import Mention
from yoromeki.model.definitions import Definition, Key, Let, Node, Note, Option, Rule, Setting
from yoromeki.model.outline import parts_of
from yoromeki.model.vocabulary import GAME_VALUES, Type
from yoromeki.reading.statements import Statements, roots_of

_SINGLED_OUT = 24  # a set with more cards than this names none of them
_INEQUALITIES = ("<", "<=", ">", ">=")
# The sizes of the game that a question or a built-in value speaks of.
_SIZES = {
    "players": """auction_over all_pass score side winner count_players sum_players trick seat passes
        passes_in_a_row players deck hand_size""",
    "hand_size": "play_over last_trick hand dealt players deck hand_size",
    "kitty": "discard discards discards_count_for kitty players deck hand_size",
    "deck": "players deck hand_size",
    "points": """bid declare outcome score worth final_contract points allies_points points_left point_cards
        all_pass""",
}


class Involvement:
    def __init__(self, statements: Statements, one: Definition | Note) -> None:
        self._statements, self._model, self._one = statements, statements.model, one
        self._possible: dict[Key, int] = {}

    def _rules_of(self, key: Key | None) -> list[Rule]:
        """Those in force for a question, or the version of a rule."""
        stated = [*self._model.answering.get(key, ()), *self._model.versions.get(key, ())] if key else []
        return [rule for rule in stated if rule in self._statements.in_force] or stated

    def _reach(self, start: list[Definition | Note]) -> list[Definition | Note]:
        """With all that they read, but for the game's own questions."""
        found = dict.fromkeys(start)
        pending = [*found]
        while pending:
            one = pending.pop()
            keys = [
                node.key
                for root in roots_of(one)
                for node in root.walk()
                if node.key and not node.key.is_built_in
            ]
            for key in [*keys, *(one.claim.targets if isinstance(one, Rule) else ())]:
                if key.kind in ("value", "setting", "declaration"):
                    more: list[Definition] = [self._statements.named[key]]
                else:
                    more = [*self._rules_of(key)]
                more += [
                    rule for rule in self._statements.rules if rule.claim.verb and key in rule.claim.targets
                ]
                pending += (other for other in more if other not in found)
                found |= dict.fromkeys(more)
        return [*found]

    @cached_property
    def _own(self) -> list[Definition | Note]:
        one, model = self._one, self._model
        if isinstance(one, Option):
            options = dict.fromkeys([one.key, *one.brings])
            return self._reach([part for key in options for part in parts_of(model, key)])
        if isinstance(one, Setting):
            return self._reach(
                [
                    one,
                    *(
                        other
                        for other, node in model.expressions()
                        if any(part.key is one.key for part in node.walk())
                    ),
                ]
            )
        if isinstance(one, Note):
            return self._reach(
                [*parts_of(model, one.option)] if one.option else [*self._rules_of(one.question)]
            )
        asked = self._rules_of(one.key) if one.key.kind == "question" else []
        allowing = [rule for rule in model.rules if rule.claim.verb and one.key in rule.claim.targets]
        return self._reach([one, *asked, *allowing])

    @cached_property
    def _near(self) -> list[Definition | Note]:
        """With the rules that it is ranked against by name, and what stands in the same option."""
        model, keys = self._model, {one.key for one in self._own if isinstance(one, Rule)}
        files = {rule.span.source for rule in model.rules if rule.key in keys}
        links = [link for link in model.priorities if link.span.source in files]
        ranked = [other for link in links for key, other in (link[:2], link[1::-1]) if key in keys]
        # A name for something, or a declaration, is told by what it is for.
        used = {one.key for one in self._own if isinstance(one, Definition) and one.key.kind == "declaration"}
        used |= {self._one.key} if isinstance(self._one, Let) else set()
        users = (
            [one for one, root in model.expressions() if any(node.key in used for node in root.walk())]
            if used
            else []
        )
        option = self._one.key if isinstance(self._one, Option) else self._one.option
        needs = [need.key for some in self._model.options[option].needs for need in some] if option else []
        beside = [part for key in (option, *needs) if key for part in parts_of(self._model, key)]
        settings = [self._model.settings[key] for key in needs if key.kind == "setting"]
        return [
            *self._own,
            *self._reach(
                [*(rule for key in ranked for rule in self._rules_of(key)), *beside, *settings, *users]
            ),
        ]

    def _nodes(self, some: list[Definition | Note]) -> Iterator[Node]:
        return (node for one in some for root in roots_of(one) for node in root.walk())

    def reads(self, key: Key) -> bool:
        return any(isinstance(one, Definition) and one.key is key for one in self._near) or any(
            node.key is key for node in self._nodes(self._near)
        )

    def may_be(self, node: Node) -> int:
        """Every card that a set may hold."""
        op, args, key = node.op, node.args, node.key
        if op in ("value", "question") and key and not key.is_built_in:
            if key not in self._possible:
                self._possible[key] = EVERY_CARD
                parts = [self._statements.named[key]] if op == "value" else self._rules_of(key)
                self._possible[key] = _union([self.may_be(roots_of(one)[0]) for one in parts])
            return self._possible[key]
        match op:
            case "constant":
                return node.value
            case "jokers" | "any_joker" | "some_jokers":
                return JOKERS
            case "cards" if args[0].op == "constant":
                return (*SUIT_CARDS, 0)[args[0].value]
            case "union" | "if" | "otherwise":
                return _union([self.may_be(one) for one in args if one.type is Type.CARDS])
            case "intersection":
                return self.may_be(args[0]) & self.may_be(args[1])
            case "minus" | "of" | "without" | "highest" | "lowest" | "first" | "last":
                return self.may_be(args[0])
        return EVERY_CARD

    def _singled_out(self, node: Node) -> Iterator[int]:
        is_narrow = node.type is Type.CARDS and (held := self.may_be(node)).bit_count() <= _SINGLED_OUT
        if is_narrow:
            yield held
        elif node.op in ("highest", "lowest"):
            yield RANK_CARDS[-1] | RANK_CARDS[0]
        if not (is_narrow and node.op == "intersection"):
            for part in node.args:
                yield from self._singled_out(part)

    def _sets(self, some: list[Definition | Note]) -> list[int]:
        """A rule that reads the whole deck singles out none of it."""
        deck = self._model.game_value("deck")
        parts = (one for one in some if one is self._one or not (isinstance(one, Let) and one.key is deck))
        return [held for one in parts for root in roots_of(one) for held in self._singled_out(root)]

    @cached_property
    def _cards(self) -> int:
        about = {one.name for one in self._near if isinstance(one, Let | Setting)}
        return _union(self._sets(self._near)) | (0 if about.isdisjoint(("deck", "jokers")) else JOKERS)

    @cached_property
    def _stated_numbers(self) -> set[int]:
        """A bound may be told from either side."""
        statements, found = self._statements, set[int]()
        for node in self._nodes(self._near):
            if node.type is Type.NUMBER and (value := statements.fixed(node)) is not None:
                found.add(abs(value))
            values = [statements.fixed(one) for one in node.args if one.type is Type.NUMBER]
            is_counted_from_zero = any(one.op in ("tricks_played", "seat") for one in (node, *node.args))
            if node.op in _INEQUALITIES or is_counted_from_zero:
                found |= {value + step for value in values if value is not None for step in (-1, 1)}
        for one in (one for one in self._near if isinstance(one, Setting)):
            found |= {one.low, one.high, one.default} if one is self._one else set()
        return found

    @cached_property
    def _topics(self) -> set[str]:
        topics = {
            node.key.name if node.key and node.op == "question" else node.op
            for node in self._nodes(self._own)
        }
        topics |= {
            one.claim.question.name for one in self._own if isinstance(one, Rule) and one.claim.question
        }
        return topics | {one.name for one in self._own if isinstance(one, Let) and one.name in GAME_VALUES}

    @cached_property
    def _numbers(self) -> set[int]:
        shape, stated = self._statements.system.state.shape, self._stated_numbers
        deck, points = shape.deck.mask, shape.all_points.high
        sizes = {
            "players": range(shape.players - 3, shape.players + 1)
            if "score" in self._topics
            else (shape.players - 1, shape.players),
            "hand_size": [shape.hand_size, *([shape.hand_size - 1] * ("last_trick" in self._topics))],
            "kitty": [shape.kitty_size.high],
            "deck": [deck.bit_count(), (deck & ~JOKERS).bit_count(), sum(SUIT_CARDS).bit_count()],
            "points": [
                points,
                shape.point_cards.high,
                *([points - one for one in stated] * ("points" in self._topics)),
            ],
        }
        found = {
            size
            for name, some in sizes.items()
            if self._topics.intersection(_SIZES[name].split())
            for size in some
        }
        sets = [held for held in self._sets(self._near) if held]
        found |= {count for held in sets for count in (held.bit_count(), (held & deck).bit_count())}
        found |= {int(RANKS[place]) for place, rank in enumerate(RANK_CARDS[:-4]) if rank & self._cards}
        # Two is also how one speaks of a choice among cards, or of both sides.
        several = (
            not self._topics.isdisjoint(("first", "last", "side", "outcome", "otherwise"))
            or len(set(sets)) > 1
        )
        return stated | found | ({2} if several else set())

    @property
    def is_about_cards(self) -> bool:
        return any(self._sets(self._own))

    def has_all(self, node: Node) -> bool:
        """A rule may spell out the card that its sentence calls by name."""
        return not self.may_be(node) & ~self._cards and not any(self._alike(node))

    def _alike(self, node: Node) -> Iterator[Key]:
        """Other names for one of the same cards, which are easily mixed up with it."""
        for other in self._nodes(self._near):
            if (
                other.key
                and other.op == "value"
                and other.type is Type.CARDS
                and self.may_be(other) == self.may_be(node)
            ):
                yield other.key

    def covers(self, mention: Mention) -> bool:
        if mention.number is None:
            return bool(mention.cards & self._cards)
        if not mention.is_trick:
            return mention.number in self._numbers
        last = self._statements.system.state.shape.hand_size
        ends = {"first_leader": (1,), "last_trick": (last - 1, last)}
        is_an_end = any(mention.number in ends[topic] for topic in ends if topic in self._topics)
        return mention.number in self._stated_numbers or is_an_end


def _union(sets: list[int]) -> int:
    whole = 0
    for one in sets:
        whole |= one
    return whole
