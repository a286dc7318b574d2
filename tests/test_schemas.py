"""Real output is valid under the published schemas, and spoilt output is not."""

import json
import os
from functools import cache
from pathlib import Path
from random import Random

import pytest
from jsonschema import Draft202012Validator

from adapters import adapter_for
from helpers import FOURTEEN, ROOT, run
from mutants import request_of
from referee import Referee, SimpleReferee
from yoromeki import api

SCHEMAS = {
    path.name.split(".")[0]: json.loads(path.read_bytes())
    for path in sorted((ROOT / "spec/schemas").glob("*.json"))
}


def errors(name, value):
    return [error.message for error in Draft202012Validator(SCHEMAS[name]).iter_errors(value)]


def reported(*arguments):
    return json.loads(run(arguments[0], "--json", *arguments[1:]).out)


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """Some real output of each format, made when it is first wanted."""
    folder = tmp_path_factory.mktemp("schemas")

    @cache
    def vectors():
        assert run("vectors", "standard", "--use", "joker_calls_suit,adjutant_betrayal", "--set", "jokers=1",
                   "-o", folder / "vectors.jsonl").status == 0  # fmt: skip
        lines = [json.loads(line) for line in (folder / "vectors.jsonl").read_bytes().splitlines()]
        return lines[::6] + api.load("simple").vectors()[::3]

    def replies():
        rules, tied = (
            api.load("as_told", ["yoromeki"]),
            {"trump": "C", "trick": 2, "cards": "SA HQ H2 H3 H4".split()},
        )
        asked = [{"id": 1, "ask": "winner", **tied}, {"ask": "winner"}, {"ask": "weather"}]
        return [*(one["expect"] for one in vectors()), *map(rules.answer, asked)]

    def conform():
        line = {"ask": "outcome", "bid": 0, "points": 10}
        said = [
            line | {"outcome": "allies"},
            line | {"outcome": 3},
            line | {"error": "oops"},
            line | {"skip": True},
        ]
        (folder / "said.jsonl").write_text("".join(json.dumps(one) + "\n" for one in said))
        return [
            reported("conform", "simple", "--recorded", folder / "said.jsonl"),
            reported("conform", "simple", "--", *adapter_for(folder, api.load("simple"), "winner")),
        ]

    def identify():
        programs = (api.load("standard", ["same_two"]), api.load("catalogue", ["doyomeki"]))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("yoromeki.conformance.cases.vector_parts", lambda system, language: [])
            return [
                reported("identify", "standard", "--", *adapter_for(folder, one, "winner"))
                for one in programs
            ]

    makers = {
        "vector": vectors,
        "request": lambda: [request_of(one) for one in vectors()],
        "reply": replies,
        "recording": lambda: [request_of(one) | one["expect"] for one in vectors()],
        "record": lambda: [
            referee.random_game(Random(seed))
            for referee in (Referee(FOURTEEN, 1), SimpleReferee())
            for seed in range(8)
        ],
        "check": lambda: [
            reported("check", "simple"),
            reported("check", "as_told", "--use", "yoromeki"),
            reported("check", "standard", "--timeout", "0.001"),
        ],
        "diff": lambda: [
            reported("diff", "simple", "simple"),
            reported("diff", "standard", "standard", "--use-b", "same_two"),
            reported("diff", "standard", "standard", "--set-b", "jokers=1"),
        ],
        "conform": conform,
        "identify": identify,
    }
    return cache(lambda name: makers[name]())


@pytest.mark.parametrize("name", SCHEMAS)
def test_real_output_is_valid(output, name):
    Draft202012Validator.check_schema(SCHEMAS[name])
    assert output(name) and [message for one in output(name) for message in errors(name, one)] == []


GONE = object()
SPOILT = {
    "record": [{"hands": GONE}, {"format": 3}, {"kitty": ["S1"]}, {"moves": [{"seat": 0, "bid": 13}]},
               {"moves": [{"seat": 0, "say": "amend"}]}, {"moves": [{"say": "amend", "value": {"bid": 13}}]},
               {"moves": [{"seat": 0, "pass": True, "play": "SA"}]}],
    "request": [{"ask": "weather"}, {"cards": GONE}, {"cards": ["SA", "SA"]}, {"trick": 0}, {"trump": "♥"}],
    "reply": [{"winner": GONE}, {"winner": "SA"}, {"outcome": "won"}, {"scores": [0.5]}],
    "recording": [{"winner": GONE}, {"winner": GONE, "allowed": True}, {"trump": GONE}],
    "vector": [{"id": 1}, {"why": ""}, {"rules": GONE}, {"expect": {"legal": []}},
               {"expect": {"skip": True}}],
    "check": [{"verdict": "fine"}, {"verdict": "findings"}, {"proved": GONE},
              {"warnings": [{"kind": "dead_rule"}]}],
    "diff": [{"verdict": "different"}, {"a": GONE}, {"beyond": [{"question": "winner"}]}],
    "conform": [{"verdict": "passed"}, {"passed": -1}, {"failures": [{"kind": "wrong"}]},
                {"missing": ["weather"]}],
    "identify": [{"verdict": "maybe"}, {"set": {"jokers": "1"}}, {"unknown": GONE}],
}  # fmt: skip


@pytest.mark.parametrize("name", SCHEMAS)
def test_spoilt_output_is_not(output, name):
    for change in SPOILT[name]:
        spoilt = {field: value for field, value in (output(name)[0] | change).items() if value is not GONE}
        assert errors(name, spoilt), change


def test_the_schemas_agree_on_what_they_share():
    """Each file stands alone, so that a validator needs no other."""
    shared = {}
    for schema in SCHEMAS.values():
        for name, part in schema["$defs"].items():
            assert shared.setdefault(name, part) == part, name


@pytest.mark.skipif(not os.environ.get("YOROMEKI_PEERS"), reason="the recordings are not part of the project")
def test_recordings_of_public_programs_are_valid():
    paths = sorted(Path(os.environ["YOROMEKI_PEERS"]).glob("*.jsonl"))
    lines = [line for path in paths for line in path.read_bytes().splitlines()[::50]]
    assert lines and [message for line in lines for message in errors("recording", json.loads(line))] == []
