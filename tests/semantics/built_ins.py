"""The built-in values and functions."""

from semantics.position import JOKERS, NO_CARDS, RANKS, SUITS, Bid
from semantics.troubles import TroubleError, each, together


def _only(items):
    return next(iter(items)) if len(items) == 1 else None


def _rank(card):
    return -1 if card in JOKERS else RANKS.index(card[1:])


def _of_rank(choose, cards):
    rank = choose(map(_rank, cards), default=None)
    return frozenset(card for card in cards if _rank(card) == rank)


def _in_order(scope, cards):
    return [play for play in scope.at.table if play.card in cards]


def _cards_of(plays):
    return frozenset(play.card for play in plays)


def _played_by(scope, cards):
    return next((play.seat for play in _in_order(scope, cards)), None)


def _standing(scope):
    """While a new contract is judged, the one that it would replace."""
    is_amending = scope.saying and scope.house.choices[scope.saying.choice].kind == "contract"
    return scope.at.contract if is_amending else scope.at.standing or Bid(None)


def _standing_strength(scope):
    standing = _standing(scope)
    return 0 if standing.seat is None else scope.but(offer=standing, player=standing.seat).ask("bid_strength")


def said(scope, choice):
    """None where it is declined, or not yet made."""
    if choice not in scope.house.choices:
        return None
    is_own = scope.house.choices[choice].speaker == "players"
    sayings = [one for one in (scope.saying, *scope.at.said) if one and one.choice is choice]
    return next((one.value for one in sayings if not is_own or one.seat == scope.player), None)


def _has_declared(scope, declaration):
    if not (choice := scope.house.choices.get(declaration)):
        return declaration in scope.at.declared_by(scope.player)
    is_his = choice.speaker == "players" or (
        choice.speaker == "napoleon" and scope.player == _napoleon(scope)
    )
    return is_his and said(scope, declaration) is not None


def _may_declare(scope, declaration):
    if not (choice := scope.house.choices.get(declaration)):
        return True in scope.ways_to_declare(declaration)
    value = choice.kind == "truth" or said(scope, declaration)
    return any(one.value == value for one in scope.legal_sayings(declaration))


def _napoleon(scope):
    return scope.at.contract and scope.at.contract.seat


def _points_in(scope, cards):
    """As the game counts them, whatever rules are left out."""
    return scope.house.points_in(cards)


def _worth_of(scope, cards):
    return sum(
        each(lambda card: scope.but(card=frozenset([card])).ask("worth"), cards & scope.house.point_cards)
    )


def _points_of(scope, side):
    def taken(seat):
        return _points_in(scope, scope.at.taken_by(seat)) * (scope.but(player=seat).ask("side") == side)

    def discarded():
        points = _points_in(scope, scope.at.discards)
        return points if points and scope.ask("discards_count_for") == side else 0

    return sum(together(lambda: sum(each(taken, scope.house.seats)), discarded))


def _total(scope, name, side):
    """A supposed total moves by as much as leaving out further rules moves the real one."""
    if not scope.supposed or name not in scope.supposed.totals:
        return _points_of(scope, side)
    totals, without = scope.supposed
    if scope.without == without:
        return totals[name]
    real = scope.but(supposed=None)
    moved = _points_of(real, side) - _points_of(real.but(without=without), side)
    return max(0, min(totals[name] + moved, scope.house.all_points))


def _points_left(scope):
    if scope.supposed and "points_left" in scope.supposed.totals:
        return scope.supposed.totals["points_left"]
    won = sum(_points_in(scope, scope.at.taken_by(seat)) for seat in scope.house.seats)
    return scope.house.all_points - won - _points_in(scope, scope.at.discards)


def _same_outcome(scope, low, high):
    now, *others = each(lambda name: VALUES[name](scope), ("points", "allies_points", "points_left"))

    def outcome(total):
        ending = scope.supposing(points=total, allies_points=max(now + sum(others) - total, 0), points_left=0)
        try:
            return ending.ask("outcome")
        except TroubleError:
            return None

    totals = [total for total in range(scope.house.all_points + 1) if low <= total <= high]
    return outcome(now) is not None and all(outcome(total) == outcome(now) for total in totals)


def _trick_taker(scope, number):
    return scope.at.takers[number - 1] if 1 <= number <= len(scope.at.takers) else None


def _bid_allowed(scope):
    offer = scope.bid._replace(seat=scope.player)
    return offer in scope.legal_bids(offer)


VALUES = {
    "jokers": lambda scope: scope.house.deck & {*JOKERS},
    "redeal": lambda scope: None,
    "player": lambda scope: scope.player,
    "phase": lambda scope: scope.phase,
    "hand": lambda scope: scope.at.hand(scope.player),
    "dealt": lambda scope: NO_CARDS if scope.player is None else scope.at.dealt[scope.player],
    "kitty": lambda scope: scope.at.kitty,
    "standing_bid": lambda scope: _standing(scope).number,
    "standing_trump": lambda scope: _standing(scope).trump,
    "standing_bidder": lambda scope: _standing(scope).seat,
    "standing_strength": _standing_strength,
    "bids_made": lambda scope: scope.at.bids_made,
    "passes": lambda scope: scope.at.passes,
    "passes_in_a_row": lambda scope: scope.at.passes_in_a_row,
    "has_passed": lambda scope: scope.player in scope.at.passers,
    "bid": lambda scope: scope.bid.number,
    "trump": lambda scope: scope.bid.trump,
    "bidder": lambda scope: scope.offer.seat,
    "napoleon": _napoleon,
    "adjutant": lambda scope: scope.at.adjutant,
    "alone": lambda scope: scope.at.adjutant is None,
    "called": lambda scope: scope.at.called,
    "discards": lambda scope: scope.at.discards,
    "trick_number": lambda scope: len(scope.at.takers) + 1,
    "tricks_played": lambda scope: len(scope.at.takers),
    "last_trick": lambda scope: len(scope.at.takers) + 1 == scope.house.hand_size,
    "played": lambda scope: scope.at.played,
    "taken": lambda scope: scope.at.taken_by(scope.player),
    "points_taken": lambda scope: _points_in(scope, scope.at.taken_by(scope.player)),
    "points": lambda scope: _total(scope, "points", "napoleon_side"),
    "allies_points": lambda scope: _total(scope, "allies_points", "allies"),
    "points_left": _points_left,
    "trick": lambda scope: scope.at.trick,
    "lead": lambda scope: _cards_of(scope.at.table[:1]),
    "leader": lambda scope: scope.at.leader,
    "leading": lambda scope: not scope.at.table,
    "named_suit": lambda scope: scope.at.named_suit,
    "legal_cards": lambda scope: scope.legal_cards("play"),
    "card": lambda scope: scope.card,
    "taker": lambda scope: _played_by(scope, scope.ask("winner")),
    "legal_calls": lambda scope: scope.legal_cards("call"),
    "legal_discards": lambda scope: scope.legal_cards("discard"),
    "bid_allowed": _bid_allowed,
    "pass_allowed": lambda scope: any(bid.is_pass for bid in scope.legal_bids()),
}

FUNCTIONS = {
    "count": lambda scope, cards: len(cards),
    "points_in": _worth_of,
    "power": lambda scope, base, exponent: base ** max(exponent, 0),
    "min": lambda scope, one, other: min(one, other),
    "max": lambda scope, one, other: max(one, other),
    "highest": lambda scope, cards: _of_rank(max, cards),
    "lowest": lambda scope, cards: _of_rank(min, cards),
    "first": lambda scope, cards: _cards_of(_in_order(scope, cards)[:1]),
    "last": lambda scope, cards: _cards_of(_in_order(scope, cards)[-1:]),
    "cards": lambda scope, suit: frozenset(suit + rank for rank in RANKS) if suit else NO_CARDS,
    "suit": lambda scope, cards: _only({None if card in JOKERS else card[0] for card in cards}),
    "same_colour": lambda scope, suit: dict(zip(SUITS, "CDHS", strict=True)).get(suit),
    "some_jokers": lambda scope, number: frozenset(JOKERS[: max(number, 0)]),
    "holder": lambda scope, cards: scope.at.holder(cards),
    "played_by": _played_by,
    "after": lambda scope, player: None if player is None else (player + 1) % scope.house.players,
    "seat": lambda scope, number: number if number in scope.house.seats else None,
    "trick_taker": _trick_taker,
    "same_outcome": _same_outcome,
    "contract": lambda scope, player, number, suit: None if player is None else Bid(player, number, suit),
    "value_of": lambda scope, setting: scope.house.settings[setting],
    "using": lambda scope, option: option in scope.house.options,
    "has_declared": _has_declared,
    "declared_in_trick": lambda scope, declaration: declaration in scope.at.declared_in_trick,
    "may_declare": _may_declare,
}
