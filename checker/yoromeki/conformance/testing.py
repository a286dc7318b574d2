"""Tests another program against the rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from yoromeki.conformance.cases import put_cases
from yoromeki.conformance.faults import Reply
from yoromeki.conformance.grouping import grouped, with_rules
from yoromeki.conformance.program import Program
from yoromeki.conformance.recordings import read_recording
from yoromeki.conformance.replies import (
    ASKS,
    REPLY_FIELDS,
    Case,
    Failure,
    failure_of,
    is_skip,
    lacks_view,
    not_one_of,
)
from yoromeki.conformance.showing import group_lines, headline
from yoromeki.conformance.slips import with_slips
from yoromeki.flow.system import System
from yoromeki.limits import deep
from yoromeki.messages import Series, Text, quoted
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.deciding import deciding_rules
from yoromeki.report.page import Line, render

FORMAT = 1

_MOST_FAULTS = 5
_RESULTS = ("passed", "failed", "skipped")


def conform(
    system: System,
    program: Sequence[str] | Path,
    made: Iterable[Case],
    require: Iterable[str],
    timeout: float,
) -> "Conformance":
    """`program` is an adapter's command line, or the path of its recorded answers. `made` is lazy."""
    required = list(dict.fromkeys(require))
    for ask in required:
        if ask not in REPLY_FIELDS:
            raise not_one_of("--require", ask, REPLY_FIELDS)
    adapter = Adapter(system)
    system.transitions  # noqa: B018 - a fault in the rules shows before anything is started
    if isinstance(program, Path):
        return Conformance(adapter, read_recording(program, adapter), required)
    with Program(program, timeout, _MOST_FAULTS) as running:
        cases = put_cases(system, running, made, REPLY_FIELDS)
    return Conformance(adapter, [(case, running.replies.get(case.request["id"])) for case in cases], required)


class Conformance:
    def __init__(
        self, adapter: Adapter, answered: Sequence[tuple[Case, Reply | None]], require: Sequence[str]
    ) -> None:
        self._adapter = adapter
        wanted = {*ASKS, *require, *(case.request["ask"] for case, _ in answered)}
        self._asks: Mapping[str, Counter[str]] = {ask: Counter() for ask in REPLY_FIELDS if ask in wanted}
        self._failures: list[Failure] = []
        passes: list[Case] = []
        for case, reply in answered:
            if reply is None:
                result = "unasked"
            elif is_skip(reply) or ("error" in case.expect and isinstance(reply, dict)):
                result = "skipped"
            elif failure := failure_of(case, reply):
                result = "failed"
                self._failures.append(with_rules(failure, adapter))
            else:
                result = "passed"
                passes.append(case)
            self._asks[case.request["ask"]][result] += 1
        self.views_missing = sum(lacks_view(case, got) for case, got in answered if got and not is_skip(got))
        if self._failures:
            passes = [
                one._replace(rules=deciding_rules(adapter, one.request)) if one.line else one
                for one in passes
            ]
        self._groups = with_slips(grouped(self._failures, passes, adapter.system), passes, adapter.system)
        total = sum(self._asks.values(), Counter[str]())
        self.passed, self.failed, self.skipped, self.unasked = (total[one] for one in (*_RESULTS, "unasked"))
        self.missing = [ask for ask in require if self._asks[ask]["skipped"] or not self._asks[ask]]

    @property
    def verdict(self) -> str:
        return "failed" if self.failed else "skipped" if self.missing or not self.passed else "passed"

    @deep()
    def to_json(self, language: str = "en") -> Json:
        group_of = {id(one): index for index, group in enumerate(self._groups) for one in group.failures}
        place_of = {id(one): index for index, one in enumerate(self._failures)}
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            "passed": self.passed,
            "failed": self.failed,
            "skipped": self.skipped,
            "unasked": self.unasked,
            "asks": {ask: {one: counts[one] for one in _RESULTS} for ask, counts in self._asks.items()},
            "missing": self.missing,
            "views_missing": self.views_missing,
            "groups": [
                {
                    "kind": group.simplest.kind,
                    "ask": group.simplest.ask,
                    "rules": list(group.rules),
                    "count": len(group.failures),
                    "simplest": place_of[id(group.simplest)],
                    "summary": headline(group, self._adapter.system).say(language),
                }
                for group in self._groups
            ],
            "failures": [one.to_json(language) | {"group": group_of[id(one)]} for one in self._failures],
        }

    def text(self, language: str = "en") -> str:
        return render(self.lines(), language)

    def lines(self) -> Iterator[Line]:
        yield from group_lines(self._groups, self._adapter)
        yield from self._summary()

    def _summary(self) -> Iterator[Line]:
        counts = {"passed": f"{self.passed:,}", "failed": f"{self.failed:,}", "skipped": f"{self.skipped:,}"}
        tone = {"passed": "good", "failed": "bad", "skipped": "caution"}[self.verdict]
        yield Line(Text(f"conform.verdict_{self.verdict}", **counts), tone=tone)
        totals = {ask: one["passed"] + one["failed"] for ask, one in self._asks.items() if _tested(one)}
        if tested := [f"{ask} {count:,}" for ask, count in totals.items()]:
            yield Line(Text("conform.tested", asks=Series(tested, plain=True)), 2)
        if untested := [ask for ask, one in self._asks.items() if not _tested(one)]:
            yield Line(Text("conform.untested", asks=quoted(untested)), 2)
        if self.views_missing:
            yield Line(Text("conform.views_missing", count=f"{self.views_missing:,}"), 2)
        if self.missing:
            yield Line(Text("conform.missing", asks=quoted(self.missing)), 2, "caution")
        if self.unasked:
            yield Line(Text("conform.unasked", count=f"{self.unasked:,}"), 2, "caution")


def _tested(counts: Counter[str]) -> bool:
    return bool(counts["passed"] or counts["failed"])
