"""Holds a check's verdict, findings and warnings against the truth. Each function yields what is false."""

from pathlib import Path

from semantics.examples import failing_cases
from semantics.game import Game
from semantics.house import Choice, every_choice, files_choice, open_choices, with_brought
from semantics.records import replay
from semantics.truth import troubles_at


def covered_choices(model, all_options):
    return open_choices(model) if all_options else [files_choice(model)]


def faults_of(truths, all_options):
    """All that should keep the rules from being proved."""
    faults = {"broken example" for _ in failing_cases(truths.loaded)}
    for choice in covered_choices(truths.loaded.model, all_options):
        truth = truths[choice]
        faults |= {f"{one.kind} {one.about}" for one in truth.troubles}
        if "auction" in truth.house.phases and any(
            map(truth.is_hopeless, truth.unwinnable & truth.played_for)
        ):
            faults.add("unwinnable")
        hopes = [one for one in truth.house.promises if not one.always]
        faults |= {f"broken {one.name}" for one in hopes if not truth.happens("met", one.key)}
    return sorted(faults)


def judge_report(report, truths, all_options):
    if report["verdict"] == "proved" and (faults := faults_of(truths, all_options)):
        yield "false proved", f"in truth: {', '.join(faults)}"
    if (report["verdict"] == "findings") != bool(report["findings"]):
        yield "false verdict", f"{report['verdict']} with {len(report['findings'])} findings"
    for finding in report["findings"]:
        if why := _why_finding_is_false(finding, truths, all_options):
            yield f"false {finding['kind']}", f"{why}: {finding}"
    for warning in report["warnings"]:
        if not WARNINGS[warning["kind"]](warning, truths, all_options):
            yield f"false {warning['kind']}", warning["message"]


def _why_finding_is_false(finding, truths, all_options):
    model, kind = truths.loaded.model, finding["kind"]
    if kind == "broken" and finding["question"] != "promise":
        lines = [case.span.line for case in failing_cases(truths.loaded)]
        return None if finding["span"]["line"] in lines else "the example holds"
    options = with_brought(model, [model.names["option"][name] for name in finding["use"]])
    settings = {model.names["setting"][name]: value for name, value in finding["set"].items()}
    covered = [truths[choice] for choice in covered_choices(model, all_options) if choice.options == options]
    covered = [truth for truth in covered if settings.items() <= truth.house.settings.items()]
    reasons = [_why_it_does_not_show(finding, truth) for truth in covered]
    return None if None in reasons else next(iter(reasons), "its choice is not covered")


def _why_it_does_not_show(finding, truth):
    kind, record = finding["kind"], finding["game"]
    if not record:
        hopes = [one for one in truth.house.promises if not one.always and one.name in finding["rules"]]
        unmet = [one for one in hopes if not truth.surely_happens("met", one.key)]
        return None if kind == "broken" and unmet else "no `possible` promise fails"
    state, illegal = replay(Game(truth.house), record)
    if illegal is not None:
        return f"move {illegal} cannot be made"
    if kind == "unwinnable":
        return None if state.at.terms in truth.unwinnable else "a game wins it"
    about = finding["rules"] if kind == "broken" else [finding["question"]]
    met = {(one.kind, one.about) for one in troubles_at(state)}
    return None if any((kind, name) in met for name in about) else f"its game meets {sorted(met) or 'none'}"


def _rule_of(warning, truths):
    """A rule and its replacements have one name, so the warning's place says which is meant."""
    place = (warning["rules"][0], Path(warning["span"]["file"]).name, warning["span"]["line"])
    rules = truths.loaded.model.rules
    return next(one for one in rules if (one.name, Path(one.span.source.name).name, one.span.line) == place)


def _never(what, rule, truths):
    return not any(truths[choice].surely_happens(what, rule) for choice in every_choice(truths.loaded.model))


def _is_dead(warning, truths, _):
    return _never("applied", _rule_of(warning, truths), truths)


def _is_shadowed(warning, truths, _):
    rule = _rule_of(warning, truths)
    has_one_above = any(one.lower is rule.key for one in truths.loaded.model.priorities)
    return has_one_above and _never("stood", rule, truths)


def _is_overruled(warning, truths, _):
    model = truths.loaded.model
    truth, named = truths[files_choice(model)], [one for one in model.rules if one.name in warning["rules"]]
    return not any(truth.surely_happens("stood", one) for one in named)


def _is_idle_rule(warning, truths, _):
    rule = _rule_of(warning, truths)
    return rule.claim.if_possible and _never("narrowed", rule, truths)


def _is_idle_option(warning, truths, _):
    model = truths.loaded.model
    option, choices = model.names["option"][warning["rules"][0]], every_choice(model)

    def are_alike(on, off):
        stopping = on.unwinnable & off.unwinnable
        return on.as_seen(stopping) == off.as_seen(stopping)

    pairs = [(choice, Choice(choice.options - {option}, choice.settings)) for choice in choices]
    return all(are_alike(truths[on], truths[off]) for on, off in pairs if on != off and off in choices)


def _hides_a_name(warning, truths, _):
    model, name = truths.loaded.model, warning["rules"][0]
    return bool(model.parent) and any(
        names.get(name) not in (None, model.names[space].get(name))
        for space, names in model.parent.names.items()
    )


def _is_never_played(_, truths, all_options):
    choices = covered_choices(truths.loaded.model, all_options)
    ends = [(one.end.at, truths[choice]) for choice in choices for one in truths[choice].games]
    return all(at.leader is None or at.terms in truth.unwinnable for at, truth in ends)


def _is_powerless(warning, truths, _):
    model = truths.loaded.model
    on = files_choice(model)
    off = Choice(on.options - {model.names["option"][warning["rules"][0]]}, on.settings)
    stopping = truths[on].unwinnable & truths[off].unwinnable
    return truths[on].as_seen(stopping) == truths[off].as_seen(stopping)


def _has_a_real_game(warning, truths, all_options):
    choices = covered_choices(truths.loaded.model, all_options)
    return any(replay(Game(truths[one].house), warning["game"])[1] is None for one in choices)


WARNINGS = {
    "powerless_option": _is_powerless,
    "vacuous_condition": _has_a_real_game,
    "dead_rule": _is_dead,
    "shadowed_rule": _is_shadowed,
    "overruled_rule": _is_overruled,
    "idle_rule": _is_idle_rule,
    "idle_option": _is_idle_option,
    "hidden_name": _hides_a_name,
    "never_played": _is_never_played,
}
