"""A rule set under one choice of options, as a transition system."""

from collections.abc import Callable, Collection
from functools import cached_property
from itertools import product
from math import prod

from yoromeki import limits
from yoromeki.flow.flow import Flow
from yoromeki.flow.queries import Queries
from yoromeki.flow.transitions import Location, Transition
from yoromeki.ir import expr as x
from yoromeki.ir.state import State
from yoromeki.lowering.lowerer import Lowerer
from yoromeki.lowering.setup import Ranking, Setup
from yoromeki.model.choices import Choice
from yoromeki.model.definitions import Key
from yoromeki.model.load import Loaded
from yoromeki.model.order import from_the_top

_SHAPING = ("players", "hand_size", "phases")


class System:
    """Each part is lowered when it is first needed."""

    def __init__(
        self, loaded: Loaded, choice: Choice, ranking: Ranking | None = None, hearing: Collection[str] = ()
    ) -> None:
        self.loaded, self.model, self.choice = loaded, loaded.model, choice
        self.setup = Setup(self.model, choice, ranking, hearing)
        self.lowerer = Lowerer(self.setup)

    @property
    def state(self) -> State:
        return self.lowerer.state

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.lowerer, self.loaded.analysis)

    @property
    def transitions(self) -> dict[Location, Transition]:
        return self.flow.transitions

    @cached_property
    def queries(self) -> Queries:
        return Queries(self.lowerer, self.flow)

    @cached_property
    def auction_reads_other_hands(self) -> bool:
        """Whether judging a bid takes more of the deal than the bidder's own hand."""
        state, bid, review = self.state, self.flow.asking("bid"), self.flow.asking("all_pass")
        counters = [bid.updates[one] for one in self.lowerer.counters_of("count_bids", "count_passes")]
        shared = set(x.variables(review.updates[state.turn], review.targets[bid.at], *counters))
        for seat in state.seats:
            read = x.variables(x.Substitution({state.turn: x.number(seat)}).apply(bid.guard))
            shared |= set(read) - {state.dealt[seat], state.hands[seat]}
        return not shared.isdisjoint([*state.dealt, *state.hands, state.kitty])

    @cached_property
    def _ranks(self) -> dict[Key, int]:
        return {key: rank for rank, key in enumerate(from_the_top(self.model))}

    def rank_of(self, rule: Key) -> int:
        """For sorting: a rule comes before all that are below it."""
        return self._ranks[rule]

    def by_shape(self, tick: Callable[[], None] = lambda: None) -> list["System"]:
        """One for each number of players, hand size and order of phases that the open options allow."""
        shaping = x.variables(*(term for name in _SHAPING for term in self.lowerer.game_value(name)))
        if not shaping:
            return [self] if self.setup.combinations(tick) else []
        limits.VARIED_VALUES.enforce(prod(one.high - one.low + 1 for one in shaping))
        values = product(*(range(variable.low, variable.high + 1) for variable in shaping))
        fixed = (self.setup.fixing(dict(zip(shaping, one, strict=True))) for one in values)
        systems = (System(self.loaded, choice) for choice in fixed)
        return [shaped for system in systems for shaped in system.by_shape(tick)]
