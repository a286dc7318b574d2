"""Cuts a rule file down while it still shows a disagreement."""

from semantics.trial import trial


def _brackets(line):
    """Where each bracketed phrase starts and ends."""
    opened = []
    for index, letter in enumerate(line):
        if letter == "(":
            opened.append(index)
        elif letter == ")" and line[(start := opened.pop()) - 1] in " (-":
            yield start, index + 1


def _simpler(line):
    """Most of these are ill typed, and so are refused at little cost."""
    yield ""
    spans = sorted(_brackets(line), key=lambda span: span[0] - span[1])
    for start, end in spans:
        inner = [line[first:last] for first, last in spans if start < first and last < end]
        for phrase in ("true", "false", "1", "♠A", *inner[:2]):
            yield line[:start] + phrase + line[end:]


def shrunk(files, kind):
    """The shorter files, and what their disagreement of this kind says."""
    lines, detail = files.house.split("\n"), trial(files).disagreements[kind]

    def written(lines):
        return files._replace(house="\n".join(filter(None, lines)))

    def shorten(number, ways):
        nonlocal detail
        for line in ways:
            shorter = written([*lines[:number], line, *lines[number + 1 :]])
            if len(line) < len(lines[number]) and (found := trial(shorter, kind).disagreements.get(kind)):
                lines[number], detail = line, found
                return True
        return False

    own = [number for number, line in enumerate(lines) if line not in files.plain]
    while any([shorten(number, [""]) for number in reversed(own)]) or any(  # noqa: C419
        shorten(number, _simpler(lines[number])) for number in own
    ):
        pass
    return written(lines), detail
