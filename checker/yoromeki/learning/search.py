"""Narrows down the combinations for one table: a number of players, a deck and an order of phases."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from yoromeki.conformance.cases import DEFAULT_GAMES, case_parts, put_cases
from yoromeki.conformance.replies import Case, Failure, failure_of, right_reply
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.learning.evidence import Answer, Evidence
from yoromeki.learning.knowledge import Combination, Knowledge
from yoromeki.learning.learner import Learner
from yoromeki.learning.symbolic_replies import UNSETTLED, SymbolicReply
from yoromeki.protocol.adapter import POSITION_ASKS, Adapter, Json

# The auction comes first, since it says which positions can come up. Games come last, as the dearest.
_ASKS = ("bid", "outcome", "score", "winner", "legal", "game")
_GAMES_IN_A_POOL = 7
_MOST_POOLS = 40
_MOST_IN_VAIN = 8
_MISFITS_AT_ONCE = 12
_MOST_REVISIONS = 8


def ask_until_in_vain(rounds: Iterable[Iterable[Json]], ask: Callable[[Json], bool]) -> None:
    """A round ends once several of its requests in a row have ruled nothing out."""
    for requests in rounds:
        in_vain = 0
        for request in requests:
            if (in_vain := 0 if ask(request) else in_vain + 1) >= _MOST_IN_VAIN:
                break


class Search:
    def __init__(self, system: System, evidence: Evidence) -> None:
        self.system, self._evidence = system, evidence
        learner = self._learner = Learner(system)
        self.knowledge, self._rng = learner.knowledge, learner.rng
        self._symbolic, self._questions = learner.symbolic, learner.questions
        self._weighed: dict[str, Answer] = {}
        self._checked: dict[str, Answer] = {}
        self._contradicted = False

    def fits(self, *, thoroughly: bool) -> bool:
        """Asks until no question tells more. Then, if `thoroughly`, tests the result as `conform` would."""
        for answer in self._evidence.answers_for(self.system):
            self._learn(answer)
            if self._contradicted:
                return False
        self.narrow()
        for _ in range(_MOST_REVISIONS if thoroughly else 0):
            if self._contradicted or not (misfits := self._test(self.knowledge.plainest())):
                break
            for answer in misfits:
                self._evidence.kept[answer.name] = answer
                self._learn(answer)
            self.narrow()
        else:
            self._contradicted |= thoroughly
        return not self._contradicted

    def nearest(self) -> list[Failure]:
        """Leaves the knowledge at the combinations that contradict the fewest answers, and gives those."""
        for answer in self._evidence.answers_for(self.system):
            self._learn(answer)
        self.narrow(despite_contradictions=True)
        tested: list[Combination] = []
        for _ in range(_MOST_REVISIONS):
            self._weigh_evidence()
            if (combination := self.knowledge.plainest()) in tested:
                break
            misfits = self._misfits(combination) if tested else self._test(combination)
            self._weighed |= {answer.name: answer for answer in misfits}
            tested.append(combination)
        return self._failures(self.knowledge.plainest(), (self._weighed | self._checked).values())

    def _weigh_evidence(self) -> None:
        """Afresh, since an early answer may have been the wrong one. One kind of request at a time."""
        self.knowledge = Knowledge(self.system)
        for ask in _ASKS:
            told = x.constants(self.knowledge.told())
            answers = (one for one in self._weighed.values() if one.request["ask"] == ask)
            fitting = (self._symbolic.of(one.request, told).fits(one.said) for one in answers)
            self.knowledge.learn_most(fitting)

    def _concrete(self, combination: Combination) -> System:
        return System(self.system.loaded, self.system.setup.fixing(combination))

    def _learn(self, answer: Answer | None, forecast: SymbolicReply | None = None) -> bool:
        """Whether that rules anything out."""
        if not answer or answer.name in self._weighed:
            return False
        self._weighed[answer.name] = answer
        if not forecast:
            told = self.knowledge.told() if answer.request["ask"] == "game" else {}  # only to save time
            forecast = self._symbolic.of(answer.request, x.constants(told))
        fact = forecast.fits(answer.said)
        news = self.knowledge.allows(x.not_(fact))
        possible = not news or self.knowledge.learn(fact)
        self._contradicted |= not possible
        return news and possible

    def narrow(self, asks: Sequence[str] = _ASKS, *, despite_contradictions: bool = False) -> None:
        for ask in filter(self._evidence.answers, asks):
            if self._contradicted and not despite_contradictions:
                return
            self._questions.keep_to_contracts_of(self.knowledge)
            if ask in POSITION_ASKS:
                ask_until_in_vain(self._learner.positions(ask), self._ask)
                continue
            for _ in range(_MOST_POOLS):
                if not self._ask_from_random_games(ask):
                    break
        for ask in filter(self._evidence.answers, (one for one in asks if one not in POSITION_ASKS)):
            if despite_contradictions or not self._contradicted:
                self._ask_rare_games(ask)

    def _in_doubt(self, ask: str) -> list[Expr]:
        """The variables that such a question might tell."""
        told = self.knowledge.told()
        untold = [variable for variable in self.knowledge.variables if variable not in told]
        if ask == "game":
            return untold
        read = set(x.variables(*self._symbolic.terms_behind(ask)))
        return [variable for variable in untold if variable in read]

    def _ask(self, request: Json, forecast: SymbolicReply | None = None) -> bool:
        return self._learn(self._evidence.ask(request, self.system), forecast)

    def _ask_from_random_games(self, ask: str) -> bool:
        if not self._in_doubt(ask):
            return False
        playing = map(self._learner.up_to_date().particle, range(_GAMES_IN_A_POOL))
        pool = [request for one in playing for request in self._questions.about_games(ask, one)]
        return self._ask_best(pool, self._learner.bits)

    def _ask_best(self, pool: Iterable[Json], worth: Callable[[SymbolicReply], float]) -> bool:
        """Again and again, the request of the pool that is worth most. Whether anything was ruled out."""
        told, learnt, in_vain = x.constants(self.knowledge.told()), False, 0
        forecasts = [(request, self._symbolic.of(request, told)) for request in pool]
        forecasts = [one for one in forecasts if any(term.op != "const" for term in one[1].terms)]
        while forecasts and in_vain < _MOST_IN_VAIN:
            self._learner.up_to_date()
            worths = [worth(forecast) for _, forecast in forecasts]
            if max(worths) <= 0:
                break
            if self._ask(*forecasts.pop(worths.index(max(worths)))):
                learnt = True
            else:
                in_vain += 1
        return learnt

    def _ask_rare_games(self, ask: str) -> None:
        for variable in self._in_doubt(ask):
            while variable not in self.knowledge.told():
                one = self.knowledge.plainest()
                other = self.knowledge.nearest_to(one, x.not_(x.is_(variable, one[variable])))
                assert other is not None
                pools = self._questions.separating_games(ask, one, other, self._evidence.asks)
                parting = partial(self._parts, one, other)
                if not any(self._ask_best(pool, parting) for pool in pools):
                    break

    def _parts(self, one: Combination, other: Combination, forecast: SymbolicReply) -> bool:
        """While both still fit."""
        ours, theirs = (forecast.under(Position(values)) for values in (one, other))
        both_fit = (Position(values).of(fact) for values in (one, other) for fact in self.knowledge.facts)
        return bool(ours and theirs and ours != theirs) and all(both_fit)

    def _test(self, combination: Combination) -> list[Answer]:
        system, evidence = self._concrete(combination), self._evidence
        made = chain(*case_parts(system, DEFAULT_GAMES, seed=0))
        cases = put_cases(system, evidence.program, made, evidence.asks)
        answers = (self._evidence.checked(case.request, self.system) for case in cases)
        self._checked |= {answer.name: answer for answer in answers if answer}
        checked = ((case, self._checked.get(case.request["id"])) for case in cases)
        misfits = [answer for case, answer in checked if answer and _failure(case, answer)]
        return self._some_of(misfits)

    def _misfits(self, combination: Combination) -> list[Answer]:
        failures = self._failures(combination, self._checked.values())
        return self._some_of([self._checked[failure.case.request["id"]] for failure in failures])

    def _some_of(self, misfits: list[Answer]) -> list[Answer]:
        """Those of each kind of request, so that one common misfit hides no other."""
        new = [answer for answer in misfits if answer.name not in self._weighed]
        by_ask = [[answer for answer in new if answer.request["ask"] == ask] for ask in _ASKS]
        return [one for some in by_ask for one in self._rng.sample(some, min(len(some), _MISFITS_AT_ONCE))]

    def _failures(self, combination: Combination, answers: Iterable[Answer]) -> list[Failure]:
        adapter, position, failures = Adapter(self._concrete(combination)), Position(combination), []
        values = x.constants(combination)
        for answer in answers:
            case = Case(answer.request, right_reply(answer.request, adapter))
            failure = _failure(case, answer)
            # A request that no game of this combination comes to says nothing against it.
            if failure and (failure.ask == "game" or self._symbolic.of(case.request, values).under(position)):
                failures.append(failure)
        return failures


def _failure(case: Case, answer: Answer) -> Failure | None:
    """Where the rules give no answer, any answer is against them."""
    if "error" not in case.expect:
        return failure_of(case, answer.reply)
    is_decided = "kind" in case.expect and answer.said != UNSETTLED
    return Failure("wrong", case, answer.reply) if is_decided else None
