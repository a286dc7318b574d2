"""Rulings on one position, on a recorded game, and on a stream of requests."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from yoromeki.api import Rules
from yoromeki.cards import parse_card
from yoromeki.fields import parse_json
from yoromeki.files import lines_of, read_source
from yoromeki.protocol.adapter import Json
from yoromeki.protocol.judging import Judgement
from yoromeki.protocol.typed import card_words, consult_typed
from yoromeki.report.page import Line
from yoromeki.runtime.game import Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import replay
from yoromeki.runtime.vetting import vet_game


class Ruling(NamedTuple):
    lines: list[Line]
    is_faulty: bool  # the rules have no one answer, or a move was illegal


def are_cards(text: str) -> list[bool]:
    """For each word of it."""
    return [bool(parse_card(word)) for word in card_words(text)]


def judged(
    rules: Rules,
    table: Sequence[str],
    hand: Sequence[str],
    given: Sequence[str],
    flags: Mapping[str, str | None],
) -> Ruling:
    vet_game(rules.loaded, rules.system.choice)
    consultation = consult_typed(rules.adapter(), table, hand, given, flags)
    return Ruling([*Judgement(rules.system, consultation).lines()], bool(consultation.troubles))


def replayed(rules: Rules, path: Path) -> Ruling:
    from yoromeki.report.narration import narration

    record = read_record(parse_json(read_source(path)), rules.system)
    result = replay(Table(rules.system), record)
    return Ruling([*narration(result)], result.illegal is not None or bool(result.game.troubles))


def replies(rules: Rules, stream: io.BufferedReader, language: str) -> Iterator[Json]:
    """One for each line that is not blank, as it arrives."""
    rules.system.transitions  # noqa: B018 - a fault in the rules shows now, and not as the reply to some request
    replies = map(rules.adapter(language).answer_line, lines_of(stream))
    return (reply for reply in replies if reply is not None)
