"""Past a limit, every command refuses and names it. Below, rules stay small. bench/limits.py times both."""

import json

import pytest

from helpers import ROOT, rules_from, run
from oversized import BELOW, HEADER, PAST, chain, lines, write
from yoromeki import api, limits
from yoromeki.engines import engine_source
from yoromeki.ir import expr as x

LIMITS = [one for one in vars(limits).values() if isinstance(one, limits.Limit)]
TRICK = {"ask": "winner", "trump": "H", "trick": 3, "cards": ["D5", "HJ", "DQ", "D9", "D3"]}


def test_each_limit_is_tried_and_stated():
    assert {limit for limit, _ in PAST.values()} == set(LIMITS)
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    assert [limit.name for limit in LIMITS if f"| {limit.most:,} |" not in page] == []


@pytest.mark.parametrize("name", PAST)
def test_refusal_names_the_limit(name, tmp_path):
    limit, files = PAST[name]
    status, out, err = run("check", write(files, tmp_path))
    assert (status, out, err.partition("\n")[0]) == (2, "", str(limit.refusal()))


@pytest.mark.parametrize("command", ["judge H2", "list", "replay game.json", "answer", "engine -o engine.py"])
def test_every_command_refuses_what_only_lowering_shows(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    limit, files = PAST["deck"]
    (tmp_path / "game.json").write_text("{}")
    name, *rest = command.split()
    status, _, err = run(name, write(files, tmp_path), *rest)
    assert (status, err.partition("\n")[0]) == (2, str(limit.refusal()))


@pytest.mark.parametrize("name", BELOW)
def test_large_rules_are_played(name, tmp_path):
    rules = api.load(write(BELOW[name], tmp_path))
    with limits.deep():
        assert rules.system.transitions
    assert rules.answer({"ask": "outcome", "bid": 13, "points": 13}) == {"outcome": "napoleon"}


def test_a_larger_catalogue_takes_no_room_from_a_file_that_extends_it():
    """These filled the limits of the first release."""
    rules, options = lines("rule r{n}: ♦Q wins", 1_000 - 143), lines("option o{n} {{}}", 300 - 74)
    settings = lines("setting n{n}: 0 to 1, default 0", 100 - 3)
    counts = lines("let v{n} = count(tricks where bid == {n})", 50)
    declarations = lines("declaration word{n}", 12 - 3)
    full = rules_from(f'ruleset "Full" extends catalogue {rules}{options}{settings}{counts}{declarations}')
    assert full.answer({"ask": "outcome", "bid": 13, "points": 13}) == {"outcome": "napoleon"}


def test_a_command_has_room_for_deep_rules(tmp_path):
    status, out, _ = run(
        "judge", write(BELOW["long chain"], tmp_path), "--trump", "H", "--trick", 3, *TRICK["cards"]
    )
    assert status == 0 and "♥J wins" in out


def test_a_doubling_chain_stays_linear_in_every_back_end():
    def sizes(length):
        rules = rules_from(HEADER + chain("max(v{last}, 6 - v{last})", length))
        assert rules.answer(TRICK) == {"winner": 2}
        system = sum(1 for _ in x.walk(rules.system.queries["winner"].outputs))
        proof = sum(map(len, rules.check().smt_files().values()))
        return [
            system,
            proof,
            *(len(engine_source(rules.system, target, "en")) for target in ("python", "typescript")),
        ]

    assert all(long < 3 * short for short, long in zip(sizes(30), sizes(60), strict=True))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("[" * 200_000, limits.NESTING),
        ('{"id": ' * 101 + "1" + "}" * 101, limits.NESTING),
        ("1" * 5_000, limits.INTEGER),
        (json.dumps(["SA"] * limits.FILE_BYTES.most), limits.FILE_BYTES),
    ],
    ids=["lists", "objects", "number", "size"],
)
def test_records_and_requests_have_limits(text, limit, tmp_path):
    (tmp_path / "game.json").write_text(text)
    assert run("replay", "standard", tmp_path / "game.json") == (2, "", f"{limit.refusal()}\n")
    assert api.load("standard").adapter().answer_line(text.encode())["error"] in str(limit.refusal())
