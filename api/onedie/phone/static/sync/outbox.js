// Sends the phone's waiting taps and new games to the server, in order, and retries until answered.

import { looseNameKey } from "../game/names.js";
import { FORGOTTEN, peopleOf } from "../game/people.js";
import { afterStale, afterWrite, requestOf } from "./queue.js";
import { reconcile } from "./reconcile.js";
import { readUndosAndRewrites } from "./spelling.js";
import { decodeGame, isLocal } from "./store.js";

const LONGEST_PAUSE_MILLISECONDS = 3000;

export class Outbox {
  /** @param {import("./store.js").Store} store @param {import("./network.js").Network} network */
  constructor(store, network) {
    this.store = store;
    this.network = network;
    /** @type {Set<string>} */
    this.sending = new Set();
    this.failures = 0;
    this.timer = 0;
    /** True while an offline host logs every seat's rolls. It is reset once those taps are sent. */
    this.logsEveryone = false;
  }

  /** Sends now, unless a retry is already scheduled. So taps during an outage add no requests. */
  nudge() {
    if (!this.timer) this.send();
  }

  /**
   * Starts the next request for each game that has something to send and no request under way.
   * Games that the server does not have yet are sent one at a time.
   */
  send() {
    this.network.platform.clearTimeout(this.timer);
    this.timer = 0;
    // Create new games one at a time, so that the server gets them in the order of play.
    const games = this.store.ids("queue").flatMap((id) => this.store.saved(id) ?? []);
    const waiting = games
      .sort((a, b) => a.savedAt - b.savedAt)
      .filter((saved) => this.nextRequestFor(saved));
    const isNew = (/** @type {Saved} */ saved) => this.store.queue(saved).origin;
    const firstNew = waiting.find(isNew);
    for (const saved of waiting) {
      if (!this.sending.has(saved.game.id) && (!isNew(saved) || saved === firstNew))
        this.run(saved);
    }
  }

  async run(/** @type {Saved} */ saved) {
    this.sending.add(saved.game.id);
    const isAnswered = await this.nextRequestFor(saved)?.();
    this.sending.delete(saved.game.id);
    this.failures = isAnswered ? 0 : this.failures + 1;
    this.store.changed();
    if (isAnswered) return this.send();
    const pause = Math.min(125 * 2 ** this.failures, LONGEST_PAUSE_MILLISECONDS);
    this.network.platform.clearTimeout(this.timer);
    this.timer = this.network.platform.setTimeout(() => this.send(), pause);
  }

  /**
   * Returns a function that sends this game's next request, or null if nothing can be sent now.
   * That function resolves to whether the server answered.
   * @type {(saved: Saved) => (() => Promise<boolean>) | null}
   */
  nextRequestFor(saved) {
    const queue = this.store.queue(saved);
    const { origin } = queue;
    if (queue.refusal) return null;
    if (origin) {
      const age = ageOf(saved.playedAt);
      if (origin.kind === "new") return () => this.start(saved, "/games", { ...origin, age });
      const after = this.store.resolve(origin.after);
      const before = this.store.saved(after);
      const earlier = before && this.store.queue(before);
      if (earlier?.origin || earlier?.taps.length) return null;
      const { variant, targets, house_rules, players, computer_seats, dice } = saved.game;
      const { corrected } = origin;
      const table = origin.changesTable && { players, computer_seats, dice, corrected };
      const request = { variant, targets, house_rules, ...table, age, always: origin.always };
      return () => this.start(saved, `/${after}/rematch`, request);
    }
    const request = requestOf(queue, saved.game);
    return request && (() => this.tap(saved, queue, request));
  }

  /**
   * Sends the first waiting tap, and updates the queue from the server's answer. Returns true if
   * the server answered, even with a refusal, and false if the tap must be sent again.
   * @type {(saved: Saved, sent: Queue, request: object) => Promise<boolean>}
   */
  async tap({ game: { id, stamp }, series }, sent, request) {
    const answer = await this.network.ask(`/${id}/tap`, {
      ...request,
      series,
      age: ageOf(sent.taps[0].at),
    });
    if (!answer) return false;
    const game = answer.game && decodeGame(answer.game);
    if (game) this.store.confirm(game, stamp);
    const saved = this.store.saved(id);
    const queue = saved && this.store.queue(saved);
    // Stop if the queue has moved on, since another tab may have handled this tap already.
    if (!queue || queue.taps[0]?.id !== sent.taps[0].id || queue.base.stamp !== sent.base.stamp) {
      return true;
    }
    if (answer.outcome === "written") {
      if (saved.remoteVersion === answer.written.version)
        this.store.save({ ...saved, remoteVersion: undefined });
      this.store.setQueue(id, afterWrite(queue, answer.written));
    } else if (queue.taps[0].kind === "end" && answer.refusal?.code === "game_finished") {
      // The game finished before this tap could end it, so drop the tap.
      this.store.setQueue(id, afterWrite(queue, queue.base));
    } else if (answer.outcome === "refused") {
      this.store.setQueue(id, { ...queue, refusal: answer.refusal });
    } else if (game.stamp === saved.game.stamp) {
      // The server did not write the tap, because the game had changed. Compare the taps with the
      // game in its answer. If the phone has an even newer state by now, just send the tap again.
      const undosAndRewrites = readUndosAndRewrites(answer);
      const left = afterStale(queue, game, saved.role, undosAndRewrites);
      const { same } = reconcile(game, saved.role, queue.taps, undosAndRewrites);
      if (same.length) this.store.save({ ...saved, remoteVersion: game.version });
      this.store.setQueue(id, left);
    }
    return true;
  }

  /**
   * Asks the server to create a game that so far exists only on this phone. If it does, the game's
   * taps move to the server's id. Returns whether the server answered.
   * @type {(local: Saved, path: string, request: object) => Promise<boolean>}
   */
  async start(local, path, request) {
    const answer = await this.network.ask(path, request);
    if (!answer) return false;
    const { store } = this;
    const { origin, ...queue } = store.queue(local);
    if (!origin) return true;
    if (!answer.game) {
      store.setQueue(local.game.id, { ...queue, origin, refusal: answer.refusal });
      return true;
    }
    const saved = store.saveViewer(answer);
    const { game } = saved;
    const before = origin.kind === "rematch" && store.saved(store.resolve(origin.after));
    if (before) store.save({ ...before, game: { ...before.game, rematch_id: game.id } });
    const isOtherLineup = before && !isSameLineup(game, local.game);
    const isOtherGame = before && rulesKey(game) !== rulesKey(local.game);
    if (isOtherLineup || (isOtherGame && queue.taps.length)) {
      const refusal = { code: "other_rematch", why: "", other: game.id };
      store.setQueue(local.game.id, { ...queue, origin, refusal });
      return true;
    }
    // Taps from release 1.2.0 have no time, so give them the time when the game was started.
    const timed = queue.taps.map((tap) => ({ at: local.playedAt, ...tap }));
    const taps = [...store.queue(saved).taps, ...timed];
    store.setQueue(game.id, { ...queue, taps, base: answer.start });
    if (isOtherGame) store.write(`notice.${game.id}`, "other_rematch");
    store.move(local.game.id, game.id);
    renumber(store, peopleOf(local.game), peopleOf(game));
    return true;
  }
}

/**
 * Returns the milliseconds since `time`, or 0 if there is none. The server is sent this age and not
 * a timestamp, since the phone's clock may be set wrongly.
 */
const ageOf = (/** @type {number | undefined} */ time) => (time ? Date.now() - time : 0);

const rulesKey = (/** @type {Setup} */ { variant, targets, house_rules }) =>
  JSON.stringify([variant, targets, Object.entries(house_rules).sort()]);

/**
 * Returns whether two set-ups have the same people in the same seats, and the same computer seats
 * and die. A corrected name still counts as the same person.
 * @type {(one: Setup, other: Setup) => boolean}
 */
function isSameLineup(one, other) {
  const ours = peopleOf(one);
  const theirs = peopleOf(other);
  const restOf = (/** @type {Setup} */ s) => `${s.players.length} ${s.computer_seats} ${s.dice}`;
  return restOf(one) === restOf(other) && ours.every((p, seat) => isSame(p, theirs[seat]));
}

/** @type {(one: Person, other: Person) => boolean} */
const isSame = (one, other) =>
  one.number === other.number || looseNameKey(one.name) === looseNameKey(other.name);

/**
 * Replaces temporary person numbers with the server's, in the games that still wait on this phone.
 * @type {(store: import("./store.js").Store, ours: Person[], theirs: Person[]) => void}
 */
function renumber(store, ours, theirs) {
  const decided = new Map(ours.map(({ number }, seat) => [number, theirs[seat]?.number]));
  const numberOf = (/** @type {Person} */ { number }) =>
    number < FORGOTTEN ? (decided.get(number) ?? number) : number;
  for (const saved of store.games().filter(({ game }) => isLocal(game.id))) {
    store.save({ ...saved, game: { ...saved.game, numbers: peopleOf(saved.game).map(numberOf) } });
  }
}
