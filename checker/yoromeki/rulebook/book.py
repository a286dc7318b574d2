"""The book and the sheet, each put together from the chapters."""

from collections.abc import Iterator

from yoromeki.messages import Series
from yoromeki.model.choices import choose
from yoromeki.model.definitions import Rule
from yoromeki.rulebook.appendix import appendix
from yoromeki.rulebook.blocks import Block, Document, Entries, Paragraph, Section
from yoromeki.rulebook.chapters import Chapters
from yoromeki.rulebook.differences import Differences
from yoromeki.rulebook.house import House
from yoromeki.rulebook.judge import judge_of
from yoromeki.rulebook.sample_deal import sample_deal
from yoromeki.rulebook.words import Link, Sentences, said

# On the sheet, these chapters keep their opening words. For the others, the rules and the head say enough.
_OPENED_ON_THE_SHEET = ("call", "exchange")


def book_of(house: House) -> Document:
    model = house.system.model
    # The file's account of itself may not hold with other options or settings.
    is_as_written = house.system.choice == choose(model)
    opening = [Paragraph(house.survey.reader.authors(model))] * (
        is_as_written and bool(model.prose.say("en"))
    )
    judge = judge_of(house.survey, house.outline, house.strength.trumps)
    sections = [
        *house.open_findings(),
        *_special(house),
        *Chapters(house).sections(),
        *sample_deal(house),
        Section("judge", said("judge"), [judge]),
        *appendix(house),
    ]
    return Document("book", model.name, [*opening, house.facts()], sections, house.is_draft)


def _special(house: House) -> Iterator[Section]:
    differences = Differences(house)
    blocks, is_own = [*differences.blocks()], differences.base is house.system.model
    if blocks or not is_own:
        key = "differences_own" if is_own else "differences_intro" if blocks else "differences_none"
        intro = [
            said(key, base=differences.base_name),
            said("newcomers", start=Link("cards", house.heading("cards"))),
        ]
        yield Section("differences", said("differences"), [Paragraph(Sentences(intro)), *blocks])


def sheet_of(house: House) -> Document:
    """The rules without the teaching, for one who has played before."""
    special, chapters = [*Differences(house).blocks()], Chapters(house)
    sections = [
        *house.open_findings(),
        *[Section("differences", said("differences"), special)] * bool(special),
    ]
    at_the_top = {entry for block in special if isinstance(block, Entries) for entry in block.entries}
    told = [one for one, entry in house.outline.of.items() if isinstance(one, Rule) and entry in at_the_top]
    for topic in house.outline.topics:
        if topic == "trick":
            blocks: list[Block] = [*chapters.telling.strength([said("trick_intro_short")], told)]
        else:
            opening = chapters.opening(topic) if topic in _OPENED_ON_THE_SHEET else []
            opening += [chapters.point_cards()] * (topic == "aim")
            blocks = chapters.telling.paragraphs(topic, opening, told)
        if above := [
            house.outline.link(one)
            for one in told
            if house.outline.placed[one] == topic and one.claim.form != "wins"
        ]:
            blocks.append(Paragraph(said("see_above", rules=Series(above, plain=True)), quiet=True))
        blocks += [one for table in house.score_table for one in table.blocks] if topic == "score" else []
        if blocks:
            sections.append(Section(topic, house.heading(topic, short=True), blocks))
    return Document("sheet", house.system.model.name, [house.facts()], sections, house.is_draft)
