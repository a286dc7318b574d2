"""Writes a document as one HTML file that needs nothing else."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup, escape

from yoromeki import cards
from yoromeki.files import MARK
from yoromeki.rulebook.blocks import Document, Judge
from yoromeki.rulebook.words import Code, Sentences, Speller, said

_TEMPLATES = Path(__file__).parent / "templates"
_CARD = re.compile(f"[{''.join(cards.SUIT_SIGNS)}](?:(?:10|[2-9JQKA])(?![0-9A-Za-z]))?")
_RED = cards.SUIT_SIGNS[1:3]


class Face(NamedTuple):
    """What is printed on a card."""

    value: int
    rank: str
    sign: str
    ink: str
    name: object


def _face(card: int) -> Face:
    shown = cards.show_card(card)
    if card & cards.JOKERS:
        return Face(card, shown, "★", "joker", said("joker", code=shown))
    suit, rank = cards.SUIT_SIGNS.index(shown[0]), shown[1:]
    name = said("card_name", suit=said(f"suit_{cards.SUIT_LETTERS[suit]}"), rank=rank)
    return Face(card, rank, shown[0], "red" if shown[0] in _RED else "black", name)


def _faces(held: int) -> list[Face]:
    return [_face(card) for card in cards.each_card(held)]


def _rows(deck: int) -> list[list[Face]]:
    rows = (deck & row for row in (*cards.SUIT_CARDS, cards.JOKERS))
    return [[*map(_face, cards.as_held(row))] for row in rows if row]


def _text(text: str) -> str:
    def inked(match: re.Match[str]) -> str:
        return f'<span class="suit{" red" * (match[0][0] in _RED)}">{match[0]}</span>'

    return _CARD.sub(inked, str(escape(text)))


def _link(anchor: str, text: str) -> str:
    return f'<a href="#{anchor}">{text}</a>' if anchor else text


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(_TEMPLATES)
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html")


def _asset(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def as_html(document: Document, language: str) -> str:
    link = _link if document.kind == "book" else lambda anchor, text: text  # a sheet has no appendix
    rich = Speller(language, _text, lambda text: f"<code>{escape(text)}</code>", link, "<b>{}</b>".format)
    plain = Speller(language, str, str, lambda anchor, text: text, str)
    judges = [one for section in document.sections for one in section.blocks if isinstance(one, Judge)]
    script = "".join(f'\n"use strict";\n{one.script}\n{_asset("judge.js")}' for one in judges)
    return _template().render(
        document=document,
        language=language,
        mark=MARK,
        style=Markup(_asset("common.css") + _asset(f"{document.kind}.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        spell=lambda words: Markup(rich.spell(words)),
        plain=plain.spell,
        kind_of=lambda block: type(block).__name__,
        said=said,
        sentences=Sentences,
        slot=Code(""),  # where the judge puts a card
        faces=_faces,
        rows=_rows,
    )
