"""The file of vectors, and the two test files that `build` writes beside it."""

import json
import shutil
import subprocess
import sys

import pytest

from engines import compile_typescript
from helpers import require, rules_from, run
from yoromeki.files import is_ours
from yoromeki.generate.vectors import vector_lines

PYTHON_STUB, NODE_STUB = '    return {"skip": True}\n', "  return { skip: true };\n"
# The body of `answer`, and whether the run then passes. A right program may list legal cards in any order.
PYTHON = {
    "right": (
        'reply = __import__("engine").answer(request); reply.get("legal", []).reverse(); return reply',
        True,
    ),
    "wrong": ('return {"winner": 0} if request["ask"] == "winner" else {"skip": True}', False),
    "unfilled": (PYTHON_STUB.strip(), False),
}
NODE = {
    "right": (
        'const reply = (await import("./engine.js")).answer(request); reply.legal?.reverse(); return reply;',
        True,
    ),
    "wrong": ('return request.ask === "winner" ? { winner: 0 } : { skip: true };', False),
    "unfilled": (NODE_STUB.strip(), False),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    assert run("build", "simple", "-o", folder, lang="ja").status == 0
    return folder


def filled(built, folder, name, stub, body):
    shutil.copytree(built, folder, dirs_exist_ok=True)
    text = (folder / name).read_text(encoding="utf-8")
    assert text.count(stub) == 1
    (folder / name).write_text(text.replace(stub, f"    {body}\n"), encoding="utf-8")


def count(built):
    return len((built / "vectors.jsonl").read_bytes().splitlines())


@pytest.mark.parametrize("program", PYTHON)
def test_the_pytest_file(built, tmp_path, program):
    body, passes = PYTHON[program]
    filled(built, tmp_path, "test_vectors.py", PYTHON_STUB, body)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--maxfail=1",
        "--disable-plugin-autoload",
        "test_vectors.py",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == (0 if passes else 1), done.stdout[-2000:]
    shown = {
        "right": f"{count(built) + 1} passed",
        "wrong": '"ask": "winner"',
        "unfilled": "書き換えてください",
    }
    assert shown[program] in done.stdout


@pytest.mark.parametrize("program", NODE)
def test_the_node_file(built, tmp_path, program):
    require(shutil.which("node"), "Node")
    body, passes = NODE[program]
    filled(built, tmp_path, "vectors.test.mjs", NODE_STUB, body)
    if passes:
        compile_typescript(tmp_path, {"engine": (built / "engine.ts").read_text(encoding="utf-8")})
    command = ["node", "--test", "--test-reporter=tap", "vectors.test.mjs"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == (0 if passes else 1), done.stdout[-2000:]
    shown = {
        "right": f"# pass {count(built) + 1}",
        "wrong": '"ask":"winner"',
        "unfilled": "書き換えてください",
    }
    assert shown[program] in done.stdout


def test_a_rebuild_replaces_the_vectors_and_keeps_what_the_author_wrote(built, tmp_path):
    filled(built, tmp_path, "test_vectors.py", PYTHON_STUB, "return mine(request)")
    before = {
        name: (tmp_path / name).read_bytes()
        for name in ("test_vectors.py", "vectors.test.mjs", "vectors.jsonl")
    }
    assert is_ours(tmp_path / "vectors.jsonl")
    assert run("build", "simple", "-o", tmp_path).status == 0
    assert [name for name in before if (tmp_path / name).read_bytes() != before[name]] == ["vectors.jsonl"]


def test_every_line_is_one_vector_whatever_a_title_holds():
    title = "a\u2028b\x85c</script>{part}"
    text = f'ruleset "Odd" extends simple\nrule odd "{title}": ♥2 wins overrides speculation'
    vectors = rules_from(text).vectors("ja")
    lines = [json.loads(line) for line in vector_lines(vectors).splitlines()]
    assert [{field: line[field] for field in line if field != "note"} for line in lines] == vectors
    assert any("</script>{part}" in vector["why"] for vector in vectors)
