// Which turns this phone logs. All pure.
//
// A 4 from this phone just after another phone's 4 may be the same throw or the next, and no clock
// can tell. So when another phone logs a seat that this one does, the keypad pauses and asks.

import { columnOf } from "../game/claims.js";
import { peopleOf } from "../game/people.js";
import { sheetOf } from "../game/rules.js";

/** @type {Seats} */
export const NO_SEATS = { left: [], asked: [], me: null };

/** @type {(game: Game, seat: number) => Sitter} */
export const sitterAt = (game, seat) => ({ ...peopleOf(game)[seat], seat });

/** @type {(game: Game, sitter: Sitter) => boolean} */
export const stillSits = (game, sitter) =>
  sitter.seat < game.players.length && sitter.number === sitterAt(game, sitter.seat).number;

/**
 * The seat that logs a throw. The opening roll goes with the first person's from the starter on.
 * @type {(game: Game, seat: number | null) => number}
 */
function loggerOf({ players, house_rules, computer_seats }, seat) {
  const inTurn = players.map((_, step) => (house_rules.first_seat + step) % players.length);
  return seat ?? inTurn.find((each) => !computer_seats.includes(each)) ?? 0;
}

/** @type {(sitters: Sitter[], game: Game, seat: number) => boolean} */
const has = (sitters, game, seat) => sitters.some((s) => s.seat === seat && stillSits(game, s));

/**
 * What the keypad is on the turn that is due.
 * @type {(seats: Seats, game: Game, role: Role) => Keypad}
 */
export function keypadOf(seats, game, role) {
  const { next } = sheetOf(game);
  if (!next || role === null || game.rolling) return { state: "idle" };
  const seat = loggerOf(game, next.seat);
  if (game.computer_seats.includes(seat)) return { state: "idle" };
  if (role !== "host" && role !== seat)
    return { state: next.seat === null ? "opens" : "idle", seat };
  if (has(seats.left, game, seat)) return { state: "left", seat };
  const asked = seats.asked.filter((sitter) => stillSits(game, sitter));
  return asked.length ? { state: "paused", asked } : { state: "live" };
}

/**
 * What other writers did between two of this phone's screens.
 * @type {(before: Game, after: Game) => {filled: number[], hasChanged: boolean}} `filled` has the
 *   indexes of their new throws.
 */
export function othersDoing(before, after) {
  let rows = sheetOf(after).rolls.slice(before.throws.length);
  const isOwnRoll = before.rolling && rows[0]?.source === "server";
  if (isOwnRoll) rows = rows.slice(rows.findIndex((row) => row.kind !== "tie") + 1);
  const filled = rows.filter((row) => row.source !== "computer").map((row) => row.index);
  const stateOf = (/** @type {Game} */ { throws, announced, ended }) =>
    `${columnOf(throws.filter((each) => each.source !== "computer"))} ${announced} ${ended}`;
  return { filled, hasChanged: isOwnRoll ? filled.length > 0 : stateOf(before) !== stateOf(after) };
}

/**
 * Adds the seats of these throws, which another phone logged, to the question.
 * @type {(seats: Seats, game: Game, role: Role, indexes: number[]) => Seats}
 */
export function withQuestion(seats, game, role, indexes) {
  let { asked } = seats;
  const { rolls } = sheetOf(game);
  for (const row of indexes.flatMap((index) => rolls[index] ?? [])) {
    const seat = loggerOf(game, row.seat);
    const isLoggedHere = (role === "host" || role === seat) && !has(seats.left, game, seat);
    if (!isLoggedHere || row.source === "computer") continue;
    const others = asked.filter((sitter) => sitter.seat !== seat);
    asked = [...others, { ...sitterAt(game, seat), value: row.value }];
  }
  return { ...seats, asked };
}

/** @type {(seats: Seats, leaves: boolean) => Seats} */
export function answered({ left, asked, me }, leaves) {
  const others = left.filter(({ seat }) => !asked.some((sitter) => sitter.seat === seat));
  return { left: leaves ? [...others, ...asked] : left, asked: [], me };
}

/** @type {(seats: Seats, seat: number) => Seats} */
export const takenBack = (seats, seat) => ({
  ...seats,
  left: seats.left.filter((sitter) => sitter.seat !== seat),
});
