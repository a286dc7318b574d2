"""Any expression in plain words: a noun phrase for a value, and a clause for a truth.

Brackets stand wherever words alone could be grouped in two ways.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from yoromeki.cards import NO_SUIT, RANK_CARDS, SUIT_CARDS
from yoromeki.model.definitions import Key, Node
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import ENUMS, NOBODY, NONE_OF, TALLIES, Type
from yoromeki.reading.meanings import NEVER_NONE, Meanings, View
from yoromeki.reading.speech import Speech
from yoromeki.reading.statements import KEEPS_POOL, Statements

_SIGNS = {"+": "+", "-": "−", "*": "×"}
_ORDERS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_PLACES = ("trick", "hand", "dealt", "kitty", "discards", "played", "taken")
_COMPOUND = (*_SIGNS, "/", "%", "if", "minus", "otherwise", "min", "max", "power", "without")


class Phrases(Meanings):
    def __init__(self, statements: Statements, say: Speech, *, with_values: bool) -> None:
        super().__init__(statements, with_values=with_values)
        self.say, self.deck = say, self._model.game_value("deck")

    def name(self, key: Key | None) -> str:
        return title_of(self.statements.named[key]).say(self.say.language)

    def who(self, view: View) -> str:
        return view.who or self.say("player")

    def part(self, node: Node, view: View) -> str:
        """As a part of another phrase."""
        node = self.plain(node, view)
        is_long = node.op in _COMPOUND or (node.op == "union" and any(one.args for one in node.args))
        words = self.noun(node, view)
        return self.say("bracketed", words=words) if is_long else words

    def one_of(self, node: Node, view: View, *, at_least: bool = False) -> str:
        """Any one of these cards."""
        node = self.plain(node, view)
        if self.is_single(node):
            return self.part(node, view)
        if node.op == "constant" and node.value in RANK_CARDS:
            rank = self.say.rank(RANK_CARDS.index(node.value))
            return self.say("an_rank" if rank[0] in "8a" else "a_rank", rank=rank)
        if node.op in ("jokers", "any_joker"):
            return self.say("a_joker")
        if node.op == "union" and node.args and not at_least:
            return self.say.either(self.one_of(one, view) for one in self._flattened(node, view))
        return self.say("at_least_one_of" if at_least else "one_of", cards=self.part(node, view))

    def noun(self, node: Node, view: View) -> str:
        node, say = self.plain(node, view), self.say
        op, args = node.op, node.args
        view = view if op in KEEPS_POOL else view._replace(pool="")
        if node.type is Type.TRUTH:
            return say("whether", clause=self.clause(node, view))
        match op:
            case "constant":
                return self.constant(node.type, node.value)
            case "value" | "value_of" | "question" if node.key and not node.key.is_built_in:
                return self._named(node, view)
            case "question" if node.key:
                return say(f"asked_{node.key.name}", who=self.who(view))
            case "player":
                return self.who(view)
            case "if":
                return self._choice(node, view)
            case "of":
                return self.noun(args[0], View(self.part(args[1], view)))
            case "without":
                return say("without", value=self.part(args[0], view), rule=self.name(node.key))
            case "union" | "phases":
                return say.listed(self._members(node, view)) if args else self.constant(Type.CARDS, 0)
            case "intersection":
                return self._both(node, view)
            case "highest" | "lowest" | "first" | "last":
                return self._selection(node, view)
            case "cards" | "seat" | "trick_taker" if words := self._short(node, view):
                return words
            case "+" | "-" | "*":
                left, right = (self.plain(one, view) for one in args)
                loose = (*_SIGNS,) if op != "*" else ("*",)
                first = self.noun(left, view) if left.op in loose else self.part(left, view)
                second = self.noun(right, view) if right.op == "*" else self.part(right, view)
                return say("calculation", left=first, sign=_SIGNS[op], right=second)
            case _ if op in (*TALLIES, "count_players", "sum_players"):
                return self._total(node, view)
        operands = dict(zip("abc", (self.part(one, view) for one in args), strict=False))
        key = {"/": "divided", "%": "remainder", "any_joker": "jokers"}.get(op, op)
        key = "a_joker_alone" if key == "jokers" and self.is_single(node) else key
        key = f"{key}_of" if view.who and say.has(f"{key}_of") else key
        key = f"{key}_in" if view.pool and op == "otherwise" else key
        name = self.name(node.key) if node.key else ""
        return say(key, who=self.who(view), name=name, place=self._place(view), **operands)

    def constant(self, kind: Type, value: int) -> str:
        say = self.say
        match kind:
            case Type.CARDS:
                return say.listed(say.cards(value)) if value else say("no_card")
            case Type.SUIT:
                return say("no_suit") if value == NO_SUIT else say.suit(value)
            case Type.PLAYER:
                return say("nobody" if value == NOBODY else "first_speaker")
            case Type.NUMBER:
                return str(value).replace("-", "−")
        if kind is Type.NONE or value == NOBODY:
            return say("no_side" if kind is Type.SIDE else "no_card")
        return say(f"{kind}_{ENUMS[kind](value).name.lower()}")

    def _named(self, node: Node, view: View) -> str:
        name = self.name(node.key)
        words = self.say.the(name)
        if view.who and self._may_be_his(node):
            return self.say("for_player", value=words, who=view.who)
        value = self.statements.fixed(node) if self._with_values and node.type is Type.NUMBER else None
        return words if value is None else self.say("with_value", name=words, value=value)

    def _members(self, node: Node, view: View) -> Iterator[str]:
        members = {one: _whole_set(one) for one in self._flattened(node, view)}
        yield from self.say.cards(reduce(or_, members.values(), 0))
        yield from (self.part(one, view) for one, held in members.items() if not held)

    def _choice(self, node: Node, view: View) -> str:
        cases = []
        while node.op == "if":
            condition, then, node = (*node.args[:2], self.plain(node.args[2], view))
            cases.append(
                self.say.conditional(
                    "case", self.clause(condition, View(view.who)), value=self.part(then, view)
                )
            )
        return self.say("cases", cases=self.say("case_gap").join(cases), otherwise=self.part(node, view))

    def _place(self, view: View, place: str = "") -> str:
        key = f"in_{place or view.pool or 'trick'}"
        return self.say(f"{key}_of" if view.who and self.say.has(f"{key}_of") else key, who=self.who(view))

    def _placed(self, node: Node, view: View) -> str | None:
        """Where the cards lie, if the value is simply such a place."""
        node = self.plain(node, View())
        if node.op == "of":
            return self._placed(node.args[0], View(self.part(node.args[1], View(view.who))))
        return self._place(view, node.op) if node.op in _PLACES else None

    def _both(self, node: Node, view: View) -> str:
        if found := self._rank_and_suit(node):
            rank, suit = found
            return self.say("rank_of_suit", rank=self.say.rank(rank), suit=self.part(suit, View(view.who)))
        for some, other in (node.args, node.args[::-1]):
            if place := self._placed(other, view):
                return self.say("placed", cards=self.part(some, view), place=place)
        left, right = (self.part(one, view) for one in node.args)
        return self.say("intersection", a=left, b=right)

    def _selection(self, node: Node, view: View) -> str:
        (among,) = node.args
        cards = self.part(among, view)
        if node.op in ("first", "last"):
            is_alone = self.is_single(among) and view.pool == "trick"
            key = f"{node.op}_card" if self.plain(among, view).op == "trick" else node.op
            return cards if is_alone else self.say(key, cards=cards)
        is_placed = any(one.op in (*_PLACES, "legal_cards") for one in self.statements.nodes(among))
        is_its_pool = self.plain(among, view).op == view.pool
        where = "in" if view.pool and not is_its_pool else "among" if is_placed else "anywhere"
        return self.say(f"{node.op}_{where}", cards=cards, place=self._place(view))

    def _short(self, node: Node, view: View) -> str | None:
        inner = self.plain(node.args[0], view)
        if node.op == "seat":
            return self.say("nth_player", number=inner.value + 1) if inner.op == "constant" else None
        if inner.op == "constant" and node.op == "cards":
            return self.say("of_suit", suit=self.say.suit(inner.value)) if inner.value < NO_SUIT else None
        return self.say("trump_cards") if node.op == "cards" and inner.op == "trump" else None

    def _total(self, node: Node, view: View) -> str:
        body = self.plain(node.args[0], view)
        inner = View(self.say("that_player") if node.op.endswith("players") else view.who)
        if node.op.startswith("sum"):
            return self.say(node.op, value=self.part(body, inner))
        if body.op == "==" and self.say.has(key := f"{node.op}_by_{body.args[0].op}"):
            return self.say(key, who=self.part(body.args[1], inner))
        return self.say(node.op, clause=self._grouped(body, inner))

    def _grouped(self, node: Node, view: View, *, holds: bool = True) -> str:
        node = self.plain(node, view)
        if node.op == "not":
            return self._grouped(node.args[0], view, holds=not holds)
        if node.op == "of" and (holds or not self._may_be_nobody(node, view)):
            return self._grouped(node.args[0], View(self.part(node.args[1], view)), holds=holds)
        words = self.clause(node, view, holds=holds)
        is_long = (
            node.op in ("and", "or", "if", "of", "without") or self._quantified(node) or self._is_alike(node)
        )
        return self.say("bracketed", words=words) if is_long else words

    def _may_be_nobody(self, of: Node, view: View) -> bool:
        """Nothing is true of nobody, so its denial is."""
        return self.plain(of.args[1], view).op not in NEVER_NONE

    def clause(self, node: Node, view: View, *, holds: bool = True) -> str:
        """That it holds, or that it does not."""
        view = View(view.who)
        node, say = self.plain(node, view), self.say
        op, args = node.op, node.args
        match op:
            case "not":
                return self.clause(args[0], view, holds=not holds)
            case "and" | "or":
                parts = [self._grouped(one, view, holds=holds) for one in args]
                return say.all_of(parts) if (op == "and") == holds else say.any_of(parts)
            case "if":
                then, otherwise = (self._grouped(one, view, holds=holds) for one in args[1:])
                return say("if_clause", clause=self._grouped(args[0], view), then=then, otherwise=otherwise)
            case "of" if not holds and self._may_be_nobody(node, view):
                whose = self.part(args[1], view)
                inner = self._grouped(args[0], View(whose), holds=False)
                return say.any_of([say("is_no_player", a=whose), inner])
            case "of":
                return self.clause(args[0], View(self.part(args[1], view)), holds=holds)
            case "without":
                return say(
                    "without_clause",
                    rule=self.name(node.key),
                    clause=self._grouped(args[0], view, holds=holds),
                )
            case "constant":
                return say.clause("always", bool(node.value) == holds)
            case "in" | "all_in":
                return self._membership(node, view, holds=holds)
            case "==" | "!=":
                return self._equality(node, view, holds=holds == (op == "=="))
            case "<" | "<=" | ">" | ">=":
                order, (left, right) = op if holds else _OPPOSITES[op], (self.part(one, view) for one in args)
                if order == ">" and args[1].op == "constant":
                    return say("at_least", a=left, b=args[1].value + 1)
                return say(_ORDERS[order], a=left, b=right)
            case "question" if node.key and node.key.is_built_in:
                return say.clause(f"asked_{node.key.name}", holds, who=self.who(view))
        key = {"value": "named", "question": "named", "said": "said_yes"}.get(op, op)
        key = "named_of" if key == "named" and view.who else key
        key = "has_declared" if key == "said_yes" and view.who else key
        operands = dict(zip("ab", (self.part(one, view) for one in args), strict=False))
        return say.clause(
            key, holds, who=self.who(view), name=self.name(node.key) if node.key else "", **operands
        )

    def _membership(self, node: Node, view: View, *, holds: bool) -> str:
        (some, among), say = node.args, self.say
        is_one, place = self.is_single(some), self._placed(among, view)
        if node.op == "all_in":
            if place:
                return say.clause("all_placed", holds, cards=self.part(some, view), place=place)
            if place := self._placed(some, view):
                return say.clause("every_card", holds, place=place, kind=self.one_of(among, view))
            return say.clause("all_in", holds, a=self.part(some, view), b=self.part(among, view))
        if not place and (place := self._placed(some, view)):
            some, is_one = among, self.is_single(among)
        if place and (holds or is_one):
            return say.clause("lies", holds, card=self.one_of(some, view, at_least=True), place=place)
        if place:
            return say("none_lies", cards=self.part(some, view), place=place)
        if is_one:
            return say.clause("is", holds, a=self.part(some, view), b=self.one_of(among, view))
        return say.clause("in", holds, a=self.part(some, view), b=self.part(among, view))

    def _quantified(self, node: Node) -> Node | None:
        """The count, where this only asks whether it is zero."""
        if node.op not in ("==", "!=") or not node.args[0].op.startswith("count_"):
            return None
        return node.args[0] if node.args[1].op == "constant" and not node.args[1].value else None

    def _is_alike(self, node: Node) -> bool:
        return node.op in ("==", "!=") and node.args[0].type is Type.TRUTH

    def _equality(self, node: Node, view: View, *, holds: bool) -> str:
        say = self.say
        if count := self._quantified(node):
            (body,), over = count.args, count.op.removeprefix("count_")
            inner = View(say("that_player") if over == "players" else view.who)
            is_every = body.op == "not" and holds
            clause = self.clause(body, inner, holds=not is_every)
            return say(
                "for_every" if is_every else "for_no" if holds else "for_some",
                one=say(f"one_of_{over}"),
                clause=clause,
            )
        left, right = sorted(
            (self.plain(one, view) for one in node.args), key=lambda one: one.op == "constant"
        )
        if self._is_alike(node):
            if right.op == "constant":
                return self.clause(left, view, holds=holds == bool(right.value))
            return say("just_when", a=self._grouped(left, view), b=self._grouped(right, view, holds=holds))
        first, second = self.part(left, view), self.part(right, view)
        is_none = (
            right.op == "constant" and right.value == NONE_OF.get(left.type) and left.type is not Type.SIDE
        )
        if is_none and (place := self._placed(left, view)):
            return say.clause("is_empty", holds, place=place)
        if is_none:
            key = "lacks_card" if left.type is Type.CARDS and self.is_single(left) else f"is_no_{left.type}"
            key = f"lacks_{left.op}" if say.has(f"lacks_{left.op}") else key
            return say.clause(key, holds, a=first)
        if left.op == "trick_number" and right.op == "constant":
            return say.clause("is_trick", holds, number=second)
        is_set = left.type is Type.CARDS and not (self.is_single(left) and self.is_single(right))
        return say.clause("is_exactly" if is_set else "is", holds, a=first, b=second)


def _whole_set(node: Node) -> int:
    """The cards, if it simply names a rank or a suit."""
    if node.op == "cards" and node.args[0].op == "constant":
        return (*SUIT_CARDS, 0)[node.args[0].value]
    return node.value * (node.op == "constant" and node.type is Type.CARDS and node.value in RANK_CARDS)
