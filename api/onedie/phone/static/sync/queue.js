// Pure functions on one game's queue of waiting taps: what to show, what to send next, and what to
// do with the answer.
//
// A queue's `base` is the state of the game that its first tap was made on. The server writes the
// tap only if the game is still in that state, and otherwise answers "stale". After that answer, no
// delayed retry of the request can succeed either, so it is safe to compare the taps with the
// sheet.

import { apply, claimOf, throwsKey, waitingThrow } from "../game/claims.js";
import { sheetOf } from "../game/rules.js";
import { collapseTaps, reconcile } from "./reconcile.js";
import { storedKind } from "./spelling.js";

const MAX_NOTES = 20;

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

/** @type {(queue: Queue, game: Game, claim: Claim & {at?: number}, id: string) => Queue} */
export function withTap(queue, game, claim, id) {
  const base = queue.taps.length ? queue.base : baseOf(game);
  return { ...queue, base, taps: [...queue.taps, { ...claim, id, seen: game.version }] };
}

/** @type {(queue: Queue, note: Note) => Queue} */
export const withNote = (queue, note) => ({
  ...queue,
  notes: [...queue.notes, note].slice(-MAX_NOTES),
});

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
 * does, the taps that still fit stay in the queue, and duplicates of another phone's taps are
 * replaced by a note to the player.
 * @type {(queue: Queue, game: Game, role: Role, undosAndRewrites: UndoOrRewrite[]) => Queue}
 */
export function afterStale(queue, game, role, undosAndRewrites) {
  let taps = queue.taps;
  if (reconcile(game, role, taps, undosAndRewrites).blocked.length) taps = collapseTaps(taps);
  const { landing, same, blocked } = reconcile(game, role, taps, undosAndRewrites);
  if (blocked.length) return { ...queue, taps, question: { stamp: game.stamp, undosAndRewrites } };
  const settled = restarted(queue, game, landing);
  if (!same.length) return settled;
  return withNote(settled, { id: same[0].id, claims: same, index: game.throws.length });
}

/**
 * Returns a queue of these taps, as if they had just been made on `game`.
 * @type {(queue: Queue, game: Game, taps: Tap[]) => Queue}
 */
function restarted({ notes, origin }, game, taps) {
  return {
    notes,
    origin,
    base: baseOf(game),
    taps: taps.map((t) => ({ ...t, seen: game.version })),
  };
}

/**
 * Returns the player's choices for taps that conflict with the sheet. It maps each possible choice
 * to the queue that it would leave.
 * @type {(saved: Saved, queue: Queue) => Record<string, Queue>}
 */
export function choicesOf(saved, queue) {
  const { game, landing, same, blocked } = outcomeOf(saved, queue);
  const [marked, ...later] = blocked;
  const { role } = saved;
  const isRoll = marked.kind === "roll";
  const sameRolls = same.filter((tap) => tap.kind === "roll");
  const there = game.throws[marked.index];
  const correction =
    isRoll && marked.value && there
      ? claimOf(game, role, {
          ...marked,
          kind: "correct",
          value: marked.value,
          guess: marked.guess ?? undefined,
        })
      : null;
  const choices = {
    drop: later,
    replace: correction && [{ ...correction, id: marked.id, seen: marked.seen }, ...later],
    add: isRoll && asNewThrows(game, role, blocked, game.throws.length),
    add_all:
      isRoll &&
      sameRolls.length &&
      asNewThrows(game, role, [...sameRolls, ...blocked], game.throws.length),
    add_before: isRoll && there && asNewThrows(game, role, blocked, marked.index),
    drop_all: queue.taps.length > 1 && [],
  };
  /** @type {Record<string, Queue>} */
  const working = {};
  for (const [name, taps] of Object.entries(choices)) {
    if (!taps) continue;
    const left = restarted(queue, saved.game, name === "drop_all" ? [] : [...landing, ...taps]);
    // The remaining taps may conflict with the sheet too. If so, ask about them next.
    const next = reconcile(saved.game, role, left.taps, []);
    working[name] = next.blocked.length
      ? { ...left, base: queue.base, question: { stamp: saved.game.stamp, undosAndRewrites: [] } }
      : { ...left, taps: next.landing };
  }
  return working;
}

/**
 * Returns taps that add the rolls among `taps` as new throws at `index`, or null if this phone
 * cannot put them there.
 * @type {(game: Game, role: Role, taps: (Claim & {id: string, at?: number})[], index: number) => Tap[] | null}
 */
function asNewThrows(game, role, taps, index) {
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
 * Restores taps that were dropped as duplicates of another phone's, after the player says that they
 * were new. `note` is the record of those taps. Returns the new queue, or null if this phone cannot
 * add them now.
 * @type {(saved: Saved, queue: Queue, note: Note) => Queue | null}
 */
export function takenAsNew(saved, queue, note) {
  const { game, blocked } = outcomeOf(saved, queue);
  const claims = note.claims.map((claim, n) => ({ ...claim, id: `${note.id}-${n}` }));
  const count = claims.filter((claim) => claim.kind === "roll").length;
  if (blocked.length || note.index > game.throws.length) return null;
  const undo =
    !count && note.index === game.throws.length && claimOf(game, saved.role, { kind: "undo" });
  const taps = count
    ? asNewThrows(game, saved.role, claims, note.index)
    : undo && [{ ...undo, id: claims[0].id }];
  if (!taps) return null;
  const later = queue.notes.slice(queue.notes.findIndex(({ id }) => id === note.id));
  const notes = queue.notes
    .filter(({ id }) => id !== note.id)
    .map((other) => (later.includes(other) ? { ...other, index: other.index + count } : other));
  let result = { ...queue, notes };
  for (const tap of taps) result = withTap(result, saved.game, tap, tap.id);
  return result;
}
