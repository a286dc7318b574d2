"""A check's report, as JSON and for a reader."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from yoromeki.check.findings import FORMAT, Caution, Finding, Open, choice_json, chosen_options
from yoromeki.files import MARK
from yoromeki.limits import deep
from yoromeki.messages import Series, Speakable, Text, quoted
from yoromeki.model.choices import Choice
from yoromeki.model.definitions import Definition, Key, Model
from yoromeki.model.order import question_text
from yoromeki.report.observation import Words
from yoromeki.report.page import Line, render
from yoromeki.report.wording import Named
from yoromeki.solve.smt import unsatisfiable
from yoromeki.solve.solver import Obligation

# With more findings than this, a summary by option and the first few stand for them.
_MOST_IN_FULL = 25
_FIRST_FEW = 5
_MOST_OWN = 30


@dataclass
class Report:
    model: Model
    choice: Choice
    combinations: int = 0
    findings: list[Finding] = field(default_factory=list)
    warnings: list[Caution] = field(default_factory=list)
    open: list[Open] = field(default_factory=list)
    questions: dict[Key, None] = field(default_factory=dict)  # those that the game asks, in order
    promises: dict[Key, None] = field(default_factory=dict)
    examples: int = 0
    sizes: dict[str, tuple[int, int]] = field(default_factory=dict)  # the least and the most of each
    own: list[tuple[Definition, Speakable]] = field(
        default_factory=list
    )  # the house's rules, each as it reads
    obligations: list[Obligation] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "findings" if self.findings else "undecided" if self.open else "proved"

    def lines(self, *, everything: bool = False) -> Iterator[Line]:
        return report_lines(self, everything=everything)

    def text(self, language: str = "en") -> str:
        return render(self.lines(everything=True), language)

    def smt_files(self) -> dict[str, str]:
        """Each question that z3 answered with "no such position", as a script for any solver."""
        scripts = {}
        for index, (at, assertions) in enumerate(self.obligations, 1):
            scripts[f"{index:04}_{at}.smt2"] = unsatisfiable(assertions, f"{MARK}. Step: {at}.")
        return scripts

    @deep()
    def to_json(self, language: str = "en") -> dict[str, Any]:
        result = {
            "format": FORMAT,
            "verdict": self.verdict,
            "combinations": self.combinations,
            **choice_json(self.model, self.choice),
            "findings": [finding.to_json(language) for finding in self.findings],
            "warnings": [warning.to_json(language) for warning in self.warnings],
            "open": [one.to_json() for one in self.open],
        }
        if self.verdict == "proved":
            result["proved"] = {
                "questions": [key.name for key in self.questions],
                "promises": [key.name for key in self.promises],
                "examples": self.examples,
                "sizes": {name: list(bounds) for name, bounds in self.sizes.items()},
                "own": [{"name": one.name, "reading": reading.say(language)} for one, reading in self.own],
            }
        return result


def choice_words(use: list[str], settings: dict[str, int]) -> Words:
    parts = [*use, *(f"{name} = {value}" for name, value in settings.items())]
    return Series(parts, plain=True) if parts else Text("report.no_options")


def finding_lines(finding: Finding, *, with_choice: bool) -> Iterator[Line]:
    yield Line(finding.headline, tone="bad")
    if with_choice and (finding.use or finding.settings):
        yield Line(Text("findings.under", choice=choice_words(finding.use, finding.settings)), 2)
    yield from (Line(words, 2) for words in finding.scene)
    yield from (Line(words, 2, place=span) for words, span in finding.charges)
    if not finding.charges:
        yield Line(Text("report.no_rule"), 2, place=finding.span)
    for index, words in enumerate(finding.help):
        yield Line(Text("report.more_help" if index else "words.help", help=words), 2)
    yield Line()


def report_lines(report: Report, *, everything: bool = False) -> Iterator[Line]:
    findings, varied = report.findings, bool(report.choice.open)
    summarised = varied and len(findings) > _MOST_IN_FULL and not everything
    for finding in findings[:_FIRST_FEW] if summarised else findings:
        yield from finding_lines(finding, with_choice=varied)
    if summarised:
        yield from _by_option(report)
    for warning in report.warnings:
        yield Line(Text("words.warning", message=warning.message), tone="caution", place=warning.span)
        yield from (Line(words, 2) for words in warning.details)
        yield from [Line(Text("words.help", help=warning.help), 2)] * bool(warning.help)
    yield from [Line()] if report.warnings else []
    if report.open:
        yield Line(Text("report.left_open" if findings else "report.undecided"), tone="caution")
        for one in report.open:
            yield Line(open_words(one), 2)
            yield from [Line(Text("findings.help_harmless", line=one.fix), 4, "quiet")] * bool(one.fix)
        yield Line(Text("words.help", help=Text("report.undecided_help")), 2)
    if findings:
        count = len(findings)
        yield Line(Text("report.one_finding" if count == 1 else "report.findings", count=count), tone="bad")
    elif not report.open:
        yield from _proved(report)


def _by_option(report: Report) -> Iterator[Line]:
    fixed = set(chosen_options(report.model, report.choice))
    counts: Counter[str] = Counter()
    partners: dict[str, dict[str, None]] = {}
    for finding in report.findings:
        parties = _parties(report, finding, fixed)
        counts.update(parties)
        for name in parties:
            partners.setdefault(name, {}).update(dict.fromkeys(other for other in parties if other != name))
    yield Line(Text("report.by_option", shown=_FIRST_FEW, count=len(report.findings)), tone="heading")
    for name, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])):
        key = "report.option_with" if partners[name] else "report.option_alone"
        yield Line(Text(key, name=name, count=count, others=Series(sorted(partners[name]), plain=True)), 2)
    yield Line(Text("words.help", help=Text("report.summary_help")), 2)
    yield Line()


def _parties(report: Report, finding: Finding, fixed: set[str]) -> list[str]:
    """The finding's options, but for those that are on only because another needs them."""
    options = [option for key, option in report.model.options.items() if key in finding.system.choice.options]
    needed = {need.key for option in options for alternatives in option.needs for need in alternatives}
    needed |= {other for option in options for other in option.brings}
    named = {one.option or one.key.option for one in finding.named}
    wanted = (one for one in options if one.key in named or one.key not in needed)
    return [one.name for one in wanted if one.name not in fixed]


def open_words(one: Open) -> Words:
    asked = one.question
    topic = Text("report.promise", name=asked.name) if asked.kind == "promise" else question_text(asked)
    if one.kind is None:
        return Text("report.open_time", topic=topic)
    key = "report.open_rules" if one.named and one.question.kind != "promise" else "report.open_kind"
    return Text(key, topic=topic, kind=one.kind, rules=quoted(rule.name for rule in one.named))


def _sizes_words(sizes: dict[str, tuple[int, int]]) -> Text:
    spans = {
        name: low if low == high else Text("report.between", low=low, high=high)
        for name, (low, high) in sizes.items()
    }
    return Text("report.sizes", **spans)


def _proved(report: Report) -> Iterator[Line]:
    model, choice = report.model, report.choice
    yield Line(Text("report.proved", title=model.name), tone="good")
    use, settings = choice_json(model, choice).values()
    if choice.open:
        yield Line(Text("report.combinations", count=f"{report.combinations:,}"), 2)
    if use or settings or not choice.open:
        heading = "report.always_with" if choice.open else "report.options"
        yield Line(Text(heading, choice=choice_words(use, settings)), 2)
    yield Line(_sizes_words(report.sizes), 2)
    if own := report.own:
        yield Line(Text("report.own"), 2)
        for one, reading in own[:_MOST_OWN]:
            yield Line(Text("report.own_rule", rule=Named(one), reading=reading), 4)
        yield from [Line(Text("report.own_more", count=len(own) - _MOST_OWN), 4, "quiet")] * (
            len(own) > _MOST_OWN
        )
    if report.promises:
        yield Line(Text("report.promises", names=quoted(key.name for key in report.promises)), 2)
    if report.examples:
        yield Line(Text("report.examples", count=report.examples), 2)
