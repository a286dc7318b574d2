"""What a rule says, for a player: its author's sentence, and a reading that is worked out from the rule."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from yoromeki.cards import NO_SUIT, show_cards
from yoromeki.flow.system import System
from yoromeki.ir.expr import FALSE
from yoromeki.limits import deep
from yoromeki.model.choices import with_needs
from yoromeki.model.definitions import Claim, Definition, Key, Model, Node, Note, Option, Rule
from yoromeki.model.names import find
from yoromeki.model.outline import parts_of, speaking_for
from yoromeki.model.vocabulary import Type
from yoromeki.reading.claims import Claims
from yoromeki.reading.meanings import View
from yoromeki.reading.phrases import Phrases
from yoromeki.reading.speech import Speech
from yoromeki.reading.statements import Statements
from yoromeki.spelling import fold

QUOTE = re.compile(r"[{｛]\s*(\w+)\s*[}｝]")
_MOST_PARTS = 3  # of an option, that stand in for its sentence


class Said(NamedTuple):
    """Words whose language is chosen later."""

    words: Callable[[str], str]

    def say(self, language: str) -> str:
        with deep():
            return self.words(language)


def quoted_by(model: Model, one: Definition | Note | Model, name: str) -> Key | None:
    """The value or setting that `{name}` means in that statement's file. Any other braces are just text."""
    names = next((file.names for file in model.lineage if file.source is one.span.source), model.names)
    found = (find(names, space, fold(name)) for space in ("value", "setting"))
    return max(
        (key for key in found if key and key.kind != "shared title"), key=lambda key: key.level, default=None
    )


class Reader:
    def __init__(self, system: System, *, with_values: bool = True) -> None:
        """A reading without values stays true whatever options and settings are chosen later."""
        self.statements, self.model = Statements(system), system.model
        self.phrases = cache(
            lambda language: Phrases(self.statements, Speech(language), with_values=with_values)
        )

    def reading(self, one: Definition) -> Said:
        return Said(lambda language: Claims(self.phrases(language)).statement(one))

    def claim(self, claim: Claim, lead_in: str = "") -> Said:
        return Said(lambda language: Claims(self.phrases(language)).claim(claim, lead_in))

    def noun(self, node: Node, seat: int | None = None) -> Said:
        def words(language: str) -> str:
            who = "" if seat is None else Speech(language)("nth_player", number=seat + 1)
            return self.phrases(language).noun(node, View(who))

        return Said(words)

    def clause(self, node: Node) -> Said:
        return Said(lambda language: self.phrases(language).clause(node, View()))

    def ranked_reading(self, one: Definition) -> Said:
        """With the priorities that are written in it."""

        def words(language: str) -> str:
            claims, say = Claims(self.phrases(language)), Speech(language)
            ranks = [say(key, rules=claims.names(keys)) for key, keys in self._ranks(one) if keys]
            return say("gap").join([claims.statement(one), *ranks])

        return Said(words)

    def _ranks(self, one: Definition) -> Iterator[tuple[str, tuple[Key, ...]]]:
        links = [link for link in self.model.priorities if link.span.source is one.span.source]
        if isinstance(one, Rule) and one.claim.question:
            yield "comes_before", tuple(dict.fromkeys(link.lower for link in links if link.higher is one.key))
            yield "gives_way", tuple(dict.fromkeys(link.higher for link in links if link.lower is one.key))

    def sentence(self, one: Definition | Note) -> Said:
        """The author's in the reader's language, or else the reading. Mere prose has none to stand in."""

        def words(language: str) -> str:
            if said := self.authors(one).say(language):
                return said
            if isinstance(one, Option):
                return self._of_option(one, language)
            reading = self.reading(one).say(language) if isinstance(one, Definition) else ""
            if not reading:
                return self._filled(one.prose.say(language), one, language)
            return Speech(language)("gap").join(filter(None, (self._of_its_option(one, language), reading)))

        return Said(words)

    def beside(self, one: Definition) -> Said:
        """The reading, unless the sentence is that already."""

        def words(language: str) -> str:
            reading = self.reading(one).say(language)
            return "" if reading in self.sentence(one).say(language) else reading

        return Said(words)

    def authors(self, one: Definition | Note | Model) -> Said:
        """With the values that it quotes. It is empty in a language that the author did not write."""
        return Said(lambda language: self._filled(one.prose.only(language), one, language))

    def _of_its_option(self, one: Definition | Note, language: str) -> str:
        """What the author said of an option goes before the reading of its first part."""
        if not one.option or one is not parts_of(self.model, one.option)[0]:
            return ""
        return self.authors(self.model.options[one.option]).say(language)

    def _of_option(self, option: Option, language: str) -> str:
        if said := self.authors(speaking_for(self.model, option)).say(language):
            return said
        parts = (self.sentence(part).say(language) for part in parts_of(self.model, option.key)[:_MOST_PARTS])
        return Speech(language)("gap").join(filter(None, parts)) or option.prose.say(language)

    def _filled(
        self, text: str, one: Definition | Note | Model, language: str, *, deeper: bool = True
    ) -> str:
        def filling(match: re.Match[str]) -> str:
            key = quoted_by(self.model, one, match[1])
            return self._under(one)._quote(key, language, deeper=deeper) if key else match[0]

        filled = QUOTE.sub(filling, text)
        return text if filled == text else re.sub(" +", " ", filled).strip()

    def _under(self, one: Definition | Note | Model) -> "Reader":
        """A list tells of an option that is off as it would be if it were on."""
        option, system = None if isinstance(one, Model) else one.option, self.statements.system
        if isinstance(one, Definition):
            option = one.key if isinstance(one, Option) else option or one.key.option
        if system.setup.on(option) is not FALSE or not option:
            return self
        return Reader(System(system.loaded, with_needs(self.model, system.choice, [option])))

    def _quote(self, key: Key, language: str, *, deeper: bool) -> str:
        node, phrases = self.statements.node_for(key), self.phrases(language)
        value = self.statements.fixed(node)
        if node.type is Type.TRUTH:
            named = self.statements.named[key]
            is_told = value != 0 and deeper
            return self._filled(named.prose.only(language), named, language, deeper=False) if is_told else ""
        if value is None:
            return phrases.noun(node, View())
        is_few = node.type is Type.CARDS and 0 < value.bit_count() < NO_SUIT
        return show_cards(value) if is_few else phrases.constant(node.type, value)
