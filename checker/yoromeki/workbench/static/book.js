// @ts-nocheck
// The rulebook's preview, and everything that can be downloaded.

import { problems, waiting } from "./cards.js";
import { byId, download, fill, h, toast } from "./dom.js";
import { unready } from "./editor.js";
import { host } from "./host.js";
import { downloadFile } from "./houses.js";
import { putOnPaper } from "./paper.js";
import { language, say } from "./server.js";
import { ask, on, work } from "./work.js";

const BUILT = ["book", "sheet", "python", "typescript", "vectors"];
const building = new Set();

async function build(kind, use = (reply) => download(reply.name, reply.text)) {
  if (building.has(kind)) return;
  building.add(kind);
  drawDownloads();
  const [text, reply] = [work.text, await ask("job", { kind })];
  building.delete(kind);
  drawDownloads();
  if (reply.name) use(reply, text);
  else toast(...(reply.errors ?? []).map((error) => error.message));
}

function printOut(reply, text) {
  if (text !== work.text) return;
  putOnPaper(reply.text);
  print();
}

function drawDownloads() {
  const proved = work.verdict?.verdict === "proved";
  const button = (kind, disabled, onclick) =>
    h("button.answer", { id: `get-${kind}`, disabled, onclick, "aria-busy": building.has(kind) },
      h("b", null, say(`get_${kind}`)), h("small", null, say(building.has(kind) ? "building" : `get_${kind}_hint`)));
  const [book, sheet, ...forApps] = BUILT.map((kind) => button(kind, !proved, () => build(kind)));
  fill(byId("downloads"),
    work.verdict && !proved && h("p.note", null, say("prove_first")),
    h("div.answers", null, book, sheet, button("file", false, downloadFile)),
    h("div.row", null, ["book", "sheet"].map((kind) =>
      h("button", { id: `print-${kind}`, disabled: !proved, onclick: () => build(kind, printOut) }, say(`print_${kind}`)))),
    building.size > 0 && waiting("building", () => building.forEach(host.cancel)),
    h("h3", null, say("for_apps")),
    h("div.answers", null, forApps));
}

let previewed = null;
let book = null;
const onBookTab = () => document.body.dataset.tab === "book";

async function drawPreview() {
  const wanted = JSON.stringify([language, work.place?.about(work.text)]);
  const again = () => h("p", null, h("button", { onclick: drawPreview }, say("try_again")));
  if (previewed !== wanted) {
    previewed = book = null;
    const stopped = work.verdict && !work.verdict.verdict && h("p.note", null, say("stopped"));
    fill(byId("preview"), work.view?.errors.length ? unready() : stopped || waiting("building"));
  }
  putOnPaper(onBookTab() ? book : null);
  if (previewed || !onBookTab() || !work.verdict?.verdict) return;
  previewed = wanted;
  fill(byId("preview"), waiting("building", () => host.cancel("preview")));
  const reply = await ask("job", { kind: "preview" });
  if (previewed !== wanted) return;
  if (!reply.book) {
    previewed = null;
    return fill(byId("preview"), problems(reply.errors ?? []), again());
  }
  book = reply.book;
  putOnPaper(onBookTab() ? book : null);
  fill(byId("preview"), h("iframe", { src: host.addressOf(book), title: say("preview"), sandbox: "allow-scripts" }));
}

on("verdict", drawDownloads);
on("verdict", drawPreview);
document.addEventListener("tab", drawPreview);
