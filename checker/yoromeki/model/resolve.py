"""Lays one file on top of its parent's model."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, TypeVar

from yoromeki import cards, limits
from yoromeki.diagnostics import InputError, Problems, Source, Span, refusal, suggestion
from yoromeki.messages import Text, quoted
from yoromeki.model import definitions as model
from yoromeki.model import ways
from yoromeki.model.choices import checked_setting
from yoromeki.model.claims import resolve_case, resolve_claim
from yoromeki.model.definitions import GAME_QUESTIONS, Definition, Key, Model, Node
from yoromeki.model.expressions import Checker, expect
from yoromeki.model.names import Names
from yoromeki.model.vocabulary import (
    ANNOUNCED_TYPES,
    ANSWER_TYPES,
    GAME_VALUES,
    QUESTIONS,
    PhaseName,
    Speaker,
    Type,
)
from yoromeki.spelling import fold
from yoromeki.syntax import tree

T = TypeVar("T")

_KINDS: dict[type, str] = {tree.Rule: "rule", tree.Let: "value", tree.Setting: "setting"}
_KINDS |= {tree.Question: "question", tree.Declaration: "declaration", tree.Promise: "promise"}
_INHERITED = (
    "rules lets assignments switches priorities questions declarations promises waivers notes".split()
)


def resolve(source: Source, file: tree.File, parent: Model | None) -> Model:
    return _Resolver(parent).resolve(source, file)


def _one_of(word: tree.Name, meanings: Mapping[str, T], message: str = "errors.counting") -> T:
    if word.text not in meanings:
        help = Text("words.one_of", choices=quoted(meanings, alternatives=True))
        raise refusal(message, word.span, help, name=word.text)
    return meanings[word.text]


class _Resolver:
    def __init__(self, parent: Model | None) -> None:
        self._parent = parent
        self._level = len(parent.lineage) if parent else 0
        self._problems = Problems()
        self._names = Names(parent.names if parent else None, self._level)
        self._checker = Checker(self._names, self._type_of, lambda key: self._types.get(key))
        game_types = {GAME_QUESTIONS[name]: one.type for name, one in QUESTIONS.items() if one.type}
        self._types: dict[Key, Type] = dict(parent.types if parent else game_types)
        self._settings = dict(parent.settings) if parent else {}
        self._options = dict(parent.options) if parent else {}
        self._lists: dict[str, list[Any]] = {name: list(getattr(parent, name, ())) for name in _INHERITED}
        self._examples: list[model.Example] = []
        self._own_prose: dict[Key, tree.Prose] = {}
        self._written: dict[Key, tree.Let] = {}
        self._bodies: dict[Key, Node] = {}
        self._switched: dict[Key, bool] = {}
        self._circles: dict[frozenset[Key], InputError] = {}
        self._inferring: list[Key] = []
        self._stated: dict[tuple[str, Key, object], Span] = {}

    def resolve(self, source: Source, file: tree.File) -> Model:
        options = [statement for statement in file.statements if isinstance(statement, tree.Option)]
        for option in options:
            with self._problems:
                self._names.declare("option", option.name, None, option.prose.title)
        members = [(one, None) for one in file.statements if not isinstance(one, tree.Option)] + [
            (one, self._names.find("option", option.name)) for option in options for one in option.members
        ]
        self._enforce_limits([*options, *(member for member, _ in members)], file.header.span)
        for member, inside in members:
            with self._problems:
                self._declare(member, inside)
        self._problems.finish()
        # Settings come first, since every `set` is checked against a range.
        for member, inside in sorted(members, key=lambda pair: not isinstance(pair[0], tree.Setting)):
            with self._problems:
                self._define(member, inside)
        for option in options:
            with self._problems:
                self._define_option(option)
        if not self._parent:
            with self._problems:
                self._require_game_values(file.header.span)
        self._problems.finish()
        lists: dict[str, Any] = {name: tuple(items) for name, items in self._lists.items()}
        lists |= {"settings": self._settings, "options": self._options, "examples": tuple(self._examples)}
        header, names = file.header, self._names.spaces
        lists["japanese_title"] = header.japanese_title
        return Model(source, header.span, header.prose, self._parent, names, self._types, **lists)

    def _enforce_limits(self, statements: list[object], span: Span) -> None:
        written = Counter(map(type, statements))
        limits.OPTIONS.enforce(len(self._options) + written[tree.Option], span)
        limits.SETTINGS.enforce(len(self._settings) + written[tree.Setting], span)
        limits.RULES.enforce(len(self._lists["rules"]) + written[tree.Rule] + written[tree.Drop], span)
        apart = [isinstance(one, model.Announcement) for one in self._lists["declarations"]]
        apart += (bool(one.announced) for one in statements if isinstance(one, tree.Declaration))
        limits.DECLARATIONS.enforce(apart.count(False), span)
        limits.ANNOUNCEMENTS.enforce(apart.count(True), span)

    def _declare(self, member: Any, inside: Key | None) -> None:
        kind = _KINDS.get(type(member))
        if not kind or getattr(member, "replaces", False):
            return
        name: tree.Name = member.name
        if name.text in GAME_VALUES and (kind == "question" or (kind == "value" and self._parent)):
            hint = Text("errors.replace_help", name=name.text)
            raise refusal("errors.game_value_again", name.span, hint, name=name.text)
        is_card = cards.parse_card(name.text) or cards.parse_suit(name.text) is not None
        if kind in ("value", "question") and is_card:
            raise refusal("errors.card_as_name", name.span, name=name.text)
        key = self._names.declare(kind, name, inside, member.prose.title)
        self._own_prose[key] = member.prose
        if isinstance(member, tree.Let):
            self._written[key] = member
        if isinstance(member, tree.Question):
            self._types[key] = _one_of(member.type, ANSWER_TYPES, "errors.unknown_answer")
        if isinstance(member, tree.Declaration) and (announced := member.announced):
            word = announced.kind
            self._types[key] = _one_of(word, ANNOUNCED_TYPES) if word else Type.TRUTH

    def _type_of(self, key: Key, span: Span) -> Type:
        if key not in self._types:
            if key in self._inferring:
                circle = [*self._inferring[self._inferring.index(key) :], key]
                names = " -> ".join(one.name for one in circle)
                error = refusal("errors.circle", span, circle=names)
                raise self._circles.setdefault(frozenset(circle), error)
            self._inferring.append(key)
            try:
                limits.EXPANDED_NESTING.enforce(len(self._inferring), span)
                body = self._checker.infer(self._written[key].value)
            finally:
                self._inferring.pop()
            wanted = GAME_VALUES.get(key.name) or (Type.CARDS if body.type is Type.NONE else body.type)
            self._bodies[key] = expect(body, wanted)
            self._types[key] = wanted
        return self._types[key]

    def _head(
        self, member: Any, space: str, inside: Key | None
    ) -> tuple[Key, Span, tree.Prose, int, Key | None, bool]:
        """The fields that every definition starts with."""
        replaces = getattr(member, "replaces", False)
        if replaces and space == "value":
            ways.refuse_unless_replaceable(member.name, self._names, self._parent)
        key = self._names.find(space, member.name)
        if replaces:
            self._once("replace", key, inside, member.name.span)
        prose = self._titled(member.prose, key) if replaces else member.prose
        return key, member.name.span, prose, self._level, inside, replaces

    def _titled(self, prose: tree.Prose, key: Key) -> tree.Prose:
        """A replacement keeps the display name of what it replaces, unless it gives another."""
        parent = self._parent
        earlier = (*parent.rules, *parent.lets, *parent.settings.values()) if parent else ()
        stated = [one.prose for one in earlier if one.key is key and not (one.replaces and one.option)]
        old = stated[-1] if stated else self._own_prose.get(key, prose)
        if prose.english_title or prose.title not in ("", old.title):
            return prose
        return prose._replace(title=old.title, english_title=old.english_title)

    def _once(self, verb: str, key: Key, inside: object, span: Span) -> None:
        earlier = self._stated.setdefault((verb, key, inside), span)
        if earlier is not span:
            hint = Text("errors.duplicate_help", line=earlier.line)
            raise refusal(f"errors.{verb}_twice", span, hint, name=key.name)

    def _define(self, member: tree.Member, inside: Key | None) -> None:
        lists = self._lists
        match member:
            case tree.Rule():
                self._define_rule(member, inside)
            case tree.Let():
                self._define_let(member, inside)
            case tree.Setting():
                self._define_setting(member, inside)
            case tree.Question():
                lists["questions"].append(Definition(*self._head(member, "value", inside)))
            case tree.Declaration():
                lists["declarations"].append(self._declaration(member, inside))
            case tree.Promise():
                condition = self._checker.check(member.condition, Type.TRUTH)
                head = self._head(member, "promise", inside)
                lists["promises"].append(model.Promise(*head, member.always, condition))
            case tree.Waive():
                lists["waivers"].append(Definition(*self._head(member, "promise", inside)))
            case tree.Note():
                question = self._game_question(member.question) if member.question else None
                note = model.Note(member.name.text, member.name.span, member.prose, inside, question)
                lists["notes"].append(note)
            case tree.Set():
                for assignment in self._assignments(member, inside):
                    self._once("set", assignment.key, inside, assignment.span)
                    lists["assignments"].append(assignment)
            case tree.Use() if not inside:
                self._switch(member.options, on=True)
            case tree.Drop():
                self._define_drop(member, inside)
            case tree.Example():
                self._define_example(member, inside)

    def _declaration(self, member: tree.Declaration, inside: Key | None) -> Definition:
        head, said = self._head(member, "declaration", inside), member.announced
        if not said:
            return Definition(*head)
        kind, speaker = self._types[head[0]], _one_of(said.speaker, {str(one): one for one in Speaker})
        if kind is Type.CONTRACT and speaker is not Speaker.NAPOLEON:
            raise refusal("errors.contract_is_napoleons", said.speaker.span)
        beside = None
        if said.relation and said.phase:
            is_after = _one_of(said.relation, {"before": False, "after": True})
            phases = {one.name.lower(): one for one in PhaseName if not is_after or one != PhaseName.PLAY}
            beside = is_after, _one_of(said.phase, phases)
        return model.Announcement(*head, kind, speaker, beside)

    def _define_rule(self, rule: tree.Rule, inside: Key | None) -> None:
        head = self._head(rule, "rule", inside)
        ranks: list[tuple[Key | tree.Name, Key | tree.Name, tree.Name]] = [
            (head[0], other, other) for other in rule.overrides
        ]
        ranks += [(other, head[0], other) for other in rule.yields_to]
        for higher, lower, written in ranks:
            with self._problems:
                ends = (higher, lower)
                pair = [self._names.find("rule", one) if isinstance(one, tree.Name) else one for one in ends]
                priority = model.Priority(pair[0], pair[1], written.span, inside if rule.replaces else None)
                self._lists["priorities"].append(priority)
        claim = resolve_claim(rule.claim, self._names, self._checker, self._types)
        if rule.claim.form == "priority" and rule.claim.topic:
            higher = self._names.find("rule", rule.claim.topic)
            for lower, written in zip(claim.targets, rule.claim.targets, strict=True):
                self._lists["priorities"].append(model.Priority(higher, lower, written.span, inside))
            claim = claim._replace(targets=(higher, *claim.targets))
        self._lists["rules"].append(model.Rule(*head, claim, rule.is_ruling))

    def _define_let(self, let: tree.Let, inside: Key | None) -> None:
        head = self._head(let, "value", inside)
        key = head[0]
        if key.kind == "question":
            raise refusal("errors.replace_question", let.name.span, name=key.name)
        kind = self._type_of(key, let.name.span)
        body = self._checker.check(let.value, kind) if let.replaces else self._bodies[key]
        self._lists["lets"].append(model.Let(*head, body))

    def _define_setting(self, setting: tree.Setting, inside: Key | None) -> None:
        if setting.replaces and inside:
            raise refusal("errors.range_in_option", setting.name.span)
        if setting.low.value > setting.high.value:
            span = setting.low.span.to(setting.high.span)
            raise refusal("errors.empty_range", span, low=setting.low.value, high=setting.high.value)
        if setting.varied:
            limits.VARIED_VALUES.enforce(setting.high.value - setting.low.value + 1, setting.high.span)
        numbers = (setting.low.value, setting.high.value, setting.default.value)
        defined = model.Setting(*self._head(setting, "setting", inside), *numbers, setting.varied)
        self._settings[defined.key] = defined
        checked_setting(defined, defined.default, setting.default.span)

    def _assignments(self, statement: tree.Set, inside: Key | None) -> list[model.Assignment]:
        assignments = []
        for name, number in statement.assignments:
            key = self._names.find("setting", name)
            if isinstance(number, tree.Term):
                word = number.span.text
                is_named = (
                    any(fold(word) in self._parent.names[space] for space in ("value", "setting"))
                    if self._parent
                    else False
                )
                is_a_word = word.isidentifier() and not is_named  # such as `one`, which is no calculation
                help = None if is_a_word else ways.to_calculate(key, number, self._parent)
                raise refusal("errors.not_a_number", number.span, help)
            if key in self._settings:
                checked_setting(self._settings[key], number.value, number.span)
            span = name.span.to(number.span)
            one = model.Assignment(key, span, tree.Prose(), self._level, inside, True, number.value)
            assignments.append(one)
        return assignments

    def _switch(self, options: tuple[tree.Name, ...], *, on: bool) -> None:
        for name in options:
            with self._problems:
                switch = model.Switch(self._names.find("option", name), on, name.span)
                if self._switched.setdefault(switch.option, on) != on:
                    raise refusal("errors.used_and_dropped", name.span, name=name.text)
                self._lists["switches"].append(switch)

    def _define_drop(self, drop: tree.Drop, inside: Key | None) -> None:
        if drop.of_options and inside:
            raise refusal("errors.drop_option_inside", drop.span)
        if drop.of_options:
            self._switch(drop.targets, on=False)
            return
        claim = model.Claim("drop", targets=tuple(self._names.find("rule", name) for name in drop.targets))
        key = Key("rule", "drop " + ", ".join(name.text for name in drop.targets), self._level, inside)
        rule = model.Rule(key, drop.span, tree.Prose(), self._level, inside, False, claim, False)
        self._lists["rules"].append(rule)

    def _define_example(self, example: tree.Example, inside: Key | None) -> None:
        use = self._used(example.choices)
        sets = [choice for choice in example.choices if isinstance(choice, tree.Set)]
        assignments = tuple(one for statement in sets for one in self._assignments(statement, None))
        for one in assignments:
            self._once("set", one.key, example.span, one.span)
        cases = tuple(resolve_case(case, self._names, self._checker) for case in example.cases)
        self._examples.append(model.Example(example.span, example.prose, inside, use, assignments, cases))

    def _used(self, statements: tuple[tree.Member, ...]) -> tuple[Key, ...]:
        uses = [statement for statement in statements if isinstance(statement, tree.Use)]
        return tuple(self._names.find("option", name) for use in uses for name in use.options)

    def _define_option(self, option: tree.Option) -> None:
        needs = tuple(tuple(map(self._need, alternatives)) for alternatives in option.needs)
        excludes = tuple(self._names.find("option", name) for name in option.excludes)
        head = self._head(option, "option", None)
        defined = model.Option(*head, needs, excludes, self._used(option.members))
        self._options[defined.key] = defined

    def _need(self, need: tree.Need) -> model.Need:
        key = self._names.find("setting" if need.comparison else "option", need.name)
        return model.Need(key, need.comparison, need.value)

    def _game_question(self, name: tree.Name) -> Key:
        if name.text not in QUESTIONS:
            help = suggestion(name.text, QUESTIONS)
            raise refusal("errors.unknown", name.span, help, kind=Text("words.question"), name=name.text)
        return GAME_QUESTIONS[name.text]

    def _require_game_values(self, span: Span) -> None:
        missing = [name for name in GAME_VALUES if name not in self._names.spaces["value"]]
        if missing:
            raise refusal("errors.game_values", span, Text("errors.game_values_help"), names=quoted(missing))
