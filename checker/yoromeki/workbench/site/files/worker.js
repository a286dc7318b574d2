// Runs the checker. The page hands over every part, so that a worker can be started again with no network.

/** @type {(route: string, body: string, language: string) => string} */
let respond;

/** @param {Record<string, Blob>} parts */
async function start(parts) {
  const script = (/** @type {Blob} */ part) => import(URL.createObjectURL(new Blob([part], { type: "text/javascript" })));
  const [{ loadPyodide }, runtime] = await Promise.all([script(parts.loader), script(parts.runtime)]);
  self.fetch = async (url) => {
    const isPython = String(url).endsWith(".wasm");
    return new Response(isPython ? parts.python : parts.stdlib, { headers: { "Content-Type": "application/wasm" } });
  };
  const pyodide = await loadPyodide({
    indexURL: `${location.origin}/`,
    packageBaseUrl: `${location.origin}/`,
    lockFileContents: parts.lock.text(),
    createPyodideModule: runtime.default,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const part of [parts.solver, parts.libraries, parts.checker]) {
    pyodide.unpackArchive(await part.arrayBuffer(), "zip", { extractDir });
  }
  respond = pyodide.runPython("from yoromeki.api.page.worker import prepare, respond; prepare(); respond");
}

self.onmessage = async ({ data }) => {
  try {
    if (data.parts) await start(data.parts);
    postMessage({ reply: data.parts ? "{}" : respond(data.route, data.body, data.language) });
  } catch (error) {
    postMessage({ fault: String(error) });
  }
};
