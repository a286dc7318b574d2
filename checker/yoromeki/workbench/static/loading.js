// How far the checker has loaded, and word of a new release.

import { byId, fill, h } from "./dom.js";
import { host } from "./host.js";
import { say } from "./server.js";
import { on, refresh } from "./work.js";

/** @type {import("./shapes.js").Loading} */
let state = { stage: "ready", share: 1 };
let hasNewRelease = false;

function retry() {
  host.start();
  refresh();
}

function draw() {
  const { stage, share } = state;
  const words = stage !== "ready" && say(stage === "downloading" && share >= 1 ? "starting" : stage, { percent: Math.floor(100 * share) });
  const bar = stage === "not_loaded" ? h("button", { onclick: retry }, say("try_again")) : h("progress", { "aria-label": words, ...(share < 1 && { value: share }) });
  const release = hasNewRelease && [h("span", null, say("new_release")), h("button", { onclick: () => location.reload() }, say("reload"))];
  document.body.dataset.loading = stage;
  fill(byId("loading"), words ? [h("span", null, words), bar] : release);
}

host.watch(
  (now) => {
    state = now;
    draw();
  },
  () => {
    hasNewRelease = true;
    draw();
  },
);
on("language", draw);
on("house", host.start);
