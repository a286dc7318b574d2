// The one piece of state is the rule file's text. Every switch and verdict is read from it.

import { toast } from "./dom.js";
import { call, memory } from "./server.js";

const PAUSE_IN_TYPING = 500;
const RETRY = 2000;
const MOST_UNDONE = 100;

const onDisk = await call("file");
const unsaved = memory("localStorage");
const session = memory("sessionStorage");
const key = `work ${onDisk.path}`;
const draft = unsaved.get(key);

export const work = {
  file: onDisk, // as it was last read or saved
  text: draft?.text ?? onDisk.text ?? "",
  view: null, // the server's reading of the text
  rules: null, // the last switches that could be read
  table: null,
  verdict: null, // null while the proof runs
  trouble: null, // why the text is not saved: {changed} or {errors}
  past: [],
  future: [],
  ...session.get(key),
};
// Work that never reached the disk may only replace the version that it started from.
if (draft && draft.text !== onDisk.text && draft.version !== onDisk.version) {
  work.file = { ...onDisk, version: draft.version, text: null };
}

const listeners = {};
export const on = (event, listener) => (listeners[event] ??= []).push(listener);
const tell = (...events) => events.forEach((event) => listeners[event]?.forEach((listener) => listener()));

export const isSaved = () => work.text === work.file.text;

function keepInBrowser() {
  unsaved.set(key, isSaved() ? null : { text: work.text, version: work.file.version });
}

function keepHistory() {
  work.past = work.past.slice(-MOST_UNDONE);
  session.set(key, { past: work.past, future: work.future });
}

// Edits, saves and readings go one at a time, each on the text as it then is.
let queue = Promise.resolve();
const inTurn = (task) => (queue = queue.then(task).catch(reportError));

let typing = null;
function setText(text, { typed = false, remember = true } = {}) {
  if (remember && !(typed && typing)) {
    work.past.push(work.text);
    work.future = [];
  }
  keepHistory();
  Object.assign(work, { text, verdict: null });
  keepInBrowser();
  clearTimeout(typing);
  typing = typed ? setTimeout(refresh, PAUSE_IN_TYPING) : null;
  tell(typed ? "typed" : "text", "verdict", "file");
  if (!typed) refresh();
}

export const type = (text) => setText(text, { typed: true });
const replaceText = (text) => text !== work.text && setText(text);

let answered = {};
/** The games of the findings so far go along to the next check, which may then need no proof. */
export function answer(text) {
  answered = { text, games: work.verdict.games };
  replaceText(text);
}

function travel(from, to) {
  if (!from.length) return;
  to.push(work.text);
  setText(from.pop(), { remember: false });
}
export const undo = () => travel(work.past, work.future);
export const redo = () => travel(work.future, work.past);

/** Resolves to whether the server made the edit. */
export function edit(edit) {
  return inTurn(async () => {
    const text = work.text;
    const reply = await call("rules", { text, edit });
    const made = reply.text !== undefined && text === work.text;
    const { notices, ...view } = reply;
    if (made) replaceText(view.text);
    // Drawn again in any case, so that a switch that was refused goes back.
    if (made || work.view) show(made ? view : work.view);
    toast(...(made ? notices : reply.errors.map((error) => error.message)));
    return made;
  });
}

let retrying;
export function refresh() {
  typing = null;
  return inTurn(async () => {
    await save();
    const text = work.text;
    const { notices, ...view } = await call("rules", { text });
    if (text !== work.text) return;
    clearTimeout(retrying);
    if (view.offline || work.trouble?.errors) retrying = setTimeout(refresh, RETRY);
    if (JSON.stringify(view) !== JSON.stringify(work.view)) show(view);
    if (view.errors.length) work.verdict = work.view;
    else if (!work.verdict || work.verdict.errors || work.verdict.cancelled) prove();
    tell("verdict");
  });
}

function show(view) {
  Object.assign(work, { view, rules: view.rules ?? work.rules, table: view.table ?? work.table });
  tell("view");
}

async function save() {
  const { text, file } = work;
  if (isSaved()) work.trouble = file.errors ? file : null;
  else {
    const reply = await call("file", { text, path: file.path, version: file.version }, "PUT");
    work.trouble = reply.version ? null : reply;
    if (reply.version) work.file = { ...file, text, version: reply.version };
  }
  keepInBrowser();
  tell("file");
}

let proofs = 0;
export async function prove() {
  const [text, mine] = [work.text, ++proofs];
  work.verdict = null;
  tell("verdict");
  const games = answered.text === text ? answered.games : [];
  const verdict = await call("job", { kind: "check", text, games });
  if (mine !== proofs || text !== work.text) return;
  work.verdict = verdict;
  tell("verdict");
}

/** Takes up the file as it now is on disk. Undo brings back what was here. */
export function reload({ overUnsaved = false } = {}) {
  return inTurn(async () => {
    const file = await call("file");
    if (file.errors || file.path !== work.file.path || !(overUnsaved || isSaved())) return;
    Object.assign(work, { file, trouble: null });
    replaceText(file.text);
    // A parent that is the user's own file may have changed too.
    if (work.rules?.parent && !work.rules.house) work.verdict = null;
    refresh();
  });
}
