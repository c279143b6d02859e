// People are slower than the stream. When two phones log one throw, the second player's thumb is
// often on its way when the first's roll appears. For a moment, a tap that repeats another phone's
// write is therefore taken for that same write, if this phone could have made it.

import { apply, claimOf, columnOf } from "../game/claims.js";

export const ECHO_MILLISECONDS = 3000;

/** @typedef {{at: number, claim: Claim}} Echo */

/**
 * The writes that turned `before` into `after`, as far as this phone could have made them.
 * @type {(before: Game, after: Game, role: Role, at: number) => Echo[]}
 */
export function echoesOf(before, after, role, at) {
  // The server's answer to this phone's own "Roll for me".
  if (before.rolling) return [];
  const stateOf = (/** @type {Game} */ game) =>
    `${columnOf(game.throws)} ${game.announced} ${game.ended}`;
  const undo = claimOf(before, role, { kind: "undo" });
  if (undo && stateOf(apply(before, undo)) === stateOf(after)) return [{ at, claim: undo }];
  if (!columnOf(after.throws).startsWith(columnOf(before.throws))) return [];
  return after.throws.slice(before.throws.length).flatMap(({ value, guess, source }, n) => {
    const then = {
      ...after,
      throws: after.throws.slice(0, before.throws.length + n),
      announced: guess,
    };
    const claim = claimOf(then, role, { kind: "roll", value: source === "client" ? value : null });
    return claim && source !== "computer" ? [{ at, claim }] : [];
  });
}

/**
 * Which of the echoes the press repeats, or -1.
 * @type {(echoes: Echo[], press: Press, now: number) => number}
 */
export function repeated(echoes, press, now) {
  return echoes.findIndex(({ at, claim }) => {
    if (now - at > ECHO_MILLISECONDS) return false;
    if (press.kind === "undo") return claim.kind.startsWith("undo");
    return press.kind === "roll" && claim.kind === "roll" && claim.value === press.value;
  });
}
