"""Writes what the commands make. No file of the user's own is ever replaced."""

import os
from collections.abc import Mapping
from pathlib import Path

from yoromeki.files import MARK, create, write_all
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json
from yoromeki.report.page import Line

__all__ = ["create", "write", "write_folder", "write_vectors"]


def write(texts: Mapping[Path, str]) -> list[Line]:
    write_all(texts)
    return [Line(Text("commands.wrote", file=path)) for path in texts]


def write_folder(folder: str, texts: Mapping[str, str]) -> list[Line]:
    """A file without the mark is there to be filled in, and is its author's from then on."""
    placed = {Path(folder) / name: text for name, text in texts.items()}
    return write({path: text for path, text in placed.items() if MARK in text or not os.path.lexists(path)})


def write_vectors(path: Path, vectors: list[Json]) -> list[Line]:
    from yoromeki.vectors import vector_lines

    return write({path: vector_lines(vectors)})
