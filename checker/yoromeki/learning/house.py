"""The rule file that an interview's answers come to."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from yoromeki.check.reporting import Report
from yoromeki.diagnostics import Source
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.learning.interview import Answer, Interview, outright
from yoromeki.learning.knowledge import Combination
from yoromeki.learning.learner import Learner
from yoromeki.learning.proving import misses, proved
from yoromeki.learning.rulings import Ranker
from yoromeki.learning.symbolic_replies import Said
from yoromeki.messages import Series, Text
from yoromeki.model import choices
from yoromeki.model.definitions import Key, Model, Option, Setting
from yoromeki.model.load import shipped_name
from yoromeki.model.titles import title_of
from yoromeki.protocol.adapter import Json
from yoromeki.settle.draft import Draft
from yoromeki.settle.writing import string

Witness = Callable[[Json], Said | None]

_SURE = 0.9  # of the houses that are still possible
_MOST_NAMED = 8
_WIDTH = {"en": 100, "ja": 50}


class House(NamedTuple):
    text: str
    report: Report
    doubtful: list[Option]  # left off, as a guess
    missed: list[int]  # the places of the answers that the file does not give


def child_of(parent: Model, text: str, language: str) -> Draft:
    """Whatever its header names."""
    return Draft(text, partial(Source, "house.yoro"), language, parents=lambda name: parent)


def oracle_of(learner: Learner, house: Combination, ask: Witness, request: Json) -> tuple[Said | None, bool]:
    """Where the house has no answer, or several houses still differ, it asks."""
    forecast = learner.forecast(request)
    said = forecast.under(Position(house))
    if said and learner.particles.share(forecast.fits(said)) >= _SURE:
        return said, True
    heard = ask(request)
    return heard or said, bool(heard) and said in (None, heard)


class Writer:
    def __init__(
        self, interview: Interview, answers: Sequence[Answer], *, is_finished: bool, left_out: int = 0
    ) -> None:
        """The answers hold no contradiction."""
        self._interview, self._answers, self._learner = interview, answers, interview.learner
        self._learner.particles.hold(interview.facts(answers).values())
        self._settled = interview.settled(answers, is_finished=is_finished)
        self._house = self._learner.plainest()
        self._system, self._left_out = self._learner.system, left_out

    def house(self, title: str, language: str, ask: Witness = lambda request: None) -> House:
        model, learner = self._system.model, self._learner
        head = f"ruleset {string(title)} extends {shipped_name(model)}"
        text = "\n".join([*self._notes(language), "", head, "", *self._switches(language)]).rstrip() + "\n"
        oracle = partial(oracle_of, learner, self._house, ask)
        draft = Ranker(
            child_of(model, text, language), learner, self._house, lambda one: oracle(one)[1]
        ).draft
        places = [index for index, one in enumerate(self._answers) if one.said]
        known = [(one.request, one.said) for one in self._answers if one.said]
        draft, report = proved(draft, known, oracle)
        missed = [places[index] for index in misses(draft, known)]
        if count := len(missed) + self._left_out:
            draft = draft.adding(f"# {Text('interview.file_missed', count=count).say(language)}")
        return House(draft.text, report, self._doubtful, missed)

    def _is_guess(self, fact: Expr, asks: Sequence[str]) -> bool:
        """Once no question is left, the houses that differ only say the same in other words."""
        return not self._settled.issuperset(asks) and self._learner.particles.share(fact) < _SURE

    @cached_property
    def _guesses(self) -> set[Key]:
        variables, about = self._system.setup.variables, self._interview.asked_about
        facts = {key: x.is_(variables[key], self._house[variables[key]]) for key in about}
        return {key for key in about if self._is_guess(facts[key], about[key])}

    @cached_property
    def _doubtful(self) -> list[Option]:
        on = self._system.setup.fixing(self._house).options
        return [one for key, one in self._system.model.options.items() if key in self._guesses - on]

    def _notes(self, language: str) -> Iterator[str]:
        count = sum(bool(one.said) for one in self._answers)
        notes = [Text("interview.file_made", count=count), Text("interview.unasked")]
        if len(self._doubtful) > _MOST_NAMED:
            notes.append(Text("interview.many_doubtful", count=len(self._doubtful)))
        elif self._doubtful:
            notes.append(Text("interview.doubtful", rules=Series(map(title_of, self._doubtful), plain=True)))
        for note in notes:
            yield from (f"# {line}" for line in textwrap.wrap(note.say(language), _WIDTH[language]))

    def _switches(self, language: str) -> Iterator[str]:
        model, choice = self._system.model, self._system.setup.fixing(self._house)
        guesses = {*self._interview.guessed, *self._guesses}

        def line(verb: str, one: Setting | Option, value: str = "") -> str:
            title = one.prose.title if language == "ja" else ""
            name = title if title.isidentifier() else string(title) if title else one.name
            return f"{verb} {name}{value}" + f"  # {Text('interview.guess').say(language)}" * (
                one.key in guesses
            )

        yield from (
            line("set", one, f" = {choice.settings[one.key]}") for one in outright(self._system.loaded)
        )
        on = choice.options - choices.choose(model).options
        yield from (line("use", one) for key, one in model.options.items() if key in on)
