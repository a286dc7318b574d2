"""Reads the score table of a Markdown book, and holds each cell against the real endings."""

import re
from collections import defaultdict
from itertools import product
from typing import NamedTuple

from semantics.built_ins import VALUES
from semantics.scope import Scope
from semantics.troubles import TroubleError
from yoromeki.flow.system import System
from yoromeki.model.choices import choose
from yoromeki.rulebook.scores import Scores
from yoromeki.rulebook.survey import Survey

WINNERS = {"napoleon_wins": "Napoleon", "allies_win": "Allies", "draw": "Draw"}
TRUMPS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣", None: "No trump"}
NO_SCORE = "–"
TRUTHS = {"yes": [True], "no": [False], "either": [True, False]}


class Row(NamedTuple):
    contract: str
    totals: list
    factors: list  # the values that it is for, in each further column
    cells: dict  # by the column's heading


class Table(NamedTuple):
    rows: list
    remarks: str

    def rows_for(self, bid, trump, points, factors):
        """Where a row names no bid or no trump, it is for any."""

        def fits(row):
            bids, trumps = _numbers(row.contract), re.findall("|".join(TRUMPS.values()), row.contract)
            return (
                points in (row.totals or [points])
                and all(one in some for one, some in zip(factors, row.factors, strict=True))
                and bid in (bids or [bid])
                and TRUMPS[trump] in (trumps or TRUMPS.values())
            )

        return [row for row in self.rows if fits(row)]


def _numbers(text):
    if text in TRUTHS:
        return TRUTHS[text]
    runs = re.findall(r"(-?\d+)(?:–(-?\d+))?", text)
    return [number for low, high in runs for number in range(int(low), int(high or low) + 1)]


def read_table(book):
    found = re.search(r"(?ms)^#+ (?:Score table|Table of results)$(.*?)(?=^#|\Z)", book)
    lines = found[1].splitlines() if found else []
    grid = [
        [cell.strip() for cell in line.strip()[1:-1].split("|")] for line in lines if line.startswith("|")
    ]
    rows, contract = [], ""
    for line in grid[2:]:
        cells = dict(zip(grid[0], (cell.replace("−", "-") for cell in line), strict=True))
        contract = cells.pop("Bid", "") or contract
        totals = _numbers(cells.pop("Taken", ""))
        factors = [_numbers(cells.pop(one)) for one in [*cells][: [*cells].index("Winner")]]
        rows.append(Row(contract, totals, factors, cells))
    return Table(rows, " ".join(line for line in lines if not line.startswith("|")))


def _is_set_aside(table, house, end):
    if "nothing was declared" in table.remarks and any(play.declared for play in end.at.plays):
        return True
    unsaid = re.findall("It assumes that “(.*?)” (?:was not declared|is 0)", table.remarks)
    names = {name.lower().replace(" ", "_") for name in unsaid}
    if any(one.value is not None and one.choice.name in names for one in end.at.said):
        return True
    if "every point card counts for one side" in table.remarks:
        return end.points + VALUES["allies_points"](Scope(house, end.at)) != house.all_points
    return False


def _true_cells(house, end, seat, headings):
    """Each column that speaks of this ending and seat, with what it should say."""
    yield "Winner", WINNERS[end.outcome]
    cast = "Alone" if end.at.adjutant is None else "With an adjutant"
    role = {end.at.contract.seat: "Napoleon", end.at.adjutant: "Adjutant"}.get(seat, "Others, each")
    score = NO_SCORE if end.scores is None else f"{end.scores[seat]:+}".replace("+0", "0")
    if columns := [one for one in (f"{cast}: {role}", role) if one in headings]:
        yield columns[0], score
    elif end.scores and len(headings) > 1:  # a table of results alone says nothing of scores
        yield f"{cast}: {role}", score


def _further_columns(loaded):
    """The product says which expression each stands for. Its values are worked out here."""
    survey = Survey(System(loaded, choose(loaded.model)), is_proved=True)
    return [one.nodes[0] for one in Scores(survey).factors]


def judge_table(book, truth, loaded, tally):
    table, house = read_table(book), truth.house
    further = _further_columns(loaded) if table.rows and table.rows[0].factors else []
    is_partial = "Only the lowest bid" in table.remarks or "The table stops" in table.remarks
    real = defaultdict(set)
    for end, seat in product(
        (end for end in truth.endings if not _is_set_aside(table, house, end)), house.seats
    ):
        try:
            factors = [Scope(house, end.at, player=seat).value(node) for node in further]
        except TroubleError:  # in a value that this game's score does not read
            continue
        rows = table.rows_for(end.at.contract.number, end.at.contract.trump, end.points, factors)
        if len(rows) > 1 or not (rows or is_partial):
            yield (
                "wrong rows",
                f"{len(rows)} rows for {end.at.contract} with {end.points} taken and {factors}",
            )
        for row in rows:
            for heading, said in _true_cells(house, end, seat, row.cells):
                real[table.rows.index(row), heading].add(said)
    for (index, heading), said in real.items():
        row = table.rows[index]
        printed = row.cells.get(heading)
        tally["cells"] += printed != "?"
        tally["cells with ?"] += printed == "?"
        tally["cells with ? that are in truth fixed"] += printed == "?" and len(said) == 1
        if printed != "?" and said != {printed}:
            yield (
                "wrong cell",
                f"{printed} for {sorted(said)}: bid {row.contract}, taken {row.totals}, {heading}",
            )
