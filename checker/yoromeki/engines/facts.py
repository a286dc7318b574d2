"""What an engine's driver is told about the rules, as plain data."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Literal, NamedTuple

from yoromeki import __version__, cards, files
from yoromeki.engines.naming import one_line, sentence
from yoromeki.engines.plan import Plan
from yoromeki.flow.flow import KINDS
from yoromeki.ir import expr as x
from yoromeki.ir.state import REDEAL, UNFINISHED
from yoromeki.messages import Text, catalogue
from yoromeki.model import vocabulary
from yoromeki.model.choices import setting_value
from yoromeki.model.vocabulary import NOBODY, Type
from yoromeki.runtime import records
from yoromeki.runtime.replay import ENDINGS
from yoromeki.runtime.views import VIEW_FIELDS

_MESSAGES = {
    "records": """not_json wrong wanted_object wanted_list wanted_number wanted_range wanted_card wanted_suit
        wanted_true wanted_truth wanted_name wanted_names missing not_in_deck format players hand_size
        cards_missing one_kind cards_length table_length empty_hand own_adjutant no_auction_move
        field_twice not_said""",
    "replay": """game_over wrong_kind due_bid due_volunteer due_chosen due_call due_discard due_play due_say
        wrong_seat no_volunteer bid_range no_such_declaration discard_count not_held forbidden name_a_suit""",
    "errors": "card_twice",
    "engines": "unknown_declaration no_game_fits too_long",
}
# The names of the numbers that stand for something else.
ENUMS: dict[Type, dict[int, str]] = {
    Type.SUIT: dict(enumerate(("SPADE", "HEART", "DIAMOND", "CLUB", "NO_SUIT"))),
    Type.PLAYER: {NOBODY: "NOBODY"},
    **{
        kind: {one.value: one.name for one in vocabulary.ENUMS[kind]}
        for kind in (Type.SIDE, Type.OUTCOME, Type.DIRECTION)
    },
}
ENUMS[Type.SIDE] |= {NOBODY: "NO_SIDE"}
ENUMS[Type.OUTCOME] |= {REDEAL: "REDEAL", UNFINISHED: "UNFINISHED"}

Shape = Literal[
    "number",
    "flag",
    "text",
    "numbers",
    "flags",
    "texts",
    "places",
    "sentences",
    "sayings",
    "failures",
    "rows",
    "inputs",
    "requests",
]


class Fact(NamedTuple):
    name: str
    shape: Shape
    value: object


class Symbol(str):
    """In a fact: the constant of that name, or in lower case the function."""


def header(plan: Plan, suffix: str) -> list[str]:
    model, choice, language = plan.system.model, plan.system.choice, plan.language
    lineage = [PurePath(one.source.name).name for one in reversed(model.lineage)]
    options = [key.name for key in model.options if key in choice.options]
    settings = [f"{key.name} = {setting_value(model, choice, key)}" for key in model.settings]
    lines = [
        Text("engines.do_not_edit"),
        Text("engines.rules", title=model.name, files=", ".join(lineage)),
        Text("engines.options", options=", ".join(sorted(options)) or "-"),
        Text("engines.settings", settings=", ".join(sorted(settings)) or "-"),
        Text("engines.start_c" if suffix == "h" else "engines.start"),
    ]
    return [f"{files.MARK} {__version__}.", *(one_line(line.say(language)) for line in lines)]


def rule_sentences(plan: Plan) -> dict[str, str]:
    system = plan.system
    rules = (rule for group in system.model.versions.values() for rule in group)
    live = (rule for rule in rules if system.lowerer.rules.active(rule) is x.TRUE)
    return {rule.name: sentence(plan.reader, rule, plan.language) for rule in live}


def about_game(plan: Plan) -> Iterator[Fact]:
    """What the rules' functions use."""
    yield Fact("PLAYERS", "number", plan.state.shape.players)
    yield Fact("HAND_SIZE", "number", plan.state.shape.hand_size)
    yield from (Fact(name, "number", int(value)) for names in ENUMS.values() for value, name in names.items())
    yield from (
        Fact(f"AT_{plan.names[at].upper()}", "number", place) for place, at in enumerate(plan.locations)
    )


def about_words(plan: Plan) -> Iterator[Fact]:
    system, state, shape = plan.system, plan.state, plan.state.shape
    yield Fact("SUITS", "texts", (*cards.SUIT_LETTERS, "NT"))
    for part, words in cards.spellings().items():
        yield Fact(f"{part.upper()}_SPELLINGS", "places", words)
    deck = [*cards.each_card(shape.deck.value)]
    yield Fact("IN_DECK", "numbers", tuple(card.bit_length() - 1 for card in deck))
    yield Fact("WORTHS", "numbers", tuple(state.points_in(x.card_set(card)).value for card in deck))
    yield Fact("SINGLED_OUT", "texts", tuple(" ".join(cards.codes(mask)) for mask in plan.singled_out))
    due = {at: step.moves.kinds[0].name for at, step in system.transitions.items() if step.moves}
    yield Fact("TOP_OFFER", "number", state.offer.high)
    yield Fact("POINT_COUNT", "number", shape.all_points.value)
    yield Fact("OFFER", "text", due[system.flow.asked_at["bid"]])
    yield Fact("FORMAT", "number", records.FORMAT)
    yield Fact("WITH_SAYINGS", "number", records.WITH_ANNOUNCEMENTS)
    yield Fact("KINDS", "texts", tuple(KINDS))
    yield Fact("DUE", "texts", tuple(due.get(at, "") for at in plan.locations))
    steps = {
        said.announcement: plan.locations.index(at) for at in due if (said := system.flow.announced_at(at))
    }
    sayings = [
        (
            one.name,
            str(one.kind),
            str(one.speaker),
            steps.get(one, -1),
            state.said[key].saying.high if one in steps else 0,
        )
        for key, one in system.model.announcements.items()
    ]
    yield Fact("SAYINGS", "sayings", sayings)
    # An ending is looked up by one more than its number, since an unfinished game's is -1.
    yield Fact("ENDINGS", "texts", tuple(name for _, name in sorted(ENDINGS.items())))
    made = list(state.declaring)
    yield Fact("DECLARATIONS", "texts", tuple(key.name for key in made))
    known = sorted(system.model.names["declaration"].items())
    yield Fact(
        "DECLARATION_PLACES", "places", {name: made.index(key) if key in made else -1 for name, key in known}
    )
    yield Fact("RULES", "sentences", rule_sentences(plan))
    keys = ((area, key) for area, some in _MESSAGES.items() for key in some.split())
    yield Fact("MESSAGES", "sentences", {key: catalogue(area)[key][plan.language] for area, key in keys})


def about_requests(plan: Plan) -> Iterator[Fact]:
    system, state = plan.system, plan.state
    yield Fact("BID_READS_OTHER_HANDS", "flag", system.auction_reads_other_hands)
    read = x.variables(system.flow.asking("bid").guard)
    own = tuple(dealt in read or hand in read for dealt, hand in zip(state.dealt, state.hands, strict=True))
    yield Fact("BID_READS_HAND", "flags", own)
    yield Fact("VIEW_FIELDS", "texts", tuple(VIEW_FIELDS))
    yield Fact("FAILURES", "failures", plan.requests.failures)
    yield Fact("BID_CIRCUIT", "rows", plan.requests.bid_circuit)
    requests = []
    for ask, fields, circuit, fill, answer in plan.answered:
        inputs = [
            (one.variable.name, *one[1:6], *(one.bounds or (0, one.variable.high * bool(one.kind))))
            for one in fields
        ]
        yield Fact(f"{ask.upper()}_INPUTS", "inputs", inputs)
        yield Fact(f"{ask.upper()}_CIRCUIT", "rows", circuit)
        tables = (Symbol(f"{ask.upper()}_{part}") for part in ("INPUTS", "CIRCUIT"))
        requests.append((ask, *tables, Symbol(fill.name), Symbol(answer.name)))
    yield Fact("REQUESTS", "requests", requests)
