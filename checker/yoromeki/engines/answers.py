"""A question as its rules from the top down. The first to speak decides, since proved rules never clash."""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol

from yoromeki.cards import NO_SUIT
from yoromeki.engines.functions import Functions, Label
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say, Terms, WinnerAsk, join
from yoromeki.ir.expr import EMPTY, FALSE, TRUE, Expr
from yoromeki.lowering.resolution import Resolver
from yoromeki.lowering.scope import Reader, Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Node, Rule
from yoromeki.model.order import from_the_top
from yoromeki.model.vocabulary import QUESTIONS, TOTALS, Type

_SUIT_LED = GAME_QUESTIONS["suit_led"]
_OF_THE_RESULT = (GAME_QUESTIONS["outcome"], GAME_QUESTIONS["score"])
_ABOUT_TRICKS = ("wins", "cannot_win")
_SHORT_ANSWER = 3  # words. It stands in the question, beside the call of its condition.
_NAMES = {"play": "legal_cards", "call": "legal_calls", "discard": "legal_discards", "bid": "bid_allowed"}


class Outlining(Reader, Protocol):
    within: list[Label]
    labels: dict[Expr, Label]
    functions: Functions

    def outlined(self, label: Label, scope: Scope, lower: Callable[[Scope], Terms]) -> Terms: ...


def otherwise(preferred: Expr, other: Expr) -> Expr:
    return preferred if other is EMPTY else x.if_(x.some(preferred), preferred, other)


def _cards_first(named: Expr) -> Expr:
    """A rule's card is seldom in the trick, so that is looked at before a condition that calls others."""
    if named.op != "if" or named.args[2] is not EMPTY:
        return named
    condition, cards = named.args[:2]
    calling = [
        any(one.op == "call" and x.variables(one) for one in x.walk([part])) for part in (condition, cards)
    ]
    return x.if_(x.and_(x.some(cards), condition), cards, EMPTY) if calling == [True, False] else named


class Answers(Resolver):
    def __init__(self, outliner: Outlining) -> None:
        super().__init__(outliner)
        self._outliner = outliner

    @cached_property
    def _ranks(self) -> dict[Key, int]:
        return {key: rank for rank, key in enumerate(from_the_top(self._model))}

    def _of_rule(self, rule: Rule, kind: Type, scope: Scope, lower: Callable[[Scope], Expr]) -> Expr:
        label = Label(f"rule_{rule.name}", kind, rule)
        return self._outliner.outlined(label, scope._replace(pool=None), lambda one: (lower(one),))[0]

    def in_play(self, rule: Rule, scope: Scope) -> Expr:
        plainly = super().in_play
        if rule.claim.subject and rule.claim.form != "answer":  # its function gives its cards
            return plainly(rule, scope)
        return self._of_rule(rule, Type.TRUTH, scope, lambda one: plainly(rule, one))

    def named(self, rule: Rule, scope: Scope, among: Callable[[], Expr]) -> Expr:
        plainly, verb = super().named, rule.claim.verb
        if rule.claim.form in _ABOUT_TRICKS:
            return plainly(rule, scope, among)
        return self._of_rule(
            rule, Type.CARDS, scope, lambda one: plainly(rule, one, lambda: self.cards_to(verb, one))
        )

    def in_trick(self, rule: Rule, scope: Scope) -> Expr:
        plainly = super().in_trick
        return self._of_rule(rule, Type.CARDS, scope, lambda one: _cards_first(plainly(rule, one)))

    def answer_of(self, rule: Rule, scope: Scope) -> Terms:
        plainly, subject = super().answer_of, rule.claim.subject
        assert subject and rule.claim.question
        ending = "" if self.in_play(rule, scope) is TRUE else "_answer"
        if len([*subject.walk()]) <= (_SHORT_ANSWER if ending else 1):
            return plainly(rule, scope)
        label = Label(
            f"rule_{rule.name}{ending}", self._model.types[rule.claim.question], rule, is_answer=True
        )
        return self._outliner.outlined(label, scope, lambda one: plainly(rule, one))

    def read(self, question: Key, scope: Scope) -> Terms:
        plainly = super().read
        if question is not _SUIT_LED:
            return plainly(question, scope)
        label = Label(question.name, Type.SUIT, question=question)
        scope = scope._replace(player=None, pool=None)
        return self._outliner.outlined(label, scope, self._suit_led)

    def _suit_led(self, scope: Scope) -> Terms:
        (suit,) = self._from_the_top(super().ask(_SUIT_LED, scope))
        return (x.if_(x.is_(self.lowerer.state.position, 0), x.number(NO_SUIT), suit),)

    def ask(self, question: Key, scope: Scope, declaration: Key | None = None) -> Ask:
        plainly = super().ask
        if question in _OF_THE_RESULT and not self._outliner.within and not scope.value_of("points"):
            # Counted once, and handed to each rule.
            totals = (Node(name, Type.NUMBER, self._model.span) for name in TOTALS)
            scope = scope.giving(**{one.op: self.lowerer.one(one, scope) for one in totals})
        ask = plainly(question, scope, declaration)
        name = _NAMES.get(question.name, question.name) if question.is_built_in else question.name
        kind = self._model.types.get(question, Type.CARDS if ask.answer[0].kind == "set" else Type.TRUTH)
        label = Label(f"may_declare_{declaration.name}" if declaration else name, kind, question=question)
        ask.answer = self._outliner.outlined(
            label,
            scope._replace(pool=None),
            lambda one: self._from_the_top(plainly(question, one, declaration)),
        )
        return ask

    def _from_the_top(self, ask: Ask) -> Terms:
        rising = sorted(ask.says, key=lambda say: -self._ranks[say.rule.key])
        if isinstance(ask, LegalAsk):
            return (self._cards(rising) if ask.moves.kind == "set" else self._allowed(ask, rising),)
        if isinstance(ask, WinnerAsk):
            winner = EMPTY
            for say in (say for say in rising if say.rule.claim.form == "wins"):
                winner = otherwise(say.answer[0], winner)
            return (winner,)
        question = ask.question
        is_optional = question.is_built_in and QUESTIONS[question.name].is_optional
        answer = self._silence(question) if is_optional or not rising else rising[0].answer
        for say in rising:
            answer = tuple(x.if_(say.applies, *pair) for pair in zip(say.answer, answer, strict=True))
        return answer

    def _cards(self, rising: list[Say]) -> Expr:
        firm, legal = [say for say in rising if not say.rule.claim.if_possible], EMPTY
        for say in firm:
            form, (allowed, forbidden) = say.rule.claim.form, say.answer
            legal = (
                otherwise(allowed, legal) if form == "must" else x.minus(x.union(allowed, legal), forbidden)
            )
        displaced = self.displacing([(say.rule, join(EMPTY, *say.answer)) for say in firm], EMPTY)
        for say in (say for say in reversed(rising) if say.rule.claim.if_possible):
            self._outliner.labels.setdefault(legal, Label(f"legal_but_for_{say.rule.name}", Type.CARDS))
            legal = otherwise(x.minus(legal, x.minus(say.answer[1], displaced(say.rule.key))), legal)
        return legal

    def _allowed(self, ask: LegalAsk, rising: list[Say]) -> Expr:
        """For a bid or a declaration: once for keeping silent, and once for speaking."""
        s, key = self.lowerer.state, ask.declaration
        if any(say.rule.claim.if_possible for say in rising):
            return ask.answer[0]
        code = s.said[key].saying if key in s.said else s.offer
        deciding = s.declaring[key] if key in s.declaring else x.is_(code, 0)
        is_silent = x.not_(deciding) if key in s.declaring else deciding
        legal = is_silent if key else FALSE
        for say in rising:
            legal = x.and_(x.or_(say.answer[0], legal), x.not_(say.answer[1]))
        return x.if_(deciding, *(x.Substitution({deciding: truth}).apply(legal) for truth in (TRUE, FALSE)))
