"""Joins the sentences of a chapter's rules into paragraphs.

A rule that its file marks `default` is left to the appendix. The game's own rules make one paragraph, and
each option, or rule of a later file, another under its name.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from yoromeki.messages import Series, spoken
from yoromeki.model.definitions import WINNER, Announcement, Definition, Key, Let, Note, Rule, Setting
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import GAME_VALUES, Type
from yoromeki.reading import QUOTE, Said, quoted_by
from yoromeki.reading.speech import lower_first
from yoromeki.reading.statements import roots_of
from yoromeki.rulebook.blocks import Block, Items, Paragraph
from yoromeki.rulebook.house import House
from yoromeki.rulebook.outline import shown_value
from yoromeki.rulebook.words import Link, Sentences, Strong, said

Told = Rule | Note
_SHORT = 2  # rules that are too few for a paragraph of their own


def _runs(rules: Sequence[Rule]) -> list[list[Rule]]:
    """A paragraph that is long enough ends where the question changes, unless little would be left."""
    runs: list[list[Rule]] = [[]]
    for place, rule in enumerate(rules):
        if (
            len(runs[-1]) > _SHORT < len(rules) - place
            and rule.claim.question is not runs[-1][-1].claim.question
        ):
            runs.append([])
        runs[-1].append(rule)
    return runs


def _is_silent(one: Told) -> bool:
    """Without a sentence, a rule that only says that nothing happens goes without saying too."""
    if isinstance(one, Note) or one.prose.is_default or one.prose.say("en") or one.claim.condition:
        return one.prose.is_default
    claim = one.claim
    is_no = (
        claim.subject
        and claim.subject.op == "constant"
        and claim.subject.type is Type.TRUTH
        and not claim.subject.value
    )
    return bool(is_no) or (claim.verb == "declare" and claim.form == "must_not" and not claim.targets)


class Telling:
    def __init__(self, house: House) -> None:
        self._outline, self._survey, self._reader = house.outline, house.survey, house.survey.reader
        self._model, self._statements = house.system.model, house.survey.statements
        self._explained: set[Definition] = set()

    def told(self, topic: str) -> list[Told]:
        placed = (one for one, place in self._outline.placed.items() if place == topic)
        return [one for one in placed if not _is_silent(one) and not self._is_a_definition(one)]

    def _is_a_definition(self, one: Told) -> bool:
        """A rule for one of the file's own questions is told where a rule reads the answer."""
        question = one.claim.question if isinstance(one, Rule) else None
        return bool(question and not question.is_built_in)

    def _owner(self, one: Told) -> Definition | None:
        """The option or rule under whose name it is told. A ruling goes with the option that it settles."""
        if one.option:
            return self._model.options[one.option]
        if isinstance(one, Note) or not (one.key.level or one.is_ruling):
            return None
        if not one.is_ruling:
            return one
        keys = [node.key for node in self._statements.nodes(one) if node.op in ("using", "applies")]
        keys += one.claim.targets
        options = (key if key.kind == "option" else key.option for key in keys if key)
        return next(
            (self._model.options[key] for key in options if key in self._survey.system.choice.options), None
        )

    def terms(self, one: Definition) -> Iterator[object]:
        """What has to be said before its sentence can be understood."""
        return (
            words
            for term in sorted(self._statements.named_by(one), key=_as_written)
            for words in self._term(term, one)
        )

    def _term(self, term: Definition, user: Definition) -> Iterator[object]:
        if term in self._explained or isinstance(term, Announcement):
            return
        self._explained.add(term)
        if isinstance(term, Setting):
            yield from self._setting(term)
        elif term.key.kind == "question":
            answers = (rule for rule in self._outline.rules if rule.claim.question is term.key)
            yield from map(self._reader.sentence, answers)
        elif isinstance(term, Let) and term.name not in GAME_VALUES:
            yield self._definition(term, user)

    def _definition(self, term: Let, user: Definition) -> Said:
        """With no sentence worth saying, it is told only if it is replaced or a reading names it."""

        def words(language: str) -> str:
            is_needed = term.prose.say("en") and not term.prose.is_default
            reading = "" if user.prose.only(language) else self._reader.reading(user).say(language)
            is_named = title_of(term).say(language).lower() in reading.lower()
            is_plain = shown_value(self._statements, term.key) is not None and term.value.type is Type.NUMBER
            is_changed = term.replaces and not term.prose.is_default and term.key not in self._quoted
            is_told = is_needed or is_changed or (is_named and not is_plain)
            return self._reader.sentence(term).say(language) if is_told else ""

        return Said(words)

    @cached_property
    def _quoted(self) -> set[Key | None]:
        """The settings and values whose numbers some sentence gives."""
        stated = (*self._outline.rules, *self._statements.lets.values())
        keys = {
            quoted_by(self._model, one, name)
            for one in stated
            for name in QUOTE.findall(one.prose.en + one.prose.ja)
        }
        lets = [
            self._statements.lets[key]
            for key in self._statements.lets
            if key in keys or key.name in GAME_VALUES
        ]
        return keys | {node.key for let in lets for node in self._statements.nodes(let)}

    def _setting(self, setting: Setting) -> Iterator[object]:
        if setting.key not in self._quoted:
            yield said("setting_is", name=title_of(setting), value=shown_value(self._statements, setting.key))

    def _overridden(self, rule: Rule, among: Sequence[Told]) -> list[Rule]:
        """Those that a reader would otherwise take to hold as well. A limit on a `may` needs no word."""
        claim, ranked = (
            rule.claim,
            [one.claim.targets for one in among if isinstance(one, Rule) and one.claim.form == "priority"],
        )
        if claim.question is WINNER or any(node.op == "without" for node in self._statements.nodes(rule)):
            return []
        beaten = (one for one in among if isinstance(one, Rule) and rule in self._survey.beating(one))
        return [
            one
            for one in beaten
            if not (one.claim.form == "may" and (claim.form == "must_not" or not self._owner(one)))
            if not any(keys[0] is rule.key and one.key in keys for keys in ranked)
        ]

    def _sentences(self, some: Iterable[Told], among: Sequence[Told], named: set[Rule]) -> Iterator[object]:
        for one in some:
            sentence: object = self._reader.sentence(one)
            if isinstance(one, Note):
                yield sentence
                continue
            yield from self.terms(one)
            lower = self._overridden(one, among)
            if self._is_an_aside(one, lower):
                before = (other for other in among[: among.index(one)] if isinstance(other, Rule))
                asides = [
                    other for other in before if self._is_an_aside(other, self._overridden(other, among))
                ]
                is_second = any(one in self._survey.beating(other) for other in asides)
                is_another = among[among.index(one) - 1] in asides
                yield _led_in("even_then" if is_second else "also" if is_another else "however", sentence)
                continue
            yield (
                said("run_in", name=Strong(self._outline.link(one)), words=sentence)
                if one in named
                else sentence
            )
            if lower:
                yield said(
                    "comes_before",
                    rules=Series(said("in_a_sentence", rule=self._outline.link(other)) for other in lower),
                )

    def _is_an_aside(self, rule: Rule, lower: Sequence[Rule]) -> bool:
        """An exception among the game's own rules, told in the same paragraph as what it excepts."""
        return bool(lower) and not any(map(self._owner, (rule, *lower)))

    def paragraphs(
        self, topic: str, opening: Sequence[object] = (), skipping: Iterable[Told] = ()
    ) -> list[Block]:
        among = self.told(topic)
        groups: dict[Definition | None, list[Told]] = {None: []}
        for one in (one for one in among if one not in {*skipping}):
            groups.setdefault(self._owner(one), []).append(one)
        lower = {one: self._overridden(one, among) for one in among if isinstance(one, Rule)}
        named = {one for rule, some in lower.items() if not self._is_an_aside(rule, some) for one in some}
        customs = [one for one in groups[None] if isinstance(one, Note)]
        rules = [one for one in groups.pop(None) if isinstance(one, Rule)]
        rules.sort(key=self._is_about_jokers)
        first = [*opening, *map(self._reader.sentence, customs)]
        is_apart = bool(opening) and len(rules) > _SHORT
        parts = [first] * is_apart
        parts += ([*self._with_choices(run, among, named)] for run in _runs(rules))
        parts[0][:0] = [] if is_apart else first
        parts[-1] += self._of_the_silent(topic)
        blocks: list[Block] = [Paragraph(Sentences(part)) for part in parts if part]
        for owner, some in groups.items():
            assert owner
            apart = {one for one in named if one.prose.title != owner.prose.title}
            name = Strong(Link(self._outline.of[some[0]].link.anchor, title_of(owner)))
            blocks.append(
                Paragraph(said("run_in", name=name, words=Sentences(self._with_choices(some, among, apart))))
            )
        return blocks

    def _with_choices(
        self, some: Sequence[Told], among: Sequence[Told], named: set[Rule]
    ) -> Iterator[object]:
        """A choice outside card play is brought in by its own sentence, if it has one."""
        for one in some:
            choice = self._model.announced_by(one.claim) if isinstance(one, Rule) else None
            if (
                choice
                and choice not in self._explained
                and (choice.prose.say("en") or not one.prose.say("en"))
            ):
                self._explained.add(choice)
                yield self._reader.sentence(choice)
            if not (choice and one in self._echoes):
                yield from self._sentences([one], among, named)

    @cached_property
    def _echoes(self) -> set[Rule]:
        """Rules that allow a choice outright, and so only repeat its sentence."""
        choices = ((rule, self._model.announced_by(rule.claim)) for rule in self._outline.rules)
        return {
            rule
            for rule, one in choices
            if one and one.prose.say("en") and rule.claim.form == "may" and not rule.claim.condition
        }

    def _of_the_silent(self, topic: str) -> Iterator[object]:
        """A rule that goes without saying may read a value that does not."""
        for one, place in self._outline.placed.items():
            if place == topic and isinstance(one, Rule) and _is_silent(one) and one.claim.question:
                yield from self.terms(one)

    def _is_about_jokers(self, one: Told) -> bool:
        condition = one.claim.condition if isinstance(one, Rule) else None
        return bool(
            condition
            and isinstance(one, Rule)
            and one.is_ruling
            and any(node.op == "jokers" for node in condition.walk())
        )

    def strength(self, opening: Sequence[object], short: Iterable[Rule] = ()) -> Iterator[Block]:
        """The rules for winning from the strongest down, and then what else bears on a trick."""
        placed = [
            one for one, topic in self._outline.placed.items() if topic == "trick" and isinstance(one, Rule)
        ]
        winning = [one for one in placed if one.claim.form == "wins"]
        # The names of the winning cards are given here, even if an earlier chapter has needed them.
        subjects = (node.key for one in winning for node in self._statements.nodes(roots_of(one)[0]))
        keys = {key for key in subjects if key and key.kind != "setting"}
        self._explained -= {self._statements.named[key] for key in keys if key in self._statements.named}
        users = {term: one for one in winning for term in self._statements.named_by(one) if not term.option}
        in_order = sorted(users, key=_as_written)
        names = [words for term in in_order for words in self._term(term, users[term])]
        yield from [Paragraph(Sentences(names))] * bool(names)
        yield Paragraph(Sentences(opening))
        items = (
            (
                self._outline.link(one),
                said("told_above")
                if one in short
                else Sentences([*self.terms(one), self._reader.sentence(one), *self._unsettled(one)]),
            )
            for one in winning
        )
        yield Items([*items], numbered=True)
        ranking = [one for one in placed if one.claim.form == "priority" and self._is_about_winning(one)]
        yield from self.paragraphs("trick", skipping=[*winning, *ranking, *short])

    def _is_about_winning(self, priority: Rule) -> bool:
        return self._model.versions[priority.claim.targets[0]][0].claim.question is WINNER

    def _unsettled(self, rule: Rule) -> Iterator[object]:
        if rivals := self._survey.clashing(rule):
            yield said(
                "not_settled",
                rules=Series(said("in_a_sentence", rule=self._outline.link(one)) for one in rivals),
            )


def _as_written(term: Definition) -> tuple[int, int]:
    return term.key.level, term.span.start


def _led_in(key: str, sentence: object) -> Said:
    return Said(lambda language: said(key, words=lower_first(spoken(sentence, language))).say(language))
