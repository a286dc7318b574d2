"""Where each thing stands in the order of play, for lists and rulebooks."""

from yoromeki.model.definitions import Definition, Key, Model, Option, Rule, Setting
from yoromeki.model.load import Loaded
from yoromeki.model.vocabulary import GAME_VALUES, GROUPS, QUESTIONS, Speaker
from yoromeki.syntax.tree import Prose


def choosable(model: Model) -> list[Setting | Option]:
    """The settings and then the options, but for those whose names a later file has taken."""
    entries: list[Setting | Option] = [*model.settings.values(), *model.options.values()]
    return [one for one in entries if model.is_visible(one.key)]


def group_of(loaded: Loaded, definition: Definition) -> str:
    """One of `GROUPS`."""
    model, key = loaded.model, definition.key
    if isinstance(definition, Option):
        parts = parts_of(model, key)
        main = [part for part in parts if part.name == key.name]
        brought = [model.options[other] for other in definition.brings if other is not key][: not parts]
        return next((_group_of_part(loaded, one) for one in (*main, *parts, *brought)), GROUPS[0])
    return _group_of_part(loaded, definition)


def _group_of_part(loaded: Loaded, definition: Definition) -> str:
    model, key = loaded.model, definition.key
    seen = set()
    # A rule that acts on others stands where they do.
    while isinstance(definition, Rule) and not definition.claim.question and definition not in seen:
        seen.add(definition)
        definition = model.versions[definition.claim.targets[0]][0]
    if isinstance(definition, Rule) and (announced := model.announced_by(definition.claim)):
        return "exchange" if announced.speaker is Speaker.NAPOLEON else GROUPS[0]
    if isinstance(definition, Rule) and definition.claim.question:
        key = definition.claim.question
    if key.kind == "promise":
        return GROUPS[-1]
    if key.kind == "value" and key.name in GAME_VALUES:
        return "exchange" if definition.replaces and key.name == "phases" else GROUPS[0]
    question = key.name if key.is_built_in else loaded.analysis.first_asked.get(key)
    return QUESTIONS[question].group if question else GROUPS[0]


def parts_of(model: Model, option: Key) -> list[Definition]:
    """What is written inside an option."""
    everything = (*model.rules, *model.lets, *model.assignments, *model.promises)
    return [one for one in everything if one.option is option]


def speaking_for(model: Model, option: Option) -> Definition:
    """An option with no sentence of its own borrows its main rule's, or else its first part's."""
    main = [rule for rules in model.versions.values() for rule in rules if rule.key.option is option.key]
    candidates = [option, *(rule for rule in main if rule.name == option.name), *parts_of(model, option.key)]
    return next((one for one in candidates if one.prose.say("en")), option)


def option_prose(model: Model, option: Option) -> Prose:
    prose = speaking_for(model, option).prose
    return prose._replace(title=option.prose.title, source=option.prose.source or prose.source)
