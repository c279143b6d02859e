// Draws the game page's top bar and menu, and its line about the connection.

import { canBeSwapped } from "../game/rematch.js";
import { format, rulesText } from "../game/wording.js";
import { isGroupClosed } from "../sync/closing.js";
import { base, compose, find, findAll, isolated, rules, show, words } from "./dom.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

const SLOW_MILLISECONDS = 1000;

/**
 * The `performance.now()` time at which the game on screen began to have something unsent. It is
 * null while nothing is waiting.
 * @type {number | null}
 */
let waitingSince = null;

/** @type {(session: GameSession, sheet: Sheet, path: string) => void} */
export function drawHeader({ game, role, saved, rematchId, isFinal }, sheet, path) {
  const { name } = rules[game.variant];
  document.title = `${name} · onedie`;
  show(find("h1 span"), name);
  const seatName = typeof role === "number" && isolated(game.players[role] ?? "");
  show(find("h1 small"), seatName && compose(words.you_are, { name: seatName }));
  show(find("#rules"), rulesText(rules, game));
  for (const link of findAll("[data-path]")) {
    link.setAttribute(link.matches("form") ? "action" : "href", path + link.dataset.path);
  }
  for (const field of findAll("[name=back]")) field.value = path.slice(base.length);
  const isClosed = isGroupClosed(saved);
  const mayHost = role === "host" && !isFinal;
  find("#fix-names").hidden = !mayHost || Boolean(saved.isShutOut);
  for (const hint of findAll(".tap-hint")) hint.hidden = isFinal;
  find("#change-players").hidden = !mayHost;
  find("#stop").hidden = !mayHost || !sheet.next;
  find("#own-table").hidden = role === null || (role === "host" && !isClosed);
  find("#instead").hidden =
    game.throws.length > 0 || !canBeSwapped(game, role) || Boolean(rematchId) || isClosed;
  Object.assign(find("#to-board"), { hidden: !saved.group, href: `${base}/group/${saved.group}` });
  find("#watching").hidden = role !== null;
  const lacks = navigator.cookieEnabled ? saved.lacks : "cookies";
  show(find("#watching span"), words.lacks[lacks ?? ""] ?? words.watching);
}

export function drawStatus(/** @type {GameSession} */ { queue, game, store, outbox }) {
  const taps = queue.taps.length;
  const { isDown } = outbox.network;
  const isWaiting = taps > 0 || Boolean(queue.origin);
  if (isWaiting && waitingSince === null) setTimeout(() => store.changed(), SLOW_MILLISECONDS + 20);
  waitingSince = isWaiting ? (waitingSince ?? performance.now()) : null;
  const isHeldUp = isDown || performance.now() - (waitingSince ?? Infinity) >= SLOW_MILLISECONDS;
  const waiting = store.unsaved.has(`queue.${game.id}`) ? words.waiting_unsaved : words.waiting;
  const parts = [
    isDown && words.no_connection,
    isHeldUp && taps && format(waiting, { count: taps }),
  ];
  show(find("#waiting"), parts.filter(Boolean).join(" "));
  find("#board").setAttribute("aria-busy", String(isWaiting));
}
