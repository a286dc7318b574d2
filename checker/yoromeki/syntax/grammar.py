"""Runs the LALR tables that Lark makes of the grammar. Loading Lark itself would double a command's time."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from yoromeki.files import DATA

GRAMMAR = DATA / "grammar" / "yoromeki.lark"
TABLES = DATA / "grammar" / "tables.json"
END = "$END"


class Token(str):
    type: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self)


def token(kind: str, text: str, start: int) -> Token:
    made = Token(text)
    made.type, made.start = kind, start
    return made


class Production(NamedTuple):
    name: str
    size: int
    kept: list[tuple[int | None, bool]]  # each child's place, if it is there, and whether it is a run of them
    method: str  # of the builder; with none, the children become the parent's
    transparent: bool  # an only child stands for it


class Grammar:
    def __init__(self, tables: dict[str, Any]) -> None:
        self.literals: dict[str, str] = tables["literals"]
        self.keywords = {word: name for name, word in self.literals.items() if word.isalpha()}
        self.starts: dict[str, int] = tables["starts"]
        self.ends: list[int] = tables["ends"]
        self.productions = [Production(*fields) for fields in tables["productions"]]
        self.states: list[dict[str, int]] = tables["states"]  # the next state, or ~ a production's number
        patterns = [f"(?P<{name}>{pattern})" for name, pattern in tables["patterns"].items()]
        self._scanner = re.compile("|".join([*patterns, "(?P<STRAY>.+)"]))

    def tokens(self, text: str) -> Iterator[Token]:
        """From a character that starts no token, the rest of the line is one STRAY."""
        for found in self._scanner.finditer(text):
            kind = found.lastgroup or ""
            if kind[0] != "_":
                yield token(self.keywords.get(found[0], kind), found[0], found.start())

    def accepted_after(self, start: str, tokens: Iterable[Token]) -> set[str]:
        """The kinds of token that may follow these."""
        stack = [self.starts[start]]
        for one in tokens:
            self._step(stack, one.type)
        return {kind for kind in self.states[stack[-1]] if kind.isupper() and self._step([*stack], kind)}

    def _step(self, stack: list[int], kind: str) -> bool:
        while (action := self.states[stack[-1]].get(kind)) is not None and action < 0:
            production = self.productions[~action]
            del stack[len(stack) - production.size :]
            stack.append(self.states[stack[-1]][production.name])
            if kind == END and stack[-1] in self.ends:
                return True
        stack += [] if action is None else [action]
        return action is not None


def checksum() -> int:
    return zlib.crc32(GRAMMAR.read_text(encoding="utf-8").encode())


@cache
def grammar() -> Grammar:
    tables = json.loads(TABLES.read_bytes())
    assert tables["checksum"] == checksum(), "the grammar changed: run python -m yoromeki.syntax.compiler"
    return Grammar(tables)


class Parser:
    """Takes tokens one at a time, and calls the builder's method for each rule that they complete."""

    def __init__(self, start: str, builder: object) -> None:
        self._grammar, self._builder = grammar(), builder
        self._stack = [self._grammar.starts[start]]
        self._values: list[Any] = []

    @property
    def result(self) -> Any:
        return self._values[-1]

    def take(self, token: Token) -> bool:
        """Whether the token may stand here."""
        states, stack, values = self._grammar.states, self._stack, self._values
        while (action := states[stack[-1]].get(token.type)) is not None:
            if action >= 0:
                stack.append(action)
                values.append(token)
                return True
            production = self._grammar.productions[~action]
            base = len(values) - production.size
            if production.size != 1 or not production.transparent:
                values[base:] = [self._built(production, values[base:])]
            stack[base + 1 :] = [states[stack[base]][production.name]]
            if token.type == END and stack[-1] in self._grammar.ends:
                return True
        return False

    def _built(self, production: Production, parts: list[Any]) -> Any:
        children: list[Any] = []
        for place, is_run in production.kept:
            part: Any = None if place is None else parts[place]
            if not is_run:
                children.append(part)
            elif children:
                children += part
            else:
                children = part  # no copy, so that a long list takes linear time
        if not production.method:
            return children
        if production.transparent and len(children) == 1:
            return children[0]
        return getattr(self._builder, production.method)(*children)
