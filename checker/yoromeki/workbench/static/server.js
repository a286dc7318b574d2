// The calls to the server, and the texts that it gives in both languages.

/** What the browser remembers. It may be full or switched off, and the page works without it. */
export const memory = (storage) => ({
  get(key) {
    try {
      return JSON.parse(window[storage].getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      if (value === null) window[storage].removeItem(key);
      else window[storage].setItem(key, JSON.stringify(value));
    } catch {
      // The file on disk is still saved.
    }
  },
});

const given = await (await fetch("/api/texts")).json();
const remembered = memory("localStorage").get("language");
export let language = remembered in given.houses ? remembered : given.language;

export function switchLanguage() {
  language = Object.keys(given.houses).find((other) => other !== language);
  memory("localStorage").set("language", language);
}

export const say = (key, fields) => given.texts[key][language].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
export const houses = () => given.houses[language];

/** Never throws. A reply with `errors` says what went wrong, and `offline` that nobody answered. */
export async function call(route, body, method = body ? "POST" : "GET") {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`/api/${route}?lang=${language}`, { method, headers, body: JSON.stringify(body) });
    return response.status === 413 ? { errors: [{ message: say("too_large") }] } : await response.json();
  } catch {
    return { offline: true, errors: [{ message: say("no_server") }] };
  }
}
