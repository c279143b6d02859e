// One game as this phone plays it: what is on screen, and what each press does.

import { claimOf, lastRoll } from "../game/claims.js";
import { lineupOf, withNumbers } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { choicesOf, emptyQueue, outcomeOf, takenAsNew, withTap } from "./queue.js";
import { lastRemoteRoll, logs, seatDue } from "./seats.js";
import { beginSeries, newOrigin, nextId, talliesOf } from "./series.js";
import { randomId } from "./store.js";

// How long a seat may undo its own finishing roll.
const UNDO_GRACE_MILLISECONDS = 120_000;

export class GameSession {
  /** @param {Saved} saved @param {import("./outbox.js").Outbox} outbox */
  constructor(saved, outbox) {
    this.outbox = outbox;
    this.store = outbox.store;
    this.saved = saved;
    this.queue = this.store.queue(saved);
    this.outcome = outcomeOf(saved, this.queue);
    /** The last tap, if the keypad did not take it. @type {Press | null} */
    this.rejectedPress = null;
    /** The other phone's roll that the last tap followed with the same face. @type {Row | null} */
    this.repeatedRoll = null;
  }

  /** Reads the store again, after the stream, the outbox or another tab has changed it. */
  refresh() {
    this.saved = this.store.saved(this.store.resolve(this.saved.game.id)) ?? this.saved;
    this.queue = this.store.queue(this.saved);
    this.outcome = outcomeOf(this.saved, this.queue);
    const isSent = !this.outbox.network.isDown && !this.queue.taps.length && !this.queue.origin;
    if (isSent) this.outbox.logsEveryone = false;
    const { repeatedRoll } = this;
    if (repeatedRoll && lastRoll(this.game)?.row.index !== repeatedRoll.index + 1)
      this.repeatedRoll = null;
  }

  /** The confirmed game with the waiting taps. */
  get game() {
    return this.outcome.game;
  }

  get role() {
    return this.saved.role;
  }

  /** The seat of the person who is to roll, if another phone logs them. */
  get awaitedSeat() {
    const seat = seatDue(this.game);
    return seat === null || this.outbox.logsEveryone || logs(this.saved, seat) ? null : seat;
  }

  /** The last roll, if the turn has come to this phone from another. */
  get remoteRoll() {
    const isLive = seatDue(this.game) !== null && this.awaitedSeat === null;
    return isLive ? lastRemoteRoll(this.saved, this.game) : null;
  }

  /** Whether the player must choose. While the server can be asked, it is asked first. */
  get isAsking() {
    const isCertain = this.queue.question || this.outbox.network.isDown;
    return Boolean(this.queue.refusal || (this.outcome.blocked.length && isCertain));
  }

  get rematchId() {
    return nextId(this.store, this.game.id);
  }

  /** Whether the game is finished, and only another phone can still change it. */
  get isFinal() {
    const { game, role, saved } = this;
    if (game.ended || sheetOf(game).next) return false;
    if (saved.isShutOut || role === "host") return Boolean(saved.isShutOut);
    const finishedAt = this.queue.taps.length ? null : saved.game.finished_at;
    const since = finishedAt ? Date.now() - (saved.clockAhead ?? 0) - finishedAt : 0;
    return since > UNDO_GRACE_MILLISECONDS || Boolean(this.rematchId);
  }

  /** @type {(press: Press) => Claim | null} */
  claimOf(press) {
    if (this.outcome.blocked.length || this.queue.refusal || this.isFinal) return null;
    // A guess cannot be doubled, so a player may make it while another phone logs their rolls.
    const needsSeat = press.kind === "roll" || (press.kind === "guess" && this.role === "host");
    return needsSeat && this.awaitedSeat !== null ? null : claimOf(this.game, this.role, press);
  }

  /**
   * Makes the claim that the press had on screen, if it still holds.
   * @type {(press: Press, shown?: Claim | null) => boolean} Whether it was taken.
   */
  press(press, shown = this.claimOf(press)) {
    this.refresh();
    const [claim, { remoteRoll }] = [this.claimOf(press), this];
    const isTaken = claim && JSON.stringify(claim) === JSON.stringify(shown);
    const isStanding = press.kind === "guess" && press.guess === this.game.announced;
    const isTurn = press.kind === "roll" || press.kind === "guess";
    this.rejectedPress = isTurn && !isTaken && !isStanding ? press : null;
    this.repeatedRoll =
      isTaken && press.kind === "roll" && press.value === remoteRoll?.value ? remoteRoll : null;
    if (!isTaken) {
      this.store.changed();
      return false;
    }
    if (this.saved.remoteVersion !== undefined)
      this.store.save({ ...this.saved, remoteVersion: undefined });
    this.update(withTap(this.queue, this.saved.game, { ...claim, at: Date.now() }, randomId()));
    return true;
  }

  /**
   * Has this phone log the person in a seat. It is asked once and never queued, since a late
   * request would take the seat from whoever has it by then.
   * @type {(seat: number) => Promise<Json>} The server's answer, or null if there was none.
   */
  async take(seat) {
    this.rejectedPress = null;
    const answer = await this.outbox.network.ask(`/${this.game.id}/take`, { seat });
    if (answer?.game) this.store.saveViewer(answer);
    this.store.changed();
    return answer;
  }

  logEveryone() {
    [this.outbox.logsEveryone, this.rejectedPress] = [true, null];
    this.store.changed();
  }

  /** For each answer that works, the queue that it leaves. Give one to `update`. */
  get choices() {
    if (!this.queue.refusal) return choicesOf(this.saved, this.queue);
    const { refusal, ...again } = this.queue;
    /** @type {Record<string, Queue>} */
    const choices = refusal.code === "other_rematch" ? {} : { retry: again };
    if (!again.origin) choices.drop_all = emptyQueue(this.saved.game);
    if (!again.origin && again.taps.length > 1)
      choices.drop = { ...again, taps: again.taps.slice(1) };
    return choices;
  }

  /** @type {(note: Note) => Queue | null} */
  takenAsNew(note) {
    return takenAsNew(this.saved, this.queue, note);
  }

  update(/** @type {Queue} */ queue) {
    this.store.setQueue(this.saved.game.id, queue);
    this.refresh();
    this.store.changed();
    this.outbox.nudge();
  }

  /** Gives a game that the server has refused to make another set-up, and keeps its taps. */
  setUpAgain(/** @type {Setup} */ setup) {
    const { refusal, origin, ...queue } = this.queue;
    if (!origin) return;
    const before = origin.kind === "rematch" && this.store.saved(this.store.resolve(origin.after));
    const numbered = before && withNumbers(setup, before.game, talliesOf(this.store, before));
    const game = { ...this.saved.game, ...(numbered || setup) };
    this.store.save({ ...this.saved, game });
    const changesTable = !before || lineupOf(setup) !== lineupOf(before.game);
    const changed =
      origin.kind === "new" ? newOrigin(setup, game.throws) : { changesTable, corrected: [] };
    this.update({ ...queue, origin: { ...origin, ...changed } });
  }

  /** Makes what is on screen a game of its own, in no series and no group. Gives its id. */
  separate() {
    const { throws, dice } = this.game;
    const setup = { ...this.game, dice: dice === "server" ? "either" : dice };
    const id = beginSeries(this.store, setup, { throws });
    if (this.queue.origin) this.store.move(this.game.id, id);
    else this.store.setQueue(this.game.id, emptyQueue(this.saved.game));
    return id;
  }
}
