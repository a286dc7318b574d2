"""All that the book and the sheet say about one house, each part worked out once."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from yoromeki.cards import JOKERS, NO_SUIT, show_card, show_cards
from yoromeki.check.reporting import Report
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.messages import Series
from yoromeki.rulebook.blocks import Block, Facts, Figure, Items, Ladders, Paragraph, Section, Step
from yoromeki.rulebook.circumstances import circumstances, label_of, value_words
from yoromeki.rulebook.ladder import Rung, Strength
from yoromeki.rulebook.oracle import possible
from yoromeki.rulebook.outline import Outline
from yoromeki.rulebook.scores import Scores
from yoromeki.rulebook.survey import Survey
from yoromeki.rulebook.tricks import Tricks, Worked
from yoromeki.rulebook.words import Sentences, Strong, said, trump_words


class House:
    def __init__(self, system: System, report: Report) -> None:
        # A system of its own, so that what was asked of the rules before changes no byte of the book.
        self.system, self.report = System(system.loaded, system.choice), report
        self.shape = self.system.state.shape
        self.is_draft = report.verdict != "proved"
        self.survey = Survey(self.system, is_proved=not self.is_draft)
        self.contract_may_change = self.system.state.bid in self.system.state.first_copies
        self.tricks = Tricks(self.survey)
        powerless = {one.names[0] for one in report.warnings if one.kind == "powerless_option"}
        # A warning gives only the name, which a parent's option may have too.
        names = Counter(key.name for key in self.system.choice.options)
        powerless = {name for name in powerless if names[name] == 1}
        idle = ([rule] for rule in self.survey.active if rule.option and rule.option.name in powerless)
        self.survey.rule_out([*self.tricks.refuted, *idle])
        self.outline = Outline(self.survey)
        self.strength = Strength(self.survey, self.tricks)
        self.scores = Scores(self.survey)
        self.is_played = all(one.kind != "never_played" for one in report.warnings)
        self.score_table = [self.scores.section()] if self.is_played else []

    @cached_property
    def opening_bid(self) -> tuple[int, int]:
        """A low one that may be made, in a suit if any can be."""
        s, step = self.system.state, self.system.flow.asking("bid")
        first = x.and_(step.guard, x.is_(s.bids_made, 0), x.is_(s.passes, 0))
        bids = {
            (count, trump): x.and_(first, x.is_(s.offer, count), x.is_(s.offer_trump, trump))
            for trump in (1, 0, NO_SUIT)
            for count in self.survey.contracts[s.bid][:4]
        }
        return next(iter(possible(self.survey.facts(step.at), bids)), (0, NO_SUIT))

    def heading(self, topic: str, *, short: bool = False) -> object:
        if short and topic == "aim":
            return said("topic_sides")
        volunteering = topic == "auction" and not self.shape.has_bids
        return said("topic_volunteering" if volunteering else f"topic_{topic}")

    def facts(self) -> Facts:
        shape = self.shape
        jokers = (shape.deck.value & JOKERS).bit_count()
        deck = said("cards_and_jokers" if jokers else "cards", count=shape.deck.high, jokers=jokers)
        kitty = [(said("fact_kitty"), said("cards", count=shape.kitty_size.value))]
        facts = [(said("fact_players"), said("people", count=shape.players)), (said("fact_deck"), deck)]
        facts.append((said("fact_hand"), said("cards", count=shape.hand_size)))
        facts += kitty if shape.kitty_size.value else []
        return Facts([*facts, (said("fact_points"), said("cards", count=shape.point_cards.high))])

    def open_findings(self) -> Iterator[Section]:
        """What the check reported, where a reader must know it."""
        if not self.is_played:
            yield Section("draft", said("unplayable"), [Paragraph(said("unplayable_intro"))])
        if not self.is_draft:
            return
        blocks: list[Block] = [Paragraph(said("draft_intro"))]
        lines = (line for line in self.report.lines(everything=True) if line.words)
        for is_detail, run in groupby(lines, lambda line: line.indent > 0):
            words = [line.words for line in run]
            blocks += (
                [Items([(None, one) for one in words])] if is_detail else map(Paragraph, map(Strong, words))
            )
        yield Section("draft", said("draft"), blocks)

    @cached_property
    def ladders(self) -> list[Block]:
        strength = self.strength
        rungs = [rung for ladder in strength.ladders.values() for rung in ladder]
        rungs.sort(key=lambda rung: self.system.rank_of(rung.rule.key))
        columns = [*dict.fromkeys(rung[:2] for rung in rungs)]
        ladders = [
            (
                None if strength.trumps == [NO_SUIT] else _trump_heading(trump),
                [self._step(rung, columns.index(rung[:2])) for rung in ladder],
            )
            for trump, ladder in strength.ladders.items()
            if ladder
        ]
        sentences = [said("ladder_intro")]
        if any((held & JOKERS).bit_count() > 1 for rung in rungs for held in rung.order):
            sentences.append(said("ladder_jokers"))
        if strength.exceptions is None:
            sentences.append(said("ladder_unproved"))
        elif strength.exceptions:
            links = map(self.outline.link, self.outline.in_sequence(strength.exceptions))
            names = Series(said("in_a_sentence", rule=link) for link in links)
            sentences.append(said("ladder_exceptions", rules=names))
        return [Paragraph(Sentences(sentences)), Ladders(ladders, len(columns))] if ladders else []

    def _step(self, rung: Rung, column: int) -> Step:
        label = said(f"rung_{rung.when}", rule=self.outline.link(rung.rule))
        if rung.when == "following":
            return Step(column, label, [held & -held for held in rung.order], any_suit=True)
        return Step(column, label, rung.order)

    def figure(self, worked: Worked) -> Figure:
        system, winner, value = self.system, self.survey.winner, worked.position.of
        table = [value(card) for card in system.state.table]
        won = value(winner.answer[0])
        deciding = [say.rule for say in self.tricks.says if value(say.stands)]
        deciding.sort(key=lambda rule: rule not in worked.rules)
        reason = [said("wins_by", card=show_card(won), rule=self.outline.link(deciding[0]))]
        if worked.rules[0] in self.survey.without:
            would = show_card(value(self.survey.without[worked.rules[0]].answer[0]))
            reason.append(said("would_win", rule=self.outline.link(worked.rules[0]), card=would))
        else:
            losing = [say for say in self.tricks.says if value(say.applies) and value(say.answer[0]) != won]
            rivals = [say for say in losing if say.rule in worked.rules] or losing[:1]
            named = ((show_cards(value(say.answer[0])), self.outline.link(say.rule)) for say in rivals)
            beaten = [said("card_of", card=card, rule=rule) for card, rule in named]
            reason += [said("beats", cards=Series(beaten))] if beaten else []
        title = Series(self.outline.link(rule).words for rule in worked.rules)
        return Figure(title, self._setting(worked), table, table.index(won), Sentences(reason))

    def _setting(self, worked: Worked) -> object:
        """All that it takes to judge the trick, besides its cards."""
        parts: list[object] = []
        for one in self._telling(worked):
            value = worked.position.of(one.variable)
            if one.field == "trick":
                last = value == self.shape.hand_size
                parts.append(said("last_trick" if last else "trick_number", number=value))
            elif one.field == "trump":
                parts.append(_trump_heading(value))
            elif value != one.default:
                label = label_of(self.survey.reader, self.system, one)
                parts.append(said("labelled", label=label, value=value_words(one, value)))
        return Series(parts, plain=True)

    def _telling(self, worked: Worked) -> Iterator[Input]:
        """Leaves out each circumstance without which the trick is just as clear."""
        inputs, value = self.system.queries["winner"].inputs, worked.position.of
        known = {one.variable: x.constant(one.variable.kind, value(one.variable)) for one in inputs}
        applying = (say.applies for say in self.tricks.says if say.rule in worked.rules)
        shown = [*self.survey.winner.answer, *applying]
        for one in circumstances(self.system):
            rest = {variable: term for variable, term in known.items() if variable is not one.variable}
            is_always_told = one.form == "suit" or one.field == "trick"
            if is_always_told or x.variables(*map(x.Substitution(rest).apply, shown)):
                yield one
            else:
                known = rest


def _trump_heading(trump: int) -> object:
    return trump_words(trump) if trump == NO_SUIT else said("trump_is", suit=trump_words(trump))
