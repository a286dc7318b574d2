"""The partial order of rules, and the checks on what one rule may do to another."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from yoromeki.diagnostics import Problems, refusal
from yoromeki.messages import Text
from yoromeki.model.definitions import Claim, Key, Model

STRUCTURAL = ("priority", "drop")


def check_order(model: Model) -> None:
    problems = Problems()
    claims = {rule.key: rule.claim for rule in model.rules if not rule.replaces}
    for rule in model.rules:
        with problems:
            original = claims[rule.key]
            if rule.replaces and (original.form in STRUCTURAL or rule.claim.form in STRUCTURAL):
                raise refusal("errors.structural", rule.span, name=rule.name)
            if rule.claim.question is not original.question:
                raise refusal("errors.replaced_question", rule.span, name=rule.name, topic=_topic(original))
            for target in rule.claim.targets if rule.claim.form in ("suspends", "drop") else ():
                if claims[target].form in STRUCTURAL:
                    raise refusal("errors.structural", rule.span, name=target.name)
    for higher, lower, span, _ in model.priorities:
        with problems:
            for key in (higher, lower):
                if not claims[key].question:
                    raise refusal("errors.no_rank", span, name=key.name)
            if claims[higher].question is not claims[lower].question:
                topics = {"higher_topic": _topic(claims[higher]), "lower_topic": _topic(claims[lower])}
                names = {"higher": higher.name, "lower": lower.name}
                raise refusal("errors.different_questions", span, None, **names, **topics)
    with problems:
        from_the_top(model)
    problems.finish()


def from_the_top(model: Model) -> list[Key]:
    """Every rule, each after all that are above it."""
    above = {key: [one.higher for one in model.just_above.get(key, ())] for key in model.versions}
    try:
        return list(TopologicalSorter(above).static_order())
    except CycleError as error:
        circle: list[Key] = error.args[1]
        links = set(pairwise(circle))
        closing = [one for one in model.priorities if (one.higher, one.lower) in links][-1]
        first = circle.index(closing.lower)
        names = " > ".join(key.name for key in (*circle[first:], *circle[1 : first + 1]))
        name = closing.lower.name
        hides = closing.higher is closing.lower and model.parent and name in model.parent.names["rule"]
        help = Text("errors.hides_help", name=name) if hides else Text("errors.order_circle_help")
        raise refusal("errors.order_circle", closing.span, help, circle=names) from None


def rules_above(model: Model, options: frozenset[Key] | None = None) -> dict[Key, frozenset[Key]]:
    """The closed order under these options, or under all of them at once."""
    above: dict[Key, frozenset[Key]] = {}
    for key in from_the_top(model):
        links = model.just_above.get(key, ())
        parents = [one.higher for one in links if options is None or not one.option or one.option in options]
        above[key] = frozenset(parents).union(*(above[parent] for parent in parents))
    return above


def question_text(question: Key) -> Text:
    """The question as a player would put it."""
    name = question.name
    return Text(f"questions.{name}") if question.is_built_in else Text("questions.own", name=name)


def _topic(claim: Claim) -> Text:
    return question_text(claim.question) if claim.question else Text("questions.suspension")
