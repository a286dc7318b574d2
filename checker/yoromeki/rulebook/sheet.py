"""The sheet for the table: the rules without the teaching, small enough for one leaf of paper."""

from yoromeki.rulebook.blocks import Block, Document, Entries, Section
from yoromeki.rulebook.house import House
from yoromeki.rulebook.words import said

# The head of the sheet and the order of its topics say these.
_SAID_ANYWAY = ("players", "hand_size", "deck", "phases")


def sheet_of(house: House) -> Document:
    outline, model = house.outline, house.system.model
    values = [house.survey.statements.lets[model.game_value(name)] for name in _SAID_ANYWAY]
    # A priority shows in the exceptions.
    priorities = [rule for rule in outline.rules if rule.claim.form == "priority"]
    left_out = {outline.of[one] for one in (*values, *priorities)}
    sections = [*house.open_findings()]
    if house.ladders:
        sections.append(Section("ladders", said("ladders"), house.ladders))
    for topic, every in outline.topics.items():
        entries = [entry for entry in every if entry not in left_out]
        blocks: list[Block] = [Entries(entries)] if entries else []
        blocks += house.score_table.blocks if topic == "score" else []
        if blocks:
            sections.append(Section(topic, house.heading(topic), blocks))
    return Document("sheet", model.name, [house.facts()], sections, house.is_draft)
