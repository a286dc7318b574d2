"""Guided play: a real game, from the deal on, that heads for a position which z3 has sketched."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import product
from operator import or_
from random import Random

from yoromeki import cards
from yoromeki.cards import NO_SUIT, each_card
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.model.vocabulary import NOBODY
from yoromeki.runtime.game import Game, Table
from yoromeki.solve.bidding import Auctioneer
from yoromeki.solve.plan import Plan

Move = dict[Expr, int]
_TRIES_AS_DEALT = 6
_TRIES_FOR_A_TRICK = 40


class Guide:
    """Each attempt deals anew, and learns from the last what stood in the way."""

    def __init__(self, table: Table, plan: Plan, on_arrival: Callable[[Game], None], rng: Random) -> None:
        self._table, self._plan, self._on_arrival, self._rng = table, plan, on_arrival, rng
        self._state = table.system.state
        # For each seat: cards that would keep it from playing its part.
        self._unwanted = list(plan.shunned)
        self._auctioneer = Auctioneer(plan, self._state)

    def attempt(self) -> None:
        game = Game(self._table, *self._deal(), self._plan.chosen)
        game.on_arrival = self._on_arrival
        game.run()
        if not (spoken := self._auctioneer.conduct(game)):
            return
        game = spoken
        while game.at in (At.CHOOSE, At.CALL, At.DISCARD):
            move = next(filter(game.allows, self._opening_moves(game)), None)
            if move is None:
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
        # A sketch does not count cards, so it may want more in one place than fit.
        rest, placed = plan.deck, []
        rooms = [*[size] * len(plan.pinned), plan.deck.bit_count() - size * len(plan.pinned)]
        for wanted, room in zip((*plan.pinned, plan.kitty), rooms, strict=True):
            placed.append(sum(self._shuffled(wanted & rest)[:room]))
            rest -= placed[-1]
        *hands, kitty = placed
        free = self._shuffled(rest)
        # The choosiest seats draw first, a card at a time.
        for choosy in (True, False):
            seats = [seat for seat in self._state.seats if bool(self._unwanted[seat]) == choosy]
            while seats := [seat for seat in seats if hands[seat].bit_count() < size]:
                for seat in seats:
                    card = next((card for card in free if not card & self._unwanted[seat]), free[0])
                    free.remove(card)
                    hands[seat] |= card
        return hands, kitty | sum(free)

    def _opening_moves(self, game: Game) -> Iterator[Move]:
        """Moves to try, the most helpful first."""
        s, plan = self._state, self._plan
        if game.at is At.CHOOSE:
            yield from ({s.chosen: seat} for seat in (max(plan.napoleon, 0), *s.seats))
        else:
            legal = self._legal(game)
            if game.at is At.CALL:
                own = game.values[s.dealt[game.turn]] | game.values[s.kitty]
                held = own if plan.adjutant == NOBODY else game.values[s.dealt[plan.adjutant]]
                liked = [plan.called, cards.highest(legal & held)]
            else:
                spare = ~(plan.kept[game.turn] | plan.pinned[game.turn])
                due = [card for card in plan.discards if not card & game.values[s.discards]]
                short = game.values[s.discarded_points] < plan.discarded_points
                fitting = plan.point_cards if short else ~plan.point_cards
                liked = [*due, spare & self._unwanted[game.turn], spare & fitting, spare]
            for group in (*liked, legal):
                yield from ({s.card: card} for card in self._shuffled(group & legal))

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
        among = game.transition.parameters[0].among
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
            before, tried = self._astray(game), list[tuple[int, int, Game]]()
            for index in range(_TRIES_FOR_A_TRICK):
                if after := self._random_trick(game, redealing=index >= _TRIES_AS_DEALT):
                    tried.append((self._astray(after), index, after))
                    if tried[-1][0] <= before:
                        break
            if not tried:
                return
            game = min(tried)[2]
        for card in plan.table if staged else ():
            if game.at is not At.PLAY or not card & game.values[s.hands[game.turn]]:
                return
            if not self._try_card(game, [card & self._legal(game)], plan.named_suit):
                self._learn_unwanted(game, card)
                # Played all the same, to learn about the later seats too. This game is then good for nothing.
                game.on_arrival = None
                game.make(next(self._plays(game, card, plan.named_suit)))

    def _random_trick(self, before: Game, *, redealing: bool) -> Game | None:
        game = before.copy()
        for _ in self._state.seats:
            drawn = self._draw(game) if redealing and self._rng.random() < 0.6 else 0
            free = self._legal(game) & ~self._plan.kept[game.turn]
            first = drawn | self._unwanted[game.turn] | self._plan.shed
            if not self._try_card(game, self._shuffled(free & first) + self._shuffled(free & ~first)):
                return None
        return game

    def _draw(self, game: Game) -> int:
        """Changes the deal after the fact: the player on turn turns out to hold a card from another hand."""
        s, plan, values, seat = self._state, self._plan, game.values, game.turn
        loose = ~reduce(or_, plan.pinned, plan.kitty | values[s.called])
        shunned = self._shunned(game)
        other = self._rng.choice([one for one in s.seats if one != seat])
        theirs = values[s.hands[other]] & loose & ~shunned[seat]
        ours = values[s.hands[seat]] & loose & ~shunned[other]
        if not theirs or not ours:
            return 0
        drawn = self._shuffled(theirs & _suit_of(values[s.table[0]]) or theirs)[0]
        pair = drawn | self._shuffled(ours)[0]
        game.assign(
            {
                one: values[one] ^ pair
                for one in (*s.dealt, s.kitty, *s.hands)
                if (values[one] & pair).bit_count() == 1
            }
        )
        return drawn

    def _shunned(self, game: Game) -> list[int]:
        """With the suits that each seat has failed to follow. It is a guess, which the replay checks."""
        s, shunned = self._state, list(self._unwanted)
        for step, position in game.history:
            if step.at is At.PLAY and not position.of(s.card) & (led := _suit_of(position.of(s.table[0]))):
                shunned[position.of(s.turn)] |= led
        return shunned

    def _astray(self, game: Game) -> int:
        """How far the finished tricks have led away from the plan."""
        s, plan, values = self._state, self._plan, game.values
        done, due = values[s.trick_number] - 1, max(plan.trick - 1, 1)
        distance = 0
        for counters, goal in plan.goals:
            reached = sum(values[counter] for counter in counters)
            # The last tricks leave no choice, so the goal is best met before them.
            on_time = min(goal, goal * done // max(due - 2, 1))
            distance += max(4 * (reached - goal), on_time - reached, 0)
        distance += max(0, plan.shed.bit_count() * done // due - (plan.shed & values[s.played]).bit_count())
        distance += 5 * (game.at is not At.PLAY and done < due)
        distance += sum(
            5 * (values[s.takers[trick - 1]] != taker)
            for trick, taker in plan.takers.items()
            if 0 < trick <= done
        )
        if plan.at in (At.PLAY, At.TRICK) and done == due:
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


def _suit_of(card: int) -> int:
    return next((suit for suit in cards.SUIT_CARDS if suit & card), 0)
