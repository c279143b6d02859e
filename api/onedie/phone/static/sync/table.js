// A table's chain of games on this phone: beginning one, the one that follows, and the wins.

import { peopleOf, standingIn } from "../game/people.js";
import { tableOf, withStayers } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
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
export function beginTable(store, setup, { throws = [], group, always } = {}) {
  const origin = { ...newOrigin(setup, throws), group, always };
  const seat = { role: /** @type {const} */ ("host"), group, standing: { games: 0, wins: [] } };
  return begin(store, { ...setup, numbers: [], player_ids: [] }, origin, seat, throws);
}

/**
 * Begins the game that follows `last`, with any people.
 * @type {(store: Store, last: Saved, setup: Setup, always?: boolean) => string} Its id for now.
 */
export function beginNext(store, last, setup, always) {
  const { game, role, table, group, standing } = last;
  const changesTable = tableOf(setup) !== tableOf(game);
  const origin = { kind: /** @type {const} */ ("rematch"), after: game.id, changesTable, always };
  const seat = { role, table, group, standing, ledger: ledgerOf(last) };
  return begin(store, withStayers(setup, game), origin, seat, []);
}

/**
 * @type {(store: Store, setup: Setup, origin: Origin,
 *   seat: Omit<Saved, "game" | "series" | "savedAt">, throws: Throw[]) => string}
 */
function begin(store, setup, origin, seat, throws) {
  /** @type {Game} */
  const game = {
    ...setup,
    ...{ id: `local-${randomId()}`, version: 0, stamp: "", throws, announced: null, mends: [] },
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
 * Without one from the server, there is only the standing of this game's people.
 * @type {(saved: Saved) => Ledger}
 */
export function ledgerOf({ ledger, game, standing }) {
  const people = peopleOf(game);
  const recent = [{ id: game.id, version: 0, people, games: 0, wins: [] }];
  return ledger ?? { earlier: [{ people, ...standing }], recent };
}

/**
 * The wins of a game's people: the server's ledger, with this phone's newer games in it.
 * @type {(store: Store, saved: Saved) => Standing}
 */
export function standingOf(store, saved) {
  const { earlier, recent } = ledgerOf(saved);
  /** @type {(copy: Saved) => Tally} */
  const tallyOf = (copy) => {
    const { winners, players } = sheetOf(onScreen(store, copy));
    const wins = players.map(({ seat }) => Number(winners.includes(seat)));
    return { people: peopleOf(copy.game), games: Number(winners.length > 0), wins };
  };
  /** @type {Map<string, Tally>} */
  const tallies = new Map();
  for (const entry of recent) {
    const copy = store.saved(store.resolve(entry.id));
    tallies.set(
      store.resolve(entry.id),
      copy && copy.game.version >= entry.version ? tallyOf(copy) : entry,
    );
  }
  let later = store.saved(nextId(store, [...tallies.keys()].at(-1) ?? "") ?? "");
  while (later && !tallies.has(later.game.id)) {
    tallies.set(later.game.id, tallyOf(later));
    later = store.saved(nextId(store, later.game.id) ?? "");
  }
  tallies.delete(saved.game.id);
  const own = tallyOf(saved);
  const { games, wins } = standingIn([...earlier, ...tallies.values()], own.people);
  return { games: games + own.games, wins: wins.map((count, seat) => count + own.wins[seat]) };
}

/**
 * Of these games, the last that this phone hosted. One that a table's player played alone is passed.
 * @type {(store: Store, games: Saved[]) => Saved | undefined}
 */
export function lastTable(store, games) {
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
