"""The interview as the page holds it. Each request brings all the answers so far."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from yoromeki.api.page.edits import BadRequest, field
from yoromeki.api.page.plain import Plain
from yoromeki.api.page.views import rules_view
from yoromeki.diagnostics import InputError
from yoromeki.learning.house import Writer
from yoromeki.learning.interview import ASKS, Answer, Interview
from yoromeki.learning.scenes import Scene
from yoromeki.model.load import load_shipped
from yoromeki.model.titles import title_of
from yoromeki.protocol.adapter import Json
from yoromeki.settle.workspace import Shelf, widest_house

_MOST_ANSWERS = 200


@lru_cache(maxsize=1)
def _interview(*settings: tuple[str, int]) -> Interview:
    return Interview(load_shipped(widest_house()), dict(settings))


def _read(body: Any) -> tuple[Interview, list[Answer]]:
    settings, given = field(body, "settings", dict), field(body, "answers", list)
    interview, answers = _interview(*((name, field(settings, name, int)) for name in settings)), []
    for one in given[:_MOST_ANSWERS]:
        scene, picks = Scene(field(one, "request", dict), interview.tricks), field(one, "picks", list)
        try:
            if scene.ask not in ASKS or not set(picks) <= set(scene.choices):
                raise ValueError
            _view(scene, "en")
            answers.append(scene.answer(picks))
            interview.learner.forecast(scene.request)
        except (InputError, LookupError, TypeError, ValueError, AssertionError):
            raise BadRequest("an answer is to a question that the interview does not ask") from None
    return interview, answers


def _view(scene: Scene, language: str) -> Json:
    return {
        "request": scene.request,
        "words": scene.question.say(language),
        "notes": [one.say(language) for one in scene.notes],
        "table": scene.table,
        "choices": scene.choices,
    }


def next_step(body: Any, language: str) -> Json:
    """The next `question`, which `again` may give; or the answers `at_odds`; or neither at the end."""
    interview, answers = _read(body)
    scenes = [_view(Scene(one.request, interview.tricks), language) for one in answers]
    if at_odds := interview.contradiction(answers):
        return {"scenes": scenes, "at_odds": at_odds}
    if "again" in body:
        request = _read(body | {"answers": [{"request": body["again"], "picks": []}]})[1][0].request
    elif not (request := interview.question(answers) or {}):
        return {"scenes": scenes}
    return {"scenes": scenes, "question": _view(Scene(request, interview.tricks), language)}


def house_view(body: Any, language: str) -> Json:
    interview, answers = _read(body)
    if interview.contradiction(answers):
        raise BadRequest("the answers contradict each other")
    writer = Writer(interview, answers, is_finished=field(body, "finished", bool))
    house = writer.house(field(body, "title", str), language)
    plain = Plain(language, house.report.model)
    return {
        "text": house.text,
        "verdict": house.report.verdict,
        "rules": [*_learned(house.text, language)],
        "warnings": [plain(one.message) for one in house.report.warnings],
        "doubtful": [title_of(one).say(language) for one in house.doubtful],
        "missed": house.missed,
    }


def _learned(text: str, language: str) -> Iterator[Json]:
    """As the switches will show them."""
    view = rules_view(Shelf({}).draft(text, language))["rules"]
    entries = [one for group in view["groups"] for one in group["entries"]]
    for one in sorted(entries, key=lambda one: "on" in one):
        if one.get("on", True):
            yield {
                "title": one["title"],
                "words": str(one.get("value", one["sentence"])),
                "guess": one["guess"],
            }
    yield from ({"title": "", "words": one["sentence"], "guess": one["guess"]} for one in view["own"])
