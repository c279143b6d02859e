// Keeps the phone's games and waiting taps in localStorage, which its tabs share. This is a stored
// format: every later release must be able to read it.

import { throwsKey } from "../game/claims.js";
import { sheetOf, VARIANTS } from "../game/rules.js";
import { emptyQueue, outcomeOf } from "./queue.js";
import { roleIn } from "./seats.js";
import { readGame, readQueue, readSaved, storedQueue, storedSaved } from "./spelling.js";

const MAX_GAMES = 60;

/** Returns 32 random hex digits. crypto.randomUUID is not available on plain HTTP. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) =>
    n.toString(16).padStart(2, "0"),
  ).join("");

/** Returns whether this is a temporary id, which a phone gives to a game that it starts. */
export const isLocal = (/** @type {string} */ id) => id.startsWith("local-");

/**
 * Decodes a game from phone/api/state.py. Its throws are codes: "4hc" is a 4, guessed higher, that
 * a client logged.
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

/**
 * Returns whether another phone seems to have changed the throws, the guess or the ending. The
 * computer's turns do not count, and nor does the answer to this phone's own "Roll for me".
 * @type {(before: Game, after: Game) => boolean}
 */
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
  /** @param {() => KeyValues} storage Returns the storage, or throws if the browser blocks it. */
  constructor(storage) {
    this.storage = storage;
    /** The values that localStorage would not take. They last only as long as this page. */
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

  /** Returns the ids that have a stored value of this kind, such as "game" or "queue". */
  ids(/** @type {string} */ kind) {
    const names = [...this.unsaved.keys()].map((name) => `onedie.${name}`);
    try {
      const storage = this.storage();
      for (let n = 0; n < storage.length; n++) names.push(storage.key(n) ?? "");
    } catch {
      // Storage is not available, so only the unsaved values exist.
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

  /**
   * Returns a game's current id. A temporary id is replaced when the game moves, as when the server
   * creates it. Any other id is returned unchanged.
   */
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

  /** Returns whether the server still lacks this game, or some of its taps. */
  isWaiting(/** @type {Saved} */ saved) {
    const { taps, origin } = this.queue(saved);
    return taps.length > 0 || Boolean(origin);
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
   * Stores a new state of a game that this phone has. Returns false if it was ignored as out of
   * date.
   *
   * An older version is accepted only if the stored game's stamp still equals `stampWhenAsked`, its
   * stamp when the request was sent. The answer cannot then be a late one, so the database must
   * have been restored from a backup. Pass `isOwn` if one of this phone's own forms made the
   * change.
   * @type {(game: Game, stampWhenAsked?: string, isOwn?: boolean) => boolean}
   */
  confirm(game, stampWhenAsked, isOwn = false) {
    const saved = this.saved(game.id);
    if (!saved) return true;
    if (game.stamp === saved.game.stamp) {
      // Closing the game's group changes the fingerprint in `keys`, but makes no new version.
      if (game.keys !== saved.game.keys) this.save({ ...saved, game });
      return true;
    }
    if (game.version <= saved.game.version && saved.game.stamp !== stampWhenAsked) return false;
    const now = { ...saved, ...roleIn(saved, game), game, savedAt: Date.now() };
    const queue = this.queue(saved);
    if (isOwn) now.remoteVersion = undefined;
    else if (saved.role !== null && game.variant in VARIANTS) {
      const before = outcomeOf(saved, queue).game;
      const after = outcomeOf(now, queue).game;
      if (isOthersChange(before, after)) now.remoteVersion = game.version;
    }
    this.save(now);
    return true;
  }

  /**
   * Stores a game and this phone's role in it, as `viewer_state` in phone/api/state.py sends them.
   * @type {(sent: Json, isOwn?: boolean) => Saved}
   */
  saveViewer(sent, isOwn = false) {
    const { role, series, phone, group, playedAt, keys, lacks, ledger, isShutOut, playEndsAt } =
      sent;
    const game = decodeGame(sent.game);
    this.confirm(game, undefined, isOwn);
    const access = {
      role,
      series,
      phone,
      group,
      playedAt,
      keys,
      lacks,
      ledger,
      isShutOut,
      playEndsAt,
    };
    const known = this.saved(game.id);
    const saved = {
      game,
      ...known,
      ...access,
      savedAt: Date.now(),
      clockAhead: Date.now() - sent.now,
    };
    if (role === null && known && (known.role !== null || known.lacks === "lost"))
      saved.lacks ??= "lost";
    // `confirm` skips a game whose stamp is unchanged. Store it anyway, since a newer server may
    // send more fields.
    if (saved.game.stamp === game.stamp) saved.game = game;
    this.save(saved);
    const { refusal, ...queue } = this.queue(saved);
    // The phone has a valid key again, so retry the taps that were rejected for its key.
    if (role !== null && refusal?.code.startsWith("key_")) this.setQueue(game.id, queue);
    return saved;
  }

  /** Returns every game that is stored on this phone. */
  games() {
    return this.ids("game").flatMap((id) => this.saved(id) ?? []);
  }

  /**
   * Records that a local game now has the id `id`, and removes its local copy.
   * @type {(localId: string, id: string) => void}
   */
  move(localId, id) {
    this.write(`moved.${localId}`, id);
    this.forget(localId);
  }

  forget(/** @type {string} */ id) {
    for (const kind of ["game", "queue"]) this.write(`${kind}.${id}`, null);
  }

  /**
   * Removes the oldest games past MAX_GAMES, but never one that has anything waiting to be sent.
   */
  prune() {
    const games = this.games();
    for (const saved of games.sort((a, b) => b.savedAt - a.savedAt).slice(MAX_GAMES)) {
      if (!this.isWaiting(saved)) this.forget(saved.game.id);
    }
    // Release 2.0.0 stored notices under names of their own, and did not remove them.
    for (const id of this.ids("notice")) this.write(`notice.${id}`, null);
    for (const id of this.ids("moved")) {
      if (!this.saved(this.resolve(id))) this.write(`moved.${id}`, null);
    }
  }
}
