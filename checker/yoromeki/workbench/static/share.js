// The open house as a link and a QR code.

import { waiting } from "./cards.js";
import { byId, fill, h, openDialog } from "./dom.js";
import { host } from "./host.js";
import { linkTo } from "./link.js";
import { call, say } from "./server.js";
import { disk, work } from "./work.js";

const QUIET_ZONE = 4;

/** @param {string[]} rows */
function code(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const canvas = h("canvas.code", { width: size, height: size, role: "img", "aria-label": say("qr_code") });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "#000";
  rows.forEach((row, y) => [...row].forEach((dot, x) => dot === "1" && pen.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1)));
  return canvas;
}

async function share() {
  const url = await linkTo(work.place?.about(work.text) ?? { text: work.text });
  const hasParentOnDisk = work.place === disk && work.rules?.parent && !work.rules.house;
  if (!url || hasParentOnDisk) return openDialog(say("share"), h("p", null, say(url ? "share_both_files" : "too_large_to_share")));
  const field = h("input", { type: "text", id: "link", readOnly: true, value: url, "aria-label": say("link"), onfocus: () => field.select() });
  const [picture, outcome] = [h("div", null, waiting("building")), h("span.quiet", { role: "status" })];
  const copy = async () => {
    field.select();
    const isCopied = await navigator.clipboard?.writeText(url).then(() => true, () => false);
    fill(outcome, say(isCopied ? "copied" : "copy_by_hand"));
  };
  openDialog(say("share"),
    h("p", null, say(host.hasDisk ? "share_local" : "share_long")),
    h("div.row", null,
      "share" in navigator && h("button.primary", { onclick: () => navigator.share({ url }).catch(() => {}) }, say("send")),
      h("button", { id: "copy", onclick: copy }, say("copy")), outcome),
    field, picture);
  const { rows, errors } = await call("code", { link: url });
  fill(picture, rows?.length ? code(rows) : h("p.note", null, errors?.[0].message ?? say("no_code")));
}

byId("share")?.addEventListener("click", share);
