"""The interview in a terminal, where a person or a program answers."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from yoromeki import cards
from yoromeki.learning.examining import examined
from yoromeki.learning.house import House, Writer
from yoromeki.learning.interview import Answer, Interview, outright
from yoromeki.learning.scenes import Scene, setting_question
from yoromeki.messages import Series, Text, quoted
from yoromeki.model.choices import choose
from yoromeki.model.definitions import Setting
from yoromeki.model.load import load_shipped
from yoromeki.protocol.typed import card_words
from yoromeki.report.page import Line
from yoromeki.settle.workspace import widest_house

Show = Callable[[list[Line]], None]
Ask = Callable[[Text], str | None]  # folded text, or none to stop

# A program that types the same wrong answer for ever must not keep this running.
_MOST_TRIES = 100
_DONT_KNOW, _BACK, _ALL = "?", "b", "a"


class Outcome(NamedTuple):
    text: str  # of the rule file
    verdict: str
    lines: list[Line]


class _Stop(Exception):
    pass


class _Back(Exception):
    pass


def of_program(settings: Mapping[str, int], command: Sequence[str], timeout: float, language: str) -> Outcome:
    interview, answers, house, skipped, left_out, refused = examined(
        load_shipped(widest_house()), settings, command, timeout, language
    )
    outcome = _outcome(interview, answers, house)
    notes = [Text("interview.skipped", asks=quoted(skipped))] * bool(skipped)
    notes += [Text("interview.left_out", count=left_out)] * bool(left_out)
    notes += [Text("interview.refused", count=refused)] * bool(refused)
    return outcome._replace(lines=[*outcome.lines, *(Line(one, 2, "caution") for one in notes)])


def of_person(settings: Mapping[str, int], show: Show, ask: Ask, language: str) -> Outcome:
    talk = _Talk(settings, show, ask)
    show([Line(Text("interview.keys"), tone="quiet")])
    is_finished = False
    while not is_finished:
        try:
            is_finished = not talk.go_on()
        except _Back:
            talk.go_back()
        except (_Stop, KeyboardInterrupt):
            break
    writer = Writer(talk.interview, talk.answers, is_finished=is_finished)
    return _outcome(talk.interview, talk.answers, writer.house(Text("web.new_title").say(language), language))


class _Talk:
    def __init__(self, settings: Mapping[str, int], show: Show, ask: Ask) -> None:
        self._show, self._ask, loaded = show, ask, load_shipped(widest_house())
        given = choose(loaded.model, (), settings).settings
        self._given = {key.name: value for key, value in given.items()}
        self._outright = [one for one in outright(loaded) if one.key not in given]
        self._values: list[int | None] = []
        self._interviews = cache(lambda *pairs: Interview(loaded, dict(pairs)))
        self._again: list[Answer] = []  # the next question, where it is not to be chosen afresh
        self.answers: list[Answer] = []

    @property
    def interview(self) -> Interview:
        said = {
            one.name: value
            for one, value in zip(self._outright, self._values, strict=False)
            if value is not None
        }
        return self._interviews(*(self._given | said).items())

    def go_on(self) -> bool:
        if len(self._values) < len(self._outright):
            self._values.append(self._setting(self._outright[len(self._values)]))
            return True
        request = self._again.pop().request if self._again else self.interview.question(self.answers)
        if not request:
            self._show([Line(), Line(Text("interview.no_more"), tone="heading")])
            if self._ask(Text("interview.prompt_done")) == _BACK:
                raise _Back
            return False
        scene = Scene(request, self.interview.tricks)
        self._show([Line(), Line(scene.question, tone="heading"), *_scene_lines(scene)])
        self._show([Line(_numbered(scene), 2)])
        answers = [*self.answers, scene.answer(self._picks(scene))]
        # The later ones were asked because of the earlier, but each is true or false by itself.
        while places := self.interview.contradiction(answers):
            self._again.append(answers.pop(self._mistaken(answers, places)))
        self.answers = answers
        return True

    def go_back(self) -> None:
        if self.answers:
            self._again = [self.answers.pop()]
        else:
            self._again, self._values = [], self._values[:-1]

    def _typed(self, prompt: Text) -> Iterator[str]:
        for _ in range(_MOST_TRIES):
            if (typed := self._ask(prompt)) is None:
                break
            if typed == _BACK:
                raise _Back
            yield typed
            self._show([Line(Text("interview.not_understood"), tone="caution")])
        raise _Stop

    def _setting(self, setting: Setting) -> int | None:
        self._show([Line(), Line(setting_question(setting), tone="heading")])
        values = {str(one): one for one in range(setting.low, setting.high + 1)}
        typed = self._typed(Text("interview.prompt_setting", low=setting.low, high=setting.high))
        bare = (one.rstrip("人枚") for one in typed)
        return values.get(next(one for one in bare if one in values or one == _DONT_KNOW))

    def _picks(self, scene: Scene) -> list[str]:
        meanings = {str(number): one for number, one in enumerate(scene.choices, 1)}
        for typed in self._typed(Text(f"interview.prompt_{scene.ask}")):
            if typed == _DONT_KNOW:
                return []
            words = meanings if typed == _ALL and scene.ask == "legal" else card_words(typed)
            picks = [meanings.get(word) or _card_among(word, scene.choices) for word in words]
            if picks and all(picks) and (len(picks) == 1 or scene.ask == "legal"):
                break
        return list(dict.fromkeys(picks))

    def _mistaken(self, answers: list[Answer], places: list[int]) -> int:
        if len(places) == 1:
            self._show([Line(Text("interview.unheard_of"), tone="caution")])
            return places[0]
        self._show([Line(), Line(Text("interview.at_odds"), tone="caution")])
        for number, place in enumerate(places, 1):
            self._show([Line(f"{number}."), *_answer_lines(answers[place], self.interview)])
        numbered = {str(number): place for number, place in enumerate(places, 1)} | {_DONT_KNOW: places[-1]}
        try:
            return next(
                numbered[one] for one in self._typed(Text("interview.prompt_outcome")) if one in numbered
            )
        except _Back:
            return places[-1]


def _card_among(word: str, codes: list[str]) -> str:
    """A joker with no number is the one that is there."""
    card, jokers = cards.parse_card(word), [one for one in codes if one in cards.JOKER_CODES]
    if cards.means_any_joker(word) and len(jokers) == 1:
        return jokers[0]
    return cards.code(card) if card and cards.code(card) in codes else ""


def _numbered(scene: Scene) -> Series:
    numbered = enumerate(map(scene.words, scene.choices), 1)
    return Series(
        (Text("interview.numbered", number=number, words=words) for number, words in numbered), plain=True
    )


def _scene_lines(scene: Scene, *, with_choices: bool = False) -> Iterator[Line]:
    yield from (Line(one, 2) for one in scene.notes)
    if scene.table and (with_choices or scene.ask == "legal"):
        yield Line(Text("interview.table", cards=Series(map(scene.words, scene.table), plain=True)), 2)
    if with_choices and scene.ask == "legal":
        yield Line(Text("position.hand", cards=Series(map(scene.words, scene.choices), plain=True)), 2)


def _answer_lines(answer: Answer, interview: Interview) -> Iterator[Line]:
    scene = Scene(answer.request, interview.tricks)
    yield from _scene_lines(scene, with_choices=True)
    yield Line(
        Text("interview.your_answer", words=Series(map(scene.words, scene.picks(answer)), plain=True)), 2
    )


def _outcome(interview: Interview, answers: list[Answer], house: House) -> Outcome:
    counts = Counter(one.request["ask"] for one in answers)
    lines = [Line(), *(Line(one, 2 if one else 0, "quiet") for one in house.text.splitlines()), Line()]
    is_proved = house.report.verdict == "proved"
    lines.append(
        Line(
            Text("interview.proved" if is_proved else "report.undecided"), tone="good" if is_proved else "bad"
        )
    )
    lines.append(
        Line(
            Text(
                "interview.asked", tricks=counts["winner"], hands=counts["legal"], results=counts["outcome"]
            ),
            2,
        )
    )
    lines += (Line(Text("words.warning", message=one.message), 2, "caution") for one in house.report.warnings)
    if house.missed:
        lines.append(Line(Text("interview.missed"), tone="caution"))
        lines += (line for place in house.missed for line in _answer_lines(answers[place], interview))
    return Outcome(house.text, house.report.verdict, lines)
