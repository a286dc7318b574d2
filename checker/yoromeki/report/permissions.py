"""The rules behind the refusal of a choice outside card play."""

from yoromeki.model.definitions import GAME_QUESTIONS, Rule
from yoromeki.runtime.replay import Replay


def unmet_permissions(result: Replay) -> list[Rule]:
    """A choice that no rule forbids is illegal unless one allows it. These rules might have."""
    game, objection = result.game, result.objection
    if result.illegal is None or not objection or objection.rules:
        return []
    move, due = result.record.moves[result.illegal], game.system.flow.announced_at(game.at)
    is_due = due and move.announcement is due.announcement and (move.is_chance or move.seat == game.turn)
    model, active = game.system.model, game.system.lowerer.rules.active
    rules = model.answering.get(GAME_QUESTIONS["declare"], ()) if is_due else ()
    own = (rule for rule in rules if model.announced_by(rule.claim) is move.announcement)
    return [rule for rule in own if rule.claim.form in ("may", "must") and active(rule).low]
