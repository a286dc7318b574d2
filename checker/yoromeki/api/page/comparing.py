"""Two houses side by side: first what their files choose differently, and then what comes of it."""

from collections.abc import Iterator
from itertools import chain

from yoromeki.api.page.plain import Plain
from yoromeki.diff import Comparison
from yoromeki.flow.system import System
from yoromeki.ir.expr import TRUE
from yoromeki.messages import Text
from yoromeki.model.choices import setting_value
from yoromeki.model.titles import title_of
from yoromeki.protocol.adapter import Json
from yoromeki.reading import Reader

Row = tuple[str, object]  # what a player calls something, and how a house has it


def names_of(ours: System, theirs: System, language: str) -> list[str]:
    names = [one.model.name.say(language) for one in (ours, theirs)]
    apart = [Text(key, title=names[0]).say(language) for key in ("web.this_one", "web.that_one")]
    return names if names[0] != names[1] else apart


def contrast(ours: System, theirs: System, language: str) -> Json:
    files = [[one.source for one in side.model.lineage] for side in (ours, theirs)]
    shared = sum(one == other for one, other in zip(*files, strict=False))
    a, b = (
        dict(_choices(one, language)) | dict(_rules(one, shared, language) if shared else ())
        for one in (ours, theirs)
    )
    yes, no = (Text(f"web.{key}").say(language) for key in ("has", "lacks"))
    rows = []
    for title in (title for title in a | b if a.get(title) != b.get(title)):
        if title in a and title in b:
            rows.append([title, str(a[title]), str(b[title])])
        elif isinstance((a | b)[title], str):  # a setting that one of them lacks says nothing
            rows.append([title, *(yes if title in side else no for side in (a, b))])
    return {"names": names_of(ours, theirs, language), "rows": rows}


def _choices(system: System, language: str) -> Iterator[Row]:
    model, choice = system.model, system.choice
    yield Text("web.players").say(language), system.state.shape.players
    for key in (key for key in model.settings if key.name != "players"):
        yield title_of(model.settings[key]).say(language), setting_value(model, choice, key)
    yield from (
        (title_of(one).say(language), "") for key, one in model.options.items() if key in choice.options
    )


def _rules(system: System, shared: int, language: str) -> Iterator[Row]:
    """Those that are written on top of the files that both extend, and that bear on something."""
    model, active, reader = system.model, system.lowerer.rules.active, Reader(system)
    for rule in chain(*model.versions.values()):
        claim, title = rule.claim, title_of(rule).say(language)
        targets = [model.versions[key] for key in claim.targets if key.kind == "rule"]
        in_use = [any(system.setup.on(one.key.option) is TRUE for one in versions) for versions in targets]
        bears = all(in_use) if claim.form == "priority" else any(in_use) or not in_use
        if rule.level >= shared and not rule.option and bears and active(rule) is TRUE:
            if claim.form == "drop" and not rule.prose.say(language):
                yield from (
                    (Text("settle.title_without", rule=title_of(one[0])).say(language), "") for one in targets
                )
            else:
                yield (
                    Text("web.reworded", title=title).say(language) if rule.replaces else title,
                    reader.sentence(rule).say(language),
                )


def comparison_view(comparison: Comparison, language: str) -> Json:
    names = names_of(comparison.a, comparison.b, language)
    plain = Plain(language, comparison.a.model, comparison.b.model, sides=dict(zip("AB", names, strict=True)))
    listed = (*comparison.differences, *comparison.beyond)
    return {
        "verdict": comparison.verdict,
        "lines": plain.lines(comparison.lines()),
        "differences": [plain.lines(one.lines()) for one in listed],
        "closing": plain.lines(comparison.closing()),
    }
