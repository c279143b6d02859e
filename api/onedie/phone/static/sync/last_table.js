// Finds the table that the set-up page offers to go on with.

import { isSameTable, savedRematch } from "./series.js";

/** @typedef {import("./store.js").Store} Store */

const SITTING_MILLISECONDS = 6 * 3600 * 1000;

const timeOf = (/** @type {Saved} */ saved) => saved.playedAt ?? saved.savedAt;

/** Returns whether the game was played recently enough to be part of this evening or lesson. */
export const isInSitting = (/** @type {Saved} */ saved) =>
  Date.now() - timeOf(saved) < SITTING_MILLISECONDS;

/**
 * Returns the table that this phone would most likely go on with, or null if it has hosted none of
 * these games. This is the twin of `last_hosted_table` in phone/pages/setup_form.py.
 * @type {(store: Store, games: Saved[]) => Table | null}
 */
export function lastHostedTable(store, games) {
  const hosted = games.filter(({ role }) => role === "host").sort((a, b) => timeOf(b) - timeOf(a));
  if (!hosted.length) return null;
  const [name] = hosted[0].game.players;
  const hasCompany = (/** @type {Saved} */ { game }) => game.players.length > 1;
  const named =
    hosted.find(
      (saved) => hasCompany(saved) && (isInSitting(saved) || saved.game.players.includes(name)),
    ) ?? hosted[0];
  let last = hosted.find((saved) => isSameTable(store, named, saved)) ?? named;
  for (let later = savedRematch(store, last); later; later = savedRematch(store, later))
    last = later;
  return { last, named: hasCompany(last) || !hasCompany(named) ? last : named };
}
