// Reads the taps and the names that releases 1.0.0 and 1.1.0 left in a phone's storage.

import { apply, claimOf } from "../game/claims.js";
import { decodeGame } from "./store.js";

/** @typedef {{fields: Json, once: string, version: number}} OldTap */

/** @type {(store: import("./store.js").Store, id: string) => boolean} */
export const hasOldTaps = (store, id) => Boolean(store.read(`taps.${id}`));

/**
 * Returns the last players' names, if release 1.1.0 stored them in localStorage.
 * @type {(store: import("./store.js").Store) => string[]}
 */
export const rememberedNames = (store) => store.read("names") ?? [];

/**
 * Converts the waiting taps that release 1.0.0 stored, and queues them with the same idempotency
 * keys. Such a tap records the game's version, but not which throw it is about. So this fetches the
 * game as it was at that version, and replays the taps on it.
 * @param {import("./outbox.js").Outbox} outbox
 */
export async function upgradeOldTaps(outbox) {
  const { store, network } = outbox;
  for (const id of store.ids("taps")) {
    const version = store.read(`taps.${id}`)?.[0]?.version ?? 0;
    const answer = await network.ask(`/${id}/past?version=${version}`);
    if (!answer) {
      setTimeout(upgradeOldTaps, 2000, outbox);
      return;
    }
    /** @type {OldTap[]} */
    const old = store.read(`taps.${id}`) ?? [];
    if (answer.past && old.length) {
      const then = decodeGame(answer.past);
      const queue = store.queue(store.saveViewer(answer));
      const base = { version: then.version, stamp: then.stamp };
      store.setQueue(id, { ...queue, base, taps: [...asClaims(then, old), ...queue.taps] });
    }
    store.write(`taps.${id}`, null);
    store.changed();
    outbox.send();
  }
}

/** @type {(game: Game, old: OldTap[]) => Tap[]} */
function asClaims(game, old) {
  let pending = 0;
  return old.flatMap(({ fields: { action, guess, value }, once: id, version: seen }) => {
    /** @type {Press} */
    const press = guess ? { kind: "guess", guess } : { kind: "roll", value: Number(value) || null };
    // In release 1.0.0, Undo never took back a correction. So hide the game's edits from `claimOf`,
    // which would otherwise undo the latest one.
    let claim = claimOf(
      { ...game, edits: [] },
      "host",
      action === "undo" ? { kind: "undo" } : press,
    );
    if (claim) game = apply(game, claim);
    else if (press.kind === "roll" && action !== "undo") {
      // Release 1.0.0 queued rolls even if the game was finished, or a "Roll for me" was
      // unanswered. Give such a roll an index that cannot fit, so that the player is asked about
      // it.
      claim = { ...press, index: game.throws.length + ++pending, seat: null, guess: null };
    }
    return claim ? [{ ...claim, id, seen }] : [];
  });
}
