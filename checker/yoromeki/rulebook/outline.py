"""Each rule, value and note that belongs in the book, as an entry under its topic."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, takewhile

from yoromeki.cards import NO_SUIT, show_cards
from yoromeki.ir.expr import TRUE
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER, Announcement, Definition, Key, Let, Note, Rule
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import GAME_VALUES, QUESTIONS, Type
from yoromeki.reading.statements import Statements
from yoromeki.rulebook.blocks import Entry
from yoromeki.rulebook.survey import Survey
from yoromeki.rulebook.words import Link

# The topic of each question whose topic is not simply its group.
_QUESTION_TOPICS = {"play_over": "play", "side": "aim", "score": "score", "worth": "cards"}
_QUESTION_TOPICS |= dict.fromkeys(("call", "skipped", "partner", "partner_known"), "call")
_QUESTION_ORDER: dict[str, float] = {name: place for place, name in enumerate(QUESTIONS)}
# A suit is named before it is led.
_QUESTION_ORDER["names_suit"] = _QUESTION_ORDER["suit_led"] - 0.5


def _topic_of(question: str) -> str:
    return _QUESTION_TOPICS.get(question, QUESTIONS[question].group)


class Outline:
    """`topics` is in the order of play, and `of` gives the entry in which each statement is told."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._statements, self._system = survey, survey.statements, survey.system
        model = self._system.model
        self._anchors: Counter[str] = Counter()
        self._declared = {one.key: one for one in reversed((*model.rules, *model.lets))}
        self.of: dict[Definition | Note, Entry] = {}
        self.placed: dict[Rule | Note, str] = {}  # with the topic of each
        self.phases: dict[str | Announcement, str] = {}  # with the topic of each
        for phase in self._system.flow.listed:
            said = self._system.flow.announced_at(next(iter(phase.questions)))
            first = next(
                (one for one in chain(*phase.questions.values()) if not QUESTIONS[one].is_unasked),
                "void_deal",
            )
            self.phases[said.announcement if said else phase.name] = _topic_of(first)
        for one in (one for one in self.phases if isinstance(one, Announcement)):
            self.phases[one] = self._topic_beside(one)
        partner = ["call"] * ("partner" in self._system.flow.asked_at)
        names = (
            "cards",
            "aim",
            "deal",
            *list(self.phases.values())[:-1],
            *partner,
            "play",
            "trick",
            "result",
            "score",
            "other",
        )
        self.topics: dict[str, list[Entry]] = {name: [] for name in names}

        self.rules = [rule for rule in survey.effective if not _is_bare_drop(rule)]
        self._readers: dict[Definition, list[Rule]] = {}
        for rule in self.rules:
            for named in self._statements.named_by(rule):
                self._readers.setdefault(named, []).append(rule)
        self._questions = {rule: self._question_of(rule) for rule in self.rules}
        self.rules.sort(key=self._place)

        self._add_game_values()
        for rule in self.rules:
            self._add(rule, self._questions[rule])
        for rule in self.rules:
            self._add_exceptions(rule)
        self._add_terms()
        for note in self._statements.notes:
            beside = (self._questions[one] for one in self.rules if note.option and one.option is note.option)
            self._add(note, note.question or next(beside, None))

    def _topic_beside(self, announcement: Announcement) -> str:
        """One that bears on the adjutant goes with the call, and any other with the phase before it."""
        rules = self._system.model.answering
        about_him = (
            *rules.get(GAME_QUESTIONS["partner"], ()),
            *rules.get(GAME_QUESTIONS["partner_known"], ()),
        )
        if any(node.key is announcement.key for rule in about_him for node in self._statements.nodes(rule)):
            return "call"
        earlier = takewhile(lambda phase: phase is not announcement, self.phases)
        return ["deal", *(self.phases[one] for one in earlier if isinstance(one, str))][-1]

    def entry(self, one: Definition | Note) -> Entry:
        stem = "r-" + re.sub("[^a-z0-9_]", "", one.name)
        self._anchors[stem] += 1
        anchor = stem if self._anchors[stem] == 1 else f"{stem}-{self._anchors[stem]}"
        reader = self._survey.reader
        entry = Entry(Link(anchor, title_of(one)), [reader.sentence(one)])
        if isinstance(one, Rule) or (isinstance(one, Let) and one.value.op not in ("constant", "value_of")):
            entry.reading = reader.beside(one)
        if isinstance(one, Note):
            entry.mark = "note"
        elif isinstance(one, Rule):
            entry.mark = "ruling" if one.is_ruling else ""
        else:
            entry.value = shown_value(self._statements, one.key)
        return entry

    def link(self, rule: Rule) -> Link:
        return self.of[rule].link if rule in self.of else Link("", title_of(rule))

    def in_sequence(self, rules: Iterable[Rule]) -> list[Rule]:
        """As the book has them."""
        places = {rule: place for place, rule in enumerate(self.rules)}
        return sorted(rules, key=lambda rule: places.get(rule, len(places)))

    def every_entry(self) -> dict[Entry, str]:
        """Every entry, with its topic."""
        entries = ((topic, entry) for topic, some in self.topics.items() for entry in some)
        return {one: topic for topic, entry in entries for one in (entry, *entry.terms)}

    def _add_game_values(self) -> None:
        values = [self._statements.lets[self._system.model.game_value(name)] for name in GAME_VALUES]
        for let in values:
            named = self._statements.named_by(let)
            terms = {one: self.entry(one) for one in named if one not in self.of and one not in values}
            self.of.update(terms.items())
            # A value that only passes a setting on would say the same thing twice.
            if let.value.op == "value_of" and terms:
                self.of[let] = self.of[named[0]]
            else:
                self.of[let] = self.entry(let)
                self.of[let].terms = [*terms.values()]
            self.topics["cards"].append(self.of[let])

    def _add(self, one: Rule | Note, question: Key | None) -> None:
        topic = _topic_of(question.name) if question else "other"
        if isinstance(one, Rule) and (announced := self._system.model.announced_by(one.claim)):
            topic = self.phases.get(announced, topic)
        elif isinstance(one, Rule) and topic == "auction" and "discard" in self._system.flow.asked_at:
            topic = "exchange" if any(node.op == "phase" for node in self._statements.nodes(one)) else topic
        elif isinstance(one, Rule) and topic in ("aim", "call") and self._follows_a_declaration(one):
            topic = "play"
        if topic not in self.topics:  # with no exchange, the kitty's points are a matter for the result
            topic = "result" if isinstance(one, Rule) else "other"
        self.of[one], self.placed[one] = self.entry(one), topic
        self.topics[topic].append(self.of[one])

    def _follows_a_declaration(self, rule: Rule) -> bool:
        made = (node.key for node in self._statements.nodes(rule) if node.op == "has_declared")
        return any(key not in self._system.model.announcements for key in made)

    def _add_exceptions(self, rule: Rule) -> None:
        def listed(rules: Iterable[Rule]) -> list[Entry]:
            shown = self.in_sequence(one for one in rules if one in self.of)
            if rule.claim.question is WINNER:
                shown.sort(key=lambda one: self._system.rank_of(one.key) if one.claim.question else 0)
            return [self.of[one] for one in shown]

        entry, survey = self.of[rule], self._survey
        entry.is_about_winning = rule.claim.question is WINNER
        entry.beaten_by, entry.clashes_with = listed(survey.beating(rule)), listed(survey.clashing(rule))
        entry.suspended_by = listed(survey.suspending(rule))

    def _add_terms(self) -> None:
        for term in sorted(self._readers, key=self._position):
            is_told = isinstance(term, Let) or term.key.kind == "setting" or term.prose.say("en")
            if term in self.of or term.key.kind == "question" or not is_told:
                continue
            reader = self._host(term, self._readers[term])
            host, entry = self.of[reader], self.entry(term)
            if reader.name == term.name and term.prose.say("en") and term.key.kind != "setting":
                host.sentences[:0] = entry.sentences
                self.of[term] = host
            else:
                host.terms.append(entry)
                self.of[term] = entry

    def _host(self, term: Definition, readers: Sequence[Rule]) -> Rule:
        """Its namesake among the rules that read it, or else the one that was written next."""
        start = self._position(term)
        place = self._position
        return min(readers, key=lambda one: (one.name != term.name, place(one) < start, place(one)))

    def _position(self, definition: Definition) -> tuple[int, int]:
        """A replacement stands where the original did."""
        first = self._declared.get(definition.key, definition)
        return first.level, first.span.start

    def _question_of(self, rule: Rule) -> Key | None:
        """The game's question that the rule bears on, through the rules that it acts on or informs."""
        model, seen = self._system.model, set()
        while rule not in seen:
            seen.add(rule)
            question = rule.claim.question
            if not question:
                on = [key for key in rule.claim.targets if self._system.setup.on(key.option) is TRUE]
                rule = model.versions[(on or rule.claim.targets)[0]][0]
            elif question.is_built_in:
                return question
            else:
                asked = next(one for one in model.questions if one.key is question)
                readers = [one for one in self._readers.get(asked, ()) if one not in seen]
                rule = self._host(asked, readers) if readers else rule
        return None

    def _place(self, rule: Rule) -> tuple[object, ...]:
        """By question, and then as the author wrote them. Rules for winning go from the strongest down."""
        question, is_priority = self._questions[rule], rule.claim.form == "priority"
        order = _QUESTION_ORDER[question.name] if question else len(QUESTIONS)
        if (announced := self._system.model.announced_by(rule.claim)) and self.phases.get(announced) in (
            "deal",
            "call",
        ):
            order = _QUESTION_ORDER["deal_ends" if self.phases[announced] == "deal" else "skipped"] - 0.5
        strength = (0, self._system.rank_of(rule.key)) if rule.claim.form == "wins" else (1, 0)
        if question and self._follows_a_declaration(rule) and question.name in ("side", "partner_known"):
            order = _QUESTION_ORDER["declare"] + 0.5 - 0.25 * (question.name == "side")
        position = self._position(self._declared[rule.claim.targets[0]] if is_priority else rule)
        return order, strength, position, is_priority, rule.name


def shown_value(statements: Statements, key: Key) -> int | str | None:
    """A number or a few cards, where it is the same in every game. Many cards are left to a sentence."""
    if key.kind not in ("value", "setting") or (node := statements.node_for(key)).type not in (
        Type.NUMBER,
        Type.CARDS,
    ):
        return None
    value = statements.fixed(node)
    if node.type is Type.NUMBER or value is None:
        return value
    return show_cards(value) if 0 < value.bit_count() <= NO_SUIT else None


def _is_bare_drop(rule: Rule) -> bool:
    """A `drop` line is kept as a rule, but is none to a reader."""
    return rule.claim.form == "drop" and rule.name.startswith("drop ")
