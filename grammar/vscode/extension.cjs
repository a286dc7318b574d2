// Starts `yoromeki lsp` for rule files. The server does all the rest.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  /** @type {string[]} */
  const [command, ...args] = workspace.getConfiguration("yoromeki").get("command", []);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "yoromeki" }));
  client = new LanguageClient("yoromeki", { command, args }, { documentSelector });
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
