"""The answer to each request about a place in a file."""

from lsprotocol import types

from yoromeki.api import editor
from yoromeki.lsp.documents import Document, Documents

_Kind = types.CompletionItemKind
_KINDS = {"keyword": _Kind.Keyword, "parent": _Kind.File, "function": _Kind.Function, "rule": _Kind.Event}
_KINDS |= {"built_in": _Kind.Constant, "option": _Kind.Module, "setting": _Kind.Property}


def completion(
    documents: Documents, document: Document, params: types.CompletionParams
) -> list[types.CompletionItem]:
    offset = documents.offset(document, params.position)
    place, found = editor.completions(document.buffer, offset, documents.language)
    replaced = documents.range(place)
    return [
        types.CompletionItem(
            one.text,
            kind=_KINDS.get(one.kind, _Kind.Variable),
            detail=one.detail or None,
            text_edit=types.TextEdit(replaced, one.text),
        )
        for one in found
    ]


def hover(documents: Documents, document: Document, params: types.HoverParams) -> types.Hover | None:
    found = editor.hover(document.buffer, documents.offset(document, params.position), documents.language)
    if not found or not found[1]:
        return None
    # Plain text, since a sentence is its author's and would be taken for Markdown.
    words = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(found[1]))
    return types.Hover(words, documents.range(found[0]))


def definition(
    documents: Documents, document: Document, params: types.DefinitionParams
) -> types.Location | None:
    place = editor.definition(document.buffer, documents.offset(document, params.position))
    return documents.location(document, place) if place else None


def quick_fixes(
    documents: Documents, document: Document, params: types.CodeActionParams
) -> list[types.CodeAction]:
    """For the findings on the lines that are asked about. A text that has changed since has none."""
    actions: dict[editor.Fix, types.CodeAction] = {}
    for remark in document.remarks:
        lines = documents.range(remark.place)
        if lines.end.line < params.range.start.line or params.range.end.line < lines.start.line:
            continue
        for fix in (one for one in remark.fixes if one not in actions):
            where = documents.location(document, fix.place)
            actions[fix] = types.CodeAction(
                fix.title,
                types.CodeActionKind.QuickFix,
                [documents.diagnostic(document, remark)],
                is_preferred=fix is remark.fixes[0],
                edit=types.WorkspaceEdit({where.uri: [types.TextEdit(where.range, fix.text)]}),
            )
    return [*actions.values()]
