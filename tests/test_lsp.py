"""The language server, driven by a real client, and what it says of a text."""

import asyncio
import json
import re
import sys

import pytest
import pytest_lsp
from lsprotocol import types

from helpers import ROOT, run
from yoromeki.api import editor
from yoromeki.syntax.grammar import keywords

HEADER = 'ruleset "T" extends standard\n'
CLUB = (ROOT / "tests" / "findings" / "conflict.yoro").read_text(encoding="utf-8")
# The server, with a check that never ends on a text that says so.
STALLING = """
import sys
from yoromeki import cli
from yoromeki.api.workers import Workers
import time
submit = Workers.submit
Workers.submit = lambda self, work, buffer, *rest: (
    submit(self, time.sleep, 600) if "# for ever" in buffer.text else submit(self, work, buffer, *rest)
)
cli.main()
"""


class Session:
    def __init__(self, client, folder):
        self.client, self.folder, self.texts, self.version = client, folder, {}, 0

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, name, text):
        self.version += 1
        uri = self.uri(name)
        self.client.diagnostics.pop(uri, None)
        if name in self.texts:
            whole = [types.TextDocumentContentChangeWholeDocument(text)]
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, whole))
        else:
            item = types.TextDocumentItem(uri, "yoromeki", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    async def marks(self, name, wanted=bool):
        async with asyncio.timeout(60):
            while (marks := self.client.diagnostics.get(self.uri(name))) is None or not wanted(marks):
                await asyncio.sleep(0.02)
        return marks

    def at(self, name, word):
        """Its last occurrence, in UTF-16."""
        lines = self.texts[name][: self.texts[name].rindex(word)].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return types.TextDocumentIdentifier(self.uri(name)), position


async def a_whole_session(folder):
    command = [sys.executable, "-c", STALLING, "lsp", "--stdio"]
    client = await pytest_lsp.ClientServerConfig(command).start()
    try:
        capabilities = pytest_lsp.client_capabilities("visual-studio-code")
        capabilities.workspace.did_change_watched_files.dynamic_registration = False
        await client.initialize_session(types.InitializeParams(capabilities, locale="ja"))
        for step in (a_finding_and_its_fix, errors_at_their_place, an_unsaved_parent, a_check_without_end):
            await step(Session(client, folder / step.__name__))
    finally:
        await asyncio.wait_for(client.shutdown_session(), 30)
        await client.stop()
    assert client._server.returncode == 0


async def a_finding_and_its_fix(session):
    client, name = session.client, "うちの 卓.yoro"
    session.type(name, CLUB.replace("\n", "\r\n"))
    mark, *_ = await session.marks(name)
    assert (mark.code, mark.range.start) == ("conflict", types.Position(5, 5)) and "どよめき" in mark.message
    assert any("/spec/" in one.location.uri for one in mark.related_information)
    document, context = types.TextDocumentIdentifier(session.uri(name)), types.CodeActionContext([mark])
    fix, *_ = await client.text_document_code_action_async(
        types.CodeActionParams(document, mark.range, context)
    )
    (edit,) = fix.edit.changes[document.uri]
    assert edit.range.start == types.Position(8, len(CLUB.split("\n")[8]))
    assert edit.new_text == "\n  yields to joker_second" and "加える" in fix.title

    hover = await client.text_document_hover_async(types.HoverParams(*session.at(name, "doyomeki")))
    assert "実際のはたらき: " in hover.contents.value
    found = await client.text_document_definition_async(
        types.DefinitionParams(*session.at(name, "trump_jack"))
    )
    assert found.uri == (ROOT / "spec" / "as_told.yoro").resolve().as_uri()
    lines = (ROOT / "spec" / "as_told.yoro").read_text(encoding="utf-8").split("\n")
    assert lines[found.range.start.line].startswith("rule trump_jack")


async def errors_at_their_place(session):
    session.type("a.yoro", HEADER + 'rule a "𠮷🃏\u2028よろ": ♦Q wins when 謎 in trick\nuse yoro')
    marks = await session.marks("a.yoro")
    assert [one.range.start for one in marks] == [session.at("a.yoro", word)[1] for word in ("謎", "yoro")]
    document, start = session.at("a.yoro", "yoro")
    asked = types.CompletionParams(document, types.Position(2, 8))
    items = {one.label: one for one in await session.client.text_document_completion_async(asked)}
    assert items["yoromeki"].text_edit.range == types.Range(start, asked.position)


async def an_unsaved_parent(session):
    session.folder.mkdir()
    (session.folder / "club.yoro").write_text(HEADER, encoding="utf-8")
    session.type("child.yoro", 'ruleset "C" extends club\nuse ours\n')
    assert "`ours`" in (await session.marks("child.yoro"))[0].message
    session.type("club.yoro", HEADER + "option")
    session.type("club.yoro", HEADER + "option ours { drop nothing }")
    (mark,) = await session.marks("child.yoro", lambda marks: marks and "`nothing`" in marks[0].message)
    assert mark.range.start == session.at("child.yoro", "club")[1]
    assert mark.related_information[0].location.uri == session.uri("club.yoro")
    document = types.TextDocumentIdentifier(session.uri("club.yoro"))
    session.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    await session.marks("club.yoro", lambda marks: not marks)
    await session.marks("child.yoro", lambda marks: marks and "`ours`" in marks[0].message)
    (session.folder / "club.yoro").write_text(HEADER + "option ours { drop nobody }", encoding="utf-8")
    saved = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(session.uri("child.yoro")))
    session.client.text_document_did_save(saved)
    await session.marks("child.yoro", lambda marks: marks and "`nobody`" in marks[0].message)


async def a_check_without_end(session):
    session.client.progress_reports.clear()
    session.type("a.yoro", CLUB + "# for ever")
    async with asyncio.timeout(60):
        while not any(session.client.progress_reports.values()):
            await asyncio.sleep(0.02)
        assert await session.client.text_document_hover_async(
            types.HoverParams(*session.at("a.yoro", "wins"))
        )
    session.type("a.yoro", HEADER + "use nothing")
    assert (await session.marks("a.yoro"))[0].code == "error"
    session.type("a.yoro", HEADER + "let a = 1 / 0")  # which only the check's process finds
    assert (await session.marks("a.yoro"))[0].range.start.line == 1


def test_a_real_client(tmp_path):
    asyncio.run(a_whole_session(tmp_path))


def test_without_pygls_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    status, out, err = run("lsp")
    assert (status, out) == (2, "") and 'pip install ".[lsp]"' in err


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (
            "```\n{}option o {{ rule r: sevens wins # all\n overrides speculation }} use o\n```",
            "first(sevens) wins #",
        ),
        ("~~~\n{}drop all_pass_redeal\n~~~\n", "\n\nruling all_pass_otherwise: all_pass is redeal\n~~~\n"),
    ],
)
def test_a_fix_ends_its_finding(text, written):
    text = text.format(HEADER)
    (remark,) = (one for one in editor.checked(editor.Buffer(text, None, {}), "en", 60) if one.is_error)
    _, place, line = remark.fixes[0]
    fixed = text[: place.start] + line + text[place.end :]
    assert written in fixed
    assert remark.kind not in {one.kind for one in editor.checked(editor.Buffer(fixed, None, {}), "en", 60)}


def at_the_bar(text):
    text = text if text.startswith("ruleset") else HEADER + text
    return editor.Buffer(text.replace("|", ""), None, {}), text.index("|")


@pytest.mark.parametrize(
    ("text", "offered", "left_out"),
    [
        ('ruleset "T" extends |', "catalogue", "rule"),
        ("use same_two, |", "yoromeki よろめき", "trump_jack when"),
        ("set jokers = 1, |\nrule a: SA wins", "jokers", "yoromeki"),
        ("rule a: DQ wins\nrule b: DK wins yields to a, |", "a follow_suit", "trick"),
        ("let mine = DQ\nrule b: DK wins when mi|", "mine trick count not", "use overrides"),
        ("rule b: DK wins when using(|", "plain_ends", "follow_suit"),
        ("option o {\n  rule b: must not |\n}\nlet a = 1", "play discard", "trick"),
        ("rule b: DK wins\nov|", "overrides rule use", "trick"),
        ('rule b: en "the |', "", "rule trick"),
        ("# the |", "", "rule"),
    ],
)
def test_completion_offers_what_fits(text, offered, left_out):
    found = {one.text for one in editor.completions(*at_the_bar(text), "en")[1]}
    assert found >= set(offered.split()) and not found & set(left_out.split())


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("use yoro|meki", "option yoromeki"),
        ("use よろめき|", "option yoromeki"),
        ("rule a: DQ wins when trump_j|ack in trick", "let trump_jack"),
        ("ruling a: trump_j|ack overrides yoromeki", "rule trump_jack"),
        ("replace let st|ake = 2", "let stake"),
        ("let = \nreplace let stake = 2\nlet a = st|ake", "replace let stake = 2"),
        ('ruleset "T" extends st|andard', "ruleset"),
    ],
)
def test_a_name_leads_to_its_definition(text, line):
    place = editor.definition(*at_the_bar(text))
    assert place.text[place.text.rfind("\n", 0, place.start) + 1 :].lstrip().startswith(line)


def test_hover_reads_a_rule_from_its_claim_and_not_from_its_sentence():
    text = 'option o {\n  rule a: en "A lie."\n    DQ wi|ns when SA in trick\n}'
    heading, sentence, reading, off, _ = editor.hover(*at_the_bar(text), "en")[1]
    assert "rule a" in heading and sentence == "A lie." and "♦Q" in reading and "option o" in off


def test_the_textmate_grammar_has_just_the_reserved_words():
    patterns = json.loads((ROOT / "grammar" / "yoromeki.tmLanguage.json").read_bytes())["patterns"]
    lists = (re.search(r"\(([a-z|]+)\)", one.get("match", "")) for one in patterns if "name" in one)
    assert sorted(word for found in lists if found for word in found[1].split("|")) == sorted(keywords())
