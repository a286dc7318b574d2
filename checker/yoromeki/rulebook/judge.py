"""The page's trick judge: the system's `winner` query as JavaScript, and a control for each of its inputs.

The script holds numbers only. Every name and sentence stays in the page, where it is escaped.
"""

from collections.abc import Iterator, Sequence

from yoromeki import cards
from yoromeki.flow.queries import Input
from yoromeki.ir import expr as x
from yoromeki.ir.expr import Expr
from yoromeki.ir.sayings import TRUMPS
from yoromeki.model.vocabulary import NOBODY, Type
from yoromeki.rulebook.blocks import Control, Judge
from yoromeki.rulebook.circumstances import circumstances, label_of, value_words
from yoromeki.rulebook.outline import Outline
from yoromeki.rulebook.survey import Survey

# Sets are BigInts, and every expression is computed once, in order: no operator can fail.
_FORMS = {
    "not": "!{}",
    "if": "{} ? {} : {}",
    "equal": "{} === {}",
    "less": "{} < {}",
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "Math.floor({} / {})",
    "remainder": "({0} % {1} + {1}) % {1}",
    "minimum": "Math.min({}, {})",
    "maximum": "Math.max({}, {})",
    "intersection": "{} & {}",
    "minus": "{} & ~{}",
    "some": "{} !== 0n",
    "several": "({0} & {0} - 1n) !== 0n",
    "count": '{}.toString(2).replaceAll("0", "").length',
    "highest": "{0} & (LEVELS.findLast((level) => level & {0}) ?? 0n)",
    "lowest": "{0} & (LEVELS.find((level) => level & {0}) ?? 0n)",
}
_CHAINS = {"and": " && ", "or": " || ", "union": " | "}
_READERS = {"bool": "given({}) !== 0n", "int": "Number(given({}))", "set": "given({})"}


def judge_of(survey: Survey, outline: Outline, trumps: Sequence[int]) -> Judge:
    system, query = survey.system, survey.system.queries["winner"]
    says = [say for say in survey.winner.says if say.rule in outline.of]
    says.sort(key=lambda say: system.rank_of(say.rule.key))
    winning = [say for say in says if say.rule.claim.form == "wins"]
    holding = {rule: survey.turns(rule) for rule in survey.without if rule in outline.of}
    results = {
        "winner": query.outputs,
        "calm": [survey.calm],
        "lacksSuit": [query.lacks_named_suit],
        "stands": [say.stands for say in winning],
        "names": [say.answer[0] for say in winning],
        "turns": [*holding.values()],
    }
    asked = circumstances(system)
    names = {one.variable: f"v{index}" for index, one in enumerate(asked)}
    names |= {card: f"card{place}" for place, card in enumerate(system.state.table)}
    names[system.state.position] = "played"
    return Judge(
        "\n".join(_script(results, names)),
        system.state.shape.players,
        system.state.shape.deck.value,
        [_control(label_of(survey.reader, system, one), one, names[one.variable], trumps) for one in asked],
        [outline.of[say.rule] for say in winning],
        [outline.of[rule] for rule in holding],
    )


def _control(label: object, one: Input, name: str, trumps: Sequence[int]) -> Control:
    variable, start = one.variable, None
    values: Sequence[int]
    if variable.kind == "set":
        kind, values = "list" if one.form == "card" else "lists", [*cards.each_card(variable.mask)]
    elif one.form == "suit":
        kind, values = "buttons", trumps if one.field == "trump" else range(cards.NO_SUIT + 1)
    else:
        low, high = one.bounds or (variable.low, variable.high)
        values = [*([NOBODY] if one.form == "seat" else []), *range(low, high + 1)]
        values = [code for code in values if one.kind is not Type.CONTRACT or not 0 < code < TRUMPS]
        kind = "buttons" if len(values) <= len(cards.RANKS) else "list"
        start = min(2, high) if one.field == "trick" else None
    choices = [(value, value_words(one, value)) for value in values]
    if start is None:
        start = 0 if kind == "lists" else values[0] if one.default is None else one.default
    return Control(name, label, kind, choices, start)


def _script(results: dict[str, Sequence[Expr]], inputs: dict[Expr, str]) -> Iterator[str]:
    yield f"const LEVELS = [{', '.join(f'{level:#x}n' for level in cards.RANK_LEVELS)}];"
    yield "function rules(given) {"
    names: dict[Expr, str] = {}
    for expr in x.walk(one for group in results.values() for one in group):
        if expr.op == "const":
            value = expr.value
            spellings = {"bool": str(bool(value)).lower(), "int": f"({value})", "set": f"{value:#x}n"}
            names[expr] = spellings[expr.kind]
            continue
        args = [names[arg] for arg in expr.args]
        if expr.op == "var":
            code = _READERS[expr.kind].format(f'"{inputs.get(expr, "")}"')
        else:
            code = _CHAINS[expr.op].join(args) if expr.op in _CHAINS else _FORMS[expr.op].format(*args)
        names[expr] = f"e{len(names)}"
        yield f"  const {names[expr]} = {code};"
    yield "  return {"
    yield from (f"    {key}: [{', '.join(names[one] for one in group)}]," for key, group in results.items())
    yield "  };"
    yield "}"
