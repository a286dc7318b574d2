"""The sheet for the table: the rules without the teaching, small enough for one leaf of paper."""

from yoromeki.generate.rulebook.blocks import Block, Document, Entries, Section
from yoromeki.generate.rulebook.house import House
from yoromeki.generate.rulebook.words import said


def sheet_of(house: House) -> Document:
    sections = [*house.open_findings()]
    if house.ladders:
        sections.append(Section("ladders", said("ladders"), house.ladders))
    for topic in house.topics:
        entries = house.outline.topics.get(topic, [])
        blocks: list[Block] = [Entries(entries)] if entries else []
        blocks += house.score_table if topic == "score" else []
        if blocks:
            sections.append(Section(topic, house.heading(topic), blocks))
    return Document("sheet", house.core.model.title, [house.facts()], sections, house.is_draft)
