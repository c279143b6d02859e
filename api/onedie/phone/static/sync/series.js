// Starts games on this phone, follows a series through its rematches, and adds up its wins.

import { peopleOf, standingIn, tallyOf } from "../game/people.js";
import { hostSettingsOf, withNumbers } from "../game/rematch.js";
import { emptyQueue, outcomeOf } from "./queue.js";
import { randomId } from "./store.js";

/** @typedef {import("./store.js").Store} Store */

/**
 * Returns a set-up and its throws as a Play for the REST API.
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
 * Starts a new series on this phone, and returns its game's temporary id. The outbox sends it
 * later.
 * @type {(store: Store, setup: Setup, more?: {throws?: Throw[], group?: string, always?: boolean})
 *   => string}
 */
export function beginSeries(store, setup, { throws = [], group, always } = {}) {
  const origin = { ...newOrigin(setup, throws), group, always };
  const access = { role: /** @type {const} */ ("host"), group };
  return begin(store, { ...setup, numbers: [], phones: [] }, origin, access, throws);
}

/**
 * Starts the rematch of `last` on this phone, and returns its temporary id. The outbox sends it
 * later. The seats in `corrected` are those of the game `named`, which is `last` by default.
 * @type {(store: Store, last: Saved, setup: Setup,
 *   more?: {always?: boolean, corrected?: Correction[], named?: Saved}) => string}
 */
export function beginNext(store, last, setup, { named = last, ...more } = {}) {
  const { game, role, phone, group } = last;
  const changesTable = hostSettingsOf(setup) !== hostSettingsOf(game);
  const correctedIn = named.game.id === game.id ? undefined : named.game.id;
  /** @type {Origin} */
  const origin = { kind: "rematch", after: game.id, changesTable, correctedIn, ...more };
  const next = withNumbers(setup, named.game, talliesOf(store, last), more.corrected);
  const holders = new Map(
    [named.game, game].flatMap((each) =>
      peopleOf(each).map(({ number }, seat) => [number, each.phones?.[seat]]),
    ),
  );
  const phones = peopleOf(next).map(({ number }) => holders.get(number) ?? null);
  return begin(store, { ...next, phones }, origin, { role, phone, group, ledger: ledgerOf(last) });
}

/**
 * @type {(store: Store, setup: Setup & Pick<Game, "phones">, origin: Origin,
 *   access: Omit<Saved, "game" | "series" | "savedAt">, throws?: Throw[]) => string}
 */
function begin(store, setup, origin, access, throws = []) {
  /** @type {Game} */
  const game = {
    ...setup,
    ...{ id: `local-${randomId()}`, version: 0, stamp: "", throws, announced: null, edits: [] },
    ...{ opener: access.role, ended: false, ended_by: null, rematch_id: null, check: null },
    is_rematch: origin.kind === "rematch",
    keys: undefined,
  };
  store.save({ ...access, game, series: null, savedAt: Date.now(), playedAt: Date.now() });
  store.setQueue(game.id, { ...emptyQueue(game), origin });
  return game.id;
}

/**
 * Returns the confirmed game with its waiting taps applied.
 * @type {(store: Store, saved: Saved) => Game}
 */
export const onScreen = (store, saved) => outcomeOf(saved, store.queue(saved)).game;

/**
 * Returns the id of the game's rematch, on the server or only on this phone, or null if it has
 * none.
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
 * Returns the game's rematch, or null if this phone does not have one.
 * @type {(store: Store, saved: Saved) => Saved | null}
 */
export const savedRematch = (store, { game }) => store.saved(nextId(store, game.id) ?? "");

/**
 * Returns whether two of the phone's games belong to one series.
 * @type {(store: Store, one: Saved, other: Saved) => boolean}
 */
export function isSameTable(store, one, other) {
  const ids = knownIdsInSeries(store, one);
  return knownIdsInSeries(store, other).some((id) => ids.includes(id));
}

/**
 * Returns the ids of the game, its rematch and the games in its ledger. A local rematch has those
 * of the game that it is to follow.
 * @type {(store: Store, saved: Saved) => string[]}
 */
function knownIdsInSeries(store, saved) {
  const { origin } = store.queue(saved);
  if (origin?.kind === "rematch") {
    const id = store.resolve(origin.after);
    const before = store.saved(id);
    return before ? knownIdsInSeries(store, before) : [id];
  }
  const { id, rematch_id } = saved.game;
  const recent = origin ? [] : ledgerOf(saved).recent;
  return [id, rematch_id ?? id, ...recent.map((each) => each.id)];
}

/**
 * Returns the game's ledger, which is the record of its series' wins. If none is stored, it builds
 * one from the totals that release 1.1.0 stored in `standing`, or else with no wins.
 * @type {(saved: Saved) => Ledger}
 */
export function ledgerOf({ ledger, game, standing }) {
  const people = peopleOf(game);
  const recent = [{ id: game.id, version: -1, people, games: 0, wins: [] }];
  return ledger ?? { earlier: standing ? [{ people, ...standing }] : [], recent };
}

/**
 * Returns the tallies of the game's series, oldest first. They come from the server's ledger,
 * updated with any newer games and waiting taps on this phone.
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
    later = savedRematch(store, later);
  }
  if (!tallies.has(saved.game.id)) tallies.set(saved.game.id, tallyOf(onScreen(store, saved)));
  return [...earlier, ...tallies.values()];
}

/** @type {(store: Store, saved: Saved) => Standing} */
export const standingOf = (store, saved) => standingIn(talliesOf(store, saved), saved.game);
