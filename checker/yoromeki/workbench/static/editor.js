// @ts-nocheck
// The rule file's text. Behind it lies a copy that carries the marks.

import { problems, rich, waiting } from "./cards.js";
import { byId, fill, h, reveal } from "./dom.js";
import { say } from "./server.js";
import { on, type, work } from "./work.js";

const area = byId("text");

/** The server counts characters, and JavaScript counts some of them twice. */
const offsetOf = (characters) => Array.from(work.text).slice(0, characters).join("").length;

function mark(spans, look) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans.filter(([start]) => start >= 0).sort(([a], [b]) => a - b)) {
    if (start < done) continue;
    pieces.push(work.text.slice(done, start), h(`mark.${look}`, null, work.text.slice(start, end)));
    done = end;
  }
  fill(byId("marks"), pieces, work.text.slice(done), "\n");
}

function scrollToMark() {
  const first = byId("marks").querySelector("mark");
  if (first) byId("editor").scrollTop = first.offsetTop - 48;
}

export function goTo({ start, end }) {
  reveal("file");
  if (start === undefined) return;
  area.focus({ preventScroll: true });
  area.setSelectionRange(offsetOf(start), offsetOf(end));
  if (!work.view?.errors.length) mark([[offsetOf(start), offsetOf(end)]], "fresh");
  scrollToMark();
}

/** What a panel shows where it has nothing to go on yet, or any more. */
export function unready() {
  if (!work.view) return waiting("reading");
  if (work.view.failed) return problems(work.view.errors);
  const show = h("button", { onclick: () => goTo(work.view.errors[0]) }, say("to_error"));
  return h("div.note.caution.row.spread", null, h("span", null, say("locked")), show);
}

/** Shows which lines a switch or an answer has written. */
function showText() {
  const [before, after] = [area.value, work.text].map((text) => text.split(/[\n\v\f\x85\u2028\u2029]/));
  let [first, last] = [0, 0];
  while (first < after.length && before[first] === after[first]) first += 1;
  while (first + last < after.length && before.at(-1 - last) === after.at(-1 - last)) last += 1;
  const fresh = area.value ? after.slice(first, after.length - last).join("\n") : "";
  const start = after.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
  area.value = work.text;
  if (document.activeElement === area) area.setSelectionRange(start, start);
  mark(fresh ? [[start, start + fresh.length]] : [], "fresh");
  scrollToMark();
}

function showErrors() {
  const errors = !work.view || work.view.failed ? [] : work.view.errors;
  const placed = errors.filter((error) => error.line);
  if (placed.length) mark(placed.map(({ start, end }) => [offsetOf(start), offsetOf(end)]), "error");
  area.setAttribute("aria-invalid", errors.length > 0);
  const where = (error) => (error.line ? h("button.link", { onclick: () => goTo(error) }, say("line", error)) : error.file);
  const one = (error) => h("div.note.bad", null, where(error), " ", rich(error.message), h("small", null, rich(error.help ?? "")));
  fill(byId("errors"), errors.map(one));
}

area.oninput = (event) => type(area.value, event.isComposing);
area.addEventListener("compositionend", () => type(area.value));
on("house", () => (area.value = ""));
on("typed", () => mark([]));
on("text", showText);
on("view", showErrors);
showText();
