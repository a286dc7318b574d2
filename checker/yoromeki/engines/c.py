"""The spelling of C99, as far as it is C++ too. A card set has 64 bits, and every name a prefix."""

import re
from collections.abc import Mapping
from typing import ClassVar

from yoromeki import cards
from yoromeki.engines.code import Binding, Code, bitwise, call, comparison
from yoromeki.engines.dialect import Dialect, Field
from yoromeki.engines.facts import Fact, Shape, Symbol, rule_sentences
from yoromeki.engines.plan import Plan
from yoromeki.engines.routines import Routine
from yoromeki.ir.expr import Expr

_TYPES = {"bool": "bool", "int": "int", "set": "yoro_cards"}
_WHOLES = {"move": ("const yoro_act *", "m"), "given": ("const int64_t *", "given")}
_OUTPUTS = {"values": [("int64_t *", "values")], "names": [("yoro_rules *", "rules")]}
_ITEMS: dict[Shape, str] = {
    "numbers": "int",
    "flags": "bool",
    "texts": "char *const",
    "places": "yoro_place",
    "sentences": "yoro_sentence",
    "sayings": "yoro_choice",
    "failures": "yoro_failure",
    "rows": "yoro_row",
    "inputs": "yoro_input",
    "requests": "yoro_request",
}
# A list ends in one of these, since an array may not be empty.
_ENDS: dict[Shape, object] = {"numbers": -1, "flags": False, "texts": None, "rows": (-1, 0, 0, 0)}
_ENDS |= {"places": (None, 0), "sentences": (None, None), "sayings": (None, None, None, 0, 0)}
_ENDS |= {
    "failures": (0, None, None),
    "inputs": (None, None, None, 0, 0, None, 0, 0),
    "requests": (None,) * 5,
}
_LONGEST_TEXT = 4000  # bytes. C99 promises no more of a string.
_PARTS = {
    "prepare": "void yoro_prepare(yoro_state *s)",
    "take": "void yoro_take(yoro_state *s, const yoro_act *m)",
    "allows": "bool yoro_allows(const yoro_state *s, const yoro_act *m)",
    "forbids": "void yoro_forbids(const yoro_state *s, const yoro_act *m, yoro_rules *rules)",
}


def _text(text: str) -> str:
    """In ASCII, so that no compiler reads it in another encoding, and with no trigraph."""
    if len(text.encode()) > _LONGEST_TEXT:
        text = text.encode()[:_LONGEST_TEXT].decode(errors="ignore") + "…"
    is_plain = re.compile(r'[^"\\?<]').match
    spelt = (chr(one) if 32 <= one < 127 and is_plain(chr(one)) else f"\\{one:03o}" for one in text.encode())
    return f'"{"".join(spelt)}"'


class C(Dialect):
    # Without the mark, Visual C++ reads a file in the system's code page, where a comment can swallow a line.
    suffix, start, tab = "h", "\ufeff", "    "
    reads_any_letters = remembers_moves = False
    helpers: ClassVar[Mapping[str, str]] = {
        "minimum": "yoro_min",
        "maximum": "yoro_max",
        "divide": "yoro_quotient",
        "remainder": "yoro_remainder",
    }

    def __init__(self, plan: Plan) -> None:
        self._plan, self._rules = plan, list(rule_sentences(plan))

    def _spelt(self, value: object) -> str:
        if isinstance(value, tuple):
            return f"{{{', '.join(map(self._spelt, value))}}}"
        if isinstance(value, Symbol):
            return self.constant_name(value) if value.isupper() else self.function_name(value)
        return _text(value) if isinstance(value, str) else "NULL" if value is None else str(value).lower()

    def function_name(self, name: str) -> str:
        return f"yoro_{name}"

    def constant_name(self, name: str) -> str:
        return f"YORO_{name}"

    def field(self, whole: str, name: str) -> str:
        return f"{whole}->{name}"

    def declaring(self, place: int) -> str:
        return f"yoro_declares(m, {place})"

    def comment(self, text: str) -> str:
        """A backslash at its end would carry it on to the next line, and so would the trigraph of one."""
        return super().comment(text + " ." * text.endswith(("\\", "??/")))

    def of_sets(self, op: str, args: list[Code]) -> Code:
        return bitwise(op, args) if op in ("union", "intersection", "minus") else call(f"yoro_{op}", *args)

    def meeting(self, sets: list[Code], *, holds: bool, is_test: bool) -> Code:
        return comparison(
            bitwise("intersection", sets) if sets[1:] else sets[0], "!=" if holds else "==", Code("0")
        )

    def place(self, card: Code) -> Code:
        return call("yoro_length", card)

    def given(self, place: int, like: Expr) -> Code:
        return Code(f"({_TYPES[like.kind]})given[{place}]", Binding.SIGN)

    def define(self, name: str, like: Expr, code: Code, *, changes: bool = False) -> list[str]:
        return self.store(f"{'' if changes else 'const '}{_TYPES[like.kind]} {name}", code)

    def for_each_seat(self, name: str, lines: list[str]) -> list[str]:
        return [f"for (int {name} = 0; {name} < YORO_PLAYERS; {name}++) {{", *self.indented(lines), "}"]

    def listing(self, results: list[tuple[Expr, Code]]) -> list[str]:
        return [
            f"values[{place}] = (int64_t){code.at(Binding.ATOM)};" for place, (_, code) in enumerate(results)
        ]

    def naming(self, rules: list[tuple[str, Code]]) -> list[str]:
        named = (
            (code, f"yoro_name_rule(rules, {self._rules.index(name)});  {self.comment(name)}")
            for name, code in rules
        )
        return [line for code, statement in named for line in self.branch(code, [statement])]

    def function(self, name: str, routine: Routine, names: Mapping[Expr, str], lines: list[str]) -> list[str]:
        wholes = _WHOLES | {"state": (f"{'const ' * (routine.returns != 'nothing')}yoro_state *", "s")}
        takes = [
            (f"{_TYPES[one.kind]} ", names[one]) if isinstance(one, Expr) else wholes[one]
            for one in routine.takes
        ]
        takes += _OUTPUTS.get(routine.returns, [])
        used = set(re.findall(r"(?<![>\w])\w+", " ".join(line.partition("//")[0] for line in lines)))
        unused = [f"(void){name};" for _, name in takes if name not in used]
        returns = _TYPES[routine.results[0].kind] if routine.returns == "value" else "void"
        head = f"YORO_OWN {returns} {name}({', '.join(map(''.join, takes)) or 'void'}) {{"
        return [head, *self.indented([" ".join(unused)] * bool(unused) + lines), "}"]

    def cards(self, name: str, mask: int) -> list[str]:
        return [f"#define {name} UINT64_C(0x{mask:X})  /* {' '.join(cards.codes(mask))} */"]

    def constant(self, name: str, like: Expr, code: Code) -> list[str]:
        return [f"#define {name} {code.at(Binding.ATOM)}"]

    def table(self, name: str, like: Expr, items: list[str]) -> list[str]:
        return self.bracketed(f"YORO_TABLE {_TYPES[like.kind]} {name}[] = {{", items, "};", packed=True)

    def fact(self, fact: Fact) -> list[str]:
        name, value = self.constant_name(fact.name), fact.value
        if not isinstance(value, dict | list | tuple):
            spelt = self._spelt(value)
            return [f"#define {name} {f'({spelt})' if spelt.startswith('-') else spelt}"]
        items = [*value.items()] if isinstance(value, dict) else [*value]
        if fact.shape == "inputs":  # no default and no place are -1
            items = [tuple(-1 if one is None else one for one in row) for row in items]
        spelt_items = [*map(self._spelt, [*items, _ENDS[fact.shape]])]
        packed = fact.shape in ("numbers", "flags", "texts", "places", "rows")
        return self.bracketed(
            f"YORO_TABLE {_ITEMS[fact.shape]} {name}[] = {{", spelt_items, "};", packed=packed
        )

    def state(self, fields: list[Field]) -> list[str]:
        declared, starts = [], []
        for name, like, size, start in sorted(
            fields, key=lambda one: ["set", "int", "bool"].index(one.like.kind)
        ):
            declared.append(f"{_TYPES[like.kind]} {name}{f'[{size}]' if size else ''};")
            each = (
                f"for (int place = 0; place < {size}; place++) s->{name}[place] = {start or 'hands[place]'};"
            )
            starts.append(each if size else f"s->{name} = {start or name};")
        return [
            *(f"#define YORO_{name} {value}" for name, value in self._sizes().items()),
            "",
            "// Rules, by their places in `YORO_RULES`.",
            "typedef struct { int count; int places[YORO_MOST_NAMED]; } yoro_rules;",
            "",
            "YORO_OWN void yoro_name_rule(yoro_rules *rules, int place) {",
            *self.indented(["rules->places[rules->count++] = place;"]),
            "}",
            "",
            "typedef struct yoro_state {",
            *self.indented(declared),
            "} yoro_state;",
            "",
            "YORO_OWN void yoro_start(yoro_state *s, const yoro_cards *hands, yoro_cards kitty) {",
            *self.indented(starts),
            "}",
        ]

    def _sizes(self) -> dict[str, int]:
        """Of the driver's arrays."""
        plan, s = self._plan, self._plan.state
        routines = [one for section in plan.sections for one in section.routines.values()]
        circuits = [plan.requests.bid_circuit, *(one.circuit for one in plan.answered)]
        plays = (s.shape.hand_size * cards.NO_SUIT) << len(s.declaring)
        said = (one.saying.high + 1 for one in s.said.values())
        return {
            "DECK_SIZE": s.shape.deck.mask.bit_count(),
            "DECLARATION_COUNT": len(s.declaring),
            "MOST_LEGAL": max(plays, len(cards.CODES), (cards.NO_SUIT + 1) * s.offer.high + 1, *said),
            "MOST_NAMED": max(1, *(len(one.names) for one in routines)),
            "MOST_VALUES": max(
                *(len(one.results) for one in routines), *(len(one.inputs) for one in plan.answered)
            ),
            "MOST_ROWS": max(map(len, circuits)),
        }

    def steps(self, steps: list[tuple[str, dict[str, str]]]) -> list[str]:
        """A switch for each part, which a compiler can see through."""
        lines = []
        for part, head in _PARTS.items():
            arguments = ", ".join(re.findall(r"\*(\w+)", head))
            pattern, default = (
                ("return {};", "return false;") if part == "allows" else ("{}; break;", "break;")
            )
            cases = [
                f"case YORO_{at}: {pattern.format(f'{some[part]}({arguments})')}"
                for at, some in steps
                if part in some
            ]
            lines += [
                f"YORO_OWN {head} {{",
                *self.indented(["switch (s->at) {", *cases, f"default: {default}", "}"]),
                "}",
                "",
            ]
        return lines[:-1]
