"""What guided play should aim for, read from a position that z3 found."""

from collections.abc import Sequence
from dataclasses import dataclass

from yoromeki.cards import each_card
from yoromeki.core import expr as x
from yoromeki.core.expr import Expr
from yoromeki.core.facts import Facts
from yoromeki.core.program import Core
from yoromeki.core.state import At, State
from yoromeki.model.definitions import Key
from yoromeki.model.vocabulary import NOBODY, Phase
from yoromeki.play.evaluate import Position


@dataclass(frozen=True)
class Plan:
    at: At
    chosen: dict[Expr, int]  # the open options and settings
    deck: int
    point_cards: int
    pinned: list[int]  # for each seat: cards to deal to it
    kitty: int  # cards to leave there
    kept: list[int]  # for each seat: cards to hold on to until the position
    napoleon: int
    offer: int  # none where the contract is forced
    trump: int
    bid_matters: bool
    auction_matters: bool
    called: int
    discards: list[int]
    trick: int
    takers: dict[int, int]  # by trick
    backward: bool
    table: list[int]
    named_suit: int
    declared: set[tuple[Key, int]]
    declared_in_trick: set[Key]
    shares: list[tuple[list[int], int]]  # groups of seats, and the points that each group is to take
    script: Sequence[dict[Expr, int]] = ()  # every card of the game, where z3 has played it out


def plan_for(core: Core, at: At, condition: Expr, position: Position, *, whole_deal: bool) -> Plan:
    """With `whole_deal` the position's deal is a real one. Without, only cards that matter are placed."""
    s, value = core.state, position.of
    read = set(x.variables(condition))
    staged = at in (At.PLAY, At.TRICK)
    kept = [0] * s.shape.players
    table = [value(card) for card in s.table if staged and value(card)]
    for place, card in enumerate(table):
        kept[value(s.seat_at(place))] |= card
    if at in (At.BID, At.DISCARD, At.PLAY):
        kept[value(s.turn)] |= value(s.hands[value(s.turn)])
    call_matters = whole_deal or not read.isdisjoint((s.called, s.adjutant))
    discards = (
        [value(card) for card in Facts(core, at).discard_order if value(card)]
        if whole_deal or at is At.DISCARD
        else []
    )
    if whole_deal:
        pinned, kitty = [value(dealt) for dealt in s.dealt], value(s.kitty)
    else:
        pinned, kitty = _placed(s, position, kept, sum(discards), value(s.called) if call_matters else 0)
    takers = {
        trick + 1: value(taker)
        for trick, taker in enumerate(s.takers)
        if taker in read and value(taker) != NOBODY
    }
    auction = (s.bids_made, s.passes, s.passes_in_a_row, *s.passed, *s.volunteered)
    bidding = Phase.AUCTION in s.shape.phases
    return Plan(
        at=at,
        chosen={variable: value(variable) for variable in core.setup.variables.values()},
        deck=value(s.shape.deck),
        point_cards=value(s.shape.point_cards),
        pinned=pinned,
        kitty=kitty,
        kept=kept,
        napoleon=value(s.napoleon),
        offer=(value(s.bid) if bidding else 1) if value(s.bids_made) else 0,
        trump=value(s.trump),
        bid_matters=whole_deal or s.bid in read,
        auction_matters=not read.isdisjoint(auction)
        or any(one.name.startswith("count_bids") for one in read),
        called=value(s.called) if call_matters else 0,
        discards=discards,
        trick=value(s.trick_number),
        takers=takers | ({value(s.trick_number) - 1: value(s.leader)} if staged else {}),
        backward=bool(value(s.backward)),
        table=table,
        named_suit=value(s.named_suit),
        declared={(key, seat) for key, flags in s.declared.items() for seat in s.seats if value(flags[seat])},
        declared_in_trick={key for key, flag in s.declared_now.items() if value(flag)},
        shares=_shares(s, position, whole_deal) if not read.isdisjoint(s.points_taken) else [],
    )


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
    for card in list(each_card(pinned[napoleon]))[size:]:
        pinned[napoleon], kitty = pinned[napoleon] & ~card, kitty | card
    return pinned, kitty


def _shares(s: State, position: Position, whole_deal: bool) -> list[tuple[list[int], int]]:
    value = position.of
    pair = [seat for seat in s.seats if seat in (value(s.napoleon), value(s.adjutant))]
    declared = any(value(flag) for flags in s.declared.values() for flag in flags)
    groups = [[seat] for seat in pair] if declared else [pair]
    shares = [(seats, sum(value(s.points_taken[seat]) for seat in seats)) for seats in groups]
    rest = [seat for seat in s.seats if seat not in pair]
    spare = 0 if whole_deal else value(s.discarded_points)
    return [*shares, (rest, spare + sum(value(s.points_taken[seat]) for seat in rest))]
