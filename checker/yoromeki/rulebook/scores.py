"""The score table: who wins and what each scores, for each contract and count of point cards."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product

from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Values
from yoromeki.ir.expr import FALSE, ZERO, Expr, Substitution
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import NOBODY, Outcome, Type
from yoromeki.rulebook.blocks import Paragraph, Section, Table
from yoromeki.rulebook.endings import OUTCOME, Column, Endings
from yoromeki.rulebook.survey import Survey
from yoromeki.rulebook.words import Sentences, said, title_of, trump_words

_MOST_ROWS = 44
_VARIES = "?"
_NO_SCORE = "–"

Term = tuple[Expr, Expr]  # whether there is a value, and the value
Cell = int | str


class Scores:
    """A cell holds a number only if it is the same in every seating, and whatever else has happened."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._system, self._state = survey, survey.system, survey.system.state
        self._queries = [self._system.queries["outcome"], self._system.queries["score"]]
        inputs = (one for query in self._queries for one in query.inputs)
        self._assumed = x.constants({one.variable: one.default for one in inputs if one.default is not None})
        self._columns: dict[Column, dict[Term, None]] = {OUTCOME: {}}
        self._fill_columns()
        terms = [term for column in self._columns.values() for term in column]
        self._read = x.variables(*(part for term in terms for part in term))
        self._endings = Endings(survey, self._assumed)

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
                    term = seated(x.and_(score.outputs[0], calm[1])), seated(score.outputs[1 + seat])
                    self._columns.setdefault((cast, role), {})[term] = None

    def _values(self, variable: Expr) -> Sequence[int | None]:
        return self._survey.contracts[variable] if variable in self._read else [None]

    def _rows(self, bid: int | None, trump: int | None) -> Iterator[tuple[list[int], tuple[Cell, ...]]]:
        """The point totals that end alike, from the fewest up."""
        s, points = self._state, self._system.queries.points
        contract = {one: value for one, value in ((s.bid, bid), (s.trump, trump)) if value is not None}
        alike: dict[tuple[Cell, ...], list[int]] = {}
        for total in range(points.high + 1):
            row = contract | {points: total}
            known = x.fixing(row)
            cells = tuple(self._cell(row, known, column) for column in self._columns)
            alike.setdefault(cells, []).append(total)
        return ((totals, cells) for cells, totals in alike.items())

    def _cell(self, row: Values, known: Callable[[Expr], Expr], column: Column) -> Cell:
        terms = {(known(exists), known(value)) for exists, value in self._columns[column]}
        if all(exists is FALSE for exists, _ in terms):
            return _NO_SCORE
        exists, value = terms.pop()
        if not terms and exists.op == value.op == "const":
            return value.value
        fixed = self._endings.fixed(row, column)
        return _VARIES if fixed is None else fixed[1] if fixed[0] else _NO_SCORE

    def section(self) -> Section:
        bids, trumps = self._values(self._state.bid), self._values(self._state.trump)
        rows = [self._rows_for(bid, trumps) for bid in bids]
        shortened = sum(map(len, rows)) > _MOST_ROWS and len(rows) > 1
        shown = [row for group in (rows[:1] if shortened else rows) for row in group]
        # Columns of nothing but question marks would tell the reader nothing.
        roles = [*self._columns][1:] if any(cell != _VARIES for row in shown for cell in row[3:]) else []
        kept = slice(0 if bids != [None] or trumps != [None] else 1, 3 + len(roles))
        shown = [row[kept] for row in shown]
        names = ["column_bid", "column_points", "column_winner", *(f"role_{role}" for _, role in roles)][kept]
        casts = Counter(cast for cast, _ in roles)
        headed = [(said(f"cast_{cast}"), width) for cast, width in casts.items()]
        groups = [("", len(names) - len(roles)), *headed]
        table = Table("numbers", [*map(said, names)], shown, groups if len(casts) > 1 else ())
        remarks = {
            "scores_key": not self._state.shape.is_weighted,
            "scores_weighted": self._state.shape.is_weighted,
            "scores_shortened": shortened,
            "scores_final_contract": self._state.bid in self._state.first_copies and bids != [None],
            "scores_undeclared": any(one.kind == "bool" for one in self._assumed),
            "scores_all_counted": self._assumes_all_counted,
            "scores_vary": any(cell == _VARIES for row in shown for cell in row),
        }
        told = [*(said(key) for key, holds in remarks.items() if holds), *self._unsaid()]
        key = Paragraph(Sentences(told), quiet=True)
        return Section("score-table", said("score_table" if roles else "result_table"), [table, key])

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

    def _rows_for(self, bid: int | None, trumps: Sequence[int | None]) -> list[list[object]]:
        alike: dict[tuple[tuple[str, tuple[Cell, ...]], ...], list[int | None]] = {}
        for trump in trumps:
            rows = tuple((_ranges(totals), cells) for totals, cells in self._rows(bid, trump))
            alike.setdefault(rows, []).append(trump)
        found: list[list[object]] = []
        for rows, group in alike.items():
            named = [trump_words(trump) for trump in group if trump is not None and len(alike) > 1]
            contract = Sentences([*([] if bid is None else [bid]), *named])
            for index, (totals, (outcome, *scores)) in enumerate(rows):
                winner = outcome if isinstance(outcome, str) else said(f"won_{Outcome(outcome).name.lower()}")
                found.append([None if index else contract, totals, winner, *map(_signed, scores)])
        return found


def _signed(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:+}".replace("-", "−") if cell else "0"


def _ranges(numbers: list[int]) -> str:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in groups]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)
