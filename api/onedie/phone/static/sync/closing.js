// Says what a closed group still allows this phone. games/access/finality.py has the server's rules.

import { sheetOf } from "../game/rules.js";

/** Returns whether the game's group is closed, which rules out a rematch for everyone. */
export const isGroupClosed = (/** @type {Saved} */ { playEndsAt }) => Boolean(playEndsAt);

/**
 * Returns the milliseconds until the time to play this game out ends. That is Infinity unless the
 * phone is shut out of a closed group.
 */
export const timeLeftToPlay = (/** @type {Saved} */ { isShutOut, playEndsAt, clockAhead = 0 }) =>
  isShutOut && playEndsAt ? playEndsAt + clockAhead - Date.now() : Infinity;

/**
 * Returns whether the phone is shut out, and either `game` or the time to play it is over.
 * @type {(saved: Saved, game: Game) => boolean}
 */
export const isFinalInGroup = (saved, game) =>
  Boolean(saved.isShutOut) && (!sheetOf(game).next || timeLeftToPlay(saved) <= 0);

/** Returns whether the server refused a tap or a game because its group is closed. */
export const isDueToClosing = (/** @type {Refusal | undefined} */ refusal) =>
  refusal?.cause === "final_in_group" || refusal?.cause === "group_closed";
