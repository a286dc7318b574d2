"""The book. Its own words tell only of the game's flow, which is the same at every table."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT
from yoromeki.ir.expr import TRUE
from yoromeki.messages import Series, spoken
from yoromeki.model.choices import choose
from yoromeki.model.definitions import (
    GAME_QUESTIONS,
    WINNABLE,
    WINNER,
    Announcement,
    Definition,
    Let,
    Note,
    Rule,
)
from yoromeki.model.vocabulary import GAME_VALUES, Type
from yoromeki.rulebook.blocks import Block, Document, Entries, Figures, Items, Paragraph, Section, Table
from yoromeki.rulebook.differences import Differences
from yoromeki.rulebook.house import House
from yoromeki.rulebook.judge import judge_of
from yoromeki.rulebook.words import Foreign, Link, Sentences, said, title_of


def book_of(house: House) -> Document:
    model = house.system.model
    # The file's account of itself may not hold with other options or settings.
    is_as_written = house.system.choice == choose(model)
    opening: list[Block] = [Paragraph(model.prose)] if model.prose.say("en") and is_as_written else []
    sections = [
        *house.open_findings(),
        *_differences(house),
        Section("basics", said("basics"), [*_basics(house)]),
        *_order_of_play(house),
        Section("glossary", said("glossary"), [_glossary(house)]),
        Section("proof", said("proof"), [*_proof(house)]),
    ]
    return Document("book", model.name, [*opening, house.facts()], sections, house.is_draft)


def _differences(house: House) -> Iterator[Section]:
    differences = Differences(house)
    blocks, is_own = [*differences.blocks()], differences.base is house.system.model
    if blocks or not is_own:
        key = "differences_own" if is_own else "differences_intro" if blocks else "differences_none"
        start = Link("basics", said("basics"))
        intro = [said(key, base=differences.base.name), said("newcomers", start=start)]
        yield Section("differences", said("differences"), [Paragraph(Sentences(intro)), *blocks])


def _basics(house: House) -> Iterator[Block]:
    shape, outline, kitty = house.shape, house.outline, house.shape.kitty_size.value
    yield Paragraph(said("basics_game", players=shape.players))
    asked = house.system.flow.asked_at
    is_plain = {"seizes", "face_down"}.isdisjoint(asked)
    yield Paragraph(said("basics_trick" if is_plain else "basics_trick_unless", players=shape.players))
    dealing = [said("step_deal", count=shape.hand_size), *[said("step_kitty")] * bool(kitty)]
    dealing += [said("step_kitty_unused")] * (bool(kitty) and "discard" not in asked)
    steps: list[tuple[str, object]] = [("deal", Sentences(dealing))]
    is_open = {"call": not {"skipped", "partner"}.isdisjoint(asked), "auction": house.contract_may_change}
    for phase, topic in outline.phases.items():
        if isinstance(phase, Announcement):
            told = (
                [phase.prose]
                if phase.prose.say("en")
                else [said(f"step_say_{phase.speaker}", name=title_of(phase))]
            )
            steps.append((topic, Sentences(told)))
        else:
            steps.append((topic, said(f"step_{phase}" + "_unless" * is_open.get(phase, False))))
    is_counted = "seizes" not in asked and not shape.is_weighted
    steps.append(("result", said("step_result" if is_counted else "step_result_unless")))
    yield Items([(Link(topic, house.heading(topic)), words) for topic, words in steps], numbered=True)
    point_cards = house.survey.statements.lets[house.system.model.game_value("point_cards")]
    for name, question, first in (("sides", "side", []), ("aim", "outcome", [outline.of[point_cards]])):
        rules = [rule for rule in outline.rules if rule.claim.question is GAME_QUESTIONS[question]]
        # A rule that turns on a declaration is named as an exception, and can wait for its chapter.
        nodes = house.survey.statements.nodes
        rules = [rule for rule in rules if all(node.op != "has_declared" for node in nodes(rule))]
        if entries := [*first, *(outline.of[rule] for rule in rules)]:
            yield Section(f"basics-{name}", said(f"basics_{name}"), [Entries(entries, brief=True)])


def _order_of_play(house: House) -> Iterator[Section]:
    for topic, entries in house.outline.topics.items():
        blocks: list[Block] = [Entries(entries)] if entries else []
        if topic == "trick":
            blocks = [Paragraph(said("trick_intro")), *blocks, *_about_tricks(house)]
        if topic == "score":
            blocks.append(house.score_table)
        if blocks:
            yield Section(topic, house.heading(topic), blocks)
        if topic == "trick":
            judge = judge_of(house.survey, house.outline, house.strength.trumps)
            yield Section("judge", said("judge"), [judge])


def _about_tricks(house: House) -> Iterator[Block]:
    tricks, strength = house.tricks, house.strength
    if WINNER in house.survey.abridged:
        yield Paragraph(said("abridged"), quiet=True)
    off_the_ladders = {*(strength.exceptions or ()), *house.survey.holding_back}
    usual = [one for one in tricks.showing if one.rules[0] not in off_the_ladders]
    unusual = [one for one in tricks.showing if one not in usual]
    if house.ladders:
        yield Section("ladders", said("ladders"), house.ladders)
    for anchor, worked in (("usual", usual), ("unusual", unusual)):
        if worked:
            figures = Figures([*map(house.figure, worked)])
            yield Section(anchor, said(anchor), [Paragraph(said(f"{anchor}_intro")), figures])
    if tricks.meetings:
        which = "meetings_all" if tricks.shows_every_meeting else "meetings_some"
        intro = (said("meetings_intro"), said(which))
        figures = Figures([*map(house.figure, tricks.meetings)])
        yield Section("meetings", said("meetings"), [Paragraph(Sentences(intro)), figures])


def _glossary(house: House) -> Table:
    shape, outline = house.shape, house.outline
    wanted = {
        **dict.fromkeys(("suit", "rank", "hand", "trick", "lead", "point_card"), True),
        "kitty": shape.kitty_size.value,
        "bid": shape.has_bids,
        "trump": house.strength.trumps != [NO_SUIT],
        "napoleon": True,
        "adjutant": house.system.flow.has_adjutant,
        "allies": True,
        "declaration": house.system.state.declared,
    }
    used = [key for key, is_used in wanted.items() if is_used]
    terms: list[tuple[object, object]] = []
    meanings = {"adjutant": "partner"} if "partner" in house.system.flow.asked_at else {}
    meanings |= {"bid": "bid_unless", "trump": "trump_unless"} if house.contract_may_change else {}
    terms += [(said(f"term_{key}"), said(f"meaning_{meanings.get(key, key)}")) for key in used]
    special = {say.rule for say in house.tricks.special}
    named = {entry for one, entry in outline.of.items() if one in special or _is_a_term(one)}
    known = {spoken(term, "ja") for term, _ in terms}
    for entry, topic in outline.every_entry().items():
        if entry in named and spoken(entry.link.words, "ja") not in known:
            terms.append((entry.link.words, said("see", place=Link(entry.link.anchor, house.heading(topic)))))
    rows = [(Foreign(term, "ja"), Foreign(term, "en"), meaning) for term, meaning in terms]
    return Table("words", [said("column_japanese"), said("column_english"), said("column_meaning")], rows)


def _is_a_term(one: Definition | Note) -> bool:
    """An option's main rule, or a name for some cards."""
    if isinstance(one, Let):
        return one.value.type is Type.CARDS and one.name not in GAME_VALUES
    return isinstance(one, Rule) and one.key.option is not None and one.key.option.name == one.name


def _proof(house: House) -> Iterator[Block]:
    system, outline = house.system, house.outline
    yield Paragraph(said("proof_draft" if house.is_draft else "proof_intro"))
    promises = [one for one in system.model.promises if one.key in house.report.promises]
    kept: list[object] = [said("promise_winnable")] * (WINNABLE in house.report.promises)
    for one in promises:
        sentence = Sentences(house.survey.statements.sentences(one))
        kept.append(said("promise_always" if one.always else "promise_possible", sentence=sentence))
    if kept and not house.is_draft:
        yield from (Paragraph(said("proof_promises")), Items([(None, one) for one in kept]))
    if waived := [one for one in system.model.waivers if system.setup.on(one.option) is TRUE]:
        yield from (Paragraph(said("proof_waived")), Items([(None, one.prose) for one in waived]))
    has_notes = any(isinstance(one, Note) for one in outline.of)
    has_rulings = any(rule.is_ruling for rule in outline.rules)
    limits = ["proof_sentences", *["proof_notes"] * has_notes, *["proof_rulings"] * has_rulings]
    yield Paragraph(Sentences(map(said, limits)))
    # A priority may still work through a rule that is off, and the exceptions show that.
    untold = [rule for rule in house.survey.active if rule not in outline.of and not rule.span.source.shipped]
    idle = [rule for rule in untold if rule.claim.form not in ("drop", "priority")]
    if idle and not house.is_draft:
        yield from (Paragraph(said("proof_idle")), Entries([*map(outline.entry, idle)]))
    chosen = (one for key, one in system.model.options.items() if key in system.choice.options)
    if options := [*map(title_of, chosen)]:
        yield Paragraph(said("proof_options", options=Series(options, plain=True)), quiet=True)
