// Uses engines by their released names alone, as `used_in_python` in ../test_stored_engines.py does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

function play({ Game }, seed) {
  let game = Game.fromSeed(seed);
  const { hands, kitty } = game.toRecord();
  const turns = [];
  game = Game.fromDeal(hands, kitty);
  for (let moves; (moves = game.legalMoves()).length; ) {
    turns.push([game.turn, game.due, moves]);
    game = Game.fromRecord(game.copy().toRecord());
    game.apply(moves[(seed + 7 * turns.length) % moves.length]);
  }
  return { record: game.toRecord(), result: game.result(), turns, view: game.view(0) };
}

function replay({ Game, IllegalMove, BadInput }, record) {
  try {
    return Game.fromRecord(record).result();
  } catch (error) {
    if (error instanceof IllegalMove) return { illegal: error.index, rules: error.rules };
    if (error instanceof BadInput) return { error: error.message };
    throw error;
  }
}

const uses = {};
for (const [name, { requests, records, seeds }] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
  const engine = await import(pathToFileURL(join(process.argv[2], `${name}.js`)));
  uses[name] = {
    players: engine.PLAYERS,
    rules: Object.fromEntries(engine.RULES),
    replies: requests.map((request) => engine.answer(request)),
    replays: records.map((record) => replay(engine, record)),
    games: seeds.map((seed) => play(engine, seed)),
  };
}
console.log(JSON.stringify(uses));
