// Pure functions that say what a player can do about taps that conflict with the sheet, and what
// each choice leads to.

import { claimOf } from "../game/claims.js";
import { asNewThrows, outcomeOf, restarted } from "./queue.js";
import { collapseTaps, reconcile } from "./reconcile.js";

/**
 * Returns how many real rolls these taps hold. A roll that a later tap takes back does not count.
 */
export function rollsIn(/** @type {Tap[]} */ taps) {
  let count = 0;
  for (const tap of collapseTaps(taps)) {
    if (tap.kind === "roll" && tap.value) count += 1;
    if (tap.kind === "insert") count += tap.throws.length;
  }
  return count;
}

/**
 * Returns the player's choices for taps that conflict with the sheet, by their names.
 * @type {(saved: Saved, queue: Queue) => Record<string, Choice>}
 */
export function choicesOf(saved, queue) {
  const { role } = saved;
  const { game, landing, same, blocked } = outcomeOf(saved, queue);
  const [marked, ...later] = blocked;
  /** @type {Record<string, Choice>} */
  const choices = {};

  /**
   * Adds a choice that leaves `taps` in the queue, unless they are null.
   * @type {(name: string, taps: Tap[] | null, discards?: number) => void}
   */
  function offer(name, taps, discards = 0) {
    if (!taps) return;
    const left = restarted(queue, saved.game, name === "drop_all" ? [] : [...landing, ...taps]);
    const next = reconcile(saved.game, role, left.taps, []);
    // The remaining taps may conflict with the sheet too. If so, ask about them next.
    const question = { stamp: saved.game.stamp, undosAndRewrites: [] };
    choices[name] = {
      queue: next.blocked.length
        ? { ...left, base: queue.base, question }
        : { ...left, taps: next.landing },
      game: next.game,
      discards,
    };
  }

  if (marked.kind === "end") {
    offer("let_stand", later);
    const undo = claimOf(game, role, { kind: "undo" });
    if (undo?.kind === "undo_roll") {
      const tap = { ...undo, id: `${marked.id}-undo`, seen: marked.seen };
      offer("stop_anyway", [tap, ...blocked], game.throws.length - undo.index);
    }
    return choices;
  }
  // No tap can reach a game that has been ended, so dropping just one would only ask again.
  if (!game.ended || !later.length) offer("drop", later, rollsIn([marked]));
  if (marked.kind === "roll") {
    const { index, value, guess } = marked;
    const there = game.throws[index];
    const correction =
      there &&
      value &&
      claimOf(game, role, { kind: "correct", index, value, guess: guess ?? undefined });
    if (correction)
      offer("replace", [{ ...correction, id: marked.id, seen: marked.seen }, ...later]);
    // Moving the rolls keeps a stop, and a correction further up. A waiting insertion is lost, since
    // its place is no longer known.
    const kept = later.filter(
      (tap) => tap.kind.endsWith("end") || (tap.kind === "correct" && tap.index < index),
    );
    const lost = rollsIn(later.filter(({ kind }) => kind === "insert"));
    /** @type {(name: string, taps: Tap[], place: number) => void} */
    const offerAsNew = (name, taps, place) => {
      const moved = asNewThrows(game, role, taps, place);
      offer(name, moved && [...moved, ...kept], lost);
    };
    offerAsNew("add", blocked, game.throws.length);
    const sameRolls = same.filter((tap) => tap.kind === "roll");
    if (sameRolls.length) offerAsNew("add_all", [...sameRolls, ...blocked], game.throws.length);
    if (there) offerAsNew("add_before", blocked, index);
    // An insertion can push the last rolls past the game's end.
    const { add_before } = choices;
    if (add_before?.game) {
      add_before.discards = game.throws.length + rollsIn(blocked) - add_before.game.throws.length;
    }
  }
  if (queue.taps.length > 1) offer("drop_all", [], rollsIn([...landing, ...blocked]));
  return choices;
}

/**
 * Returns the game as it was played on this phone, whatever other phones have done to it since.
 * Returns null if the taps no longer add up to a game.
 * @type {(saved: Saved, queue: Queue) => Game | null}
 */
export function asPlayedHere(saved, queue) {
  const { game, blocked } = outcomeOf({ ...saved, game: { ...saved.game, ended: false } }, queue);
  if (!blocked.length) return game;
  const throws = game.throws.slice(0, blocked[0].index);
  const own = reconcile({ ...game, throws, announced: null, edits: [] }, saved.role, blocked, []);
  return own.blocked.length ? null : own.game;
}
