"""Warns of an option that is in use and can do nothing in this game, as when the deck lacks its cards."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from yoromeki.check.findings import Caution
from yoromeki.check.idleness import applies, matters, never
from yoromeki.check.reasons import Reasons
from yoromeki.flow.system import System
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.messages import Text
from yoromeki.model.definitions import Key, Rule
from yoromeki.model.vocabulary import GAME_VALUES
from yoromeki.solve.budget import Meter
from yoromeki.solve.prover import Prover


def powerless_options(prover: Prover, meter: Meter, reasons: Reasons) -> Iterator[Caution]:
    """Only a game of another size is looked at: each shipped option does something in its own."""
    system, model = prover.system, prover.system.model
    shaping = {model.game_value(name) for name in GAME_VALUES}
    own_lets = [let for let in model.lets if let.key in shaping and not let.span.source.shipped]
    if not (own_lets or (model.parent and _has_another_size(system))):
        return
    rules = [
        rule
        for group in model.versions.values()
        for rule in group
        if system.lowerer.rules.active(rule) is TRUE
    ]
    rules = [rule for rule in rules if rule.option and rule.claim.form not in ("priority", "drop")]
    undeclared = _never_declared(prover)
    dead = never([prover], rules, lambda ask, say: undeclared(applies(ask, say)))
    for key in (key for key in model.options if key in system.choice.options):
        its = [rule for rule in rules if rule.option is key]
        is_idle = all(rule in dead or _acts_on_nothing(system, rule, dead) for rule in its)
        if is_idle and _changes_nothing(system, key, meter, undeclared):
            main = next((rule for rule in its if rule in dead), None)
            why = [reasons.missing_cards(main) or reasons.why_dead(main)] if main else []
            uses = [one.span for one in model.switches if one.option is key and not one.span.source.shipped]
            span = next(iter([*uses, *(let.span for let in own_lets)]), model.span)
            yield Caution(
                "powerless_option",
                (key.name,),
                span,
                Text("warnings.powerless_option", name=key.name),
                (*why,),
            )


def _has_another_size(system: System) -> bool:
    """A setting or an option may have changed the players or the deck."""
    assert system.model.parent
    root = system.model.lineage[0]
    usual = System(
        system.loaded._replace(model=root), replace(system.choice, options=frozenset(), settings={})
    ).state.shape
    shape = system.state.shape
    has_fewer = usual.deck.mask & ~shape.deck.mask or usual.point_cards.mask != shape.point_cards.mask
    return bool(has_fewer) or (usual.players, usual.hand_size) != (shape.players, shape.hand_size)


def _acts_on_nothing(system: System, rule: Rule, dead: list[Rule]) -> bool:
    targets = (one for key in rule.claim.targets if key.kind == "rule" for one in system.model.versions[key])
    return rule.claim.form == "suspends" and all(
        one in dead or system.lowerer.rules.active(one) is FALSE for one in targets
    )


def _never_declared(prover: Prover) -> Callable[[Expr], Expr]:
    """A declaration that no move can make has never been made."""
    s, step = prover.system.state, prover.system.flow.asking("play")
    unmade = [key for key, flag in s.declaring.items() if not prover.may(step.at, step.guard, flag)]
    flags = (flag for key in unmade for flag in (*s.declared[key], s.declared_now[key]))
    return x.Substitution(dict.fromkeys(flags, FALSE)).apply


def _changes_nothing(system: System, option: Key, meter: Meter, known: Callable[[Expr], Expr]) -> bool:
    opened = System(
        system.loaded, replace(system.choice, options=system.choice.options - {option}, open=(option,))
    )
    shapes = opened.by_shape(meter.check)
    return len(shapes) == 1 and not matters([Prover(shapes[0], meter)], option, closely=True, known=known)
