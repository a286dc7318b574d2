"""Reads the score table of a Markdown book, and holds each cell against the real endings."""

import re
from collections import defaultdict
from typing import NamedTuple

from semantics.built_ins import VALUES
from semantics.scope import Scope

WINNERS = {"napoleon_wins": "Napoleon", "allies_win": "Allies", "draw": "Draw"}
TRUMPS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣", None: "No trump"}
NO_SCORE = "–"


class Row(NamedTuple):
    contract: str
    totals: list
    cells: dict  # by the column's heading


class Table(NamedTuple):
    rows: list
    remarks: str

    def rows_for(self, bid, trump, points):
        """Where a row names no bid or no trump, it is for any."""

        def fits(row):
            bids, trumps = _numbers(row.contract), re.findall("|".join(TRUMPS.values()), row.contract)
            return (
                points in row.totals
                and bid in (bids or [bid])
                and TRUMPS[trump] in (trumps or TRUMPS.values())
            )

        return [row for row in self.rows if fits(row)]


def _numbers(text):
    runs = re.findall(r"(\d+)(?:–(\d+))?", text)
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
        rows.append(Row(contract, _numbers(cells.pop("Taken")), cells))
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


def _true_cells(house, end, headings):
    """Each column that speaks of this ending, with what it should say."""
    yield "Winner", WINNERS[end.outcome]
    cast = "Alone" if end.at.adjutant is None else "With an adjutant"
    for seat in house.seats:
        role = {end.at.contract.seat: "Napoleon", end.at.adjutant: "Adjutant"}.get(seat, "Others, each")
        score = NO_SCORE if end.scores is None else f"{end.scores[seat]:+}".replace("+0", "0")
        if columns := [one for one in (f"{cast}: {role}", role) if one in headings]:
            yield columns[0], score
        elif end.scores and len(headings) > 1:  # a table of results alone says nothing of scores
            yield f"{cast}: {role}", score


def judge_table(book, truth, tally):
    table, house = read_table(book), truth.house
    real = defaultdict(set)
    for end in (end for end in truth.endings if not _is_set_aside(table, house, end)):
        rows = table.rows_for(end.at.contract.number, end.at.contract.trump, end.points)
        if len(rows) > 1 or not (rows or "Only the lowest bid" in table.remarks):
            yield "wrong rows", f"{len(rows)} rows for {end.at.contract} with {end.points} taken"
        for row in rows:
            for heading, said in _true_cells(house, end, row.cells):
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
