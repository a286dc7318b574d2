// @ts-nocheck
// Draws cards, and words that have cards in them.

import { h } from "./dom.js";
import { say } from "./server.js";

export const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };
// Without this selector a phone draws the signs as emoji.
const AS_TEXT = "\ufe0e";
// Where each number's pips are, as a column (l, m, r) and a row (0 to 8) each.
const PIPS = {
  2: "m0 m8", 3: "m0 m4 m8", 4: "l0 r0 l8 r8", 5: "l0 r0 m4 l8 r8", 6: "l0 r0 l4 r4 l8 r8",
  7: "l0 r0 m2 l4 r4 l8 r8", 8: "l0 r0 m2 l4 r4 m6 l8 r8", 9: "l0 r0 l2.7 r2.7 m4 l5.3 r5.3 l8 r8",
  10: "l0 r0 m1.35 l2.7 r2.7 l5.3 r5.3 m6.65 l8 r8",
};
const COURT = { J: "♞", Q: "♛", K: "♚" };

const isJoker = (code) => code.startsWith("JK");
const colour = (code) => ("HD♥♦".includes(code[0]) ? "red" : "");
export const cardName = (code) => (isJoker(code) ? say("joker", { number: code.slice(2) }) : SIGNS[code[0]] + code.slice(1));

function pip(sign, place) {
  const row = Number(place.slice(1));
  const drawn = h(`span.pip.${row > 4 ? "upside-down" : ""}`, null, sign);
  drawn.style.left = `${"lmr".indexOf(place[0]) * 50}%`;
  drawn.style.top = `${row * 12.5}%`;
  return drawn;
}

function face(code) {
  const [sign, rank] = isJoker(code) ? ["★", code] : [SIGNS[code[0]] + AS_TEXT, code.slice(1)];
  const index = (corner) => h(`span.index.${corner}`, null, h("b", { "data-rank": rank }), sign);
  const middle = PIPS[rank]
    ? h("span.pips", null, PIPS[rank].split(" ").map((place) => pip(sign, place)))
    : h(`span.${rank === "A" ? "ace" : "court"}`, null, COURT[rank] ? COURT[rank] + AS_TEXT : sign);
  return [index("top"), middle, index("upside-down")];
}

/** A button where there is something to do on a tap. `look` holds further classes, such as `small`. */
export function card(code, look = "", attributes = {}) {
  const tag = attributes.onclick ? "button" : "span";
  const role = attributes.onclick ? {} : { role: "img" };
  const classes = `${tag}.card.${colour(code)}.${isJoker(code) ? "joker" : ""}.${look}`;
  return h(classes, { "aria-label": cardName(code), "data-card": code, ...role, ...attributes }, face(code));
}

export function deck(prefix, codes, taken, choose) {
  const rows = [..."SHDCJ"].map((suit) => codes.filter((code) => code[0] === suit));
  const one = (code) => card(code, "small", { id: prefix + code, disabled: taken.includes(code), onclick: () => choose(code) });
  return h("div.deck", null, rows.map((row) => row.length > 0 && h("div", null, row.map(one))));
}

export const seatName = (seat) => say("seat", { seat: seat + 1 });

/** The cards of a trick in playing order, each above its player. `draw` makes each card. */
export function trick(plays, draw) {
  const seat = (play) => play.seat !== null && h("small", null, seatName(play.seat));
  return h("ol.trick", null, plays.map((play, index) => h("li", null, draw(play, index), seat(play))));
}

const PIECE = /( ?`[^`]+`（[^）]+） ?|`[^`]+`|[♠♥♦♣](?:10|[2-9JQKA])(?![0-9A-Za-z枚])|\bJK[23]?\b|[♠♥♦♣])/u;

/** Cards become chips. A rule that comes with a display name is shown by that alone. */
export function rich(text) {
  return text.split(PIECE).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const [, name, title] = piece.trim().match(/^`(.+?)`(?:（(.+)）)?$/) ?? [];
    if (name) return title ? `「${title}」` : h("code", null, name);
    const shown = isJoker(piece) ? cardName(piece) : piece[0] + AS_TEXT + piece.slice(1);
    return h(`span.chip.${colour(piece)}`, null, shown);
  });
}

/** Text that the server has laid out as it would for a terminal. */
export function lines(given) {
  const one = ({ words, tone, indent }) => h(`p.${tone}.${indent ? "indented" : ""}`, null, rich(words));
  return h("div.lines", null, given.filter((line) => line.words).map(one));
}

export const problems = (errors) => errors.map((error) => h("p.note.bad", null, rich(error.message)));
export const waiting = (key, cancel) =>
  h("p.waiting", null, h("span", null, say(key)), cancel && h("button.cancel", { onclick: cancel }, say("cancel")));
