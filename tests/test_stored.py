"""Rule files, records and vectors of the first release mean what they meant. See released.py."""

import hashlib
import json
import re
import subprocess
import sys

import pytest

from helpers import run
from released import HOUSES, STORED, arguments_of, exchanges_of, plain, request_of, rules_of, stored

RECORDS = [(name, one) for name, house in HOUSES.items() for one in house["records"]]
VECTORS = [one for house in HOUSES.values() for one in house["vectors"]]


def test_rule_file_of_format_1():
    reply = rules_of("every_construct").answer({"ask": "game", "game": stored("record_1.json")})
    assert reply == {"outcome": "allies", "points": 6, "scores": [4, 4, -16, 4, 4]}


def test_record_of_format_1():
    flags = "--use yoromeki,joker_calls_suit,adjutant_betrayal --set jokers=1".split()
    status, out, _ = run("replay", "standard", *flags, STORED / "record_1.json")
    assert status == 0 and "+2, +2, -8, +2, +2" in out


@pytest.mark.parametrize("name", HOUSES)
def test_a_house_keeps_its_verdict_and_its_replies(name):
    house, report = HOUSES[name], rules_of(name).check().to_json()
    assert report["verdict"] == house["verdict"]
    assert {(one["kind"], one["question"]) for one in report["findings"]} == {*map(tuple, house["findings"])}
    if house["verdict"] == "proved":
        gained = report["proved"]["examples"] - house["examples"]
        assert gained == 0 or (gained > 0 and house["rules"] == "catalogue"), "only the catalogue grows"
    for request, reply in exchanges_of(name):
        assert plain(rules_of(name).answer(request)) == plain(reply), request


def test_the_command_answers_stored_vectors():
    requests, replies = zip(*exchanges_of("fields"), strict=True)
    lines = "".join(json.dumps(request, ensure_ascii=False) + "\n" for request in requests).encode()
    command = [sys.executable, "-m", "yoromeki", "answer", *arguments_of("fields")]
    done = subprocess.run(command, input=lines, capture_output=True, check=True, timeout=120)
    assert [plain(json.loads(line)) for line in done.stdout.splitlines()] == [*map(plain, replies)]


@pytest.mark.parametrize("name", dict(RECORDS))
def test_replay_keeps_its_exit_status(name, tmp_path):
    for record in HOUSES[name]["records"]:
        (tmp_path / "game.json").write_text(json.dumps(record["game"]), encoding="utf-8")
        assert run("replay", *arguments_of(name), tmp_path / "game.json").status == record["status"], record


def test_a_vector_keeps_its_id():
    fresh = rules_of("tiny").vectors()
    assert len(fresh) > 20
    for vector in (*VECTORS, *fresh):
        request = json.dumps(request_of(vector), sort_keys=True, separators=(",", ":"))
        assert vector["id"] == hashlib.sha256(request.encode()).hexdigest()[:16]


def test_every_stored_rule_file_is_a_house():
    files = {path.relative_to(STORED).as_posix() for path in STORED.rglob("*.yoro")}
    assert len(files) > 10 and files <= {house["rules"] for house in HOUSES.values()}


def test_the_records_hold_each_kind_of_move_legal_and_illegal():
    kinds = {"bid", "pass", "volunteer", "chosen", "call", "discard", "play", "declare"}
    legal = [move for _, one in RECORDS if one["status"] == 0 for move in one["game"]["moves"]]
    illegal = [one["game"]["moves"][-1] for _, one in RECORDS if "illegal" in one["expect"]]
    assert set().union(*legal) == kinds | {"seat", "trump", "named_suit"} and set().union(*illegal) >= kinds
    assert {type(move["declare"]) for move in legal if "declare" in move} == {str, list}
    outcomes = {one["expect"]["outcome"] for _, one in RECORDS if one["status"] == 0}
    assert outcomes == {"napoleon", "allies", "draw", "redeal", "unfinished"}


def test_the_requests_hold_each_ask_and_each_field():
    assert {one["ask"] for one in VECTORS} == {"winner", "legal", "game", "bid", "outcome", "score"}
    requests = [request for name in HOUSES for request, _ in exchanges_of(name)]
    fields = {re.sub(r"_in_of_\w+", "", re.sub(r"\d+", "N", key)) for one in requests for key in one}
    assert fields >= set(
        """trump trick cards named_suit table hand game bids move bid points napoleon adjutant seat leader
        called passes bids_made passed_N played discards kitty hand_N dealt_N points_taken_N discarded_points
        taker_N backward declared declared_in_trick uncounted_points count_tricks_N count_tricks_N_seat_N
        count_bids_N count_bids_N_seat_N hands""".split()
    )
