"""Findings, games and judgements, as cards on a table."""

from collections.abc import Iterator
from contextlib import suppress

from yoromeki import cards
from yoromeki.api.page.plain import Plain
from yoromeki.diagnostics import InputError, Span
from yoromeki.flow.moves import bid_words
from yoromeki.flow.system import System
from yoromeki.ir.asks import LegalAsk
from yoromeki.ir.evaluate import Position
from yoromeki.messages import Text, spoken
from yoromeki.model.definitions import WINNER
from yoromeki.model.vocabulary import NOBODY
from yoromeki.protocol.adapter import Adapter, Json
from yoromeki.protocol.judging import Judgement
from yoromeki.report.observation import circumstances, observe
from yoromeki.runtime.game import Game
from yoromeki.settle.draft import Draft
from yoromeki.settle.forms import named_cards
from yoromeki.settle.questions import Question
from yoromeki.settle.resting import resting
from yoromeki.settle.tidying import tidied

# The lines of a finding that the drawn table shows already.
_DRAWN = ("position.table", "position.hand")
_AT_THE_TABLE = ("discard", "play", "winner")


def place(span: Span | None, text: str) -> Json:
    """Where it is in the editor's text, if it is there at all."""
    if not span:
        return {}
    own = {"start": span.start, "end": span.end, "line": span.line} if span.source.text == text else {}
    return {"file": str(span), **own}


def question_view(draft: Draft, question: Question) -> Json:
    finding, plain = question.finding, Plain(draft.language, draft.model)
    table = _table_of(question, plain)
    scene = [one for one in finding.scene if not table or getattr(one, "key", "") not in _DRAWN]
    if failure := question.failure:  # its first line is the example's own text
        expected = cards.parse_card(failure.case.expected.span.text) if failure.question is WINNER else None
        scene[:1] = [Text("web.example_says", expected=cards.show_card(expected))] if expected else []
    return {
        "headline": plain(finding.headline),
        "words": plain(question.words),
        "table": table,
        "scene": [*map(plain, scene)],
        "charges": [{"words": plain(words), **place(span, draft.text)} for words, span in finding.charges],
        "help": [spoken(words, draft.language) for words in finding.help],
        "answers": [
            {
                "words": plain(answer.words),
                "reason": plain(answer.reason or ""),
                "cards": cards.codes(answer.cards),
                "text": _after(draft, answer.draft),
            }
            for answer in question.answers
        ],
        "frames": list(_frames(question.game, plain)) if question.game else [],
    }


def _after(draft: Draft, answered: Draft) -> str:
    """An answer can make room for what is at rest, or leave a ruling without its option."""
    with suppress(InputError):
        if any(resting(answered)) or not answered.body.startswith(draft.body):
            return tidied(answered).text
    return answered.text


def _in_order(held: int) -> list[str]:
    return [cards.code(card) for card in cards.as_held(held)]


def _table_of(question: Question, plain: Plain) -> Json | None:
    trouble, game = question.finding.trouble, question.game
    if question.failure:
        trick = [{"card": cards.code(card), "seat": None} for card in question.failure.case.table]
        said = {name: value for name, value, _ in question.failure.case.givens if isinstance(value, int)}
        about = circumstances(said.get("trump"), said.get("trick"), said.get("named_suit"))
        hand = _in_order(said.get("hand", 0))
        return {"about": plain(about), "trick": trick, "hand": hand} if trick or hand else None
    if not trouble or not game or game.at not in map(game.system.flow.asked_at.get, _AT_THE_TABLE):
        return None
    holding = isinstance(trouble.ask, LegalAsk)
    hand = _in_order(game.values[game.state.hands[game.turn]]) if holding else []
    return _table(game.system, game.position, plain) | {"hand": hand}


def _table(system: System, position: Position, plain: Plain) -> Json:
    seen = observe(system, position)
    trick = [{"card": cards.code(card), "seat": seen.played_by(at)} for at, card in enumerate(seen.table)]
    return {"about": plain(seen.about()), "trick": trick}


def _frames(game: Game, plain: Plain) -> Iterator[Json]:
    """The deal, then the table after each move and as each trick is taken."""
    s = game.state
    positions = [*(taken.position for taken in game.history), game.position]

    def frame(words: Text, position: Position, winner: int = NOBODY) -> Json:
        value = position.of
        roles = {value(s.adjutant): Text("web.adjutant")}
        if observe(game.system, position).has_contract:
            bid = bid_words(value(s.bid), value(s.trump)) if value(s.bid) else ""
            roles[value(s.napoleon)] = Text("web.napoleon", bid=bid)
        return _table(game.system, position, plain) | {
            "words": plain(words),
            "winner": winner,
            "kitty": _in_order(value(s.stock)),
            "seats": [
                {"hand": _in_order(value(s.hands[seat])), "role": plain(roles.get(seat, ""))}
                for seat in s.seats
            ],
        }

    yield frame(Text("web.dealt"), positions[0])
    for taken, values, after in zip(game.history, game.trail, positions[1:], strict=True):
        if taken.transition.moves:
            yield frame(taken.transition.moves.move(values).words(), after)
        elif taken.transition is game.system.flow.asking("winner"):
            taker = after.of(s.leader)
            yield frame(Text("web.taken", seat=taker), taken.position, taker)


def judgement_view(draft: Draft, trick: Json) -> Json:
    adapter, request = Adapter(draft.system), trick | {"ask": "winner"}
    if lacking := adapter.lacking(request):
        return {"lacking": lacking}
    consultation = adapter.consult(request)
    lines = Plain(draft.language, draft.model).lines(Judgement(draft.system, consultation).lines())
    return (
        {"lines": lines} if consultation.troubles else {"winner": consultation.outputs[0], "lines": lines[1:]}
    )


def deck_view(draft: Draft) -> Json:
    shape = draft.system.state.shape
    return {
        "players": shape.players,
        "tricks": shape.hand_size,
        "deck": cards.codes(shape.deck.value),
        "trumps": shape.has_bids,
        "named": {name: spoken(words, draft.language) for name, words in named_cards(draft).items()},
    }
