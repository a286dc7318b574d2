"""The score table: who wins and what each scores, for each contract and count of point cards."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, product

from yoromeki.flow.history import Tier
from yoromeki.flow.queries import Queries
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, ZERO, Expr, Substitution
from yoromeki.model.definitions import GAME_QUESTIONS, Key
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import NOBODY, Outcome, Type
from yoromeki.rulebook.blocks import Paragraph, Section, Table
from yoromeki.rulebook.endings import OUTCOME, Column, Endings
from yoromeki.rulebook.factors import Factor, Factors
from yoromeki.rulebook.oracle import possible
from yoromeki.rulebook.survey import Survey
from yoromeki.rulebook.words import Sentences, said, signed, trump_words

_MOST_ROWS = 44
_VARIES = "?"
_NO_SCORE = "–"
_TRUTHS = ("no", "yes", "either")
_COUNTED = {"count_tricks": "tricks", "tricks_played": "tricks", "count_bids": "bids", "bids_made": "bids"}
_COUNTED |= {"count": "cards", "points_taken": "cards", "points_in": "cards"}

Term = tuple[Expr, Expr]  # whether there is a value, and the value
Cell = int | str
Row = tuple[Cell, ...]


class Scores:
    """A cell holds a number only if it is the same in every seating, and whatever else has happened."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._system, self._state = survey, survey.system, survey.system.state
        compulsory = _compulsory(survey)
        self.factors = Factors(survey, compulsory).found()
        supposed = {node: one.by_seat or (one.variable,) for one in self.factors for node in one.nodes}
        queries = Queries(self._system.lowerer, self._system.flow, supposed)
        self._queries = [queries["outcome"], queries["score"]]
        # In his own score, a player's factor is the one that the row gives.
        own = (
            {one.by_seat[seat]: one.variable for one in self.factors if one.by_seat}
            for seat in self._state.seats
        )
        self._scores = [
            Substitution(his).apply(score)
            for his, score in zip(own, self._queries[1].outputs[1:], strict=True)
        ]
        given = {code for key in compulsory for code in self._state.said[key].codes}
        inputs = (one for query in self._queries for one in query.inputs)
        self._assumed = x.constants(
            {
                one.variable: one.default
                for one in inputs
                if one.default is not None and one.variable not in given
            }
        )
        self._columns: dict[Column, dict[Term, None]] = {OUTCOME: {}}
        self._fill_columns()
        terms = [term for column in self._columns.values() for term in column]
        self._read = x.variables(*(part for term in terms for part in term))
        self.factors = [one for one in self.factors if one.variable in self._read]
        self._endings = Endings(survey, self._assumed, queries, self._scores)

    def _fill_columns(self) -> None:
        s, (outcome, score) = self._state, self._queries
        casts = ["pair", "alone"] if self._system.flow.has_adjutant else ["alone"]
        calm = [x.not_(query.trouble) for query in self._queries]
        for cast, napoleon in product(casts, s.seats):
            for adjutant in [NOBODY] if cast == "alone" else [seat for seat in s.seats if seat != napoleon]:
                pair = x.constants({s.napoleon: napoleon, s.adjutant: adjutant})
                seated = Substitution(self._assumed | pair).apply
                self._columns[OUTCOME][seated(calm[0]), seated(outcome.outputs[0])] = None
                if score.outputs[0] is FALSE:
                    continue
                for seat in sorted(s.seats, key=lambda seat: (seat != napoleon, seat != adjutant)):
                    role = "napoleon" if seat == napoleon else "adjutant" if seat == adjutant else "other"
                    term = seated(x.and_(score.outputs[0], calm[1])), seated(self._scores[seat])
                    self._columns.setdefault((cast, role), {})[term] = None

    def _values(self, variable: Expr) -> Sequence[int | None]:
        return self._survey.contracts[variable] if variable in self._read else [None]

    def _rows(self, row: Values, factors: Sequence[Factor]) -> tuple[Row, ...]:
        """The values of each factor, and then the point totals, that end alike."""
        alike: dict[tuple[Row, ...], list[int]] = {}
        if factors:
            first, *others = factors
            for value in first.values:
                alike.setdefault(self._rows(row | {first.variable: value}, others), []).append(value)
            return tuple((_label(first, values), *one) for rows, values in alike.items() for one in rows)
        points = self._system.queries.points
        for total in range(points.high + 1):
            known = x.fixing(whole := row | {points: total})
            alike.setdefault((tuple(self._cell(whole, known, one) for one in self._columns),), []).append(
                total
            )
        return tuple((_ranges(totals), *cells) for (cells,), totals in alike.items())

    def _cell(self, row: Values, known: Callable[[Expr], Expr], column: Column) -> Cell:
        terms = {(known(exists), known(value)) for exists, value in self._columns[column]}
        if all(exists is FALSE for exists, _ in terms):
            return _NO_SCORE
        exists, value = terms.pop()
        if not terms and exists.op == value.op == "const":
            return value.value
        fixed = self._endings.fixed(row, column)
        return _VARIES if fixed is None else fixed[1] if fixed[0] else _NO_SCORE

    def _shown(self) -> tuple[list[list[object]], bool]:
        """With too many rows, those up to the lowest bid of each trump."""
        bids, every = self._values(self._state.bid), self._values(self._state.trump)
        rows, lowest, unseen = list[list[object]](), list[list[object]](), set(every)
        for bid in bids:
            trumps = [trump for trump in every if (bid, trump) in self._contracts]
            rows += self._rows_for(bid, trumps, is_for_all=trumps == every)
            lowest = rows[:] if unseen else lowest
            unseen -= set(trumps)
            if (len(rows) > _MOST_ROWS and not unseen and bid != bids[-1]) or len(rows) > max(
                _MOST_ROWS, len(lowest)
            ):
                return lowest, True
        return rows, False

    @cached_property
    def _contracts(self) -> set[tuple[int | None, int | None]]:
        """A number may be open to some trumps and not to others."""
        s, flow = self._state, self._system.flow
        pairs = [*product(self._values(s.bid), self._values(s.trump))]
        each = {
            (bid, trump): x.and_(x.is_(s.bid, bid), x.is_(s.trump, trump))
            for bid, trump in pairs
            if bid is not None and trump is not None
        }
        return {*possible(flow.invariants(flow.agreed_at, Tier.RECENT), each)} if each else {*pairs}

    def section(self) -> Section:
        (shown, shortened), headings = self._shown(), self._headings()
        has_bids, points = self._state.bid in self._read, 1 + len(self.factors)
        # Columns of nothing but question marks would tell the reader nothing.
        roles = (
            [*self._columns][1:]
            if any(cell != _VARIES for row in shown for cell in row[points + 2 :])
            else []
        )
        names = [said("column_bid"), *headings, said("column_points"), said("column_winner")]
        names += (said(f"role_{role}") for _, role in roles)
        has_points = not self.factors or len({row[points] for row in shown}) > 1
        idle = [0] * (not has_bids and self._state.trump not in self._read) + [points] * (not has_points)
        names, *shown = ([row[at] for at in range(len(names)) if at not in idle] for row in (names, *shown))
        casts = Counter(cast for cast, _ in roles)
        headed = [(said(f"cast_{cast}"), width) for cast, width in casts.items()]
        groups = [("", len(names) - len(roles)), *headed]
        table = Table("numbers", names, shown, groups if len(casts) > 1 else ())
        remarks = {
            "scores_key": has_points and not self._state.shape.is_weighted,
            "scores_weighted": has_points and self._state.shape.is_weighted,
            "scores_shortened": shortened,
            "scores_final_contract": self._state.bid in self._state.first_copies and has_bids,
            "scores_undeclared": any(one.kind == "bool" for one in self._assumed),
            "scores_all_counted": self._assumes_all_counted,
            "scores_vary": any(cell == _VARIES for row in shown for cell in row),
        }
        told = [
            *self._keys(headings),
            *(said(key) for key, holds in remarks.items() if holds),
            *self._unsaid(),
        ]
        key = Paragraph(Sentences(told), quiet=True)
        return Section("score-table", said("score_table" if roles else "result_table"), [table, key])

    def _headings(self) -> list[object]:
        """A word for what each factor counts, with a number where two have the same."""
        words = []
        for one in self.factors:
            ops = [node.op for node in self._survey.statements.nodes(one.nodes[0])]
            counted = next((_COUNTED[op] for op in ops if op in _COUNTED), "number")
            words.append("case" if one.variable.kind == "bool" else counted)
        each = (
            (said(f"factor_{word}"), words.count(word), words[:place].count(word))
            for place, word in enumerate(words)
        )
        return [Sentences([word, before + 1]) if count > 1 else word for word, count, before in each]

    def _keys(self, headings: Sequence[object]) -> Iterator[object]:
        for one, heading in zip(self.factors, headings, strict=True):
            yield said("scores_factor", heading=heading, meaning=self._survey.reader.noun(one.nodes[0]))
            yield from [said("scores_own")] * bool(one.by_seat)
            yield from [said("scores_cut", most=one.values[-1])] * one.is_cut

    def _unsaid(self) -> Iterator[object]:
        for spoken in self._state.said.values():
            if any(code in self._assumed for code in spoken.codes):
                is_zero = spoken.announcement.kind is Type.NUMBER
                yield said("scores_zero" if is_zero else "scores_unsaid", name=title_of(spoken.announcement))

    @property
    def _assumes_all_counted(self) -> bool:
        """The result turns on the point cards that Napoleon's side lacks, and some may count for nobody."""
        survey, play_over = self._survey, GAME_QUESTIONS["play_over"]
        rules = [rule for rule in survey.effective if rule.claim.question is not play_over]
        read = {node.op for rule in rules for node in survey.statements.nodes(rule)}
        flow = self._system.flow
        sideless = x.is_(flow.ask("side", flow.scope(flow.asked_at["score"])).answer[0], NOBODY)
        may_lose = x.or_(
            x.less(ZERO, self._state.shape.kitty_size), flow.ask("play_over").answer[0], sideless
        )
        return may_lose is not FALSE and not read.isdisjoint(("allies_points", "points_left"))

    def _rows_for(
        self, bid: int | None, trumps: Sequence[int | None], *, is_for_all: bool
    ) -> list[list[object]]:
        s, labels = self._state, len(self.factors) + 1
        alike: dict[tuple[Row, ...], list[int | None]] = {}
        for trump in trumps:
            given = {one: value for one, value in ((s.bid, bid), (s.trump, trump)) if value is not None}
            alike.setdefault(self._rows(given, self.factors), []).append(trump)
        found: list[list[object]] = []
        for rows, group in alike.items():
            named = [
                trump_words(trump)
                for trump in group
                if trump is not None and (len(alike) > 1 or not is_for_all)
            ]
            contract = Sentences([*([] if bid is None else [bid]), *named])
            for index, row in enumerate(rows):
                outcome, *scores = row[labels:]
                keys = [said(f"factor_{one}") if one in _TRUTHS else one for one in row[:labels]]
                winner = outcome if isinstance(outcome, str) else said(f"won_{Outcome(outcome).name.lower()}")
                found.append([None if index else contract, *keys, winner, *map(_signed, scores)])
        return found


def _compulsory(survey: Survey) -> set[Key]:
    """The choices that cannot be declined, so that a table cannot assume that they were."""
    flow, said = survey.system.flow, survey.system.state.said
    read = {one.variable for ask in ("outcome", "score") for one in survey.system.queries[ask].inputs}
    declined = {
        key: x.and_(*(x.is_(code, 0) for code in one.codes))
        for key, one in said.items()
        if read & {*one.codes}
    }
    facts = flow.invariants(flow.asked_at["outcome"], Tier.RECENT, read) if declined else []
    return declined.keys() - possible(facts, declined)


def _label(factor: Factor, values: list[int]) -> str:
    return (
        _TRUTHS[values[0] if len(values) == 1 else -1] if factor.variable.kind == "bool" else _ranges(values)
    )


def _signed(cell: Cell) -> str:
    return cell if isinstance(cell, str) else signed(cell)


def _ranges(numbers: list[int]) -> str:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in groups]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)
