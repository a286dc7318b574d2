"""Random choices outside card play, each with few enough values for every game to be played."""

from typing import NamedTuple

from yoromeki.model.vocabulary import Type

# For each kind: its word, values to compare it with, and those that are forbidden.
KINDS = {
    Type.TRUTH: ("", ["true"], ""),
    Type.NUMBER: ("number", ["0", "1", "2"], "said({0}) > 2"),
    Type.SUIT: ("suit", ["♠", "♥", "none"], "said({0}) == ♦ or said({0}) == ♣"),
    Type.PLAYER: ("player", ["none", "first_speaker", "seat(1)"], ""),
    Type.CARDS: ("card", ["none", "♠A"], "said({0}) not in point_cards"),
    Type.CONTRACT: (
        "contract",
        ["redeal", "contract(first_speaker, 1, ♥)", "contract(seat(1), 2, ♠)"],
        "bid > 2 or trump != (if bid == 1 then ♥ else ♠)",
    ),
}
PLACES = ["after auction", "before call", "after call", "before exchange", "after exchange", "before play"]


class RandomChoice(NamedTuple):
    name: str
    kind: Type
    speaker: str
    place: str
    is_listed: bool  # in `phases`
    option: str | None = None

    @property
    def is_placed(self):
        """Whatever `phases` an option puts in."""
        return bool(self.place)

    @property
    def declaration(self):
        word = KINDS[self.kind][0]
        return f"declaration {self.name} {f'of {word} ' * bool(word)}for {self.speaker} {self.place}"

    @property
    def values(self):
        return KINDS[self.kind][1]

    @property
    def limit(self):
        return KINDS[self.kind][2].format(self.name)

    @property
    def ways(self):
        """Roughly how many times it multiplies the games."""
        return (1.7 if self.kind is Type.TRUTH else 2.5) ** (2 if self.speaker == "players" else 1)


def _random_choice(rng, name):
    kind = rng.choice([*KINDS, Type.TRUTH, Type.CONTRACT])
    speaker = "napoleon" if kind is Type.CONTRACT else rng.choice(["napoleon", "players", "players", "table"])
    place = rng.choice(PLACES + ["before auction"] * 4 * (speaker != "napoleon"))
    is_listed = rng.random() < 0.3
    return RandomChoice(
        name, kind, speaker, "" if rng.random() < (0.7 if is_listed else 0.02) else place, is_listed
    )


def random_choices(rng):
    return [
        _random_choice(rng, name) for name in rng.sample(["claim", "terms"], rng.choice([0, 0, 0, 1, 1, 2]))
    ]
