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

// The browser takes the lock away from a hidden page.
document.addEventListener("visibilitychange", () => keepAwake(isWanted));
// WebKit grants it only just after a tap.
document.addEventListener("click", () => keepAwake(isWanted));
