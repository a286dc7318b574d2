// @ts-nocheck
// Judges a trick.

import { SIGNS, card, cardName, deck, lines, problems, rich } from "./cards.js";
import { byId, fill, h, range, select } from "./dom.js";
import { unready } from "./editor.js";
import { pickCard } from "./form.js";
import { say } from "./server.js";
import { ask, on, work } from "./work.js";

const trick = { trump: "S", trick: 2, cards: [] };
let judgement = null;

async function change(fields) {
  Object.assign(trick, fields);
  judgement = null;
  drawJudge();
  if (trick.cards.length < work.table.players) return;
  const asked = JSON.stringify([work.text, trick]);
  const reply = await ask("judge", { trick });
  if (asked !== JSON.stringify([work.text, trick]) || !work.table) return;
  judgement = reply;
  drawJudge();
}

function suits(field, codes) {
  const one = (code) => {
    const attributes = { id: `${field}-${code}`, "aria-pressed": trick[field] === code, onclick: () => change({ [field]: code }) };
    return h("button", attributes, SIGNS[code] ? rich(SIGNS[code]) : say("no_trump"));
  };
  return h("div.row", { role: "group", "aria-label": say(field) }, h("span.quiet", null, say(field)), codes.map(one));
}

function outcome() {
  if (!judgement) return h("p.quiet", null, say("judge_hint"));
  if (judgement.errors) return problems(judgement.errors);
  if (judgement.lines) return lines(judgement.lines);
  const known = ["named_suit", "called"].includes(judgement.lacking);
  return h("p.note", null, rich(say(known ? `needs_${judgement.lacking}` : "needs_more")));
}

function drawJudge() {
  const { players, tricks, trumps } = work.table;
  const wanted = (field) => field in trick || judgement?.lacking === field;
  const place = (index) => {
    const code = trick.cards[index];
    const onclick = () => change({ cards: trick.cards.filter((other) => other !== code) });
    const won = judgement?.winner === index;
    return h("li", null, code ? card(code, won ? "winner" : "", { onclick }) : h("span.card.empty", null, index + 1),
      h("small", null, won ? say("winner") : index === 0 && say("lead")));
  };
  const play = (code) => {
    change({ cards: [...trick.cards, code] });
    (document.querySelector(`#judge-${code} ~ :enabled`) ?? byId("clear")).focus({ preventScroll: true });
  };
  const pickCalled = () => pickCard(say("called"), {}, [], (called) => change({ called }));
  fill(byId("judge"),
    h("div.row.spread", null, trumps && suits("trump", [..."SHDC", "NT"]),
      select("judge-trick", say("which_trick"), range(1, tricks), trick.trick, (number) => say("trick", { number }), (trick) => change({ trick }))),
    wanted("named_suit") && suits("named_suit", [..."SHDC"]),
    wanted("called") && h("button", { id: "called", onclick: pickCalled }, say("called"), " ", trick.called && cardName(trick.called)),
    h("div.felt", null, h("ol.trick", null, range(0, players - 1).map(place))),
    h("div", { id: "judgement", "aria-live": "polite" }, outcome()),
    trick.cards.length < players && deck("judge-", work.table.deck, trick.cards, play),
    trick.cards.length > 0 && h("button", { id: "clear", onclick: () => change({ cards: [] }) }, say("clear")));
}

on("view", () => {
  if (!work.table || !work.view || work.view.errors.length) {
    judgement = null;
    return fill(byId("judge"), unready());
  }
  const { deck, players, tricks, trumps } = work.table;
  const cards = trick.cards.filter((code) => deck.includes(code)).slice(0, players);
  // These are asked for again if the rules still turn on them.
  delete trick.called;
  delete trick.named_suit;
  change({ cards, trick: Math.min(trick.trick, tricks), trump: trumps ? trick.trump : "NT" });
});
