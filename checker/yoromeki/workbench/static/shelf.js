// The houses that this browser keeps. One that the store will not take stays in memory, and that is reported.

import { host } from "./host.js";

const PREFIX = "yoromeki house ";
const QUOTED = String.raw`(?:"((?:\\.|[^"\\\n])*)"|[“「『＂]([^”」』＂\n]*)[”」』＂])`;

/**
 * @typedef {object} Kept
 * @property {string} id
 * @property {string} text
 * @property {number} edited
 * @property {string} [file] The name that it was opened under, by which others may extend it.
 * @property {number} [opened]
 * @property {Record<string, string>} [parents] Copies of those that are not on the shelf, such as a link brings.
 * @property {{path: string, name: string, version: string, isTold?: boolean}} [rescues] The file that it could not be saved in.
 */

/** @type {Map<string, Kept>} */
const unstored = new Map();

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const isStored = (/** @type {string} */ id) => !unstored.has(id);
export const forget = (/** @type {string} */ id) => unstored.delete(id);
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
}

const plain = (/** @type {string} */ name) => name.normalize("NFKC").toLowerCase().replace(/^.*[\\/]/, "").replace(/\.yoro$/, "");

/**
 * The texts that this one extends, by their file names. Of files with one name, it takes the last that was opened
 * before it, or else the first after. So a file that is opened later changes no house that could be read.
 * @param {Partial<Kept> & {text: string}} house @returns {Record<string, string>}
 */
export function parentsOf({ text, id, opened = Infinity, parents = {} }, children = /** @type {unknown[]} */ ([])) {
  const header = text.replace(new RegExp(`(${QUOTED})|[#＃].*`, "g"), "$1").normalize("NFKC");
  const found = header.match(new RegExp(String.raw`ruleset\s*(?:${QUOTED}\s*){1,2}extends\s*(?:${QUOTED}|([^\s"]+))`, "i"));
  const named = found?.slice(3).find(Boolean);
  if (!named || host.texts.houses.en.some((one) => one.name === named.toLowerCase())) return {};
  const isNamed = (/** @type {string | undefined} */ file) => file !== undefined && plain(file) === plain(named);
  if (Object.keys(parents).some(isNamed)) return parents;
  const files = everyKept().filter((one) => isNamed(one.file) && ![id, ...children].includes(one.id));
  files.sort((a, b) => (a.opened ?? 0) - (b.opened ?? 0));
  const parent = files.findLast((one) => (one.opened ?? 0) < opened) ?? files[0];
  return parent?.file ? { ...parentsOf(parent, [...children, id]), [parent.file]: parent.text } : {};
}

/** A house that extends it keeps its own copy. */
export function remove(/** @type {string} */ id) {
  const before = everyKept().filter((one) => one.id !== id).map((one) => /** @type {const} */ ([one, parentsOf(one)]));
  discard(id);
  for (const [house, parents] of before) if (JSON.stringify(parentsOf(house)) !== JSON.stringify(parents)) keep({ ...house, parents });
}

/** Read from the text, so that the list needs no checker. @param {string} text @param {string} language */
export function titleOf(text, language) {
  const found = text.match(new RegExp(String.raw`^[^#＃\n]*?ruleset\s*${QUOTED}(?:\s*${QUOTED})?`, "im")) ?? [];
  const title = (language === "ja" && (found[3] ?? found[4])) || (found[1] ?? found[2] ?? "");
  return title.replace(/\\(.)/g, "$1").trim();
}
