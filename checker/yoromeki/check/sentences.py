"""Warns where a sentence names a card or a number that its rule does not involve, or no longer does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from yoromeki.check.findings import Caution
from yoromeki.check.involvement import Involvement
from yoromeki.check.mentions import mentions, plain
from yoromeki.diagnostics import InputError, Span
from yoromeki.flow.system import System
from yoromeki.messages import LANGUAGES, Series, Text
from yoromeki.model.choices import choose, with_needs
from yoromeki.model.definitions import Definition, Key, Model, Note, Option, Rule
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import Type
from yoromeki.reading import QUOTE, Reader, quoted_by
from yoromeki.reading.statements import Statements, roots_of

Told = Definition | Note
_QUOTED_NAME = re.compile("「[^「」]*」|“[^“”]*”|(?<!\\w)'[^']*'(?!\\w)")


class Proofreader:
    """Of the sentences of one rule set, under one choice of options."""

    def __init__(self, statements: Statements) -> None:
        self._statements, self._model = statements, statements.model

    @cached_property
    def _card_names(self) -> dict[str, Key]:
        """What the files call a single card, such as the trump jack. The longest come first."""
        statements, phrases = self._statements, Reader(self._statements.system).phrases("en")
        named = [
            one for key, one in statements.named.items() if key and self._model.types.get(key) is Type.CARDS
        ]
        single = [
            one
            for one in named
            if one.key.kind != "declaration" and phrases.is_single(statements.node_for(one.key))
        ]
        names = {
            plain(title_of(one).say(language)).lower(): one.key for one in single for language in LANGUAGES
        }
        return dict(sorted(names.items(), key=lambda pair: -len(pair[0])))

    @cached_property
    def _titles(self) -> set[str]:
        return {
            plain(title_of(one).say(language))
            for one in self._statements.named.values()
            for language in LANGUAGES
        }

    def involvement(self, one: Told) -> Involvement:
        return Involvement(self._statements, one)

    def strays(self, one: Told, language: str) -> list[str]:
        """The words of its sentence that name what it does not involve."""
        text = plain(QUOTE.sub("…", one.prose.only(language)))
        text = _QUOTED_NAME.sub(lambda match: "…" if match[0][1:-1] in self._titles else match[0], text)
        involvement, found = self.involvement(one), []
        for name, key in self._card_names.items() if text else ():
            pattern = re.compile(rf"(?<![a-z]){re.escape(name)}(?![a-z])", re.IGNORECASE)
            if match := pattern.search(text):
                text = pattern.sub("…", text)
                node = self._statements.node_for(key)
                found += [match[0]] * (
                    involvement.is_about_cards
                    and not involvement.reads(key)
                    and not involvement.has_all(node)
                )
        return [
            *dict.fromkeys([*found, *(one.words for one in mentions(text) if not involvement.covers(one))])
        ]


def told_in(statements: Statements) -> list[Told]:
    """Each statement that is in force and has a sentence."""
    model, on = statements.model, statements.system.choice.options
    others = (*model.settings.values(), *model.questions, *model.declarations, *model.promises)
    options = (one for key, one in model.options.items() if key in on)
    stated: tuple[Told, ...] = (
        *statements.rules,
        *statements.lets.values(),
        *others,
        *options,
        *statements.notes,
    )
    return [one for one in stated if one.prose.say("en") and (not one.option or one.option in on)]


def sentence_cautions(reader: Reader) -> Iterator[Caution]:
    system, model = reader.statements.system, reader.model
    if model.source.shipped:
        return
    choice = replace(system.choice, open=())

    @cache
    def proofreader(file: Model, option: Key | None, *, as_written: bool) -> Proofreader:
        base = choose(file) if as_written else choice
        chosen = with_needs(file, base, [option] if option else [])
        return Proofreader(Statements(System(system.loaded._replace(model=file), chosen)))

    with suppress(InputError):  # an option that is off may make a game that cannot be dealt
        here = proofreader(model, None, as_written=False)
        for one in _candidates(model, Statements(System(system.loaded, choice))):
            option = one.key if isinstance(one, Option) else one.option
            file = next(file for file in model.lineage if file.source is one.span.source)
            now = (
                here
                if not option or option in choice.options
                else proofreader(model, option, as_written=False)
            )
            for language in LANGUAGES:
                if not (strays := now.strays(one, language)):
                    yield from _unknown_quotes(model, one, language)
                    continue
                before = (
                    strays
                    if file is model
                    else proofreader(file, option, as_written=True).strays(one, language)
                )
                if outdated := [words for words in strays if words not in before]:
                    help = Text("warnings.outdated_help", name=one.name)
                    yield _caution("outdated_sentence", reader, one, language, outdated)._replace(
                        span=_cause(model, file, now, one), help=help
                    )
                    break
                if not file.source.shipped:
                    yield _caution("stray_sentence", reader, one, language, strays)
                    break
            else:
                yield from _retelling(reader, one)


def _retelling(reader: Reader, one: Told) -> Iterator[Caution]:
    """A `default` value is told only by the sentences of the rules that read it."""
    if not isinstance(one, Rule) or one.prose.is_default:
        return
    model = reader.model
    quoted = {quoted_by(model, one, name) for name in QUOTE.findall(one.prose.en + one.prose.ja)}
    read = (node.key for root in roots_of(one) for node in root.walk() if node.key not in quoted)
    lets = (reader.statements.lets.get(key) for key in read if key)
    for let in (let for let in lets if let and let.level > one.level and not let.span.source.shipped):
        if any(old.key is let.key and old.prose.is_default for old in model.lets if old is not let):
            message = Text("warnings.outdated_by_value", name=one.name, value=let.name)
            says = Text("warnings.sentence_says", words=reader.authors(one))
            help = Text("warnings.outdated_help", name=one.name)
            yield Caution("outdated_sentence", (one.name,), let.span, message, (says,), help)
            return


def _candidates(model: Model, statements: Statements) -> list[Told]:
    """The user's own, in force or not, and the inherited ones that his changes may have outdated."""
    files = [one for one in model.lineage if not one.source.shipped]
    own = {one.source for one in files}
    stated: tuple[Told, ...] = (*model.rules, *model.lets, *model.options.values(), *model.notes)
    resting = [one for one in stated if one.span.source in own and (one.option or isinstance(one, Option))]
    changes = any(
        one.replaces and one.span.source in own
        for one in (*model.rules, *model.lets, *model.settings.values())
    )
    told = [one for one in told_in(statements) if changes or one.span.source in own]
    found = dict.fromkeys([*told, *(one for one in resting if one.prose.say("en"))])
    return sorted(found, key=lambda one: (one.span.source.name, one.span.start))


def _cause(model: Model, file: Model, now: Proofreader, one: Told) -> Span:
    """The latest replacement or `set` that bears on the statement."""
    stated = (*model.rules, *model.lets, *model.settings.values(), *model.assignments)
    later = [
        other
        for other in stated
        if other.replaces and other.level >= len(file.lineage) and not other.span.source.shipped
    ]
    bearing = [other for other in later if now.involvement(one).reads(other.key)]
    sizing = [other for other in later if other.key.kind != "rule"]
    return next((other.span for other in (*bearing, *sizing, *later)), model.span)


def _caution(kind: str, reader: Reader, one: Told, language: str, strays: list[str]) -> Caution:
    things = Series(Text("reading.quoted", name=words) for words in strays)
    message = Text(
        f"warnings.{kind}", name=one.name, things=things, language=Text(f"warnings.language_{language}")
    )
    details = [Text("warnings.sentence_says", words=reader.authors(one).say(language))]
    if isinstance(one, Definition) and reader.reading(one).say(language):
        details.append(Text("warnings.sentence_does", words=reader.reading(one)))
    return Caution(kind, (one.name,), one.span, message, (*details,))


def _unknown_quotes(model: Model, one: Told, language: str) -> Iterator[Caution]:
    names = [name for name in QUOTE.findall(one.prose.only(language)) if name.isidentifier()]
    if unknown := [Text("reading.quoted", name=name) for name in names if not quoted_by(model, one, name)]:
        said = Text(f"warnings.language_{language}")
        message = Text("warnings.unknown_quote", name=one.name, things=Series(unknown), language=said)
        yield Caution("unknown_quote", (one.name,), one.span, message)
