"""Writes what the commands make. No file of the user's own is ever replaced."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from yoromeki.diagnostics import refusal
from yoromeki.files import DATA, MARK, create, is_ours, unwritable, write_all
from yoromeki.messages import Text
from yoromeki.protocol.adapter import Json
from yoromeki.replacing import patiently, replace_all, replace_file
from yoromeki.report.page import Line
from yoromeki.syntax.cache import cache_folder

__all__ = ["DATA", "MARK", "cache_folder", "create", "replace_file"]
__all__ += ["write", "write_folder", "write_tree", "write_vectors"]

_CONTENTS = ".yoromeki"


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


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    """In their order, and then the earlier ones go. A list of hashes tells the product's own files."""
    path = contents = folder / _CONTENTS
    try:
        earlier = (
            contents.read_text("utf-8").splitlines()[1:] if contents.exists() and is_ours(contents) else []
        )
        lines = [_listed(name, data) for name, data in files.items()]
        there = (name for name in files if os.path.lexists(folder / name))
        strangers = [name for name in there if not _is_among(folder, name, earlier + lines)]
        if strangers or (contents.exists() and not is_ours(contents)):
            file = str(folder / [*strangers, _CONTENTS][0])
            raise refusal("commands.not_ours", None, Text("commands.not_ours_help"), file=file)
        write_all({contents: "\n".join([MARK, *dict.fromkeys(earlier + lines)])})
        replace_all({folder / name: data for name, data in files.items()})
        for name in {line.partition(" ")[2] for line in earlier} - files.keys():
            if (path := folder / name).resolve().is_relative_to(folder.resolve()) and _is_among(
                folder, name, earlier
            ):
                patiently(path.unlink)
                with suppress(OSError):  # unless it is empty
                    path.parent.rmdir()
    except (OSError, ValueError) as error:
        raise unwritable(error, path) from None
    write_all({contents: "\n".join([MARK, *lines])})


def _listed(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()} {name}"


def _is_among(folder: Path, name: str, lines: list[str]) -> bool:
    return (folder / name).is_file() and _listed(name, (folder / name).read_bytes()) in lines
