"""Help where an author asks for a fair thing in a way that the language does not have."""

from collections.abc import Sequence

from yoromeki.diagnostics import refusal
from yoromeki.messages import Text, quoted
from yoromeki.model.definitions import GAME_QUESTIONS, Key, Let, Model, Rule
from yoromeki.model.names import Names, find
from yoromeki.model.vocabulary import CONSTANTS, QUESTIONS, VALUES
from yoromeki.spelling import without_comments
from yoromeki.syntax.tree import Name, Term

_MOST_NAMED = 6
_CONTRACT = "rule my_contract: final_contract is contract(napoleon, …, …)"
# The line by which a house changes each of these built-in values.
_CHANGED_BY = {
    **dict.fromkeys(("adjutant", "alone"), "rule my_partner: partner is …"),
    **dict.fromkeys(("bid", "trump"), _CONTRACT),
    **dict.fromkeys(("points", "allies_points", "points_taken"), "rule my_worth: worth is … when card in …"),
    **dict.fromkeys(("winner", "taker"), "rule my_winner: … wins when …"),
    **dict.fromkeys(("kitty", "hand", "dealt"), "replace let hand_size = …"),
    "napoleon": "rule my_bidding: must not bid when …",
    "leader": "rule my_leader: first_leader is …",
    "taken": "rule my_share: seizes is …",
    "called": "rule my_call: must call …",
    "discards": "rule my_discards: must discard …",
    "legal_cards": "rule my_play: must play … when …",
    "jokers": "set jokers = …",
}


def refuse_unless_replaceable(name: Name, names: Names, parent: Model | None) -> None:
    """`replace let` takes only a value that some file has defined."""
    text = name.text
    if find(names.spaces, "value", text):
        return
    if setting := find(names.spaces, "setting", text):
        help = Text("errors.set_help", name=text, otherwise=to_calculate(setting, None, parent))
        raise refusal("errors.replace_setting", name.span, help, name=text)
    if text in _CHANGED_BY:
        help = Text("errors.changed_by_help", line=_CHANGED_BY[text])
    elif text in QUESTIONS and parent and (rules := parent.answering.get(GAME_QUESTIONS[text])):
        help = Text("errors.replace_rule_help", rules=quoted(_names(rules), alternatives=True))
    elif text in QUESTIONS:
        help = Text("errors.changed_by_help", line=f"rule my_{text}: {text} is …")
    elif text in VALUES or text in CONSTANTS:
        help = Text("errors.own_name_help")
    else:
        return
    raise refusal("errors.replace_built_in", name.span, help, name=text)


def _names(some: Sequence[Rule | Let]) -> list[str]:
    """Those that are always in force come first."""
    return [*dict.fromkeys(one.name for one in sorted(some, key=lambda one: bool(one.option)))][:_MOST_NAMED]


def to_calculate(setting: Key, value: Term | None, parent: Model | None) -> Text:
    """How to put a calculation in the place of a setting."""
    formula = without_comments(value.span.text) if value else "…"
    stated = parent.expressions() if parent else ()
    readers = [
        one
        for one, node in stated
        if isinstance(one, Rule | Let) and any(part.key is setting for part in node.walk())
    ]
    if passing := [one for one in readers if isinstance(one, Let) and one.value.key is setting]:
        return Text("errors.calculate_help", name=passing[0].name, formula=formula)
    if readers:
        return Text("errors.calculate_in_help", formula=formula, names=quoted(_names(readers)))
    return Text("errors.calculate_own_help", name=setting.name, formula=formula)


def out_of_a_circle(model: Model, circle: Sequence[Key], read: str) -> Text | None:
    """The last of the circle reads the first, by the word `read`."""
    first, last = circle[0], circle[-1]
    if read == "jokers" and first is model.game_value("deck"):
        has_setting = "jokers" in model.names["setting"]
        return Text(
            "errors.deck_jokers_help", jokers="some_jokers(value_of(jokers))" if has_setting else "JK"
        )
    questions = {rule.claim.question: key for key in circle for rule in model.versions.get(key, ())}
    if question := next((key for key in circle if key in questions and key in model.types), None):
        return Text("errors.without_help", question=question.name, rule=questions[question].name)
    old = [let for let in model.lets if let.key is first and not let.replaces]
    if first is last and old:
        return Text("errors.old_value_help", name=first.name, old=without_comments(old[0].value.span.text))
    return None
