"""What the rules for winning a trick read besides its cards, and what a player would call each."""

from yoromeki import cards
from yoromeki.flow.moves import saying_words
from yoromeki.flow.queries import Input
from yoromeki.flow.system import System
from yoromeki.ir.expr import Expr
from yoromeki.ir.state import State
from yoromeki.messages import Text
from yoromeki.model.titles import title_of
from yoromeki.model.vocabulary import NOBODY, Type
from yoromeki.reading import Reader
from yoromeki.rulebook.words import player_words, said, trump_words

_LABELLED = "trump trick named_suit called bid napoleon adjutant leader backward played".split()
_SEATS = ("napoleon", "adjutant", "leader", "seat", "taker")


def circumstances(system: System) -> list[Input]:
    inputs = [one for one in system.queries["winner"].inputs if one.field != "cards"]
    return sorted(inputs, key=lambda one: [*_LABELLED, one.field].index(one.field))


def label_of(reader: Reader, system: System, one: Input) -> object:
    who, model = None if one.place is None else player_words(one.place), system.model
    if one.form == "declared":
        name = next(title_of(found) for found in model.declarations if found.name == one.name)
        return said("input_declared" if who else "input_declared_now", name=name, who=who)
    if one.form == "said":
        name = next(title_of(found) for found in model.announcements.values() if found.name == one.name)
        return said("input_said_by" if who else "input_said", name=name, who=who)
    for count, counter in system.lowerer.counters.items():
        if counter is one.variable:
            words: object = reader.noun(count.node, count.seat)
            for key in sorted(count.without, key=system.rank_of):
                words = Text("reading.without", value=words, rule=title_of(reader.statements.named[key]))
            return words
    labels = _labels(system.state)
    if one.field in _LABELLED:
        return said(f"input_{one.field}")
    now = next((field for field in _LABELLED if one.field.startswith(f"{field}_")), None)
    return labels.get(one.variable) or (
        said("input_earlier", label=said(f"input_{now}")) if now else said("input_other")
    )


def _labels(s: State) -> dict[Expr, object]:
    each = {
        "dealt": s.dealt,
        "hand_of": s.hands,
        "taken": s.taken,
        "points_taken": s.points_taken,
        "has_passed": s.passed,
    }
    whole = ("kitty", "discards", "bids_made", "passes", "passes_in_a_row")
    return {
        **{
            variable: Text(f"reading.{key}", who=Text("reading.nth_player", number=seat + 1))
            for key, variables in each.items()
            for seat, variable in enumerate(variables)
        },
        **{getattr(s, key): Text(f"reading.{key}") for key in whole},
        **{one: Text("reading.trick_taker", a=number) for number, one in enumerate(s.takers, 1)},
    }


def value_words(one: Input, value: int) -> object:
    if one.kind is Type.PLAYER and value:
        return player_words(value - 1)
    if one.kind:
        return saying_words(one.kind, value)
    if one.variable.kind == "set":
        return cards.show_cards(value) or Text("words.none")
    if one.variable.kind == "bool":
        return Text("words.yes" if value else "words.no")
    if one.form == "suit":
        is_trump = one.field.startswith("trump")
        return trump_words(value) if is_trump or value != cards.NO_SUIT else Text("words.none")
    if one.field.partition("_")[0] in _SEATS:
        return Text("words.none") if value == NOBODY else player_words(value)
    return value
