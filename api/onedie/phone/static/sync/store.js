// What the phone remembers, shared by its tabs. Stored taps are a released format: a later
// release must still be able to read them.

import { throwsKey } from "../game/claims.js";
import { sheetOf, VARIANTS } from "../game/rules.js";
import { emptyQueue, outcomeOf } from "./queue.js";
import { readGame, readQueue, readSaved, storedQueue, storedSaved } from "./spelling.js";

const MAX_GAMES = 60;

/** Not crypto.randomUUID, which is missing on plain HTTP. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) =>
    n.toString(16).padStart(2, "0"),
  ).join("");

/** A game that the server does not have yet goes by such an id. */
export const isLocal = (/** @type {string} */ id) => id.startsWith("local-");

/**
 * A game as phone/api/state.py sends it. "4hc" is a 4, guessed higher, that a client logged.
 * @type {(sent: Json) => Game}
 */
export function decodeGame(sent) {
  /** @type {Record<string, Json>} */
  const words = { h: "higher", l: "lower", "-": null, c: "client", s: "server", a: "computer" };
  /** @type {(text: string) => Throw[]} */
  const decode = (text) =>
    (text.match(/\S+/g) ?? []).map(([value, guess, source]) => ({
      value: Number(value),
      guess: words[guess],
      source: words[source],
    }));
  const game = readGame(sent);
  const edits = game.edits.map((/** @type {Json} */ edit) => ({
    ...edit,
    removed: decode(edit.removed),
  }));
  return { ...game, throws: decode(game.throws), edits };
}

/** @type {(before: Game, after: Game) => boolean} Whether someone else changed the screen. */
function isOthersChange(before, after) {
  const added = sheetOf(after).rolls.slice(before.throws.length);
  if (before.rolling && added[0]?.source === "server") {
    const later = added.slice(added.findIndex((row) => row.kind !== "tie") + 1);
    return later.some((row) => row.source !== "computer");
  }
  const stateOf = (/** @type {Game} */ { throws, announced, ended }) =>
    `${throwsKey(throws.filter((each) => each.source !== "computer"))} ${announced} ${ended}`;
  return stateOf(before) !== stateOf(after);
}

export class Store {
  /** @param {() => KeyValues} storage It may throw, where the browser allows none. */
  constructor(storage) {
    this.storage = storage;
    /** What could not be stored, and so lasts only as long as this page. */
    this.unsaved = new Map();
    /** @type {Set<() => void>} */
    this.listeners = new Set();
  }

  /** @type {(name: string) => Json} */
  read(name) {
    if (this.unsaved.has(name)) return this.unsaved.get(name);
    try {
      return JSON.parse(this.storage().getItem(`onedie.${name}`) ?? "null");
    } catch {
      return null;
    }
  }

  /** @type {(name: string, value: unknown) => void} */
  write(name, value) {
    try {
      if (value === null) this.storage().removeItem(`onedie.${name}`);
      else this.storage().setItem(`onedie.${name}`, JSON.stringify(value));
      this.unsaved.delete(name);
    } catch {
      this.unsaved.set(name, value);
    }
  }

  /** The ids under which something of this kind, such as "queue", is kept. */
  ids(/** @type {string} */ kind) {
    const names = [...this.unsaved.keys()].map((name) => `onedie.${name}`);
    try {
      const storage = this.storage();
      for (let n = 0; n < storage.length; n++) names.push(storage.key(n) ?? "");
    } catch {
      // Then there is only what this page holds.
    }
    const prefix = `onedie.${kind}.`;
    const ids = names
      .filter((name) => name.startsWith(prefix))
      .map((name) => name.slice(prefix.length));
    return [...new Set(ids)].filter((id) => this.read(`${kind}.${id}`));
  }

  changed() {
    for (const listener of this.listeners) listener();
  }

  /** The server's id for a game that began on the phone, once it has one. */
  resolve(/** @type {string} */ id) {
    while (isLocal(id) && this.read(`moved.${id}`)) id = this.read(`moved.${id}`);
    return id;
  }

  /** @type {(id: string) => Saved | null} */
  saved(id) {
    const stored = this.read(`game.${id}`);
    return stored && readSaved(stored);
  }

  /** @type {(saved: Saved) => Queue} */
  queue({ game }) {
    const stored = this.read(`queue.${game.id}`);
    return stored ? readQueue(stored) : emptyQueue(game);
  }

  /** @type {(saved: Saved) => void} */
  save(saved) {
    this.write(`game.${saved.game.id}`, storedSaved(saved));
  }

  /** @type {(id: string, queue: Queue) => void} */
  setQueue(id, queue) {
    const isEmpty = !queue.taps.length && !queue.notes.length && !queue.origin;
    this.write(`queue.${id}`, isEmpty ? null : storedQueue(queue));
  }

  /**
   * Keeps a state from the server unless a newer one is known. An older one is right only after a
   * restore, and is believed if nothing has come since `stampWhenAsked`.
   * @type {(game: Game, stampWhenAsked?: string, isOwn?: boolean) => boolean} Whether it is the
   *   game now. With `isOwn`, one of this phone's own forms has made it.
   */
  confirm(game, stampWhenAsked, isOwn = false) {
    const saved = this.saved(game.id);
    if (!saved || game.stamp === saved.game.stamp) return true;
    if (game.version <= saved.game.version && saved.game.stamp !== stampWhenAsked) return false;
    const [now, queue] = [{ ...saved, game, savedAt: Date.now() }, this.queue(saved)];
    if (isOwn) now.remoteVersion = undefined;
    else if (saved.role !== null && game.variant in VARIANTS) {
      const [before, after] = [saved, now].map((each) => outcomeOf(each, queue).game);
      if (isOthersChange(before, after)) now.remoteVersion = game.version;
    }
    this.save(now);
    return true;
  }

  /**
   * Keeps what phone/api/state.py says of a game and of this phone's seat in it.
   * @type {(sent: Json, isOwn?: boolean) => Saved}
   */
  saveViewer(sent, isOwn = false) {
    const { role, series, phone, group, playedAt, keys, lacks, ledger, isShutOut } = sent;
    const game = decodeGame(sent.game);
    this.confirm(game, undefined, isOwn);
    const seat = { role, series, phone, group, playedAt, keys, lacks, ledger, isShutOut };
    const known = this.saved(game.id);
    const saved = {
      game,
      ...known,
      ...seat,
      savedAt: Date.now(),
      clockAhead: Date.now() - sent.now,
    };
    if (role === null && known && (known.role !== null || known.lacks === "lost"))
      saved.lacks ??= "lost";
    // An upgrade of the server may have changed what it says of the very same state.
    if (saved.game.stamp === game.stamp) saved.game = game;
    this.save(saved);
    const { refusal, ...queue } = this.queue(saved);
    // Taps that were refused for want of a key can land now.
    if (role !== null && refusal?.code.startsWith("key_")) this.setQueue(game.id, queue);
    return saved;
  }

  /** Every game that this phone holds. */
  games() {
    return this.ids("game").flatMap((id) => this.saved(id) ?? []);
  }

  /** @type {(localId: string, id: string) => void} What follows the one now follows the other. */
  move(localId, id) {
    this.write(`moved.${localId}`, id);
    this.forget(localId);
  }

  forget(/** @type {string} */ id) {
    for (const kind of ["game", "queue"]) this.write(`${kind}.${id}`, null);
  }

  /** Makes room by forgetting the oldest games, but never one with anything waiting. */
  prune() {
    const games = this.games();
    for (const saved of games.sort((a, b) => b.savedAt - a.savedAt).slice(MAX_GAMES)) {
      const { taps, origin } = this.queue(saved);
      if (!taps.length && !origin) this.forget(saved.game.id);
    }
    for (const id of this.ids("moved")) {
      if (!this.saved(this.resolve(id))) this.write(`moved.${id}`, null);
    }
  }
}
