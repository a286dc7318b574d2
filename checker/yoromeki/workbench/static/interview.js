// "How does your table play?" The answers are kept in the browser, so that a reload goes on where it was.

import { card, cardName, problems, rich, waiting } from "./cards.js";
import { byId, fill, h, openTab, range, steady, toast } from "./dom.js";
import { host } from "./host.js";
import { addBlank, addHouse, drawTitle, pickFile, unusedTitle } from "./houses.js";
import { call, language, say } from "./server.js";
import { memory } from "./shelf.js";
import { on } from "./work.js";

/** @typedef {{request: {ask: string}, words: string, notes: string[], table: string[], choices: string[]}} Scene */
/** @typedef {{title: string, words: string, guess: boolean}} Learned */
/** @typedef {{request: object, picks: string[]}} Answer */

const KEY = "yoromeki interview";
const store = memory("localStorage");
const blank = () => ({
  /** Of the first questions, with null for "don't know". */
  values: /** @type {(number | null)[]} */ ([]),
  answers: /** @type {Answer[]} */ ([]),
  /** The question that is out, or is to be asked again. */
  again: /** @type {object | undefined} */ (undefined),
});
let state = blank();
/** @type {import("./shapes.js").Reply | null} The back end's last word, and null while it is awaited. */
let step = null;
/** @type {string[]} */
let picked = [];
let turn = 0;
let isWriting = false;
let isFinished = false;

const outright = () => host.texts.outright[language];
const panel = /** @type {HTMLElement} */ (byId("interview"));

function body() {
  const known = state.values.flatMap((value, index) => (value === null ? [] : [[outright()[index].name, value]]));
  return { settings: Object.fromEntries(known), answers: state.answers };
}

/** @param {Partial<typeof state>} changes */
async function go(changes = {}) {
  const mine = ++turn;
  state = { ...state, ...changes };
  [step, picked, isWriting] = [null, [], false];
  store.set(KEY, state);
  draw();
  if (state.values.length < outright().length) return;
  const next = await call("interview", { ...body(), again: state.again });
  if (mine !== turn) return;
  if (!next.errors && !next.question && !next.at_odds) return write(true);
  step = next;
  store.set(KEY, (state = { ...state, again: next.question?.request ?? state.again }));
  draw();
}

/** @param {boolean} finished */
async function write(finished) {
  const mine = ++turn;
  // The last answer is the one that cannot stand with the others.
  const answers = step?.at_odds ? state.answers.slice(0, -1) : state.answers;
  [step, isWriting, isFinished] = [null, true, finished];
  draw();
  const [house, shown] = await Promise.all([
    call("job", { kind: "house", ...body(), answers, finished, title: unusedTitle() }),
    answers.length ? call("interview", { ...body(), answers, again: answers[0].request }) : { scenes: [] },
  ]);
  if (mine !== turn) return;
  step = house.errors ? house : { house, scenes: shown.scenes };
  isWriting = false;
  draw();
}

function back() {
  if (isWriting) host.cancel("house");
  if ((isWriting || step?.house) && !isFinished) go();
  else if (state.answers.length) go({ answers: state.answers.slice(0, -1), again: state.answers.at(-1)?.request });
  else go({ values: state.values.slice(0, -1), again: undefined });
}

/** @param {string[]} picks */
const reply = (picks) => step?.question && go({ answers: [...state.answers, { request: step.question.request, picks }], again: undefined });

/** @param {number} index */
const askAgain = (index) => go({ answers: state.answers.filter((_, place) => place !== index), again: state.answers[index].request });

/** @param {Scene} scene @param {string[]} picks @param {(code: string) => void} [tap] */
function table(scene, picks, tap) {
  const isHand = scene.request.ask === "legal";
  // Pips cannot be read on a small card.
  const size = isHand || !tap || scene.table.length > 5 ? "small" : "";
  const choice = (/** @type {string} */ code) => {
    const pressed = isHand && tap ? { "aria-pressed": picks.includes(code) } : {};
    return card(code, picks.includes(code) ? `${size}.winner` : size, tap ? { id: `answer-${code}`, onclick: () => tap(code), ...pressed } : {});
  };
  const played = (/** @type {string} */ code, /** @type {number} */ index) =>
    h("li", null, isHand ? card(code, size) : choice(code), h("small", null, index ? say("nth", { number: index + 1 }) : say("lead")));
  return h(`div.felt.${isHand ? "with-hand" : ""}`, null,
    h("p.about", null, scene.notes.map((note) => [h("span", null, rich(note)), " "])),
    scene.table.length > 0 && h("ol.trick", null, scene.table.map(played)),
    isHand && [scene.table.length > 0 && h("p.about", null, say("hand")), h("div.hand", null, scene.choices.map(choice))]);
}

/** @param {Scene} scene */
function controls(scene) {
  const { ask } = scene.request;
  if (ask === "winner") return [table(scene, [], (code) => reply([code])), h("p.quiet", null, say("tap_winner"))];
  if (ask === "outcome") {
    const side = (/** @type {string} */ one) => h("button.answer", { id: `answer-${one}`, onclick: () => reply([one]) }, h("b", null, say(`won_${one}`)));
    return [table(scene, []), h("div.answers", null, scene.choices.map(side))];
  }
  const toggle = (/** @type {string} */ code) => {
    picked = picked.includes(code) ? picked.filter((one) => one !== code) : [...picked, code];
    fill(byId("interview-body"), controls(scene));
  };
  return [
    table(scene, picked, toggle),
    h("div.row.even", null,
      h("button", { id: "any-card", onclick: () => reply(scene.choices) }, say("any_card")),
      h("button.primary", { id: "these-cards", disabled: !picked.length, onclick: () => reply(picked) }, say(picked.length ? "these_cards" : "tap_legal"))),
  ];
}

/** An earlier answer, with the way to take it back. @param {number} index */
function given(index) {
  const [scene, { picks }] = [step?.scenes[index], state.answers[index]];
  const { ask } = scene.request;
  const words = picks.length ? say(ask === "outcome" ? `won_${picks[0]}` : `said_${ask}`, { cards: picks.map(cardName).join(" ") }) : say("dont_know");
  return h("li.given", null, table(scene, picks), h("b", null, rich(words)),
    h("button", { onclick: () => askAgain(index) }, say("ask_again")));
}

/** @param {{text: string, verdict: string, doubtful: string[], missed: number[], warnings: string[], rules: Learned[]}} house */
function result(house) {
  const rule = (/** @type {Learned} */ one) => h("li", null, one.title && h("b", null, one.title), rich(one.words), one.guess && h("span.count.guess", null, say("guess")));
  return [
    h("ul.learned", null, house.rules.map(rule)),
    house.warnings.map((words) => h("p.note.caution", null, rich(words))),
    house.missed.length > 0 && [h("p.note.bad", null, say("missed")), h("ul.givens", null, house.missed.map(given))],
    h("p.note", null, say("unasked"), " ", say("change_later")),
    house.doubtful.length > 0 && h("details.why", null, h("summary", null, say("many_doubtful", { count: house.doubtful.length })), h("p", null, house.doubtful.join(say("comma")))),
    step?.scenes?.length > 0 && h("details.why", null, h("summary", null, say("your_answers")), h("ul.givens", null, step?.scenes.map((/** @type {Scene} */ _, /** @type {number} */ index) => given(index)))),
  ];
}

function take() {
  const { text, verdict } = step?.house ?? {};
  addHouse(text);
  store.set(KEY, null);
  openTab(verdict === "proved" ? "rules" : "verdict");
  steady(document.body);
}

/** The heading, what goes below it, and what "don't know" does. @returns {[string, unknown, (() => void)?]} */
function view() {
  const setting = !isWriting && !step && outright()[state.values.length];
  if (setting) {
    const choose = (/** @type {number | null} */ value) => go({ values: [...state.values, value] });
    const one = (/** @type {number} */ value) => h("button.number", { id: `value-${value}`, onclick: () => choose(value) }, value);
    return [setting.words, h("div.numbers", null, range(setting.low, setting.high).map(one)), () => choose(null)];
  }
  if (!step) return isWriting ? [say("writing"), waiting("checking_long")] : [say("thinking"), h("div.felt.blank", null, waiting("wait"))];
  if (step.errors) {
    const restart = h("button", { onclick: () => go(blank()) }, say("start_over"));
    return [say("stopped"), [problems(step.errors), h("div.row", null, h("button", { onclick: () => go() }, say("again")), restart)]];
  }
  if (step.house) return [say(step.house.verdict === "proved" ? "made_and_proved" : "made"), result(step.house)];
  if (step.at_odds) {
    const last = state.answers.length - 1;
    const skip = () => go({ answers: [...state.answers.slice(0, last), { ...state.answers[last], picks: [] }] });
    return [say(step.at_odds.length > 1 ? "at_odds" : "unheard_of"), h("ul.givens.at-odds", null, step.at_odds.map(given)), skip];
  }
  return [step.question.words, controls(step.question), () => reply([])];
}

function draw() {
  const [words, content, dontKnow] = view();
  const count = state.values.length + state.answers.length;
  const isAsking = !step?.house && !isWriting;
  const hadFocus = panel.contains(document.activeElement);
  panel.dataset.state = step?.house ? "house" : step?.at_odds ? "at-odds" : step?.question?.request.ask ?? (dontKnow ? "setting" : step ? "stopped" : "waiting");
  fill(panel,
    count === 0 && isAsking && [h("h2.title", null, say("interview")), h("p", null, say("interview_long"))],
    isAsking && h("p.eyebrow", null, say("question_number", { number: count + (step?.at_odds ? 0 : 1) })),
    h(`h2.question.${step?.house?.verdict === "proved" ? "proved" : ""}`, { id: "asked", tabIndex: -1, "aria-live": "polite" }, words),
    h("div", { id: "interview-body" }, content),
    count === 0 && isAsking && h("p.row.other-ways", null,
      h("button.link", { id: "skip-interview", onclick: addBlank }, say("new_blank")), h("button.link", { onclick: pickFile }, say("open_file"))),
    h("div.row.even.thumb", null,
      h("button", { id: "interview-back", disabled: count === 0 && isAsking, onclick: back }, say(!isAsking && !isFinished ? "ask_more" : "one_back")),
      step?.house && h("button.primary", { id: "take-house", onclick: take }, say("take_house")),
      isAsking && h("button", { id: "dont-know", disabled: !dontKnow, onclick: dontKnow }, say("dont_know")),
      isAsking && h("button", { id: "interview-stop", onclick: () => write(false) }, say("stop_here"))));
  steady(byId("interview-body"));
  steady(byId(step?.house ? "take-house" : "dont-know") ?? panel);
  scrollTo(0, 0);
  if (hadFocus && !panel.contains(document.activeElement)) byId("asked")?.focus({ preventScroll: true });
}

on("interview", () => {
  const earlier = store.get(KEY);
  document.body.dataset.screen = "interview";
  memory("sessionStorage").set("open", "interview");
  toast();
  drawTitle();
  go(Array.isArray(earlier?.values) && Array.isArray(earlier.answers) ? { ...blank(), ...earlier } : blank());
});
on("language", () => document.body.dataset.screen === "interview" && (step?.house ? write(isFinished) : go()));
on("house", () => {
  turn += 1;
  document.body.dataset.screen = "work";
});
