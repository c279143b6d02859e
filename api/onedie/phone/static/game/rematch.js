// Works out the set-up of a rematch. This is the twin of games/play/rematches.py.

import { looseNameKey } from "./names.js";
import { FORGOTTEN, matchPlayers, peopleOf, provisionalNumber } from "./people.js";
import { sheetOf, VARIANTS } from "./rules.js";

/**
 * Returns the seat that starts the rematch, which is the one after this game's starter. If this game
 * has no throw beyond the opening roll, the same seat starts again.
 */
export const nextFirstSeat = (/** @type {Game} */ { house_rules, throws, players }) =>
  (house_rules.first_seat + Number(throws.length > 1)) % players.length;

/** Returns whether a person has thrown the die after the opening roll. */
export const hasTurns = (/** @type {Game} */ { throws }) =>
  throws.slice(1).some(({ source }) => source !== "computer");

/**
 * Returns whether this role may still pick another game instead of this one. The game must be a
 * rematch that is not over. A host may swap it until a person has taken a turn, and a seat only
 * until the opening roll.
 * @type {(game: Game, role: Role) => boolean}
 */
export function canBeSwapped(game, role) {
  if (role === null || !game.is_rematch || !sheetOf(game).next) return false;
  return !(role === "host" ? hasTurns(game) : game.throws.length);
}

/** Returns whether another game took this one's place before anyone had taken a turn in it. */
export const wasSwappedAway = (/** @type {Game} */ game) =>
  game.ended && Boolean(game.rematch_id) && !hasTurns(game);

/**
 * Returns a game's set-up alone, without its throws or its people's numbers.
 * @type {(game: Setup) => Setup}
 */
export function settingsOf({ variant, players, targets, house_rules, dice, computer_seats }) {
  return { variant, players, targets, house_rules, dice, computer_seats };
}

/**
 * Returns the set-up of a rematch with the same people.
 * @type {(game: Game, variant: string) => Setup}
 */
export function rematchOf(game, variant) {
  const { needsTargets, houseRule } = VARIANTS[variant];
  const { players, dice, computer_seats, house_rules: old } = game;
  const house_rules = { ...old, match: "any", target_scoring: "any_roll" };
  house_rules.first_seat = nextFirstSeat(game);
  if (houseRule) house_rules[houseRule] = old[houseRule];
  const targets = needsTargets ? game.targets : null;
  return { variant, players, dice, computer_seats, house_rules, targets };
}

/**
 * Returns the set-up with `numbers` added, which identify its players within the series.
 *
 * The names are matched to those of the previous game, `before`, and then of earlier games.
 * `corrected` lists new spellings for the previous game's seats, which match too. A newcomer gets a
 * temporary number.
 * @type {(setup: Setup, before: Setup, tallies: Tally[], corrected?: Correction[]) => Setup}
 */
export function withNumbers(setup, before, tallies, corrected = []) {
  const people = peopleOf(before);
  for (const { seat, name } of corrected) people[seat].name = name;
  const found = matchPlayers(setup.players, people, tallies);
  // A forgotten person's seat has a placeholder name. If the next game reuses that name, the seat
  // is still FORGOTTEN, and does not become a new person.
  const nobody = people.filter(({ number }) => number === FORGOTTEN).map(({ name }) => name);
  const numbers = setup.players.map((name, seat) =>
    nobody.includes(name) ? FORGOTTEN : (found[seat]?.number ?? provisionalNumber()),
  );
  return { ...setup, numbers };
}

/**
 * Returns a string for comparing two set-ups by the settings that only a host may change. Those are
 * the players, the computer's seats and the die.
 */
export const hostSettingsOf = (/** @type {Setup} */ { players, computer_seats, dice }) =>
  JSON.stringify([players, computer_seats, dice]);

/** @type {(one: Setup, other: Setup) => boolean} */
export function isSameSetup(one, other) {
  const rulesOf = (/** @type {Setup} */ { variant, targets, house_rules }) =>
    JSON.stringify([variant, targets, Object.entries(house_rules).sort()]);
  return rulesOf(one) === rulesOf(other) && isSameLineup(one, other);
}

/**
 * Returns whether two set-ups have the same people in the same seats, and the same computer seats
 * and die. A corrected name still counts as the same person.
 * @type {(one: Setup, other: Setup) => boolean}
 */
export function isSameLineup(one, other) {
  const theirs = peopleOf(other);
  /** @type {(person: Person, seat: number) => boolean} */
  const hasSameSeat = ({ number, name }, seat) =>
    number === theirs[seat].number || looseNameKey(name) === looseNameKey(theirs[seat].name);
  const restOf = (/** @type {Setup} */ s) => `${s.players.length} ${s.computer_seats} ${s.dice}`;
  return restOf(one) === restOf(other) && peopleOf(one).every(hasSameSeat);
}
