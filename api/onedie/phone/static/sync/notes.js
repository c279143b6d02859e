// Pure functions on a queue's notes, which tell the player what became of taps that needed no
// question. A note is shown only for as long as it is true.

import { sheetOf } from "../game/rules.js";

const MAX_NOTES = 20;

/** @type {(queue: Queue, note: Note) => Queue} */
export const withNote = (queue, note) => ({
  ...queue,
  notes: [...queue.notes.filter(({ id }) => id !== note.id), note].slice(-MAX_NOTES),
});

/**
 * Returns the guesses among `taps` that the game does not have, as when another phone logged the
 * roll first. A guess that a later tap has replaced or used is left out.
 * @type {(taps: Tap[], game: Game) => Tap[]}
 */
export const lateGuesses = (taps, game) =>
  taps.filter(
    (tap, n) =>
      tap.kind === "guess" &&
      guessAt(game, tap.index) !== tap.guess &&
      !taps.slice(n + 1).some(({ index }) => index <= tap.index),
  );

/** @type {(game: Game, index: number) => Guess | null | undefined} */
const guessAt = (game, index) =>
  index === game.throws.length ? sheetOf(game).next?.standing_guess : game.throws[index]?.guess;

/**
 * Returns whether the note is to be shown with this game.
 *
 * A note about rolls or a guess on the sheet may be the only trace of something that was really
 * played. So it stays until it is answered, or until the sheet no longer has what it speaks of. Any
 * other note goes as soon as the sheet moves on.
 * @type {(note: Note, game: Game) => boolean}
 */
export function isCurrent({ claims, index, notice }, game) {
  if (notice === "not_finished" && !sheetOf(game).next) return false;
  const rolls = claims.flatMap((claim) => (claim.kind === "roll" ? [claim] : []));
  if (rolls.length) {
    return rolls.every(({ index, value }) => {
      const there = game.throws[index];
      return there && (value === null || value === there.value);
    });
  }
  const [claim] = claims;
  if (claim?.kind !== "guess") return index === game.throws.length;
  if (guessAt(game, claim.index) === claim.guess) return false;
  const wasRolled = claim.index < index;
  return wasRolled ? claim.index < game.throws.length : index === game.throws.length;
}
