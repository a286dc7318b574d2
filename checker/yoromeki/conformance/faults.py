"""What a program may do in place of replying."""

from typing import NamedTuple

from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json

_SHOWN_WIDTH = 160


class Fault(NamedTuple):
    kind: str  # crash, timeout, flood, junk or wrong_id
    what: Text
    last_words: tuple[str, ...] = ()  # the end of its standard error


Reply = Json | Fault


def shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_WIDTH else text[:_SHOWN_WIDTH] + "…"
