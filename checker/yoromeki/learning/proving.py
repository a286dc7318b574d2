"""Settles whatever a learned house leaves open, as the answers have it, until the house is proved."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from yoromeki.check.checker import check
from yoromeki.check.findings import Finding
from yoromeki.check.lints import overruled
from yoromeki.check.reporting import Report
from yoromeki.flow.queries import QUESTION_OF
from yoromeki.learning.symbolic_replies import Said, said_in
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.requests import Requests
from yoromeki.settle import questions
from yoromeki.settle.causes import as_guess
from yoromeki.settle.draft import Draft
from yoromeki.settle.switching import switched
from yoromeki.settle.tidying import tidied
from yoromeki.solve.budget import Meter
from yoromeki.solve.prover import Prover

Known = Sequence[tuple[Json, Said]]
# What the house would say of a position that nobody was asked about, and whether that is sure.
Oracle = Callable[[Json], tuple[Said | None, bool]]

_SECONDS = 120.0
_ASK_OF = {question: ask for ask, question in QUESTION_OF.items()}


def proved(
    draft: Draft, known: Known, oracle: Oracle = lambda request: (None, False)
) -> tuple[Draft, Report]:
    """An option that stands in the way of a proof is left off. Only a fault in the parent can remain."""
    while (report := check(draft.system, _SECONDS, lambda share: None)).verdict != "proved":
        before, findings = draft, report.findings
        while findings:
            draft = _answered(draft, findings[0], known, oracle)
            findings = questions.carried_over(draft, questions.games_of(findings[1:]))
        if draft is before and (draft := _with_less(draft, report)) is before:
            break
    return draft, report


def misses(draft: Draft, known: Known) -> list[int]:
    """The places of the answers that the file does not give."""
    adapter = Adapter(draft.system)
    replies = enumerate((request, said, adapter.answer(dict(request))) for request, said in known)
    return [
        at for at, (request, said, reply) in replies if "error" in reply or said_in(request, reply) != said
    ]


def _answered(draft: Draft, finding: Finding, known: Known, oracle: Oracle) -> Draft:
    question, is_sure = questions.question_of(draft, finding), False
    if (ask := _ASK_OF.get(finding.question)) and question.game and finding.trouble:
        position = question.game.position
        if question.game.at == draft.system.flow.asked_at[finding.question]:
            said, is_sure = oracle(request := Requests(draft.system).about(ask, position))
            known = [*known, (request, said)] if said else known
    if not question.answers:
        return draft

    def harm(answered: Draft) -> tuple[int, bool, int]:
        """A waiver changes no game."""
        changes_play = len(answered.model.waivers) == len(draft.model.waivers)
        return len(misses(answered, known)), changes_play, len([*overruled(Prover(answered.system, Meter()))])

    best = min((one.draft for one in question.answers), key=harm)
    return best if is_sure else replace(best, text=as_guess(best.text, len(draft.text), draft.language))


def _with_less(draft: Draft, report: Report) -> Draft:
    own = [one.option for one in draft.model.switches if one.on and one.span.source is draft.source]
    named = [*(one.named for one in report.findings), *(one.named for one in report.open)]
    blamed = {one.option or one.key.option for some in named for one in some}
    if not own:
        return draft
    option = max(reversed(own), key=blamed.__contains__)
    note = Text("identify.file_left_off", name=option.name).say(draft.language)
    return tidied(switched(draft, option.name, on=False)).adding(f"# {note}")
