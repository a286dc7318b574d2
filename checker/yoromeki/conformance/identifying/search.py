"""Narrows down the combinations for one table: a number of players, a deck and an order of phases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random

from yoromeki.conformance.cases import DEFAULT_GAMES, case_parts, put_cases
from yoromeki.conformance.identifying.interview import Answer, Interview
from yoromeki.conformance.identifying.knowledge import Combination, Knowledge
from yoromeki.conformance.identifying.questions import Questions
from yoromeki.conformance.identifying.symbolic_replies import UNSETTLED, SymbolicAdapter, SymbolicReply
from yoromeki.conformance.replies import Case, Failure, failure_of, right_reply
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.protocol.adapter import POSITION_ASKS, Adapter, Json

# The auction comes first, since it says which positions can come up. Games come last, as the dearest.
_POOLS = {"bid": 6, "outcome": 30, "score": 20, "winner": 80, "legal": 80, "game": 8}
_SAMPLES = 16
_MOST_POOLS = 40
_MOST_IN_VAIN = 8
_MISFITS_AT_ONCE = 12
_MOST_REVISIONS = 8


class Search:
    def __init__(self, system: System, interview: Interview) -> None:
        self.system, self._interview, self._rng = system, interview, Random(0)
        self.knowledge = Knowledge(system)
        self._symbolic, self._questions = SymbolicAdapter(system), Questions(system, self._rng)
        self._evidence: dict[str, Answer] = {}
        self._checked: dict[str, Answer] = {}
        self._contradicted = False

    def fits(self, *, thoroughly: bool) -> bool:
        """Asks until no question tells more. Then, if `thoroughly`, tests the result as `conform` would."""
        for answer in self._interview.answers_for(self.system):
            self._learn(answer)
            if self._contradicted:
                return False
        self._narrow(despite_contradictions=False)
        for _ in range(_MOST_REVISIONS if thoroughly else 0):
            if self._contradicted or not (misfits := self._test(self.knowledge.plainest())):
                break
            for answer in misfits:
                self._interview.evidence[answer.name] = answer
                self._learn(answer)
            self._narrow(despite_contradictions=False)
        else:
            self._contradicted |= thoroughly
        return not self._contradicted

    def nearest(self) -> list[Failure]:
        """Leaves the knowledge at the combinations that contradict the fewest answers, and gives those."""
        for answer in self._interview.answers_for(self.system):
            self._learn(answer)
        self._narrow(despite_contradictions=True)
        tested: list[Combination] = []
        for _ in range(_MOST_REVISIONS):
            self._weigh_evidence()
            if (combination := self.knowledge.plainest()) in tested:
                break
            misfits = self._misfits(combination) if tested else self._test(combination)
            self._evidence |= {answer.name: answer for answer in misfits}
            tested.append(combination)
        return self._failures(self.knowledge.plainest(), (self._evidence | self._checked).values())

    def _weigh_evidence(self) -> None:
        """Afresh, since an early answer may have been the wrong one. One kind of request at a time."""
        self.knowledge = Knowledge(self.system)
        for ask in _POOLS:
            told = x.constants(self.knowledge.told())
            answers = (one for one in self._evidence.values() if one.request["ask"] == ask)
            fitting = (self._symbolic.of(one.request, told).fits(one.said) for one in answers)
            self.knowledge.learn_most(fitting)

    def _concrete(self, combination: Combination) -> System:
        return System(self.system.loaded, self.system.setup.fixing(combination))

    def _learn(self, answer: Answer | None, forecast: SymbolicReply | None = None) -> bool:
        """Whether that rules anything out."""
        if not answer or answer.name in self._evidence:
            return False
        self._evidence[answer.name] = answer
        if not forecast:
            told = self.knowledge.told() if answer.request["ask"] == "game" else {}  # only to save time
            forecast = self._symbolic.of(answer.request, x.constants(told))
        fact = forecast.fits(answer.said)
        news = self.knowledge.one(x.not_(fact)) is not None
        possible = not news or self.knowledge.learn(fact)
        self._contradicted |= not possible
        return news and possible

    def _narrow(self, *, despite_contradictions: bool) -> None:
        for ask in filter(self._interview.answers, _POOLS):
            if self._contradicted and not despite_contradictions:
                return
            self._questions.keep_to_contracts_of(self.knowledge)
            for _ in range(_MOST_POOLS):
                if not self._ask_from_random_pool(ask):
                    break
            if ask in POSITION_ASKS:
                self._ask_rare_positions(ask)
        for ask in filter(self._interview.answers, ("bid", "game")):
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

    def _samples(self, starts: Sequence[Combination], among: Sequence[Expr]) -> list[Combination]:
        samples = list(starts) or [self.knowledge.plainest()]
        while len(samples) < _SAMPLES:
            samples.append(self.knowledge.wander(self._rng.choice(samples), among, self._rng))
        return samples

    def _ask_from_random_pool(self, ask: str) -> bool:
        if not (among := self._in_doubt(ask)):
            return False
        samples = self._samples([], among)
        playing = (samples[-1 - index % _SAMPLES] for index in range(_POOLS[ask]))
        pool = [request for one in playing for request in self._questions.at_random(ask, one)]
        return self._ask_best(pool, samples, among)

    def _ask_best(self, pool: Iterable[Json], samples: list[Combination], among: Sequence[Expr]) -> bool:
        """Again and again, the question on which most pairs of the sampled combinations disagree."""
        told, learnt, in_vain = x.constants(self.knowledge.told()), False, 0
        forecasts = [(request, self._symbolic.of(request, told)) for request in pool]
        forecasts = [one for one in forecasts if any(term.op != "const" for term in one[1].terms)]
        while forecasts and in_vain < _MOST_IN_VAIN:
            positions = [*map(Position, samples)]
            splits = [_pairs_split(forecast, positions) for _, forecast in forecasts]
            if not any(splits):
                break
            request, forecast = forecasts.pop(splits.index(max(splits)))
            if self._learn(self._interview.ask(request, self.system), forecast):
                pairs = zip(samples, positions, strict=True)
                left = [one for one, at in pairs if all(map(at.of, self.knowledge.facts))]
                samples, learnt = self._samples(left, among), True
            else:
                in_vain += 1
        return learnt

    def _ask_rare_positions(self, ask: str) -> None:
        in_vain = 0
        for request in self._questions.separating(ask, self.knowledge):
            in_vain = 0 if self._learn(self._interview.ask(request, self.system)) else in_vain + 1
            if in_vain >= _MOST_IN_VAIN:
                return

    def _ask_rare_games(self, ask: str) -> None:
        for variable in self._in_doubt(ask):
            while variable not in self.knowledge.told():
                one = self.knowledge.plainest()
                other = self.knowledge.nearest_to(one, x.not_(x.is_(variable, one[variable])))
                assert other is not None
                pools = self._questions.separating_games(ask, one, other, self._interview.asks)
                if not any(self._ask_best(pool, [one, other], []) for pool in pools):
                    break

    def _test(self, combination: Combination) -> list[Answer]:
        system, interview = self._concrete(combination), self._interview
        made = chain(*case_parts(system, DEFAULT_GAMES, seed=0))
        cases = put_cases(system, interview.program, made, interview.asks)
        answers = (self._interview.checked(case.request, self.system) for case in cases)
        self._checked |= {answer.name: answer for answer in answers if answer}
        checked = ((case, self._checked.get(case.request["id"])) for case in cases)
        misfits = [answer for case, answer in checked if answer and _failure(case, answer)]
        return self._some_of(misfits)

    def _misfits(self, combination: Combination) -> list[Answer]:
        failures = self._failures(combination, self._checked.values())
        return self._some_of([self._checked[failure.case.request["id"]] for failure in failures])

    def _some_of(self, misfits: list[Answer]) -> list[Answer]:
        """Those of each kind of request, so that one common misfit hides no other."""
        new = [answer for answer in misfits if answer.name not in self._evidence]
        by_ask = [[answer for answer in new if answer.request["ask"] == ask] for ask in _POOLS]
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


def _pairs_split(forecast: SymbolicReply, samples: Sequence[Position]) -> int:
    replies = Counter(filter(None, map(forecast.under, samples)))
    return replies.total() ** 2 - sum(count**2 for count in replies.values())
