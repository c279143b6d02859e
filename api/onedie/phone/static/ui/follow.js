import { Live } from "../sync/live.js";
import { outbox } from "./site.js";

/**
 * Receives the server's live updates for a game or a board, and pauses while the page is hidden.
 */
export function follow(/** @type {import("../sync/live.js").Topic} */ topic) {
  const live = new Live(outbox, topic);
  const restart = () => live.restart(!document.hidden);
  document.addEventListener("visibilitychange", restart);
  addEventListener("online", restart);
  addEventListener("pageshow", ({ persisted }) => persisted && restart());
  addEventListener("pagehide", () => live.restart(false));
  restart();
  return live;
}
