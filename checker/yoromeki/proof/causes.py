"""Splits each way in which a step could go wrong into causes, and finds a game or a proof for each."""

from collections.abc import Iterator
from typing import NamedTuple

from yoromeki.core import expr as x
from yoromeki.core.asks import Ask, Say
from yoromeki.core.expr import FALSE, TRUE, Expr
from yoromeki.core.state import At
from yoromeki.core.steps import Step
from yoromeki.model.definitions import Definition, Key
from yoromeki.model.order import rules_above
from yoromeki.play.troubles import Cause
from yoromeki.proof.explorer import Explorer, NoGame, Sought
from yoromeki.proof.findings import Finding
from yoromeki.proof.witness import Referee


class Suspect(NamedTuple):
    """A cause that the superset of positions allows."""

    explorer: Explorer
    cause: Cause
    culprits: tuple[Definition, ...]
    sought: Sought[Finding]


class Inquiry:
    """Every position in trouble ends up under a finding, a refuted suspect, or one of `unsettled`."""

    def __init__(self, referee: Referee, above: dict[Key, frozenset[Key]]) -> None:
        self._referee, self._above = referee, above
        self.findings: dict[Cause, Finding] = {}
        self.unsettled: list[Suspect] = []
        self.left_out: set[tuple[Key, Key]] = set()  # conflicts that a reported one stands for

    def examine(self, explorer: Explorer, step: Step) -> None:
        if not explorer.sketch(step.at, x.not_(step.calm)):
            return
        calm_so_far = TRUE
        for check in step.checks:
            for kind, shows in check.ask.troubles.items():
                trouble = x.and_(calm_so_far, check.when, shows)
                if not explorer.sketch(step.at, trouble):
                    continue
                if kind == "conflict" and check.ask.says:
                    self._conflicts(explorer, step.at, check.ask, x.and_(calm_so_far, check.when))
                else:
                    self._by_culprits(explorer, step.at, check.ask, kind, trouble)
            calm_so_far = x.and_(calm_so_far, x.not_(check.trouble))

    def _pursue(
        self, explorer: Explorer, at: At, cause: Cause, culprits: tuple[Definition, ...], condition: Expr
    ) -> None:
        if self.is_reported(cause):
            return
        sought = Sought(at, condition, lambda game, _: self._referee.confirm(game, cause))
        result = explorer.find_quickly(sought)
        if result is NoGame.UNKNOWN:
            self.unsettled.append(Suspect(explorer, cause, culprits, sought))
        elif result is not NoGame.IMPOSSIBLE:
            self.report(result)

    def is_reported(self, cause: Cause) -> bool:
        return cause in self.findings or (
            cause.kind != "conflict" and any(one.covers(cause) for one in self.findings)
        )

    def report(self, finding: Finding) -> None:
        assert finding.trouble
        if not self.is_reported(finding.trouble.cause):
            self.findings[finding.trouble.cause] = finding

    def _by_culprits(self, explorer: Explorer, at: At, ask: Ask, kind: str, trouble: Expr) -> None:
        """One cause for each least set of culprits. It stands for all positions that have at least those."""
        present: dict[Definition, Expr] = {}
        for culprit, when in ask.culprits(kind):
            present[culprit] = x.or_(present.get(culprit, FALSE), when)
        # A bid that cannot be won is one cause, whichever rule makes it lose.
        present = {} if kind == "unwinnable" else present
        remaining = [trouble]
        while explorer.sketch(at, *remaining):
            position = explorer.plainest_sketch(at, remaining, [x.not_(when) for when in present.values()])
            assert position
            culprits = tuple(culprit for culprit, when in present.items() if position.of(when))
            culprits = culprits[:1] if kind == "tie" else culprits
            together = x.and_(*(present[culprit] for culprit in culprits))
            self._pursue(
                explorer, at, Cause.of(kind, ask.question, culprits), culprits, x.and_(trouble, together)
            )
            remaining.append(x.not_(together))

    def _conflicts(self, explorer: Explorer, at: At, ask: Ask, due: Expr) -> None:
        def cause(one: Say, other: Say) -> Cause:
            return Cause.of("conflict", ask.question, (one.rule, other.rule))

        pairs = list(self._clashing(explorer, at, ask, due))
        # From the bottom up, since a pair is left out only for the sake of one below it.
        pairs.sort(key=lambda pair: -sum(len(self._above[say.rule.key]) for say in pair))
        for one, other in pairs:
            clash = x.and_(due, ask.clash(one, other))
            hidden = [
                ask.hides(first, second, lower)
                for first, second in ((one, other), (other, one))
                for lower in ask.says
                if second.rule.key in self._above[lower.rule.key] and cause(first, lower) in self.findings
            ]
            if cause(one, other) in self.findings:
                continue
            if hidden and not explorer.sketch(at, clash, x.not_(x.or_(*hidden))):
                self.left_out.add((one.rule.key, other.rule.key))
            else:
                self._pursue(explorer, at, cause(one, other), (one.rule, other.rule), clash)
        if any(cause(*pair) in self.findings for pair in pairs):
            return
        # Nothing should be left. If something is, it must not pass for proved.
        rest = x.and_(due, ask.troubles["conflict"], x.not_(x.or_(*(ask.clash(*pair) for pair in pairs))))
        if explorer.sketch(at, rest):
            self._pursue(explorer, at, Cause.of("conflict", ask.question, ()), (), rest)

    def _clashing(self, explorer: Explorer, at: At, ask: Ask, due: Expr) -> Iterator[tuple[Say, Say]]:
        """Asks once for each rule whether any other stands with it, and only then which, and how."""
        always_above = rules_above(explorer.core.model, explorer.core.choice.options)
        says = [say for say in ask.says if say.stands is not FALSE]
        for index, one in enumerate(says):
            others = [
                other for other in says[index + 1 :] if not _displace_one_another(one, other, always_above)
            ]
            while position := explorer.sketch(at, due, one.stands, x.or_(*(other.stands for other in others))):
                for other in [other for other in others if position.of(other.stands)]:
                    others.remove(other)
                    clash = ask.clash(one, other)
                    if position.of(clash) or explorer.sketch(at, due, clash):
                        yield one, other


def _displace_one_another(one: Say, other: Say, above: dict[Key, frozenset[Key]]) -> bool:
    return one.rule.key in above[other.rule.key] or other.rule.key in above[one.rule.key]
