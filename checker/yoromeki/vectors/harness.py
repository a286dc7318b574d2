"""The files that carry the vectors to an app's author."""

import json
from collections.abc import Sequence
from pathlib import Path
from string import Template

from yoromeki.files import MARK
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json

VECTOR_FILES = ("vectors.jsonl", "more_vectors.jsonl")
_TEST_FILES = {"test_vectors.py": "pytest.txt", "vectors.test.mjs": "node.txt"}
_PHRASES = ("about", "yours", "fill_in", "may_skip", "all_skipped")


def vector_lines(vectors: Sequence[Json]) -> str:
    """Every line is a vector, so the first one carries the mark, as its `note`."""
    marked = [{"note": MARK} | vector for vector in vectors[:1]] + list(vectors[1:])
    text = "".join(json.dumps(vector, ensure_ascii=False, separators=(",", ":")) + "\n" for vector in marked)
    # Some readers end a line at these too.
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def author_files(language: str) -> dict[str, str]:
    """They have no mark, since they become the author's own, and they hold nothing of any one rule set."""
    phrases = {key: Text(f"vectors.{key}").say(language) for key in _PHRASES}
    folder = Path(__file__).with_name("templates")
    texts = {name: (folder / template).read_text(encoding="utf-8") for name, template in _TEST_FILES.items()}
    return {
        name: Template(texts[name]).substitute(phrases, name=name, vectors=json.dumps(VECTOR_FILES))
        for name in texts
    }
