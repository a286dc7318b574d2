"""Has Lark turn the grammar into LALR tables. Run this module after a change to the grammar."""

import json
from typing import Any

from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from yoromeki.syntax.grammar import GRAMMAR, TABLES, checksum


def lark_parser(**options: Any) -> Lark:
    text = GRAMMAR.read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", start=["file", "fragment"], **options)


def _production(rule: Rule) -> list[object]:
    """The fields of a `Production`."""
    symbols = iter(enumerate(rule.expansion))
    kept: list[tuple[int | None, bool]] = []
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if absent:
            kept.append((None, False))
            continue
        place, symbol = next(symbols)
        if not getattr(symbol, "filter_out", False):
            kept.append((place, not symbol.is_term and symbol.name.startswith("_")))
    name = str(rule.origin.name)
    transparent = rule.options.expand1 and not rule.alias
    return [name, len(rule.expansion), kept, "" if name[0] == "_" else str(rule.alias or name), transparent]


def _action(kind: object, target: Any, numbers: dict[int, int], rules: dict[Rule, int]) -> int:
    return numbers[target] if kind is Shift else ~rules[target]


def compile_grammar() -> dict[str, Any]:
    parser: Any = lark_parser()
    table, terminals = parser.parser.parser._parse_table, parser.parser.lexer.terminals
    rules = {rule: index for index, rule in enumerate(parser.rules)}
    # Lark's own numbers change from run to run.
    order = [table.start_states[start] for start in sorted(table.start_states)]
    for state in order:
        shifts = [target for _, (kind, target) in sorted(table.states[state].items()) if kind is Shift]
        order += [target for target in dict.fromkeys(shifts) if target not in order]
    numbers = {state: number for number, state in enumerate(order)}
    literals = {one.name: one.pattern.value for one in terminals if one.pattern.type == "str"}
    return {
        "checksum": checksum(),
        "literals": literals,
        "patterns": {
            one.name: one.pattern.to_regexp() for one in terminals if not literals.get(one.name, "").isalpha()
        },
        "starts": {start: numbers[state] for start, state in table.start_states.items()},
        "ends": sorted(numbers[state] for state in table.end_states.values()),
        "productions": [_production(rule) for rule in rules],
        "states": [
            {
                str(symbol): _action(kind, target, numbers, rules)
                for symbol, (kind, target) in sorted(table.states[state].items())
            }
            for state in order
        ],
    }


def stored_form() -> str:
    return json.dumps(compile_grammar(), separators=(",", ":")) + "\n"


if __name__ == "__main__":
    TABLES.write_text(stored_form(), encoding="utf-8")
