"""What a driver needs to know of a step that waits for a move, beyond its guard."""

from collections.abc import Iterator

from yoromeki.cards import NO_SUIT
from yoromeki.engines import specialise
from yoromeki.engines.functions import Functions, Label
from yoromeki.flow.transitions import Transition
from yoromeki.ir import expr as x
from yoromeki.ir.asks import LegalAsk
from yoromeki.ir.expr import FALSE, TRUE, Expr
from yoromeki.ir.state import State
from yoromeki.model.definitions import GAME_QUESTIONS
from yoromeki.model.vocabulary import Type


def forbidding(step: Transition, state: State) -> Iterator[tuple[str, Expr]]:
    """When each rule forbids the move. Only the first question that objects has a say."""
    earlier = FALSE
    for ask, when in step.checks:
        if isinstance(ask, LegalAsk):
            against = [say.standing[1] for say in ask.says]
            against = [
                x.and_(when, one if one.kind == "bool" else x.meets(state.card, one)) for one in against
            ]
            for say, forbids in zip(ask.says, against, strict=True):
                yield say.rule.name, x.and_(x.not_(earlier), forbids)
            earlier = x.or_(earlier, *against)


def wanting_a_suit(play: Transition, state: State) -> Iterator[tuple[str, Expr]]:
    unnamed = x.is_(state.naming, NO_SUIT)
    faults = {GAME_QUESTIONS["names_suit"]: unnamed, GAME_QUESTIONS["suits_to_name"]: x.not_(unnamed)}
    for ask in (ask for ask, _ in play.checks if ask.question in faults):
        yield from ((say.rule.name, x.and_(faults[ask.question], say.stands)) for say in ask.says)


def may_declare(play: Transition, state: State) -> list[Expr]:
    """For each declaration, whether the move may make it, or keep silent, as it does."""
    allowed = {ask.declaration: ask.answer[0] for ask, _ in play.checks if ask.declaration}
    return [allowed.get(key, x.not_(flag)) for key, flag in state.declaring.items()]


def _with_a_legal_card(play: Transition, state: State) -> Expr:
    return x.Substitution({x.meets(state.card, play.legal): TRUE}).apply(play.guard)


def special_cards(step: Transition, state: State, functions: Functions) -> Expr:
    """The cards that may need a suit named or allow a declaration. Any other makes just one move."""
    if len(step.parameters) == 1:
        return x.EMPTY
    # It is worked out for every card that is played, so it calls as little as it can.
    about = [state.card, state.turn, state.naming, *state.declaring.values()]
    plain = {state.naming: x.number(NO_SUIT), **dict.fromkeys(state.declaring.values(), FALSE)}
    reasons = [x.not_(x.Substitution(plain).apply(functions.opened(_with_a_legal_card(step, state), about)))]
    for flag, allowed in zip(state.declaring.values(), may_declare(step, state), strict=True):
        reasons.append(x.Substitution({flag: TRUE}).apply(functions.opened(allowed, about)))
    special = specialise.cards_where(functions.opened(x.or_(*reasons)), state.card)
    return (
        functions.named(Label("cards_with_several_moves", Type.CARDS), special) if special.args else special
    )


def card_situation(play: Transition, state: State, functions: Functions) -> Expr:
    """It decides the ways in which a legal card may be played."""
    said = [state.naming, *state.declaring.values()]
    return specialise.situation(functions.opened(_with_a_legal_card(play, state), said), *said)


def bid_situation(bid: Transition, state: State, functions: Functions) -> Expr:
    said = [state.offer_trump, state.offer]
    return specialise.situation(functions.opened(bid.guard, said), *said)
