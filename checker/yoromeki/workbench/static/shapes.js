// The types that the page's modules share.

/**
 * What the back end answers. `failed` names the text that says why the host has no answer.
 * @typedef {Record<string, any> & {errors?: {message: string}[], cancelled?: boolean, failed?: string}} Reply
 */

/**
 * @typedef {object} Texts Each but `language` holds something for every language.
 * @property {string} language
 * @property {Record<string, Record<string, string>>} texts
 * @property {Record<string, {name: string, title: string, sentence: string}[]>} houses
 * @property {Record<string, {name: string, words: string, low: number, high: number}[]>} outright
 * @property {Record<string, string>} starters
 */

/** @typedef {{stage: "downloading" | "starting" | "ready" | "not_loaded", share: number}} Loading */

/**
 * @typedef {object} Host Where the back end runs. `host.js` is the only file that differs between the two.
 * @property {boolean} hasDisk
 * @property {Texts} texts
 * @property {(route: string, body: Record<string, unknown> | undefined, language: string, method?: string) => Promise<Reply>} call
 * @property {(kind: string) => void} cancel
 * @property {(book: string) => string} addressOf Of the rulebook that was previewed last.
 * @property {(listener: (state: Loading) => void, onNewRelease: () => void) => void} watch
 * @property {() => void} start All that is not running, even after a failure to load.
 */

export {};
