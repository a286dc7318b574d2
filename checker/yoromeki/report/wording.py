"""Puts positions, answers and troubles into a player's words."""

from collections.abc import Iterator, Sequence

from yoromeki.cards import SUIT_CARDS, SUIT_SIGNS, show_cards
from yoromeki.flow.moves import bid_words, saying_words, suit_words
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import WINNER, Assignment, Definition, Promise, Rule
from yoromeki.model.order import question_text
from yoromeki.model.vocabulary import ENUMS, NOBODY, PhaseName, Type
from yoromeki.reading import Reader
from yoromeki.report.observation import Words, observe
from yoromeki.report.page import Line
from yoromeki.runtime.troubles import Trouble


class Code(str):
    """Text of a rule file, in a message."""


class Named:
    """A rule as a player knows it. In Japanese its display name comes with it."""

    def __init__(self, definition: Definition, name: str | None = None) -> None:
        self.name, self._title = name or definition.name, definition.prose.title

    def say(self, language: str) -> str:
        return f"`{self.name}`（{self._title}）" if language == "ja" and self._title else f"`{self.name}`"


def value_words(kind: Type, terms: Sequence[int]) -> Words:
    first = terms[0]
    if kind is Type.CARDS and first and first == sum(whole := [one for one in SUIT_CARDS if one & first]):
        return " ".join(SUIT_SIGNS[SUIT_CARDS.index(one)] for one in whole)
    if kind is Type.CARDS:
        return show_cards(first) or Text("words.none")
    if kind is Type.SUIT:
        return suit_words(first)
    if kind is Type.TRUTH:
        return Text("words.yes" if first else "words.no")
    if kind is Type.NUMBER:
        return str(first)
    if kind is Type.SCORE:
        return str(terms[1]) if first else Text("words.none")
    if first == NOBODY:
        return Text("words.redeal" if kind is Type.CONTRACT else "words.none")
    if kind is Type.CONTRACT:
        return Text("position.contract", seat=first, bid=bid_words(terms[1], terms[2]))
    if kind in (Type.PHASE, Type.PHASES):
        names = {one.value: one.name.lower() for one in PhaseName}
        return ", ".join(names.get(term, "…") for term in terms if term != NOBODY)
    if kind in ENUMS:
        return Text(f"words.{ENUMS[kind](first).name.lower()}")
    return Text("position.seat", seat=first)


def headline(trouble: Trouble) -> Text:
    question, kind = trouble.ask.question, trouble.kind
    if question.kind == "promise":
        return Text(f"findings.{kind}")
    if not trouble.ask.says and kind == "conflict":
        return Text("findings.conflict_replacements", name=question.name)
    if question.is_built_in and (question.name == "winner" or kind == "stuck"):
        return Text(f"findings.{kind}_{question.name}")
    return Text(f"findings.{kind}", question=question_text(question))


def _moves_words(system: System, ask: LegalAsk, moves: Expr, position: Position) -> Words:
    s, value = system.state, position.of
    if moves.kind == "set":
        return show_cards(value(moves))
    if ask.declaration in s.said:
        announcement, _, _, saying = s.said[ask.declaration]
        key = (
            "silent"
            if not value(saying)
            else "declaring"
            if announcement.kind is Type.TRUTH
            else "declaring_value"
        )
        return Text(
            f"position.{key}", name=announcement.name, value=saying_words(announcement.kind, value(saying))
        )
    if ask.declaration:
        declares = value(s.declaring[ask.declaration])
        return Text("position.declaring" if declares else "position.silent", name=ask.declaration.name)
    if not value(s.offer):
        return Text("position.pass")
    bid = value(s.offer), value(s.offer_trump)
    return bid_words(*bid) if s.shape.has_bids else Text("position.volunteering")


def say_words(system: System, ask: Ask, say: Say, position: Position, about: Expr | None = None) -> Words:
    """What one rule says here. For legality, `about` narrows it to the moves in dispute."""
    rule, value = Named(say.rule), position.of
    if isinstance(ask, LegalAsk):
        allowed, forbidden = say.standing
        if about is not None and about.kind == "set":
            allowed, forbidden = x.intersection(allowed, about), x.intersection(forbidden, about)
        parts = [(key, moves) for key, moves in (("allows", allowed), ("forbids", forbidden)) if value(moves)]
        if not parts:
            return Text("position.forbids_some", rule=rule)
        said = {key: _moves_words(system, ask, moves, position) for key, moves in parts}
        return Text("position." + "_".join(said), rule=rule, **said)
    if ask.question is WINNER:
        form, named = say.rule.claim.form, value(say.answer[0])
        key = "position.all_win" if form == "wins" and named.bit_count() > 1 else f"position.{form}"
        return Text(key, rule=rule, cards=show_cards(named))
    answer = value_words(system.model.types[ask.question], [*map(value, say.answer)])
    return Text("position.answers", rule=rule, answer=answer)


def promise_words(system: System, promise: Promise) -> Words:
    return Text("position.promises", rule=Named(promise), sentence=Reader(system).sentence(promise))


def charges(system: System, trouble: Trouble) -> Iterator[tuple[Words, Definition]]:
    """Each rule that the trouble names, with its part in it."""
    ask, position = trouble.ask, trouble.position
    says = {say.rule: say for say in ask.says}
    about = None
    if isinstance(ask, LegalAsk) and trouble.kind == "conflict" and not position.of(ask.emptied):
        about = ask.disputed(*(say for rule, say in says.items() if rule in trouble.culprits))
    for one in trouble.culprits:
        if isinstance(one, Promise):
            yield promise_words(system, one), one
        elif one.replaces and ask.question is one.key:
            key = "position.sets" if isinstance(one, Assignment) else "position.replaces"
            yield Text(key, by=Named(one, label(one)), name=one.name), one
        elif isinstance(one, Rule) and one in says:
            yield say_words(system, ask, says[one], position, about), one
        else:
            suspends = isinstance(one, Rule) and one.claim.form == "suspends"
            yield Text("position.suspends" if suspends else "position.decides", rule=Named(one)), one
    for rule in trouble.context:
        yield Text("position.silent_rule" if rule in says else "position.leads_here", rule=Named(rule)), rule


def label(definition: Definition) -> str:
    """A replacement has its target's name, so beside a rival it goes by its option's."""
    return (definition.option or definition).name


def sentence(system: System, definition: Definition, indent: int) -> Line:
    return Line(Reader(system).sentence(definition), indent, "quiet")


def trouble_lines(system: System, troubles: list[Trouble]) -> Iterator[Line]:
    for index, trouble in enumerate(troubles):
        yield from [Line()] if index else []
        yield Line(headline(trouble), tone="bad")
        yield from (Line(words, 2) for words in observe(system, trouble.position).scene(trouble.ask))
        yield from (Line(words, 2, place=one.span) for words, one in charges(system, trouble))
