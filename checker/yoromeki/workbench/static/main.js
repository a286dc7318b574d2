// @ts-nocheck
// Starts the page, and looks after its frame: the language, the tabs, undo, and whether the work is saved.

import "./book.js";
import { rich } from "./cards.js";
import "./compare.js";
import { byId, fill, h, openTab, toast } from "./dom.js";
import { downloadFile, drawTitle, followLink, resume } from "./houses.js";
import "./interview.js";
import "./loading.js";
import { language, say, switchLanguage } from "./server.js";
import "./share.js";
import "./switches.js";
import "./tools.js";
import "./verdict.js";
import { disk, on, redo, refresh, reload, tell, undo, work } from "./work.js";

function translate() {
  document.documentElement.lang = language;
  const each = (name, write) => document.querySelectorAll(`[data-${name}]`).forEach((one) => write(one, say(one.dataset[name])));
  each("text", (element, words) => (element.textContent = words));
  each("label", (element, words) => element.setAttribute("aria-label", words));
  each("placeholder", (element, words) => (element.placeholder = words));
  byId("status").textContent = say("checking");
  Object.assign(work, { verdict: null, view: null });
  drawTitle();
  tell("language");
  refresh();
}

function savingWords() {
  if (work.place !== disk) return say(work.place.trouble ? "unsaved" : "saved_here");
  return say(work.text !== disk.saved ? "unsaved" : disk.file.version ? "saved" : "will_save", disk);
}

function restore() {
  work.place.restore();
  refresh();
}

let shownTrouble;
function drawSaving() {
  if (!work.place) return;
  const { trouble, name } = work.place;
  byId("undo").disabled = !work.past.length;
  byId("redo").disabled = !work.future.length;
  byId("saved").textContent = savingWords();
  byId("saved").title = work.place.file?.path ?? "";
  if (shownTrouble === (shownTrouble = language + JSON.stringify(trouble))) return;
  fill(byId("banner"), trouble && [
    h("span", null, rich(say(trouble.kind, { name, ...trouble }))),
    h("button", { id: "keep-mine", onclick: downloadFile }, say("keep_mine")),
    trouble.kind === "changed" && h("button", { id: "take-theirs", onclick: () => reload({ overUnsaved: true }) }, say("take_theirs")),
    ["missing", "removed"].includes(trouble.kind) && h("button", { id: "restore", onclick: restore }, say("restore")),
  ]);
}

function undoByKeys(event) {
  const key = (event.ctrlKey || event.metaKey) && !event.isComposing && event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || event.target.matches("input[type=text], input[type=search]")) return;
  if (document.body.dataset.screen !== "work" || byId("dialog").open) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}

for (const tab of document.querySelectorAll("[data-open]")) {
  tab.onclick = () => openTab(tab.dataset.open);
}
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("language").onclick = () => {
  switchLanguage();
  toast();
  translate();
};
addEventListener("keydown", undoByKeys);
addEventListener("focus", () => reload());
// The second click of a double click would land on whatever the first one has put there.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("#own, #verdict, #house-list, .thumb") && event.stopPropagation(), true);
byId("toast-close").onclick = () => toast();
matchMedia("(min-width: 60rem)").onchange = ({ matches }) => matches && document.querySelector(".narrow-only[aria-current=true]") && openTab("rules");
on("file", drawSaving);
openTab("rules");
translate();
if (!(await followLink())) resume();
if (disk?.isNew && disk.file.nearby?.length) toast(say("is_new", disk), say("nearby", { files: disk.file.nearby.join(", ") }));
document.body.hidden = false;
