"""Rule files just past each limit, and large ones that stay below the limits."""

from yoromeki import limits

HEADER = 'ruleset "Large" extends standard\n'


def lines(template, count):
    return "".join(template.format(n=n, last=n - 1) + "\n" for n in range(1, count + 1))


def reading(value):
    """A rule that makes every command work the number out, and that is proved whatever it comes to."""
    return f"rule reader: ♦Q wins when {value} == 3 overrides yoromeki_gaeshi_gaeshi\n"


def chain(step, count, first="trick_number"):
    return f"let v0 = {first}\n" + lines("let v{n} = " + step, count) + reading(f"v{count}")


def nested_counts(players, depth):
    step = "count(players where (v{last} of after(player)) > points_taken or v{last} == 2 or v{last} == 4)"
    table = f"replace let players = {players} replace let hand_size = 5\n"
    return table + chain(step, depth, "points_taken").replace(f"when v{depth}", f"when (v{depth} of leader)")


def nested_without(depth):
    rules = lines("rule r{n}: must not play ♠2 if possible when trick_number == {n}", depth)
    return rules + chain("max(v{last}, v{last} without r{n})", depth)


def family(count, body=""):
    """Files that extend one another, the youngest last."""
    parents = ["standard", *(f"file{n}" for n in range(1, count))]
    return [f'ruleset "File" extends {parent}\n{body}' for parent in parents]


TRICK_RULES = (
    "rule t0: ♦Q wins when ♠2 in trick overrides yoromeki_gaeshi_gaeshi\n",
    "rule t{n}: ♣Q wins when trick_number == {n} % 10 + 1 and ♥2 in trick overrides t{last}",
)

# Each with the limit that refuses it.
PAST = {
    "file size": (limits.FILE_BYTES, "# " + "x" * limits.FILE_BYTES.most),
    "words": (limits.WORDS, lines("let v{n} = 1", limits.WORDS.most // 4)),
    "words of parents": (limits.WORDS, family(19, lines("let v{n} = 1", limits.WORDS.most // 5))),
    "brackets": (limits.NESTING, "let v = " + "(" * 15_000 + "1" + ")" * 15_000),
    "negations": (limits.NESTING, "let v = " + "not " * 30_000 + "true"),
    "chain of values": (limits.EXPANDED_NESTING, chain("v{last}", 5_000)),
    "chain read backwards": (limits.EXPANDED_NESTING, lines("let v{last} = v{n}", 5_000) + "let v5000 = 1"),
    "rules": (limits.RULES, lines("rule r{n}: ♦Q wins", limits.RULES.most)),
    "options": (limits.OPTIONS, lines("option o{n} {{}}", limits.OPTIONS.most)),
    "settings": (limits.SETTINGS, lines("setting n{n}: 0 to 1, default 0", limits.SETTINGS.most)),
    "varied setting": (limits.VARIED_VALUES, "setting n: 0 to 1000000000, default 0, varied"),
    "declarations": (limits.DECLARATIONS, lines("declaration word{n}", limits.DECLARATIONS.most)),
    "choices": (
        limits.ANNOUNCEMENTS,
        lines("declaration word{n} for players", limits.ANNOUNCEMENTS.most + 1),
    ),
    "sum": (limits.SUM, reading("sum(100001 for tricks)")),
    "counts": (limits.COUNTS, lines("let v{n} = count(tricks where bid == {n})", limits.COUNTS.most + 1)),
    "extends": (limits.EXTENDS_DEPTH, family(limits.EXTENDS_DEPTH.most + 1)),
    "players": (limits.PLAYERS, "replace let players = 11 replace let hand_size = 4"),
    "deck": (limits.DECK, "replace setting jokers: 0 to 9, default 4"),
    "number": (limits.INTEGER, "let v = " + "9" * 10_000),
    "squares": (limits.INTEGER, chain("v{last} * v{last}", 60)),
    "product in passing": (limits.INTEGER, reading("bid * 100000 * 100000 / 1000000")),
    "nested without": (limits.CORE_SIZE, nested_without(40)),
    "nested counts": (limits.CORE_SIZE, nested_counts(10, 300)),
}

BELOW = {
    "doubling chain": chain("max(v{last}, 11 - v{last})", 400),
    "doubling conditions": "let c_0 = ♠A in trick\n"
    + lines("let c_{n} = c_{last} and trick_number > 1 or not c_{last} and ♥2 in trick", 300)
    + reading("(if c_300 then 3 else 0)"),
    "deep brackets": reading("(" * 45 + "trick_number" + " + 1)" * 45),
    "long chain": chain("v{last} + 1", 950),
    "nested counts": nested_counts(5, 8),
    "nested without": nested_without(8),
    "rules": TRICK_RULES[0] + lines(TRICK_RULES[1], 900),
    "options": lines("option o{n} {{ rule r{n}: must not play ♠2 if possible when bid == 15 }}", 280),
    "wide setting": "setting n: 0 to 1000000000, default 3\n" + reading("n"),
    "declarations": lines("declaration word{n} rule r{n}: may declare word{n} overrides no_declarations", 10),
    "counts": reading(" + ".join(f"count(tricks where bid == {n})" for n in range(limits.COUNTS.most))),
    "choices": lines("declaration word{n} of card for players after call", limits.ANNOUNCEMENTS.most),
    "extends": family(limits.EXTENDS_DEPTH.most),
    "players": "replace let players = 10 replace let hand_size = 5",
    "one card each": "replace let hand_size = 1",
}


def write(files, folder):
    """Gives the path of the file to load."""
    for number, text in enumerate([HEADER + files] if isinstance(files, str) else files, 1):
        path = folder / f"file{number}.yoro"
        path.write_text(text, encoding="utf-8")
    return path
