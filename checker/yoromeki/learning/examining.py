"""An interview in which a program answers through the adapter protocol."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from yoromeki.conformance.program import Program
from yoromeki.learning.evidence import Evidence, table_of
from yoromeki.learning.interview import ASKS, Answer, Interview, outright
from yoromeki.learning.search import Search
from yoromeki.learning.tables import MOST_FAULTS, find_tables, unusable_reply
from yoromeki.model.choices import choose
from yoromeki.model.load import Loaded


class Examination(NamedTuple):
    interview: Interview
    answers: list[Answer]
    skipped: list[str]  # kinds of question
    left_out: int  # answers that contradicted earlier ones


def examined(
    loaded: Loaded, settings: Mapping[str, int], command: Sequence[str], timeout: float
) -> Examination:
    with Program(command, timeout, MOST_FAULTS) as program:
        evidence = Evidence(program, takes_no_for_an_answer=True)
        interview = Interview(loaded, _settings(loaded, settings, evidence))
        answers, left_out = list[Answer](), 0
        while request := interview.question(answers, [ask for ask in ASKS if ask not in evidence.skipped]):
            answer = evidence.ask(request, interview.learner.system)
            answers += (
                []
                if request["ask"] in evidence.skipped
                else [Answer(request, answer.said if answer else None)]
            )
            if interview.contradiction(answers):
                answers[-1], left_out = Answer(request, None), left_out + 1
        if not left_out and not any(one.said for one in answers):
            raise unusable_reply(next(iter(program.replies.values()), None))
    return Examination(interview, answers, [ask for ask in ASKS if ask in evidence.skipped], left_out)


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
