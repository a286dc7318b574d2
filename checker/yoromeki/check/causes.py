"""Splits each way in which a step could go wrong into causes, and finds a game or a proof for each."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from yoromeki.check.findings import Finding
from yoromeki.check.witness import Referee
from yoromeki.flow.transitions import Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, Say
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.model.definitions import Definition, Key, Model, Rule
from yoromeki.model.order import rules_above
from yoromeki.runtime.troubles import Cause
from yoromeki.solve.search import QUICK, Budget, Goal, NoGame, Reached, Search


class Suspect(NamedTuple):
    """A cause that the invariants allow."""

    search: Search
    cause: Cause
    culprits: tuple[Definition, ...]
    at: Location
    condition: Expr


class _Asking(NamedTuple):
    ask: Ask
    due: Expr  # it is asked, and no earlier question of the step is in trouble
    says: dict[Rule, Say]


class _Topic(NamedTuple):
    """One question at one step. It may be asked there more than once, as of each seat."""

    search: Search
    at: Location
    question: Key
    askings: list[_Asking]

    def allows(self, *conditions: Expr) -> bool:
        return bool(self.search.prover.allows(self.at, *conditions))

    def trouble(self, kind: str) -> Expr:
        return x.or_(*(x.and_(one.due, one.ask.troubles.get(kind, FALSE)) for one in self.askings))

    def where(self, holds: Callable[..., Expr], *rules: Rule) -> Expr:
        """At some asking that these rules have a say in. `holds` is given the asking and their says."""
        heard = (one for one in self.askings if all(rule in one.says for rule in rules))
        return x.or_(*(x.and_(one.due, holds(one, *map(one.says.get, rules))) for one in heard))

    def clash(self, one: Rule, other: Rule) -> Expr:
        return self.where(lambda asking, *says: asking.ask.clash(*says), one, other)


def _topics(search: Search, step: Transition) -> list[_Topic]:
    topics: dict[object, _Topic] = {}
    calm_so_far = TRUE
    for check in step.checks:
        ask = check.ask
        # Each pair of rival replacements is a topic of its own.
        identity = ask.question if ask.answer else ask
        topic = topics.setdefault(identity, _Topic(search, step.at, ask.question, []))
        says = {say.rule: say for say in ask.says}
        topic.askings.append(_Asking(ask, x.and_(calm_so_far, check.when), says))
        calm_so_far = x.and_(calm_so_far, x.not_(check.trouble))
    return list(topics.values())


class Inquiry:
    """Every position in trouble ends up under a finding, a refuted suspect, or one of `unsettled`."""

    def __init__(self, referee: Referee, above: dict[Key, frozenset[Key]]) -> None:
        self._referee, self._above = referee, above
        self.findings: dict[Cause, Finding] = {}
        self._shown: set[Cause] = set()
        self.unsettled: list[Suspect] = []
        self.left_out: dict[tuple[Key, Key], None] = {}  # conflicts that a reported one stands for

    def examine(self, search: Search, step: Transition) -> None:
        # The history makes every later question dearer, so first all is settled that does not need it.
        doubtful = [
            (topic, kind)
            for topic in _topics(search, step)
            for kind in dict.fromkeys(kind for one in topic.askings for kind in one.ask.troubles)
            if search.prover.may(step.at, topic.trouble(kind), history=False)
        ]
        for topic, kind in doubtful:
            if not search.prover.may(step.at, topic.trouble(kind)):
                continue
            if kind == "conflict" and any(one.says for one in topic.askings):
                self._conflicts(topic)
            else:
                self._by_culprits(topic, kind)

    def _pursue(self, topic: _Topic, kind: str, culprits: tuple[Definition, ...], condition: Expr) -> None:
        search, cause = topic.search, Cause.of(kind, topic.question, culprits)
        suspect = Suspect(search, cause, culprits, topic.at, condition)
        if known := self.findings.get(cause):
            fewer = search.system.setup.fewer_options_than(len(known.system.choice.options))
            if topic.allows(condition, fewer):
                plainer = self._find(suspect._replace(condition=x.and_(condition, fewer)), QUICK)
                if isinstance(plainer, Finding) and plainer.trouble and plainer.trouble.cause == cause:
                    self.findings[cause] = plainer
        elif not self.is_reported(cause):
            self.unsettled.append(suspect)
            self.pursue(suspect, QUICK)

    def _find(self, suspect: Suspect, budget: Budget) -> Finding | NoGame:
        found: list[Finding] = []

        def confirm(reached: Reached) -> object:
            found.extend(filter(None, [self._referee.confirm(reached, suspect.cause)]))
            return found

        result = suspect.search.reach(Goal(suspect.at, suspect.condition, confirm), budget)
        return result if isinstance(result, NoGame) else found[0]

    def pursue(self, suspect: Suspect, budget: Budget) -> NoGame | None:
        """It stays unsettled unless a game shows it or z3 refutes it. The game may show more culprits."""
        result = None if self.is_reported(suspect.cause) else self._find(suspect, budget)
        if isinstance(result, Finding) and result.trouble:
            self._shown.add(suspect.cause)
            self.findings.setdefault(result.trouble.cause, result)
        if result not in (NoGame.UNKNOWN, NoGame.EXHAUSTED):
            self.unsettled.remove(suspect)
        return result if isinstance(result, NoGame) else None

    def is_reported(self, cause: Cause) -> bool:
        is_covered = cause.kind != "conflict" and any(one.covers(cause) for one in self.findings)
        return cause in self.findings or cause in self._shown or is_covered

    def _by_culprits(self, topic: _Topic, kind: str) -> None:
        """One cause for each least set of culprits. It stands for all positions that have at least those."""
        present: dict[Definition, Expr] = {}
        # A bid that cannot be won is one cause, whichever rule makes it lose.
        for ask, due, _ in topic.askings if kind != "unwinnable" else ():
            for culprit, when in ask.culprits(kind):
                present[culprit] = x.or_(present.get(culprit, FALSE), x.and_(due, ask.troubles[kind], when))
        trouble = topic.trouble(kind)
        remaining = [trouble]
        absent = [x.not_(when) for when in present.values()]
        while position := topic.search.prover.prefers(topic.at, remaining, absent):
            culprits = tuple(culprit for culprit, when in present.items() if position.of(when))
            culprits = culprits[:1] if kind == "tie" else culprits
            together = x.and_(*(present[culprit] for culprit in culprits))
            self._pursue(topic, kind, culprits, x.and_(trouble, together))
            remaining.append(x.not_(together))

    def _conflicts(self, topic: _Topic) -> None:
        pairs = list(_clashing(topic, lambda *pair: self._is_plainest(topic, *pair)))
        # From the bottom up, since a pair is left out only for the sake of one below it.
        pairs.sort(key=lambda pair: -sum(len(self._above[rule.key]) for rule in pair))
        for pair in pairs:
            clash, unhidden = topic.clash(*pair), topic.where(self._unhidden, *pair)
            if self._has_conflict(topic.question, *pair) or unhidden is clash or topic.allows(unhidden):
                self._pursue(topic, "conflict", pair, clash)
            else:
                self.left_out[pair[0].key, pair[1].key] = None
        if not any(cause[:2] == ("conflict", topic.question) for cause in self.findings):
            # Nothing should be left. If something is, it must not pass for proved.
            rest = x.and_(topic.trouble("conflict"), x.not_(x.or_(*(topic.clash(*pair) for pair in pairs))))
            if topic.allows(rest):
                self._pursue(topic, "conflict", (), rest)

    def _is_plainest(self, topic: _Topic, *pair: Rule) -> bool:
        """The conflict is reported already, with no more options than these rules need here."""
        system, known = topic.search.system, self.findings.get(Cause.of("conflict", topic.question, pair))
        owners = {option for rule in pair for option in (rule.option, rule.key.option) if option}
        least = _with_required(system.model, {*system.choice.options, *owners})
        return known is not None and len(known.system.choice.options) <= len(least)

    def _has_conflict(self, question: Key, one: Rule, other: Rule) -> bool:
        return Cause.of("conflict", question, (one, other)) in self.findings

    def _unhidden(self, asking: _Asking, one: Say, other: Say) -> Expr:
        """They clash, and no reported conflict with a lower rule is there to stand for it."""
        ask = asking.ask
        hidden = [
            ask.hides(first, second, lower)
            for first, second in ((one, other), (other, one))
            for lower in ask.says
            if second.rule.key in self._above[lower.rule.key]
            and self._has_conflict(ask.question, first.rule, lower.rule)
        ]
        return x.and_(ask.clash(one, other), x.not_(x.or_(*hidden)))


def _with_required(model: Model, options: set[Key]) -> set[Key]:
    required = {other for key in options for other in model.options[key].brings}
    required |= {needs[0].key for key in options for needs in model.options[key].needs if len(needs) == 1}
    more = {key for key in required if key.kind == "option"} - options
    return _with_required(model, options | more) if more else options


def _clashing(topic: _Topic, is_done: Callable[[Rule, Rule], bool]) -> Iterator[tuple[Rule, Rule]]:
    """Asks once for each rule whether any other stands with it, and only then which, and how."""
    system = topic.search.system
    above = rules_above(system.model, system.choice.options)
    rules = list(dict.fromkeys(rule for one in topic.askings for rule in one.says))

    def both_stand(asking: _Asking, *says: Say) -> Expr:
        return x.and_(*map(asking.ask.has_a_stake, says))

    for index, one in enumerate(rules):
        others = {
            other: topic.where(both_stand, one, other)
            for other in rules[index + 1 :]
            if one.key not in above[other.key] and other.key not in above[one.key] and not is_done(one, other)
        }
        while position := topic.search.prover.allows(topic.at, x.or_(*others.values())):
            for other in [other for other, together in others.items() if position.of(together)]:
                del others[other]
                if position.of(clash := topic.clash(one, other)) or topic.allows(clash):
                    yield one, other
