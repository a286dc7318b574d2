"""Programs for `conform` and `identify` to question."""

import sys

from yoromeki import api
from yoromeki.engines import engine_source
from yoromeki.model.choices import choose, setting_value, validate, with_needs

SERVING = """
import json, sys
from engine import answer
for line in sys.stdin:
    request = json.loads(line)
    reply = answer(request) if request["ask"] in {asks!r} else {{"id": request["id"], "skip": True}}
    print(json.dumps(reply), flush=True)
"""


def adapter_for(folder, rules, asks=""):
    """The command line of a generated engine that answers only these kinds of request."""
    (folder / "engine.py").write_text(engine_source(rules.system, "python", "en"), encoding="utf-8")
    if not asks:
        return [sys.executable, str(folder / "engine.py")]
    (folder / "adapter.py").write_text(SERVING.format(asks=asks.split(",")), encoding="utf-8")
    return [sys.executable, str(folder / "adapter.py")]


def random_rules(name, rng):
    """Random settings, and up to twelve random options that are proved together."""
    loaded = api.load(name).loaded
    model = loaded.model
    settings = {
        key.name: rng.randint(one.low, one.high)
        for key, one in model.settings.items()
        if model.is_visible(key)
    }
    chosen = [choose(model, (), settings)]
    for key in rng.sample(list(model.options), min(12, len(model.options))):
        try:
            chosen.append(validate(model, with_needs(model, chosen[-1], [key])))
        except api.InputError:
            continue
    return next(
        rules for choice in chosen[::-1] if (rules := api.Rules(loaded, choice)).check().verdict == "proved"
    )


def misnamed(found, truth):
    """The options and settings about which `identify` says something untrue."""
    model, on = truth.loaded.model, {key.name for key in truth.choice.options}
    settings = {
        name: setting_value(model, truth.choice, model.names["setting"][name]) for name in found["set"]
    }
    wrong = {name for name in settings if settings[name] != found["set"][name]}
    return sorted(wrong | (on ^ set(found["use"])) - set(found["unknown"]))
