"""What guided play should aim for, read from a position that z3 found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from yoromeki.cards import each_card
from yoromeki.flow.invariants import Facts
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At, State
from yoromeki.model.definitions import Key
from yoromeki.model.vocabulary import NOBODY, Phase


@dataclass(frozen=True)
class Plan:
    at: At
    chosen: dict[Expr, int]  # the open options and settings
    deck: int
    point_cards: int
    pinned: list[int]  # for each seat: cards to deal to it
    shunned: list[int]  # for each seat: cards to deal elsewhere
    kitty: int  # cards to leave there
    kept: list[int]  # for each seat: cards to hold on to until the position
    shed: int  # cards to play before it
    napoleon: int
    offer: int  # none where the contract is forced
    trump: int
    bid_matters: bool
    auction: Expr  # what the condition asks of the auction, all else being as in the position
    auction_goals: dict[Expr, int]
    called: int
    adjutant: int
    discards: list[int]
    discarded_points: int
    trick: int
    takers: dict[int, int]  # by trick
    backward: bool
    table: list[int]
    named_suit: int
    declared: set[tuple[Key, int]]
    declared_in_trick: set[Key]
    goals: list[tuple[list[Expr], int]]  # groups of counters, and the sum that each is to reach
    script: Sequence[dict[Expr, int]] = ()  # every card of the game, where z3 has played it out


def plan_for(system: System, at: At, condition: Expr, position: Position, *, whole_deal: bool) -> Plan:
    """With `whole_deal` the position's deal is a real one. Without, only cards that matter are placed."""
    s, value = system.state, position.of
    read = set(x.variables(condition))
    staged = at in (At.PLAY, At.TRICK)
    kept = [0] * s.shape.players
    table = [value(card) for card in s.table if staged and value(card)]
    for place, card in enumerate(table):
        kept[value(s.seat_at(place))] |= card
    if at in (At.BID, At.DISCARD, At.PLAY):
        kept[value(s.turn)] |= value(s.hands[value(s.turn)])
    called = value(s.called) if whole_deal or s.called in read else 0
    wanted, unwanted = _deciding_cards(s, condition, position)
    for seat, hand in enumerate(s.hands):
        kept[seat] |= wanted[hand]
    opening = at is At.PLAY and (value(s.trick_number), value(s.turn)) == (1, value(s.napoleon))
    exchanging = opening or at is At.DISCARD
    facts = Facts(system, at)
    declared = [(key, seat) for key, flags in s.declared.items() for seat in s.seats if value(flags[seat])]
    for key, seat in declared:
        wanted[s.dealt[seat]] |= value(facts.held_to_declare(key, seat))
    order = [value(card) for card in facts.discard_order]
    discards = [card for card in order if card & (-1 if whole_deal or exchanging else wanted[s.discards])]
    if whole_deal:
        pinned, kitty = [value(dealt) for dealt in s.dealt], value(s.kitty)
    else:
        placed = [
            kept[seat] | wanted[dealt] | wanted[s.played] & value(dealt) for seat, dealt in enumerate(s.dealt)
        ]
        pinned, kitty = _placed(s, position, placed, sum(discards), called)
        kitty |= wanted[s.kitty]
        pinned = [cards & ~kitty for cards in pinned]
    takers = {
        trick + 1: value(taker)
        for trick, taker in enumerate(s.takers)
        if taker in read and value(taker) != NOBODY
    }
    auction = [one for one in system.steps[At.BID].updates if one in read and one is not s.at]
    tallies = [one for (node, _), one in system.lowerer.tallies.items() if node.op == "count_tricks"]
    bidding = Phase.AUCTION in s.shape.phases
    return Plan(
        at=at,
        chosen={variable: value(variable) for variable in system.setup.variables.values()},
        deck=value(s.shape.deck),
        point_cards=value(s.shape.point_cards),
        pinned=pinned,
        kitty=kitty,
        shunned=[unwanted[dealt] | unwanted[hand] for dealt, hand in zip(s.dealt, s.hands, strict=True)],
        kept=[cards | unwanted[s.played] for cards in kept],
        shed=wanted[s.played],
        napoleon=value(s.napoleon),
        offer=(value(s.bid) if bidding else 1) if value(s.bids_made) else 0,
        trump=value(s.trump),
        bid_matters=whole_deal or s.bid in read,
        auction=position.fixing(read.difference(auction)).apply(condition),
        auction_goals={one: value(one) for one in auction},
        called=called,
        adjutant=value(s.adjutant),
        discards=discards,
        discarded_points=value(s.discarded_points),
        trick=value(s.trick_number),
        takers=takers | ({value(s.trick_number) - 1: value(s.leader)} if staged else {}),
        backward=bool(value(s.backward)),
        table=table,
        named_suit=value(s.named_suit),
        declared=set(declared),
        declared_in_trick={key for key, flag in s.declared_now.items() if value(flag)},
        goals=[*_shares(s, condition, position), *(([one], value(one)) for one in tallies if one in read)],
    )


def places_read(s: State, condition: Expr) -> list[Expr]:
    """The places of cards that the condition looks into, besides the table and the hand on turn."""
    read = set(x.walk([condition], {x.select(s.turn, s.hands, x.EMPTY)}))
    return [one for one in (*s.dealt, *s.hands, s.kitty, s.discards, s.played) if one in read]


def _deciding_cards(s: State, condition: Expr, position: Position) -> tuple[Counter[Expr], Counter[Expr]]:
    """For each place: the cards that the condition needs there, and those that it cannot have there."""
    wanted, unwanted = Counter[Expr](), Counter[Expr]()
    values = {one: position.of(one) for one in x.variables(condition)}
    for place in places_read(s, condition):
        for card in each_card(values[place]):
            if Position(values | {place: values[place] & ~card}).of(condition):
                values[place] &= ~card
        wanted[place] = values[place]
        for card in each_card(position.of(s.shape.deck) & ~position.of(place)):
            if not Position(values | {place: values[place] | card}).of(condition):
                unwanted[place] |= card
    return wanted, unwanted


def _placed(
    s: State, position: Position, kept: list[int], discards: int, called: int
) -> tuple[list[int], int]:
    pinned, kitty = list(kept), 0
    napoleon, adjutant, size = position.of(s.napoleon), position.of(s.adjutant), s.shape.hand_size
    if called and not called & (sum(kept) | discards):
        holder = napoleon if adjutant == NOBODY else adjutant
        if pinned[holder].bit_count() < size or (
            holder == napoleon
            and position.of(s.shape.kitty_size) > discards.bit_count() + pinned[holder].bit_count() - size
        ):
            pinned[holder] |= called
    pinned[napoleon] |= discards
    # What Napoleon holds beyond a hand came from the kitty.
    for card in sorted(each_card(pinned[napoleon]), key=lambda card: card & position.of(s.kitty))[size:]:
        pinned[napoleon], kitty = pinned[napoleon] & ~card, kitty | card
    return pinned, kitty


def _shares(s: State, condition: Expr, position: Position) -> list[tuple[list[Expr], int]]:
    """The points that each side is to take, or each seat where the condition cares how a side shares them."""
    values = {one: position.of(one) for one in x.variables(condition)}
    if values.keys().isdisjoint(s.points_taken):
        return []
    pair = [s.points_taken[seat] for seat in s.seats if seat in map(position.of, (s.napoleon, s.adjutant))]
    shares = []
    for group in (pair, [one for one in s.points_taken if one not in pair]):
        total = sum(map(position.of, group))
        lopsided = (Position(values | dict.fromkeys(group, 0) | {one: total}) for one in group)
        pooled = all(one.of(condition) for one in lopsided)
        shares += (
            [(group, total)] if pooled else [([one], position.of(one)) for one in group if one in values]
        )
    return shares
