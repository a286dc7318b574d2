"""Tells a replayed game, trick by trick."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT, show_card, show_cards
from yoromeki.flow.moves import Move, suit_words
from yoromeki.ir.evaluate import Position
from yoromeki.messages import Series, Text
from yoromeki.model.vocabulary import Type
from yoromeki.report import wording
from yoromeki.report.observation import observe, scores_words
from yoromeki.report.page import Line
from yoromeki.report.permissions import unmet_permissions
from yoromeki.report.wording import sentence, trouble_lines
from yoromeki.runtime.explanation import Explanation
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import moves_of
from yoromeki.runtime.replay import Replay, seizures


def narration(result: Replay) -> Iterator[Line]:
    game, record = result.game, result.record
    yield Line(Text("replay.deal"), tone="heading")
    for seat, hand in enumerate(record.hands):
        yield Line(Text("replay.hand", seat=seat, cards=show_cards(hand)), 2)
    if record.kitty:
        yield Line(Text("replay.kitty", cards=show_cards(record.kitty)), 2)
    plays = game.visits(game.system.flow.asked_at["play"])
    if opening := moves_of(game, plays[0] if plays else None):
        yield Line(Text("replay.opening"), tone="heading")
        yield from (Line(move.words(), 2) for move in opening)
        seen = observe(game.system, game.position)
        yield from (Line(words, 2) for words in (seen.parties() if seen.has_contract else ()))
    if played := moves_of(game)[len(opening) :]:
        yield Line(Text("replay.tricks"), tone="heading")
        yield from _tricks(game, played)
    yield Line()
    yield from _ending(result)


def _deciding(game: Game, question: str, position: Position) -> Series:
    return Series(map(wording.Named, Explanation(game.system.flow.ask(question), position).rules))


def _tricks(game: Game, played: list[Move]) -> Iterator[Line]:
    players, taken = game.state.shape.players, game.answering("winner")
    for index in range(0, len(played), players):
        moves, number = played[index : index + players], index // players + 1
        cards = " ".join(f"{show_card(move.cards[0]):<3}" for move in moves).rstrip()
        yield Line(Text("replay.trick", number=f"{number:>2}", leader=moves[0].seat, cards=cards), 2)
        for move in moves:
            if move.suit != NO_SUIT:
                yield Line(Text("replay.names", seat=move.seat, suit=suit_words(move.suit)), 6)
            for key in move.declare:
                yield Line(Text("replay.declares", seat=move.seat, name=key.name), 6, "caution")
        if number <= len(taken):
            taker = game.values[game.state.takers[number - 1]]
            card = show_card(next(move.cards[0] for move in moves if move.seat == taker))
            rules = _deciding(game, "winner", taken[number - 1])
            yield Line(Text("replay.taken", seat=taker, card=card, rules=rules), 6, "quiet")
            yield from _seizures(game, taken[number - 1], taker)


def _seizures(game: Game, position: Position, taker: int) -> Iterator[Line]:
    for seat, gained, rules in seizures(game, position, taker):
        named = Series(map(wording.Named, rules))
        yield Line(Text("replay.seizes", seat=seat, cards=show_cards(gained), rules=named), 6, "caution")


def _ending(result: Replay) -> Iterator[Line]:
    game = result.game
    if result.illegal is not None and result.objection:
        move = result.record.moves[result.illegal].words()
        unmet = unmet_permissions(result)
        reason = Text("replay.not_allowed") if unmet else result.objection.reason
        yield Line(Text("replay.illegal", index=result.illegal, move=move, reason=reason), tone="bad")
        for rule in unmet or result.objection.rules:
            yield Line(wording.Named(rule), 2, place=rule.span)
            yield sentence(game.system, rule, 4)
    elif game.troubles:
        yield from trouble_lines(game.system, game.troubles)
    elif not result.played_out:
        yield Line(Text(f"replay.{result.ending}"), tone="good")
    else:
        outcome = wording.value_words(Type.OUTCOME, [game.values[game.state.ending]])
        rules = _deciding(game, "outcome", game.history[-1].position)
        key = "replay.weighted_result" if game.state.shape.is_weighted else "replay.result"
        yield Line(Text(key, outcome=outcome, rules=rules, points=result.points), tone="good")
        if result.scores is not None:
            yield Line(scores_words(result.scores))
