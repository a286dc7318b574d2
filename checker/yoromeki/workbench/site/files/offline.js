// The service worker. It keeps one whole release, and drops the one before only when the new one is complete.

const RELEASE = { name: "", files: [""] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Several sites may share an origin.
const PREFIX = `yoromeki ${worker.registration.scope} `;
const OWN = PREFIX + RELEASE.name;

async function install() {
  const cache = await caches.open(OWN);
  const keep = async (/** @type {string} */ file) => {
    // A path with a hash in it never changes, so the page's own download will do.
    const known = file.includes("/") ? await caches.match(file) : undefined;
    const response = known ?? (await fetch(file, { cache: "no-cache" }));
    if (!response.ok) throw new Error(`${file}: ${response.status}`);
    const body = await response.blob();
    // A host may still give out the page of the release before.
    if (file === "index.html" && !(await body.text()).includes(RELEASE.name)) throw new Error("a stale page");
    // Made anew, since a response that was redirected cannot answer a navigation.
    await cache.put(file, new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } }));
  };
  await Promise.all(RELEASE.files.map(keep));
  await worker.skipWaiting();
}

async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== OWN);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const isHome = new URL(request.url).pathname === new URL(worker.registration.scope).pathname;
  return (await caches.match(isHome ? "index.html" : request, { cacheName: OWN, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
