"""Builds the tree. Each method is named after a rule of the grammar, and is given that rule's children."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from lark import Token, Transformer, v_args

from yoromeki import limits
from yoromeki.diagnostics import Span, refusal
from yoromeki.messages import Text
from yoromeki.spelling import fold
from yoromeki.syntax import tree
from yoromeki.syntax.tree import Claim, Name, Number, Prose, Term

T = TypeVar("T")
_OPERATORS = {"≠": "!=", "≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "×": "*", "÷": "/"}
_DEFAULT = object()


class _Sentence(NamedTuple):
    field: str
    text: str
    span: Span


class _Rank(NamedTuple):
    above: bool
    names: tuple[Name, ...]


def _only(kind: type[T], items: Iterable[object]) -> tuple[T, ...]:
    return tuple([item for item in items if isinstance(item, kind)])


def _span(token: Token) -> Span:
    span: Span = token.value
    return span


def _string(token: Token) -> str:
    typed = _span(token).text
    escaped = typed[0] == '"' and "\\" in typed
    return re.sub(r'\\(["\\])', r"\1", typed[1:-1]) if escaped else typed[1:-1]


def _prose(title: Prose | None, items: Sequence[object]) -> Prose:
    fields: dict[str, Any] = {}
    for sentence in _only(_Sentence, items):
        if sentence.field in fields:
            raise refusal("errors.said_twice", sentence.span, word=sentence.field)
        fields[sentence.field] = sentence.text
    return (title or Prose())._replace(is_default=any(item is _DEFAULT for item in items), **fields)


def _term(form: str, span: Span, *parts: Term, word: Name | None = None) -> Term:
    depth = 1 + max((part.depth for part in parts), default=0)
    limits.NESTING.enforce(depth, span)
    return Term(_OPERATORS.get(form, form), span, parts, word, depth)


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def header(
        self, keyword: Token, title: Token, japanese: Token | None, parent: Name | None, *prose: _Sentence
    ) -> tree.Header:
        span = _span(keyword).to(_span(japanese or title))
        return tree.Header(
            span, _prose(Prose(_string(title)), prose), parent, _string(japanese) if japanese else ""
        )

    def prose(self, field: Token, *strings: Token) -> _Sentence:
        joint = "" if field == "ja" else " "
        return _Sentence(str(field), joint.join(map(_string, strings)), _span(field))

    def title(self, first: Token, second: Token | None) -> Prose:
        return Prose(_string(second), english_title=_string(first)) if second else Prose(_string(first))

    def default(self) -> object:
        return _DEFAULT

    def name(self, token: Token) -> Name:
        return Name(fold(token), _span(token))

    def reference(self, token: Token) -> Name:
        return Name(fold(_string(token) if token.type == "STRING" else token), _span(token))

    def names(self, *items: T) -> tuple[T, ...]:
        return items

    file = fragment = references = need = range = cards = table = names

    def integer(self, minus: Token | None, digits: Token) -> Number:
        span = _span(minus or digits).to(_span(digits))
        value = int(digits.lstrip("0")[:20] or "0")
        limits.INTEGER.enforce(value, span)
        return Number(-value if minus else value, span)

    def use(self, options: tuple[Name, ...]) -> tree.Use:
        return tree.Use(options)

    def assignment(self, name: Name, value: Term) -> tuple[Name, Number | Term]:
        digits = value.parts[0] if value.form == "negate" else value
        if digits.form != "integer" or not digits.word:
            return name, value
        return name, Number(int(digits.word.text) * (1 if digits is value else -1), value.span)

    def set(self, *assignments: tuple[Name, Number | Term]) -> tree.Set:
        return tree.Set(assignments)

    def option(self, name: Name, title: Prose | None, *items: Any) -> tree.Option:
        needs = tuple(need for line in _only(tree.Requires, items) for need in line.needs)
        excludes = tuple(other for line in _only(tree.Excludes, items) for other in line.options)
        heading = _Sentence | tree.Requires | tree.Excludes
        members = tuple(item for item in items if not isinstance(item, heading))
        return tree.Option(name, _prose(title, items), needs, excludes, members)

    def requires(self, *needs: tuple[tree.Need, ...]) -> tree.Requires:
        return tree.Requires(needs)

    def alternative(self, name: Name, comparison: Token | None, number: Number | None) -> tree.Need:
        sign = str(comparison or "")
        return tree.Need(name, _OPERATORS.get(sign, sign), number.value if number else 0)

    def excludes(self, options: tuple[Name, ...]) -> tree.Excludes:
        return tree.Excludes(options)

    def rule(
        self, replace: Token | None, keyword: Token, name: Name, title: Prose | None, *items: object
    ) -> tree.Rule:
        drops = _only(tree.Drop, items)
        if drops and drops[0].of_options:
            raise refusal("errors.drop_option_inside", drops[0].span)
        claim = Claim("drop", drops[0].span, targets=drops[0].targets) if drops else _only(Claim, items)[0]
        overrides = tuple(other for rank in _only(_Rank, items) if rank.above for other in rank.names)
        yields_to = tuple(other for rank in _only(_Rank, items) if not rank.above for other in rank.names)
        prose = _prose(title, items)
        return tree.Rule(name, prose, claim, overrides, yields_to, keyword == "ruling", bool(replace))

    def overrides(self, names: tuple[Name, ...]) -> _Rank:
        return _Rank(True, names)

    def yields(self, names: tuple[Name, ...]) -> _Rank:
        return _Rank(False, names)

    def wins(self, subject: Term, condition: Term | None) -> Claim:
        return Claim("wins", subject.span, subject=subject, condition=condition)

    def cannot_win(self, subject: Term, condition: Term | None) -> Claim:
        return Claim("cannot_win", subject.span, subject=subject, condition=condition)

    def answer(self, question: Name, value: Term, condition: Term | None) -> Claim:
        return Claim("answer", question.span, question, value, condition)

    def permission(self, mood: Token, negated: Token | None, verb: Token, *rest: Any) -> Claim:
        subject, _, possible, condition = rest
        # "May not" forbids, as it does in speech.
        form = "must_not" if negated else str(mood)
        span = _span(mood).to(_span(verb))
        return Claim(form, span, self.name(verb), subject, condition, if_possible=bool(possible))

    def suspends(self, targets: tuple[Name, ...], condition: Term | None) -> Claim:
        return Claim("suspends", targets[0].span, condition=condition, targets=targets)

    def priority(self, higher: Term, lower: tuple[Name, ...]) -> Claim:
        if higher.form not in ("word", "card", "suit") or higher.span.text[0] in "♠♥♦♣":
            hint = Text("errors.no_verb_help", subject=higher.span.text)
            raise refusal("errors.no_verb", higher.span, hint)
        return Claim("priority", higher.span, higher.word, targets=lower)

    def drop(self, option: Token | None, targets: tuple[Name, ...]) -> tree.Drop:
        return tree.Drop(targets[0].span, targets, bool(option))

    def let(
        self, replace: Token | None, name: Name, title: Prose | None, value: Term, *prose: object
    ) -> tree.Let:
        return tree.Let(name, _prose(title, prose), value, bool(replace))

    def setting(self, replace: Token | None, name: Name, title: Prose | None, *items: Any) -> tree.Setting:
        low, high, default, varied = next(item for item in items if not isinstance(item, _Sentence))
        return tree.Setting(name, _prose(title, items), low, high, default, bool(varied), bool(replace))

    def question(self, name: Name, title: Prose | None, *items: object) -> tree.Question:
        return tree.Question(name, _prose(title, items), self.name(_only(Token, items)[0]))

    def declaration(
        self, name: Name, title: Prose | None, announced: tree.Announced | None, *prose: _Sentence
    ) -> tree.Declaration:
        return tree.Declaration(name, _prose(title, prose), announced)

    def announced(
        self,
        _of: Token | None,
        kind: Token | None,
        speaker: Token,
        relation: Token | None,
        phase: Name | None,
    ) -> tree.Announced:
        kind_name, relation_name = (self.name(one) if one else None for one in (kind, relation))
        return tree.Announced(kind_name, self.name(speaker), relation_name, phase)

    def promise(self, keyword: Token, name: Name, title: Prose | None, *items: object) -> tree.Promise:
        return tree.Promise(name, _prose(title, items), keyword == "always", _only(Term, items)[0])

    def waive(self, name: Name, *prose: _Sentence) -> tree.Waive:
        return tree.Waive(name, _prose(None, prose))

    def note(self, name: Name, title: Prose | None, question: Name | None, *prose: _Sentence) -> tree.Note:
        return tree.Note(name, _prose(title, prose), question)

    def example(self, title: Token, *items: object) -> tree.Example:
        choices = tuple(item for item in items if isinstance(item, tree.Use | tree.Set))
        return tree.Example(
            _span(title), _prose(Prose(_string(title)), items), choices, _only(tree.Case, items)
        )

    def case(self, *items: Any) -> tree.Case:
        *givens, table, _, expected = items
        cards = tuple(map(self.leaf, table or ()))
        return tree.Case(givens[0].name.span.to(expected.span), tuple(givens), cards, expected)

    def given(self, name: Token, values: tuple[Token, ...]) -> tree.Given:
        return tree.Given(self.name(name), tuple(map(self.leaf, values)))

    given_value = names

    def leaf(self, token: Token) -> Term:
        text = str(self.integer(None, token).value) if token.type == "INTEGER" else fold(token)
        return Term(token.type.lower(), _span(token), word=Name(text, _span(token)))

    def choice(self, keyword: Token, *parts: Term) -> Term:
        return _term("if", _span(keyword).to(parts[-1].span), *parts)

    def disjunction(self, *items: Any) -> Term:
        return _term(str(items[1]), items[0].span.to(items[-1].span), *items[::2])

    conjunction = infix = disjunction

    def prefix(self, operator: Token, operand: Term) -> Term:
        form = "not" if operator == "not" else "negate"
        return _term(form, _span(operator).to(operand.span), operand)

    def not_in(self, cards: Term, _not: Token, _in: Token, place: Term) -> Term:
        span = cards.span.to(place.span)
        return _term("not", span, _term("in", span, cards, place))

    def all_in(self, keyword: Token, cards: Term, _in: Token, place: Term) -> Term:
        return _term("all_in", _span(keyword).to(place.span), cards, place)

    def without(self, value: Term, rule: Name) -> Term:
        return _term("without", value.span.to(rule.span), value, word=rule)

    def applies(self, rule: Name, keyword: Token) -> Term:
        return _term("applies", rule.span.to(_span(keyword)), word=rule)

    def call(self, function: Token, *items: Any) -> Term:
        span = _span(function).to(_span(items[-1]))
        return _term("call", span, *items[:-1], word=self.name(function))

    def where(self, function: Token, over: Token, condition: Term, close: Token) -> Term:
        span = _span(function).to(_span(close))
        return _term("where", span, self.leaf(over), condition, word=self.name(function))

    def for_each(self, function: Token, value: Term, over: Token, close: Token) -> Term:
        return self.where(function, over, value, close)._replace(form="for")

    def list(self, *items: Any) -> Term:
        return _term("list", _span(items[0]).to(_span(items[-1])), *items[1:-1])

    def group(self, opening: Token, inner: Term, close: Token) -> Term:
        return _term("group", _span(opening).to(_span(close)), inner)
