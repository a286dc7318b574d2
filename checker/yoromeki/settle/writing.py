"""Writes pieces of the language."""

import re
from collections.abc import Iterable, Sequence

from yoromeki import cards
from yoromeki.check.fixes import unused_name
from yoromeki.diagnostics import printable
from yoromeki.messages import LANGUAGES, Speakable, Text
from yoromeki.model.definitions import Definition, Key, Model, Node, Rule
from yoromeki.model.vocabulary import ENUMS, NOBODY, Type
from yoromeki.rulebook.words import title_of
from yoromeki.spelling import without_comments

_MOST_IN_A_LINE = 3


def called(definition: Definition) -> Text:
    return Text("settle.quoted", title=title_of(definition))


def string(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", printable(" ".join(text.split()))) + '"'


def code(node: Node) -> str:
    """An expression as its author typed it, on one line."""
    return without_comments(node.span.text)


def operand(node: Node) -> str:
    text = code(node)
    return f"({text})" if " " in text else text


def when(conditions: Iterable[str]) -> str:
    """Many go one to a line."""
    parts = list(conditions)
    gap = "\n    " if len(parts) > _MOST_IN_A_LINE else " "
    return f"{gap}when {f'{gap}and '.join(parts)}" if parts else ""


def names(things: Iterable[Key | Definition]) -> str:
    return ", ".join(dict.fromkeys(one.name for one in things))


def literal(kind: Type, terms: Sequence[int]) -> str:
    first = terms[0]
    match kind:
        case Type.TRUTH:
            return "true" if first else "false"
        case Type.NUMBER:
            return str(first)
        case Type.SCORE:
            return str(terms[1]) if first else "none"
        case Type.CARDS:
            shown = cards.show_cards(first) or "none"
            return f"[{shown}]" if " " in shown else shown
        case Type.SUIT:
            return "none" if first == cards.NO_SUIT else cards.SUIT_SIGNS[first]
        case Type.CONTRACT if first != NOBODY:
            return f"contract(seat({first}), {terms[1]}, {literal(Type.SUIT, terms[2:])})"
    if first == NOBODY:
        return "redeal" if kind is Type.CONTRACT else "none"
    return ENUMS[kind](first).name.lower() if kind in ENUMS else f"seat({first})"


def statement(head: str, sentence: Speakable, *lines: str) -> str:
    sentences = (f"{language} {string(sentence.say(language))}" for language in LANGUAGES)
    return "\n  ".join((f"{head}:", *sentences, *filter(None, lines)))


def ruling(
    model: Model,
    name: str,
    title: Speakable,
    sentence: Speakable,
    claim: str,
    overrides: Sequence[Key | Definition] = (),
    yields_to: Sequence[Key | Definition] = (),
) -> str:
    unused = unused_name(model, name)
    number = unused.removeprefix(name).removeprefix("_")
    higher = f"overrides {names(overrides)}" if overrides else ""
    lower = f"yields to {names(yields_to)}" if yields_to else ""
    return statement(f"ruling {unused} {string(title.say('ja') + number)}", sentence, claim, higher, lower)


def priority(model: Model, higher: Rule, lower: Sequence[Rule], sentence: Speakable) -> str:
    title = Text("settle.title_first", rule=title_of(higher))
    return ruling(model, f"{higher.name}_first", title, sentence, f"{higher.name} overrides {names(lower)}")


def dropping(model: Model, rule: Rule) -> str:
    title, sentence = (
        Text("settle.title_without", rule=title_of(rule)),
        Text("settle.dropped", name=called(rule)),
    )
    return ruling(model, f"no_{rule.name}", title, sentence, f"drop {rule.name}")


def replacement(rule: Rule, claim: str, addition: Speakable) -> str:
    """The rule with another claim under its old condition. It keeps its rank."""
    title = f" {string(rule.prose.title)}" if rule.prose.title else ""
    condition = when([code(rule.claim.condition)] if rule.claim.condition else [])
    sentence = Text("settle.joined", first=rule.prose, second=addition)
    return statement(f"replace ruling {rule.name}{title}", sentence, claim + condition)
