"""The ways in which one step can go differently, each with the rules that may decide it on either side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from yoromeki.cards import NO_SUIT, SUIT_CARDS
from yoromeki.diff.product import Product, Side
from yoromeki.flow.phases.opening import BID, REVIEW
from yoromeki.flow.phases.result import RESULT
from yoromeki.flow.phases.tricks import BETWEEN, PLAY, TRICK
from yoromeki.flow.transitions import OVER, Location
from yoromeki.ir import expr as x
from yoromeki.ir.asks import Ask, LegalAsk, apart, differ, meet, only_if
from yoromeki.ir.evaluate import Position
from yoromeki.ir.expr import FALSE, TRUE, Expr, Substitution
from yoromeki.ir.state import State
from yoromeki.model.definitions import GAME_QUESTIONS, Definition, Key

Rules = tuple[Definition, ...]


_EFFECTS: dict[str, Callable[[State], Sequence[Expr]]] = {
    "kitty_shown": lambda s: [s.kitty_shown],
    "discards_shown": lambda s: [s.discards_shown],
    "discards_told": lambda s: [s.discards_told],
    "face_down": lambda s: [s.face_down],
    "final_contract": lambda s: [s.bid, s.trump],
    "partner": lambda s: [s.adjutant],
    "seizes": lambda s: s.taken,
}


class Voice(NamedTuple):
    """One side's part in an aspect. Of its `deciders`, the first that holds is the one that decides."""

    deciders: Sequence[tuple[Rules, Expr]] = ()
    ask: Ask | None = None
    effect: Ask | None = None  # the asking in which the answer shows, if it does not show by itself
    trouble: str | None = None


class Identity(NamedTuple):
    """What makes two differences the same one. Each pair has the first rule set's part first."""

    question: str
    rules: tuple[Rules, ...]
    troubles: tuple[str | None, ...]


@dataclass(frozen=True, eq=False)
class Aspect:
    at: Location
    question: str
    shows: Expr  # a condition, or the cards that only the mover allows
    voices: tuple[Voice, Voice]
    mover: int = 0  # the side on which the game is taken further, to show it
    move: Mapping[str, int] = field(default_factory=dict)  # the parameters that the next move must have
    made: Expr = TRUE  # the driver's move is one that shows it

    def split(self, position: Position, *, swapped: bool) -> Iterator[tuple[Identity, Expr]]:
        """Each pair of deciding rules in the position, with the part of `shows` that is theirs."""
        rest, order = self.shows, -1 if swapped else 1
        troubles = (self.voices[0].trouble, self.voices[1].trouble)
        while value := position.of(rest):
            part, ours = _decided(self.shows, self.voices[0], position, value & -value)
            part, theirs = _decided(part, self.voices[1], position, value & -value)
            yield Identity(self.question, (ours, theirs)[::order], troubles[::order]), part
            rest = apart(rest, part)


def _decided(part: Expr, voice: Voice, position: Position, move: int) -> tuple[Expr, Rules]:
    for rules, when in voice.deciders:
        alike = when.kind == part.kind
        if position.of(when) & (move if alike else 1):
            return (meet(part, when) if alike else only_if(when, part)), rules
        part = apart(part, when) if alike else only_if(x.not_(when), part)
    return part, ()


def _voice(side: Side, ask: Ask | None, *, allowing: bool = True) -> Voice:
    if not ask:
        return Voice()
    says = [say for say in ask.says if say.rule.claim.form != "cannot_win"]
    says.sort(key=lambda say: side.system.rank_of(say.rule.key))
    whens = [say.standing[not allowing] if isinstance(ask, LegalAsk) else say.stands for say in says]
    return Voice([((say.rule,), side.shared(when)) for say, when in zip(says, whens, strict=True)], ask)


def _value_voice(side: Side, name: str, when: Expr = TRUE) -> Voice:
    return Voice([((side.system.lowerer.game_let(name),), when)])


def _unequal(one: Expr, other: Expr) -> Expr:
    return differ((one,), (other,))


def aspects_of(product: Product, at: Location) -> list[Aspect]:
    """Where neither side is in trouble."""
    maker = _Maker(product, at)
    special = {REVIEW: maker.review, BID: maker.bid, BETWEEN: maker.between, PLAY: maker.play}
    special |= {TRICK: maker.trick, RESULT: maker.result}
    own = maker.announcement if product.driver.flow.announced_at(at) else special.get(at, maker.each_question)
    made = [*own(), *maker.extras()]
    return [one for one in made if one.shows is not FALSE and one.shows is not x.EMPTY]


class _Maker:
    """Where one answer bears on whether another matters, the location has a method of its own."""

    def __init__(self, product: Product, at: Location) -> None:
        self._product, self._at, self._sides, self._state = product, at, product.sides, product.state

    def _ask(self, side: Side, question: str, seat: int | None = None, declaration: Key | None = None) -> Ask:
        scope = side.flow.scope(self._at)
        scope = scope if seat is None else scope._replace(player=x.number(seat))
        return side.flow.ask(question, scope, declaration)

    def _asks(self, question: str, seat: int | None = None) -> list[Ask]:
        return [self._ask(side, question, seat) for side in self._sides]

    def _going(self, target: Location) -> list[Expr]:
        return [side.targets(self._at)[target] for side in self._sides]

    def _answers(self, asks: Sequence[Ask]) -> list[Expr]:
        return [side.shared(ask.answer[0]) for side, ask in zip(self._sides, asks, strict=True)]

    def _differ(self, asks: Sequence[Ask]) -> Expr:
        pairs = zip(self._sides, asks, strict=True)
        return differ(*(tuple(map(side.shared, ask.answer)) for side, ask in pairs))

    def _aspect(self, question: str, shows: Expr, asks: Sequence[Ask | None] = ()) -> Aspect:
        ours, theirs = map(_voice, self._sides, asks or self._asks(question))
        return Aspect(self._at, question, shows, (ours, theirs))

    def _of_value(self, name: str, shows: Expr) -> Aspect:
        ours, theirs = (_value_voice(side, name) for side in self._sides)
        return Aspect(self._at, name, shows, (ours, theirs))

    def _of_worth(self, shows: Expr) -> Aspect:
        if all(side.system.lowerer.rules.is_answered("worth") is FALSE for side in self._sides):
            return self._of_value("point_cards", shows)
        checks = (side.flow.asking("worth").checks for side in self._sides)
        asks = [[one.ask for one in some if one.ask.question is GAME_QUESTIONS["worth"]] for some in checks]
        return self._by_any("worth", shows, asks)

    def _legality(self, question: str, asks: Sequence[Ask | None], legal: Sequence[Expr]) -> Iterator[Aspect]:
        for mover in (0, 1):
            ours, theirs = (_voice(self._sides[one], asks[one], allowing=one == mover) for one in (0, 1))
            only = apart(legal[mover], legal[1 - mover])
            yield Aspect(self._at, question, only, (ours, theirs), mover, made=x.truth(not mover))

    def _cards(self, question: str) -> Iterator[Aspect]:
        asks = self._asks(question)
        return self._legality(question, asks, self._answers(asks))

    def _under_suit_led(self, aspect: Aspect) -> Iterator[Aspect]:
        """Where the two disagree on the suit led, it is the rules for that which decide."""
        asks = self._asks("suit_led")
        other_suit = x.and_(x.not_(x.is_(self._state.position, 0)), self._differ(asks))
        led = self._aspect("suit_led", only_if(other_suit, aspect.shows), asks)
        voices = zip(led.voices, aspect.voices, strict=True)
        ours, theirs = (one._replace(effect=was.ask) for one, was in voices)
        yield replace(led, voices=(ours, theirs), mover=aspect.mover, made=aspect.made)
        yield replace(aspect, shows=only_if(x.not_(other_suit), aspect.shows))

    def each_question(self) -> Iterator[Aspect]:
        driver, product = self._sides[0], self._product
        alike = x.and_(driver.transitions[self._at].guard, product.shadow_allows(self._at))
        for question in driver.flow.phase_at[self._at].questions[self._at]:
            if question in _EFFECTS or question == "worth":
                continue
            if isinstance(self._ask(driver, question), LegalAsk):
                yield from self._cards(question)
            else:
                yield self._aspect(question, differs := self._differ(self._asks(question)))
                alike = x.and_(alike, x.not_(differs))
        yield self._of_value("phases", x.and_(product.branches(self._at), alike))

    def _due(self, question: str) -> list[list[Ask]]:
        """Each side's askings of it at this step."""
        checks = (side.transitions[self._at].checks for side in self._sides)
        return [[one.ask for one in some if one.ask.question is GAME_QUESTIONS[question]] for some in checks]

    def _by_any(self, question: str, shows: Expr, asks: Sequence[Sequence[Ask]] = ()) -> Aspect:
        """Whichever of its askings a rule stands in."""
        voices = []
        for side, some in zip(self._sides, asks or self._due(question), strict=True):
            deciders = [one for ask in some for one in _voice(side, ask).deciders]
            voices.append(Voice(deciders, min(some, key=lambda ask: not ask.says, default=None)))
        return Aspect(self._at, question, shows, (voices[0], voices[1]))

    def extras(self) -> Iterator[Aspect]:
        """Those questions whose answers show only in what they change."""
        driver, at = self._sides[0], self._at
        taken = x.and_(driver.transitions[at].guard, self._product.shadow_allows(at))
        for question in (one for one in driver.flow.phase_at[at].questions[at] if one in _EFFECTS):
            after = (
                tuple(side.after(at, one) for one in _EFFECTS[question](side.state)) for side in self._sides
            )
            shows = x.and_(taken, differ(*after))
            if question != "seizes":
                yield self._by_any(question, shows)
                continue
            shows = x.and_(shows, x.not_(self._differ(self._asks("winner"))))
            for asks in (self._asks(question, seat) for seat in self._state.seats):
                yield self._aspect(question, x.and_(shows, self._differ(asks)), asks)
        for seat, unlike in enumerate(self._product.partner_known(at)):
            yield self._aspect("partner_known", unlike, self._asks("partner_known", seat))

    def announcement(self) -> Iterator[Aspect]:
        at, (driver, _) = self._at, self._sides
        if driver.transitions[at].moves:
            legal = [driver.transitions[at].guard, self._product.shadow_allows(at)]
            yield from self._legality("declare", [some[0] for some in self._due("declare")], legal)
            return
        ending, skipping = (
            _unequal(*(side.targets(at).get(to, FALSE) for side in self._sides)) for to in (OVER, at)
        )
        yield self._by_any("deal_ends", ending)
        yield self._by_any("skipped", x.and_(skipping, x.not_(ending)))
        yield self._of_value("phases", x.and_(self._product.branches(at), x.not_(x.or_(ending, skipping))))

    def review(self) -> Iterator[Aspect]:
        """An auction and a round of volunteering have only their passes in common."""
        alike = self._sides[0].has_bids == self._sides[1].has_bids
        comparable = TRUE if alike else x.is_(self._state.bids_made, 0)
        return (replace(one, shows=x.and_(one.shows, comparable)) for one in self._next_turn())

    def _next_turn(self) -> Iterator[Aspect]:
        s, sides = self._state, self._sides
        going_on = self._going(BID)
        asks = [self._ask(side, "auction_over") if side.has_bids else None for side in sides]
        yield self._aspect("auction_over", _unequal(*going_on), asks)
        all_passed = x.and_(*map(x.not_, going_on), x.is_(s.bids_made, 0))
        yield self._aspect("all_pass", x.and_(self._differ(self._asks("all_pass")), all_passed))
        turns = [side.after(REVIEW, side.state.turn) for side in sides]
        for seat in s.seats:
            asks = [self._ask(side, "sits_out", seat) if side.has_bids else None for side in sides]
            pairs = zip(sides, asks, strict=True)
            out = [side.shared(ask.answer[0]) if ask else FALSE for side, ask in pairs]
            skipped = x.or_(*(x.and_(x.is_(turns[one], seat), out[1 - one]) for one in (0, 1)))
            yield self._aspect("sits_out", x.and_(_unequal(*turns), skipped, *going_on), asks)

    def bid(self) -> Iterator[Aspect]:
        s, product, (driver, shadow) = self._state, self._product, self._sides
        asks = self._asks("bid")
        legal = [driver.transitions[BID].guard, product.shadow_allows(BID)]
        if driver.has_bids != shadow.has_bids:
            passing = x.is_(s.offer, 0)
            yield self._of_value("phases", x.and_(legal[0], x.not_(passing)))
            if not shadow.has_bids:
                move = {shadow.state.offer: 1, shadow.state.offer_trump: NO_SUIT}
                may = self._of_value("phases", shadow.shared(x.fixing(move)(shadow.transitions[BID].guard)))
                yield replace(may, mover=1, move={one.name: n for one, n in move.items()}, made=FALSE)
            legal[0] = x.and_(legal[0], passing)
        ours, theirs = self._legality("bid", asks, legal)
        # No bid is higher than the number of point cards, and it takes no rule to say so.
        too_high = x.not_(x.and_(product.shadow_spells, shadow.shared(shadow.state.is_offer)))
        if shadow.shared(shadow.state.is_offer) is not s.is_offer:
            refusing = [*_value_voice(shadow, "point_cards", too_high).deciders, *ours.voices[1].deciders]
            ours = replace(ours, voices=(ours.voices[0], ours.voices[1]._replace(deciders=refusing)))
        yield from (ours, theirs)

    def between(self) -> Iterator[Aspect]:
        yield self._aspect("play_over", self._product.branches(BETWEEN))
        if len(self._state.seats) > 2:
            ways = [side.after(BETWEEN, side.state.backward) for side in self._sides]
            yield self._aspect("direction", x.and_(_unequal(*ways), *self._going(PLAY)))

    def play(self) -> Iterator[Aspect]:
        s = self._state
        for aspect in self._cards("play"):
            yield from self._under_suit_led(aspect)
        playable = x.and_(*(x.meets(s.card, legal) for legal in self._answers(self._asks("play"))))
        asks = self._asks("names_suit")
        names = self._answers(asks)
        for mover in (0, 1):
            shows = x.and_(names[1 - mover], x.not_(names[mover]), x.is_(s.position, 0), playable)
            yield replace(self._aspect("names_suit", shows, asks), mover=mover, move={s.naming.name: NO_SUIT})
        if "suits_to_name" in self._sides[0].flow.asked_at:
            yield from self._suits_to_name(x.and_(*names, x.is_(s.position, 0), playable))
        flags = (flag for side in self._sides for flag in side.state.declaring.values())
        for name in dict.fromkeys(flag.name for flag in flags):
            for declared in (TRUE, FALSE):
                yield from self._declaration(name, declared, playable)

    def _suits_to_name(self, naming: Expr) -> Iterator[Aspect]:
        asks, suit = self._asks("suits_to_name"), self._state.naming
        allowed = [
            x.select(suit, [x.meets(one, x.card_set(cards)) for cards in SUIT_CARDS], FALSE)
            for one in self._answers(asks)
        ]
        for mover in (0, 1):
            shows = x.and_(naming, allowed[mover], x.not_(allowed[1 - mover]))
            yield replace(self._aspect("suits_to_name", shows, asks), mover=mover, made=x.truth(not mover))

    def _declaration(self, name: str, declared: Expr, playable: Expr) -> Iterator[Aspect]:
        """One side lets the player make it, or keep silent, and the other does not."""
        said = Substitution({x.flag(name): declared})
        sides, legal, asks = [], [], []
        for side in self._sides:
            keys = [key for key, flag in side.state.declaring.items() if flag.name == name]
            ask = self._ask(side, "declare", None, keys[0]) if keys else None
            sides.append(side.reading(said))
            legal.append(sides[-1].shared(ask.answer[0]) if ask else x.not_(declared))
            asks.append(ask)
        ours = x.flag(name) if asks[0] else FALSE
        for mover in (0, 1):
            one, other = (_voice(sides[index], asks[index], allowing=index == mover) for index in (0, 1))
            shows = x.and_(legal[mover], x.not_(legal[1 - mover]), playable)
            made = x.and_(x.truth(not mover), x.equal(ours, declared))
            yield Aspect(PLAY, "declare", shows, (one, other), mover, {name: declared.value}, made)

    def trick(self) -> Iterator[Aspect]:
        yield from self._under_suit_led(self._aspect("winner", self._differ(self._asks("winner"))))

    def result(self) -> Iterator[Aspect]:
        """Each question feeds the next, so the first that differs is the one that decides."""
        s, rest = self._state, self._product.parts(RESULT)
        sides = [self._asks("side", seat) for seat in s.seats]
        yield from (self._aspect("side", x.and_(self._differ(asks), rest), asks) for asks in sides)
        rest = x.and_(rest, x.not_(x.or_(*map(self._differ, sides))))

        points = _unequal(*(side.shared(side.system.flow.result.points) for side in self._sides))
        by_discards = FALSE
        if s.shape.kitty_size.high:
            counted = [x.less(x.ZERO, side.shared(side.state.discarded_points)) for side in self._sides]
            by_discards = x.and_(self._differ(self._asks("discards_count_for")), *counted)
            yield self._aspect("discards_count_for", x.and_(by_discards, points, rest))
        if s.shape.worths != self._sides[1].state.shape.worths:
            yield self._of_worth(x.and_(points, x.not_(by_discards), rest))
        rest = x.and_(rest, x.not_(points))

        outcome = self._differ(self._asks("outcome"))
        yield self._aspect("outcome", x.and_(outcome, rest))
        for asks in (self._asks("score", seat) for seat in s.seats):
            yield self._aspect("score", x.and_(self._differ(asks), x.not_(outcome), rest), asks)
