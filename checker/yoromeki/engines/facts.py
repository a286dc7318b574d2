"""What an engine's driver is told about the rules, as plain data."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from yoromeki import __version__, cards, files
from yoromeki.engines.naming import one_line, sentence
from yoromeki.engines.plan import Plan
from yoromeki.flow.flow import KINDS
from yoromeki.ir import expr as x
from yoromeki.messages import Text, catalogue
from yoromeki.model.choices import setting_value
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
    "engines": "unknown_declaration",
}


class Fact(NamedTuple):
    name: str
    value: object
    python: str
    typescript: str


def header(plan: Plan) -> list[str]:
    model, choice, language = plan.system.model, plan.system.choice, plan.language
    lineage = [PurePath(one.source.name).name for one in reversed(model.lineage)]
    options = [key.name for key in model.options if key in choice.options]
    settings = [f"{key.name} = {setting_value(model, choice, key)}" for key in model.settings]
    lines = [
        Text("engines.do_not_edit"),
        Text("engines.rules", title=model.name, files=", ".join(lineage)),
        Text("engines.options", options=", ".join(sorted(options)) or "-"),
        Text("engines.settings", settings=", ".join(sorted(settings)) or "-"),
        Text("engines.start"),
    ]
    return [f"{files.MARK} {__version__}.", *(one_line(line.say(language)) for line in lines)]


def _integer(name: str, value: int) -> Fact:
    return Fact(name, int(value), "int", "number")


def _words(name: str, words: object) -> Fact:
    return Fact(name, words, "tuple[str, ...]", "string[]")


def _pairs(name: str, pairs: dict[str, str] | dict[str, int], kind: type) -> Fact:
    script = {str: "string", int: "number"}[kind]
    return Fact(name, pairs, f"dict[str, {kind.__name__}]", f"Map<string, {script}>")


def about_cards(plan: Plan) -> Iterator[Fact]:
    spellings = cards.spellings()
    yield _words("CODES", cards.CODES)
    yield _words("SUITS", (*cards.SUIT_LETTERS, "NT"))
    yield _integer("NO_SUIT", cards.NO_SUIT)
    for part, words in spellings.items():
        yield _pairs(f"{part.upper()}_SPELLINGS", words, int)
    deck = tuple(card.bit_length() - 1 for card in cards.each_card(plan.state.shape.deck.value))
    yield Fact("IN_DECK", deck, "tuple[int, ...]", "number[]")


def about_rules(plan: Plan) -> Iterator[Fact]:
    system, state, shape = plan.system, plan.state, plan.state.shape
    due = {at: step.moves.kinds[0].name for at, step in system.transitions.items() if step.moves}
    yield _integer("PLAYERS", shape.players)
    yield _integer("HAND_SIZE", shape.hand_size)
    yield _integer("TOP_OFFER", state.offer.high)
    yield _integer("POINT_COUNT", shape.all_points.value)
    yield Fact("OFFER", due[plan.bid.at], "str", "string")
    yield _integer("FORMAT", records.FORMAT)
    yield _integer("WITH_SAYINGS", records.WITH_ANNOUNCEMENTS)
    yield _words("KINDS", tuple(KINDS))
    yield from (_integer(f"AT_{plan.names[at].upper()}", place) for place, at in enumerate(plan.locations))
    yield _words("DUE", tuple(due.get(at, "") for at in plan.locations))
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
    yield Fact(
        "SAYINGS",
        sayings,
        "list[tuple[str, str, str, int, int]]",
        "[string, string, string, number, number][]",
    )
    # An ending is looked up by one more than its number, since an unfinished game's is -1.
    yield _words("ENDINGS", tuple(name for _, name in sorted(ENDINGS.items())))
    made = list(state.declaring)
    yield _words("DECLARATIONS", tuple(key.name for key in made))
    known = sorted(system.model.names["declaration"].items())
    places = {name: made.index(key) if key in made else -1 for name, key in known}
    yield _pairs("DECLARATION_PLACES", places, int)
    yield Fact("BID_READS_OTHER_HANDS", system.auction_reads_other_hands, "bool", "boolean")
    read = x.variables(plan.bid.guard)
    own = tuple(dealt in read or hand in read for dealt, hand in zip(state.dealt, state.hands, strict=True))
    yield Fact("BID_READS_HAND", own, "tuple[bool, ...]", "boolean[]")
    rules = [rule for group in system.model.versions.values() for rule in group]
    live = [rule for rule in rules if system.lowerer.rules.active(rule) is x.TRUE]
    yield _pairs("RULES", {rule.name: sentence(plan.reader, rule, plan.language) for rule in live}, str)


def about_requests(plan: Plan) -> Iterator[Fact]:
    keys = ((area, key) for area, some in _MESSAGES.items() for key in some.split())
    texts = {key: catalogue(area)[key][plan.language] for area, key in keys}
    yield _pairs("MESSAGES", texts, str)
    yield _words("VIEW_FIELDS", tuple(VIEW_FIELDS))
    yield Fact("FAILURES", list(plan.failures), "list[tuple[int, str, str]]", "[number, string, string][]")
    for ask in plan.queries:
        fields = plan.system.queries[ask].inputs
        inputs = [
            (one.variable.name, *one[1:6], *(one.bounds or (0, one.variable.high * bool(one.kind))))
            for one in fields
        ]
        yield Fact(f"{ask.upper()}_INPUTS", inputs, "list[_Input]", "Input[]")
