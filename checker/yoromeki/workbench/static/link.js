// A house in a link's fragment, which no browser sends to a server. Its checksum tells a cut link.

const LEAD = "#house=1.";
const MOST_CHARACTERS = 100_000;
const MOST_BYTES = 1_000_000;

/** @typedef {{text: string, kept?: Record<string, string>}} Shared */

/** Null if the house is too large for a link. @param {Shared} house */
export async function linkTo({ text, kept = {} }) {
  const whole = new Blob([JSON.stringify([text, ...Object.entries(kept).flat()])]);
  const packed = new Uint8Array(await new Response(whole.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  const code = base64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // Chat programs leave a closing hyphen or underscore out of a link, so it ends in a letter.
  return code.length < MOST_CHARACTERS && whole.size <= MOST_BYTES ? `${location.origin}${location.pathname}${LEAD}${code}.z` : null;
}

export const base64 = (/** @type {Uint8Array} */ bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** The house, or the key of the text that says what is wrong. @param {string} fragment @returns {Promise<Shared | string>} */
export async function houseIn(fragment) {
  if (fragment.length > MOST_CHARACTERS + 2 * LEAD.length) return "link_too_large";
  if (/^#house=(?!1\.)\d+\./.test(fragment)) return "link_too_new";
  try {
    const code = fragment.slice(LEAD.length).replace(/%0[AD]|%20|\s/gi, "").match(/^[\w-]*/)?.[0] ?? "";
    const packed = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (one) => one.charCodeAt(0));
    const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    const chunks = [];
    for (let read = await reader.read(), size = 0; !read.done; read = await reader.read()) {
      if ((size += read.value.length) > MOST_BYTES) return "link_too_large";
      chunks.push(read.value);
    }
    const texts = JSON.parse(await new Blob(chunks).text());
    if (texts.length % 2 !== 1 || !texts.every((/** @type {unknown} */ one) => typeof one === "string")) return "link_cut";
    const pairs = Array.from({ length: (texts.length - 1) / 2 }, (_, index) => texts.slice(2 * index + 1, 2 * index + 3));
    return { text: texts[0].replace(/\r\n?/g, "\n"), kept: Object.fromEntries(pairs) };
  } catch {
    return "link_cut";
  }
}

/** Even a link that is cut within its first word. @param {string} fragment */
export const isLink = (fragment) => fragment.startsWith("#house") || (fragment.length > 1 && LEAD.startsWith(fragment));
