"""Whatever is typed, the outcome is a result or a clear error. YOROMEKI_FUZZ=20 tries 20 times as much."""

import json
import os
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ROOT, rules_from, run
from yoromeki import api
from yoromeki.diagnostics import InputError, Source
from yoromeki.files import decode
from yoromeki.messages import LANGUAGES
from yoromeki.model import vocabulary
from yoromeki.model.vocabulary import Type
from yoromeki.report.narration import narration
from yoromeki.report.page import render
from yoromeki.runtime.examples import run_examples
from yoromeki.runtime.vetting import vet_arithmetic
from yoromeki.syntax.grammar import keywords
from yoromeki.syntax.parser import parse

STORED = ROOT / "tests" / "stored"
EVERY_CONSTRUCT = (STORED / "format_1.yoro").read_text(encoding="utf-8")
PIECES = re.findall(r'"[^"]*"|[\w♠♥♦♣]+|[-<>=]+|\n|\S', re.sub("#.*", "", EVERY_CONSTRUCT))
RECORD = json.loads((STORED / "record_1.json").read_text(encoding="utf-8"))
HOUSE = api.load("catalogue", ["joker_calls_suit", "adjutant_betrayal", "adjutant_go"], {"jokers": 1})


def fuzz(*strategies, tries, results):
    """Makes a test of a trial, which says whether its input got a result.

    `results` bounds the share that do, since a product that refuses everything never crashes.
    """

    def test_of(trial):
        def test():
            outcomes = []

            @settings(max_examples=tries * int(os.environ.get("YOROMEKI_FUZZ", 1)))
            @given(st.tuples(*strategies))
            def attempt(inputs):
                try:
                    outcomes.append(trial(*inputs))
                except InputError as error:
                    assert error.problems and all(error.say(language) for language in LANGUAGES)
                    outcomes.append(False)

            attempt()
            assert results[0] <= sum(outcomes) / len(outcomes) <= results[1]

        return test

    return test_of


CHANCE = st.randoms(use_true_random=True)


def use_fully(text):
    rules = rules_from(text)
    vet_arithmetic(rules.loaded, rules.choice)
    run_examples(rules.loaded)
    replies = [rules.answer(request) for request in REQUESTS]
    assert all(replies)
    return any("error" not in reply for reply in replies)


def after(start):
    return st.text(max_size=60).map(lambda text: f"{start}{text}".encode())


@fuzz(st.binary(max_size=60) | after('ruleset "T" ') | after('ruleset "T" #'), tries=200, results=(0.1, 0.6))
def test_any_bytes(data):
    json.dumps(HOUSE.adapter().answer_line(data))
    return parse(Source("file", decode(data, "file"))).header.prose.title == "T"


WORDS = sorted({*PIECES, *keywords(), *vocabulary.VALUES, *vocabulary.QUESTIONS, "0", "99", '"', "「"})


@fuzz(CHANCE, st.integers(0, 3), tries=130, results=(0.08, 0.5))
def test_a_rule_file_with_slips(chance, slips):
    pieces = list(PIECES)
    # Another card or number in the place of one, which unlike the other slips seldom stops the parser.
    kind = chance.choice([r"[♠♥♦♣]\w+", r"\d+"])
    alike = [place for place, piece in enumerate(pieces) if re.fullmatch(kind, piece)]
    pieces[chance.choice(alike)] = pieces[chance.choice(alike)]
    for _ in range(slips):
        place = chance.randrange(len(pieces))
        pieces[place : place + chance.choice([0, 1, 1, 1])] = chance.sample(WORDS, chance.choice([0, 1, 1]))
    return use_fully(" ".join(pieces))


FORMS = {
    Type.TRUTH: "not {truth}; {truth} and {truth}; {truth} or {truth}; {cards} in {cards}; true; "
    "all {cards} in {cards}; {number} < {number}; {suit} == {suit}; {player} != {player}; {side} == {side}; "
    "speculation applies; follow_suit applies; any(players where {truth}); every(tricks where {truth})",
    Type.NUMBER: "0; 3; -{number}; {number} + {number}; {number} * {number}; {number} / 3; "
    "{number} % {number}; count(bids where {truth}); sum({number} for players); minimum_bid",
    Type.CARDS: "♥Q; joker; none; {suit}; {cards} + {cards}; {cards} - {cards}; {cards} otherwise {cards}",
    Type.SUIT: "♠; none",
    Type.PLAYER: "none",
    Type.SCORE: "none; {number}",
}
NAMED = {"setting": "jokers", "option": "triumph", "declaration": "adjutant_betrayal"}


def forms_of(kind):
    yield from FORMS[kind].split("; ") if kind in FORMS else ()
    yield from (name for name, (its_kind, _) in vocabulary.CONSTANTS.items() if its_kind is kind)
    yield from (name for name, one in (vocabulary.VALUES | vocabulary.QUESTIONS).items() if one.type is kind)
    for name, function in vocabulary.FUNCTIONS.items():
        if function.type is kind:
            yield f"{name}({', '.join(NAMED.get(one, f'{{{one}}}') for one in function.parameters)})"
    yield from (f"{{{kind}}} {tail}" for tail in ("of {player}", "without speculation"))
    yield f"if {{truth}} then {{{kind}}} else {{{kind}}}"


def filled(template, chance, depth=3):
    """Each `{type}` becomes a random expression of that type."""

    def expression(found):
        forms = [form for form in forms_of(Type(found[1])) if depth or "{" not in form]
        return f"({filled(chance.choice(forms), chance, depth - 1)})"

    return re.sub(r"\{(\w+)\}", expression, template)


STATEMENTS = [
    *(f"rule r: {name} is {{{one.type}}}" for name, one in vocabulary.QUESTIONS.items() if one.type),
    *(f"rule r: {claim} when {{truth}}" for claim in ("{cards} wins", "{cards} cannot win", "may bid")),
    *(f"rule r: {claim} when {{truth}}" for claim in ("must pass", "must declare", "suspends any_card")),
    *(f"rule r: must {verb} {{cards}} if possible" for verb in ("play", "not call", "discard")),
    *(
        f"replace let {name} = {{{kind}}}"
        for name, kind in vocabulary.GAME_VALUES.items()
        if name != "phases"
    ),
    "always p: {truth}",
    "let v = {number} + 1",
    *(f'example "e": {position} -> {{truth}}' for position in ("bid 13", "trick 2: ♥2 ♥3 ♥4 ♥5 ♥6")),
    *(
        f'example "e": {position} -> {{truth}}'
        for position in ("hand ♥2, card ♥2", "points 3, napoleon none")
    ),
]


@fuzz(CHANCE, st.sampled_from(STATEMENTS), tries=120, results=(0.25, 0.7))
def test_well_typed_statements(chance, statement):
    return use_fully(f'ruleset "T" extends standard use adjutant_betrayal {filled(statement, chance)}')


REQUESTS = [
    {"ask": "winner", "trump": "H", "trick": 2, "cards": ["C2", "HJ", "DQ", "D9", "D3"], "named_suit": "S"},
    {"ask": "legal", "trump": "H", "trick": 2, "table": ["D5"], "hand": ["D2", "SA"], "called": "SA"}
    | {"declared_in_trick": [{"seat": 0, "declare": "adjutant_go"}]},
    {"ask": "bid", "bids": RECORD["moves"][:4], "hand": RECORD["hands"][4], "move": RECORD["moves"][4]},
    {"ask": "outcome", "bid": 13, "points": 14},
    {"ask": "score", "bid": 13, "points": 14, "napoleon": 0, "adjutant": 2},
    {"ask": "game", "game": RECORD},
]
SCALARS = [
    None,
    True,
    False,
    -1,
    0,
    1,
    4,
    5,
    21,
    10**30,
    0.5,
    "",
    "SA",
    "JK",
    "JK3",
    "NT",
    "H",
    "adjutant_go",
]
FIELDS = "seat bid trump pass volunteer chosen call discard play declare named_suit hands".split()
VALUES = st.recursive(
    st.sampled_from(SCALARS) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
    max_leaves=4,
)


def spoiled(data, chance, value):
    """With one part, at any depth, replaced, removed or added."""
    if not data or not isinstance(data, list | dict) or chance.random() < 0.05:
        return value
    copy = data.copy()
    place = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if chance.random() < 0.1:
        del copy[place]
    elif chance.random() < 0.1 and isinstance(data, dict):
        copy[chance.choice(FIELDS)] = value
    else:
        copy[place] = spoiled(data[place], chance, value)
    return copy


@fuzz(CHANCE, st.sampled_from(REQUESTS), VALUES, tries=300, results=(0.1, 0.6))
def test_spoiled_requests(chance, request, value):
    reply = HOUSE.adapter("ja").answer_line(json.dumps(spoiled(request, chance, value)).encode())
    assert reply
    return not reply.keys() & {"error", "skip"}


@fuzz(CHANCE, VALUES, tries=150, results=(0.05, 0.6))
def test_spoiled_records(chance, value):
    record = RECORD | {"moves": spoiled(RECORD["moves"], chance, value)}
    game = HOUSE.adapter().replayed({"game": chance.choice([record, spoiled(RECORD, chance, value)])})
    assert render(narration(game), chance.choice(LANGUAGES))
    return True


ARGUMENTS = "--trump --trick --hand --given --use --set -- H 3 H5 SA JK HQ HJ H3 , x=[ jokers=1 ♥ -1".split()


ANY_ARGUMENTS = st.lists(st.sampled_from(ARGUMENTS) | st.text(max_size=4), max_size=8)
WHOLE_TRICK = st.permutations("H5 SA HQ HJ H3".split()).map(lambda cards: ["--trump", "H", *cards])


@fuzz(
    ANY_ARGUMENTS | WHOLE_TRICK,
    st.lists(st.sampled_from(ARGUMENTS), max_size=1),
    tries=200,
    results=(0.05, 0.6),
)
def test_any_arguments_to_judge(arguments, more):
    status, out, err = run("judge", "standard", *arguments, *more)
    assert (status, bool(out), bool(err)) in ((0, True, False), (2, False, True))
    return status == 0
