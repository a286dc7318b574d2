// The houses that this browser keeps. One that the store will not take stays in memory, and that is reported.

const PREFIX = "yoromeki house ";

/**
 * @typedef {object} Kept
 * @property {string} id
 * @property {string} text
 * @property {number} edited
 * @property {string} [file] The name that it was opened under, by which others may extend it.
 * @property {Record<string, string>} [parents] Those that came with it in a link.
 * @property {{path: string, name: string, version: string, isTold?: boolean}} [rescues] The file that it could not be saved in.
 */

/** @type {Map<string, Kept>} */
const unstored = new Map();

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const isStored = (/** @type {string} */ id) => !unstored.has(id);
export const allStored = () => unstored.size === 0;
export const isAboutHouses = (/** @type {StorageEvent} */ event) => event.key === null || event.key.startsWith(PREFIX);

/** What the browser remembers. `set` says whether it could. @param {"localStorage" | "sessionStorage"} storage */
export const memory = (storage) => ({
  /** @param {string} key @returns {any} */
  get(key) {
    try {
      return JSON.parse(window[storage].getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {unknown} value */
  set(key, value) {
    try {
      if (value === null) window[storage].removeItem(key);
      else window[storage].setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
  keys() {
    try {
      return Object.keys(window[storage]);
    } catch {
      return [];
    }
  },
});

const store = memory("localStorage");

/** @param {string} id @returns {Kept | undefined} */
export function stored(id) {
  const found = store.get(PREFIX + id);
  return typeof found?.text === "string" ? { ...found, id } : undefined;
}

export const kept = (/** @type {string} */ id) => unstored.get(id) ?? stored(id);

/** The latest first. @returns {Kept[]} */
export function everyKept() {
  const ids = store.keys().filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...ids, ...unstored.keys()])].flatMap((id) => kept(id) ?? []).sort((a, b) => b.edited - a.edited);
}

/** @param {Omit<Kept, "edited"> & {edited?: number}} house */
export function keep({ id, ...rest }) {
  const house = { edited: Date.now(), ...rest };
  if (store.set(PREFIX + id, house)) unstored.delete(id);
  else unstored.set(id, { ...house, id });
  return id;
}

export function discard(/** @type {string} */ id) {
  unstored.delete(id);
  store.set(PREFIX + id, null);
  for (const house of [...unstored.values()]) keep(house);
}

/** The texts that this one may extend, by their file names. @param {{text: string, id?: string, parents?: Record<string, string>}} house */
export function parentsOf({ text, id, parents = {} }) {
  const found = { ...parents };
  const plain = (/** @type {string} */ words) => words.normalize("NFKC").toLowerCase();
  const files = everyKept().filter((one) => one.id !== id);
  for (const child of new Set([text, ...Object.values(found)])) add(child);
  return found;

  function add(/** @type {string} */ child) {
    const named = plain(child).replace(/#.*/g, "").match(/\bextends\s*(["“「『].*|\S+)/)?.[1] ?? "";
    for (const { file, text } of files) {
      if (!file || file in found || !named.includes(plain(file).replace(/\.yoro$/, ""))) continue;
      found[file] = text;
      add(text);
    }
  }
}

/** Read from the text, so that the list needs no checker. @param {string} text @param {string} language */
export function titleOf(text, language) {
  const quoted = String.raw`(?:"((?:\\.|[^"\\\n])*)"|[“「『＂]([^”」』＂\n]*)[”」』＂])`;
  const found = text.match(new RegExp(String.raw`^[^#＃\n]*?ruleset\s*${quoted}(?:\s*${quoted})?`, "im")) ?? [];
  const title = (language === "ja" && (found[3] ?? found[4])) || (found[1] ?? found[2] ?? "");
  return title.replace(/\\(.)/g, "$1").trim();
}
