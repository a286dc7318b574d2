"""The whole check: examples, every question at every step, promises and warnings."""

from collections.abc import Callable
from contextlib import suppress

from yoromeki.check import possibilities
from yoromeki.check.causes import Inquiry
from yoromeki.check.findings import Finding, Open, Report
from yoromeki.check.fixes import advised
from yoromeki.check.lints import cautions
from yoromeki.check.witness import Referee
from yoromeki.diagnostics import refusal
from yoromeki.flow.promises import is_kept
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Transition
from yoromeki.messages import Text
from yoromeki.model.definitions import GAME_QUESTIONS, WINNABLE
from yoromeki.model.order import rules_above
from yoromeki.report import wording
from yoromeki.runtime.examples import Failure, run_examples
from yoromeki.solve.search import Explorer, NoGame
from yoromeki.solve.solver import Clock, OutOfTime, Solver

# Once there is a finding the verdict is settled, and the slow search for more gets only this long.
_SECONDS_FOR_MORE = 15.0


def check(whole: System, seconds: float, progress: Callable[[float], None]) -> Report:
    """`progress` is told the share of the steps that is done."""
    loaded, clock = whole.loaded, Clock(seconds)
    report = Report(loaded.model, whole.choice)
    try:
        systems = whole.by_shape(clock.check) if whole.choice.open else [whole]
        report.combinations = sum(system.setup.combinations() for system in systems)
    except OutOfTime:
        report.open += map(Open, GAME_QUESTIONS.values())
        return report
    if not systems:
        raise refusal("errors.no_combination")
    report.examples, failures = run_examples(loaded)
    explorers = [Explorer(system, clock) for system in systems]
    referee = Referee(loaded)
    inquiry = Inquiry(referee, rules_above(loaded.model))
    for index, explorer in enumerate(explorers):
        # What is asked between tricks is mostly asked at the end too, where fewer rules lead to it.
        steps = sorted(explorer.system.steps.values(), key=lambda step: step.at is At.BETWEEN)
        for done, step in enumerate(steps):
            progress((index + done / len(steps)) / len(explorers))
            try:
                _require_a_deal(explorer.system, step, clock)
                inquiry.examine(explorer, step)
            except OutOfTime:
                asked = [one.ask.question for one in step.checks if one.trouble is not FALSE]
                report.open += map(Open, asked or [GAME_QUESTIONS["void_deal"]])
            if whole.choice.open:
                explorer.forget()
    for system in systems:
        _note_coverage(report, system)
    _settle_slowly(inquiry, report, clock, has_findings=bool(failures))
    found = [*inquiry.findings.values(), *_possibilities(explorers, referee, report, clock)]
    findings = [*sorted(found, key=_plainest_first), *map(_broken_example, failures)]
    report.findings = advised(loaded.model, findings, inquiry.left_out)
    report.open = list(dict.fromkeys(report.open))
    report.obligations = [one for explorer in explorers for one in explorer.obligations]
    with suppress(OutOfTime):
        report.warnings += cautions(explorers, clock, is_proved=report.verdict == "proved")
    return report


def _require_a_deal(system: System, step: Transition, clock: Clock) -> None:
    """A combination in which the cards cannot be dealt would be proved for nothing."""
    shape = system.state.shape
    short = x.less(x.count(shape.deck), x.number(shape.players * shape.hand_size))
    if (
        step.at is At.DEAL
        and short is not FALSE
        and (position := Solver(system.setup.constraints, clock).solve(short))
    ):
        raise system.lowerer.deck_too_small(position.of(shape.deck).bit_count())


def _note_coverage(report: Report, system: System) -> None:
    asked = {one.ask.question for step in system.steps.values() for one in step.checks}
    questions = [*GAME_QUESTIONS.values(), *(one.key for one in system.model.questions)]
    report.questions = {key: None for key in questions if key in asked or key in report.questions}
    promises = [WINNABLE] * (WINNABLE in asked) + [one.key for one in system.model.promises]
    report.promises = {
        **report.promises,
        **{key: None for key in promises if is_kept(system.setup, key) is not FALSE},
    }


def _settle_slowly(inquiry: Inquiry, report: Report, clock: Clock, *, has_findings: bool) -> None:
    """The suspects that guided play did not reach share the time that is left."""
    budget = Clock(_SECONDS_FOR_MORE, clock) if has_findings or inquiry.findings else clock
    for index, suspect in enumerate(inquiry.unsettled):
        if inquiry.is_reported(suspect.cause):
            continue
        suspect.explorer.clock = Clock(budget.left / min(3, len(inquiry.unsettled) - index), budget)
        try:
            result = suspect.explorer.find_slowly(suspect.sought)
        except OutOfTime:
            result = NoGame.UNKNOWN
        suspect.explorer.clock = clock
        if suspect.explorer.system.choice.open:
            suspect.explorer.forget()
        if result is NoGame.UNKNOWN:
            report.open.append(Open(suspect.cause.question, suspect.cause.kind, suspect.culprits))
        elif result is not NoGame.IMPOSSIBLE:
            inquiry.report(suspect.cause, result)
            budget = Clock(_SECONDS_FOR_MORE, budget)


def _possibilities(
    explorers: list[Explorer], referee: Referee, report: Report, clock: Clock
) -> list[Finding]:
    broken: dict[object, Finding] = {}
    for explorer in explorers:
        if not possibilities.every_bid_has_an_ending(explorer):
            report.open.append(Open(WINNABLE, "unwinnable"))
        for step in explorer.system.steps.values():
            for goal in (goal for goal in step.goals if goal.promise not in broken):
                try:
                    result = possibilities.examine(explorer, referee, step, goal)
                except OutOfTime:
                    result = NoGame.UNKNOWN
                if isinstance(result, Finding):
                    broken[goal.promise] = result
                elif result:
                    report.open.append(Open(goal.promise.key, "broken", (goal.promise,)))
    return list(broken.values())


def _plainest_first(finding: Finding) -> tuple[int, int]:
    order = [*GAME_QUESTIONS]
    return len(finding.use), order.index(finding.question) if finding.question in order else len(order)


def _broken_example(failure: Failure) -> Finding:
    case, system = failure.case, failure.system
    scene: list[wording.Words] = [" ".join(case.span.text.split())]
    charges = [(Text("position.decides", rule=wording.Named(rule)), rule.span) for rule in failure.rules]
    if failure.trouble:
        scene.append(wording.headline(failure.trouble))
    elif failure.got:
        scene.append(Text("findings.got", got=wording.value_words(*failure.got)))
    headline = Text("findings.broken_example", title=failure.example.prose.title)
    question = failure.question.name if failure.question else "example"
    where = (Text("findings.the_example"), case.span)
    return Finding(
        "broken", question, failure.rules, case.span, system, headline, tuple(scene), (where, *charges)
    )
