"""An interview in which a program answers through the adapter protocol."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from yoromeki.conformance.program import Program
from yoromeki.learning.evidence import Evidence, table_of
from yoromeki.learning.house import House, Writer
from yoromeki.learning.interview import ASKS, Answer, Interview, outright
from yoromeki.learning.search import Search
from yoromeki.learning.tables import MOST_FAULTS, find_tables, unusable_reply
from yoromeki.messages import Text
from yoromeki.model.choices import choose
from yoromeki.model.load import Loaded


class Examination(NamedTuple):
    interview: Interview
    answers: list[Answer]
    house: House
    skipped: list[str]  # kinds of question
    left_out: int  # answers that contradicted others


def examined(
    loaded: Loaded, settings: Mapping[str, int], command: Sequence[str], timeout: float, language: str
) -> Examination:
    with Program(command, timeout, MOST_FAULTS) as program:
        evidence = Evidence(program, takes_no_for_an_answer=True)
        interview = Interview(loaded, _settings(loaded, settings, evidence))
        ask, given, answers = evidence.said_of(interview.learner.system), list[Answer](), list[Answer]()
        clashes: list[list[int]] = []
        while request := interview.question(answers, [ask for ask in ASKS if ask not in evidence.skipped]):
            said = ask(request)
            given += [] if request["ask"] in evidence.skipped else [Answer(request, said)]
            while clash := interview.contradiction(answers := sparing_most(given, clashes)):
                clashes.append(clash)
        if not any(one.said for one in given):
            raise unusable_reply(next(iter(program.replies.values()), None))
        house = Writer(interview, answers, is_finished=True).house(
            Text("web.new_title").say(language), language, ask
        )
    left_out = sum(one != other for one, other in zip(given, answers, strict=True))
    return Examination(interview, answers, house, [ask for ask in ASKS if ask in evidence.skipped], left_out)


def sparing_most(answers: Sequence[Answer], clashes: Sequence[Sequence[int]]) -> list[Answer]:
    """With one of each clash unknown: that which is in most of them, or else the latest."""
    kept = [*answers]
    while counts := Counter(place for clash in clashes for place in clash):
        worst = max(counts, key=lambda place: (counts[place], place))
        kept[worst], clashes = Answer(kept[worst].request, None), [one for one in clashes if worst not in one]
    return kept


def _settings(loaded: Loaded, given: Mapping[str, int], evidence: Evidence) -> dict[str, int]:
    """A program is not asked outright. What it takes and turns down shows them, or they stay unknown."""
    choice = choose(loaded.model, (), given)
    known = dict(choice.settings)
    if len(known) < len(outright(loaded)):
        tables = find_tables(loaded, choice, evidence)
        tables = [one for one in tables if table_of(one)[:2] == table_of(tables[0])[:2]]
        fixed = tables[0].choice.settings.items()
        known |= {
            key: value for key, value in fixed if all(one.choice.settings[key] == value for one in tables)
        }
        search = Search(tables[-1], evidence)
        search.narrow(["bid"])
        told, variables = search.knowledge.told(), search.system.setup.variables
        known |= {key: told[one] for key, one in variables.items() if key.kind == "setting" and one in told}
    return {key.name: value for key, value in known.items()}
