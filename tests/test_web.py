"""The workbench's server: what it refuses, which files it touches, and its jobs."""

import re
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from helpers import ROOT, run
from oversized import BELOW, HEADER
from yoromeki.api import workers
from yoromeki.api.page import Job, Page
from yoromeki.messages import catalogue
from yoromeki.workbench import jobs
from yoromeki.workbench.app import REQUEST_BYTES, create_app
from yoromeki.workbench.server import listening

HOUSE = 'ruleset "x" extends simple\n'
ADDRESS = "http://localhost"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def client_for(rules=None, seconds=60):
    return create_app(Page(rules, "en"), jobs.Jobs(seconds), 80).test_client()


def house(text=HOUSE):
    Path("house.yoro").write_text(text, encoding="utf-8")
    return client_for("house.yoro")


def post(client, route, **body):
    return client.post(f"/api/{route}", json=body).json


def save(client, text, read=None):
    return client.put("/api/file", json=(read or client.get("/api/file").json) | {"text": text}).json


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test"},
        {"Host": "localhost:81"},
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(headers):
    client = house()
    body = client.get("/api/file").json | {"text": "gone"}
    for path in ("/", "/static/main.js", "/api/file", "/preview"):
        assert client.get(path, headers=headers).status_code == 403
    assert client.put("/api/file", json=body, headers=headers).status_code == 403
    assert Path("house.yoro").read_text() == HOUSE
    assert "version" in client.put("/api/file", json=body, headers={"Origin": ADDRESS}).json


def test_malformed_and_oversized_requests_are_refused():
    client = house()
    assert client.post("/api/rules", json={"text": " " * REQUEST_BYTES}).status_code == 413
    assert client.post("/api/rules", data='{"text": ""}', content_type="text/plain").status_code == 415
    for data in ("{", "[]", '{"text": 1}', "[" * 100_000):
        assert client.post("/api/rules", data=data, content_type="application/json").status_code == 400
    for edit in (
        {},
        {"do": "switch"},
        {"do": "house", "house": "../x"},
        {"do": "set", "name": "a", "value": True},
    ):
        assert client.post("/api/rules", json={"text": HOUSE, "edit": edit}).status_code == 400
    for job in ({"kind": "other"}, {"kind": "compare", "house": "house.yoro"}):
        assert client.post("/api/job", json={"text": HOUSE} | job).status_code == 400
    assert "errors" in post(client, "judge", text=HOUSE, trick={"cards": [1], "trick": None})
    assert "errors" in save(client, "#" * 600_000) and Path("house.yoro").read_text() == HOUSE
    assert client.get("/static/../app.py").status_code == 404


def test_a_typed_extends_opens_no_other_file(tmp_path):
    Path("club.yoro").write_text('ruleset "Club" extends simple')
    client = house('ruleset "x" extends club\nrule broken')
    assert post(client, "rules", text='ruleset "y" extends club')["rules"]["parent"] == "Club"
    typed = ["secret", '"secret.yoro"', f'"{tmp_path}/secret.yoro"', f'"../{tmp_path.name}/secret"']
    texts = [f'ruleset "x" extends {name}' for name in typed]
    replies = [post(client, "rules", text=text) for text in texts]
    Path("secret.yoro").write_text('ruleset "hunter2" extends simple')
    for text, reply in zip(texts, replies, strict=True):
        save(client, text)
        assert post(client, "rules", text=text) == reply, "not even whether it exists"
        assert "`extends` can name only" in reply["errors"][0]["message"] and "rules" not in reply
    assert (
        "`extends` can name only" in post(client, "job", kind="check", text=texts[0])["errors"][0]["message"]
    )


def test_a_file_that_hides_a_shipped_house_is_not_passed_over():
    client = house()
    Path("standard.yoro").write_text("hunter2")
    (error,) = post(client, "rules", text='ruleset "x" extends standard')["errors"]
    assert "standard.yoro" in error["message"] and "hunter2" not in str(error)


def test_without_a_file_the_work_gets_a_home_of_its_own():
    Path("my_house.yoro").write_text("a stranger's")
    client = client_for()
    file = client.get("/api/file").json
    assert file["name"] == "my_house_2.yoro" and not Path(file["name"]).exists()
    save(client, file["text"] + "use yoromeki\n")
    assert client_for().get("/api/file").json["text"].endswith("use yoromeki\n")
    assert Path("my_house.yoro").read_text() == "a stranger's"
    shipped = client_for("as_told").get("/api/file").json
    assert shipped["name"] == "my_as_told.yoro" and shipped["text"].endswith("extends as_told\n")


def test_the_home_is_found_again_after_its_first_line_is_typed_over():
    save(client_for(), HOUSE)
    assert (client_for().get("/api/file").json["text"], Path("my_house.yoro").read_text()) == (HOUSE, HOUSE)
    Path("my_house.yoro").write_text("a stranger's")
    file = client_for().get("/api/file").json
    assert (file["name"], file["nearby"]) == ("my_house_2.yoro", ["my_house.yoro"])


def test_a_file_that_has_gone_does_not_become_the_starter():
    client = house()
    Path("house.yoro").rename("house.yoro.txt")
    file = client.get("/api/file").json
    assert (file["text"], file["missing"], file["nearby"]) == (HOUSE, True, ["house.yoro.txt"])
    result = run("web", "--no-browser", "house.yoro")
    assert result.status == 2 and "there is `house.yoro.txt`" in result.err


def test_a_house_in_the_browser_extends_only_its_like():
    Path("club.yoro").write_text('ruleset "On the disk" extends simple')
    client, text = house('ruleset "x" extends club'), 'ruleset "y" extends club'
    assert "neither a shipped" in post(client, "rules", text=text, kept={})["errors"][0]["message"]
    kept = {"Club.yoro": 'ruleset "Kept" extends simple'}
    assert post(client, "rules", text=text, kept=kept)["rules"]["parent"] == "Kept"
    assert post(client, "rules", text=text, kept={"club.yoro": text})["errors"]


def test_switches_on_the_command_line_are_written_into_the_file():
    Page("standard", "en").switch(["よろめき"], {"jokers": 2})
    assert Path("my_standard.yoro").read_text().endswith("set jokers = 2\nuse yoromeki\n")


def test_a_save_needs_the_version_that_is_on_disk():
    client = house()
    read = client.get("/api/file").json
    assert save(client, "mine", read | {"path": "another.yoro"}) == {"changed": True}
    Path("house.yoro").write_text("theirs")
    assert save(client, "mine", read) == {"changed": True}
    assert Path("house.yoro").read_text() == "theirs"


def test_a_switch_says_what_else_it_changed():
    text = (
        'ruleset "x" extends standard\nexample "x": use joker_second trump S, trick 2: JK H2 H3 H4 H5 -> JK'
    )
    reply = post(
        house(), "rules", text=text, edit={"do": "switch", "name": "joker_second_on_lead", "on": True}
    )
    assert (
        reply["notices"][0] == "'Number of jokers' is now 1."
        and "Put aside until it fits again: 'x'" in reply["notices"]
    )
    entries = {one["name"]: one for group in reply["rules"]["groups"] for one in group["entries"]}
    assert entries["joker_second_on_lead"]["on"] and not reply["errors"]
    assert entries["joker_second"]["notes"] == [
        "Needs 'Number of jokers' at 1 or more",
        "Cannot be played with 'Strong joker when led'",
    ]


@pytest.fixture
def endless_jobs(monkeypatch):
    """Each job leaves a file named after its text, and then never ends."""
    script = "job = pickle.load(sys.stdin.buffer).func.__self__; open(job.text, 'w'); time.sleep(600)"
    monkeypatch.setattr(workers, "_START", f"import pickle, sys, time; {script}")


def test_a_newer_edit_cancels_the_older_proof(endless_jobs):
    app = house().application
    with ThreadPoolExecutor() as pool:

        def started(text):
            proof = pool.submit(post, app.test_client(), "job", kind="check", text=text)
            while not Path(text).exists() and not proof.done():
                time.sleep(0.02)
            return proof

        first, second = started("first"), started("second")
        assert first.result(30) == {"cancelled": True} and not second.done()
        post(app.test_client(), "rules", text="third")
        assert second.result(30) == {"cancelled": True}


def test_a_job_that_overruns_is_stopped(endless_jobs, monkeypatch):
    monkeypatch.setattr(jobs, "_SECONDS_TO_SPARE", 0.2)
    (error,) = post(client_for(seconds=0), "job", kind="check", text="text")["errors"]
    assert "too long" in error["message"]


@pytest.mark.parametrize("fault", [(sys, "executable", "no such python"), (workers, "_START", "exit(1)")])
def test_a_job_gives_the_same_without_its_worker(fault, monkeypatch):
    job = {"kind": "check", "text": 'ruleset "x" extends simple_as_told'}
    usual = post(house(), "job", **job)
    monkeypatch.setattr(*fault)
    assert post(house(), "job", **job) == usual and usual["count"] == 2


def test_a_fault_in_a_job_is_named(monkeypatch):
    monkeypatch.setattr(workers, "_START", "exit(1)")
    monkeypatch.setattr(Job, "run", lambda job, seconds: int("seven"))
    (error,) = post(house(), "job", kind="check", text=HOUSE)["errors"]
    assert "ValueError: invalid literal" in error["message"]


def test_deep_rules_are_shown_judged_and_proved():
    client, text = house(), HEADER + BELOW["long chain"]
    trick = {"trump": "H", "trick": 3, "cards": ["D5", "HJ", "DQ", "D9", "D3"]}
    assert post(client, "rules", text=text)["errors"] == []
    assert post(client, "judge", text=text, trick=trick)["winner"] == 1
    assert post(client, "job", kind="check", text=text)["verdict"] == "proved"


def test_a_proof_has_the_time_limit():
    assert post(client_for(seconds=0), "job", kind="check", text=HOUSE)["verdict"] == "undecided"


def test_only_proved_rules_are_built():
    client = house()
    assert "once the rules are proved" in str(
        post(client, "job", kind="python", text=HOUSE + "drop any_card")
    )
    for kind, name, part in (
        ("python", "engine.py", "def answer("),
        ("typescript", "engine.ts", "function answer("),
        ("vectors", "vectors.jsonl", '"expect"'),
        ("sheet", "sheet.en.html", "<html"),
    ):
        built = post(client, "job", kind=kind, text=HOUSE)
        assert built["name"] == name and part in built["text"]


def test_it_listens_on_the_loopback_address_only():
    with listening(Page(None, "en"), 0, 1) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"


def test_bad_arguments_are_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run("web", "--no-browser", "--port", taken.getsockname()[1])
    assert busy.status == 2 and "cannot listen on port" in busy.err
    for arguments in (["--port", "70000"], ["--port", "x"], ["standrad"], ["nowhere/house.yoro"], ["."]):
        assert run("web", "--no-browser", *arguments).status == 2


def test_the_page_has_every_text_that_it_asks_for():
    files = (ROOT / "checker/yoromeki/workbench/static").iterdir()
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    keys = re.findall(r'(?:say\(|waiting\(|data-(?:text|label|placeholder)=)"(\w+)"', source)
    assert len(keys) > 50 and set(keys) <= {*catalogue("web"), *catalogue("interview")}
