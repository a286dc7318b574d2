// What the browser prints. A frame would be cut to one page, so the book itself is put in the page, unseen.

import { byId } from "./dom.js";

const paper = /** @type {HTMLElement} */ (byId("paper"));

/** @param {string | null} book A page that the back end wrote. With none, the screen is printed. */
export function putOnPaper(book) {
  document.body.classList.toggle("has-paper", book !== null);
  for (const sheet of document.querySelectorAll("link[data-screen-only]")) sheet.setAttribute("media", book ? "screen" : "all");
  const parsed = new DOMParser().parseFromString(book ?? "", "text/html");
  for (const idle of parsed.querySelectorAll("script, template, form")) idle.remove();
  // The screen's own elements have some of the same ids, and come first.
  const styles = [...parsed.querySelectorAll("style")];
  for (const style of styles) style.media = "print";
  document.body.style.setProperty("--print-size", parsed.body.style.getPropertyValue("--print-size"));
  paper.replaceChildren(...styles, ...parsed.body.childNodes);
}
