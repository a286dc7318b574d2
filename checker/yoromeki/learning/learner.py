"""Holds the houses that are still possible, and finds the question that best splits them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from random import Random

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.learning.knowledge import Combination, Knowledge
from yoromeki.learning.particles import Particles
from yoromeki.learning.polling import Poll, information
from yoromeki.learning.questions import Questions
from yoromeki.learning.ranking import OpenOrder
from yoromeki.learning.splitting import Splitter
from yoromeki.learning.symbolic_replies import (
    UNSETTLED,
    Said,
    SymbolicAdapter,
    SymbolicReply,
    possible,
    read_inputs,
)
from yoromeki.protocol.adapter import Json

_TRIES = 64
_LEAST_BITS = 0.05


class Learner:
    """The players and the deck are fixed. For the `ranked` kinds of request, the order is open too."""

    def __init__(self, system: System, ranked: Sequence[str] = ()) -> None:
        self.rng = Random(0)
        self.questions = Questions(system, self.rng)
        self.order = OpenOrder(system.model) if ranked else None
        self.system = System(system.loaded, system.choice, self.order) if ranked else system
        self.symbolic = SymbolicAdapter(self.system)
        self.terms = {ask: self.symbolic.terms_behind(ask) for ask in ranked}
        self.knowledge = Knowledge(self.system, self.order)
        self.splitter = cache(self._splitter)

    @cached_property
    def particles(self) -> Particles:
        return Particles(self.knowledge, self.rng)

    def _splitter(self, ask: str) -> Splitter:
        return Splitter(self.system, ask, self.particles, self.questions, self.rng)

    def plainest(self) -> Combination:
        """Of two options that give the same answers, the one that changes nothing else."""
        system = self.system
        asked = {check.ask.question for ask in self.terms for check in system.queries[ask].checks}
        wider = {rule.option for rule in system.model.rules if rule.claim.question not in {*asked, None}}
        return self.particles.plainest(one for key, one in system.setup.variables.items() if key in wider)

    def up_to_date(self) -> Particles:
        """With all that the knowledge holds."""
        self.particles.hold(self.knowledge.facts)
        return self.particles

    def positions(self, ask: str) -> Iterator[Iterator[Json]]:
        """For one who never tires: the best splits, and then the rare ones that only z3 finds.

        Each answer is to be added to the knowledge before the next is taken.
        """

        def splitting() -> Iterator[Json]:
            while self.up_to_date() and (request := self.splitter(ask).best(_TRIES, _LEAST_BITS)):
                yield request

        yield splitting()
        yield self.questions.separating(ask, self.knowledge, self.system)

    def forecast(self, request: Json) -> SymbolicReply:
        """Where a house has no answer, a ruling can give it any. That is so only while the order is open."""
        branches = self.symbolic.of(request, {}).branches
        return SymbolicReply([one for one in branches if not self.order or one.says != UNSETTLED])

    def fact(self, request: Json, said: Said) -> Expr:
        can_happen = x.fixing(read_inputs(self.system, request))(possible(self.system, request["ask"]))
        return x.and_(can_happen, self.forecast(request).fits(said))

    def bits(self, forecast: SymbolicReply) -> float:
        poll, camps = Poll(self.particles, forecast.terms), []
        for when, says in forecast.branches:
            camps += poll.camps(when, (term for term in says if isinstance(term, Expr)))
        return information(camps)

    def likeliest(self, request: Json) -> Expr:
        """The fact that most of the houses would give."""
        forecast = self.forecast(request)
        replies: Iterable[Said | None] = {forecast.under(one): None for one in self.particles.some()}
        facts = [forecast.fits(said) for said in replies if said]
        return max(facts, key=self.particles.share, default=x.TRUE)
