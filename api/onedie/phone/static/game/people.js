// Who in one game of a table is who in another, and their wins. A test holds it to games/people/matching.py.

import { likeness, looseLikeness } from "./names.js";

export const FORGOTTEN = -1;

/** @type {(setup: Setup) => Person[]} */
export const peopleOf = ({ players, numbers = [], player_ids = [] }) =>
  players.map((name, seat) => ({
    number: seat < numbers.length ? numbers[seat] : seat,
    id: player_ids[seat] ?? null,
    name,
  }));

/** @type {(one: Person, other: Person) => boolean} */
export const isSamePerson = (one, other) => seatsOf([one], [[one.number]], [other], true)[0] === 0;

/**
 * Where the people with these names sat in the game before, or null for a newcomer.
 * @type {(names: string[], before: Person[], ids?: (string | null)[]) => (number | null)[]}
 */
export function seatsBefore(names, before, ids = []) {
  const people = names.map((name, seat) => ({ number: null, id: ids[seat] ?? null, name }));
  return seatsOf(people, [], before, true);
}

/**
 * These people's wins in those games, wherever they sat.
 * @type {(entries: Tally[], people: Person[]) => Standing}
 */
export function standingIn(entries, people) {
  // Whoever has left and come back has two numbers, and is known by both.
  const seatings = [people, ...entries.map((entry) => entry.people)];
  const own = people.map(({ number }) => [number]);
  const found = seatings.map((there) => seatsOf(people, own, there).map((s) => there[s ?? -1]));
  const numbers = people.map(({ number }, place) => {
    const beside = seatings.filter((there) => there.some((other) => other.number === number));
    const others = new Set(beside.flat().map((other) => other.number));
    const aliases = found.flatMap((each) => (each[place] ? [each[place].number] : []));
    return [number, ...aliases.filter((alias) => !others.has(alias))];
  });
  const standing = { games: 0, wins: people.map(() => 0) };
  for (const { people: there, games, wins } of entries) {
    standing.games += games;
    for (const [place, seat] of seatsOf(people, numbers, there).entries()) {
      standing.wins[place] += wins[seat ?? -1] ?? 0;
    }
  }
  return standing;
}

/**
 * @type {(people: Person[], numbers: Person["number"][][], there: Person[], isRematch?: boolean)
 *   => (number | null)[]}
 */
function seatsOf(people, numbers, there, isRematch = false) {
  /** @type {(place: number, other: Person) => number} */
  const likelihood = (place, other) => {
    const person = people[place];
    if (person.id !== null && other.id !== null) return person.id === other.id ? 4 : 0;
    const hasNumber = other.number !== null && other.number !== FORGOTTEN;
    if (hasNumber && numbers[place]?.includes(other.number)) return 3;
    if (!isRematch && person.id !== other.id) return 0;
    return [likeness, looseLikeness].filter((like) => like(person.name) === like(other.name))
      .length;
  };
  const pairs = people.flatMap((_, place) =>
    there.map((other, seat) => ({ level: likelihood(place, other), place, seat })),
  );
  /** @type {(number | null)[]} */
  const seats = people.map(() => null);
  for (const { level, place, seat } of pairs.sort((a, b) => b.level - a.level)) {
    if (level && seats[place] === null && !seats.includes(seat)) seats[place] = seat;
  }
  return seats;
}
