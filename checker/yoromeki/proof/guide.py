"""Guided play: a real game, from the deal on, that heads for a position which z3 has sketched."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT, each_card
from yoromeki.core.expr import Expr
from yoromeki.core.state import At
from yoromeki.play.game import Game, Table
from yoromeki.proof.plan import Plan

Move = dict[Expr, int]
_TRIES_FOR_A_TRICK = 12
_LONGEST_AUCTION = 80


class Guide:
    """Each attempt deals anew, and learns from the last what stood in the way."""

    def __init__(self, table: Table, plan: Plan, on_arrival: Callable[[Game], None], rng: Random) -> None:
        self._table, self._plan, self._on_arrival, self._rng = table, plan, on_arrival, rng
        self._state = table.core.state
        self._pinned = list(plan.pinned)
        self._unwanted = [0] * len(
            plan.pinned
        )  # for each seat: cards that would keep it from playing its part
        self._attempts = 0

    def attempt(self) -> None:
        self._attempts += 1
        game = Game(self._table, *self._deal(), self._plan.chosen)
        game.on_arrival = self._on_arrival
        game.run()
        while game.at in (At.BID, At.CHOOSE, At.CALL, At.DISCARD):
            move = next(filter(game.allows, self._opening_moves(game)), None)
            if move is None or len(game.history) > 2 * _LONGEST_AUCTION:
                return
            game.make(move)
        if self._plan.script:
            self._follow_script(game)
        elif self._plan.at > At.OPEN:
            self._play(game)

    def _shuffled(self, held: int) -> list[int]:
        return self._rng.sample(list(each_card(held)), held.bit_count())

    def _deal(self) -> tuple[list[int], int]:
        plan, size = self._plan, self._state.shape.hand_size
        hands = list(self._pinned)
        free = self._shuffled(plan.deck & ~sum(hands) & ~plan.kitty)
        # The choosiest seats draw first, a card at a time.
        for choosy in (True, False):
            seats = [seat for seat in self._state.seats if bool(self._unwanted[seat]) == choosy]
            while seats := [seat for seat in seats if hands[seat].bit_count() < size]:
                for seat in seats:
                    card = next((card for card in free if not card & self._unwanted[seat]), free[0])
                    free.remove(card)
                    hands[seat] |= card
        return hands, plan.kitty | sum(free)

    def _opening_moves(self, game: Game) -> Iterator[Move]:
        """Moves to try, the most helpful first."""
        s, plan = self._state, self._plan
        if game.at is At.BID:
            yield from ({s.offer: count, s.offer_trump: trump} for count, trump in self._offers(game))
        elif game.at is At.CHOOSE:
            yield from ({s.chosen: seat} for seat in (max(plan.napoleon, 0), *s.seats))
        else:
            among = game.step.parameters[0].among
            legal = game.position.of(among) if among else 0
            if game.at is At.CALL:
                liked = [
                    plan.called,
                    cards.highest(legal & ~game.values[s.hands[game.turn]] & ~game.values[s.kitty]),
                ]
            else:
                spare = ~plan.kept[game.turn]
                due = [card for card in plan.discards if not card & game.values[s.discards]]
                liked = [*due, spare & self._unwanted[game.turn], spare & ~plan.point_cards, spare]
            for group in (*liked, legal):
                yield from ({s.card: card} for card in self._shuffled(group & legal))

    def _offers(self, game: Game) -> Iterator[tuple[int, int]]:
        s, plan, rng = self._state, self._plan, self._rng
        passing, wanted = (0, NO_SUIT), (plan.offer, plan.trump)
        every = [(count, trump) for count in range(1, s.offer.high + 1) for trump in range(NO_SUIT + 1)]
        standing = game.values[s.napoleon] == plan.napoleon and game.values[s.bid] in (plan.offer, 0)
        is_hers = game.turn == plan.napoleon and plan.offer > 0 and not standing
        # Every other attempt wanders, for positions that turn on how the auction went.
        if self._attempts % 2 == 0 and (plan.auction_matters or self._attempts > 4):
            if rng.random() < 0.3:
                yield passing
            lower = [offer for offer in every if offer[0] < plan.offer or not plan.offer]
            if rng.random() < 0.6:
                yield from sorted(lower, key=lambda offer: offer[0] + 2 * rng.random())
        if is_hers:
            if not plan.bid_matters:
                yield from (offer for offer in every if offer[1] == plan.trump)
            yield wanted
        yield passing
        yield from every

    def _plays(self, game: Game, card: int, suit: int | None) -> Iterator[Move]:
        """Ways to play the card: first with the declarations that the plan still wants."""
        s, plan = self._state, self._plan
        this_trick = game.values[s.trick_number] == plan.trick
        wanted = {
            flag: (key, game.turn) in plan.declared
            and not game.values[s.declared[key][game.turn]]
            and (this_trick or key not in plan.declared_in_trick)
            for key, flag in s.declaring.items()
        }
        named = self._rng.randrange(NO_SUIT) if suit in (None, NO_SUIT) else suit
        for flags in product(*((want, not want) for want in list(wanted.values())[:6])):
            yield {s.card: card, s.naming: named or 0, **wanted, **dict(zip(wanted, flags, strict=False))}

    def _legal(self, game: Game) -> int:
        among = game.step.parameters[0].among
        return game.position.of(among) if among else 0

    def _try_card(self, game: Game, choices: Sequence[int], suit: int | None = None) -> bool:
        s = self._state
        if any(seat == game.turn for _, seat in self._plan.declared):
            eager = (next(self._plays(game, card, suit)) for card in choices)
            declaring = (move for move in eager if any(move[flag] for flag in s.declaring.values()))
            if move := next(filter(game.allows, declaring), None):
                game.make(move)
                return True
        move = next(
            filter(game.allows, (move for card in choices for move in self._plays(game, card, suit))), None
        )
        if move:
            game.make(move)
        return move is not None

    def _follow_script(self, game: Game) -> None:
        for move in self._plan.script:
            if game.at is not At.PLAY or not game.allows(move):
                return
            game.make(move)

    def _play(self, game: Game) -> None:
        s, plan = self._state, self._plan
        staged = plan.at in (At.PLAY, At.TRICK)
        while game.at is At.PLAY and not (staged and game.values[s.trick_number] == plan.trick):
            tried: list[tuple[int, int, Game]] = []
            for _ in range(_TRIES_FOR_A_TRICK):
                if after := self._random_trick(game):
                    tried.append((self._astray(game, after), len(tried), after))
                    if not tried[-1][0]:
                        break
            if not tried:
                return
            astray, _, after = min(tried)
            if astray and plan.shares:
                self._strengthen(after)
            game = after
        for card in plan.table if staged else ():
            if game.at is not At.PLAY or not card & game.values[s.hands[game.turn]]:
                return
            if not self._try_card(game, [card & self._legal(game)], plan.named_suit):
                self._learn_unwanted(game, card)
                return

    def _random_trick(self, before: Game) -> Game | None:
        game = before.copy()
        for _ in self._state.seats:
            free, unwanted = self._legal(game) & ~self._plan.kept[game.turn], self._unwanted[game.turn]
            if not self._try_card(game, self._shuffled(free & unwanted) + self._shuffled(free & ~unwanted)):
                return None
        return game

    def _astray(self, before: Game, after: Game) -> int:
        """How far the trick just played has led away from the plan."""
        s, plan, values = self._state, self._plan, after.values
        distance = sum(
            max(0, sum(values[s.points_taken[seat]] for seat in seats) - most) for seats, most in plan.shares
        )
        distance -= sum(
            max(0, sum(before.values[s.points_taken[seat]] for seat in seats) - most)
            for seats, most in plan.shares
        )
        distance += 5 * (after.at is not At.PLAY and values[s.trick_number] < plan.trick)
        taker = plan.takers.get(before.values[s.trick_number])
        distance += 5 * (taker is not None and values[s.leader] != taker)
        if plan.at in (At.PLAY, At.TRICK) and values[s.trick_number] == plan.trick:
            distance += 5 * (values[s.backward] != plan.backward)
            distance += sum(bool(values[hand] & self._unwanted[seat]) for seat, hand in enumerate(s.hands))
        return distance

    def _learn_unwanted(self, game: Game, card: int) -> None:
        """The cards beside which this one may not be played."""
        hand = self._state.hands[game.turn]
        for other in each_card(self._plan.deck & ~card):
            probe = game.copy()
            probe.assign({hand: card | other})
            if not card & self._legal(probe):
                self._unwanted[game.turn] |= other

    def _strengthen(self, after: Game) -> None:
        """The card that took points for the wrong seats is dealt to the others next time."""
        s, plan = self._state, self._plan
        trick = next(taken.position for taken in reversed(after.history) if taken.step.at is At.TRICK)
        taker = after.values[s.leader]
        card = next(trick.of(one) for place, one in enumerate(s.table) if trick.of(s.seat_at(place)) == taker)
        others = [seat for seats, most in plan.shares if taker not in seats and most for seat in seats]
        roomy = [seat for seat in others if self._pinned[seat].bit_count() < s.shape.hand_size]
        if roomy and not card & (sum(self._pinned) | plan.kitty):
            self._pinned[self._rng.choice(roomy)] |= card
