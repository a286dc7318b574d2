// @ts-nocheck
// The calls to the back end, and the texts that it gives in both languages.

import { host } from "./host.js";
import { memory } from "./shelf.js";

const given = host.texts;
const remembered = memory("localStorage").get("language");
export let language = remembered in given.houses ? remembered : given.language;

export function switchLanguage() {
  language = Object.keys(given.houses).find((other) => other !== language);
  memory("localStorage").set("language", language);
}

export const say = (key, fields = {}) => given.texts[key][language].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
export const houses = () => given.houses[language];

/** Never throws. A reply with `errors` says what went wrong, and `offline` that nobody answered. */
export async function call(route, body, method) {
  const reply = await host.call(route, body, language, method);
  return reply.failed ? { ...reply, errors: [{ message: say(reply.failed) }] } : reply;
}
