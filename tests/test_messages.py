"""The message files and the code agree, in both languages."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import yoromeki
from yoromeki.messages import LANGUAGES, catalogue

PACKAGE = Path(yoromeki.__file__).parent
AREAS = sorted(path.stem for path in (PACKAGE / "messages").glob("*.toml"))
MESSAGES = {f"{area}.{entry}": texts for area in AREAS for entry, texts in catalogue(area).items()}
FILE_NAME = re.compile(r"\w+\.(json|jsonl|toml|md|html|css|js|py|ts)")


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@cache
def code():
    return [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]


def is_key(node):
    return isinstance(node, ast.Constant) and re.fullmatch(rf"({'|'.join(AREAS)})\.\w+", str(node.value))


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_have_the_same_fields(area):
    for entry, texts in catalogue(area).items():
        assert sorted(texts) == sorted(LANGUAGES), entry
        # Where English gives a rule's name, Japanese may give its display name.
        assert fields(texts["en"]) in (
            fields(texts["ja"]),
            fields(texts["ja"].replace("{title}", "{name}")),
        ), entry


def test_every_key_in_the_code_exists():
    keys = {node.value for node in code() if is_key(node) and not FILE_NAME.fullmatch(node.value)}
    assert {key for key in keys - MESSAGES.keys() if not key.endswith("_")} == set()


def test_every_message_is_given_its_fields():
    for call in (
        node for node in code() if isinstance(node, ast.Call) and node.args and is_key(node.args[0])
    ):
        given = {keyword.arg for keyword in call.keywords}
        if getattr(call.func, "id", "") in ("Text", "refusal") and None not in given:
            assert fields("".join(MESSAGES[call.args[0].value].values())) <= given, call.args[0].value


def test_no_message_is_unused():
    """A key that the code puts together counts as used if it fits a pattern that is more than the area."""
    kinds = (".py", ".js", ".html", ".md", ".txt", ".j2", ".jinja")
    text = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*") if path.suffix in kinds)
    words = set(re.findall(r"\w+", text.lower()))
    stems = set(re.findall(r"(\w+_)(?:\$?\{|[\"'] *[+~])", text))
    ends = set(re.findall(r"\}(_\w+)", text))

    def is_used(entry):
        return entry in words or entry.startswith(tuple(stems)) or entry.endswith(tuple(ends))

    def is_made_of_words(entry):
        cuts = [place for place, letter in enumerate(entry) if letter == "_"]
        return any(entry[:cut] in words and entry[cut + 1 :] in words for cut in cuts)

    put_together = set(re.findall(r"(\w+)\.(?:\{\w+\}_\{|\" \+)", text))
    put_together.add("reading")  # from the names of operations and constants
    overridden = {key.replace(".", "_") for key in MESSAGES}
    entries = [key.split(".") for key in MESSAGES if key.removeprefix("plain.") not in overridden]
    assert [
        f"{area}.{entry}"
        for area, entry in entries
        if not is_used(entry) and not (area in put_together and is_made_of_words(entry))
    ] == []
