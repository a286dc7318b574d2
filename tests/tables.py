"""Houses for the interview to learn, and a measure of how well it did. They share no code with it."""

import random

from settling import draft_of, settle_at_random
from yoromeki import api, cards
from yoromeki.model.choices import setting_value
from yoromeki.model.order import rules_above
from yoromeki.settle.switching import switched, with_setting
from yoromeki.settle.writing import code

SPECIAL = "SA CA HQ HK HA DQ CQ SQ C4 SJ HJ DJ CJ S2 H2 D2 C2".split()
LAST_RESORTS = ("highest_of_suit", "low_jacks", "led_joker")


def mixture(seed, shuffled, only_priorities=True):
    """Four to twelve options. Their clashes get random priorities, or all the trick rules are shuffled."""
    chance = random.Random(seed)
    while True:
        draft = draft_of('ruleset "Random" extends catalogue\n')
        for name, values in (("players", [4, 5, 5, 6]), ("jokers", [0, 1, 1, 2])):
            draft = with_setting(draft, name, chance.choice(values))
        names = [key.name for key in draft.model.options if key.name != "stop_when_settled"]
        for name in chance.sample(names, chance.randint(4, 12)):
            draft = switched(draft, name, on=True)
        draft = in_any_order(draft, chance) if shuffled else draft
        outcome = settle_at_random(draft, chance, only_priorities)
        if outcome.verdict == "proved":
            return api.Rules(outcome.draft.loaded, outcome.draft.choice)


def in_any_order(draft, chance):
    """A copy of each trick rule, above all the originals, in a chain of random order."""
    live = [say.rule for say in draft.system.flow.ask("winner").says]
    bars = [rule for rule in live if rule.claim.form == "cannot_win"]
    rules = [rule for rule in live if rule not in bars and rule.name not in LAST_RESORTS]
    chance.shuffle(rules)
    below, above = ", ".join(rule.name for rule in rules), rules_above(draft.model)
    for rule in rules:
        barring = "".join(f" yields to {bar.name}" for bar in bars if bar.key in above[rule.key])
        claim = f"{code(rule.claim.subject)} wins when {rule.name} applies"
        draft = draft.adding(f"rule my_{rule.name}: {claim} overrides {below}{barring}")
        below = f"my_{rule.name}"
    return draft


def settings_of(rules):
    model = rules.loaded.model
    known = {name: setting_value(model, rules.choice, key) for name, key in model.names["setting"].items()}
    return {"players": rules.system.state.shape.players} | known


def crowded_trick(rules, chance):
    """Each card is special with a chance of one in two. The others mostly follow suit."""
    shape = rules.system.state.shape
    deck = cards.codes(shape.deck.value)
    special = SPECIAL + [code for code in deck if code.startswith("JK")] * 2
    suit, trick = chance.choice("SHDC"), []
    while len(trick) < shape.players:
        dice = chance.random()
        card = chance.choice(
            special if dice < 0.5 else [one for one in deck if one[0] == suit or dice > 0.85]
        )
        trick += [card] * (card not in trick)
    number = chance.randint(1, shape.hand_size)
    request = {"ask": "winner", "trump": chance.choice("SHDC"), "trick": number, "cards": trick}
    named = chance.choice("SHDC") if trick[0].startswith("JK") else None
    return request | {"called": chance.choice(special), "named_suit": named}


def agreement(one, other, count):
    chance = random.Random(1)
    tricks = [crowded_trick(one, chance) for _ in range(count)]
    answers = [(answer, other.answer(trick)) for trick in tricks if "winner" in (answer := one.answer(trick))]
    return sum(ours == theirs for ours, theirs in answers) / len(answers)
