// The host of `yoromeki web`: its server.

/** @type {import("./shapes.js").Host} */
export const host = {
  hasDisk: true,
  texts: await (await fetch("api/texts")).json(),
  async call(route, body, language, method = body ? "POST" : "GET") {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`api/${route}?lang=${language}`, { method, headers, body: JSON.stringify(body) });
      return response.status === 413 ? { failed: "too_large" } : await response.json();
    } catch {
      return { failed: "no_server", offline: true };
    }
  },
  cancel(kind) {
    host.call(`cancel/${kind}`, {}, "");
  },
  addressOf: () => "preview",
  watch() {},
  start() {},
};
