"""The parser's tables. Building them takes longer than most commands do, so they are kept beside the grammar.

After a change to the grammar, run `python -m yoromeki.syntax.tables`. Stale tables are never used.
"""

import io
import json
import pickle
import zlib
from functools import cache
from typing import Any

import lark
from lark import Lark

from yoromeki.files import DATA

GRAMMAR = DATA / "grammar" / "yoromeki.lark"
TABLES = DATA / "grammar" / "tables.json"


def build(**options: Any) -> Lark:
    text = GRAMMAR.read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", start=["file", "fragment"], **options)


def grammar_checksum() -> int:
    return zlib.crc32(GRAMMAR.read_text(encoding="utf-8").encode())


def _lark_series() -> str:
    return lark.__version__.rsplit(".", 1)[0]


def _numbered(pairs: dict[str, Any]) -> dict[Any, Any]:
    """JSON turns Lark's numeric keys into strings."""
    return {int(key): value for key, value in pairs.items()} if next(iter(pairs), "").isdigit() else pairs


@cache
def parser() -> Lark:
    stored = json.loads(TABLES.read_bytes(), object_hook=_numbered)
    if (stored["grammar"], stored["lark"]) != (grammar_checksum(), _lark_series()):
        return build()
    return Lark.load(stored["tables"])


def store() -> None:
    saved = io.BytesIO()
    build().save(saved)
    stored = {"grammar": grammar_checksum(), "lark": _lark_series(), "tables": pickle.loads(saved.getvalue())}
    TABLES.write_text(json.dumps(stored, separators=(",", ":"), default=sorted) + "\n", encoding="utf-8")


if __name__ == "__main__":
    store()
