// Works out the set-up of a rematch. This is the twin of games/play/rematches.py.

import { FORGOTTEN, matchPlayers, peopleOf, provisionalNumber } from "./people.js";
import { VARIANTS } from "./rules.js";

/**
 * Returns the seat that starts the rematch, which is the one after this game's starter. If no turn
 * was taken in this game, the same seat starts again.
 */
export const nextFirstSeat = (/** @type {Game} */ { house_rules, throws, players }) =>
  (house_rules.first_seat + Number(throws.length > 1)) % players.length;

/**
 * Returns whether the players may still pick another game instead of this one. They may if it is a
 * rematch that has no rolls and has not been ended.
 */
export const canBeSwapped = (/** @type {Game} */ game) =>
  Boolean(game.is_rematch) && !game.ended && !game.throws.length;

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
