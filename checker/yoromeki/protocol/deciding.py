"""The rules that decide the reply to a request."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from yoromeki.diagnostics import InputError
from yoromeki.flow.flow import SEEING
from yoromeki.flow.system import System
from yoromeki.flow.transitions import OVER
from yoromeki.ir import compiler
from yoromeki.ir import expr as x
from yoromeki.ir.asks import LegalAsk, Say, checks_of, differ
from yoromeki.ir.compiler import Routine
from yoromeki.ir.evaluate import Position, Values
from yoromeki.ir.expr import Expr
from yoromeki.model.definitions import Rule
from yoromeki.protocol.adapter import Adapter, Consultation, Json, Proposal, Resolved
from yoromeki.report.permissions import unmet_permissions
from yoromeki.runtime.explanation import Explanation, explain
from yoromeki.runtime.game import Game, Step
from yoromeki.runtime.replay import Replay

_NOT_OF_TURNS = ("winner", "suit_led", "direction", "worth", *SEEING)


def deciding_rules(adapter: Adapter, request: Json) -> list[str]:
    """There is none for a malformed request, or for a move that is simply out of place."""
    with suppress(InputError):
        if resolved := adapter.resolve(request):
            return rules_behind(adapter.system, resolved, is_viewed="viewer" in request)
    return []


def showing_rules(game: Game) -> list[str]:
    """Those that have borne on what the players see."""
    steps = [
        Step(step, position.given({one: one.low for one in step.said if not position.has(one)}))
        for step, position in game.steps
    ]
    return list(dict.fromkeys(rule.name for step in reversed(steps) for rule in _answering(step, *SEEING)))


def rules_behind(system: System, resolved: Resolved, *, is_viewed: bool = False) -> list[str]:
    """Their names: first those that give the answer, then those without which it would be another."""
    if is_viewed and isinstance(resolved, Replay) and not resolved.objection:
        return showing_rules(resolved.game)
    if isinstance(resolved, Consultation):
        rules = _of_position(system, resolved)
    elif resolved.objection:
        unmet = unmet_permissions(resolved) if isinstance(resolved, Replay) else []
        rules = unmet or list(resolved.objection.rules)
    else:
        rules = _of_game(resolved) if isinstance(resolved, Replay) else _of_proposal(resolved)
    return list(dict.fromkeys(rule.name for rule in rules))


def _answering(step: Step | Consultation, *questions: str) -> list[Rule]:
    checks = step.transition.checks if isinstance(step, Step) else step.query.checks
    each = ([rule for one in explain(checks, step.position, q) for rule in one.rules] for q in questions)
    return [rule for rules in each for rule in sorted(rules, key=lambda rule: rule.name)]


def _allowing(game: Game, step: Step, question: str | None = None) -> list[Rule]:
    card = step.position.of(game.state.card) if step.position.has(game.state.card) else 0
    asked = explain(step.transition.checks, step.position, question)
    return [rule for one in asked for rule in one.about_move(card, allowing=True)]


def _of_game(result: Replay) -> list[Rule]:
    """What gives the ending, or else allows the last move."""
    game, s = result.game, result.game.state
    if game.at != OVER:
        moves = (index for index in reversed(range(len(game.trail))) if game.step(index).transition.moves)
        return next((_allowing(game, game.step(index)) for index in moves), []) + _of_spoken_tricks(game)
    last = game.step(-1)
    if not result.played_out:
        return _answering(last, "all_pass") or _answering(last, "void_deal", "deal_ends")
    rules = _answering(last, "outcome", "score", "discards_count_for")
    for step in game.history if s.first_copies or s.taken[0] in s.initial else ():
        rules += _answering(step, "final_contract", "partner", "seizes")
    if declared := {flag for flag in s.declared_flags if game.values[flag]}:
        made = (index for index, at in enumerate(game.trail) if any(map(at.get, s.declaring.values())))
        rules += [rule for index in made for rule in _allowing(game, game.step(index), "declare")]
        asked = explain(last.transition.checks, last.position, "side")
        sides = (say for one in asked for say in one.standing)
        rules += [say.rule for say in sides if not declared.isdisjoint(x.variables(say.applies))]
    return rules + _of_spoken_tricks(game)


def _of_spoken_tricks(game: Game) -> list[Rule]:
    """What decides each trick that turns on something declared or said, which only a game can show."""
    system, query = game.system, game.system.queries["winner"]
    spoken = [one.variable for one in query.inputs if one.form in ("declared", "said")]
    tricks = (one for one in game.answering("winner") if any(map(one.of, spoken))) if spoken else ()
    return [rule for one in tricks for rule in _of_position(system, Consultation("winner", query, one, []))]


def rules_since_the_last_move(game: Game) -> list[str]:
    """Those that have answered since then, and so have decided whose turn it is, and for what."""
    since: list[Step] = []
    for step in game.history:
        since = [] if step.transition.moves else [*since, step]
    if game.at == game.system.flow.asked_at["play"] and game.values[game.state.position] == 1:
        since = [game.step(game.visits(game.system.flow.asked_at["direction"])[-1])]
        return [rule.name for rule in _answering(since[0], "direction")]
    asked = (one for step in since for one in explain(step.transition.checks, step.position))
    rules = (rule for one in asked if one.ask.question.name not in _NOT_OF_TURNS for rule in one.rules)
    return list(dict.fromkeys(rule.name for rule in rules))


def _of_proposal(proposal: Proposal) -> list[Rule]:
    game = proposal.game
    assert game.transition.moves
    position = Position(game.values | game.transition.moves.spelling(proposal.move)[0])
    freeing = [rule for rule, matters in _lifting_bans(game.system) if position.of(matters)]
    return [*_allowing(game, Step(game.transition, position)), *freeing]


@lru_cache(maxsize=8)
def _lifting_bans(system: System) -> list[tuple[Rule, Expr]]:
    """Each suspension of a rule about bids, and when an offer would be forbidden without it."""
    flow = system.flow
    scope, suspensions = flow.scope(flow.asked_at["bid"]), (one for one, _ in flow.ask("bid").blamed)
    muted = ((one, flow.ask("bid", scope.muting(one.key))) for one in suspensions if isinstance(one, Rule))
    return [(rule, x.not_(ask.answer[0])) for rule, ask in muted]


def _of_position(system: System, consultation: Consultation) -> list[Rule]:
    kind, query, position, troubles = consultation
    if troubles:
        return [one for one in troubles[0].named if isinstance(one, Rule)]
    if kind in ("outcome", "score", "deal"):
        return _answering(consultation, system.queries.questions[kind], "outcome")
    behind, working_out = _behind(system, kind)
    position = Position(working_out.run({one.variable: position.of(one.variable) for one in query.inputs}))
    why = Explanation(query.checks[-1].ask, position)
    says = (_narrowing_or_freeing(why) if isinstance(why.ask, LegalAsk) else []) or why.deciding
    says += _giving_way(why) if isinstance(why.ask, LegalAsk) else []
    return [say.rule for say in says] + [rule for rule, matters in behind if position.of(matters)]


def yielding_rules(adapter: Adapter, request: Json) -> list[str]:
    """Those that would leave no card in the position, but that `must` and `if possible` give way."""
    system, found = adapter.system, adapter.resolve(request)
    assert isinstance(found, Consultation)
    rules, scope = system.lowerer.rules, system.queries.scope(found.ask)
    why = Explanation(found.query.checks[-1].ask, found.position)
    says = (say for say in why.ask.says if say.rule.claim.form == "must")
    with system.lowerer.demands.gathered():
        unmet = {say.rule.name: x.and_(rules.in_play(say.rule, scope), x.not_(say.applies)) for say in says}
    known = {name: holds for name, holds in unmet.items() if all(map(found.position.has, x.variables(holds)))}
    soft = [say.rule.name for say in _giving_way(why)]
    return soft + [name for name, holds in known.items() if found.position.of(holds)]


def _giving_way(why: Explanation) -> list[Say]:
    """Each `if possible` rule that forbids every card that is legal."""
    value, legal = why.position.of, why.position.of(why.ask.answer[0])
    return [say for say in why.ask.says if say.rule.claim.if_possible and not legal & ~value(say.answer[1])]


def _narrowing_or_freeing(why: Explanation) -> list[Say]:
    value, forbidden = why.position.of, 0
    for say in why.ask.says:
        forbidden |= 0 if say.rule.claim.if_possible else value(say.answer[1])
    return [say for say in why.standing if value(say.standing[1]) or value(say.standing[0]) & forbidden]


@lru_cache(maxsize=8)
def _behind(system: System, kind: str) -> tuple[list[tuple[Rule, Expr]], Routine[Values]]:
    """Each rule that gives no answer itself, and when there would be another answer without it."""
    query, lowerer, scope = system.queries[kind], system.lowerer, system.queries.scope(kind)
    main, known = query.checks[-1].ask, {one.variable for one in query.inputs}
    rules = [say.rule for ask, _ in query.checks[:-1] for say in ask.says]
    rules += [say.rule for say in main.says if say.rule.claim.form == "cannot_win"]
    rules += [one for ask, _ in query.checks for one, _ in ask.blamed if isinstance(one, Rule)]
    found = []
    for rule in dict.fromkeys(rules):
        answers = rule.claim.question is main.question and rule.claim.form != "cannot_win"
        if rule.claim.form == "drop" or answers:
            continue
        with lowerer.demands.gathered() as asked:
            answer = lowerer.rules.read(main.question, scope.muting(rule.key))
        troubled = x.or_(*(check.trouble for check in checks_of(asked)))
        matters = x.and_(differ(answer, main.answer), x.not_(troubled))
        if known.issuperset(x.variables(matters)):
            found.append((rule, matters))
    parts = (one for say in main.says for one in (say.stands, *say.standing, *say.answer))
    roots: Iterable[Expr] = (one for one in parts if known.issuperset(x.variables(one)))
    return found, compiler.working_out([*roots, *(matters for _, matters in found)])
