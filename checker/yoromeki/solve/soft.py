"""Soft constraints: what makes one position plainer to show than another."""

from yoromeki import cards
from yoromeki.flow.system import System
from yoromeki.flow.transitions import Location
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.model.vocabulary import NOBODY

_SUITS = [x.card_set(suit) for suit in cards.SUIT_CARDS]
_MIDDLING = x.card_set(sum(cards.RANK_CARDS[2:8]))


def usual_settings(system: System) -> list[Expr]:
    """Each open setting as near to its default as can be."""
    return [
        x.and_(x.at_most(x.number(usual - slack), variable), x.at_most(variable, x.number(usual + slack)))
        for key, variable in system.setup.variables.items()
        if key.kind == "setting"
        for usual in [system.model.settings[key].default]
        for slack in (2, 1, 0)
    ]


def few_options(system: System) -> list[Expr]:
    return [*map(x.not_, system.setup.open_options), *usual_settings(system)]


def ordinary_game(system: System, at: Location) -> list[Expr]:
    """Seat 0 is Napoleon with an adjutant, nothing is declared, and middling cards follow suit."""
    s, flow = system.state, system.flow
    unsaid = [x.is_(code, 0) for code in s.said_codes]
    if not flow.is_contracted(at):
        return [*unsaid, x.at_most(s.bids_made, x.ONE), x.at_most(s.passes, x.number(s.shape.players))]
    wishes = [*unsaid, *(x.not_(x.or_(*by_seat)) for by_seat in s.declared.values())]
    wishes += [x.is_(s.bids_made, 1), x.is_(s.napoleon, 0)]
    wishes += [x.not_(x.is_(s.adjutant, NOBODY))] if s.adjutant not in flow.graph.settled(at) else []
    has_trump = x.not_(x.is_(s.trump, cards.NO_SUIT)) if s.shape.has_bids else x.TRUE
    wishes += [x.is_(s.discarded_points, 0), has_trump]
    if at in (flow.asked_at["play"], flow.asked_at["winner"]):
        wishes += [x.not_(s.backward), x.is_(s.leader, 0), *(x.within(card, _MIDDLING) for card in s.table)]
        led = x.select(flow.ask("suit_led", flow.scope(at)).answer[0], _SUITS, x.EMPTY)
        wishes += [x.within(card, led) for card in s.table[1:]]
        wishes.append(x.not_(x.meets(s.table[0], x.select(s.trump, _SUITS, x.EMPTY))))
    if at == flow.asked_at["play"]:
        wishes += [x.at_most(s.position, x.number(place)) for place in (1, 0)]
    return wishes
