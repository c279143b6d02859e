// Decides what happens when a rematch that was started on this phone meets one that another phone
// has started. A game in which someone has taken a turn never gives way.
//
// The server only ever answers "this is the game that follows that one", so a repeated or delayed
// request changes nothing. To get past another phone's rematch, the phone asks again for the game
// that follows it. If nobody has taken a turn in it, the server then ends it in the same commit.

import { canBeSwapped, hasTurns, isSameSetup } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { withNotice } from "./notes.js";
import { reconcile } from "./reconcile.js";
import { onScreen } from "./series.js";

/** @typedef {import("./store.js").Store} Store */

/**
 * Returns what becomes of this phone's rematch, `ours`, which has the `taps` applied to it.
 *
 * - "same": the two are one game, and the taps are compared with its sheet.
 * - "gives_way": ours is dropped, and the phone goes to theirs.
 * - "follows": ours is to come after theirs.
 * @type {(ours: Game, taps: Tap[], role: Role, theirs: Game) => "same" | "gives_way" | "follows"}
 */
export function whenRematchesMeet(ours, taps, role, theirs) {
  const isAlike = isSameSetup(ours, theirs);
  if (hasTurns(theirs)) {
    if (!hasTurns(ours)) return "gives_way";
    return isAlike ? "same" : "follows";
  }
  const fits = isAlike && !theirs.ended && !reconcile(theirs, role, taps, []).blocked.length;
  if (fits) return "same";
  return hasTurns(ours) || role === "host" ? "follows" : "gives_way";
}

/**
 * Returns the game that a local rematch is to follow, or null if the phone does not have it.
 * @type {(store: Store, saved: Saved) => Saved | null}
 */
export function gameBefore(store, saved) {
  const { origin } = store.queue(saved);
  return origin?.kind === "rematch" ? store.saved(store.resolve(origin.after)) : null;
}

/**
 * Returns the game that a local rematch is to follow, if that is still being played. The server
 * will not take the rematch until it is over. Otherwise returns null.
 * @type {(store: Store, saved: Saved) => Saved | null}
 */
export function gameInTheWay(store, saved) {
  const before = gameBefore(store, saved);
  if (!before || store.isWaiting(before)) return null;
  return sheetOf(before.game).next && !canBeSwapped(before.game, before.role) ? before : null;
}

/**
 * Returns whether a local rematch has turns and a game in its way, and the player has not yet
 * chosen to wait for that game.
 * @type {(store: Store, saved: Saved) => boolean}
 */
export function mustChooseAboutOther(store, saved) {
  const { origin } = store.queue(saved);
  if (origin?.kind !== "rematch" || origin.waits) return false;
  return gameInTheWay(store, saved) !== null && hasTurns(onScreen(store, saved));
}

/**
 * Drops a local rematch that has no turns, and leads its page to the game `theirs` instead.
 * `notice` is the key of the text that says why.
 * @type {(store: Store, ours: Saved, theirs: Saved, notice: string) => void}
 */
export function giveWay(store, ours, theirs, notice) {
  tell(store, theirs, notice);
  store.move(ours.game.id, theirs.game.id);
}

/** @type {(store: Store, saved: Saved, notice: string) => void} */
function tell(store, saved, notice) {
  store.setQueue(saved.game.id, withNotice(store.queue(saved), saved.game, notice));
}

/**
 * Records that the game with the id `id` has this rematch, and does not wait for the stream to say
 * so.
 * @type {(store: Store, id: string, rematch: Game) => void}
 */
export function linkRematch(store, id, rematch) {
  const before = store.saved(id);
  if (before) store.save({ ...before, game: { ...before.game, rematch_id: rematch.id } });
}

/**
 * Asks the server for a guest's rematch of `last`. Returns the id of the game to go to, or else the
 * server's refusal, or neither if the server cannot be asked or does not answer.
 *
 * It is never queued. A guest's phone cannot log the whole table, and a request that arrived much
 * later would get in the way of the game that the host has started by then.
 * @type {(outbox: import("./outbox.js").Outbox, last: Saved, setup: Setup)
 *   => Promise<{id?: string, refusal?: Refusal}>}
 */
export async function askForRematch({ store, network }, last, setup) {
  if (network.isDown || store.isWaiting(last)) return {};
  const { variant, targets, house_rules } = setup;
  const answer = await network.ask(`/${last.game.id}/rematch`, { variant, targets, house_rules });
  if (!answer?.game) return { refusal: answer?.refusal };
  const next = store.saveViewer(answer);
  linkRematch(store, last.game.id, next.game);
  if (!answer.isNew && !isSameSetup(setup, next.game)) tell(store, next, "other_rematch");
  return { id: next.game.id };
}
