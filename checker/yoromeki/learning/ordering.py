"""Learns a program's order of rules, where no combination in the files' own order gives its answers."""

from functools import partial
from typing import NamedTuple

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.learning.evidence import Answer, Evidence
from yoromeki.learning.house import child_of, oracle_of
from yoromeki.learning.interview import ASKS
from yoromeki.learning.learner import Learner
from yoromeki.learning.proving import Known, proved
from yoromeki.learning.rulings import Precedence, Ranker
from yoromeki.learning.search import ask_until_in_vain
from yoromeki.learning.symbolic_replies import UNSETTLED
from yoromeki.model.choices import choose
from yoromeki.model.load import Loaded, shipped_name
from yoromeki.protocol.adapter import POSITION_ASKS, Json
from yoromeki.settle.editing import Layout


class LearnedOrder(NamedTuple):
    loaded: Loaded  # a file with the rulings in it, and no switch
    rulings: str
    stated: list[Precedence]


class _Contradicted(Exception):
    pass


def known_from(evidence: Evidence, system: System) -> Known:
    answers = (one for one in evidence.answers_for(system) if one.request["ask"] in POSITION_ASKS)
    return [(one.request, one.said) for one in answers if one.said != UNSETTLED]


def learned_order(system: System, evidence: Evidence) -> LearnedOrder | None:
    """None if no order fits, or if the files' own does."""
    asks = [ask for ask in ASKS if evidence.answers(ask)]
    if not asks:
        return None
    learner = Learner(system, ASKS)
    try:
        _ask_all(learner, system, evidence, asks)
    except _Contradicted:
        return None
    learner.up_to_date()
    house, model = learner.plainest(), system.model
    choice = system.setup.fixing(house)
    lines = [f'ruleset "" extends {shipped_name(model) or "parent"}']
    lines += (f"use {key.name}" for key in choice.options - choose(model).options)
    lines += (f"set {key.name} = {value}" for key, value in choice.settings.items())
    draft = child_of(model, "\n".join([*lines, ""]), "en")
    oracle = partial(oracle_of, learner, house, evidence.said_of(system))
    ranker = Ranker(draft, learner, house, lambda request: oracle(request)[1])
    if ranker.dropped:  # the program lacks a rule, which is no matter of order
        return None
    draft, _ = proved(ranker.draft, known_from(evidence, system), oracle)
    written = [one for one in Layout(draft).statements if not one.items]
    if not written:
        return None
    rulings = "\n" + draft.text[written[0].start :]
    return LearnedOrder(child_of(model, f"{lines[0]}\n{rulings}", "en").loaded, rulings, ranker.stated)


def _ask_all(learner: Learner, system: System, evidence: Evidence, asks: list[str]) -> None:
    knowledge = learner.knowledge

    def learn(answer: Answer | None) -> bool:
        if not answer or answer.request["ask"] not in asks or answer.said == UNSETTLED:
            return False
        fact = learner.fact(answer.request, answer.said)
        is_news = knowledge.allows(x.not_(fact))
        if is_news and not knowledge.learn(fact):
            raise _Contradicted
        return is_news

    def put(request: Json) -> bool:
        return learn(evidence.ask(request, system))

    assert learner.order
    own = (one for one in system.model.priorities if not one.span.source.shipped and not one.option)
    for flag in (flag for one in own if (flag := learner.order.flags.get((one.higher, one.lower)))):
        knowledge.learn(x.not_(flag))
    for answer in evidence.answers_for(system):
        learn(answer)
    learner.questions.keep_to_contracts_of(knowledge)
    for ask in asks:
        ask_until_in_vain(learner.positions(ask), put)
