// @ts-nocheck
// The starting house, the catalogue's switches, and the file's own rules.

import { rich } from "./cards.js";
import { byId, fill, h, range, select, steady } from "./dom.js";
import { unready } from "./editor.js";
import { houses, say } from "./server.js";
import { edit, on, work } from "./work.js";

const MOST_LISTED_VALUES = 30;
const opened = new Map();

function folding(id, usually, summary, ...children) {
  const open = opened.get(id) ?? usually;
  const onclick = (event) => opened.set(id, !event.currentTarget.parentNode.open);
  return h("details", { open }, h("summary", { id: `fold-${id}`, onclick }, summary), children);
}

const houseWords = (house) => h("span.words", null, h("span", null, house.title), h("small", null, house.sentence));
const guessMark = (one) => one.guess && h("span.count.guess", null, say("guess"));

function drawHouse() {
  const { house, parent, title } = work.rules;
  const current = houses().find((one) => one.name === house);
  const choice = (one) => {
    const onchange = () => edit({ do: "house", house: one.name });
    const radio = h("input", { type: "radio", name: "house", id: `house-${one.name}`, checked: one === current, onchange });
    return h("label.entry", null, radio, houseWords(one));
  };
  const summary = [current ? houseWords(current) : h("span.words", null, parent ?? say("no_house")), h("span.change", null, say("change"))];
  fill(byId("house"), folding("house", false, summary, houses().map(choice)));
  if (document.activeElement !== byId("title")) byId("title").value = title;
}

function control({ name, title, on, value, low, high, fixed }) {
  if (on !== undefined) {
    const onchange = (event) => edit({ do: "switch", name, on: event.target.checked });
    return h("input.switch", { type: "checkbox", role: "switch", id: `option-${name}`, checked: on, onchange, "aria-label": title });
  }
  const [id, set] = [`setting-${name}`, (value) => edit({ do: "set", name, value })];
  const onchange = (event) => (event.target.value && event.target.reportValidity() ? set(Number(event.target.value)) : draw());
  const field = high - low < MOST_LISTED_VALUES
    ? select(id, title, range(low, high), value, String, set)
    : h("input", { type: "number", id, min: low, max: high, value, onchange, "aria-label": title });
  field.disabled = fixed;
  return field;
}

function entry(one) {
  const notes = one.notes.map((note) => h("small.needs", null, note));
  return h("label.entry", null, h("span.words", null, h("b", null, one.title, guessMark(one)), h("small", null, rich(one.sentence)), notes), control(one));
}

const inKatakana = (text) => text.replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));
const plain = (text) => inKatakana(text.normalize("NFKC").toLowerCase()).replace(/[_-]/g, " ");

function drawCatalogue() {
  const words = plain(byId("search").value).split(/\s+/).filter(Boolean);
  const fits = (one) => words.every((word) => plain(`${one.name} ${one.search}`).includes(word));
  const groups = work.rules.groups.map(({ title, entries }, index) => {
    const [found, count] = [entries.filter(fits), entries.filter((one) => one.on).length];
    const counted = count > 0 && h("span.count", null, say("count_on", { count }));
    const summary = [h("b", null, title), counted, guessMark({ guess: entries.some((one) => one.guess) })];
    return found.length > 0 && folding(`${index}-${words.join("-")}`, words.length > 0, summary, found.map(entry));
  });
  const { house, count } = work.rules.more;
  const widen = h("button", { id: "widen", onclick: () => edit({ do: "house", house }) }, say("widen"));
  fill(
    byId("catalogue"),
    groups.some(Boolean) ? groups : h("p.quiet", null, say("no_match")),
    count > 0 && h("div.note.row.spread", null, h("span", null, say("more", { count })), widen),
  );
}

function drawOwn() {
  const text = work.view.text;
  const one = (rule) => {
    const { start, title, sentence, reading, ruling } = rule;
    const onclick = async () => (await edit({ do: "remove", start }, text)) && steady(byId("own"));
    const heading = h("b", null, title, ruling && h("span.count", null, say("ruling")), guessMark(rule));
    const read = reading && h("small.reading", null, rich(say("reads", { reading })));
    const remove = h("button", { onclick, "aria-label": say("remove_rule", { title }) }, say("remove"));
    return h("li.entry", null, h("span.words", null, heading, h("small", null, rich(sentence)), read), remove);
  };
  fill(byId("own"), work.rules.own.length > 0 && [h("h3", null, say("written")), h("ul", null, work.rules.own.map(one))]);
}

function draw() {
  byId("controls").disabled = !work.view?.rules;
  byId("controls").hidden = !work.rules;
  fill(byId("locked"), !work.view?.rules && unready());
  if (work.rules && work.view) [drawHouse, drawCatalogue, drawOwn].forEach((part) => part());
}

on("view", draw);
byId("search").oninput = drawCatalogue;
let named = null;
byId("title").oninput = () => (named = work.place);
byId("title").onchange = (event) => named === work.place && edit({ do: "title", title: event.target.value });
on("house", () => byId("title").blur());
