// Pure functions that say which phone enters a turn's roll. They go by which phone has taken each
// seat, which the server stores so that all phones agree.

import { lastRoll } from "../game/claims.js";
import { FORGOTTEN, peopleOf } from "../game/people.js";
import { sheetOf } from "../game/rules.js";

/**
 * Returns the seat whose phone enters a throw, which is normally the throw's own `seat`. A shared
 * opening roll has the seat null, and is entered by the first person in turn order.
 * @type {(game: Setup, seat: number | null) => number}
 */
export function loggerOf({ players, house_rules, computer_seats }, seat) {
  const inTurn = players.map((_, step) => (house_rules.first_seat + step) % players.length);
  return seat ?? inTurn.find((each) => !computer_seats.includes(each)) ?? 0;
}

/**
 * Returns whether this phone enters a seat's rolls. It does if it has taken that seat, or if it is
 * a host and no phone has.
 * @type {(saved: Saved, seat: number) => boolean}
 */
export function logs({ game, role, phone }, seat) {
  const holder = game.phones?.[seat];
  return holder ? holder === phone : role === "host";
}

/**
 * Returns the seat of the person who must roll next, or null if no person must.
 * @type {(game: Game) => number | null}
 */
export function seatDue(game) {
  const { next } = sheetOf(game);
  const seat = next && !game.rolling ? loggerOf(game, next.seat) : null;
  return seat === null || game.computer_seats.includes(seat) ? null : seat;
}

/**
 * Returns the sheet's last row if it is a person's roll and seems to come from another phone.
 * Otherwise returns null.
 * @type {(saved: Saved, game: Game) => Row | null}
 */
export function lastRemoteRoll(saved, game) {
  const row = lastRoll(game)?.row;
  if (!row || row.waiting || row.index < game.throws.length - 1) return null;
  const isOthersOpening = row.seat === null && game.opener !== saved.role;
  const isOthers = !logs(saved, loggerOf(game, row.seat)) || saved.remoteVersion !== undefined;
  return isOthersOpening || isOthers ? row : null;
}

/**
 * Returns the phone's role in a newer state of its game. A player's phone follows its person to
 * another seat, or out of the game. The server has the last word, and role.js asks it.
 * @type {(saved: Saved, game: Game) => Pick<Saved, "role" | "lacks">}
 */
export function roleIn({ role, lacks, game: before }, game) {
  if (typeof role !== "number") return { role, lacks };
  const number = peopleOf(before)[role]?.number;
  const seat = peopleOf(game).findIndex((person) => person.number === number);
  return seat < 0 || number === FORGOTTEN ? { role: null, lacks: "seat" } : { role: seat, lacks };
}
