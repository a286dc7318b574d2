"""A deal that is made bit by bit, as a plan comes to need each card."""

from random import Random

from yoromeki.cards import each_card, shuffled


class LazyDeal:
    """It has a pile for each seat, as it is once play begins, and a last one for the discards."""

    def __init__(self, deck: int, sizes: list[int]) -> None:
        self.pool, self.sizes = deck, sizes
        self.piles = [0] * len(sizes)
        self.unwanted = [0] * len(sizes)  # for each pile: cards to keep out of it

    def copy(self) -> "LazyDeal":
        twin = LazyDeal(self.pool, self.sizes)
        twin.piles, twin.unwanted = self.piles[:], self.unwanted[:]
        return twin

    def room(self, pile: int) -> int:
        return self.sizes[pile] - self.piles[pile].bit_count()

    def could_hold(self, pile: int) -> int:
        return self.piles[pile] | (self.pool & ~self.unwanted[pile] if self.room(pile) else 0)

    def place(self, pile: int, wanted: int) -> bool:
        """As many as are free and fit. Says whether the pile has them all."""
        free = wanted & self.pool
        if (room := self.room(pile)) < free.bit_count():
            free = sum(list(each_card(free))[:room])
        self.piles[pile] |= free
        self.pool ^= free
        return not wanted & ~self.piles[pile]

    def is_feasible(self) -> bool:
        """A quick test, and only a necessary one, that the pool can still be shared out."""
        homeless = self.pool
        for pile, unwanted in enumerate(self.unwanted):
            if (room := self.room(pile)) > (self.pool & ~unwanted).bit_count():
                return False
            homeless &= unwanted if room else -1
        return not homeless

    def finish(self, rng: Random) -> list[int]:
        """The cards that the fewest piles want go first."""
        piles, awkward = range(len(self.piles)), 0
        for unwanted in self.unwanted:
            awkward |= unwanted & self.pool
        hardest_first = sorted(
            shuffled(awkward, rng), key=lambda c: sum([not c & one for one in self.unwanted])
        )
        for card in hardest_first:
            open_piles = [pile for pile in piles if self.room(pile)]
            willing = [one for one in open_piles if not card & self.unwanted[one]]
            self.place(rng.choice(willing or open_piles), card)
        free = shuffled(self.pool, rng)
        for pile in piles:
            room = self.room(pile)
            self.piles[pile] |= sum(free[:room])
            del free[:room]
        return self.piles
