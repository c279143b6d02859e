// Sends all that waits on this phone, for every game, once and in order.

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
    /** Whether a host with no connection logs every seat, until those taps are sent. */
    this.logsEveryone = false;
  }

  /** Sends soon. During an outage it keeps to its pauses, so that taps do not hammer the network. */
  nudge() {
    if (!this.timer) this.send();
  }

  send() {
    this.network.host.clearTimeout(this.timer);
    this.timer = 0;
    // One game at a time, so that the server gets them in the order in which they were played.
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
    this.network.host.clearTimeout(this.timer);
    this.timer = this.network.host.setTimeout(() => this.send(), pause);
  }

  /**
   * The next thing to send for this game, if anything can be sent.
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

  /** @type {(saved: Saved, sent: Queue, request: object) => Promise<boolean>} */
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
    // Another tab may have had its answer first.
    if (!queue || queue.taps[0]?.id !== sent.taps[0].id || queue.base.stamp !== sent.base.stamp) {
      return true;
    }
    if (answer.outcome === "written") {
      if (saved.remoteVersion === answer.written.version)
        this.store.save({ ...saved, remoteVersion: undefined });
      this.store.setQueue(id, afterWrite(queue, answer.written));
    } else if (queue.taps[0].kind === "end" && answer.refusal?.code === "game_finished") {
      // The server's roll before it was the last, so there is nothing left to stop.
      this.store.setQueue(id, afterWrite(queue, queue.base));
    } else if (answer.outcome === "refused") {
      this.store.setQueue(id, { ...queue, refusal: answer.refusal });
    } else if (game.stamp === saved.game.stamp) {
      // Had the stream brought something newer, the server would be asked again about that.
      const undosAndRewrites = readUndosAndRewrites(answer);
      const left = afterStale(queue, game, saved.role, undosAndRewrites);
      const { same } = reconcile(game, saved.role, queue.taps, undosAndRewrites);
      if (same.length) this.store.save({ ...saved, remoteVersion: game.version });
      this.store.setQueue(id, left);
    }
    return true;
  }

  /**
   * Has the server make a game that was begun here, and moves its taps to the real id.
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
    // Release 1.2.0 stored when a game was begun, and not when each tap was made.
    const timed = queue.taps.map((tap) => ({ at: local.playedAt, ...tap }));
    const taps = [...store.queue(saved).taps, ...timed];
    store.setQueue(game.id, { ...queue, taps, base: answer.start });
    if (isOtherGame) store.write(`notice.${game.id}`, "other_rematch");
    store.move(local.game.id, game.id);
    renumber(store, peopleOf(local.game), peopleOf(game));
    return true;
  }
}

/** Unlike a time, an age is right on a phone whose clock is wrong. */
const ageOf = (/** @type {number | undefined} */ time) => (time ? Date.now() - time : 0);

const rulesKey = (/** @type {Setup} */ { variant, targets, house_rules }) =>
  JSON.stringify([variant, targets, Object.entries(house_rules).sort()]);

/** @type {(one: Setup, other: Setup) => boolean} A corrected name leaves the table the same. */
function isSameLineup(one, other) {
  const [ours, theirs] = [peopleOf(one), peopleOf(other)];
  const restOf = (/** @type {Setup} */ s) => `${s.players.length} ${s.computer_seats} ${s.dice}`;
  return restOf(one) === restOf(other) && ours.every((p, seat) => isSame(p, theirs[seat]));
}

/** @type {(one: Person, other: Person) => boolean} */
const isSame = (one, other) =>
  one.number === other.number || looseNameKey(one.name) === looseNameKey(other.name);

/**
 * Gives the numbers that the server has decided on to the later games that wait on this phone.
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
