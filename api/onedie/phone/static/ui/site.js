// Runs on every page. It sends any taps that are queued on this phone, and keeps the site usable
// offline.

import { Network } from "../sync/network.js";
import { Outbox } from "../sync/outbox.js";
import { Store } from "../sync/store.js";
import { upgradeOldTaps } from "../sync/upgrade.js";
import { base, find, findAll, isFramed, page, show, words } from "./dom.js";

export const store = new Store(() => (isFramed ? sessionStorage : localStorage));
export const network = new Network(base, () => store.changed());
export const outbox = new Outbox(store, network);
export const hasWorker = () => Boolean(navigator.serviceWorker?.controller);

// Set this before the pages' own scripts draw anything.
network.isDown = !navigator.onLine;
store.prune();
upgradeOldTaps(outbox);
// If the page came from the cache, the server may be down even though the Wi-Fi is up. So ping it.
if (page.isCached) network.ask("/ping");

addEventListener("storage", ({ key }) => key?.startsWith("onedie.stream.") || store.changed());
addEventListener("offline", () => network.setDown(true));
addEventListener("online", () => {
  network.setDown(false);
  outbox.send();
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) network.setDown(!navigator.onLine);
  store.changed();
  outbox.send();
});
// Check regularly, since another tab may have been closed with taps still waiting.
setInterval(() => {
  outbox.nudge();
  if (!document.hidden && !network.isDown) outbox.checkGamesInTheWay();
}, 2000);

let toastTimer = 0;

/** Shows a message for a few seconds. */
export function toast(/** @type {string} */ text) {
  show(find("#toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(find("#toast"), null), 4000);
}

// While offline, block the links and forms that need the server. Otherwise the browser's error page
// would replace a working page.
for (const type of ["click", "submit"]) {
  document.addEventListener(type, (event) => {
    const target = /** @type {Element} */ (event.target).closest(
      type === "click" ? "a[href]" : "form",
    );
    const isCached = hasWorker() && target?.hasAttribute("data-offline");
    if (!target || !network.isDown || event.defaultPrevented || isCached) return;
    if (target.getAttribute("href")?.startsWith("blob:") || target.closest("form[method=dialog]"))
      return;
    event.preventDefault();
    toast(words.needs_connection);
    network.ask("/ping");
  });
}

// A button that loads a page from the server looks busy until that page comes. These listeners are
// on the window, so that they run after any that prevent the loading.
addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
  const isDialog = /** @type {Element} */ (target).matches("[method=dialog]");
  if (!defaultPrevented && !isDialog) submitter?.classList.add("loading");
});
addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a.button:not([download], [target])");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!event.defaultPrevented && !opensElsewhere) link?.classList.add("loading");
});
addEventListener("pageshow", () => {
  for (const button of findAll(".loading")) button.classList.remove("loading");
});

if (isFramed) {
  document.body.classList.add("framed");
  document.addEventListener("click", ({ target }) =>
    /** @type {Element} */ (target).closest("a:not(#follow)")?.setAttribute("target", "_blank"),
  );
}

for (const time of findAll("time[datetime]")) {
  const date = new Date(time.getAttribute("datetime") ?? "");
  time.textContent = date.toLocaleString(page.language, {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

// navigator.serviceWorker is missing on plain HTTP, except on localhost.
navigator.serviceWorker
  ?.register(`${base}/worker.js`, { scope: base || "/" })
  .then(() => navigator.serviceWorker.ready)
  .then(({ active }) => page.isCached || active?.postMessage(page.settings))
  .catch(() => {});
