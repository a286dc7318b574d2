"""A seat's view as OpenSpiel observes it: as JSON, and as planes of zeros and ones."""

import json
from collections.abc import Iterator
from math import prod
from types import ModuleType
from typing import Any

from yoromeki.cards import CODES, NO_SUIT
from yoromeki.openspiel.state import State

_SETS = ("hand", "kitty", "discards", "discards_shown")
_SEATS = ("seat", "turn", "napoleon", "adjutant", "leader")
_SUITS = ("trump", "suit_led")


class Observer:
    def __init__(self, engine: ModuleType, *, has_tensor: bool) -> None:
        self._engine, players, said = engine, engine.PLAYERS, engine.SAYINGS
        shapes: dict[str, tuple[int, ...]] = dict.fromkeys((*_SETS, "called"), (len(CODES),))
        shapes |= dict.fromkeys(_SEATS, (players,)) | dict.fromkeys(_SUITS, (NO_SUIT + 1,))
        shapes |= dict.fromkeys(("table", "played", "taken"), (players, len(CODES)))
        shapes |= {
            "bid": (engine.POINT_COUNT + 2,),
            "adjutant_known": (1,),
            "backward": (1,),
            "passed": (players,),
        }
        shapes |= {"declared": (players, len(engine.DECLARATIONS)), "said": (players, len(said))}
        shapes = {name: shape for name, shape in shapes.items() if has_tensor and all(shape)}
        import numpy  # Importing it changes the process's filters of warnings.

        self.tensor = numpy.zeros(sum(map(prod, shapes.values())), numpy.float32)
        planes = numpy.split(self.tensor, numpy.cumsum([*map(prod, shapes.values())], dtype=int))
        self.dict = {name: plane.reshape(shapes[name]) for name, plane in zip(shapes, planes, strict=False)}

    def string_from(self, state: State, player: int) -> str:
        return json.dumps(state.view(player))

    def set_from(self, state: State, player: int) -> None:
        self.tensor.fill(0)
        for plane, *place in self._ones(state.view(player)) if self.dict else ():
            self.dict[plane][tuple(place)] = 1

    def _ones(self, view: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
        engine = self._engine
        yield from ((name, CODES.index(code)) for name in _SETS for code in view.get(name) or ())
        yield from ((name, view[name]) for name in (*_SEATS, "bid") if view.get(name) is not None)
        yield from ((name, engine.SUITS.index(view[name])) for name in _SUITS if view.get(name))
        yield from [("called", CODES.index(view["called"]))] if view.get("called") else ()
        yield from [("adjutant_known", 0)] * bool(view.get("adjutant_known"))
        yield from [("backward", 0)] * (view.get("direction") == "backward")
        for trick in view.get("tricks", ()):
            yield from (("taken", trick["taker"], CODES.index(code)) for code in trick["cards"])
        for move in view.get("moves", ()):
            if move.get("play") in CODES:
                yield (
                    "table" if move["play"] in view["table"] else "played",
                    move["seat"],
                    CODES.index(move["play"]),
                )
            yield from [("passed", move["seat"])] if "pass" in move else ()
            names = [move["declare"]] if isinstance(move.get("declare"), str) else move.get("declare", ())
            yield from (("declared", move["seat"], engine.DECLARATIONS.index(name)) for name in names)
            if "say" in move and move["value"] is not None and move["value"] is not False:
                yield "said", move.get("seat", 0), [one[0] for one in engine.SAYINGS].index(move["say"])
