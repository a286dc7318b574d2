// Compares the open house with another: at once by what each chooses, and then by proof.

import { lines, problems, rich, waiting } from "./cards.js";
import { byId, fill, h } from "./dom.js";
import { host } from "./host.js";
import { ownHouses } from "./houses.js";
import { houses, say } from "./server.js";
import { ask, on, work } from "./work.js";

const SHORT_LIST = 8;
const chooser = /** @type {HTMLSelectElement} */ (byId("other-house"));
let comparisons = 0;

/** @param {{names: string[], rows: string[][]}} contrast */
function summary({ names, rows }) {
  const row = (/** @type {string[]} */ [title, ...values]) => h("tr", null, h("th", { scope: "row" }, rich(title)), values.map((one) => h("td", null, rich(one))));
  const table = (/** @type {string[][]} */ some) =>
    h("table.contrast", null, h("thead", null, h("tr", null, [say("what_differs"), ...names].map((name) => h("th", { scope: "col" }, name)))), h("tbody", null, some.map(row)));
  const more = rows.slice(SHORT_LIST);
  return [
    rows.length > 0 && table(rows.slice(0, SHORT_LIST)),
    more.length > 0 && h("details.why", null, h("summary", null, say("more_rows", { count: more.length })), table(more)),
  ];
}

/** @param {import("./shapes.js").Reply} reply */
function proof({ errors, differences, closing }) {
  if (!differences) return errors ? problems(errors) : h("p.quiet", null, say("cancelled"));
  const folded = (/** @type {{words: string}[]} */ [topic, ...rest]) => h("details.why", null, h("summary", null, h("span", null, rich(topic.words))), lines(rest));
  return [lines(closing), differences.map(folded)];
}

/** @param {Event} event */
async function compare(event) {
  event.preventDefault();
  const [mine, panel] = [++comparisons, byId("comparison")];
  if (work.view?.errors?.length) return fill(panel, h("p.note", null, say("locked")));
  const own = ownHouses().find(({ id }) => `own ${id}` === chooser.value);
  const other = own ? { other: own.about } : { house: chooser.value };
  const busy = () => waiting("comparing", () => host.cancel("compare"));
  fill(panel, busy());
  const proving = ask("job", { kind: "compare", ...other });
  const contrast = await ask("contrast", other);
  const listed = contrast.rows && summary(/** @type {any} */ (contrast));
  if (mine !== comparisons) return;
  fill(panel, listed, busy());
  byId("compare")?.scrollIntoView();
  const reply = await proving;
  if (mine === comparisons) fill(panel, listed, proof(reply));
}

function drawChooser() {
  const own = ownHouses().filter(({ id }) => id !== work.place?.id).map(({ id, title }) => ({ name: `own ${id}`, title }));
  const chosen = chooser.dataset.picked ?? own[0]?.name ?? work.rules?.house;
  const option = (/** @type {{name: string, title: string}} */ { name, title }) => h("option", { value: name, selected: name === chosen }, title);
  fill(chooser, own.length > 0 && h("optgroup", { label: say("your_houses") }, own.map(option)), h("optgroup", { label: say("shipped_houses") }, houses().map(option)));
}

chooser.onchange = () => (chooser.dataset.picked = chooser.value);
byId("compare")?.addEventListener("submit", compare);
document.addEventListener("tab", drawChooser);
on("view", () => {
  comparisons += 1;
  fill(byId("comparison"));
  drawChooser();
});
