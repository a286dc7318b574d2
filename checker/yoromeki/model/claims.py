"""Resolves what a rule claims, and what an example says of its position."""

from yoromeki import cards
from yoromeki.diagnostics import Span, refusal, suggestion
from yoromeki.messages import Text, quoted
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER, Case, Claim, Key, Node
from yoromeki.model.expressions import Checker, bare_name, described, expect, unknown_card
from yoromeki.model.names import Names, find
from yoromeki.model.vocabulary import GIVENS, NOBODY, QUESTIONS, VERBS, Type
from yoromeki.syntax import tree

_CARD_VERBS = ("play", "call", "discard")
_REPEATABLE = ("passed", "declared")
_ANSWERED_WITH_IS = [name for name, question in QUESTIONS.items() if question.type and name != "winner"]


def resolve_claim(claim: tree.Claim, names: Names, checker: Checker, types: dict[Key, Type]) -> Claim:
    condition = checker.check(claim.condition, Type.TRUTH) if claim.condition else None
    if claim.targets:
        targets = tuple(names.find("rule", target) for target in claim.targets)
        return Claim(claim.form, condition=condition, targets=targets)
    if claim.topic and claim.form != "answer":
        return _permission(claim, claim.topic, names, checker)._replace(condition=condition)
    question = _question(claim.topic, names) if claim.topic else WINNER
    assert claim.subject
    subject = checker.check(claim.subject, types[question])
    return Claim(claim.form, question, subject=subject, condition=condition)


def _question(name: tree.Name, names: Names) -> Key:
    if (key := find(names.spaces, "value", name.text)) and key.kind == "question":
        return key
    if name.text in _ANSWERED_WITH_IS:
        return GAME_QUESTIONS[name.text]
    own = [text for text, one in names.spaces["value"].items() if one.kind == "question"]
    help = suggestion(name.text, [*own, *_ANSWERED_WITH_IS])
    if key:
        help = Text("errors.value_as_question_help", name=name.text)
    elif name.text in QUESTIONS:
        help = Text("errors.own_claim_help")
    raise refusal("errors.unknown", name.span, help, kind=Text("words.question"), name=name.text)


def _permission(claim: tree.Claim, verb: tree.Name, names: Names, checker: Checker) -> Claim:
    if verb.text not in VERBS:
        help = suggestion(verb.text, VERBS) or Text("words.one_of", choices=quoted(VERBS, alternatives=True))
        raise refusal("errors.unknown_verb", verb.span, help, name=verb.text)
    if claim.if_possible and claim.form == "may":
        raise refusal("errors.may_if_possible", claim.span)
    result = Claim(claim.form, GAME_QUESTIONS[VERBS[verb.text]], verb.text, if_possible=claim.if_possible)
    if verb.text in _CARD_VERBS:
        if not claim.subject:
            raise refusal("errors.which_cards", claim.span, verb=verb.text)
        return result._replace(subject=checker.check(claim.subject, Type.CARDS))
    if claim.subject and verb.text == "declare":
        return result._replace(targets=(names.find("declaration", bare_name(claim.subject)),))
    if claim.subject:
        hint = Text("errors.takes_no_cards_help")
        raise refusal("errors.takes_no_cards", claim.subject.span, hint, verb=verb.text)
    return result


def resolve_case(case: tree.Case, names: Names, checker: Checker) -> Case:
    seen: list[int] = []
    table = tuple(_card(term, seen) for term in case.table)
    givens = tuple(
        (given.name.text, _given(given, names, checker, seen), given.name.span) for given in case.givens
    )
    said: dict[object, Span] = {}
    for name, value, span in givens:
        if said.setdefault((name, value) if name in _REPEATABLE else name, span) is not span:
            raise refusal("errors.said_twice", span, word=name)
    checker.in_example = True
    try:
        expected = checker.infer(case.expected)
    finally:
        checker.in_example = False
    if expected.type is Type.CARDS:
        winner = Node("question", Type.CARDS, expected.span, key=WINNER)
        expected = Node("==", Type.TRUTH, expected.span, (winner, expected))
    return Case(case.span, givens, table, expect(expected, Type.TRUTH))


def _card(term: tree.Term, seen: list[int]) -> int:
    word = bare_name(term)
    card = cards.parse_card(word.text, seen)
    if not card:
        raise unknown_card(word)
    if card in seen:
        raise refusal("errors.card_twice", term.span, card=cards.show_card(card))
    seen.append(card)
    return card


def _given(given: tree.Given, names: Names, checker: Checker, seen: list[int]) -> int | Key:
    name, value = given.name, given.values[0]
    key = None if name.text in GIVENS else find(names.spaces, "declaration", name.text)
    kind = checker.announced(key) if key else GIVENS.get(name.text)
    if key and kind in (Type.TRUTH, Type.CONTRACT):
        kind = None
    if kind is None:
        raise refusal("errors.unknown_given", name.span, suggestion(name.text, GIVENS), name=name.text)
    if not isinstance(kind, Type):
        return names.find(kind, bare_name(value))
    text = value.word.text if value.word else ""
    if kind is Type.CARDS and value.form in ("card", "word"):
        if (key or name.text in ("called", "card")) and len(given.values) > 1:
            raise refusal("errors.one_card", given.values[1].span, name=name.text)
        # The called card, the card being played and the kitty as dealt are also somewhere else.
        elsewhere = [] if key or name.text in ("called", "card", "kitty", "taken") else seen
        return sum(_card(term, elsewhere) for term in given.values)
    if kind is Type.SUIT and (suit := cards.parse_trump(text)) is not None:
        return suit
    if kind in (Type.NUMBER, Type.PLAYER) and value.form == "integer":
        return int(text)
    if value.form == "none" and kind in (Type.PLAYER, Type.CARDS):
        return NOBODY if kind is Type.PLAYER else 0
    wanted = Text("words.type_seat") if kind is Type.PLAYER else described(kind)
    raise refusal("errors.given_type", value.span, name=name.text, wanted=wanted)
