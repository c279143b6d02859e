// Pure functions on one game's queue of waiting taps: what to show, what to send next, and what to
// do with the answer.
//
// A queue's `base` is the state of the game that its first tap was made on. The server writes the
// tap only if the game is still in that state, and otherwise answers "stale". After that answer, no
// delayed retry of the request can succeed either, so it is safe to compare the taps with the
// sheet.

import { apply, claimOf, throwsKey, waitingThrow } from "../game/claims.js";
import { sheetOf } from "../game/rules.js";
import { lateGuesses, withNote } from "./notes.js";
import { collapseTaps, reconcile } from "./reconcile.js";
import { storedKind } from "./spelling.js";

/** @type {(game: Game) => Queue["base"]} */
const baseOf = ({ version, stamp }) => ({ version, stamp });

/** @type {(game: Game) => Queue} */
export const emptyQueue = (game) => ({ taps: [], base: baseOf(game), notes: [] });

/**
 * Applies the waiting taps to the confirmed game, up to the first one that conflicts with it.
 * Returns an Outcome, whose `game` is the one to show.
 */
export function outcomeOf(/** @type {Saved} */ { game, role }, /** @type {Queue} */ queue) {
  return reconcile(game, role, queue.taps, queue.question?.undosAndRewrites ?? null);
}

/**
 * Returns the queue with a new tap at its end. A stop cancels a waiting "Roll for me", which could
 * otherwise finish the game first.
 * @type {(queue: Queue, game: Game, claim: Claim & {at?: number}, id: string) => Queue}
 */
export function withTap(queue, game, claim, id) {
  const base = queue.taps.length ? queue.base : baseOf(game);
  const last = queue.taps.at(-1);
  const isCancelled = claim.kind === "end" && last?.kind === "roll" && !last.value;
  const earlier = isCancelled ? queue.taps.slice(0, -1) : queue.taps;
  return { ...queue, base, taps: [...earlier, { ...claim, id, seen: game.version }] };
}

/**
 * Returns the request for the first tap, or null if there is none or the player must choose first.
 * @type {(queue: Queue, game: Game) => object | null}
 */
export function requestOf({ taps: [tap], base, question, refusal }, game) {
  if (!tap || refusal || question?.stamp === game.stamp) return null;
  // Send no index when undoing an edit, since the server may compute a different start index for
  // the same edit. The version and the stamp already say which edit is the latest.
  const index = tap.kind === "undo_edit" ? null : tap.index;
  const request = { id: tap.id, ...base, action: storedKind(tap.kind), index };
  if (tap.kind === "roll") return { ...request, value: tap.value, guess: tap.guess };
  if (tap.kind === "guess") return { ...request, guess: tap.guess };
  if (tap.kind === "correct") {
    const guess = tap.guess === tap.was.guess ? null : tap.guess;
    return { ...request, value: tap.value, guess };
  }
  if (tap.kind !== "insert") return request;
  return { ...request, inserted: tap.throws.map(({ value, guess }) => ({ value, guess })) };
}

/**
 * Returns the queue after its first tap has been written. `written` is the game's version and stamp
 * after that write.
 * @type {(queue: Queue, written: Queue["base"]) => Queue}
 */
export const afterWrite = (queue, written) => ({
  ...queue,
  taps: queue.taps.slice(1),
  base: written,
  question: undefined,
});

/**
 * Returns the queue after the server has answered that the game changed before the first tap came.
 *
 * If a tap conflicts with `game`, the queue gets a `question`, so that the player is asked. If none
 * does, the taps that still fit stay in the queue, and notes tell the player of duplicates of
 * another phone's taps, and of guesses that came too late.
 * @type {(queue: Queue, game: Game, role: Role, undosAndRewrites: UndoOrRewrite[]) => Queue}
 */
export function afterStale(queue, game, role, undosAndRewrites) {
  let taps = queue.taps;
  if (reconcile(game, role, taps, undosAndRewrites).blocked.length) taps = collapseTaps(taps);
  const outcome = reconcile(game, role, taps, undosAndRewrites);
  const { landing, same, blocked } = outcome;
  if (blocked.length) return { ...queue, taps, question: { stamp: game.stamp, undosAndRewrites } };
  let settled = restarted(queue, game, landing);
  const guesses = lateGuesses(taps, outcome.game).map((tap) => [tap]);
  for (const claims of same.length ? [same, ...guesses] : guesses) {
    settled = withNote(settled, { id: claims[0].id, claims, index: game.throws.length });
  }
  return settled;
}

/**
 * Returns a queue of these taps, as if they had just been made on `game`.
 * @type {(queue: Queue, game: Game, taps: Tap[]) => Queue}
 */
export function restarted({ notes, origin }, game, taps) {
  return {
    notes,
    origin,
    base: baseOf(game),
    taps: taps.map((t) => ({ ...t, seen: game.version })),
  };
}

/**
 * Returns taps that add the rolls among `taps` as new throws at `index`, or null if this phone
 * cannot put them there.
 * @type {(game: Game, role: Role, taps: (Claim & {id: string, at?: number})[], index: number) => Tap[] | null}
 */
export function asNewThrows(game, role, taps, index) {
  const rolls = taps.flatMap((tap) => (tap.kind === "roll" ? [tap] : []));
  const seen = game.version;
  if (index < game.throws.length) {
    if (role !== "host" || game.dice === "server" || game.ended || game.rolling) return null;
    if (rolls.some((roll) => !roll.value)) return null;
    // An insertion shifts later throws to other turns. In a game with the computer, only the server
    // can work that out.
    const isComputers = (/** @type {Throw} */ { source }) => source === "computer";
    if (game.computer_seats.length || game.throws.some(isComputers)) return null;
    const throws = rolls.map((roll) => waitingThrow(Number(roll.value), roll.guess));
    /** @type {Tap} */
    const tap = {
      kind: "insert",
      id: rolls[0].id,
      seen,
      index,
      throws,
      before: throwsKey(game.throws),
    };
    const { needs_guess } = sheetOf({ ...game, throws: game.throws.slice(0, 1) }).next ?? {};
    const lacksGuess = apply(game, tap).throws.some((thrown, n) => n > 0 && !thrown.guess);
    return needs_guess && lacksGuess ? null : [tap];
  }
  /** @type {Tap[]} */
  const made = [];
  for (const { id, at, value, guess } of rolls) {
    const announced = sheetOf(game).next?.needs_guess ? guess : game.announced;
    const claim = claimOf({ ...game, announced }, role, { kind: "roll", value });
    if (!claim) return null;
    made.push({ ...claim, id, at, seen });
    game = apply(game, claim, role);
  }
  return made;
}

/**
 * Logs the taps of a note after all: duplicates that the player says were new, or a guess that came
 * too late. Returns the new queue, or null if this phone cannot do that now.
 * @type {(saved: Saved, queue: Queue, note: Note) => Queue | null}
 */
export function takenAsNew(saved, queue, note) {
  const { game, blocked } = outcomeOf(saved, queue);
  if (blocked.length || note.index > game.throws.length) return null;
  const claims = note.claims.map((claim, n) => ({ ...claim, id: `${note.id}-${n}` }));
  const taps = tapsFor(claims, note.index, game, saved.role);
  if (!taps) return null;
  // The new throws move the later ones down the sheet, so the later notes must move with them.
  const count = claims.filter((claim) => claim.kind === "roll").length;
  /** @type {(other: Note) => Note} */
  const moved = (other) => ({
    ...other,
    index: other.index + count,
    claims: other.claims.map((claim) => ({ ...claim, index: claim.index + count })),
  });
  const place = queue.notes.findIndex(({ id }) => id === note.id);
  const notes = [...queue.notes.slice(0, place), ...queue.notes.slice(place + 1).map(moved)];
  let result = { ...queue, notes };
  for (const tap of taps) result = withTap(result, saved.game, tap, tap.id);
  return result;
}

/**
 * Returns the taps that log a note's claims, or null if there are none that this role can make.
 * @type {(claims: (Claim & {id: string})[], index: number, game: Game, role: Role)
 *   => (Claim & {id: string})[] | null}
 */
function tapsFor(claims, index, game, role) {
  if (claims.some(({ kind }) => kind === "roll")) return asNewThrows(game, role, claims, index);
  const [first] = claims;
  let claim = null;
  if (first?.kind === "guess") claim = claimOf(game, role, { ...first, kind: "correct" });
  else if (first && index === game.throws.length) claim = claimOf(game, role, { kind: "undo" });
  return claim && [{ ...claim, id: first.id }];
}
