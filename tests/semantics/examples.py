"""Whether a file's examples hold."""

from dataclasses import dataclass

from semantics.expressions import constant
from semantics.house import Choice, House, files_choice, with_brought
from semantics.position import NO_CARDS, Bid, Play, Say
from semantics.scope import TOTALS, Scope
from semantics.troubles import TroubleError
from yoromeki import cards
from yoromeki.model.vocabulary import GIVENS, Type


@dataclass(eq=False)
class GivenPosition:
    """What a position tells, with no history behind it."""

    dealt: tuple
    kitty: frozenset
    standing: Bid
    passers: list
    passes_in_a_row: int
    contract: Bid
    adjutant: int | None
    called: frozenset
    discards: frozenset
    takers: list
    played: frozenset
    leader: int
    table: tuple
    named_suit: str | None
    declared: dict
    said: list
    taken: dict

    auction, tricks, bids_made = (), (), 0

    def __post_init__(self):
        self.asked, self.answers = {}, {}
        self.passes = max(len(self.passers), self.passes_in_a_row)
        self.trick = frozenset(play.card for play in self.table)
        self.declared_in_trick = set().union(*self.declared.values())

    def hand(self, seat):
        return NO_CARDS if seat is None else self.dealt[seat]

    def holder(self, some):
        return next((seat for seat, dealt in enumerate(self.dealt) if some and some <= dealt), None)

    def taken_by(self, seat):
        return self.taken.get(seat, NO_CARDS)

    def declared_by(self, seat):
        return self.declared.get(seat, ())


def _hands(house, given, player, table):
    """The cards not named go round the hands, from the last of the pack down. The rest is the kitty."""
    named = set(table).union(
        *(given.get(name, ()) for name in ("hand", "kitty", "discards", "played", "taken"))
    )
    rest = sorted(house.deck - named, key=cards.CODES.index, reverse=True)
    seats = [seat for seat in house.seats if seat != player or "hand" not in given]
    dealt, rest = rest[: len(seats) * house.hand_size], rest[len(seats) * house.hand_size :]
    hands = {seat: frozenset(dealt[turn :: len(seats)]) for turn, seat in enumerate(seats)}
    return tuple(hands.get(seat, given.get("hand")) for seat in house.seats), given.get(
        "kitty", frozenset(rest)
    )


def _sayings(house, case, player):
    for name, value, _ in case.givens:
        key = (
            value
            if name == "declared"
            else None
            if name in GIVENS
            else house.model.names["declaration"][name]
        )
        if choice := house.choices.get(key):
            value = name == "declared" or constant(choice.kind, value)
            yield Say(player, key, value if choice.kind == "player" else value or None)


def _scope(house, case):
    said = [
        (name, constant(GIVENS[name], value) if isinstance(GIVENS[name], Type) else value)
        for name, value, _ in case.givens
        if name in GIVENS and value not in house.choices
    ]
    given, table = dict(said), [cards.code(card) for card in case.table]
    napoleon = given.get("napoleon", 0)
    leader = given.get("leader", napoleon)
    player = given.get("player", (leader + len(table)) % house.players)
    contract = Bid(napoleon, given.get("bid", 0), given.get("trump"))
    at = GivenPosition(
        *_hands(house, given, player, table),
        standing=contract,
        passers=[seat for name, seat in said if name == "passed"],
        passes_in_a_row=given.get("passes_in_a_row", 0),
        contract=contract,
        adjutant=given.get("adjutant"),
        called=given.get("called", NO_CARDS),
        discards=given.get("discards", NO_CARDS),
        takers=[given.get("trick_taker", leader)] * (given.get("trick", 1) - 1),
        played=given.get("played", NO_CARDS) | given.get("taken", NO_CARDS),
        leader=leader,
        table=tuple(Play((leader + turn) % house.players, card) for turn, card in enumerate(table)),
        named_suit=given.get("named_suit"),
        declared={player: {key for name, key in said if name == "declared"}},
        said=[*_sayings(house, case, player)],
        taken={player: given.get("taken", NO_CARDS)},
    )
    totals = {name: given[name] for name in TOTALS if name in given}
    if "points" in totals:
        left = totals.setdefault("points_left", 0)
        totals.setdefault("allies_points", max(house.all_points - totals["points"] - left, 0))
    return Scope(house, at, player=player, card=given.get("card", NO_CARDS)).supposing(**totals)


def case_holds(loaded, example, case):
    """None where it meets a trouble. What the example's options require must already be met."""
    model = loaded.model
    options = [*files_choice(model).options, *example.use, *filter(None, [example.option])]
    settings = frozenset((one.key, one.value) for one in example.assignments)
    house = House(loaded, Choice(with_brought(model, options), settings))
    try:
        return None if house.is_defined_twice else bool(_scope(house, case).value(case.expected))
    except TroubleError:
        return None


def failing_cases(loaded):
    cases = [(example, case) for example in loaded.model.examples for case in example.cases]
    return [case for example, case in cases if not case_holds(loaded, example, case)]
