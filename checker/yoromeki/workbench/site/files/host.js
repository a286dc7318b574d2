// The host of the static site: one worker for what is answered at once, and one for long work.

import { Runner } from "./runner.js";

const OUTDATED_BY_AN_EDIT = ["check", "preview", "compare"];

/** @type {{texts: import("./shapes.js").Texts, parts: Record<string, {path: string, bytes: number}>}} */
const given = await (await fetch(new URL("start.json", import.meta.url))).json();
const total = Object.values(given.parts).reduce((sum, part) => sum + part.bytes, 0);

/** @type {import("./shapes.js").Loading} */
let state = { stage: "downloading", share: 0 };
/** @type {(state: import("./shapes.js").Loading) => void} */
let watcher = () => {};
const tell = (/** @type {import("./shapes.js").Loading} */ now) => watcher((state = now));

/** The service worker takes the parts from here, so that a first visit loads each only once. */
const handOver = async (/** @type {string} */ path, /** @type {Blob} */ packed) =>
  navigator.serviceWorker.controller || (await caches.open(`yoromeki ${new URL(".", location.href)} parts`)).put(path, new Response(packed));

async function download() {
  let loaded = 0;
  tell({ stage: "downloading", share: 0 });
  const unpacked = async (/** @type {string} */ path) => {
    const response = await fetch(path);
    if (!response.ok || !response.body) throw new Error(`${path}: ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      if (state.stage === "downloading") tell({ stage: "downloading", share: (loaded += read.value.length) / total });
    }
    const packed = new Blob(chunks);
    await handOver(path, packed).catch(() => {});
    return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  };
  const source = await (await fetch(new URL("worker.js", import.meta.url))).text();
  const parts = await Promise.all(Object.entries(given.parts).map(async ([name, { path }]) => [name, await unpacked(path)]));
  tell({ stage: "starting", share: 1 });
  keepForOffline();
  return { script: URL.createObjectURL(new Blob([source], { type: "text/javascript" })), parts: Object.fromEntries(parts) };
}

/** @type {ReturnType<typeof download> | null} */
let downloading = null;
const load = () =>
  (downloading ??= download().catch((error) => {
    downloading = null;
    throw error;
  }));

/** @type {() => void} */
let onRelease = () => {};
const isKept = Boolean(navigator.serviceWorker?.controller);
navigator.serviceWorker?.addEventListener("controllerchange", () => isKept && onRelease());

function keepForOffline() {
  navigator.serviceWorker?.register("offline.js").then((registration) => registration.update()).catch(() => {});
}

/** @param {string} [fault] */
function onReady(fault) {
  tell({ stage: fault ? "not_loaded" : "ready", share: 1 });
  if (!fault) start(slow);
}
const quick = new Runner(load, onReady);
const slow = new Runner(load, (fault) => fault && onReady(fault));
const start = (/** @type {Runner} */ runner) => runner.start().catch((error) => onReady(String(error)));
// An interview needs only this one for a long while, and two starts slow each other down.
start(quick);

let book = "";

/** @type {import("./shapes.js").Host} */
export const host = {
  hasDisk: false,
  texts: { ...given.texts, language: navigator.language.startsWith("ja") ? "ja" : "en" },
  call(route, body = {}, language) {
    if (route !== "job") return quick.run({ route, body, language });
    const isOutdated = (/** @type {Record<string, unknown>} */ other) =>
      other.kind === body.kind || (body.kind === "check" && other.text !== body.text && OUTDATED_BY_AN_EDIT.includes(String(other.kind)));
    slow.cancel((task) => isOutdated(task.body), false);
    return slow.run({ route, body, language });
  },
  cancel: (kind) => slow.cancel((task) => task.body.kind === kind, true),
  addressOf(text) {
    URL.revokeObjectURL(book);
    return (book = URL.createObjectURL(new Blob([text], { type: "text/html;charset=utf-8" })));
  },
  watch(listener, onNewRelease) {
    [watcher, onRelease] = [listener, onNewRelease];
    listener(state);
  },
  start: () => [quick, slow].forEach(start),
};
