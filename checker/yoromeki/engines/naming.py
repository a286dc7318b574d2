"""Names and comments in generated code. A user's text never becomes anything but text."""

import keyword
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Check, LegalAsk, Say, WinnerAsk
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Definition
from yoromeki.reading import Reader

_SCRIPT_WORDS = """
    any arguments async await boolean break case catch class const constructor continue debugger declare
    default delete do else enum eval export extends false finally for function if implements import in
    instanceof interface let new null number package private protected public return static super switch
    this throw true try typeof undefined var void while with yield
"""
_USED_BY_FUNCTIONS = "s m given bool int min max highest lowest several count equal remainder copy"
RESERVED = frozenset([*keyword.kwlist, *_SCRIPT_WORDS.split(), *_USED_BY_FUNCTIONS.split()])
_PLAIN = re.compile(r"[a-z][a-z0-9_]{0,79}")


class Namer:
    """Gives each identifier once."""

    def __init__(self, taken: Iterable[str] = RESERVED) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def fresh(self, wish: str) -> str:
        name = wish
        # A card set may take two identifiers, with these endings.
        while name in self._taken or name.lower().endswith(("_lo", "_hi")):
            self._counts[wish] = self._counts.get(wish, 1) + 1
            name = f"{wish}_{self._counts[wish]}"
        self._taken.add(name)
        return name


def identifier(name: str, otherwise: str) -> str:
    return name if _PLAIN.fullmatch(name) else otherwise


def one_line(text: str) -> str:
    """For a comment, which must not end early, nor end a `<script>` that the file is put in."""
    flat = "".join(char if char.isprintable() or char == "\u3000" else " " for char in text)
    return re.sub("<(?=[/!])", "< ", flat).strip()


def literal(text: str, escape_astral: Callable[[int], str]) -> str:
    def spelt(char: str) -> str:
        if char in '"\\':
            return "\\" + char
        if char.isprintable() and char != "<":
            return char
        return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else escape_astral(ord(char))

    return '"' + "".join(map(spelt, text)) + '"'


def sentence(reader: Reader, definition: Definition, language: str) -> str:
    return reader.sentence(definition).say(language) or definition.prose.title


def remark(reader: Reader, definition: Definition, language: str) -> str:
    """It starts with a backtick, so no tool takes the comment for a directive."""
    return one_line(f"`{definition.name}`: {sentence(reader, definition, language)}").removesuffix(":")


class Label(NamedTuple):
    name: str
    definition: Definition | None


def _parts(say: Say, check: Check) -> Iterator[tuple[Expr, str]]:
    if isinstance(check.ask, LegalAsk):
        yield from zip(say.answer, ("allows", "forbids"), strict=True)
    else:
        yield say.answer[-1], "card" if isinstance(check.ask, WinnerAsk) else "says"
    yield say.applies, "applies"
    yield say.stands, "stands"


def labels(system: System, checks: Iterable[Check]) -> Iterator[tuple[Expr, Label]]:
    """What the expressions behind these questions are called in the rules. The first name given counts."""
    checks, state = list(checks), system.state
    yield state.trick, Label("trick", None)
    yield state.hand_on_turn, Label("hand", None)
    yield x.is_(state.offer, 0), Label("passing", None)
    yield x.not_(x.is_(state.offer, 0)), Label("bidding", None)
    for expr, key in system.lowerer.value_names.items():
        lets = system.setup.in_force(system.model.values[key])
        yield expr, Label(identifier(key.name, "value"), next(let for let, holds in lets if holds.high))
    for check in checks:
        for rule, suspends in check.ask.blamed:
            yield suspends, Label(f"{identifier(rule.name, 'rule')}_applies", rule)
        for say in check.ask.says:
            for expr, part in _parts(say, check):
                yield expr, Label(f"{identifier(say.rule.name, 'rule')}_{part}", say.rule)
    for check in checks:
        if check.ask.answer:
            yield check.ask.answer[-1], Label(identifier(check.ask.question.name, "answer"), None)


def rules_behind(checks: Iterable[Check]) -> list[Definition]:
    asks = [check.ask for check in checks if check.ask.question.kind == "question"]
    found = (one[0] for ask in asks for some in (ask.says, ask.blamed) for one in some)
    return list(dict.fromkeys(found))
