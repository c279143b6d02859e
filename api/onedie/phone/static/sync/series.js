// A table's chain of games on this phone: beginning one, the one that follows, and the wins.

import { peopleOf, standingIn, tallyOf } from "../game/people.js";
import { lineupOf, withNumbers } from "../game/rematch.js";
import { emptyQueue, outcomeOf } from "./queue.js";
import { randomId } from "./store.js";

/** @typedef {import("./store.js").Store} Store */

/**
 * The Play that the API takes and gives.
 * @type {(setup: Setup, throws?: Throw[]) => object}
 */
export function playOf({ variant, players, targets, house_rules }, throws = []) {
  const rolls = throws.map(({ value, guess }) => ({ value, guess }));
  return { variant, players, targets, house_rules, rolls };
}

/** @type {(setup: Setup, throws?: Throw[]) => Origin & {kind: "new"}} */
export function newOrigin(setup, throws = []) {
  const play = { ...playOf(setup, throws), dice: setup.dice, computer_seats: setup.computer_seats };
  return { kind: "new", secret: randomId(), play };
}

/**
 * Begins a game at a new table. The outbox makes it on the server later.
 * @type {(store: Store, setup: Setup, more?: {throws?: Throw[], group?: string, always?: boolean})
 *   => string} Its id for now.
 */
export function beginSeries(store, setup, { throws = [], group, always } = {}) {
  const origin = { ...newOrigin(setup, throws), group, always };
  const seat = { role: /** @type {const} */ ("host"), group };
  return begin(store, { ...setup, numbers: [], phones: [] }, origin, seat, throws);
}

/**
 * Begins the game that follows `last`, with any people.
 * @type {(store: Store, last: Saved, setup: Setup,
 *   more?: {always?: boolean, corrected?: Correction[]}) => string} Its id for now.
 */
export function beginNext(store, last, setup, more = {}) {
  const { game, role, phone, group } = last;
  const changesTable = lineupOf(setup) !== lineupOf(game);
  const origin = { kind: /** @type {const} */ ("rematch"), after: game.id, changesTable, ...more };
  const next = withNumbers(setup, game, talliesOf(store, last), more.corrected);
  const holders = new Map(peopleOf(game).map(({ number }, seat) => [number, game.phones?.[seat]]));
  const phones = peopleOf(next).map(({ number }) => holders.get(number) ?? null);
  return begin(store, { ...next, phones }, origin, { role, phone, group, ledger: ledgerOf(last) });
}

/**
 * @type {(store: Store, setup: Setup & Pick<Game, "phones">, origin: Origin,
 *   seat: Omit<Saved, "game" | "series" | "savedAt">, throws?: Throw[]) => string}
 */
function begin(store, setup, origin, seat, throws = []) {
  /** @type {Game} */
  const game = {
    ...setup,
    ...{ id: `local-${randomId()}`, version: 0, stamp: "", throws, announced: null, edits: [] },
    ...{ opener: seat.role, ended: false, ended_by: null, rematch_id: null, check: null },
    is_rematch: origin.kind === "rematch",
    keys: undefined,
  };
  store.save({ ...seat, game, series: null, savedAt: Date.now(), playedAt: Date.now() });
  store.setQueue(game.id, { ...emptyQueue(game), origin });
  return game.id;
}

/** @type {(store: Store, saved: Saved) => Game} The confirmed game with its waiting taps. */
export const onScreen = (store, saved) => outcomeOf(saved, store.queue(saved)).game;

/**
 * The id of the game that follows this one, on the server or only here.
 * @type {(store: Store, id: string) => string | null}
 */
export function nextId(store, id) {
  const follows = (/** @type {string} */ other) => {
    const { origin } = store.read(`queue.${other}`);
    return origin?.kind === "rematch" && store.resolve(origin.after) === id;
  };
  return store.ids("queue").find(follows) ?? store.saved(id)?.game.rematch_id ?? null;
}

/**
 * Release 1.1.0 stored no ledger, but only the standing of the game's own people.
 * @type {(saved: Saved) => Ledger}
 */
export function ledgerOf({ ledger, game, standing }) {
  const people = peopleOf(game);
  const recent = [{ id: game.id, version: -1, people, games: 0, wins: [] }];
  return ledger ?? { earlier: standing ? [{ people, ...standing }] : [], recent };
}

/**
 * The tallies of a game's series in order: the server's ledger, with what this phone knows better.
 * @type {(store: Store, saved: Saved) => Tally[]}
 */
export function talliesOf(store, saved) {
  const { earlier, recent } = ledgerOf(saved);
  /** @type {Map<string, Tally>} */
  const tallies = new Map();
  for (const entry of recent) {
    const copy = store.saved(store.resolve(entry.id));
    let tally = /** @type {Tally} */ (entry);
    if (copy && copy.game.version > entry.version) tally = tallyOf(onScreen(store, copy));
    else if (copy?.game.players.length === entry.people.length && store.queue(copy).taps.length) {
      tally = tallyOf(onScreen(store, copy), entry.people);
    }
    tallies.set(store.resolve(entry.id), tally);
  }
  let later = store.saved(nextId(store, [...tallies.keys()].at(-1) ?? "") ?? "");
  while (later && !tallies.has(later.game.id)) {
    tallies.set(later.game.id, tallyOf(onScreen(store, later)));
    later = store.saved(nextId(store, later.game.id) ?? "");
  }
  if (!tallies.has(saved.game.id)) tallies.set(saved.game.id, tallyOf(onScreen(store, saved)));
  return [...earlier, ...tallies.values()];
}

/** @type {(store: Store, saved: Saved) => Standing} */
export const standingOf = (store, saved) => standingIn(talliesOf(store, saved), saved.game);

/**
 * The last of these games that this phone hosted, unless one of a series' people played it alone.
 * @type {(store: Store, games: Saved[]) => Saved | undefined}
 */
export function lastHostedGame(store, games) {
  const timeOf = (/** @type {Saved} */ saved) => saved.playedAt ?? saved.savedAt;
  const hosted = games.filter(({ role }) => role === "host").sort((a, b) => timeOf(b) - timeOf(a));
  const name = hosted[0]?.game.players[0];
  let last =
    hosted.find(({ game }) => game.players.length > 1 && game.players.includes(name)) ?? hosted[0];
  while (last && store.saved(nextId(store, last.game.id) ?? "")) {
    last = store.saved(nextId(store, last.game.id) ?? "") ?? last;
  }
  return last;
}
