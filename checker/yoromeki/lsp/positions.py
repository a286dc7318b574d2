"""Offsets in a text, as lines and characters in the units that the client counts in.

pygls's own conversion ends a line at U+2028 and its like, which the protocol does not.
"""

from lsprotocol import types
from pygls.workspace import PositionCodec

from yoromeki.api.editor import Place


def offset_of(position: types.Position, text: str, codec: PositionCodec) -> int:
    lines = text.split("\n")
    if position.line >= len(lines):
        return len(text)
    offset, left = sum(len(line) + 1 for line in lines[: position.line]), position.character
    for character in lines[position.line]:
        left -= codec.client_num_units(character)
        offset += left >= 0
    return offset


def range_of(place: Place, codec: PositionCodec) -> types.Range:
    def position(offset: int) -> types.Position:
        before = place.text[place.text.rfind("\n", 0, offset) + 1 : offset]
        return types.Position(place.text.count("\n", 0, offset), codec.client_num_units(before))

    return types.Range(position(place.start), position(place.end))
