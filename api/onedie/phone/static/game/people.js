// Matches names to people, and counts their wins. This is the twin of games/people/matching.py and
// storage/schema/derived.py.

import { looseNameKey, nameKey } from "./names.js";
import { sheetOf } from "./rules.js";

export const FORGOTTEN = -1;

/** Returns a temporary person number for a newcomer, to use until the server assigns one. */
export const provisionalNumber = () => FORGOTTEN - 1 - Math.random();

/** @type {(setup: Setup) => Person[]} */
export const peopleOf = ({ players, numbers = [] }) =>
  players.map((name, seat) => ({
    number: seat < numbers.length ? (numbers[seat] ?? FORGOTTEN) : seat,
    name,
  }));

/**
 * Returns the known person for each name, or undefined for a newcomer. Nobody is matched twice.
 *
 * It looks first in `before`, the people of the previous game. Then it looks in the `tallies` of
 * earlier games, where it skips people who have an id from an app.
 * @type {(names: string[], before: Person[], tallies: Tally[]) => (Person | undefined)[]}
 */
export function matchPlayers(names, before, tallies) {
  const earlier = tallies.flatMap(({ people }) => people).reverse();
  const hasId = (/** @type {Person} */ { number }) =>
    earlier.find((other) => other.number === number && other.hasId !== undefined)?.hasId;
  /** @type {(Person | undefined)[]} */
  const found = names.map(() => undefined);
  const isFree = (/** @type {Person} */ { number }) =>
    number !== FORGOTTEN && !found.some((other) => other?.number === number);
  for (const people of [before, earlier.filter((person) => !person.hasId && !hasId(person))]) {
    for (const like of [nameKey, looseNameKey]) {
      for (const [seat, name] of names.entries()) {
        found[seat] ??= people.find((other) => like(other.name) === like(name) && isFree(other));
      }
    }
  }
  return found;
}

/**
 * Returns the Tally of one game, with 1 win for each winner. A game played alone gives no win. A
 * seat in which the computer has rolled is marked `isComputer`, so that its person is not credited.
 * @type {(game: Game, people?: Person[]) => Tally}
 */
export function tallyOf(game, people = peopleOf(game)) {
  const { rolls, winners } = sheetOf(game);
  const computers = rolls.filter(({ source }) => source === "computer").map(({ seat }) => seat);
  return {
    people: people.map((person, seat) => ({ ...person, isComputer: computers.includes(seat) })),
    games: Number(winners.length > 0),
    wins: people.map((_, seat) => Number(people.length > 1 && winners.includes(seat))),
  };
}

/**
 * Adds up the tallies. Returns the wins of the game's seats in order, and then everyone else's.
 * @type {(tallies: Tally[], game: Setup) => Standing}
 */
export function standingIn(tallies, game) {
  /** @type {Map<string, Wins>} */
  const sums = new Map();
  const keyOf = (/** @type {Person} */ { number, isComputer }) => `${number} ${!!isComputer}`;
  for (const { people, wins } of tallies.filter(({ games }) => games)) {
    for (const [seat, person] of people.entries()) {
      const sum = (sums.get(keyOf(person))?.wins ?? 0) + (wins[seat] ?? 0);
      if (person.number !== FORGOTTEN) sums.set(keyOf(person), { ...person, wins: sum });
    }
  }
  const seats = peopleOf(game).map((each, seat) => {
    const person = { ...each, isComputer: game.computer_seats.includes(seat) };
    const wins = sums.get(keyOf(person))?.wins ?? 0;
    sums.delete(keyOf(person));
    return { ...person, wins };
  });
  const others = [...sums.values()].sort((a, b) => b.wins - a.wins || a.number - b.number);
  const games = tallies.reduce((sum, tally) => sum + tally.games, 0);
  return { games, wins: [...seats, ...others] };
}
