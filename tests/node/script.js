// Runs scripts on compiled engines, as `run_python` in ../engines.py does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

function play(engine, { seed, moves }) {
  let game = engine.Game.fromSeed(seed);
  const turns = moves.map((move, index) => {
    if (index % 7 === 0) game = engine.Game.fromRecord(JSON.parse(JSON.stringify(game.toRecord())));
    const legal = game.legalMoves(), before = game;
    game = game.copy();
    const turn = { turn: game.turn, due: game.due, winning: game.winning, legal, refused: null };
    try {
      game.apply(legal.find((one) => isDeepStrictEqual(one, move)) ?? move);
    } catch (error) {
      if (!(error instanceof engine.IllegalMove)) throw error;
      turn.refused = error.rules.slice().sort();
    }
    const view = before.view(index % engine.PLAYERS);
    return { ...turn, view, ...(index % 11 === 3 && { fitted: engine.Game.fromView(view, index).toRecord() }) };
  });
  return { turns, record: game.toRecord(), result: game.result(), left: game.legalMoves() };
}

// JSON would hide these.
function exact(_, value) {
  return Object.is(value, -0) || Number.isNaN(value) || value === undefined ? `not JSON: ${value}` : value;
}

const outcomes = {};
for (const [name, script] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
  const engine = await import(pathToFileURL(join(process.argv[2], `${name}.js`)));
  outcomes[name] = { replies: script.requests.map(engine.answer), games: script.games.map((game) => play(engine, game)) };
}
console.log(JSON.stringify(outcomes, exact));
