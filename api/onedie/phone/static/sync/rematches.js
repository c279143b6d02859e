// Decides what happens when a rematch that was started on this phone meets one that another phone
// has started. A game in which someone has taken a turn never gives way.
//
// The phone asks the server for the rematch of a given game. That request is safe to repeat or to
// delay, since a game has only one rematch. If the answer is another phone's game, this phone can
// ask for the rematch of that game in turn. When nobody has taken a turn there, the server swaps it:
// one commit ends the other phone's game and creates ours.

import { canBeSwapped, hasTurns, isSameSetup } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { withNote } from "./notes.js";
import { outcomeOf } from "./queue.js";
import { reconcile } from "./reconcile.js";
import { nextId } from "./series.js";

/** @typedef {import("./store.js").Store} Store */

/**
 * Returns whether someone has taken a turn in a local game. Taps that no longer fit the game count
 * as turns, so that they are never dropped unasked.
 * @type {(store: Store, local: Saved) => boolean}
 */
export function wasPlayed(store, local) {
  const { game, blocked } = outcomeOf(local, store.queue(local));
  return hasTurns(game) || blocked.length > 0;
}

/**
 * Returns what becomes of this phone's local rematch, `ours`, when the server has `theirs` instead.
 *
 * - "same": the two are one game, and the taps are compared with its sheet.
 * - "gives_way": ours is dropped, and the phone goes to theirs.
 * - "follows": ours is to come after theirs.
 * @type {(store: Store, ours: Saved, theirs: Game) => "same" | "gives_way" | "follows"}
 */
export function whenRematchesMeet(store, ours, theirs) {
  const isAlike = isSameSetup(ours.game, theirs);
  if (hasTurns(theirs)) {
    if (!wasPlayed(store, ours)) return "gives_way";
    return isAlike ? "same" : "follows";
  }
  // With the same set-up, there is no need for a swap unless the opening rolls differ.
  if (isAlike && !theirs.ended) {
    if (!reconcile(theirs, ours.role, store.queue(ours).taps, []).blocked.length) return "same";
  }
  return wasPlayed(store, ours) || ours.role === "host" ? "follows" : "gives_way";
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
export function asksAboutGameInTheWay(store, saved) {
  const { origin } = store.queue(saved);
  if (origin?.kind !== "rematch" || origin.waits) return false;
  return gameInTheWay(store, saved) !== null && wasPlayed(store, saved);
}

/**
 * Returns the game that is in the way of this local game, or of an earlier one that it follows.
 * Returns null if there is none.
 * @type {(store: Store, saved: Saved) => Saved | null}
 */
export function gameWaitedFor(store, saved) {
  const before = gameBefore(store, saved);
  return before && (gameInTheWay(store, saved) ?? gameWaitedFor(store, before));
}

/**
 * Drops a local rematch that has no turns, and leads its page to the game `theirs` instead.
 * `notice` is the key of the text that says why.
 * @type {(store: Store, ours: Saved, theirs: Saved, notice: string) => void}
 */
export function giveWay(store, ours, theirs, notice) {
  const { origin } = store.queue(ours);
  if (origin?.kind === "rematch" && nextId(store, ours.game.id)) {
    // The host has already swapped our game for another local one. Make that one follow the game
    // that ours was to follow, so that it is compared with theirs next.
    store.move(ours.game.id, origin.after);
  } else {
    addNotice(store, theirs, notice);
    store.move(ours.game.id, theirs.game.id);
  }
}

/**
 * Stores a notice for a game's page. `notice` is the key of its text.
 * @type {(store: Store, saved: Saved, notice: string) => void}
 */
export function addNotice(store, saved, notice) {
  const note = { id: notice, notice, claims: [], index: saved.game.throws.length };
  store.setQueue(saved.game.id, withNote(store.queue(saved), note));
}

/**
 * Stores the rematch's id in the game before it, whose id is `id`. The stream would bring that only
 * later.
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
  if (!answer.isNew && !isSameSetup(setup, next.game)) addNotice(store, next, "other_rematch");
  return { id: next.game.id };
}
