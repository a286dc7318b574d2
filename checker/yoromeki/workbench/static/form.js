// @ts-nocheck
// Makes a rule of the player's own from a few taps.

import { card, deck } from "./cards.js";
import { byId, fill, h, openDialog, range, select, steady, toast } from "./dom.js";
import { say } from "./server.js";
import { edit, on, work } from "./work.js";

const blank = () => ({ card: null, with: [], trick: 1 });
let shape = "wins";
let rule = blank();

/** A card of the deck, or a name that the rules have for one. */
export function pickCard(title, named, taken, choose) {
  const chosen = (picked) => {
    byId("dialog").close();
    choose(picked);
  };
  const byName = ([name, words]) => h("button", { disabled: taken.includes(name), onclick: () => chosen(name) }, words);
  openDialog(title, h("div.row", null, Object.entries(named).map(byName)), deck("pick-", work.table.deck, taken, chosen));
}

function slot(id, picked, onclick, label) {
  if (work.table.deck.includes(picked)) return card(picked, "", { id, onclick });
  const named = work.table.named[picked];
  return h(`button.card.${named ? "named" : "empty"}`, { id, onclick, "aria-label": named ?? label }, named ?? "+");
}

function draw() {
  if (!work.table) return fill(byId("shape"));
  const { deck, named, players, tricks: last } = work.table;
  const exists = (picked) => deck.includes(picked) || picked in named;
  rule = { card: exists(rule.card) ? rule.card : null, with: rule.with.filter(exists).slice(0, players - 1), trick: Math.min(rule.trick, last) };
  const change = (fields) => {
    Object.assign(rule, fields);
    draw();
  };
  const picking = (title, fields) => () =>
    pickCard(title, work.table.named, [rule.card, ...(shape === "wins" ? rule.with : [])], (picked) => change(fields(picked)));
  const part = (title, ...children) => h("div.part", null, h("small", null, title), h("div.row", null, children));
  const choice = (one) => {
    const onchange = () => {
      shape = one;
      draw();
    };
    const radio = h("input", { type: "radio", name: "shape", id: `shape-${one}`, checked: shape === one, onchange });
    return h("label.entry", null, radio, h("span.words", null, say(`shape_${one}`)));
  };
  const [subject, others] = [say(`card_${shape}`), say("cards_with")];
  const company = [
    rule.with.map((one) => slot(`with-${one}`, one, () => change({ with: rule.with.filter((other) => other !== one) }))),
    rule.with.length < work.table.players - 1 &&
      slot("form-with", null, picking(others, (picked) => ({ with: [...rule.with, picked] })), others),
  ];
  const tricks = range(1, work.table.tricks);
  const trick = select("form-trick", say("which_trick"), tricks, rule.trick, (number) => say("trick", { number }), (trick) => change({ trick }));
  fill(
    byId("shape"),
    ["wins", "ban"].map(choice),
    h("div.felt.parts", null,
      part(subject, slot("form-card", rule.card, picking(subject, (card) => ({ card })), subject)),
      shape === "wins" ? part(others, company) : part(say("which_trick"), trick)),
  );
}

let adding = false;
byId("form").onsubmit = async (event) => {
  event.preventDefault();
  if (!rule.card) return toast(say("pick_a_card"));
  const picks = { ...rule, with: rule.with.filter((one) => one !== rule.card) };
  if (adding) return;
  adding = true;
  const made = await edit({ do: shape, title: byId("rule-title").value, ...picks });
  adding = false;
  if (!made) return;
  byId("rule-title").value = "";
  rule = blank();
  steady(byId("add"));
  draw();
};
on("view", draw);
