"""Tells a replayed game, trick by trick."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT, show_card, show_cards
from yoromeki.ir.state import At
from yoromeki.messages import Series, Text
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import Type
from yoromeki.report import wording
from yoromeki.report.page import Line
from yoromeki.report.wording import sentence, trouble_lines
from yoromeki.runtime.game import Game, Step
from yoromeki.runtime.records import Move, move_of, moves_of
from yoromeki.runtime.replay import Replay
from yoromeki.runtime.troubles import standing


def move_words(move: Move) -> Text:
    cards = " ".join(map(show_card, move.cards))
    return Text(
        f"replay.move_{move.kind}", seat=move.seat, cards=cards, bid=wording.bid_words(move.points, move.suit)
    )


def narration(result: Replay) -> Iterator[Line]:
    game, record = result.game, result.record
    yield Line(Text("replay.deal"), tone="heading")
    yield from (
        Line(Text("replay.hand", seat=seat, cards=show_cards(hand)), 2)
        for seat, hand in enumerate(record.hands)
    )
    if record.kitty:
        yield Line(Text("replay.kitty", cards=show_cards(record.kitty)), 2)
    if opening := moves_of((taken for taken in game.history if taken.transition.at < At.OPEN), game.state):
        yield Line(Text("replay.opening"), tone="heading")
        yield from (Line(move_words(move), 2) for move in opening)
        yield from _contract(game)
    if any(taken.transition.at is At.PLAY for taken in game.history):
        yield Line(Text("replay.tricks"), tone="heading")
        yield from _tricks(game)
    yield Line()
    yield from _ending(result)


def _contract(game: Game) -> Iterator[Line]:
    if game.at > At.CONTRACT and game.values[game.state.napoleon] >= 0:
        yield from (Line(words, 2) for words in wording.parties(game.system, game.position))


def _deciding(taken: Step, question: str) -> Series:
    asks = [
        ask
        for ask, when in taken.transition.checks
        if ask.question is GAME_QUESTIONS[question] and taken.position.of(when)
    ]
    says = standing(asks[-1], taken.position)
    return Series(wording.Named(say.rule) for say in says if say.rule.claim.form != "cannot_win")


def _tricks(game: Game) -> Iterator[Line]:
    s = game.state
    moves: list[Move] = []

    def table(number: int) -> Iterator[Line]:
        cards = " ".join(f"{show_card(move.cards[0]):<3}" for move in moves).rstrip()
        yield Line(Text("replay.trick", number=f"{number:>2}", leader=moves[0].seat, cards=cards), 2)
        for move in moves:
            if move.suit != NO_SUIT:
                yield Line(Text("replay.names", seat=move.seat, suit=wording.suit_words(move.suit)), 6)
            yield from (
                Line(Text("replay.declares", seat=move.seat, name=key.name), 6, "caution")
                for key in move.declare
            )

    for taken in game.history:
        value = taken.position.of
        if taken.transition.at is At.PLAY:
            moves.append(move_of(taken, s))
        elif taken.transition.at is At.TRICK:
            yield from table(value(s.trick_number))
            taker = value(taken.transition.updates[s.leader])
            card = show_card(next(move.cards[0] for move in moves if move.seat == taker))
            yield Line(
                Text("replay.taken", seat=taker, card=card, rules=_deciding(taken, "winner")), 6, "quiet"
            )
            moves.clear()
    if moves:
        yield from table(game.values[s.trick_number])


def _ending(result: Replay) -> Iterator[Line]:
    game = result.game
    if result.illegal is not None and result.objection:
        move = move_words(result.record.moves[result.illegal])
        yield Line(
            Text("replay.illegal", index=result.illegal, move=move, reason=result.objection.reason),
            tone="bad",
        )
        for rule in result.objection.rules:
            yield Line(wording.Named(rule), 2, place=rule.span)
            yield from sentence(rule, 4)
    elif game.troubles:
        yield from trouble_lines(game.system, game.troubles)
    elif not result.played_out:
        yield Line(Text(f"replay.{result.ending}"), tone="good")
    else:
        outcome = wording.value_words(Type.OUTCOME, [game.values[game.state.ending]])
        rules = _deciding(game.history[-1], "outcome")
        yield Line(Text("replay.result", outcome=outcome, rules=rules, points=result.points), tone="good")
        if result.scores is not None:
            yield Line(wording.scores_words(result.scores))
