"""Finds a rule file and its parents, and builds their model."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from yoromeki import limits
from yoromeki.diagnostics import Source, Span, refusal, suggestion
from yoromeki.files import DATA, neighbours, read_source
from yoromeki.messages import Text
from yoromeki.model.definitions import Analysis, Model
from yoromeki.model.dependencies import analyse
from yoromeki.model.order import check_order
from yoromeki.model.resolve import resolve
from yoromeki.spelling import fold
from yoromeki.syntax.parser import parse
from yoromeki.syntax.tree import File, Name

SUFFIX = ".yoro"
Parents = Callable[[Name], Source | Model | None]  # finds those that are not on the disk


class Loaded(NamedTuple):
    model: Model
    analysis: Analysis


@cache
def shipped() -> dict[str, Path]:
    spec = DATA / "spec"
    folders = (spec, spec / "houses")
    return {path.stem: path for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))}


def shipped_name(model: Model | None) -> str | None:
    return model.source.name.removesuffix(SUFFIX) if model and model.source.shipped else None


def load(rules: str | Path) -> Loaded:
    """`rules` is a path, or the name of a shipped rule set."""
    path = Path(rules)
    if not _is_file(path) and fold(str(rules)) in shipped():
        return load_shipped(fold(str(rules)))
    if not _is_file(path) and not path.suffix and len(path.parts) == 1:
        known = [*shipped(), *neighbours(Path(f"{rules}{SUFFIX}"))]
        help = suggestion(fold(str(rules)), known) or Text("errors.no_rule_set_help")
        raise refusal("errors.no_rule_set", None, help, name=str(rules))
    return load_source(read_source(path))


@cache
def load_shipped(name: str) -> Loaded:
    """Never a file of that name in the current folder, which `load` would prefer."""
    return checked(_shipped_model(name))


def load_source(source: Source, parents: Parents | None = None) -> Loaded:
    return checked(_model_of(source, parents))


def load_lineage(sources: list[Source]) -> Loaded:
    """Texts that have been loaded before, the first parent first. No file is read."""
    model = None
    for source in sources:
        model = resolve(source, parse(source), model)
    assert model
    return checked(model)


@cache
def _shipped_model(name: str) -> Model:
    path = shipped()[name]
    return _model_of(read_source(path, path.name, shipped=True))


def checked(model: Model) -> Loaded:
    return Loaded(model, analyse(model))


def _model_of(source: Source, parents: Parents | None = None) -> Model:
    chain: list[tuple[Source, File]] = []
    found: Source | Model | None = source
    while isinstance(found, Source):
        file = parse(found, sum(earlier.words for _, earlier in chain))
        chain.append((found, file))
        limits.EXTENDS_DEPTH.enforce(len(chain), file.header.span)
        name = file.header.parent
        found = name and ((parents and parents(name)) or parent_of(name, [one for one, _ in chain]))
    model = found
    for one, file in reversed(chain):
        model = resolve(one, file, model)
        check_order(model)
    assert model
    return model


def _is_file(path: Path) -> bool:
    """A pipe counts too."""
    return os.path.exists(path) and not os.path.isdir(path)


def parent_of(name: Name, chain: list[Source]) -> Source | Model:
    """A file beside the child comes before a shipped one, so a new shipped name displaces no file."""
    child, typed = chain[-1], name.span.text
    written = typed if typed[0].isalnum() or typed[0] == "_" else typed[1:-1].replace("\\", "/")
    candidates = []
    if child.path and not child.shipped:
        candidates = [child.path.parent / one for one in (written + SUFFIX, name.text + SUFFIX)]
        candidates += [child.path.parent / written] if written != typed else []
    existing = [path for path in candidates if os.path.isfile(path)]
    others = [path for path in existing if child.path and path.resolve() != child.path.resolve()]
    if not others and name.text in shipped():
        return _shipped_model(name.text)
    if not existing:
        beside = [Path(one).stem for one in neighbours(candidates[0])] if candidates else []
        near = suggestion(name.text.removesuffix(SUFFIX), [*shipped(), *beside])
        help = near or Text("errors.no_parent_help")
        raise refusal("errors.no_parent", name.span, help, name=written)
    path = (others or existing)[0]
    _refuse_circle(path, chain, name.span)
    return read_source(path)


def _refuse_circle(path: Path, chain: list[Source], span: Span) -> None:
    paths = [source.path.resolve() if source.path else None for source in chain]
    if path.resolve() in paths:
        circle = [source.name for source in chain[paths.index(path.resolve()) :]]
        raise refusal("errors.extends_circle", span, circle=" -> ".join([*circle, circle[0]]))
