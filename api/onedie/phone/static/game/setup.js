// Converts between the set-up form's fields and a game's set-up. This is the twin of
// phone/pages/setup_form.py and setup_reading.py.

import { cleanName, nameErrorOf, nameKey, trimmed } from "./names.js";
import { FORGOTTEN, matchPlayers, peopleOf } from "./people.js";
import { VARIANTS } from "./rules.js";
import { format } from "./wording.js";

export const ROWS = [0, 1, 2, 3];
// A row with no target is given the first of these that no other row has.
const TARGETS = [7, 6, 8, 5, 2, 3, 4, 9, 10, 11, 12];

/**
 * Returns a set-up form for the game after `game`, with the same players and settings. Options that
 * its variant does not use, such as targets, are taken from the `recent` games.
 * @type {(game: Setup, recent: Recent[]) => Form}
 */
export function formOf(game, recent) {
  const people = peopleOf(game);
  /** @type {Json} */
  const typed = { ...game.house_rules, variant: game.variant, dice: game.dice };
  /** @type {(number | undefined)[]} */
  let targets = [];
  for (const { variant, house_rules, targets: had, people: there } of [
    ...recent,
    { ...game, people },
  ]) {
    const rule = VARIANTS[variant ?? ""]?.houseRule;
    if (rule) typed[rule] = house_rules?.[rule];
    const seatOf = (/** @type {Person} */ { number }) =>
      number === FORGOTTEN ? -1 : there.findIndex((other) => other.number === number);
    if (had) targets = people.map((person) => had[seatOf(person)]);
  }
  const free = TARGETS.filter((target) => !targets.includes(target));
  for (const row of ROWS) {
    typed[`player${row}`] = people[row]?.number === FORGOTTEN ? "" : (people[row]?.name ?? "");
    typed[`computer${row}`] = game.computer_seats.includes(row) ? "yes" : "";
    typed[`target${row}`] = targets[row] ?? free.shift();
  }
  return Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, String(value)]));
}

/**
 * Returns the set-up that the form describes, or an error message.
 * @param {Form} typed
 * @param {Json} words
 * @param {boolean} isCarried Whether it is for the next game of a series.
 * @returns {Setup | string}
 */
export function setupOf(typed, words, isCarried) {
  const { refusals } = words;
  const names = namesIn(typed, words);
  if (!names) return refusals.name_needed;
  const rows = Object.keys(names).map(Number);
  const players = rows.map((row) => cleanName(names[row]));

  let first = Number(typed.first_seat);
  if (typed.first_seat === "lots") first = rows[Math.floor(Math.random() * rows.length)];
  else if (isCarried || first === 0 || rows.length === 1) {
    first = ROWS.map((step) => (first + step) % 4).find((row) => rows.includes(row)) ?? first;
  }
  if (!rows.includes(first)) return refusals.empty_seat;
  const length = trimmed(typed.rolls_per_player) || "10";
  const rolls_per_player = /^[0-9]{1,9}$/.test(length) ? Number(length) : 0;
  if (rolls_per_player < 2 || rolls_per_player > 100) return refusals.rolls_per_player;

  const { needsTargets, houseRule } = VARIANTS[typed.variant];
  const targets = needsTargets ? rows.map((row) => Number(typed[`target${row}`])) : null;
  /** @type {(items: unknown[], cause: string) => (string | false)[]} */
  const repeats = (items, cause) => items.map((item, n) => items.indexOf(item) < n && cause);
  for (const causes of [
    players.map(nameErrorOf),
    repeats(players.map(nameKey), "name_taken"),
    repeats(targets ?? [], "target_taken"),
  ]) {
    const seat = causes.findIndex(Boolean);
    if (seat >= 0) return format(refusals[String(causes[seat])], { number: rows[seat] + 1 });
  }
  const computer_seats = rows.flatMap((row, seat) => (typed[`computer${row}`] ? [seat] : []));
  if (computer_seats.length === rows.length) return refusals.only_computers;
  const first_seat = rows.indexOf(first);
  const house_rules = { rolls_per_player, first_seat, match: "any", target_scoring: "any_roll" };
  if (houseRule) house_rules[houseRule] = typed[houseRule];
  return {
    variant: typed.variant,
    players,
    targets,
    house_rules,
    dice: typed.dice,
    computer_seats,
  };
}

/**
 * Returns the players' names, by their row in the form. A computer with no name gets a default one.
 * If no person has a name, the first is called "Player 1", except in a group, where this returns
 * null.
 * @type {(typed: Form, words: Json) => Record<number, string> | null}
 */
export function namesIn(typed, words) {
  const names = ROWS.map((row) => trimmed(typed[`player${row}`]));
  const computers = ROWS.filter((row) => typed[`computer${row}`]);
  let people = ROWS.filter((row) => names[row] && !computers.includes(row));
  if (!people.length) {
    if (typed.group) return null;
    people = ROWS.filter((row) => !computers.includes(row)).slice(0, 1);
    for (const row of people) names[row] = format(words.player_number, { number: 1 });
  }
  const computer = words.computer[0].toUpperCase() + words.computer.slice(1);
  for (const row of computers) {
    names[row] ||= names.includes(computer) ? `${computer} ${row + 1}` : computer;
  }
  const rows = typed.alone && people.length ? [people[0]] : [...people, ...computers];
  return Object.fromEntries(rows.map((row) => [row, names[row]]));
}

/**
 * Pairs each new name in the form with a player of the last game who is missing from it. The host
 * must say whether the name is a correction or someone else. A name is paired with the player whose
 * row it has, and any others are paired in order.
 * @type {(typed: Form, words: Json, last: Setup, tallies: Tally[]) => Correction[]}
 */
export function unclearNames(typed, words, last, tallies) {
  const names = namesIn(typed, words) ?? {};
  const people = peopleOf(last);
  const found = matchPlayers(Object.values(names), people, tallies);
  const staying = [FORGOTTEN, ...found.map((person) => person?.number)];
  const rows = Object.keys(names)
    .map(Number)
    .filter((row, n) => !found[n] && !typed[`computer${row}`]);
  const seats = [...people.keys()].filter(
    (seat) => !staying.includes(people[seat].number) && !last.computer_seats.includes(seat),
  );
  const otherSeats = seats.filter((seat) => !rows.includes(seat));
  return rows.flatMap((row) => {
    const seat = seats.includes(row) ? row : otherSeats.shift();
    return seat === undefined ? [] : [{ seat, name: cleanName(names[row]) }];
  });
}
