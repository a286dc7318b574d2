// The one piece of state is the open house's text. Every switch and verdict is read from it.

import { toast } from "./dom.js";
import { host } from "./host.js";
import { DISK, InBrowser, OnDisk } from "./places.js";
import { call, say } from "./server.js";
import { allStored, isAboutHouses, kept, memory } from "./shelf.js";

const PAUSE_IN_TYPING = 500;
const RETRY = 2000;
const MOST_UNDONE = 100;

const session = memory("sessionStorage");
export const disk = host.hasDisk ? new OnDisk(await call("file")) : null;

/** @typedef {import("./shapes.js").Reply} Reply */
export const work = {
  place: /** @type {InBrowser | OnDisk | null} */ (null),
  text: "",
  /** The back end's reading of the text. */
  view: /** @type {Reply | null} */ (null),
  /** The last switches that could be read. */
  rules: /** @type {any} */ (null),
  table: /** @type {any} */ (null),
  /** Null while the proof runs. */
  verdict: /** @type {Reply | null} */ (null),
  past: /** @type {string[]} */ ([]),
  future: /** @type {string[]} */ ([]),
};

/** @type {Record<string, (() => void)[]>} */
const listeners = {};
export const on = (/** @type {string} */ event, /** @type {() => void} */ listener) => (listeners[event] ??= []).push(listener);
export const tell = (/** @type {string[]} */ ...events) => events.forEach((event) => listeners[event]?.forEach((listener) => listener()));

/** A call about the open house. @param {string} route @param {Record<string, unknown>} [more] @returns {Promise<Reply>} */
export const ask = (route, more) => call(route, { ...work.place?.about(work.text), ...more });

const historyKey = () => `work ${work.place === disk ? disk?.file.path : work.place?.id}`;

/** @param {string} id */
export function open(id) {
  const house = kept(id);
  const place = id === DISK ? disk : house && new InBrowser(house);
  if (!place) return false;
  clearTimeout(typing);
  toast();
  Object.assign(work, { place, view: null, rules: null, table: null, verdict: null });
  Object.assign(work, { text: house?.text ?? disk?.text, past: [], future: [] }, session.get(historyKey()));
  session.set("open", id);
  tell("house", "text", "view", "verdict", "file");
  reload();
  return true;
}

// Edits and saves go one at a time, each on the text as it then is.
/** @type {Promise<any>} */
let queue = Promise.resolve();
const inTurn = (/** @type {() => Promise<any>} */ task) => (queue = queue.then(task).catch(reportError));

function afterSaving() {
  if (!work.place) return;
  if (document.body.dataset.screen === "work") session.set("open", work.place.id);
  if (work.place.hasForked) toast(say("forked"));
  work.place.hasForked = false;
}

let typing = 0;
/** @param {string} text */
function setText(text, { typed = false, remember = true, composing = false } = {}) {
  if (remember && !(typed && typing)) {
    work.past = [...work.past, work.text].slice(-MOST_UNDONE);
    work.future = [];
  }
  Object.assign(work, { text, verdict: null });
  work.place?.note(text);
  afterSaving();
  session.set(historyKey(), { past: work.past, future: work.future });
  clearTimeout(typing);
  // Half-converted Japanese is no error to point out.
  typing = typed ? setTimeout(composing ? () => {} : refresh, PAUSE_IN_TYPING) : 0;
  tell(typed ? "typed" : "text", "verdict", "file");
  if (!typed) refresh();
}

export const type = (/** @type {string} */ text, composing = false) => setText(text, { typed: true, composing });
export const replaceText = (/** @type {string} */ text) => text !== work.text && setText(text);

let answered = { text: "", games: [] };
/** The games of the findings so far go along to the next check, which may then need no proof. @param {string} text */
export function answer(text) {
  answered = { text, games: work.verdict?.games ?? [] };
  replaceText(text);
}

/** @param {"past" | "future"} from @param {"past" | "future"} to */
function travel(from, to) {
  // After the edits that were asked for before it.
  inTurn(async () => {
    const text = work[from].pop();
    if (text === undefined) return;
    work[to].push(work.text);
    toast();
    setText(text, { remember: false });
  });
}
export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

/**
 * Resolves to whether the edit was made. One that points into the text says which text it means.
 * @param {Record<string, unknown>} edit @param {string} [meant] @returns {Promise<boolean>}
 */
export function edit(edit, meant) {
  const place = work.place;
  return inTurn(async () => {
    const text = work.text;
    if (place !== work.place || text !== (meant ?? text)) return false;
    const { notices, ...view } = await ask("rules", { edit });
    const made = view.text !== undefined && text === work.text && place === work.place;
    if (made) replaceText(view.text);
    // Drawn again in any case, so that a switch that was refused goes back.
    if (made || work.view) show(made ? view : work.view);
    if (made) toast(...notices);
    else toast(view.offline ? say("no_server") : say("not_edited"));
    return made;
  });
}

let retrying = 0;
export function refresh() {
  typing = 0;
  inTurn(async () => {
    if (!work.place) return;
    await work.place.save(work.text);
    if (disk && disk !== work.place && disk.text !== disk.saved) await disk.save(disk.text);
    afterSaving();
    tell("file");
    // Not awaited: the checker may still be loading, and saving and undoing must not wait for it.
    read();
  });
}

async function read() {
  const about = wanted();
  const view = await ask("rules");
  delete view.notices;
  if (about !== wanted()) return;
  clearTimeout(retrying);
  if (view.offline || disk?.trouble?.message) retrying = setTimeout(refresh, RETRY);
  if (JSON.stringify(view) !== JSON.stringify(work.view)) show(view);
  if (view.errors?.length) work.verdict = work.view;
  else if (work.verdict ? work.verdict.errors : proving !== about) prove();
  tell("verdict");
}

/** @param {Reply | null} view */
function show(view) {
  Object.assign(work, { view, rules: view?.rules ?? work.rules, table: view?.table ?? work.table });
  tell("view");
}

/** What the proof that is under way is of. */
let proving = "";
let proofs = 0;
const wanted = () => JSON.stringify([work.place?.about(work.text), document.documentElement.lang]);

let isStopped = false;
export function stopProof() {
  isStopped = true;
  host.cancel("check");
}

export async function prove(patience = RETRY) {
  isStopped = false;
  const [about, mine] = [(proving = wanted()), ++proofs];
  work.verdict = null;
  tell("verdict");
  const verdict = await ask("job", { kind: "check", games: answered.text === work.text ? answered.games : [] });
  // The server makes one proof at a time, so another tab's may have ended this one.
  if (verdict.cancelled && !isStopped) await new Promise((done) => setTimeout(done, patience));
  if (mine !== proofs) return;
  proving = "";
  if (about !== wanted()) return;
  if (verdict.cancelled && !isStopped) return void prove(2 * patience);
  work.verdict = verdict;
  tell("verdict");
}

/** Takes up the house as it now is elsewhere. Undo brings back what was here. */
export function reload({ overUnsaved = false } = {}) {
  const place = work.place;
  return inTurn(async () => {
    const before = work.text;
    const text = await (overUnsaved && disk ? disk.yield() : place?.read());
    if (place !== work.place || before !== work.text) return;
    if (text !== undefined) replaceText(text);
    // A parent that is the user's own may have changed too.
    if (work.rules?.parent && !work.rules.house) work.verdict = null;
    refresh();
  });
}

addEventListener("storage", (event) => {
  if (!isAboutHouses(event)) return;
  // No other tab can take away the only copy of a text.
  if (disk && disk.text !== disk.saved) disk.note(disk.text);
  if (work.place && work.place !== disk && kept(work.place.id)?.text !== work.text) reload();
});
addEventListener("beforeunload", (event) => allStored() || event.preventDefault());
