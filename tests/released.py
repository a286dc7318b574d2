"""What tests/stored holds: files as release 0.1.0 (bdf0bfd) read or wrote them, and what it made of them.

Nothing there is ever edited or written again. A later release adds files of its own.

    rules/, users/   Rule files: made to use the whole language, and as commands and editors save them.
    answers/         For each house: its verdict, some vectors, requests and records, and seeded games.
    interfaces.json  The commands' flags, and the keys of each JSON report and each route's reply.
    grammar_1.lark, words_1.json   The language as it was released.
"""

import json
from functools import cache
from pathlib import Path

from yoromeki import api

STORED = Path(__file__).parent / "stored"


def stored(name):
    return json.loads((STORED / name).read_bytes())


HOUSES = {path.stem: stored(path) for path in sorted((STORED / "answers").glob("*.json"))}


def source_of(name):
    rules = HOUSES[name]["rules"]
    return STORED / rules if rules.endswith(".yoro") else rules


@cache
def rules_of(name):
    return api.load(source_of(name), HOUSES[name]["use"], HOUSES[name]["set"])


def arguments_of(name):
    uses = [f"--use={option}" for option in HOUSES[name]["use"]]
    return [source_of(name), *uses, *(f"--set={key}={value}" for key, value in HOUSES[name]["set"].items())]


def request_of(vector):
    return {
        key: value for key, value in vector.items() if key not in ("id", "expect", "rules", "why", "note")
    }


def keys_of(value, path=""):
    """The path of each key. Those within a record, a request, a reply or a choice of settings are data."""
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, path)}
    if not isinstance(value, dict) or path.endswith(
        (".game", ".request", ".expect", ".got", ".set", ".texts")
    ):
        return set()
    return {
        key for name, item in value.items() for key in (f"{path}.{name}", *keys_of(item, f"{path}.{name}"))
    }


def exchanges_of(name):
    """Each stored request with its reply. A vector is sent whole, as the test files of `build` send it."""
    house = HOUSES[name]
    return [
        *((one, {"id": one["id"]} | one["expect"]) for one in house["vectors"]),
        *((one["request"], one["expect"]) for one in house["requests"]),
        *(({"ask": "game", "game": one["game"]}, one["expect"]) for one in house["records"]),
    ]


def plain(reply):
    """Without what is free to change: the order of legal cards, and the words of an error."""
    return reply | {key: free(reply[key]) for key, free in _FREE.items() if key in reply}


_FREE = {"legal": sorted, "error": bool}
