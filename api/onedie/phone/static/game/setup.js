// The set-up form's fields, to and from a game. A test holds it to the server's reading of the form.

import { cleanName, faultOf, likeness, trimmed } from "./names.js";
import { FORGOTTEN, peopleOf, seatsBefore } from "./people.js";
import { VARIANTS } from "./rules.js";
import { format } from "./wording.js";

export const ROWS = [0, 1, 2, 3];
// The likeliest sums come first.
const TARGETS = [7, 6, 8, 5, 2, 3, 4, 9, 10, 11, 12];

/**
 * The form as the game is now, with the targets and house rules that its table last used.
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
    if (had) targets = seatsBefore(game.players, there, game.player_ids).map((s) => had[s ?? -1]);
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
 * What the form says, or a sentence about what is wrong with it.
 * @param {Form} typed
 * @param {Json} words
 * @param {Person[]} before How the table sat, if it is carried on.
 * @returns {Setup | string}
 */
export function setupOf(typed, words, before) {
  const { refusals } = words;
  const names = namesIn(typed, words);
  if (!names) return refusals.name_needed;
  const rows = inTheirSeats(names, before);
  const players = rows.map((row) => cleanName(names[row]));

  let first = Number(typed.first_seat);
  if (typed.first_seat === "lots") first = rows[Math.floor(Math.random() * rows.length)];
  else if (before.length || first === 0 || rows.length === 1) {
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
    players.map(faultOf),
    repeats(players.map(likeness), "name_taken"),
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
 * By row, those who play. The computer and a lone player need no name, except in a group.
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
 * The rows in their order round the table, turned so that most keep their seat and its key.
 * @type {(names: Record<number, string>, before: Person[]) => number[]}
 */
function inTheirSeats(names, before) {
  const [rows, was] = [Object.keys(names).map(Number), seatsBefore(Object.values(names), before)];
  const kept = (/** @type {number[]} */ turn) =>
    turn.filter((row, seat) => was[rows.indexOf(row)] === seat).length;
  const turns = rows.map((_, n) => [...rows.slice(n), ...rows.slice(0, n)]);
  return turns.sort((a, b) => kept(b) - kept(a))[0];
}
