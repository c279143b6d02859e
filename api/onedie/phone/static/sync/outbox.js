// Sends the phone's waiting taps and new games to the server, in order, and retries until answered.

import { FORGOTTEN, peopleOf } from "../game/people.js";
import { isSameLineup } from "../game/rematch.js";
import { isDueToClosing } from "./closing.js";
import { afterStale, afterWrite, requestOf } from "./queue.js";
import { reconcile } from "./reconcile.js";
import {
  gameBefore,
  gameInTheWay,
  giveWay,
  linkRematch,
  wasPlayed,
  whenRematchesMeet,
} from "./rematches.js";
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
    if (origin?.kind === "new") return () => this.sendNewGame(saved, origin);
    if (origin) {
      const before = gameBefore(this.store, saved);
      if (before && this.store.isWaiting(before)) return null;
      const inTheWay = gameInTheWay(this.store, saved);
      if (!inTheWay) return () => this.sendRematch(saved, origin);
      if (wasPlayed(this.store, saved)) return null;
      return async () => {
        giveWay(this.store, saved, inTheWay, "not_finished");
        return true;
      };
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
      // This phone's own taps finished the game, as when the computer had the last turn. Ask what
      // is to become of the stop, as if another phone had finished it.
      this.store.setQueue(id, afterStale(queue, saved.game, saved.role, []));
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
   * Asks the server to create the first game of a series. Returns whether the server answered.
   * @type {(local: Saved, origin: Origin) => Promise<boolean>}
   */
  async sendNewGame(local, origin) {
    const answer = await this.network.ask("/games", { ...origin, age: ageOf(local.playedAt) });
    const queue = this.store.queue(local);
    // Without an origin, another tab has handled the game already.
    if (!answer || !queue.origin) return Boolean(answer);
    if (answer.game) this.adopt(local, this.store.saveViewer(answer), answer.start);
    else this.store.setQueue(local.game.id, { ...queue, refusal: answer.refusal });
    return true;
  }

  /**
   * Asks the server for the game that follows `origin.after`, and compares it with the local one.
   * Returns false if the request must be sent again after a pause.
   * @type {(local: Saved, origin: Origin & {kind: "rematch"}) => Promise<boolean>}
   */
  async sendRematch(local, { after, changesTable, corrected, correctedIn, always }) {
    const { store } = this;
    const { variant, targets, house_rules, players, computer_seats, dice } = local.game;
    const table = changesTable && { players, computer_seats, dice };
    const age = ageOf(local.playedAt);
    const names = { corrected, corrected_in: correctedIn && store.resolve(correctedIn) };
    const request = { variant, targets, house_rules, ...table, ...names, always, age };
    const beforeId = store.resolve(after);
    const stampWhenAsked = store.saved(beforeId)?.game.stamp;
    const answer = await this.network.ask(`/${beforeId}/rematch`, request);
    if (!answer) return false;
    const { origin, ...queue } = store.queue(local);
    // Stop if the queue has moved on, since another tab may have handled this answer already.
    if (origin?.kind !== "rematch" || store.resolve(origin.after) !== beforeId) return true;
    if (answer.unfinished) {
      store.confirm(decodeGame(answer.unfinished.game), stampWhenAsked);
      store.saveViewer(answer.unfinished);
      // If the game in the answer is over after all, it has just been finished. Try again shortly.
      return Boolean(gameInTheWay(store, local));
    }
    if (!answer.game) {
      const before = store.saved(beforeId);
      if (before && isDueToClosing(answer.refusal) && !wasPlayed(store, local)) {
        giveWay(store, local, before, "closed_first");
      } else store.setQueue(local.game.id, { ...queue, origin, refusal: answer.refusal });
      return true;
    }

    const theirs = store.saveViewer(answer);
    linkRematch(store, beforeId, theirs.game);
    const hasOurPeople = isSameLineup(local.game, theirs.game);
    // Unless the request named the players, the server copied them from the game before, where they
    // may have changed.
    const isAsRequested = answer.isNew && (changesTable || hasOurPeople);
    const verdict = isAsRequested ? "same" : whenRematchesMeet(store, local, theirs.game);
    if (verdict === "same") this.adopt(local, theirs, answer.start);
    else if (verdict === "gives_way") giveWay(store, local, theirs, "other_rematch");
    else {
      // The corrections of names are left out from now on, since this request has made them.
      const next = {
        kind: origin.kind,
        after: theirs.game.id,
        changesTable: !hasOurPeople,
        always,
      };
      store.setQueue(local.game.id, { ...queue, origin: next });
    }
    return true;
  }

  /**
   * Moves a local game's taps to the server's game, `stored`. `base` is that game's first state.
   * @type {(local: Saved, stored: Saved, base: Queue["base"]) => void}
   */
  adopt(local, stored, base) {
    const { store } = this;
    const { origin, ...queue } = store.queue(local);
    // Taps from release 1.2.0 have no time, so give them the time when the game was started.
    const timed = queue.taps.map((tap) => ({ at: local.playedAt, ...tap }));
    const taps = [...store.queue(stored).taps, ...timed];
    store.setQueue(stored.game.id, { ...queue, taps, base });
    store.move(local.game.id, stored.game.id);
    renumber(store, peopleOf(local.game), peopleOf(stored.game));
  }

  /**
   * Fetches each unfinished game that a local rematch waits for, and sends the rematch if that game
   * is over now. Call this regularly, since no page may be following that game.
   */
  async checkGamesInTheWay() {
    const { store, network } = this;
    for (const id of store.ids("queue").filter(isLocal)) {
      const saved = store.saved(id);
      const other = saved && gameInTheWay(store, saved)?.game;
      const answer = other && (await network.ask(`/${other.id}/state`));
      if (!other || !answer) continue;
      if (answer.game) store.confirm(decodeGame(answer.game), other.stamp);
      else if (answer.refusal?.code === "game_not_found") store.forget(other.id);
      store.changed();
      this.nudge();
    }
  }
}

/**
 * Returns the milliseconds since `time`, or 0 if there is none. The server is sent this age and not
 * a timestamp, since the phone's clock may be set wrongly.
 */
const ageOf = (/** @type {number | undefined} */ time) => (time ? Date.now() - time : 0);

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
