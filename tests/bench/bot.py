"""The bot of docs/bots.md in one seat, against four random players: python tests/bench/bot.py [GAMES]

The seat goes round. The scores sum to zero, so a random player in its place would average zero.
"""

import random
import re
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from engines import python_engine
from helpers import ROOT
from yoromeki import api


def main(games=500):
    engine = sys.modules["engine"] = python_engine(api.load("standard").system)
    bot, scores = {"__name__": "bot"}, []
    exec(re.search("(?s)```python bot.py\n(.*?)```", (ROOT / "docs" / "bots.md").read_text("utf-8"))[1], bot)
    random.seed(0)
    for seed in range(int(games)):
        game, seat = engine.Game.from_seed(seed), seed % engine.PLAYERS
        while moves := game.legal_moves():
            game.apply(bot["choose"](game.view(seat)) if game.turn == seat else random.choice(moves))
        scores.append(game.result().get("scores", [0] * engine.PLAYERS)[seat])
    mean, doubt = statistics.mean(scores), 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    print(
        f"{mean:+.1f} ± {doubt:.1f} a game, and a gain in {sum(one > 0 for one in scores) / len(scores):.0%}"
    )
    return int(mean <= doubt)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
