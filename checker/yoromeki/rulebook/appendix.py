"""The back of the book: every rule with its reading, the glossary, and what was proved."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT
from yoromeki.ir.expr import TRUE
from yoromeki.messages import Series, spoken
from yoromeki.model.definitions import WINNABLE, WINNER, Definition, Let, Note, Rule
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import GAME_VALUES, Type
from yoromeki.rulebook.blocks import Block, Entries, Figures, Items, Paragraph, Section, Table
from yoromeki.rulebook.house import House
from yoromeki.rulebook.words import Foreign, Link, Sentences, said


def appendix(house: House) -> Iterator[Section]:
    yield Section("appendix", said("appendix"), [*_every_rule(house)])
    if (tricks := house.tricks).meetings:
        intro = (
            said("meetings_intro"),
            said("meetings_all" if tricks.shows_every_meeting else "meetings_some"),
        )
        figures = Figures([*map(house.figure, tricks.meetings)])
        yield Section("meetings", said("meetings"), [Paragraph(Sentences(intro)), figures])
    yield Section("glossary", said("glossary"), [_glossary(house)])
    yield Section("proof", said("proof"), [*_proof(house)])


def _every_rule(house: House) -> Iterator[Block]:
    yield Paragraph(said("appendix_intro"))
    for topic, entries in house.outline.topics.items():
        remarks = [Paragraph(said("abridged"), quiet=True)] * (
            topic == "trick" and WINNER in house.survey.abridged
        )
        if entries:
            yield Section(f"all-{topic}", house.heading(topic), [Entries(entries), *remarks])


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
            terms.append((entry.link.words, said("see", place=Link(topic, house.heading(topic)))))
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
        sentence = house.survey.reader.sentence(one)
        kept.append(said("promise_always" if one.always else "promise_possible", sentence=sentence))
    if kept and not house.is_draft:
        yield from (Paragraph(said("proof_promises")), Items([(None, one) for one in kept]))
    if waived := [one for one in system.model.waivers if system.setup.on(one.option) is TRUE]:
        yield from (
            Paragraph(said("proof_waived")),
            Items([(None, house.survey.reader.sentence(one)) for one in waived]),
        )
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
