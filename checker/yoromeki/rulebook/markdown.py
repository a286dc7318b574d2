"""Writes a document as Markdown: CommonMark, with GitHub's tables."""

import re
from collections.abc import Iterator, Sequence

from yoromeki import cards
from yoromeki.files import MARK
from yoromeki.rulebook import blocks
from yoromeki.rulebook.blocks import Block, Document, Entry, Section, Step
from yoromeki.rulebook.words import Sentences, Speller, Strong, said

# All that CommonMark or GitHub would obey: marks anywhere, marks that open a block, and bare addresses.
_SPECIAL = re.compile(
    r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=[/\w])|(?<=www)\.|^[-+=](?![0-9])|(?<=[0-9])[.)](?=\s|$)",
    re.IGNORECASE,
)


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    """Rule text has no backtick and no bar outside its comments, and those are gone."""
    return f"`{text}`" if re.fullmatch(r"[^`|]+", text) else escape(text)


def as_markdown(document: Document, language: str) -> str:
    writer = _Writer(document, language)
    title = said(f"title_{document.kind}" + "_draft" * document.is_draft, title=document.title)
    parts = [f"<!-- {MARK} -->", f"# {writer.spell(title)}"]
    parts += writer.parts([*document.opening, *document.sections], 2)
    return "\n\n".join(filter(None, parts)) + "\n"


class _Writer:
    def __init__(self, document: Document, language: str) -> None:
        self._is_sheet = document.kind == "sheet"
        self.spell = Speller(language, escape, _code, lambda anchor, text: text, "**{}**".format).spell

    def parts(self, some: Sequence[Block], level: int) -> Iterator[str]:
        spell = self.spell
        for block in some:
            match block:
                case Section() if not any(isinstance(one, blocks.Judge) for one in block.blocks):
                    yield f"{'#' * level} {spell(block.title)}"
                    yield from self.parts(block.blocks, level + 1)
                case blocks.Paragraph():
                    yield spell(block.words)
                case blocks.Items():
                    yield self._items(block.items, numbered=block.numbered)
                case blocks.Facts():
                    labels, values = zip(*block.facts, strict=True)
                    yield self._table(labels, [values])
                case blocks.Entries():
                    entries = (self._entry(one, brief=block.brief) for one in block.entries)
                    yield "\n".join(line for lines in entries for line in lines)
                case blocks.Figures():
                    yield "\n".join(map(self._figure, block.figures))
                case blocks.Ladders():
                    for heading, steps in block.ladders:
                        yield from [spell(Strong(heading))] if heading else []
                        yield self._items([(step.label, _order(step)) for step in steps], numbered=True)
                case blocks.Table():
                    groups = [group for group, width in block.groups for _ in range(width)]
                    pairs = zip(groups or [""] * len(block.columns), block.columns, strict=True)
                    columns = [
                        said("labelled", label=group, value=one) if group else one for group, one in pairs
                    ]
                    yield self._table(columns, block.rows)

    def _labelled(self, label: object, words: object) -> str:
        if label is None:
            return self.spell(words)
        return f"{self.spell(Strong(label))} — {self.spell(words)}".removesuffix(" — ")

    def _items(self, items: Sequence[tuple[object, object]], *, numbered: bool) -> str:
        marks = (f"{index + 1}." if numbered else "-" for index in range(len(items)))
        return "\n".join(f"{mark} {self._labelled(*item)}" for mark, item in zip(marks, items, strict=True))

    def _table(self, columns: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
        lines = [[self.spell("" if cell is None else cell) for cell in row] for row in (columns, *rows)]
        lines.insert(1, ["---"] * len(columns))
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _entry(self, entry: Entry, *, brief: bool) -> Iterator[str]:
        mark = [said("marked", mark=said(entry.mark))] if entry.mark else []
        yield "- " + self._labelled(entry.heading, Sentences([*mark, *entry.sentences]))
        if not brief and self.spell(entry.reading):
            yield "  - " + self.spell(said("labelled", label=said("reading"), value=entry.reading))
        for term in () if brief else entry.terms:
            yield from ("  " + line for line in self._entry(term, brief=False))
        for label, words in entry.exceptions(in_full=not brief and not self._is_sheet):
            yield "  - " + self.spell(said("labelled", label=label, value=words))

    def _figure(self, figure: blocks.Figure) -> str:
        shown = enumerate(map(cards.show_card, figure.cards))
        row = [f"**\\[{card}\\]**" if place == figure.winner else card for place, card in shown]
        seated = (f"({self.spell(who)}) {card}" for who, card in zip(figure.players, row, strict=False))
        row = [*seated] or row
        lines = self._labelled(figure.title, figure.setting), " → ".join(row), self.spell(figure.reason)
        return "- " + "\n  - ".join(lines)


def _order(step: Step) -> str:
    shown = [cards.show_cards(held) for held in step.cards]
    return " › ".join(one[1:] if step.any_suit else one for one in shown)
