"""Each rule, value and note that belongs in the book, as an entry under its topic."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count

from yoromeki.cards import show_cards
from yoromeki.core.expr import TRUE
from yoromeki.core.program import Core
from yoromeki.core.scope import Scope
from yoromeki.diagnostics import Source
from yoromeki.generate.rulebook.blocks import Entry
from yoromeki.generate.rulebook.survey import WINNER, Survey
from yoromeki.generate.rulebook.tricks import is_basic
from yoromeki.generate.rulebook.words import Code, Link, Name
from yoromeki.model.definitions import Definition, Key, Let, Node, Note, Promise, Rule, Setting
from yoromeki.model.vocabulary import GAME_VALUES, QUESTIONS, Phase, Type
from yoromeki.syntax import tree
from yoromeki.syntax.parser import parse

# The topic of each question whose topic is not simply its group.
_TOPICS = {
    "call": "call",
    "discard": "exchange",
    "discards_count_for": "exchange",
    "play_over": "play",
    "side": "sides",
    "score": "score",
}
# Where a rule is read with another question's, it comes right after them.
_ORDER = [*QUESTIONS]
_ORDER.insert(_ORDER.index("suit_led"), _ORDER.pop(_ORDER.index("names_suit")))


def name_of(definition: Definition | Note) -> Name:
    return Name(definition.name, definition.prose.title)


def holding_values(core: Core) -> dict[Key, Let]:
    """The statement that gives each value at this table."""
    return {
        key: let
        for key, lets in core.model.values.items()
        for let, holds in core.setup.in_force(lets)
        if holds is TRUE
    }


class Outline:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._core, self._model = survey, survey.core, survey.core.model
        self._anchors: set[str] = set()
        self._lets = holding_values(self._core)
        self._first = {one.key: one for one in reversed((*self._model.rules, *self._model.lets))}
        self.rules = [rule for rule in survey.effective if not _is_nameless(rule)]
        self.rules += [rule for rule in survey.active if rule not in self.rules and self._is_read(rule)]
        self.of: dict[Definition | Note, Entry] = {rule: self.entry(rule) for rule in self.rules}
        self.topics: dict[str, list[Entry]] = {"deal": [*self._setup()]}
        self.topic_of: dict[Entry, str] = dict.fromkeys(self.topics["deal"], "deal")
        self.rules.sort(key=self._place)
        for rule in self.rules:
            self._file(self.of[rule], self._question_of(rule))
            self.of[rule].is_about_winning = rule.claim.question is WINNER
            self.of[rule].beaten_by = self._listed(survey.beating(rule))
            self.of[rule].suspended_by = self._listed(survey.suspending(rule))
        self._attach_terms()
        for note in self._model.notes:
            if self._core.setup.on(note.option) is TRUE:
                self.of[note] = self.entry(note)
                beside = (rule for rule in self.rules if note.option and rule.option is note.option)
                self._file(self.of[note], note.question or next(map(self._question_of, beside), None))

    def entry(self, one: Definition | Note) -> Entry:
        stem = "r-" + re.sub(r"[^a-z0-9_]+", "", one.name)
        anchors = (stem if index == 1 else f"{stem}-{index}" for index in count(1))
        anchor = next(anchor for anchor in anchors if anchor not in self._anchors)
        self._anchors.add(anchor)
        entry = Entry(Link(anchor, name_of(one)), _sentences(one))
        entry.mark = (
            "note" if isinstance(one, Note) else "ruling" if isinstance(one, Rule) and one.is_ruling else ""
        )
        if isinstance(one, Setting):
            entry.value = self._core.setup.setting(one.key).value
        elif isinstance(one, Let):
            entry.value = constant_of(self._core, one)
        return entry

    def link(self, rule: Rule) -> Link:
        return self.of[rule].link if rule in self.of else Link("", name_of(rule))

    def _listed(self, rules: Iterable[Rule]) -> list[Entry]:
        """From the strongest down."""
        return [
            self.of[one]
            for one in sorted(rules, key=lambda one: self._core.rank_of(one.key))
            if one in self.of
        ]

    def _setup(self) -> Iterator[Entry]:
        for name in GAME_VALUES:
            let = self._lets[self._model.game_value(name)]
            terms = [one for one in self._terms([let.value]) if one not in self.of]
            self.of |= {one: self.entry(one) for one in terms}
            # A value that only passes a setting on would say the same thing twice.
            if let.value.op == "value_of" and terms:
                self.of[let] = self.of[terms[0]]
            else:
                self.of[let] = self.entry(let)
                self.of[let].terms = [self.of[one] for one in terms]
            yield self.of[let]

    def _file(self, entry: Entry, question: Key | None) -> None:
        topic = _TOPICS.get(question.name, QUESTIONS[question.name].group) if question else "manners"
        phase = {"call": Phase.CALL, "exchange": Phase.EXCHANGE}.get(topic)
        if phase and phase not in self._core.state.shape.phases:
            topic = "result"
        self.topics.setdefault(topic, []).append(entry)
        self.topic_of[entry] = topic

    def _subject_of(self, rule: Rule) -> Rule:
        """A rule that acts on others stands where the first of them does."""
        seen = set()
        while not rule.claim.question and rule not in seen:
            seen.add(rule)
            targets = [self._model.versions[key][0] for key in rule.claim.targets]
            rule = next((one for one in targets if self._core.setup.on(one.key.option) is TRUE), targets[0])
        return rule

    def _question_of(self, rule: Rule) -> Key | None:
        """The game's question that the rule bears on."""
        question = self._subject_of(rule).claim.question
        if question and question.level >= 0:
            readers = [
                one
                for one in self.rules
                if question in self._keys_read(one) and one.claim.question is not question
            ]
            asked = self._core.loaded.analysis.first_asked.get(question)
            keys = [
                one.claim.question for one in readers if one.claim.question and one.claim.question.level < 0
            ]
            named = [key for key in keys if key is WINNER] or keys
            return (
                named[0]
                if named
                else next((key for key in self._model.answering if key.name == asked and key.level < 0), None)
            )
        return question

    def _place(self, rule: Rule) -> tuple[object, ...]:
        """By question, the basic rules first, and then as the author wrote them."""
        question, first = self._question_of(rule), self._first[rule.key]
        if rule.claim.form == "priority":
            first = self._first[rule.claim.targets[0]]
        order = _ORDER.index(question.name) if question else len(_ORDER)
        basic = (0, -self._core.rank_of(rule.key)) if is_basic(rule) else (1, 0)
        return order, basic, first.level, first.span.start, rule.claim.form == "priority", rule.name

    def _nodes(self, roots: Iterable[Node | None]) -> Iterator[Node]:
        """All that these expressions read, through the values that they name."""
        pending, seen = [root for root in roots if root][::-1], set()
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                yield node
                pending += node.args[::-1]
                pending += (
                    [self._lets[node.key].value] if node.op == "value" and node.key in self._lets else []
                )

    def _keys_read(self, rule: Rule) -> set[Key | None]:
        return {node.key for node in self._nodes((rule.claim.subject, rule.claim.condition))}

    def _is_read(self, rule: Rule) -> bool:
        """A rule that never decides is still needed where another asks whether it applies."""
        return (
            rule.claim.form != "drop"
            and self._survey.can("applies", rule)
            and any(rule.key in self._keys_read(one) for one in self._survey.effective)
        )

    def _terms(self, roots: Iterable[Node | None]) -> list[Definition]:
        known: dict[Key | None, Definition] = {**self._lets, **self._model.settings}  # type: ignore[dict-item]
        return list(dict.fromkeys(known[node.key] for node in self._nodes(roots) if node.key in known))

    def _attach_terms(self) -> None:
        """Each value goes with the rule that its author wrote next, among those that read it."""
        readers: dict[Definition, list[Rule]] = {}
        for rule in self.rules:
            for term in self._terms((rule.claim.subject, rule.claim.condition)):
                readers.setdefault(term, []).append(rule)
        for term, rules in readers.items():
            if term in self.of:
                continue
            written = _position(self._first.get(term.key, term))
            later = [rule for rule in rules if _position(self._first[rule.key]) > written]
            namesakes = [rule for rule in rules if rule.name == term.name]
            reader = (namesakes or sorted(later, key=lambda rule: _position(self._first[rule.key])) or rules)[
                0
            ]
            host, entry = self.of[reader], self.entry(term)
            if namesakes and term.prose.say("en"):
                host.sentences[:0] = entry.sentences
                entry = host
            else:
                host.terms.append(entry)
                self.topic_of[entry] = self.topic_of[host]
            self.of[term] = entry


def constant_of(core: Core, let: Let) -> object:
    """A number or a few cards, where the value is the same in every game."""
    if let.value.type not in (Type.NUMBER, Type.CARDS):
        return None
    with core.lowerer.demands.gathered():
        value = core.lowerer.one(let.value, Scope())
    if value.op != "const":
        return None
    return value.value if value.kind == "int" else show_cards(value.mask) if 0 < value.high <= 4 else None


def _position(definition: Definition) -> tuple[int, int]:
    return definition.level, definition.span.start


def _is_nameless(rule: Rule) -> bool:
    """A bare `drop` line is kept as a rule, but is no rule to a reader."""
    return rule.claim.form == "drop" and rule.name.startswith("drop ")


def _sentences(one: Definition | Note) -> list[object]:
    if one.prose.say("en"):
        return [one.prose]
    if isinstance(one, Rule):
        text = _claims(one.span.source)[one.span.start]
    elif isinstance(one, Let):
        text = f"{one.name} = {one.value.span.text}"
    elif isinstance(one, Promise):
        text = one.condition.span.text
    else:
        return []
    return [Code(" ".join(re.sub(r"[#＃].*", "", text).split()))]


@cache
def _claims(source: Source) -> dict[int, str]:
    """What each rule of a file says, as it was typed, by where its name starts."""
    statements = parse(source).statements
    members = [one for statement in statements for one in getattr(statement, "members", (statement,))]
    return {one.name.span.start: one.claim.span.text for one in members if isinstance(one, tree.Rule)}
