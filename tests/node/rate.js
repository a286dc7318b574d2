// Random whole games a second of CPU time, over all threads and with the compiler's warm-up.
import { pathToFileURL } from "node:url";

const { Game } = await import(pathToFileURL(process.argv[2]));
const start = process.cpuUsage();
let whole = 0;
for (let seed = 0; seed < Number(process.argv[3]); seed++) {
  const game = Game.fromSeed(seed);
  for (let moves = game.legalMoves(); moves.length > 0; moves = game.legalMoves()) {
    game.apply(moves[Math.floor(Math.random() * moves.length)]);
  }
  if (game.result().points !== undefined) whole++;
}
const { user, system } = process.cpuUsage(start);
console.log(whole / ((user + system) / 1e6));
