"""What a house's result turns on besides the contract, the points and a player's role. Each gets a column."""

from bisect import bisect_left
from collections.abc import Callable, Container, Hashable, Sequence
from contextlib import suppress
from typing import NamedTuple

from yoromeki.ir import expr as x
from yoromeki.ir.asks import Terms
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Node
from yoromeki.model.vocabulary import NOBODY, TALLIES, TOTALS, Type
from yoromeki.rulebook.oracle import EFFORT
from yoromeki.rulebook.survey import Survey
from yoromeki.solve.budget import Meter
from yoromeki.solve.search import Search
from yoromeki.solve.solver import TooHard

_MOST_VALUES, _MOST_TOGETHER = 21, 250
_RESULTS = (GAME_QUESTIONS["outcome"], GAME_QUESTIONS["score"])
_GATHERING = ("of", "count_players", "sum_players")
_OF_THE_PAST = (
    *TALLIES,
    *"""hand dealt kitty called discards played taken points_taken holder trick_taker seat after
    tricks_played trick_number last_trick bids_made passes passes_in_a_row has_passed standing_bid
    standing_trump standing_bidder standing_strength""".split(),
)


class Factor(NamedTuple):
    nodes: Sequence[Node]  # each place where the rules say it
    variable: Expr  # in a row of the table
    by_seat: Terms  # if each player has his own
    values: Sequence[int]
    is_cut: bool  # it may have more values than these


class Factors:
    def __init__(self, survey: Survey, compulsory: Container[Key]) -> None:
        """Of the choices outside card play, only the `compulsory` ones get a column."""
        self._compulsory = compulsory
        self._survey, self._statements, self._system = survey, survey.statements, survey.system
        self._search = Search(self._system, Meter())
        self._at = self._system.flow.asked_at["outcome"]
        self._seen: set[Node] = set()

    def found(self) -> list[Factor]:
        rules = [rule for rule in self._survey.effective if rule.claim.question in _RESULTS]
        rules += [other for rule in rules for other in self._survey.suspending(rule)]
        alike: dict[Hashable, list[Node]] = {}
        for root in (root for rule in rules for root in (rule.claim.condition, rule.claim.subject) if root):
            for node in self._within(root):
                alike.setdefault(_shape(node), []).append(node)
        factors, rows = list[Factor](), 1
        for nodes in alike.values():
            if (factor := self._factor(nodes, len(factors))) and rows * len(factor.values) <= _MOST_TOGETHER:
                factors.append(factor)
                rows *= len(factor.values)
        return factors

    def _reads(self, node: Node, ops: Sequence[str]) -> bool:
        return any(one.op in ops for one in self._statements.nodes(node))

    def _is_of_the_past(self, node: Node) -> bool:
        """A seat counts as such, since a table knows players only by their roles."""
        seats = (
            one.op == "constant" and one.type is Type.PLAYER and one.value != NOBODY
            for one in self._statements.nodes(node)
        )
        is_said = any(one.key in self._compulsory for one in self._statements.nodes(node))
        return self._reads(node, _OF_THE_PAST) or any(seats) or is_said

    def _within(self, node: Node) -> list[Node]:
        """The least parts that are a number or a truth. What is gathered from the players stays whole."""
        if node in self._seen or not self._is_of_the_past(node):
            return []
        self._seen.add(node)
        if node.key and node.op == "value":
            let = self._statements.lets.get(node.key)
            return self._within(let.value) if let else []
        parts = [one for one in node.args if self._is_of_the_past(one)]
        is_plain = node.type in (Type.NUMBER, Type.TRUTH)
        is_least = (
            node.op in TALLIES
            or not parts
            or any(one.type not in (Type.NUMBER, Type.TRUTH, Type.SCORE) for one in parts)
        )
        is_gathered = node.op in _GATHERING or (
            node.op == "+" and all(self._is_gathered(one) for one in node.args)
        )
        asks = any(one.op in TOTALS or one.key in _RESULTS for one in self._statements.nodes(node))
        if is_plain and (is_least or is_gathered) and (not asks or node.op in TALLIES):
            return [node]
        if node.op in (*_GATHERING, "without"):
            return []
        return [found for one in parts for found in self._within(one)]

    def _is_gathered(self, node: Node) -> bool:
        let = self._statements.lets.get(node.key) if node.key else None
        return self._is_gathered(let.value) if let else node.op in _GATHERING and self._is_of_the_past(node)

    def _factor(self, nodes: list[Node], index: int) -> Factor | None:
        lowerer, scope = self._system.lowerer, self._system.flow.scope(self._at)
        with lowerer.demands.gathered():
            real = [
                lowerer.one(nodes[0], scope._replace(player=x.number(seat)))
                for seat in self._system.state.seats
            ]
        is_personal, name = len(set(real)) > 1, f"factor {index}"
        if not is_personal and real[0].op == "const":
            return None
        low, high = (0, 1) if real[0].kind == "bool" else self._bounds(dict.fromkeys(real))
        variable = x.flag(name) if real[0].kind == "bool" else x.integer(name, low, high)
        by_seat = tuple(x.renamed(variable, f"{name} of {seat}") for seat in range(len(real) * is_personal))
        values = range(low, high + 1)
        return Factor(nodes, variable, by_seat, values[:_MOST_VALUES], len(values) > _MOST_VALUES)

    def _bounds(self, terms: dict[Expr, None]) -> tuple[int, int]:
        """No row is spent on a value that z3 can rule out."""
        low, high = min(one.low for one in terms), max(one.high for one in terms)
        counters = set(self._system.lowerer.counters.values())
        if high - low > self._system.state.shape.hand_size and not counters.isdisjoint(x.variables(*terms)):
            self._search.infer(x.or_(*(x.less(x.number(low), one) for one in terms)), {})
        flow, solver = self._system.flow, self._search.prover.with_recent(self._at)
        known = x.and_(*flow.invariants(self._at, None, x.variables(*terms)))

        def never(test: Callable[[Expr], Expr]) -> bool:
            with suppress(TooHard):
                return not solver.solve(known, x.or_(*map(test, terms)), effort=EFFORT)
            return False

        values = range(low, high + 1)
        above = bisect_left(
            values, True, key=lambda value: never(lambda one: x.at_most(x.number(value), one))
        )
        least = bisect_left(
            values, True, key=lambda value: not never(lambda one: x.at_most(one, x.number(value)))
        )
        return (values[least], values[above - 1]) if least < above else (low, low)


def _shape(node: Node) -> Hashable:
    return node.op, node.key, node.value, tuple(map(_shape, node.args))
