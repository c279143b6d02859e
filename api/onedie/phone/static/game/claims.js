// Turns a button press into a claim about the sheet, such as "throw 7 was a 4", and applies a claim
// to a game. This is the twin of the server's games/play/, and a test compares the two.

import { sheetOf } from "./rules.js";

const MAX_THROWS = 1000;
// How many edits in a row Undo can take back.
const MAX_PAST_EDITS = 10;

/** Returns a text that is equal for lists of throws with the same values and guesses. */
export const throwsKey = (/** @type {Throw[]} */ throws) =>
  throws.map(({ value, guess }) => `${guess?.[0] ?? "-"}${value}`).join("");

/**
 * Returns whether a throw by `seat` belongs to this role. A host owns every throw. The opening roll
 * of a game with several players has no seat, and belongs to whoever entered it.
 * @type {(game: Game, role: Role, seat: number | null) => boolean}
 */
function owns(game, role, seat) {
  return role === "host" || (role !== null && role === (seat ?? game.opener));
}

/**
 * Returns whether the page lets this role correct the row. A host may correct anyone's rolls, and a
 * seat its own until the game is finished. The page offers no correction of the computer's rolls,
 * in an ended game, or if only the server rolls.
 * @type {(game: Game, role: Role, row: Row) => boolean}
 */
export const mayEdit = (game, role, row) =>
  game.dice !== "server" &&
  !game.ended &&
  row.source !== "computer" &&
  owns(game, role, row.seat) &&
  (role === "host" || sheetOf(game).next !== null);

/**
 * Returns the claim that this press makes on this game, or null if the rules or the role forbid it.
 * @type {(game: Game, role: Role, press: Press) => Claim | null}
 */
export function claimOf(game, role, press) {
  if (press.kind === "undo") return undoClaim(game, role);
  if (press.kind === "end") {
    return role === "host" && sheetOf(game).next
      ? { kind: "end", index: game.throws.length }
      : null;
  }
  if (game.rolling || role === null) return null;
  if (press.kind === "correct") return correctionClaim(game, role, press);
  const { next } = sheetOf(game);
  if (!next || !(role === "host" || next.seat === null || next.seat === role)) return null;
  if (next.kind === "turn" && game.computer_seats.includes(Number(next.seat))) return null;
  const index = game.throws.length;
  if (press.kind === "guess") {
    const isOpen = next.needs_guess || (game.announced && game.announced !== press.guess);
    return isOpen ? { kind: "guess", index, guess: press.guess } : null;
  }
  if (next.needs_guess || index >= MAX_THROWS) return null;
  if (game.dice === (press.value ? "server" : "physical")) return null;
  return { kind: "roll", index, seat: next.seat, value: press.value, guess: next.standing_guess };
}

/**
 * Returns the claim that Undo makes now, or null if this role has nothing to undo.
 * @type {(game: Game, role: Role) => Claim | null}
 */
function undoClaim(game, role) {
  const index = game.throws.length;
  if (game.ended) {
    const may = role === "host" || (role !== null && role === game.ended_by);
    return may && !game.rematch_id ? { kind: "undo_end", index } : null;
  }
  if (game.dice === "server" || role === null) return null;
  if (game.rolling) return { kind: "undo_roll", index, value: null };
  const { rolls, next } = sheetOf(game);
  if (game.announced) {
    return owns(game, role, next?.seat ?? null) ? { kind: "undo_guess", index } : null;
  }
  const edit = game.edits.at(-1);
  if (edit?.length === index) {
    const isCorrection = edit.added === edit.removed.length;
    const touched = rolls.slice(edit.start, edit.start + edit.added);
    const may =
      role === "host" || (isCorrection && touched.every((row) => mayEdit(game, role, row)));
    return may
      ? { kind: "undo_edit", index: edit.start, after: throwsKey(throwsBeforeLastEdit(game)) }
      : null;
  }
  const last = lastRoll(game);
  if (!last || !owns(game, role, last.row.seat)) return null;
  if (role !== "host" && !next && game.rematch_id) return null;
  return { kind: "undo_roll", index: last.start, value: last.row.value };
}

/**
 * Finds the last roll that the computer did not make, and returns `{row, start}`, or null if there
 * is none. `start` is the index of the first throw that Undo would remove. That is the row's own
 * index, unless "Roll for me" threw ties just before it.
 * @param {Game} game
 */
export function lastRoll(game) {
  const { rolls } = sheetOf(game);
  let index = rolls.length - 1;
  while (rolls[index]?.source === "computer") index--;
  let start = index;
  while (rolls[start - 1]?.kind === "tie" && rolls[start - 1].source === "server") start--;
  return index < 0 ? null : { row: rolls[index], start };
}

/**
 * Returns the claim for a correction. Returns null if it is not allowed, or if it would shift later
 * throws to other turns.
 * @type {(game: Game, role: Role, press: Press & {kind: "correct"}) => Claim | null}
 */
function correctionClaim(game, role, { index, value, guess }) {
  const row = sheetOf(game).rolls[index];
  const was = game.throws[index];
  if (!row || !mayEdit(game, role, row) || (guess && !was.guess)) return null;
  /** @type {Claim} */
  const claim = {
    kind: "correct",
    index,
    was,
    value: value ?? was.value,
    guess: guess ?? was.guess,
  };
  return movesTurns(game, claim) ? null : claim;
}

/**
 * Returns whether a correction would move later throws to other turns, by adding or removing a tie.
 * @type {(game: Game, claim: Claim) => boolean}
 */
export function movesTurns(game, claim) {
  const kinds = (/** @type {Game} */ state) => sheetOf(state).rolls.map((row) => row.kind);
  return kinds(game).slice(0, -1).join() !== kinds(apply(game, claim)).slice(0, -1).join();
}

/**
 * Returns the game as it will be after a button press, to show until the server confirms it. For
 * "Roll for me" it adds no throw, and only sets the game's `rolling` flag. It never adds the
 * computer's turns.
 * @type {(game: Game, claim: Claim, role?: Role) => Game}
 */
export function apply(game, claim, role = null) {
  const { throws, edits } = game;
  const after = { ...game, announced: null, check: null };
  switch (claim.kind) {
    case "guess":
      return { ...after, announced: claim.guess };
    case "undo_guess":
      return after;
    case "end":
      return { ...after, announced: game.announced, ended: true, ended_by: role };
    case "undo_end":
      return { ...after, announced: game.announced, ended: false };
    case "roll": {
      if (!claim.value) return { ...after, announced: game.announced, rolling: true };
      const opener = claim.index ? game.opener : role;
      return { ...after, opener, throws: [...throws, waitingThrow(claim.value, claim.guess)] };
    }
    case "undo_roll": {
      const kept = (edits.at(-1)?.length ?? 0) > claim.index ? [] : edits;
      return { ...after, rolling: false, throws: throws.slice(0, claim.index), edits: kept };
    }
    case "undo_edit":
      return { ...after, throws: throwsBeforeLastEdit(game), edits: edits.slice(0, -1) };
    case "correct":
      return corrected(after, claim);
    case "insert":
      return inserted(after, claim);
  }
}

/** @type {(value: number, guess: Guess | null) => Throw} */
export const waitingThrow = (value, guess) => ({ value, guess, source: "client", waiting: true });

/** @type {(game: Game, claim: Claim & {kind: "correct"}) => Game} */
function corrected(game, { index, value, guess }) {
  const { rolls } = sheetOf(game);
  let first = index;
  let last = index;
  if (guess !== game.throws[index].guess) {
    // A new guess applies to the whole turn, so include the turn's ties.
    while (rolls[first - 1]?.kind === "tie") first--;
    while (rolls[last].kind === "tie" && rolls[last + 1]) last++;
  }
  const added = game.throws.slice(first, last + 1).map((old, n) => {
    const isOther = first + n === index && value !== old.value;
    return isOther ? waitingThrow(value, guess) : { ...old, guess, waiting: true };
  });
  return withEdit(game, first, last + 1, added, false);
}

/** @type {(game: Game, claim: Claim & {kind: "insert"}) => Game} */
function inserted(game, claim) {
  const old = game.throws;
  const longer = [...old.slice(0, claim.index), ...claim.throws, ...old.slice(claim.index)];
  // Score the list with the new throws in it, to get each throw's guess. The guesses can change,
  // since a throw after a tie keeps the tie's guess. Scoring also drops any throws after the
  // finish.
  const { rolls } = sheetOf({ ...game, throws: longer });
  const throws = rolls.map((row) => ({ ...longer[row.index], guess: row.guess }));
  const shortest = Math.min(old.length, throws.length);
  let start = 0;
  let end = 0;
  while (start < shortest && isAlike([old[start]], [throws[start]])) start++;
  while (start + end < shortest && isAlike(old.slice(-end - 1), throws.slice(-end - 1))) end++;
  return withEdit(game, start, old.length - end, throws.slice(start, throws.length - end), true);
}

/** @type {(some: Throw[], others: Throw[]) => boolean} */
const isAlike = (some, others) =>
  throwsKey(some) === throwsKey(others) &&
  some.every(({ source }, n) => source === others[n].source);

/**
 * Returns the game with the throws from `start` to `stop` replaced, and that edit recorded for
 * Undo.
 * @type {(game: Game, start: number, stop: number, added: Throw[], is_insertion: boolean) => Game}
 */
function withEdit(game, start, stop, added, is_insertion) {
  const removed = game.throws.slice(start, stop);
  if (isAlike(removed, added)) return game;
  const throws = [...game.throws.slice(0, start), ...added, ...game.throws.slice(stop)];
  const edit = { start, removed, added: added.length, length: throws.length, is_insertion };
  return { ...game, throws, edits: [...game.edits, edit].slice(-MAX_PAST_EDITS) };
}

/** Returns the throws as they were before the last edit. */
export function throwsBeforeLastEdit(/** @type {Game} */ { throws, edits }) {
  const { start, removed, added } = edits[edits.length - 1];
  return [...throws.slice(0, start), ...removed, ...throws.slice(start + added)];
}
