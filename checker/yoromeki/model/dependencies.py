"""Follows what each definition reads: no circle, and nothing that the game does not know yet."""

from collections.abc import Iterator

from yoromeki import limits
from yoromeki.diagnostics import InputError, Problems, Span, refusal
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, WINNER, Analysis, Key, Model, Node, Rule
from yoromeki.model.order import STRUCTURAL, question_text, rules_above
from yoromeki.model.vocabulary import (
    AFTER_TRICK,
    ANNOUNCING,
    FUNCTIONS,
    GAME_VALUES,
    PLAYER,
    QUESTIONS,
    TALLIES,
    VALUES,
    Builtin,
    Facets,
    Speaker,
)
from yoromeki.model.ways import out_of_a_circle
from yoromeki.spelling import fold

Needs = dict[str, Span]  # each facet, with the place that asks for it
Without = frozenset[Key]

_OVER_PLAYERS = ("count_players", "sum_players")
_SEATS = "seats"  # known to every question, but not to the values that decide how many there are
_WORTH = "worth"  # likewise: it rests on the deck and the point cards
_SEATED = (*_OVER_PLAYERS, "of", "after", "seat")
_UNSEEN = "hand dealt kitty discards holder legal_cards points allies_points points_left".split()
_BUILTINS = VALUES | FUNCTIONS


def analyse(model: Model) -> Analysis:
    return _Reader(model).analyse()


def speaks_of_player(condition: Node) -> bool:
    """Whether a count over bids or tricks is kept for each player: its condition says `player`."""
    arguments = () if condition.op in _OVER_PLAYERS else condition.args[condition.op == "of" :]
    return condition.op == "player" or any(map(speaks_of_player, arguments))


def rules_behind(model: Model, root: Node) -> frozenset[Key]:
    """Every rule that may bear on the value."""
    return frozenset(one for one in _behind(model, root) if isinstance(one, Key) and one.kind == "rule")


def reads_unseen_cards(model: Model, rule: Rule) -> bool:
    """Whether its answer may turn on cards that some player cannot see."""
    return any(isinstance(one, Node) and one.op in _UNSEEN for one in _behind(model, rule.key))


def _behind(model: Model, root: Node | Key) -> Iterator[Node | Key]:
    nodes, keys = ([root], list[Key]()) if isinstance(root, Node) else ([], [root])
    seen = set[Key]()
    while nodes or keys:
        if nodes:
            yield (node := nodes.pop())
            nodes += node.args
            keys += [node.key] if node.key and node.op != "without" else []
            keys += [GAME_QUESTIONS[name] for name in _BUILTINS[node.op].asks] if node.op in _BUILTINS else []
        elif (key := keys.pop()) not in seen:
            seen.add(key)
            yield key
            claims = [rule.claim for rule in model.versions.get(key, ())]
            nodes += [let.value for let in model.values.get(key, ())]
            nodes += [one for claim in claims for one in (claim.subject, claim.condition) if one]
            keys += [rule.key for rule in (*model.answering.get(key, ()), *model.acting_on(key, "suspends"))]
            if any(claim.form == "wins" for claim in claims):
                keys += [rule.key for rule in model.answering[WINNER] if rule.claim.form == "cannot_win"]


class _Reader:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._above = rules_above(model)
        self._known: dict[tuple[Key, Without], tuple[Facets, int]] = {}
        self._path: list[tuple[Key, Without]] = []
        self._asking: list[str] = []
        self._needs: dict[Node, Facets] = {}
        self._first_asked: dict[Key, str] = {}
        self._always_asked: dict[Key, str] = {}  # likewise, by rules that are in no option
        self._tallies: list[Node] = []
        self._circles: dict[frozenset[Key], InputError] = {}
        self._work = self._depth = self._deepest = 0

    def analyse(self) -> Analysis:
        model, problems = self._model, Problems()
        for name in GAME_VALUES:
            for let in model.values[model.game_value(name)]:
                with problems:
                    needs = self._root(let.value, "void_deal")
                    self._allow(needs, frozenset(), Text("questions.setup"))
        own = (one.key for one in model.questions)
        for key in (*GAME_QUESTIONS.values(), *model.values, *own, *model.versions):
            with problems:
                self._reset()
                self._visit(key, frozenset(), model.span)
        for promise in model.promises:
            with problems:
                self._allow(self._root(promise.condition), AFTER_TRICK, Text("questions.promise"))
        for case in (case for example in model.examples for case in example.cases):
            with problems:
                self._root(case.expected)
        # A count reads the past, so it closes no circle, and its condition is a root of its own.
        for tally in self._tallies:
            with problems:
                offers = TALLIES[tally.op][1] | (PLAYER if speaks_of_player(tally.args[0]) else set())
                self._allow(self._root(tally.args[0]), offers, Text(f"questions.{tally.op}"))
        problems.finish()
        return Analysis(self._needs, self._first_asked | self._always_asked)

    def _reset(self) -> None:
        self._path.clear()
        self._asking.clear()
        self._depth = 0

    def _root(self, node: Node, *asking: str) -> Needs:
        self._reset()
        self._asking += asking
        needs = self._read(node, frozenset())
        self._needs[node] = frozenset(needs)
        return needs

    def _allow(self, needs: Needs, offers: Facets, moment: Text) -> None:
        for facet, span in needs.items():
            if not (
                facet in offers or (facet == _SEATS and "deal" in offers) or (facet == _WORTH and offers)
            ):
                help = Text("errors.whose_help", name=span.text) if facet == "player" else None
                raise refusal("errors.not_known_yet", span, help, name=span.text, moment=moment)

    def _read(self, node: Node | None, without: Without) -> Needs:
        if not node:
            return {}
        self._work += 1
        self._depth += 1
        limits.CORE_SIZE.enforce(self._work, node.span)
        self._reach(self._depth, node.span)
        needs = self._read_inside(node, without)
        self._depth -= 1
        return needs

    def _reach(self, depth: int, span: Span) -> None:
        self._deepest = max(self._deepest, depth)
        limits.EXPANDED_NESTING.enforce(depth, span)

    def _read_inside(self, node: Node, without: Without) -> Needs:
        if node.op in TALLIES:
            if node not in self._tallies:
                self._tallies.append(node)
                limits.COUNTS.enforce(len(self._tallies), node.span)
            whose = PLAYER if speaks_of_player(node.args[0]) else ()
            return dict.fromkeys([TALLIES[node.op][0], *whose], node.span)
        if node.op == "without" and node.key:
            if self._model.versions[node.key][0].claim.form in STRUCTURAL:
                raise refusal("errors.structural", node.span, name=node.key.name)
            return self._read(node.args[0], without | {node.key})
        facets = {_SEATS} if node.op in _SEATED else {_WORTH} if node.op == "points_in" else set()
        if node.op == "jokers":
            self._visit(self._model.game_value("deck"), without, node.span)
        if builtin := _BUILTINS.get(node.op):
            facets |= self._needs_of(node, builtin)
            for question in builtin.asks:
                self._visit(GAME_QUESTIONS[question], without, node.span)
        if node.key and node.op in ("value", "question", "applies", "value_of"):
            facets |= self._visit(node.key, without, node.span)
        needs = dict.fromkeys(sorted(facets), node.span)
        for index, argument in enumerate(node.args):
            inner = self._read(argument, without)
            if node.op in _OVER_PLAYERS or (node.op == "of" and index == 0):
                inner.pop("player", None)
            needs = inner | needs
        return needs

    def _needs_of(self, node: Node, builtin: Builtin) -> Facets:
        announced = self._model.announcements.get(node.key) if node.key else None
        if not announced or node.op == "may_declare":
            return builtin.needs
        is_personal = node.op == "has_declared" or announced.speaker is Speaker.PLAYERS
        return FUNCTIONS["said"].needs | (PLAYER if is_personal else frozenset())

    def _visit(self, key: Key, without: Without, span: Span) -> Facets:
        if self._asking:
            self._first_asked.setdefault(key, self._asking[-1])
            if key.kind == "question" and self._read_outside_options():
                self._always_asked.setdefault(key, self._asking[-1])
        if key in without:
            return frozenset()
        place = (key, without)
        if place not in self._known:
            if place in self._path:
                circle = [one for one, _ in self._path[self._path.index(place) :]]
                names = " -> ".join(one.name for one in (*circle, key))
                # A circle is met once from each of its members, and reported once.
                help = out_of_a_circle(self._model, circle, fold(span.text))
                error = refusal("errors.circle", span, help, circle=names)
                raise self._circles.setdefault(frozenset(circle), error)
            self._path.append(place)
            deepest, self._deepest = self._deepest, self._depth
            facets = self._facets(key, without)
            self._known[place] = (facets, self._deepest - self._depth)
            self._deepest = deepest
            self._path.pop()
        facets, height = self._known[place]
        self._reach(self._depth + height, span)
        return facets

    def _read_outside_options(self) -> bool:
        return next((not key.option for key, _ in reversed(self._path) if key.kind == "rule"), False)

    def _facets(self, key: Key, without: Without) -> Facets:
        model = self._model
        needs: set[str] = set()
        for let in model.values.get(key, ()):
            needs.update(self._read(let.value, without))
        for rule in model.versions.get(key, ()):
            needs.update(self._rule(rule, without))
        game_question = QUESTIONS[key.name] if key.is_built_in else None
        self._asking += [key.name] if game_question else []
        for rule in model.answering.get(key, ()):
            needs.update(self._visit(rule.key, without, rule.span))
            if rule.claim.form == "answer" and rule.key not in without:
                self._path.append((rule.key, without))
                answer = self._read(rule.claim.subject, without)
                self._path.pop()
                needs.update(answer)
                self._within_question(rule, answer)
        if not game_question:
            return frozenset(needs)
        self._asking.pop()
        return game_question.offers | ({"example"} if game_question.is_unasked else set())

    def _rule(self, rule: Rule, without: Without) -> Needs:
        """What it takes to know whether the rule applies."""
        claim = rule.claim
        self._depth += 1
        needs = self._read(claim.condition, without)
        for suspender in self._model.acting_on(rule.key, "suspends"):
            facets = self._visit(suspender.key, without, suspender.span)
            needs |= dict.fromkeys(sorted(facets), suspender.span)
        if claim.question and claim.form != "answer":
            needs = dict.fromkeys(sorted(self._offers(rule, claim.question)), rule.span) | needs
            needs |= self._read(claim.subject, without)
        if claim.form == "wins":
            for other in self._model.answering[WINNER]:
                if other.claim.form == "cannot_win" and other.key in self._above[rule.key]:
                    self._visit(other.key, without, rule.span)
        self._depth -= 1
        self._within_question(rule, needs)
        return needs

    def _within_question(self, rule: Rule, needs: Needs) -> None:
        question = rule.claim.question
        if question and question.is_built_in:
            self._allow(needs, self._offers(rule, question), question_text(question))

    def _offers(self, rule: Rule, question: Key) -> Facets:
        return ANNOUNCING if self._model.announced_by(rule.claim) else QUESTIONS[question.name].offers
