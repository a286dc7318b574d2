// The list of the player's houses, and the ways in which one gets there: made anew, from a file, from a link.

import { byId, download, h, openDialog, openTab, toast } from "./dom.js";
import { host } from "./host.js";
import { base64, houseIn, isLink } from "./link.js";
import { DISK } from "./places.js";
import { call, language, say } from "./server.js";
import { everyKept, keep, kept, memory, newId, parentsOf, remove, titleOf } from "./shelf.js";
import { disk, on, open, reload, replaceText, tell, work } from "./work.js";

const MOST_FILE_BYTES = 500_000;

/** @typedef {{id: string, title: string, detail: string, text: string, about: {text: string}}} Listed */

/** @returns {Listed[]} */
export function ownHouses() {
  const title = (/** @type {string} */ text) => titleOf(text, language) || say("untitled");
  const inBrowser = everyKept().filter(({ id }) => id !== disk?.rescue).map((house) => ({
    id: house.id,
    title: title(house.text),
    detail: [house.rescues && say("rescued_from", house.rescues), new Date(house.edited).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })].filter(Boolean).join("　"),
    text: house.text,
    about: { text: house.text, kept: parentsOf(house) },
  }));
  const onDisk = disk && { id: DISK, title: title(disk.text), detail: disk.name, text: disk.text, about: { text: disk.text } };
  return onDisk ? [onDisk, ...inBrowser] : inBrowser;
}

export function unusedTitle() {
  const taken = ownHouses().filter(({ id }) => id !== DISK || !disk?.isNew).map((one) => one.title);
  const titles = [...taken, ""].map((_, index) => say("new_title") + (index ? ` ${index + 1}` : ""));
  return titles.find((one) => !taken.includes(one)) ?? "";
}

/** A file that is yet to be made takes the first house. No house ever takes another's place. @param {string} text */
export function addHouse(text) {
  if (disk?.isNew) {
    open(DISK);
    const ownLine = disk.text.match(/^# yoromeki web\n/)?.[0] ?? "";
    replaceText(ownLine + text);
  } else {
    open(keep({ id: newId(), text }));
    // So that the browser does not clear the store to make room.
    navigator.storage?.persist?.();
  }
}

export function addBlank() {
  if (disk?.isNew) open(DISK);
  else addHouse(host.texts.starters[language].replace(say("new_title"), unusedTitle()));
  openTab("rules");
}

/** @param {Omit<import("./shelf.js").Kept, "id" | "edited">} house */
function receive(house) {
  const same = everyKept().find((one) => !one.rescues && one.text === house.text && one.file === (house.file ?? one.file) && JSON.stringify(parentsOf(one)) === JSON.stringify(parentsOf(house)));
  open(same?.id ?? keep({ ...house, id: newId(), opened: Date.now() }));
  toast(say(same ? "already_here" : "received", { title: titleOf(house.text, language) || say("untitled") }));
  openTab("rules");
}

/** @param {File} file */
async function openFile(file) {
  toast(say("opening"));
  const bytes = file.size <= MOST_FILE_BYTES && (await file.arrayBuffer().catch(() => null));
  const reply = bytes && (await call("decode", { name: file.name, base64: base64(new Uint8Array(bytes)) }));
  if (reply && reply.text !== undefined) receive({ text: reply.text, file: file.name.replace(/\.txt$/i, "") });
  else toast(say(bytes === false ? "file_too_large" : reply && reply.failed ? reply.failed : "file_unreadable", { name: file.name }));
}

export const pickFile = () => byId("picker")?.click();

/** Resolves to whether the address held a house. */
export async function followLink() {
  if (!isLink(location.hash)) return false;
  const fragment = location.hash;
  const house = await houseIn(fragment);
  if (typeof house === "string") openDialog(say("link_unreadable"), h("p", { role: "alert" }, say(house)));
  else receive({ text: house.text, parents: house.kept });
  if (location.hash === fragment) history.replaceState(null, "", location.pathname + location.search);
  return typeof house !== "string";
}

export const downloadFile = () => download(work.place?.name ?? `${titleOf(work.text, language) || "house"}.yoro`, work.text);

/** Opens what this tab had open, or else the latest house, or else the interview. */
export function resume() {
  const ids = [memory("sessionStorage").get("open"), ...ownHouses().map(({ id }) => id).filter((id) => id !== DISK || !disk?.isNew)];
  const untold = everyKept().filter(({ id, rescues }) => rescues && !rescues.isTold && id !== disk?.rescue);
  for (const { rescues, ...house } of untold) if (rescues) keep({ ...house, rescues: { ...rescues, isTold: true } });
  // `yoromeki web` is about its file, even a new one.
  const isOpen = ids[0] !== "interview" && (disk?.isNew ? ids.slice(0, 1) : ids).some((id) => id && open(id));
  if (!isOpen) tell("interview");
  if (untold.length) toast(say("has_rescued"));
}

/** @param {Listed} house */
function confirmRemoval({ id, title, text }) {
  const onclick = () => {
    remove(id);
    toast();
    if (work.place?.id !== id) reload();
    else {
      work.place = null;
      resume();
    }
    list();
  };
  openDialog(say("remove_house", { title }),
    h("p", null, say("remove_house_long")),
    h("div.row", null,
      h("button", { onclick: () => download(kept(id)?.file ?? `${title}.yoro`, text) }, say("keep_mine")),
      h("button", { onclick: list, autofocus: true }, say("keep_house")),
      h("button.danger", { id: "remove-house", onclick }, say("remove"))));
}

function list() {
  const closing = (/** @type {() => void} */ action) => () => {
    /** @type {HTMLDialogElement} */ (byId("dialog")).close();
    action();
  };
  const row = (/** @type {Listed} */ house) =>
    h("li.entry", null,
      h("button.answer.words", { onclick: closing(() => open(house.id)), "aria-current": house.id === work.place?.id },
        h("b", null, house.title), h("small", null, house.detail)),
      house.id !== DISK && h("button", { onclick: () => confirmRemoval(house), "aria-label": say("remove_rule", house) }, say("remove")));
  openDialog(say("your_houses"),
    h("ul", { id: "house-list" }, ownHouses().map(row)),
    h("div.answers", null,
      h("button.primary", { id: "new-interview", onclick: closing(() => tell("interview")) }, say("new_by_interview")),
      h("button", { id: "new-blank", onclick: closing(addBlank) }, say("new_blank")),
      h("button", { id: "new-file", onclick: closing(pickFile) }, say("open_file")),
      h("button.small-only", { onclick: closing(() => byId("language")?.click()) }, say("other_language"))),
    h("p.quiet", null, say("kept_here")));
}

export function drawTitle() {
  const isOpen = work.place && document.body.dataset.screen === "work";
  byId("house-name")?.replaceChildren(isOpen ? titleOf(work.text, language) || say("untitled") : say("your_houses"));
}

const picker = /** @type {HTMLInputElement} */ (byId("picker"));
picker.onchange = async () => {
  const files = [...(picker.files ?? [])];
  for (const file of files) await openFile(file);
  picker.value = "";
};
byId("houses")?.addEventListener("click", list);
addEventListener("hashchange", followLink);
on("file", drawTitle);
