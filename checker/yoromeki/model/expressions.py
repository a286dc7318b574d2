"""Resolves the names in an expression and checks its types."""

from collections.abc import Callable

from yoromeki import cards
from yoromeki.diagnostics import InputError, Span, refusal, suggestion
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Node
from yoromeki.model.names import ALIASES, Names, find
from yoromeki.model.vocabulary import CONSTANTS, FUNCTIONS, NONE_OF, QUESTIONS, VALUES, Type
from yoromeki.syntax.tree import Name, Term

_SET_OPERATORS = {"+": "union", "-": "minus", "&": "intersection"}
_QUANTIFIERS = ("count", "any", "every")
_CARD_HELP = (Type.TRUTH, Type.NUMBER, Type.SUIT)
_COUNTED = ("players", "bids", "passes", "tricks")
_SUMMED = ("players", "tricks")


def described(kind: Type) -> Text:
    return Text(f"words.type_{kind}")


def converted(node: Node, wanted: Type) -> Node | None:
    """The node as a value of another type, where the language allows that silently."""
    if node.type is wanted:
        return node
    if node.type is Type.NONE and wanted in NONE_OF:
        return Node("constant", wanted, node.span, value=NONE_OF[wanted])
    if node.type is Type.NONE and wanted is Type.SCORE:
        return Node("no_score", wanted, node.span)
    conversion = {
        (Type.SUIT, Type.CARDS): "cards",
        (Type.NUMBER, Type.SCORE): "as_score",
        (Type.SCORE, Type.NUMBER): "as_number",
    }.get((node.type, wanted))
    return Node(conversion, wanted, node.span, (node,)) if conversion else None


def expect(node: Node, wanted: Type) -> Node:
    if result := converted(node, wanted):
        return result
    help = None
    if node.type is Type.CARDS and wanted in _CARD_HELP:
        numbered = node.op == "trick" and wanted is Type.NUMBER
        help = Text("errors.trick_number_help" if numbered else f"errors.cards_as_{wanted}_help")
    shown = " ".join(node.span.text.split())[:60]
    kinds = {"wanted": described(wanted), "found": described(node.type)}
    raise refusal("errors.type", node.span, help, text=shown, **kinds)


def unknown_card(name: Name) -> InputError:
    return refusal("errors.unknown_card", name.span, Text("errors.unknown_card_help"), card=name.span.text)


class Checker:
    def __init__(
        self, names: Names, type_of: Callable[[Key, Span], Type], announced: Callable[[Key], Type | None]
    ) -> None:
        """`announced` gives the kind of a declaration's value, if it is an announcement."""
        self._names, self.announced = names, announced
        self._type_of = type_of
        self.in_example = False

    def check(self, term: Term, wanted: Type) -> Node:
        return expect(self.infer(term), wanted)

    def infer(self, term: Term) -> Node:
        form, span, parts = term.form, term.span, term.parts
        if term.word:
            return self._worded(term, term.word)
        match form:
            case "group":
                inner = self.infer(parts[0])
                return Node(inner.op, inner.type, span, inner.args, inner.key, inner.value)
            case "and" | "or" | "not":
                return self._apply(form, Type.TRUTH, term, Type.TRUTH)
            case "in" | "all_in":
                return self._apply(form, Type.TRUTH, term, Type.CARDS)
            case "<" | "<=" | ">" | ">=":
                return self._apply(form, Type.TRUTH, term, Type.NUMBER)
            case "*" | "/" | "%" | "negate":
                return self._apply(form, Type.NUMBER, term, Type.NUMBER)
            case "otherwise":
                return self._apply(form, Type.CARDS, term, Type.CARDS)
            case "==" | "!=":
                return Node(form, Type.TRUTH, span, self._alike(parts[0], parts[1], comparing=True))
            case "if":
                condition = self.check(parts[0], Type.TRUTH)
                branches = self._alike(parts[1], parts[2], comparing=False)
                return Node(form, branches[0].type, span, (condition, *branches))
            case "of":
                value = self.infer(parts[0])
                return Node(form, value.type, span, (value, self.check(parts[1], Type.PLAYER)))
            case "list":
                items = [self._item(part) for part in parts]
                if items and items[0].type is Type.PHASE:
                    phases = tuple(expect(item, Type.PHASE) for item in items)
                    return Node("phases", Type.PHASES, span, phases)
                return Node("union", Type.CARDS, span, tuple(expect(item, Type.CARDS) for item in items))
        operands = [self.infer(part) for part in parts]
        if form != "&" and operands[0].type not in (Type.CARDS, Type.SUIT):
            return Node(form, Type.NUMBER, span, tuple(expect(one, Type.NUMBER) for one in operands))
        sets = tuple(expect(one, Type.CARDS) for one in operands)
        return Node(_SET_OPERATORS[form], Type.CARDS, span, sets)

    def _is_phase(self, text: str) -> bool:
        key = find(self._names.spaces, "declaration", text)
        return bool(key and self.announced(key))

    def _phase(self, word: Name) -> Node:
        return Node("announcement", Type.PHASE, word.span, key=self._names.find("declaration", word))

    def _item(self, term: Term) -> Node:
        """In a list, an announcement hides a name that could not stand there."""
        node = self.infer(term)
        fits = node.type in (Type.PHASE, Type.CARDS, Type.SUIT) and node.op not in VALUES
        return self._phase(term.word) if not fits and term.word and self._is_phase(term.word.text) else node

    def _apply(self, op: str, result: Type, term: Term, operand: Type) -> Node:
        return Node(op, result, term.span, tuple([self.check(part, operand) for part in term.parts]))

    def _alike(self, first: Term, second: Term, *, comparing: bool) -> tuple[Node, Node]:
        left, right = self.infer(first), self.infer(second)
        kinds = {left.type, right.type}
        if kinds == {Type.CARDS, Type.SUIT} and comparing:
            hint = Text("errors.card_against_suit_help")
            raise refusal("errors.card_against_suit", first.span.to(second.span), hint)
        if comparing and "any_joker" in (left.op, right.op):
            raise refusal("errors.which_joker", first.span.to(second.span), Text("errors.which_joker_help"))
        if kinds == {Type.NUMBER, Type.SCORE} or (kinds == {Type.NUMBER, Type.NONE} and not comparing):
            common = Type.SCORE
        elif kinds == {Type.CARDS, Type.SUIT} or kinds == {Type.NONE}:
            common = Type.CARDS
        elif kinds == {Type.CARDS, Type.NUMBER}:
            common = Type.NUMBER
        else:
            common = right.type if left.type is Type.NONE else left.type
        return expect(left, common), expect(right, common)

    def _worded(self, term: Term, word: Name) -> Node:
        span = term.span
        match term.form:
            case "card":
                if cards.means_any_joker(word.text) and not self.in_example:
                    return Node("any_joker", Type.CARDS, span)
                return Node("constant", Type.CARDS, span, value=cards.parse_card(word.text) or 0)
            case "suit":
                return Node("constant", Type.SUIT, span, value=cards.parse_suit(word.text) or 0)
            case "integer":
                return Node("constant", Type.NUMBER, span, value=int(word.text))
            case "true" | "false":
                return Node("constant", Type.TRUTH, span, value=term.form == "true")
            case "none":
                return Node("constant", Type.NONE, span)
            case "applies":
                return Node("applies", Type.TRUTH, span, key=self._names.find("rule", word))
            case "without":
                value = self.infer(term.parts[0])
                return Node("without", value.type, span, (value,), self._names.find("rule", word))
            case "call":
                return self._call(term, word)
            case "where" | "for":
                return self._over(term, word)
        return self._named(word)

    def _named(self, word: Name) -> Node:
        text, span = word
        spaces = self._names.spaces
        value = find(spaces, "value", text)
        # The fixed syntax has `jokers` as a setting and as cards. Bare, it is the cards.
        setting = find(spaces, "setting", text) if text != "jokers" else None
        if setting and (not value or setting.level > value.level):
            return Node("value_of", Type.NUMBER, span, key=setting)
        if value:
            value = self._names.find("value", word)
            return Node(value.kind, self._type_of(value, span), span, key=value)
        if self._is_phase(text) and text not in (*VALUES, *CONSTANTS, *QUESTIONS):
            return self._phase(word)
        if text in VALUES:
            return Node(text, VALUES[text].type, span)
        if text in CONSTANTS:
            return Node("constant", CONSTANTS[text][0], span, value=CONSTANTS[text][1])
        if text in QUESTIONS and (kind := QUESTIONS[text].type):
            return Node("question", kind, span, key=GAME_QUESTIONS[text])
        if cards.looks_like_card(text):
            raise unknown_card(word)
        own = [*spaces["value"], *spaces[ALIASES["value"]], *spaces["setting"]]
        readable = (name for name, one in QUESTIONS.items() if self.in_example or not one.is_unasked)
        help = suggestion(text, [*own, *VALUES, *CONSTANTS, *readable])
        if find(spaces, "rule", text):
            help = Text("errors.rule_as_value_help", name=text)
        elif text in FUNCTIONS:
            help = Text("errors.function_as_value_help", name=text)
        raise refusal("errors.unknown_name", span, help, name=span.text)

    def _call(self, term: Term, word: Name) -> Node:
        function = FUNCTIONS.get(word.text)
        if not function:
            hint = suggestion(word.text, FUNCTIONS)
            raise refusal("errors.unknown_function", word.span, hint, name=word.text)
        if len(term.parts) != len(function.parameters):
            raise refusal("errors.arguments", term.span, name=word.text, wanted=len(function.parameters))
        arguments, key = [], None
        for part, parameter in zip(term.parts, function.parameters, strict=True):
            if isinstance(parameter, Type):
                arguments.append(self.check(part, parameter))
            else:
                key = self._names.find(parameter, bare_name(part))
        kind = self.announced(key) if key and key.kind == "declaration" else None
        if key and word.text == ("declared_in_trick" if kind else "said"):
            raise refusal("errors.announced" if kind else "errors.not_announced", term.span, name=key.name)
        return Node(
            word.text,
            kind if kind and word.text == "said" else function.type,
            term.span,
            tuple(arguments),
            key,
        )

    def _over(self, term: Term, word: Name) -> Node:
        over, body = bare_name(term.parts[0]), term.parts[1]
        functions, collections = (("sum",), _SUMMED) if term.form == "for" else (_QUANTIFIERS, _COUNTED)
        for name, allowed in ((word, functions), (over, collections)):
            if name.text not in allowed:
                raise refusal("errors.counting", name.span, Text("errors.counting_help"), name=name.text)
        if word.text == "sum":
            return Node(f"sum_{over.text}", Type.NUMBER, term.span, (self.check(body, Type.NUMBER),))
        condition = self.check(body, Type.TRUTH)
        if word.text == "every":
            condition = Node("not", Type.TRUTH, condition.span, (condition,))
        total = Node(f"count_{over.text}", Type.NUMBER, term.span, (condition,))
        if word.text == "count":
            return total
        zero = Node("constant", Type.NUMBER, term.span)
        return Node("==" if word.text == "every" else "!=", Type.TRUTH, term.span, (total, zero))


def bare_name(term: Term) -> Name:
    if not term.word or term.form not in ("word", "card", "suit"):
        raise refusal("errors.wants_name", term.span)
    return term.word
