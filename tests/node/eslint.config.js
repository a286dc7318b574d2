import js from "@eslint/js";
import globals from "globals";

// These were written before the project linted JavaScript. They also say `@ts-nocheck`.
const UNTYPED = "book,cards,dom,editor,form,main,server,switches,tools,verdict";

export default [
  { ignores: [`**/static/{${UNTYPED}}.js`] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.worker } }, rules: { "no-irregular-whitespace": ["error", { skipStrings: true }] } },
  { files: ["**/*.cjs"], languageOptions: { sourceType: "commonjs" } },
];
