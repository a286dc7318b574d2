"""The rules that decide the reply to a request."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from yoromeki.diagnostics import InputError
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, Say, differ
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import At
from yoromeki.ir.transitions import Check
from yoromeki.lowering.builtins import offer_scope
from yoromeki.lowering.scope import Scope
from yoromeki.model.definitions import GAME_QUESTIONS, Rule
from yoromeki.protocol.adapter import POSITION_ASKS, Adapter, Json
from yoromeki.runtime.game import Game
from yoromeki.runtime.records import Move
from yoromeki.runtime.replay import Replay, attempt
from yoromeki.runtime.troubles import standing

_QUESTION_OF = {"winner": "winner", "legal": "play", "outcome": "outcome", "score": "score"}


def deciding_rules(adapter: Adapter, request: Json) -> list[str]:
    """Their names: first those that give the answer, then those without which it would be another.

    There is none for a malformed request, or for a move that is simply out of place.
    """
    ask = request.get("ask")
    try:
        if ask == "game":
            return rules_of_game(adapter.replayed(request))
        if ask == "bid":
            return _names(_of_proposal(*adapter.proposal(request)))
        return _names(_of_position(adapter, request)) if ask in POSITION_ASKS else []
    except InputError:
        return []


def rules_of_game(result: Replay) -> list[str]:
    """What forbids the illegal move, or gives the ending, or else allows the last move."""
    game = result.game
    if result.objection:
        return _names(result.objection.rules)
    if result.played_out:
        step, position = game.history[-1]
        made = [
            taken
            for taken in game.history
            if any(map(taken.position.of, _declaring(game, taken.transition.at)))
        ]
        return _names(
            [
                *_answering(step.checks, position, "outcome"),
                *_answering(step.checks, position, "score"),
                *_answering(step.checks, position, "discards_count_for"),
                *(
                    rule
                    for one in made
                    for rule in _allowing(one.transition.checks, one.position, game, "declare")
                ),
                *_changing_sides(game),
            ]
        )
    if game.at is At.OVER:
        step, position = game.history[-1]
        return _names(_answering(step.checks, position, "void_deal" if step.at is At.DEAL else "all_pass"))
    for step, position in reversed(game.history):
        if step.parameters:
            return _names(_allowing(step.checks, position, game))
    return []


def read_in_deciding(system: System, ask: str) -> list[Expr]:
    """What `deciding_rules` reads of a position, for a caller that has a quicker way to compute it."""
    checks = system.queries[ask].checks
    says = [say for check in checks for say in check.ask.says]
    found = [*(check.when for check in checks), *(say.stands for say in says)]
    found += [part for say in says if say.standing for part in (*say.standing, *say.answer)]
    found += [matters for _, matters in _behind(system, ask)] if ask in ("winner", "legal") else []
    known = {one.variable for one in system.queries[ask].inputs}
    return found if known.issuperset(x.variables(*found)) else []


def _names(rules: Iterable[Rule]) -> list[str]:
    return list(dict.fromkeys(rule.name for rule in rules))


def _declaring(game: Game, at: At) -> Iterable[Expr]:
    return game.state.declaring.values() if at is At.PLAY else ()


def _asks(checks: Iterable[Check], position: Position, question: str | None) -> Iterator[Ask]:
    for ask, when in checks:
        if (question is None or ask.question is GAME_QUESTIONS[question]) and position.of(when):
            yield ask


def _answering(checks: Iterable[Check], position: Position, question: str) -> list[Rule]:
    says = [say for ask in _asks(checks, position, question) for say in standing(ask, position)]
    return sorted((say.rule for say in says), key=lambda rule: rule.name)


def _changing_sides(game: Game) -> list[Rule]:
    step, position = game.history[-1]
    declared = [flag for flags in game.state.declared.values() for flag in flags if position.of(flag)]
    return [
        say.rule
        for ask in (_asks(step.checks, position, "side") if declared else ())
        for say in standing(ask, position)
        if not set(declared).isdisjoint(x.variables(say.applies))
    ]


def _allowing(
    checks: Iterable[Check], position: Position, game: Game, question: str | None = None
) -> Iterator[Rule]:
    for ask in _asks(checks, position, question):
        if isinstance(ask, LegalAsk):
            move = position.of(game.state.card) if ask.moves.kind == "set" else 1
            yield from (say.rule for say in ask.says if position.of(say.standing[0]) & move)


def _of_proposal(game: Game, move: Move) -> Iterable[Rule]:
    earlier = len(game.history)
    if objection := attempt(game, move):
        return objection.rules
    step, position = game.history[earlier]
    freeing = [rule for rule, matters in _lifting_bans(game.system) if position.of(matters)]
    return [*_allowing(step.checks, position, game), *freeing]


@lru_cache(maxsize=8)
def _lifting_bans(system: System) -> list[tuple[Rule, Expr]]:
    """Each suspension of a rule about bids, and when an offer would be forbidden without it."""
    scope, question = offer_scope(system.state, Scope(system.state.turn)), GAME_QUESTIONS["bid"]
    with system.lowerer.demands.gathered():
        return [
            (
                rule,
                x.not_(system.lowerer.rules.read(question, scope._replace(without=frozenset({rule.key})))[0]),
            )
            for rule, _ in system.lowerer.rules.ask(question, scope).blamed
            if isinstance(rule, Rule)
        ]


def _of_position(adapter: Adapter, request: Json) -> list[Rule]:
    query, position, troubles = adapter.consult(request)
    if troubles:
        return [one for one in troubles[0].named if isinstance(one, Rule)]
    question = _QUESTION_OF[request["ask"]]
    if question in ("outcome", "score"):
        rules = _answering(query.checks, position, question)
        return rules + _answering(query.checks, position, "outcome")
    ask = query.checks[-1].ask
    says = standing(ask, position)
    if isinstance(ask, LegalAsk):
        says = _narrowing_or_freeing(ask, says, position) or says
    giving = [say.rule for say in says if say.rule.claim.form != "cannot_win"]
    behind = _behind(adapter.system, request["ask"])
    return giving + [rule for rule, matters in behind if position.of(matters)]


def _narrowing_or_freeing(ask: LegalAsk, says: list[Say], position: Position) -> list[Say]:
    forbidden = 0
    for say in ask.says:
        forbidden |= position.of(say.answer[1])
    return [say for say in says if position.of(say.standing[1]) or position.of(say.standing[0]) & forbidden]


@lru_cache(maxsize=8)
def _behind(system: System, kind: str) -> list[tuple[Rule, Expr]]:
    """Each rule that gives no answer itself, and when there would be another answer without it."""
    query, lowerer, turn = system.queries[kind], system.lowerer, system.state.turn
    main, known = query.checks[-1].ask, {one.variable for one in query.inputs}
    scope = Scope() if kind == "winner" else Scope(turn).giving(hand=system.queries.hand, hand_owner=turn)
    rules = [say.rule for ask, _ in query.checks[:-1] for say in ask.says]
    rules += [say.rule for say in main.says if say.rule.claim.form == "cannot_win"]
    rules += [one for ask, _ in query.checks for one, _ in ask.blamed if isinstance(one, Rule)]
    found = []
    for rule in dict.fromkeys(rules):
        if rule.claim.form == "drop" or (
            rule.claim.question is main.question and rule.claim.form != "cannot_win"
        ):
            continue
        with lowerer.demands.gathered() as asked:
            answer = lowerer.rules.read(main.question, scope._replace(without=frozenset({rule.key})))
        troubled = x.or_(*(Check(*one).trouble for one in asked.items()))
        matters = x.and_(differ(answer, main.answer), x.not_(troubled))
        if known.issuperset(x.variables(matters)):
            found.append((rule, matters))
    return found
