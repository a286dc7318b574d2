// @ts-nocheck
// Builds the page from elements and text nodes only, so that no text is ever read as markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("p.note", {id: "x", onclick}, ...children)`. Children that are false or empty are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...present(children));
  return element;
}

/** Replaces what is in an element. The keyboard's focus stays on the control that has the same id. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

export function select(id, label, values, current, wordsOf, choose) {
  const options = values.map((value) => h("option", { selected: value === current }, wordsOf(value)));
  const onchange = (event) => choose(values[event.target.selectedIndex]);
  return h("select", { id, onchange, "aria-label": label }, options);
}

export function openDialog(title, ...children) {
  byId("dialog-title").textContent = title;
  fill(byId("dialog-body"), children);
  if (!byId("dialog").open) byId("dialog").showModal();
  else (byId("dialog-body").querySelector("[autofocus]") ?? byId("dialog").querySelector("button")).focus();
  steady(byId("dialog-body"));
}

let toastTimer;
export function toast(...messages) {
  clearTimeout(toastTimer);
  if (messages.length) toastTimer = setTimeout(toast, 8000 + 200 * messages.join("").length);
  fill(byId("toast-words"), messages.map((message) => h("p", null, message)));
  byId("toast").classList.toggle("shown", messages.length > 0);
}

/** What has just come under a finger takes no tap for a moment, so that a double tap acts once. */
export function steady(element) {
  element.classList.add("steady");
  clearTimeout(element.steadying);
  element.steadying = setTimeout(() => element.classList.remove("steady"), 400);
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function openTab(name) {
  document.body.dataset.tab = name;
  for (const tab of document.querySelectorAll("[data-open]")) tab.setAttribute("aria-current", tab.dataset.open === name);
  scrollTo(0, 0);
  document.dispatchEvent(new Event("tab"));
}

/** On a wide screen the verdict and the file are always in view, and need no tab. */
export function reveal(name) {
  const panel = document.querySelector(`[data-panel="${name}"]`);
  if (!panel.offsetParent) openTab(name);
  panel.scrollIntoView({ block: "nearest" });
}
