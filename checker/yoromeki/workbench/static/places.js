// Where the open house is saved: in this browser, or in the file of `yoromeki web`.

import { call } from "./server.js";
import { discard, everyKept, forget, isStored, keep, kept, memory, newId, parentsOf, stored } from "./shelf.js";

export const DISK = "disk";

/** Why a text is not saved. @typedef {{kind: "changed" | "missing" | "removed" | "not_saved" | "no_store" | "unsafe", message?: string}} Trouble */

const [local, session] = [memory("localStorage"), memory("sessionStorage")];

/** A house in the browser's store. */
export class InBrowser {
  /** @type {Trouble | null} */
  trouble = null;
  hasForked = false;

  /** @param {import("./shelf.js").Kept} house */
  constructor(house) {
    this.id = house.id;
    this.house = house;
    /** What the store was last seen to hold. */
    this.base = stored(house.id)?.text;
    this.trouble = isStored(house.id) ? null : { kind: "no_store" };
  }

  get name() {
    return this.house.file;
  }

  /** What a request must say of it. @param {string} text */
  about(text) {
    return { text, kept: parentsOf({ ...(kept(this.id) ?? this.house), text }) };
  }

  /** If another tab has changed the house meanwhile, both texts are kept. @param {string} text */
  note(text) {
    const there = stored(this.id);
    // Writing back what another tab wrote could undo its next keystroke.
    if (there && text === this.base && !this.trouble) return;
    this.house = kept(this.id) ?? this.house;
    this.hasForked = Boolean(there && ![this.base, text].includes(there.text));
    // A rescued text is another tab's to write and to delete.
    if (this.hasForked || this.house.rescues) {
      forget(this.id);
      this.id = newId();
      this.house = { ...this.house, file: undefined, rescues: undefined };
    }
    keep((this.house = { ...this.house, id: this.id, text, edited: Date.now() }));
    this.base = stored(this.id)?.text;
    this.trouble = isStored(this.id) ? null : { kind: "no_store" };
  }

  /** @param {string} text */
  async save(text) {
    if (this.trouble?.kind === "no_store") this.note(text);
  }

  /** The text as it now is elsewhere, if that may take the place of the one here. */
  async read() {
    if (!isStored(this.id)) return undefined;
    this.base = stored(this.id)?.text;
    this.trouble = this.base === undefined ? { kind: "removed" } : null;
    return this.base;
  }

  restore() {
    this.trouble = { kind: "no_store" };
  }
}

/** The file. Text that has not reached it is a house in the browser meanwhile, one for each tab. */
export class OnDisk {
  id = DISK;
  /** @type {Trouble | null} */
  trouble = null;
  hasForked = false;
  rescue = newId();

  /** @param {import("./shapes.js").Reply} file */
  constructor(file) {
    this.file = file;
    /** @type {string | null} What the disk is known to hold. */
    this.saved = file.text ?? null;
    this.text = file.text ?? "";
    const earlier = local.get(`work ${file.path}`);
    if (earlier && isStored(this.#rescued(newId(), earlier.text, earlier.version))) local.set(`work ${file.path}`, null);
    const rescues = everyKept().filter((one) => one.rescues?.path === file.path);
    const own = rescues.find((one) => one.id === session.get("rescue"));
    const taken = own ?? rescues.find((one) => one.rescues?.version === file.version && !one.rescues?.isTold);
    const seen = local.get(`seen ${file.path}`);
    if (taken?.rescues && taken.text !== file.text) {
      // It may replace only the version that it started from.
      if (taken.rescues.version !== file.version) this.#lose(taken.rescues.version);
      this.text = taken.text;
    } else if (!file.version && (file.missing || seen)) {
      this.#lose("gone");
      this.text = file.missing ? file.text : seen;
    }
    if (file.path) this.note(this.text);
    for (const one of rescues) if ([this.text, file.text].includes(one.text) && isStored(this.rescue)) discard(one.id);
  }

  /** @returns {string} */
  get name() {
    return this.file.name;
  }

  get isNew() {
    return !this.file.version && this.text === this.saved;
  }

  /** @param {string} text */
  about(text) {
    return { text };
  }

  /** @param {string} text */
  note(text) {
    this.text = text;
    if (text === this.saved || (this.file.errors && !text)) discard(this.rescue);
    else if (kept(this.rescue)?.text !== text || kept(this.rescue)?.rescues?.version !== this.file.version) {
      session.set("rescue", this.#rescued(this.rescue, text, this.file.version));
    }
    if (this.file.version && this.saved !== null) local.set(`seen ${this.file.path}`, this.saved);
  }

  /** @param {string} text */
  async save(text) {
    const { path, version } = this.file;
    const reply = text === this.saved || this.file.errors ? this.file : await call("file", { text, path, version }, "PUT");
    const there = reply.changed ? await call("file") : null;
    const isThere = there?.path === path && there?.version && there.text === text;
    if (isThere || (reply !== this.file && reply.version)) {
      this.file = { ...this.file, version: isThere ? there.version : reply.version };
      this.saved = text;
    }
    this.note(this.text);
    if (reply.errors) this.trouble = { kind: isStored(this.rescue) ? "not_saved" : "unsafe", message: reply.errors[0].message };
    else this.trouble = there && !isThere ? { kind: there.path === path && !there.version ? "missing" : "changed" } : null;
  }

  /** The text as it now is on the disk, if that may take the place of the one here. */
  async read() {
    const file = await call("file");
    const isFirstRead = this.file.errors && !this.text;
    if (file.errors || (!isFirstRead && (file.path !== this.file.path || this.text !== this.saved))) return this.text;
    if (!file.version && this.file.version) this.#lose(this.file.version);
    else [this.file, this.saved, this.text] = [file, file.text, file.text];
    return this.text;
  }

  /** The player gives way to the disk. The text that was here stays among the browser's houses. */
  async yield() {
    const [file, rescue] = [await call("file"), kept(this.rescue)];
    if (file.errors) return this.text;
    if (rescue?.rescues) keep({ ...rescue, rescues: { ...rescue.rescues, isTold: true } });
    session.set("rescue", null);
    local.set(`seen ${this.file.path}`, null);
    [this.rescue, this.file, this.saved, this.text] = [newId(), file, file.text, file.text];
    return this.text;
  }

  /** The next save makes the file anew. */
  restore() {
    this.#lose("");
  }

  /** @param {string} version */
  #lose(version) {
    this.file = { ...this.file, version };
    this.saved = null;
  }

  /** @param {string} id @param {string} text @param {string} version */
  #rescued(id, text, version) {
    return keep({ id, text, rescues: { path: this.file.path, name: this.file.name, version } });
  }
}
