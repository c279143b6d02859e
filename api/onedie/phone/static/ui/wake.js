// Keeps the screen on during a game, where the browser allows it.

import { isFramed } from "./dom.js";

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;
let isWanted = false;

export function keepAwake(/** @type {boolean} */ wanted) {
  isWanted = wanted;
  if (wanted && !document.hidden && !isFramed) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => (lock = null)) ?? null;
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

// Ask again when the page is shown, since the browser releases the lock of a hidden page.
document.addEventListener("visibilitychange", () => keepAwake(isWanted));
// Ask again at each tap, since WebKit grants the lock only just after one.
document.addEventListener("click", () => keepAwake(isWanted));
