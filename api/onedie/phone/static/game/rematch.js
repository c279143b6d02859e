// The next game at a table. A test holds it to games/play/rematches.py.

import { peopleOf, seatsBefore } from "./people.js";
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
 * The set-up with the numbers and ids of those who stay. The server numbers the newcomers.
 * @type {(setup: Setup, before: Setup) => Setup}
 */
export function withStayers(setup, before) {
  const people = peopleOf(before);
  const stayers = seatsBefore(setup.players, people).map((seat) => people[seat ?? -1]);
  const [numbers, player_ids] = [
    stayers.map((p) => p?.number ?? null),
    stayers.map((p) => p?.id ?? null),
  ];
  return { ...setup, numbers, player_ids };
}

/** Equal for set-ups with the same people and die, which only a host may change. */
export const tableOf = (/** @type {Setup} */ { players, computer_seats, dice }) =>
  JSON.stringify([players, computer_seats, dice]);
