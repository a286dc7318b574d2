// Starts the page, and looks after its frame: the language, the tabs, undo, and whether the work is saved.

import { downloadFile } from "./book.js";
import { byId, fill, h, openTab } from "./dom.js";
import { language, say, switchLanguage } from "./server.js";
import "./switches.js";
import "./tools.js";
import "./verdict.js";
import { isSaved, on, redo, refresh, reload, undo, work } from "./work.js";

function translate() {
  document.documentElement.lang = language;
  const each = (name, write) => document.querySelectorAll(`[data-${name}]`).forEach((one) => write(one, say(one.dataset[name])));
  each("text", (element, words) => (element.textContent = words));
  each("label", (element, words) => element.setAttribute("aria-label", words));
  each("placeholder", (element, words) => (element.placeholder = words));
  byId("status").textContent = say("checking");
  Object.assign(work, { verdict: null, view: null });
  refresh();
}

let shownTrouble;
function drawSaving() {
  const { trouble, file } = work;
  byId("undo").disabled = !work.past.length;
  byId("redo").disabled = !work.future.length;
  byId("saved").textContent = say(!isSaved() ? "unsaved" : file.version ? "saved" : "will_save", file);
  byId("saved").title = file.path;
  if (shownTrouble === (shownTrouble = language + JSON.stringify(trouble))) return;
  const words = trouble?.changed ? say("changed", file) : trouble && say("not_saved", trouble.errors[0]);
  fill(byId("banner"), trouble && [
    h("span", null, words),
    h("button", { id: "keep-mine", onclick: downloadFile }, say("keep_mine")),
    trouble.changed && h("button", { id: "take-theirs", onclick: () => reload({ overUnsaved: true }) }, say("take_theirs")),
  ]);
}

function undoByKeys(event) {
  const key = (event.ctrlKey || event.metaKey) && !event.isComposing && event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || event.target.matches("input[type=text], input[type=search]")) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}

for (const tab of document.querySelectorAll("[data-open]")) {
  tab.onclick = () => {
    openTab(tab.dataset.open);
    scrollTo(0, 0);
  };
}
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("language").onclick = () => {
  switchLanguage();
  translate();
};
addEventListener("keydown", undoByKeys);
addEventListener("focus", () => reload());
matchMedia("(min-width: 60rem)").onchange = ({ matches }) => matches && document.querySelector(".narrow-only[aria-current=true]") && openTab("rules");
on("file", drawSaving);
openTab("rules");
translate();
document.body.hidden = false;
