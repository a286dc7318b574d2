"""Findings, games and judgements, as cards on a table."""

from collections.abc import Iterable, Iterator

from yoromeki import cards
from yoromeki.diagnostics import Span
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
from yoromeki.report.page import Line
from yoromeki.runtime.game import Game
from yoromeki.settle.draft import Draft
from yoromeki.settle.forms import named_cards
from yoromeki.settle.questions import Question

# The lines of a finding that the drawn table shows already.
_DRAWN = ("position.table", "position.hand")
_AT_THE_TABLE = ("discard", "play", "winner")


def place(span: Span | None, text: str) -> Json:
    """Where it is in the editor's text, if it is there at all."""
    if not span:
        return {}
    own = {"start": span.start, "end": span.end, "line": span.line} if span.source.text == text else {}
    return {"file": str(span), **own}


def lines_view(lines: Iterable[Line], language: str) -> list[Json]:
    return [{"words": spoken(one.words, language), "indent": one.indent, "tone": one.tone} for one in lines]


def question_view(draft: Draft, question: Question) -> Json:
    finding, language = question.finding, draft.language
    table = _table_of(question, language)
    scene = [one for one in finding.scene if not table or getattr(one, "key", "") not in _DRAWN]
    if table and question.failure and question.failure.question is WINNER:
        scene[0] = Text("web.example_says", expected=question.failure.case.expected.span.text)
    return {
        "headline": finding.headline.say(language),
        "words": question.words.say(language),
        "table": table,
        "scene": [spoken(one, language) for one in scene],
        "charges": [
            {"words": spoken(words, language), **place(span, draft.text)} for words, span in finding.charges
        ],
        "help": [spoken(words, language) for words in finding.help],
        "answers": [
            {
                "words": answer.words.say(language),
                "reason": answer.reason.say(language) if answer.reason else "",
                "cards": cards.codes(answer.cards),
                "text": answer.draft.text,
            }
            for answer in question.answers
        ],
        "frames": list(_frames(question.game, language)) if question.game else [],
    }


def _in_order(held: int) -> list[str]:
    return [cards.code(card) for card in cards.as_held(held)]


def _table_of(question: Question, language: str) -> Json | None:
    trouble, game = question.finding.trouble, question.game
    if question.failure and question.failure.case.table:
        trick = [{"card": cards.code(card), "seat": None} for card in question.failure.case.table]
        said = {name: value for name, value, _ in question.failure.case.givens if isinstance(value, int)}
        about = circumstances(said.get("trump"), said.get("trick"), said.get("named_suit"))
        return {"about": about.say(language), "trick": trick, "hand": []}
    if not trouble or not game or game.at not in map(game.system.flow.asked_at.get, _AT_THE_TABLE):
        return None
    holding = isinstance(trouble.ask, LegalAsk)
    hand = _in_order(game.values[game.state.hands[game.turn]]) if holding else []
    return _table(game.system, game.position, language) | {"hand": hand}


def _table(system: System, position: Position, language: str) -> Json:
    seen = observe(system, position)
    trick = [{"card": cards.code(card), "seat": seen.played_by(at)} for at, card in enumerate(seen.table)]
    return {"about": seen.about().say(language), "trick": trick}


def _frames(game: Game, language: str) -> Iterator[Json]:
    """The deal, then the table after each move and as each trick is taken."""
    s = game.state
    positions = [*(taken.position for taken in game.history), game.position]

    def frame(words: Text, position: Position, winner: int = NOBODY) -> Json:
        value = position.of
        roles = {value(s.adjutant): Text("web.adjutant")}
        if observe(game.system, position).has_contract:
            bid = bid_words(value(s.bid), value(s.trump)) if value(s.bid) else ""
            roles[value(s.napoleon)] = Text("web.napoleon", bid=bid)
        return _table(game.system, position, language) | {
            "words": words.say(language),
            "winner": winner,
            "kitty": _in_order(value(s.stock)),
            "seats": [
                {"hand": _in_order(value(s.hands[seat])), "role": spoken(roles.get(seat, ""), language)}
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
    lines = list(Judgement(draft.system, consultation).lines())
    if consultation.troubles:
        return {"lines": lines_view(lines, draft.language)}
    return {"winner": consultation.outputs[0], "lines": lines_view(lines[1:], draft.language)}


def deck_view(draft: Draft) -> Json:
    shape = draft.system.state.shape
    return {
        "players": shape.players,
        "tricks": shape.hand_size,
        "deck": cards.codes(shape.deck.value),
        "trumps": shape.has_bids,
        "named": {name: spoken(words, draft.language) for name, words in named_cards(draft).items()},
    }
