"""What each variable, function, constant and local of one engine is called."""

import re
from collections.abc import Collection, Iterator

from yoromeki import cards
from yoromeki.engines import naming
from yoromeki.engines.code import Code, number
from yoromeki.engines.dialect import Dialect
from yoromeki.engines.facts import ENUMS
from yoromeki.engines.forms import Form
from yoromeki.engines.functions import Function
from yoromeki.engines.plan import Plan
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Definition
from yoromeki.model.vocabulary import CONSTANTS, Type

_SUITS = ENUMS[Type.SUIT]
_RANKS = "two three four five six seven eight nine ten jack queen king ace".split()
_SETS = {mask: name for name, (kind, mask) in CONSTANTS.items() if kind is Type.CARDS}
_SETS = {mask: f"{_SUITS[suit].lower()}s" for suit, mask in enumerate(cards.SUIT_CARDS)} | _SETS
_SETS |= {cards.JOKERS: "jokers"}
_SINGLES = [f"{_SUITS[suit].lower()}_{rank}" for suit in range(cards.NO_SUIT) for rank in _RANKS]
_SINGLES += ["first_joker", "second_joker", "third_joker"]
_MOST_PARTS = 4
_TYPES = dict.fromkeys(("napoleon", "adjutant", "taker", "turn", "leader"), Type.PLAYER)
_TYPES |= {"trump": Type.SUIT, "named": Type.SUIT, "ending": Type.OUTCOME}
_JOINTS = {"and": "and", "or": "or", "equal": "is", "less": "below", "intersection": "in", "union": "with"}
_JOINTS |= {"minus": "but", "add": "plus", "subtract": "less", "multiply": "times", "divide": "over"}
_PREFIXES = {"not": "not", "some": "any", "several": "several", "count": "count_of"}
_PREFIXES |= {"highest": "highest", "lowest": "lowest"}


def _parts(mask: int, deck: int) -> list[str]:
    """The fewest suits, ranks and cards that make it up, or near enough."""
    found = []
    for whole, name in _SETS.items():
        if (whole & deck).bit_count() > 1 and not whole & deck & ~mask:
            found.append(name)
            mask &= ~whole
    return found + [_SINGLES[card.bit_length() - 1] for card in cards.each_card(mask)]


class Names:
    def __init__(self, plan: Plan, dialect: Dialect, reserved: Collection[str]) -> None:
        """`reserved` is every word of the driver."""
        self.plan, self._dialect, s = plan, dialect, plan.state
        self._functions = naming.Namer(reserved, dialect.function_name)
        self._constants = naming.Namer(reserved, lambda name: dialect.constant_name(name.upper()))
        self._given: dict[object, str] = {}
        self._remarked: set[Definition] = set()
        self.definitions: list[str] = []
        fields = naming.Namer()
        self.lists = {name: fields.fresh(self._identifier(name)) for name in plan.lists}
        self.fields = {one: fields.fresh(self._identifier(one.name)) for one in (s.kitty, *plan.initial)}
        moves = {s.offer: "offer", s.offer_trump: "suit", s.naming: "suit", plan.seat: "seat", s.card: "card"}
        moves |= {said.saying: "offer" for said in s.said.values()}
        self._of_move = {one: dialect.field("m", name) for one, name in moves.items()}
        self._of_move |= {flag: dialect.declaring(place) for place, flag in enumerate(s.declaring.values())}

    def _identifier(self, name: str) -> str:
        return naming.identifier(name, japanese=self._dialect.reads_any_letters)

    def namer(self) -> naming.Namer:
        """For the locals of one function. None may begin as a function does."""
        start = self._dialect.function_name("")
        return naming.Namer(spelt=lambda name: f"own_{name}" if name.startswith(start) else name)

    def variable(self, expr: Expr) -> str:
        return self._of_move.get(expr) or self._dialect.field("s", self.fields[expr])

    def function(self, function: Function) -> str:
        """Where a definition is read in two ways, the second says how."""
        if function not in self._given:
            name, ways = self._identifier(function.label.name), map(self.word_for, function.parameters)
            fuller = f"{name}_given_{'_and_'.join(ways)}" if function.parameters else f"the_{name}"
            namer = self._constants if function.is_constant else self._functions
            self._given[function] = namer.fresh(name, fuller)
        return self._given[function]

    def remark(self, definition: Definition | None) -> list[str]:
        """A rule's sentence, the first time that the rule is met."""
        if definition is None or definition in self._remarked:
            return []
        self._remarked.add(definition)
        return [self._dialect.comment(naming.remark(self.plan.reader, definition, self.plan.language))]

    def type_of(self, expr: Expr) -> Type | None:
        """Of a number that is a suit, a seat, a side or the like."""
        functions = self.plan.functions
        if expr.op == "if":
            return self.type_of(expr.args[1]) or self.type_of(expr.args[2])
        label = functions[expr].label if expr.op == "call" else functions.parameters.get(expr)
        kind = label.type if label else _TYPES.get(re.split("[_ ]", expr.name)[0])
        return kind if kind in ENUMS else None

    def constant(self, expr: Expr, kind: Type | None = None) -> Code:
        if expr.kind == "bool":
            return Code(self._dialect.truths[expr.value])
        if expr.kind == "set":
            return Code(self._cards(expr.mask))
        name = ENUMS.get(kind or Type.NUMBER, {}).get(expr.value)
        return Code(self._dialect.constant_name(name)) if name else number(expr.value)

    def _cards(self, mask: int) -> str:
        if not mask:
            return self._dialect.constant_name("NO_CARDS")
        if mask not in self._given:
            name = self._given[mask] = self._constants.fresh(*self._words_for_cards(mask))
            self.definitions += self._dialect.cards(name, mask)
        return self._given[mask]

    def _words_for_cards(self, mask: int) -> Iterator[str]:
        shape = self.plan.state.shape
        deck, points = shape.deck.mask, shape.point_cards.mask
        known = {deck & ~points: "all_but_point_cards", points: "point_cards", deck: "deck"}
        inside, outside = _parts(mask, deck), _parts(deck & ~mask, deck)
        is_inside = len(inside) <= len(outside) or not outside
        parts = inside if is_inside else outside
        listed = "_and_".join(parts[:_MOST_PARTS]) + "_and_more" * (len(parts) > _MOST_PARTS)
        name = known.get(mask) or "all_but_" * (not is_inside) + listed
        return iter((name, f"the_{name}"))

    def table(self, expr: Expr, form: Form) -> str:
        key = (form.name, expr.kind, form.values)
        if key not in self._given:
            name = self._given[key] = self._constants.fresh(form.name)
            items = (self.constant(x.constant(expr.kind, one), self.type_of(expr)) for one in form.values)
            self.definitions += self._dialect.table(name, expr, [one.text for one in items])
        return self._given[key]

    def word_for(self, expr: Expr, depth: int = 0) -> str:
        return self._identifier(self._words(expr, depth))

    def words_for(self, expr: Expr) -> list[str]:
        """Names for a local, from the shortest. They tell what it is made of."""
        label, form = self.plan.labels.get(expr), self.plan.forms[expr]
        if label and form.op != "call":
            return [self._identifier(label.name)]
        is_telling = form.op == "call" and not any(one.op == "const" for one in form.args)
        return [self.word_for(expr, depth) for depth in (0, 1, 2)[not is_telling :]]

    def _words(self, expr: Expr, depth: int) -> str:
        form, functions = self.plan.forms[expr], self.plan.functions
        if label := functions.parameters.get(expr) or (
            self.plan.labels.get(expr) if form.op != "call" else None
        ):
            return label.name
        if form.op == "const":
            return (
                next(self._words_for_cards(expr.mask))
                if expr.mask
                else str(expr.value).replace("-", "minus_")
            )
        if form.op in ("var", "given", "symbol"):
            return expr.name.partition(" ")[0].lower()
        if form.op in _PREFIXES:
            return f"{_PREFIXES[form.op]}_{self._words(form.args[0], depth)}"
        args = [self._words(arg, depth - 1) for arg in form.args[:3]] if depth > 0 else []
        if form.op in ("call", "item", "lookup"):
            name = functions[expr].label.name.removeprefix("rule_") if form.op == "call" else form.name
            return "_".join([name, *["for"] * bool(args), *args])
        if args and form.op in _JOINTS:
            return f"_{_JOINTS[form.op]}_".join(args)
        return self._words(form.args[form.op == "if" and form.args[1].op != "const"], depth)
