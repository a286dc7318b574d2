// The rulebook's preview, and everything that can be downloaded.

import { problems, waiting } from "./cards.js";
import { byId, download, fill, h, toast } from "./dom.js";
import { call, language, say } from "./server.js";
import { on, work } from "./work.js";

const BUILT = ["book", "sheet", "python", "typescript", "vectors"];
const building = new Set();

async function build(kind) {
  if (building.has(kind)) return;
  building.add(kind);
  drawDownloads();
  const reply = await call("job", { kind, text: work.text });
  building.delete(kind);
  drawDownloads();
  if (reply.name) download(reply.name, reply.text);
  else toast(...(reply.errors ?? []).map((error) => error.message));
}

export const downloadFile = () => download(work.file.name, work.text);

function drawDownloads() {
  const proved = work.verdict?.verdict === "proved";
  const button = (kind, disabled, onclick) =>
    h("button.answer", { id: `get-${kind}`, disabled, onclick, "aria-busy": building.has(kind) },
      h("b", null, say(`get_${kind}`)), h("small", null, say(building.has(kind) ? "building" : `get_${kind}_hint`)));
  const [book, sheet, ...forApps] = BUILT.map((kind) => button(kind, !proved, () => build(kind)));
  fill(byId("downloads"),
    work.verdict && !proved && h("p.note", null, say("prove_first")),
    h("div.answers", null, book, sheet, button("file", false, downloadFile)),
    h("h3", null, say("for_apps")),
    h("div.answers", null, forApps));
}

let previewed = null;
async function drawPreview() {
  const wanted = language + work.text;
  if (previewed !== wanted) {
    previewed = null;
    fill(byId("preview"), work.verdict?.errors ? problems(work.verdict.errors) : waiting("building"));
  }
  if (previewed || document.body.dataset.tab !== "book" || !work.verdict?.verdict) return;
  previewed = wanted;
  const reply = await call("job", { kind: "preview", text: work.text });
  if (previewed !== wanted) return;
  const frame = () => h("iframe", { src: "/preview", title: say("preview"), sandbox: "allow-scripts" });
  if (reply.errors || reply.cancelled) previewed = null;
  fill(byId("preview"), previewed ? frame() : problems(reply.errors ?? []));
}

on("verdict", drawDownloads);
on("verdict", drawPreview);
document.addEventListener("tab", drawPreview);
