// @ts-nocheck
// The verdict, and each finding as a question on the table.

import { card, lines, problems, rich, seatName, trick, waiting } from "./cards.js";
import { byId, fill, h, openDialog, openTab, reveal, steady, toast } from "./dom.js";
import { goTo } from "./editor.js";
import { say } from "./server.js";
import { answer, on, prove, stopProof, work } from "./work.js";

let asked = 0;

function stateOf(verdict) {
  if (!verdict) return "checking";
  if (verdict.verdict) return verdict.verdict;
  return verdict === work.view && !verdict.failed ? "errors" : "stopped";
}

function choose({ text }) {
  byId("verdict").focus({ preventScroll: true });
  toast();
  answer(text);
}

function table({ table, scene, answers }) {
  const draw = (code) => {
    const naming = answers.filter((one) => one.cards.includes(code));
    // A card that is legal whatever the answer says nothing. Of two reasons for one winner, the first will do.
    const meant = naming.length === 1 || !table.hand.length ? naming[0] : null;
    const size = table.hand.length ? "small." : "";
    if (!meant) return card(code, size + (answers.some((one) => one.cards.length) ? "passive" : ""));
    return card(code, `${size}offered`, { onclick: () => choose(meant), title: meant.words });
  };
  return h("div.felt", null,
    table?.about && h("p.about", null, rich(table.about)),
    table?.trick.length > 0 && trick(table.trick, (play) => (table.hand.length ? card(play.card) : draw(play.card))),
    table?.hand.length > 0 && [h("p.about", null, say("hand")), h("div.hand", null, table.hand.map(draw))],
    scene.map((words) => h("p", null, rich(words))));
}

function located({ words, details = [], ...place }) {
  const where = place.line && h("button.link", { onclick: () => goTo(place) }, say("in_the_file"));
  return h("li", null, rich(words), " ", where, details.map((one) => h("p.quiet", null, rich(one))));
}

function button(offer) {
  return h("button.answer", { onclick: () => choose(offer) }, h("b", null, rich(offer.words)), h("small", null, rich(offer.reason)));
}

function question({ questions, count }) {
  asked %= questions.length;
  const one = questions[asked];
  const later = () => {
    asked += 1;
    draw();
  };
  const tappable = one.table && one.answers.some((offer) => offer.cards.length);
  return [
    h("p.eyebrow", null, say("question", { number: asked + 1, count })),
    h("h2.question", null, one.words),
    tappable && h("p.quiet", null, say("tap")),
    (one.table || one.scene.length > 0) && table(one),
    h("div.answers", null, one.answers.map(button)),
    one.answers.length === 0 && h("p.note", null, say("mend_the_parent")),
    h("div.row.spread", null,
      one.frames.length > 0 && h("button", { id: "replay", onclick: () => replay(one.frames) }, say("replay")),
      questions.length > 1 && h("button", { id: "later", onclick: later }, say("later"))),
    h("details.why", { open: one.answers.length === 0 }, h("summary", null, say("why")),
      h("p", null, rich(one.headline)), h("ul", null, one.charges.map(located))),
  ];
}

function replay(frames) {
  const stage = h("div");
  const last = frames.length - 1;
  const slider = h("input", { type: "range", min: 0, max: last, value: 0, oninput: () => show(), "aria-label": say("move") });
  const small = (codes) => h("div.hand", null, codes.map((code) => card(code, "small")));
  const holder = (name, role, codes) => h("li", null, h("span", null, name, h("small", null, rich(role))), small(codes));
  function show(index = Number(slider.value)) {
    slider.value = index;
    const frame = frames[slider.value];
    fill(stage,
      h("p.caption", { "aria-live": "polite" }, h("span", null, rich(frame.words)), h("small", null, `${slider.value} / ${last}`)),
      h("div.felt", null, h("p.about", null, rich(frame.about)),
        trick(frame.trick, (play) => card(play.card, play.seat === frame.winner ? "winner" : ""))),
      h("ul.seats", null, frame.seats.map(({ hand, role }, seat) => holder(seatName(seat), role, hand)),
        frame.kitty.length > 0 && holder(say("kitty"), "", frame.kitty)));
  }
  const step = (id, to) => h("button", { id, onclick: () => show(to()) }, say(id));
  show();
  openDialog(say("replay"),
    h("div.row.stepper", null, step("back", () => slider.value - 1), slider, step("forward", () => Number(slider.value) + 1), step("end", () => last)),
    stage);
}

const VIEWS = {
  checking: () => waiting("checking_long", work.view && stopProof),
  findings: question,
  proved: (verdict) => [
    h("h2.question.proved", null, say("proved")),
    h("p", null, say("proved_long")),
    h("p", null, h("button.primary", { id: "to-book", onclick: () => openTab("book") }, say("to_book"))),
    h("details.why", null, h("summary", null, say("what_proved")), lines(verdict.lines)),
  ],
  undecided: (verdict) => [h("h2.question", null, say("undecided")), lines(verdict.lines),
    verdict.closing.slice(0, 1).map((one) => [h("p", null, one.words), h("div.answers", null, one.answers.map(button))])],
  errors: (verdict) => [
    h("h2.question", null, say("errors")),
    h("p", null, say("errors_long")),
    h("p", null, h("button", { onclick: () => goTo(verdict.errors[0]) }, say("to_error"))),
  ],
  stopped: (verdict) => [
    h("h2.question", null, say("stopped")),
    verdict.cancelled ? h("p", null, say("cancelled")) : problems(verdict.errors ?? []),
    h("p", null, h("button", { onclick: () => prove() }, say("again"))),
  ],
};

function toTheTop(panel) {
  panel.parentNode.scrollTop = 0;
  if (document.body.dataset.tab === "verdict") scrollTo(0, 0);
}

/** On a narrow screen the verdict has a tab of its own, so what it asks is shown on the others too. */
function drawPending(words, state) {
  const open = h("button.primary", { id: "to-question", onclick: () => openTab("verdict") }, say(state === "findings" ? "to_question" : "to_warning"));
  fill(byId("pending"), words && [h("span", null, rich(words)), open]);
}

let drawn;
function draw() {
  const [verdict, state, panel] = [work.verdict, stateOf(work.verdict), byId("verdict")];
  if (!verdict) asked = 0;
  byId("status").dataset.state = state;
  byId("status").textContent = say(state, verdict);
  // The panel keeps its height while a proof runs or someone types, so that the file below it does not jump.
  const held = panel.offsetHeight && panel.childElementCount && (!verdict || document.activeElement === byId("text"));
  panel.style.height = held ? `${panel.offsetHeight}px` : "";
  const warnings = verdict?.warnings?.length > 0 && h("div.note.caution", { id: "warnings" }, h("b", null, say("warnings")), h("ul", null, verdict.warnings.map(located)));
  fill(panel, VIEWS[state](verdict), warnings);
  if (verdict !== drawn && state === "findings") steady(panel);
  if (verdict !== drawn && panel.contains(document.activeElement)) toTheTop(panel);
  drawn = verdict;
  drawPending(state === "findings" ? verdict.questions[asked].words : verdict?.warnings?.[0]?.words, state);
}

on("verdict", draw);
byId("status").onclick = () => reveal("verdict");
