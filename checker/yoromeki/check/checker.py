"""The whole check: examples, every question at every step, promises and warnings."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from yoromeki.check import possibilities
from yoromeki.check.causes import Inquiry, Suspect
from yoromeki.check.findings import Finding, Open
from yoromeki.check.fixes import advised, closing_line
from yoromeki.check.lints import cautions
from yoromeki.check.reporting import Report
from yoromeki.check.sentences import sentence_cautions
from yoromeki.check.vacuity import vacuous_conditions
from yoromeki.check.witness import Referee
from yoromeki.diagnostics import refusal
from yoromeki.flow.promises import is_kept
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, Expr
from yoromeki.messages import Speakable, Text
from yoromeki.model.definitions import GAME_QUESTIONS, WINNABLE, Definition
from yoromeki.model.order import rules_above
from yoromeki.reading import Reader
from yoromeki.report import wording
from yoromeki.report.observation import Words
from yoromeki.runtime.examples import Failure, run_examples
from yoromeki.solve.budget import Meter, OutOfTime
from yoromeki.solve.search import Budget, NoGame, Search, in_turns
from yoromeki.solve.solver import Solver


def check(whole: System, seconds: float, progress: Callable[[float], None]) -> Report:
    """`progress` is told the share of the steps that is done."""
    loaded, meter = whole.loaded, Meter(seconds)
    report = Report(loaded.model, whole.choice)
    try:
        systems = whole.by_shape(meter.check) if whole.choice.open else [whole]
        report.combinations = sum(system.setup.combinations() for system in systems)
    except OutOfTime:
        report.open += map(Open, GAME_QUESTIONS.values())
        return report
    if not systems:
        raise refusal("errors.no_combination")
    report.examples, failures = run_examples(loaded)
    searches = [Search(system, meter) for system in systems]
    referee = Referee(loaded)
    inquiry = Inquiry(referee, rules_above(loaded.model))
    for index, search in enumerate(searches):
        between = search.system.flow.asked_at["play_over"]
        # What is asked between tricks is mostly asked at the end too, where fewer rules lead to it.
        steps = sorted(search.system.transitions.values(), key=lambda step: step.at == between)
        for done, step in enumerate(steps):
            progress((index + done / len(steps)) / len(searches))
            try:
                _require_a_deal(search, step)
                inquiry.examine(search, step)
            except OutOfTime:
                asked = [one.ask.question for one in step.checks if one.trouble is not FALSE]
                report.open += map(Open, asked or [GAME_QUESTIONS["void_deal"]])
            if whole.choice.open:
                search.prover.forget()
    for system in systems:
        _note_coverage(report, system)
        _note_sizes(report, system)
    report.own = _own_statements(reader := Reader(whole))
    _settle_slowly(inquiry, meter, has_findings=bool(failures))
    left = (one for one in inquiry.unsettled if not inquiry.is_reported(one.cause))
    report.open += (Open(one.cause.question, one.cause.kind, one.culprits) for one in left)
    found = [
        *inquiry.findings.values(),
        *_possibilities(searches, referee, report, has_findings=bool(inquiry.findings)),
    ]
    findings = [*sorted(found, key=_plainest_first), *map(_broken_example, failures)]
    report.findings = advised(loaded.model, findings, inquiry.left_out)
    report.open = [one._replace(fix=closing_line(loaded.model, one)) for one in dict.fromkeys(report.open)]
    report.obligations = [one for search in searches for one in search.prover.obligations]
    report.warnings += sentence_cautions(reader)
    with suppress(OutOfTime):
        provers = [one.prover for one in searches]
        report.warnings += cautions(provers, meter, is_proved=report.verdict == "proved")
        for system in systems:
            report.warnings += vacuous_conditions(system, meter, report.warnings)
    return report


def _require_a_deal(search: Search, step: Transition) -> None:
    """A combination in which the cards cannot be dealt would be proved for nothing."""
    system, shape = search.system, search.system.state.shape
    short = x.less(x.count(shape.deck), x.number(shape.players * shape.hand_size))
    may_be_short = step.at == system.flow.locations[0] and short is not FALSE
    if may_be_short and (position := search.prover.new_solver(system.setup.constraints).solve(short)):
        raise system.lowerer.deck_too_small(position.of(shape.deck).bit_count())


def _note_coverage(report: Report, system: System) -> None:
    asked = {one.ask.question for step in system.transitions.values() for one in step.checks}
    questions = [*GAME_QUESTIONS.values(), *(one.key for one in system.model.questions)]
    report.questions = {key: None for key in questions if key in asked or key in report.questions}
    promises = [WINNABLE] * (WINNABLE in asked) + [one.key for one in system.model.promises]
    report.promises |= {key: None for key in promises if is_kept(system.setup, key) is not FALSE}


def _note_sizes(report: Report, system: System) -> None:
    shape = system.state.shape
    sizes = {
        "players": x.number(shape.players),
        "hand_size": x.number(shape.hand_size),
        "kitty": shape.kitty_size,
    }
    sizes |= {"deck": x.count(shape.deck), "point_cards": x.count(shape.point_cards)}
    for name, size in sizes.items():
        low, high = _bounds(system, size)
        before = report.sizes.get(name, (low, high))
        report.sizes[name] = min(low, before[0]), max(high, before[1])


def _bounds(system: System, size: Expr) -> tuple[int, int]:
    """Over the combinations that are left open."""
    if size.op == "const":
        return size.value, size.value
    solver = Solver(system.setup.constraints, Meter())
    values = [value for value in range(size.low, size.high + 1) if solver.solve(x.is_(size, value))]
    return min(values), max(values)


def _own_statements(reader: Reader) -> list[tuple[Definition, Speakable]]:
    """What the user's files state, as far as it can be in force."""
    system, model = reader.statements.system, reader.model
    rules = [one for one in chain(*model.versions.values()) if system.lowerer.rules.active(one) is not FALSE]
    lets = [
        one
        for group in model.values.values()
        for one, holds in system.setup.in_force(group)
        if holds is not FALSE
    ]
    own = [
        one
        for one in (*lets, *rules)
        if not one.span.source.shipped and system.setup.on(one.option) is not FALSE
    ]
    return [
        (one, reader.ranked_reading(one)) for one in sorted(own, key=lambda one: (one.level, one.span.start))
    ]


def _settle_slowly(inquiry: Inquiry, meter: Meter, *, has_findings: bool) -> None:
    def pursue(suspect: Suspect, budget: Budget) -> object:
        try:
            return inquiry.pursue(suspect, budget)
        finally:
            if suspect.search.system.choice.open:
                suspect.search.prover.forget()

    in_turns(inquiry.unsettled[:], pursue, meter, lambda: has_findings or inquiry.findings)


def _possibilities(
    searches: list[Search], referee: Referee, report: Report, *, has_findings: bool
) -> list[Finding]:
    broken: dict[object, Finding] = {}
    for search in searches:
        # A game that stops at a trouble has no ending, so with one known, nothing follows from that.
        unwon = None if has_findings or WINNABLE in broken else possibilities.bid_with_no_win(search, referee)
        if isinstance(unwon, Finding) and not report.open:
            broken[WINNABLE] = unwon
        elif unwon:
            report.open.append(Open(WINNABLE, "unwinnable"))
        for step in search.system.transitions.values():
            for goal in (goal for goal in step.possibilities if goal.promise not in broken):
                try:
                    result = possibilities.examine(search, referee, step, goal)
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
    scene: list[Words] = [wording.Code(" ".join(case.span.text.split()))]
    charges = [(Text("position.decides", rule=wording.Named(rule)), rule.span) for rule in failure.rules]
    if failure.trouble:
        scene.append(wording.headline(failure.trouble))
    elif failure.got:
        scene.append(Text("findings.got", got=wording.value_words(*failure.got)))
    headline = Text("findings.broken_example", title=failure.example.prose.title)
    question = failure.question.name if failure.question else "example"
    where = (Text("findings.the_example"), case.span)
    charges.insert(0, where)
    return Finding("broken", question, failure.rules, case.span, system, headline, (*scene,), (*charges,))
