"""The file of vectors, and the two test files that `build` writes beside it."""

import json
import shutil
import subprocess
import sys

import pytest

from engines import compile_typescript
from helpers import require, rules_from, run
from yoromeki.files import is_ours
from yoromeki.vectors import vector_lines

PYTHON_STUB, NODE_STUB = '    return {"skip": True}\n', "  return { skip: true };\n"
# The body of `answer`. A right program may list the legal cards in any order.
PYTHON = {
    "right": 'got = __import__("engine").answer(request); got.get("legal", []).reverse(); return got',
    "wrong": 'return {"winner": 0} if request["ask"] == "winner" else {"skip": True}',
    "unfilled": PYTHON_STUB.strip(),
}
NODE = {
    "right": 'const got = (await import("./engine.js")).answer(request); got.legal?.reverse(); return got;',
    "wrong": 'return request.ask === "winner" ? { winner: 0 } : { skip: true };',
    "unfilled": NODE_STUB.strip(),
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


def check_run(folder, command, program, all_passed):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    tests = sum(len(one.read_bytes().splitlines()) for one in folder.glob("*vectors.jsonl")) + 1
    shown = {"right": all_passed.format(tests), "wrong": '"ask":"winner"', "unfilled": "書き換えてください"}
    assert done.returncode == (program != "right"), done.stdout[-2000:]
    assert shown[program] in done.stdout.replace('": "', '":"')


@pytest.mark.parametrize("program", PYTHON)
def test_the_pytest_file(built, tmp_path, program):
    filled(built, tmp_path, "test_vectors.py", PYTHON_STUB, PYTHON[program])
    flags = ["-q", "--maxfail=1", "--disable-plugin-autoload"]
    check_run(tmp_path, [sys.executable, "-m", "pytest", *flags, "test_vectors.py"], program, "{} passed")


@pytest.mark.parametrize("program", NODE)
def test_the_node_file(built, tmp_path, program):
    require(shutil.which("node"), "Node")
    filled(built, tmp_path, "vectors.test.mjs", NODE_STUB, NODE[program])
    if program == "right":
        compile_typescript(tmp_path, {"engine": (built / "engine.ts").read_text(encoding="utf-8")})
    check_run(tmp_path, ["node", "--test", "--test-reporter=tap", "vectors.test.mjs"], program, "# pass {}")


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
