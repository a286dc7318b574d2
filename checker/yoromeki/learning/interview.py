"""An interview: the questions about tricks, hands and results, for one who may not know, and may err."""

import json
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from yoromeki.diagnostics import refusal
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.learning.learner import Learner
from yoromeki.learning.symbolic_replies import Said
from yoromeki.model import choices
from yoromeki.model.definitions import Key, Setting
from yoromeki.model.load import Loaded
from yoromeki.model.vocabulary import GAME_VALUES
from yoromeki.protocol.adapter import Json

ASKS = ("winner", "legal", "outcome")
_MOST = {"winner": 60, "legal": 25, "outcome": 10}
_MOST_UNKNOWN_IN_A_ROW = 5
_TRIES = {"winner": 160, "legal": 160, "outcome": 240}
_LEAST_BITS = 0.07


class Answer(NamedTuple):
    request: Json
    said: Said | None  # none for "don't know"


def outright(loaded: Loaded) -> list[Setting]:
    """What players know without being shown cards: what shapes the game, and the first file's settings."""
    model = loaded.model
    shaping = {
        node.key
        for name in GAME_VALUES
        for let in model.values[model.game_value(name)]
        for node in let.value.walk()
    }
    settings = (
        one
        for key, one in model.settings.items()
        if model.is_visible(key) and (not key.level or key in shaping)
    )
    return sorted(settings, key=lambda one: -one.key.level)


class Interview:
    """It keeps no answers of its own, so any of them can be taken back."""

    def __init__(self, loaded: Loaded, settings: Mapping[str, int], unsure: Container[str] = ()) -> None:
        """A setting that is not given has its usual value, as a guess. So is one that is `unsure`."""
        model = loaded.model
        given = choices.choose(model, (), settings)
        self.guessed = [
            one.key for one in outright(loaded) if one.key not in given.settings or one.name in unsure
        ]
        values = {key: choices.setting_value(model, given, key) for key in self.guessed}
        opened = choices.opened(model, replace(given, settings=values | {**given.settings}))
        systems = System(loaded, opened).by_shape()
        if not systems:
            raise refusal("identify.no_combination")
        self.learner = Learner(systems[0], ASKS)
        self.learner.questions.keep_to_contracts_of(self.learner.knowledge)
        self.tricks = systems[0].state.shape.hand_size
        self._facts = cache(self._fact)
        self._assumed: dict[str, Expr] = {}

    def _fact(self, request: str, said: Said) -> Expr:
        return self.learner.fact(json.loads(request), said)

    def facts(self, answers: Sequence[Answer]) -> dict[int, Expr]:
        """By the answer's place."""
        known = ((index, one.request, one.said) for index, one in enumerate(answers))
        return {index: self._facts(json.dumps(request), said) for index, request, said in known if said}

    def contradiction(self, answers: Sequence[Answer]) -> list[int]:
        """The places of a few answers that no house gives together. Empty if some house gives them all."""
        facts, learner = self.facts(answers), self.learner
        if learner.particles.allows(facts.values()):
            return []
        places = {fact: index for index, fact in facts.items()}
        return sorted(places[fact] for fact in learner.knowledge.at_odds([*places]))

    def question(self, answers: Sequence[Answer], asks: Sequence[str] = ASKS) -> Json | None:
        """None once no question is worth asking. The answers hold no contradiction."""
        begun = max((ASKS.index(one.request["ask"]) for one in answers), default=0)
        for ask in (ask for ask in ASKS[begun:] if ask in asks):
            put = [one for one in answers if one.request["ask"] == ask]
            lately = put[-_MOST_UNKNOWN_IN_A_ROW:]
            if len(put) >= _MOST[ask] or sum(not one.said for one in lately) == _MOST_UNKNOWN_IN_A_ROW:
                continue
            self._hold(answers)
            if request := self.learner.splitter(ask).best(_TRIES[ask], _LEAST_BITS):
                return request
        return None

    def _hold(self, answers: Sequence[Answer]) -> None:
        """What was not known is taken to be as most houses have it, or it would be asked again and again."""
        particles, facts = self.learner.particles, [*self.facts(answers).values()]
        unknown = {json.dumps(one.request): one.request for one in answers if not one.said}
        assumed = {name: fact for name, fact in self._assumed.items() if name in unknown}
        while not particles.hold([*assumed.values(), *facts]) and assumed:
            del assumed[next(iter(assumed))]
        for name in (name for name in unknown if name not in assumed):
            assumed[name] = self.learner.likeliest(unknown[name])
            particles.hold([*assumed.values(), *facts])
        self._assumed = assumed

    def settled(self, answers: Sequence[Answer], *, is_finished: bool) -> set[str]:
        """The kinds of question that were asked to their end, and all answered."""
        begun = max((ASKS.index(one.request["ask"]) for one in answers), default=0)
        put = {ask: [one for one in answers if one.request["ask"] == ask] for ask in ASKS}
        ended = ASKS if is_finished else ASKS[:begun]
        return {ask for ask in ended if 0 < len(put[ask]) < _MOST[ask] and all(one.said for one in put[ask])}

    @cached_property
    def asked_about(self) -> dict[Key, list[str]]:
        """The options on which a question can turn, each with the kinds of question."""
        system, found = self.learner.system, dict[Key, list[str]]()
        for ask, terms in self.learner.terms.items():
            unasked = x.fixing({one.variable: 0 for one in system.queries[ask].inputs if one.default == 0})
            read = set(x.variables(*map(unasked, terms)))
            for key in (key for key, variable in system.setup.variables.items() if variable in read):
                found.setdefault(key, []).append(ask)
        return found
