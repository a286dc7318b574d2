"""One asking of a question in a game: finding it again under other rules, and writing it as an example."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from yoromeki import cards
from yoromeki.check.findings import chosen_settings
from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.sayings import meaning
from yoromeki.model import choices
from yoromeki.model.definitions import WINNER, Key
from yoromeki.model.vocabulary import NOBODY, QUESTIONS, Type
from yoromeki.runtime.game import Game, Table
from yoromeki.runtime.records import read_record
from yoromeki.runtime.replay import replay
from yoromeki.settle import writing
from yoromeki.settle.draft import Draft

_LEGAL = {"play": "legal_cards", "call": "legal_calls", "discard": "legal_discards"}


def played(system: System, record: object) -> Game | None:
    """As far as these rules let the game go. None if they cannot even deal it.

    The record is given as JSON, since each reading of a file has keys of its own.
    """
    try:
        return replay(Table(system), read_record(record, system)).game
    except InputError:
        return None


class Asked(NamedTuple):
    system: System
    ask: Ask
    position: Position

    @property
    def answer(self) -> list[int]:
        return [self.position.of(term) for term in self.ask.answer]

    @property
    def cards(self) -> int:
        """The card that wins, or those that are legal."""
        return self.answer[0] if self.ask.answer[0].kind == "set" else 0


class Moment(NamedTuple):
    step: int  # how many steps of the game come before it
    question: str
    move: Mapping[Expr, int]  # the bid, or the card and declaration, that it is about
    player: int | None = None
    declaration: str | None = None
    card: int = 0  # where the question is asked of each card

    def answered_in(self, game: Game) -> Asked | None:
        """None where the question is not reached, or has no answer."""
        steps = game.steps
        if self.step >= len(steps):
            return None
        step, known = steps[self.step]
        position = known if self.step < len(game.history) else known.given(self.move)
        for ask, due in step.checks:
            declaration = ask.declaration and ask.declaration.name
            if not ask.answer or (ask.question.name, declaration) != (self.question, self.declaration):
                continue
            about_him = not ask.player or self.player in (None, position.of(ask.player))
            if about_him and ask.card == self.card and position.of(due):
                return None if position.of(ask.trouble) else Asked(game.system, ask, position)
        return None


def example(draft: Draft, title: str, case: str, options: set[Key], *, with_settings: bool) -> str:
    """It names the options that it is about, so that it still holds when the file switches them off."""
    model = draft.model
    options = options | (draft.choice.options - choices.choose(model).options)
    used = [key for key in model.options if key in options and model.is_visible(key)]
    settings = chosen_settings(model, draft.choice) if with_settings or draft.settings else {}
    lines = [f"use {writing.names(used)}"] if used else []
    lines += [f"set {name} = {value}" for name, value in settings.items()]
    return "\n  ".join((f"example {writing.string(title)}:", *lines, case))


def example_of(draft: Draft, title: str, asked: Asked) -> str:
    system, ask, position = asked
    s, value = system.state, position.of
    rules = [say.rule for say in ask.says if value(say.applies)]
    rules_and_suspenders = [*rules, *(rule for rule, holds in ask.blamed if value(holds))]
    options = {key for rule in rules_and_suspenders for key in (rule.option, rule.key.option) if key}
    table = " ".join(cards.show_card(card) for card in map(value, s.table) if card)
    givens = ", ".join(f"{name} {said}" for name, said in _givens(asked))
    case = f"{givens}{f': {table}' if table else ''} -> {_expectation(asked)}"
    return example(draft, title, case, options, with_settings=cards.JOKER_CODES[0] in case)


def _expectation(asked: Asked) -> str:
    system, ask, position = asked
    name, answer = ask.question.name, asked.answer
    if not isinstance(ask, LegalAsk):
        said = writing.literal(system.model.types[ask.question], answer)
        return said if ask.question is WINNER else f"{name} == {said}"
    if name in _LEGAL:
        return f"{_LEGAL[name]} == {writing.literal(Type.CARDS, answer)}"
    if ask.declaration in system.state.said:
        holds, claim = answer[0], f"may_declare({ask.declaration.name})"
    elif ask.declaration:
        declaring = x.Substitution({system.state.declaring[ask.declaration]: x.TRUE})
        holds, claim = position.of(declaring.apply(ask.answer[0])), f"may_declare({ask.declaration.name})"
    else:
        holds, claim = answer[0], "bid_allowed" if position.of(system.state.offer) else "pass_allowed"
    return claim if holds else f"not {claim}"


def _givens(asked: Asked) -> Iterator[tuple[str, object]]:
    """What a player would mention, and whatever else the rules read here."""
    system, ask, position = asked
    s, value = system.state, position.of
    read = set(x.variables(*ask.answer, *(say.applies for say in ask.says)))
    question = QUESTIONS.get(ask.question.name) if ask.question.is_built_in else None
    seat = value(ask.player or s.turn)

    def suit(variable: Expr) -> str:
        return writing.literal(Type.SUIT, [value(variable)])

    if ask.card:
        yield "card", cards.show_card(ask.card)
        return
    judged = s.said.get(ask.declaration) if ask.declaration else None
    for said in s.said.values():
        kind, code = said.announcement.kind, said.codes[seat % len(said.codes)]
        if (code := said.saying if said is judged else code) in read and position.has(code) and value(code):
            first, *trump = (value(term) for term in meaning(kind, code))
            if kind is Type.CONTRACT and said is judged:
                yield from (("bid", first), ("trump", writing.literal(Type.SUIT, trump)))
            elif kind is not Type.CONTRACT:
                shown = first if kind is Type.PLAYER else writing.literal(kind, [first])
                yield (
                    ("declared", said.announcement.name)
                    if kind is Type.TRUTH
                    else (said.announcement.name, shown)
                )
    if judged and judged.announcement.kind is Type.CONTRACT:
        yield from (("standing_bid", value(s.bid)), ("standing_trump", suit(s.trump)))
    elif question and question.group in ("deal", "auction"):
        if position.has(s.offer) and value(s.offer):
            yield from (("bid", value(s.offer)), ("trump", suit(s.offer_trump)))
        if value(s.bid):
            yield from (("standing_bid", value(s.bid)), ("standing_trump", suit(s.trump)))
        passed = [one for one in s.seats if value(s.passed[one])]
        if not ask.player or not read.isdisjoint(s.passed):
            yield from (("passed", one) for one in passed)
        if ask.player or not passed:
            yield "player", seat
    else:
        if s.shape.has_bids:
            yield "trump", suit(s.trump)
            yield from [("bid", value(s.bid))] if s.bid in read else []
        if question and question.group == "result":
            yield "points", value(system.flow.result.points) if ask.question.name != "side" else 0
        yield from [("trick", value(s.trick_number))] if value(s.trick_number) <= s.shape.hand_size else []
        if value(s.named_suit) != cards.NO_SUIT:
            yield "named_suit", suit(s.named_suit)
        if not read.isdisjoint((s.napoleon, s.adjutant)) or any(map(value, _declared(system, seat).values())):
            adjutant = "none" if value(s.adjutant) == NOBODY else value(s.adjutant)
            yield from (("napoleon", value(s.napoleon)), ("adjutant", adjutant), ("player", seat))
        yield from (("declared", key.name) for key, flag in _declared(system, seat).items() if value(flag))
    for name, held in (("called", s.called), ("card", s.card), ("played", s.played), ("hand", s.hands[seat])):
        if held in read and position.has(held) and value(held):
            yield name, cards.show_cards(value(held))


def _declared(system: System, seat: int) -> dict[Key, Expr]:
    return {key: by_seat[seat] for key, by_seat in system.state.declared.items()}
