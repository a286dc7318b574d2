"""Writes pieces of the language."""

import re
from collections.abc import Iterable, Sequence

from yoromeki import cards
from yoromeki.check.fixes import unused_name
from yoromeki.diagnostics import Source, printable
from yoromeki.messages import LANGUAGES, Speakable, Text
from yoromeki.model.claims import resolve_claim
from yoromeki.model.definitions import Definition, Key, Node, Rule
from yoromeki.model.expressions import Checker
from yoromeki.model.names import Names
from yoromeki.model.titles import has_numbered_name, title_of
from yoromeki.model.vocabulary import ENUMS, NOBODY, Type
from yoromeki.reading import Reader, Said
from yoromeki.settle.draft import Draft
from yoromeki.spelling import without_comments
from yoromeki.syntax import tree
from yoromeki.syntax.parser import parse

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
    said = {language: sentence.say(language) for language in LANGUAGES}
    sentences = (f"{tag} {string(text)}" for tag, text in said.items() if not has_numbered_name(text, tag))
    return "\n  ".join((f"{head}:", *sentences, *filter(None, lines)))


def reading(draft: Draft, claim: str, lead_in: str = "") -> Speakable:
    """Of a claim that is about to be written. It holds whatever is switched on later."""
    model = draft.model
    (rule,) = parse(Source("", f'ruleset "" rule _: {claim}')).statements
    assert isinstance(rule, tree.Rule)
    names = Names(model.names, len(model.lineage))
    checker = Checker(names, lambda key, _: model.types[key], model.types.get)
    resolved = resolve_claim(rule.claim, names, checker, dict(model.types))
    if resolved.form == "priority" and rule.claim.topic:
        resolved = resolved._replace(targets=(names.find("rule", rule.claim.topic), *resolved.targets))
    return Reader(draft.system, with_values=False).claim(resolved, lead_in)


def ruling(
    draft: Draft,
    name: str,
    title: Speakable,
    claim: str,
    overrides: Sequence[Key | Definition] = (),
    yields_to: Sequence[Key | Definition] = (),
    sentence: Speakable | None = None,
) -> str:
    """Without a sentence, it gets the reading of its claim."""
    unused, sentence = unused_name(draft.model, name), sentence or reading(draft, claim)
    number = unused.removeprefix(name).removeprefix("_")
    higher = f"overrides {names(overrides)}" if overrides else ""
    lower = f"yields to {names(yields_to)}" if yields_to else ""
    shown = "" if has_numbered_name(title.say("ja"), "ja") else f" {string(title.say('ja') + number)}"
    return statement(f"ruling {unused}{shown}", sentence, claim, higher, lower)


def priority(draft: Draft, higher: Rule, lower: Sequence[Rule]) -> str:
    title = Text("settle.title_first", rule=title_of(higher))
    return ruling(draft, f"{higher.name}_first", title, f"{higher.name} overrides {names(lower)}")


def dropping(draft: Draft, rule: Rule) -> str:
    return ruling(
        draft, f"no_{rule.name}", Text("settle.title_without", rule=title_of(rule)), f"drop {rule.name}"
    )


def replacement(draft: Draft, rule: Rule, claim: str, addition: Speakable) -> str:
    """The rule with another claim under its old condition. It keeps its rank and its display name."""
    claim += when([code(rule.claim.condition)] if rule.claim.condition else [])

    def sentence(language: str) -> str:
        authors = rule.prose.only(language)
        return (
            Text("settle.joined", first=authors, second=addition) if authors else reading(draft, claim)
        ).say(language)

    return statement(f"replace ruling {rule.name}", Said(sentence), claim)
