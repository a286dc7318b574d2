"""A sample of the combinations that fit the answers: sequential Monte Carlo, with particle n in bit n.

A step draws one block afresh from the prior, and keeps the new values in each particle that still fits.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol

from yoromeki.ir import expr as x
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import TRUE, Expr
from yoromeki.learning.circuits import Blaster, Circuit, Masks
from yoromeki.learning.knowledge import Combination, Knowledge
from yoromeki.learning.ranking import OpenOrder
from yoromeki.model.definitions import Key

COUNT = 2048
EVERYONE = (1 << COUNT) - 1
_SWEEPS = 8
_MOST_VALUES = 32  # of a setting. The others are left to z3.
_CHANCE_OF_ON = 0.25
_CHANCE_OF_MOVED = 0.25


def _at_random(chance: float, rng: Random) -> int:
    """Each bit is set with that chance, to the nearest sixteenth."""
    mask, sixteenths = 0, round(16 * chance)
    for place in range(4):
        mask = mask | rng.getrandbits(COUNT) if sixteenths >> place & 1 else mask & rng.getrandbits(COUNT)
    return mask


class _Block(Protocol):
    """Inputs that change together."""

    @property
    def cost(self) -> int: ...  # of being unusual, in a house that is to be plain

    def drawn(self, masks: Masks, rng: Random) -> Masks: ...
    def plain(self, masks: Masks) -> Masks: ...
    def unusual(self, masks: Masks) -> int: ...


class _Flag(NamedTuple):
    flag: Expr
    chance: float
    cost: int

    def drawn(self, masks: Masks, rng: Random) -> Masks:
        return {self.flag: _at_random(self.chance, rng)}

    def plain(self, masks: Masks) -> Masks:
        return {self.flag: 0}

    def unusual(self, masks: Masks) -> int:
        return masks[self.flag]


class _Number(NamedTuple):
    atoms: list[Expr]  # one for each value, the usual one first
    cost: int = 1

    def drawn(self, masks: Masks, rng: Random) -> Masks:
        left, drawn = EVERYONE, {}
        for index, atom in enumerate(rng.sample(self.atoms, len(self.atoms)), 1):
            rest = len(self.atoms) - index
            drawn[atom] = left & _at_random(1 / (rest + 1), rng) if rest else left
            left ^= drawn[atom]
        return drawn

    def plain(self, masks: Masks) -> Masks:
        return dict.fromkeys(self.atoms, 0) | {self.atoms[0]: EVERYONE}

    def unusual(self, masks: Masks) -> int:
        return EVERYONE ^ masks[self.atoms[0]]


class _Rank:
    """A rule's place as a binary number, the top being 0. The order's flags follow from those numbers."""

    cost = 3

    def __init__(self, key: Key, order: OpenOrder, ranks: Mapping[Key, "_Rank"]) -> None:
        self._key, self._ranks, self._rules = key, ranks, len(order.movable)
        place = order.movable.index(key)
        self._digits = [x.flag(f"rank {place} {bit}") for bit in range((2 * self._rules).bit_length())]
        self._pairs = [(*pair, flag) for pair, flag in order.moves.items() if key in pair]
        self._home = self.at(place)

    def at(self, place: int) -> Masks:
        number = ((2 * place + 1) << len(self._digits)) // (2 * self._rules)
        return {digit: EVERYONE * (number >> bit & 1) for bit, digit in enumerate(self._digits)}

    def with_flags(self, digits: Masks, masks: Masks) -> Masks:
        changed = dict(digits)
        for first, second, flag in self._pairs:
            is_first, flipped = first is self._key, 0
            for ours, theirs in zip(
                digits.values(), self._ranks[second if is_first else first]._digits, strict=True
            ):
                other = masks[theirs]
                flipped ^= (ours ^ other) & (flipped ^ (ours if is_first else other))
            changed[flag] = flipped
        return changed

    def drawn(self, masks: Masks, rng: Random) -> Masks:
        moved = _at_random(_CHANCE_OF_MOVED, rng)
        digits = {one: home ^ moved & rng.getrandbits(COUNT) for one, home in self._home.items()}
        return self.with_flags(digits, masks)

    def plain(self, masks: Masks) -> Masks:
        return self.with_flags(self._home, masks)

    def unusual(self, masks: Masks) -> int:
        moved = 0
        for digit, home in self._home.items():
            moved |= masks[digit] ^ home
        return moved


class Particles:
    def __init__(self, knowledge: Knowledge, rng: Random) -> None:
        self._knowledge, self._rng = knowledge, rng
        self._facts: list[Expr] = []
        self.masks: Masks = {}
        self._circuits: dict[Expr, Circuit] = {}
        self.values: dict[Expr, list[int]] = {}  # that each setting takes here
        self._start(knowledge.plainest())
        self._mix(_SWEEPS)

    def hold(self, facts: Iterable[Expr]) -> bool:
        """Keeps to these in place of the facts before, unless no combination fits them all."""
        wanted = [fact for fact in dict.fromkeys(facts) if fact is not TRUE]
        if wanted == self._facts:
            return True
        earlier, masks = self._facts, dict(self.masks)
        self._facts = [fact for fact in earlier if fact in wanted]
        for fact in (fact for fact in wanted if fact not in earlier):
            if fitting := self.where(fact):
                self._facts.append(fact)
                self._resample(fitting)
                self._mix(_SWEEPS // 3 * (fact is not wanted[-1]))
            elif found := self._knowledge.nearest_to(self.particle(0), *wanted):
                self._facts = wanted
                self._start(found)
                self._mix(2 * _SWEEPS)
                break
            else:
                self._facts, self.masks = earlier, masks
                return False
        self._facts = wanted
        self._mix(_SWEEPS)
        return True

    def allows(self, facts: Iterable[Expr]) -> bool:
        wanted, fitting = [*facts], EVERYONE
        for fact in wanted:
            fitting &= self.where(fact)
        return bool(fitting) or self._knowledge.allows(*wanted)

    def some(self) -> Iterator[Position]:
        return (Position(self.particle(index)) for index in range(0, COUNT, COUNT // 16))

    def where(self, fact: Expr) -> int:
        return self._circuit(fact).holds(self.masks)

    def share(self, fact: Expr) -> float:
        return self.where(fact).bit_count() / COUNT

    def particle(self, index: int, masks: Masks | None = None) -> Combination:
        masks = masks or self.masks
        found = {one: masks[one] >> index & 1 for one in self._knowledge.variables if one.kind == "bool"}
        for setting, values in self.values.items():
            found[setting] = next(one for one in values if masks.get(x.is_(setting, one), -1) >> index & 1)
        return found

    def plainest(self, dearer: Iterable[Expr] = ()) -> Combination:
        """Each particle gives up what its facts do not call for, and the one that is left with least wins."""
        masks, readers = dict(self.masks), self._readers()
        for block in [*reversed(self._blocks)] * 3:
            self._propose(masks, block.plain(masks), readers[id(block)])
        costs, charges = [0.0] * COUNT, [(masks[flag], 0.1) for flag in dearer]
        for mask, cost in (*charges, *((block.unusual(masks), block.cost) for block in self._blocks)):
            for index, bit in enumerate(f"{mask:b}"[::-1]):
                costs[index] += cost * (bit == "1")
        return self.particle(costs.index(min(costs)), masks)

    def _start(self, combination: Combination) -> None:
        """Every particle becomes this one."""
        knowledge, order = self._knowledge, self._knowledge.order
        self._blocks: list[_Block] = []
        self.masks = {}
        moves, flips = (order.moves.values(), order.flags.values()) if order else ((), ())
        values = {}
        for variable, value in combination.items():
            if variable.kind == "bool":
                self.masks[variable] = EVERYONE * value
                prior = (0.5, 0) if variable in flips else (_CHANCE_OF_ON, 1)
                self._blocks += [] if variable in moves else [_Flag(variable, *prior)]
                continue
            every = range(variable.low, variable.high + 1)
            some = every if len(every) <= _MOST_VALUES else [value, *self._rng.sample(every, _MOST_VALUES)]
            values[variable] = list(dict.fromkeys([knowledge.usual[variable], *some]))
            self.masks |= {x.is_(variable, one): EVERYONE * (one == value) for one in values[variable]}
            self._blocks.append(_Number([x.is_(variable, one) for one in values[variable]]))
        if values != self.values or not self._circuits:
            self.values, self._blaster, self._circuits = values, Blaster(values), {}
        if order:
            ranks: dict[Key, _Rank] = {}
            placed = order.under(combination)
            ranks |= {key: _Rank(key, order, ranks) for key in placed}
            for key, home in zip(placed, sorted(map(order.movable.index, placed)), strict=True):
                self.masks |= ranks[key].at(home)
            self._blocks += ranks.values()

    def _circuit(self, fact: Expr) -> Circuit:
        if fact not in self._circuits:
            self._circuits[fact] = Circuit(self._blaster.gates(fact), EVERYONE)
        return self._circuits[fact]

    def _readers(self) -> dict[int, list[Circuit]]:
        circuits = [*map(self._circuit, (*self._knowledge.constraints, *self._facts))]
        changed = {id(block): block.plain(self.masks).keys() for block in self._blocks}
        return {
            block: [one for one in circuits if not inputs.isdisjoint(one.inputs)]
            for block, inputs in changed.items()
        }

    def _mix(self, sweeps: int) -> None:
        readers = self._readers()
        for _ in range(sweeps):
            for block in self._blocks:
                self._propose(self.masks, block.drawn(self.masks, self._rng), readers[id(block)])

    def _propose(self, masks: Masks, new: Masks, circuits: Sequence[Circuit]) -> None:
        old, accepted = {one: masks[one] for one in new}, EVERYONE
        masks.update(new)
        for circuit in circuits:
            accepted &= circuit.holds(masks)
        if accepted != EVERYONE:
            masks.update({one: mask ^ (mask ^ new[one]) & accepted for one, mask in old.items()})

    def _resample(self, fitting: int) -> None:
        """Each particle that does not fit becomes a copy of one that does."""
        while fitting != EVERYONE:
            by = self._rng.randrange(1, COUNT)
            if taken := (fitting << by | fitting >> COUNT - by) & (fitting ^ EVERYONE):
                for one, mask in self.masks.items():
                    self.masks[one] = mask ^ (mask ^ (mask << by | mask >> COUNT - by)) & taken
                fitting |= taken
