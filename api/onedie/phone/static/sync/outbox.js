// Sends all that waits on this phone, for every game, once and in order.

import { afterStale, afterWrite, requestOf } from "./queue.js";
import { decodeGame } from "./store.js";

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
      .filter((saved) => this.stepOf(saved));
    const isNew = (/** @type {Saved} */ saved) => this.store.queue(saved).origin;
    const firstNew = waiting.find(isNew);
    for (const saved of waiting) {
      if (!this.sending.has(saved.game.id) && (!isNew(saved) || saved === firstNew))
        this.run(saved);
    }
  }

  async run(/** @type {Saved} */ saved) {
    this.sending.add(saved.game.id);
    const isAnswered = await this.stepOf(saved)?.();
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
  stepOf(saved) {
    const queue = this.store.queue(saved);
    const { origin } = queue;
    if (queue.refusal) return null;
    if (origin?.kind === "new") return () => this.start(saved, "/games", origin);
    if (origin) {
      const before = this.store.saved(this.store.resolve(origin.after));
      const earlier = before && this.store.queue(before);
      if (earlier?.origin || earlier?.taps.length) return null;
      const { variant, targets } = saved.game;
      const path = `/${this.store.resolve(origin.after)}/rematch`;
      return () => this.start(saved, path, { variant, targets });
    }
    const request = requestOf(queue, saved.game);
    return request && (() => this.tap(saved, queue, request));
  }

  /** @type {(saved: Saved, sent: Queue, request: object) => Promise<boolean>} */
  async tap({ game: { id, stamp }, series }, sent, request) {
    const answer = await this.network.ask(`/${id}/tap`, { ...request, series });
    if (!answer) return false;
    const game = answer.game && decodeGame(answer.game);
    if (game) this.store.confirm(game, stamp);
    const saved = this.store.saved(id);
    const queue = saved && this.store.queue(saved);
    // Another tab may have had its answer first.
    if (!queue || queue.taps[0]?.id !== sent.taps[0].id || queue.base.stamp !== sent.base.stamp) {
      return true;
    }
    if (answer.outcome === "written") this.store.setQueue(id, afterWrite(queue, answer.written));
    else if (answer.outcome === "refused")
      this.store.setQueue(id, { ...queue, refusal: answer.refusal });
    // If the stream has already brought something newer, the server is asked again about that.
    else if (game.stamp === saved.game.stamp) {
      this.store.setQueue(id, afterStale(queue, game, saved.role, answer.cuts));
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
    const game = answer.game && decodeGame(answer.game);
    const termsOf = (/** @type {Setup} */ { variant, targets, house_rules: rules, players }) =>
      JSON.stringify([variant, targets, players.length, Object.entries(rules).sort()]);
    const isOther = game && origin.kind === "rematch" && termsOf(game) !== termsOf(local.game);
    if (!game || (isOther && queue.taps.length)) {
      const refusal = answer.refusal ?? { code: "other_rematch", why: "" };
      store.setQueue(local.game.id, { ...queue, origin, refusal });
      return true;
    }
    const saved = { ...local, game, role: answer.role, series: answer.series };
    if (!store.saved(game.id)) store.save(saved);
    store.confirm(game);
    const taps = [...store.queue(saved).taps, ...queue.taps];
    store.setQueue(game.id, { ...queue, taps, base: answer.start });
    if (isOther) store.write(`notice.${game.id}`, "other_rematch");
    store.write(`moved.${local.game.id}`, game.id);
    store.forget(local.game.id);
    return true;
  }
}
