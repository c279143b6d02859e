// Which phone logs a turn. The server stores who has taken whom, so all phones agree. All pure.

import { lastRoll } from "../game/claims.js";
import { sheetOf } from "../game/rules.js";

/**
 * The seat that logs a throw. The opening roll goes with the first person from the starter on.
 * @type {(game: Setup, seat: number | null) => number}
 */
export function loggerOf({ players, house_rules, computer_seats }, seat) {
  const inTurn = players.map((_, step) => (house_rules.first_seat + step) % players.length);
  return seat ?? inTurn.find((each) => !computer_seats.includes(each)) ?? 0;
}

/**
 * Whether this phone logs the person in a seat. A person with no phone is any host's to log.
 * @type {(saved: Saved, seat: number) => boolean}
 */
export function logs({ game, role, phone }, seat) {
  const holder = game.phones?.[seat];
  return holder ? holder === phone : role === "host";
}

/**
 * The seat of the person who is to roll, or null if no person is.
 * @type {(game: Game) => number | null}
 */
export function seatDue(game) {
  const { next } = sheetOf(game);
  const seat = next && !game.rolling ? loggerOf(game, next.seat) : null;
  return seat === null || game.computer_seats.includes(seat) ? null : seat;
}

/**
 * The last roll on screen, if another phone logged it.
 * @type {(saved: Saved, game: Game) => Row | null}
 */
export function lastRemoteRoll(saved, game) {
  const row = lastRoll(game)?.row;
  if (!row || row.waiting || row.index < game.throws.length - 1) return null;
  const isOthersOpening = row.seat === null && game.opener !== saved.role;
  const isOthers = !logs(saved, loggerOf(game, row.seat)) || saved.remoteVersion !== undefined;
  return isOthersOpening || isOthers ? row : null;
}
