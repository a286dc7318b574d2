"""A rule file as the page shows it: its switches, its own rules and its errors."""

from collections.abc import Iterator, Sequence

from yoromeki.api.page.scenes import deck_view, place
from yoromeki.diagnostics import InputError, Problem
from yoromeki.messages import Series, Text, spoken
from yoromeki.model import choices
from yoromeki.model.definitions import Model, Need, Option, Setting
from yoromeki.model.load import load_shipped, shipped, shipped_name
from yoromeki.model.outline import choosable, group_of, option_prose, parts_of
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import GROUPS
from yoromeki.protocol.adapter import Json
from yoromeki.settle.causes import is_guess
from yoromeki.settle.draft import Draft
from yoromeki.settle.editing import Layout
from yoromeki.settle.switching import items
from yoromeki.settle.workspace import widest_house
from yoromeki.settle.writing import called
from yoromeki.syntax import tree


def errors_view(error: InputError, text: str, language: str) -> Json:
    def view(problem: Problem) -> Json:
        help = spoken(problem.help or "", language)
        return {"message": problem.message.say(language), "help": help, **place(problem.span, text)}

    return {"errors": [*map(view, error.problems)]}


def rules_view(draft: Draft) -> Json:
    """As much as can be told. Switches can be shown, and used, while only an option's needs are unmet."""
    view: Json = {"text": draft.text, "errors": []}
    try:
        view["rules"] = _rules(draft)
        view["table"] = deck_view(draft)
        _ = draft.failures
    except InputError as error:
        view |= errors_view(error, draft.text, draft.language)
    return view


def houses(language: str) -> list[Json]:
    models = {name: load_shipped(name).model for name in shipped()}
    sentences = {name: model.prose.say(language) for name, model in models.items()}
    titles = {name: model.name.say(language) for name, model in models.items()}
    return [{"name": name, "title": titles[name], "sentence": sentences[name]} for name in models]


def first_questions(language: str) -> list[Json]:
    """Of the interview. They need no solver."""
    from yoromeki.learning.interview import outright
    from yoromeki.learning.scenes import setting_question

    return [
        {"name": one.name, "words": setting_question(one).say(language), "low": one.low, "high": one.high}
        for one in outright(load_shipped(widest_house()))
    ]


def code_view(link: str) -> Json:
    """A QR code's modules, row by row. It has none if the link is too long for one."""
    import segno

    try:
        matrix = segno.make_qr(link, error="l").matrix
    except ValueError:
        return {"rows": []}
    return {"rows": ["".join(map(str, row)) for row in matrix]}


def _rules(draft: Draft) -> Json:
    model, language, widest = draft.model, draft.language, widest_house()
    grouped: dict[str, list[Json]] = {group: [] for group in GROUPS}
    guesses = {one.key(model) for one in items(draft) if one.is_guess and not one.is_resting}
    for one in choosable(model):
        view = _setting(draft, one) if isinstance(one, Setting) else _option(draft, one)
        entry = {"name": one.name, "title": title_of(one).say(language), **view}
        entry["guess"] = one.key in guesses
        grouped[group_of(draft.loaded, one)].append(entry)
    more = len(load_shipped(widest).model.names["option"].keys() - model.names["option"].keys())
    return {
        "title": model.name.say(language),
        "house": shipped_name(model.parent),
        "parent": model.parent.name.say(language) if model.parent else None,
        "more": {"house": widest, "count": more},
        "groups": [
            {"title": Text(f"words.group_{group}").say(language), "entries": found}
            for group, found in grouped.items()
        ],
        "own": list(_own_rules(draft)),
    }


def _setting(draft: Draft, setting: Setting) -> Json:
    model, choice = draft.model, draft.choice
    assignments = choices.assignments_to(model, choice, setting.key)
    owners = (one.option for one in assignments if one.option)
    fixing = [called(model.options[key]) for key in owners if key in choice.options]
    return {
        "sentence": draft.reader.sentence(setting).say(draft.language),
        "search": " ".join(setting.prose.texts),
        "value": choices.setting_value(model, choice, setting.key),
        "low": setting.low,
        "high": setting.high,
        "fixed": bool(fixing),
        "notes": [Text("web.fixed_by", options=Series(fixing)).say(draft.language)] if fixing else [],
    }


def _option(draft: Draft, option: Option) -> Json:
    model, prose = draft.model, option_prose(draft.model, option)
    needs = [Series((_need(model, one) for one in either), alternatives=True) for either in option.needs]
    related: dict[str, Sequence[object]] = {
        "needs": needs,
        "brings": [called(model.options[key]) for key in option.brings],
        "excludes": [called(model.options[key]) for key in choices.rivals(model, option.key)],
    }
    notes = (Text(f"web.{key}", things=Series(things)) for key, things in related.items() if things)
    return {
        "sentence": draft.reader.sentence(option).say(draft.language),
        "search": " ".join(
            (*prose.texts, *(text for part in parts_of(model, option.key) for text in part.prose.texts))
        ),
        "on": option.key in draft.choice.options,
        "notes": [note.say(draft.language) for note in notes],
    }


_COMPARISONS = {"==": "is", "!=": "not", "<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}


def _need(model: Model, need: Need) -> Text:
    if not need.comparison:
        return called(model.options[need.key])
    setting = called(model.settings[need.key])
    return Text(f"web.need_{_COMPARISONS[need.comparison]}", setting=setting, value=need.value)


def _own_rules(draft: Draft) -> Iterator[Json]:
    stated = (*draft.model.rules, *draft.model.waivers)
    own = {one.span.start: one for one in stated if one.span.source is draft.source}
    for what, start, _ in Layout(draft).statements:
        if isinstance(what, tree.Rule | tree.Waive):
            waiver = isinstance(what, tree.Waive)
            one = own[what.name.span.start]
            title = Text("web.waiver") if waiver else title_of(one)
            sentence, reading = (
                words(one).say(draft.language)
                for words in (draft.reader.sentence, draft.reader.ranked_reading)
            )
            yield {
                "start": start,
                "title": spoken(title, draft.language),
                "sentence": sentence,
                "reading": "" if reading == sentence else reading,
                "ruling": getattr(what, "is_ruling", waiver),
                "guess": is_guess(draft.text, start),
            }
