"""An interview in which a program answers through the adapter protocol."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from yoromeki import cards
from yoromeki.conformance.program import Program
from yoromeki.flow.system import System
from yoromeki.learning.evidence import Evidence, table_of
from yoromeki.learning.house import House, Writer
from yoromeki.learning.interview import ASKS, Answer, Interview, outright
from yoromeki.learning.knowledge import Knowledge
from yoromeki.learning.questions import Questions
from yoromeki.learning.search import Search
from yoromeki.learning.tables import MOST_FAULTS, find_tables, unusable_reply
from yoromeki.messages import Text
from yoromeki.model.choices import choose
from yoromeki.model.load import Loaded

_TRICKS_FOR_A_CARD = 4


class Examination(NamedTuple):
    interview: Interview
    answers: list[Answer]
    house: House
    skipped: list[str]  # kinds of question
    left_out: int  # answers that contradicted others
    refused: int


def examined(
    loaded: Loaded, settings: Mapping[str, int], command: Sequence[str], timeout: float, language: str
) -> Examination:
    with Program(command, timeout, MOST_FAULTS) as program:
        evidence = Evidence(program, takes_no_for_an_answer=True)
        interview = _interview(loaded, settings, evidence)
        ask, given, answers = evidence.said_of(interview.learner.system), list[Answer](), list[Answer]()
        clashes: list[list[int]] = []
        while request := interview.question(answers, [ask for ask in ASKS if ask not in evidence.skipped]):
            said = ask(request)
            given += [] if request["ask"] in evidence.skipped else [Answer(request, said)]
            while clash := interview.contradiction(answers := sparing_most(given, clashes)):
                clashes.append(clash)
        if not any(one.said for one in given):
            raise unusable_reply(next(iter(program.replies.values()), None))
        left_out = sum(one != other for one, other in zip(given, answers, strict=True))
        writer = Writer(interview, answers, is_finished=True, left_out=left_out)
        house = writer.house(Text("web.new_title").say(language), language, ask)
    skipped, refused = [ask for ask in ASKS if ask in evidence.skipped], sum(not one.said for one in given)
    return Examination(interview, answers, house, skipped, left_out, refused)


def sparing_most(answers: Sequence[Answer], clashes: Sequence[Sequence[int]]) -> list[Answer]:
    """With one of each clash unknown: that which is in most of them, or else the latest."""
    kept = [*answers]
    while counts := Counter(place for clash in clashes for place in clash):
        worst = max(counts, key=lambda place: (counts[place], place))
        kept[worst], clashes = Answer(kept[worst].request, None), [one for one in clashes if worst not in one]
    return kept


def _interview(loaded: Loaded, given: Mapping[str, int], evidence: Evidence) -> Interview:
    """A program is not asked outright. What it turns down shows the settings, or they are guessed."""
    choice = choose(loaded.model, (), given)
    if all(one.key in choice.settings for one in outright(loaded)):
        return Interview(loaded, given)
    tables = find_tables(loaded, choice, evidence)
    search = Search(_likeliest(tables, evidence), evidence)
    search.narrow(["bid"])
    told, system = search.knowledge.told(), search.system
    known = {
        key: told[one] for key, one in system.setup.variables.items() if key.kind == "setting" and one in told
    }
    fixed = system.choice.settings
    unsure = [key.name for key in fixed if any(one.choice.settings[key] != fixed[key] for one in tables)]
    return Interview(loaded, {key.name: value for key, value in (known | {**fixed}).items()}, unsure)


def _likeliest(tables: list[System], evidence: Evidence) -> System:
    """Of the decks that it takes, the fullest one whose added cards it tells from cards that do not exist."""
    decks = {
        table_of(one)[2]: one for one in reversed(tables) if table_of(one)[:2] == table_of(tables[0])[:2]
    }
    (deck, likeliest), *fuller = decks.items()
    for more, system in fuller:
        questions = Questions(system, Random(0))
        questions.keep_to_contracts_of(Knowledge(system))
        for _ in range(_TRICKS_FOR_A_CARD):
            theme = [*cards.each_card(more & ~deck)]
            evidence.ask(questions.request("winner", questions.drawn("winner", theme)), system)
        if not evidence.knows(more & ~deck, system):
            break
        deck, likeliest = more, system
    return likeliest
