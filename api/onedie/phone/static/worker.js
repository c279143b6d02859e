// The service worker. It caches the pages that a game needs, and shows them when the server does
// not answer. The server prepends `self.RELEASE` to this file, so each release installs a new
// worker.

/** @type {Json} */
const worker = self;
/** @type {{version: string, base: string, assets: string[], pages: string[]}} */
const { version, base, assets, pages } = worker.RELEASE;
const PREFIX = `onedie ${base}/ `;
const CACHE = PREFIX + version;
const MAX_WAIT_MILLISECONDS = 3000;

/** Fetches the pages into the cache. It runs again when the phone's language or settings change. */
async function keepPages() {
  const cache = await caches.open(CACHE);
  // Read each body at once, since an unread one holds a connection that the others are waiting for.
  const replies = await Promise.all(
    pages.map(async (path) => {
      const reply = await fetch(`${base}${path}?cached=1`);
      return new Response(await reply.blob(), reply);
    }),
  );
  // Cache nothing unless every reply is one of this release's real pages. One might be a hotspot's
  // login page or an error page.
  const isRight = (/** @type {Response} */ reply) =>
    reply.ok && reply.headers.get("onedie-release") === version;
  if (!replies.every(isRight)) throw new Error("The pages could not be fetched.");
  await cache.put(`${base}/settings`, new Response(replies[0].headers.get("onedie-settings")));
  await Promise.all(pages.map((path, n) => cache.put(base + path, replies[n])));
}

/** @type {(type: string, work: (event: Json) => Promise<unknown>) => void} */
const on = (type, work) =>
  worker.addEventListener(type, (/** @type {Json} */ event) => event.waitUntil(work(event)));

on("install", async () => {
  await (await caches.open(CACHE)).addAll(assets.map((path) => base + path));
  await keepPages();
  await worker.skipWaiting();
});

on("activate", async () => {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
});

on("message", async ({ data: settings }) => {
  const kept = await cached("/settings");
  if ((await kept?.text()) !== settings) await keepPages().catch(() => {});
});

const cached = (/** @type {string} */ path) =>
  caches.match(base + path, { cacheName: CACHE, ignoreVary: true });

/**
 * Returns the response for a page, which normally comes from the server. If the server is slow or
 * down, a game gets the cached blank game page, and another page its cached copy or the offline
 * page. A game that exists only on this phone always gets the blank page.
 * @type {(request: Request, path: string) => Promise<Response>}
 */
async function pageFor(request, path) {
  const own = /^\/play\/[\w-]+$/.test(path) ? "/play/local-" : path;
  const standIn = pages.includes(own) ? await cached(own) : undefined;
  if (standIn && path.startsWith("/play/local-")) return standIn;
  const instead = async () => standIn ?? (await cached("/offline"));
  const fresh = fetch(request).then(async (reply) => {
    // A status of 502 or above counts as offline. The exception is an error page from onedie itself
    // when there is no cached copy, since it says more than the offline page does.
    const isAway = reply.status >= 502 && (standIn || !reply.headers.has("onedie-release"));
    return (isAway && (await instead())) || reply;
  });
  const slow = new Promise(
    (resolve) => standIn && setTimeout(resolve, MAX_WAIT_MILLISECONDS, standIn),
  );
  return Promise.race([fresh, slow]).catch(async () => (await instead()) ?? Response.error());
}

worker.addEventListener("fetch", (/** @type {Json} */ event) => {
  const { request } = event;
  const path = new URL(request.url).pathname.slice(base.length).replace(/(.)\/$/, "$1") || "/";
  // Do not handle a form's POST, since Back must find its response in the browser's own cache.
  if (request.method !== "GET") return;
  // Among pages, handle only top-level ones. A frame must go to the network, since the cached pages
  // do not allow embedding.
  const isOwnPage = request.destination === "document" && /^\/(?!v1\/|docs)[^.]*$/.test(path);
  if (assets.includes(path)) {
    event.respondWith(cached(path).then((reply) => reply ?? fetch(request)));
  } else if (isOwnPage) event.respondWith(pageFor(request, path));
});
