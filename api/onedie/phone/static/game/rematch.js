// The next game at a table. A test holds it to games/play/rematches.py.

import { FORGOTTEN, matchPlayers, peopleOf, provisionalNumber } from "./people.js";
import { VARIANTS } from "./rules.js";

/** The start passes on once a game has had a turn. */
export const nextFirstSeat = (/** @type {Game} */ { house_rules, throws, players }) =>
  (house_rules.first_seat + Number(throws.length > 1)) % players.length;

/** Whether this is a rematch that has no roll yet, so that another game can take its place. */
export const canBeSwapped = (/** @type {Game} */ game) =>
  Boolean(game.is_rematch) && !game.ended && !game.throws.length;

/**
 * The set-up of the game that follows, with the same people.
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
 * The set-up with its people's numbers. `corrected` has new names for seats of the game before.
 * @type {(setup: Setup, before: Setup, tallies: Tally[], corrected?: Correction[]) => Setup}
 */
export function withNumbers(setup, before, tallies, corrected = []) {
  const people = peopleOf(before);
  for (const { seat, name } of corrected) people[seat].name = name;
  const found = matchPlayers(setup.players, people, tallies);
  // A placeholder that is carried on is still nobody.
  const nobody = people.filter(({ number }) => number === FORGOTTEN).map(({ name }) => name);
  const numbers = setup.players.map((name, seat) =>
    nobody.includes(name) ? FORGOTTEN : (found[seat]?.number ?? provisionalNumber()),
  );
  return { ...setup, numbers };
}

/** Equal for set-ups with the same people and die, which only a host may change. */
export const lineupOf = (/** @type {Setup} */ { players, computer_seats, dice }) =>
  JSON.stringify([players, computer_seats, dice]);
