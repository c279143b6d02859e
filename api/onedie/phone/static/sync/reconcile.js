// Pure functions that compare waiting taps with a sheet that other phones may have changed.
//
// Each tap gets a verdict. It "lands" if it can still be made as the player meant it. A roll or an
// undo is the "same" if another phone has already made it. A tap is "obsolete" if it has nothing
// left to do. Otherwise it "differs", and the player must decide.

import {
  apply,
  claimOf,
  lastRoll,
  movesTurns,
  throwsBeforeLastEdit,
  throwsKey,
} from "../game/claims.js";
import { sheetOf } from "../game/rules.js";

/**
 * @typedef {"lands" | "same" | "obsolete" | "differs"} Verdict
 * @typedef {object} Outcome
 * @property {Game} game The game with the taps that land.
 * @property {Tap[]} landing
 * @property {Tap[]} same What another phone has done already.
 * @property {Tap[]} blocked The first tap that differs from the sheet, and all after it.
 */

/**
 * Compares the taps with the confirmed game, and applies those that fit, up to the first conflict.
 *
 * `undosAndRewrites` lists what others have undone or edited, which the sheet alone does not show.
 * It is null until the server has sent it, and until then the outcome is only fit for display.
 * @type {(confirmed: Game, role: Role, taps: Tap[], undosAndRewrites: UndoOrRewrite[] | null) => Outcome}
 */
export function reconcile(confirmed, role, taps, undosAndRewrites) {
  /** @type {Outcome} */
  const outcome = { game: confirmed, landing: [], same: [], blocked: [] };
  for (const [n, tap] of taps.entries()) {
    const since = undosAndRewrites?.filter((change) => change.version > tap.seen) ?? null;
    const verdict = judge(outcome.game, tap, since);
    if (verdict === "differs") return { ...outcome, blocked: taps.slice(n) };
    if (verdict === "lands") {
      outcome.game = apply(outcome.game, tap, role);
      outcome.landing.push(tap);
    } else if (verdict === "same") {
      outcome.same.push(tap);
      // Both phones made this undo. Drop it from the list of others' changes, or a new roll that
      // this phone logged in its place would be judged a conflict.
      const shared = tap.kind === "undo_roll" && since?.find((change) => undoes(change, tap.index));
      undosAndRewrites = undosAndRewrites?.filter((change) => change !== shared) ?? null;
    }
  }
  return outcome;
}

/** @type {(change: UndoOrRewrite, index: number) => boolean} */
const undoes = ({ action, start, removed }, index) =>
  action === "undo" && start <= index && index < start + removed;

/**
 * Returns the verdict on one tap.
 * @type {(game: Game, tap: Tap, undosAndRewrites: UndoOrRewrite[] | null) => Verdict}
 */
function judge(game, tap, undosAndRewrites) {
  const there = game.throws[tap.index];
  const isUndone = undosAndRewrites?.some((change) => undoes(change, tap.index));
  const hasMoved = undosAndRewrites?.some(
    (change) =>
      change.action === "rewrite" && change.added !== change.removed && change.start <= tap.index,
  );
  const isNext = tap.index === game.throws.length && !game.rolling;
  /** @type {(holds: unknown) => Verdict} */
  const landsIf = (holds) => (holds && !game.ended ? "lands" : "differs");

  switch (tap.kind) {
    case "guess":
      // A guess that no longer fits is dropped, with a note. The tap for its roll includes the
      // guess too, so any conflict is found there.
      return isNext && claimOf(game, "host", tap) ? "lands" : "obsolete";
    case "undo_guess":
      return isNext && game.announced && !game.ended ? "lands" : "obsolete";
    case "end":
      // If the game was finished first, it has a winner that the host did not expect.
      return game.ended ? "obsolete" : landsIf(sheetOf(game).next);
    case "undo_end":
      return game.ended ? "lands" : "same";
    case "roll": {
      if (hasMoved) return "differs";
      if (there) return holdsRoll(game, tap) ? "same" : "differs";
      const announced = game.announced ?? tap.guess;
      const now = claimOf({ ...game, announced }, "host", tap);
      const fits = now?.kind === "roll" && now.seat === tap.seat && now.guess === tap.guess;
      return landsIf(isNext && !isUndone && fits);
    }
    case "undo_roll": {
      if (game.rolling) return "lands";
      if (hasMoved) return "differs";
      if (isUndone || !there) return "same";
      const last = lastRoll(game);
      const isThatRoll = last?.start === tap.index && [null, last.row.value].includes(tap.value);
      return landsIf(isThatRoll && !game.announced);
    }
    case "undo_edit": {
      const isOnTop = game.edits.at(-1)?.length === game.throws.length && !game.announced;
      if (isOnTop && throwsKey(throwsBeforeLastEdit(game)) === tap.after) return landsIf(true);
      return throwsKey(game.throws) === tap.after ? "same" : "differs";
    }
    case "correct":
      if (hasMoved || !there) return "differs";
      if (there.value === tap.value && there.guess === tap.guess) return "obsolete";
      return landsIf(throwsKey([there]) === throwsKey([tap.was]) && !movesTurns(game, tap));
    case "insert": {
      const column = throwsKey(game.throws);
      // The game has more throws than when this tap was made, and the server has not answered yet.
      // The stream may have brought this very insertion, so do not show it twice or as a conflict.
      if (!undosAndRewrites && column.length > tap.before.length) return "obsolete";
      return landsIf(column === tap.before);
    }
  }
}

/**
 * Returns whether the sheet already has this roll at the tap's index.
 * @type {(game: Game, tap: RollClaim) => boolean}
 */
function holdsRoll(game, tap) {
  const row = sheetOf(game).rolls[tap.index];
  const isLogged = row.source === "client" && row.value === tap.value;
  const isRolled = row.source === "server" && tap.value === null;
  return (isLogged || isRolled) && row.seat === tap.seat && row.guess === tap.guess;
}

/**
 * Returns the taps simplified to their end result, to compare with the sheet. A waiting roll that
 * is then undone is removed, and one whose value is then corrected gets the new value.
 * @type {(taps: Tap[]) => Tap[]}
 */
export function collapseTaps(taps) {
  /** @type {Tap[]} */
  const kept = [];
  for (const [n, tap] of taps.entries()) {
    const at = kept.map((other) => other.kind === "roll" && other.index).lastIndexOf(tap.index);
    const roll = kept[at];
    const later = kept.slice(at + 1);
    const isPlain = later.every(({ kind }) => ["roll", "guess", "undo_guess"].includes(kind));
    const isTakenBack = taps.slice(n).some((other) => other.kind === "undo_edit");
    if (roll?.kind !== "roll" || !isPlain) kept.push(tap);
    else if (tap.kind === "undo_roll") {
      const { id, seen, index } = tap;
      kept.splice(at, Infinity, { kind: "undo_guess", id, seen, index });
    } else if (tap.kind === "correct" && tap.guess === roll.guess && !isTakenBack) {
      kept[at] = { ...roll, value: tap.value };
    } else kept.push(tap);
  }
  return kept;
}
