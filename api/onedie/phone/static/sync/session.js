// A GameSession is one game as this phone plays it. It says what to show, and queues each press.

import { claimOf, lastRoll, throwsKey } from "../game/claims.js";
import { hostSettingsOf, withNumbers } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { isFinalInGroup } from "./closing.js";
import { isCurrent } from "./notes.js";
import { outcomeOf, takenAsNew, withTap } from "./queue.js";
import { gameBefore } from "./rematches.js";
import { lastRemoteRoll, logs, seatDue } from "./seats.js";
import { newOrigin, nextId, talliesOf } from "./series.js";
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
    /**
     * Set if the last press was a roll or a guess that was not accepted.
     * @type {Rejection | null}
     */
    this.rejection = null;
    /**
     * The last press that was accepted.
     * @type {Claim | null}
     */
    this.lastClaim = null;
    /**
     * Set if this phone has just logged the same face as another phone did before it, which may be
     * one throw entered twice. It holds the other phone's roll.
     * @type {Row | null}
     */
    this.repeatedRoll = null;
  }

  /**
   * Reads the game from the store again, since the stream, the outbox or another tab may have
   * changed it.
   */
  refresh() {
    this.saved = this.store.saved(this.store.resolve(this.saved.game.id)) ?? this.saved;
    this.queue = this.store.queue(this.saved);
    this.outcome = outcomeOf(this.saved, this.queue);
    const isSent = !this.outbox.network.isDown && !this.queue.taps.length && !this.queue.origin;
    if (isSent) this.outbox.logsEveryone = false;
    const { repeatedRoll } = this;
    if (repeatedRoll && lastRoll(this.game)?.row.index !== repeatedRoll.index + 1)
      this.repeatedRoll = null;
    if (this.rejection && !this.isWorthTelling(this.rejection)) this.rejection = null;
  }

  /**
   * Returns whether the player should still be told of a press that was not accepted. That ends
   * when the sheet moves on, with one exception. If another phone's roll has just made it this
   * phone's turn, the rejected face may be this turn's real roll, which must be tapped again.
   */
  isWorthTelling(/** @type {Rejection} */ { press, throws, isDoubleTap, wasOutOfTurn }) {
    const now = this.game.throws;
    if (throwsKey(now) === throwsKey(throws)) return true;
    const { remoteRoll } = this;
    const mayBeEarly = press.kind === "roll" && wasOutOfTurn && !isDoubleTap;
    if (!mayBeEarly || now.length !== throws.length + 1) return false;
    return remoteRoll !== null && remoteRoll.value !== press.value;
  }

  /** The game to show: the confirmed game with the waiting taps applied. */
  get game() {
    return this.outcome.game;
  }

  get role() {
    return this.saved.role;
  }

  /** The seat whose turn it is, if another phone is to enter its roll. Otherwise null. */
  get awaitedSeat() {
    const seat = seatDue(this.game);
    if (seat === null || this.isFinal) return null;
    return this.outbox.logsEveryone || logs(this.saved, seat) ? null : seat;
  }

  /** The last roll, if another phone logged it and it is now this phone's turn. Else null. */
  get remoteRoll() {
    const isLive = seatDue(this.game) !== null && this.awaitedSeat === null;
    return isLive ? lastRemoteRoll(this.saved, this.game) : null;
  }

  /** The notes that are true of the game on screen. */
  get notes() {
    return this.queue.notes.filter((note) => isCurrent(note, this.game));
  }

  get rematchId() {
    return nextId(this.store, this.game.id);
  }

  /**
   * True if this phone may no longer change the game. Either `isFinalInGroup` says so, or the game
   * was played to its last roll and the phone has a seat's key. A seat can undo until two minutes
   * after the finish, or until there is a rematch.
   */
  get isFinal() {
    const { game, role, saved } = this;
    if (isFinalInGroup(saved, game)) return true;
    if (game.ended || sheetOf(game).next || role === "host") return false;
    const finishedAt = this.queue.taps.length ? null : saved.game.finished_at;
    const since = finishedAt ? Date.now() - (saved.clockAhead ?? 0) - finishedAt : 0;
    return since > UNDO_GRACE_MILLISECONDS || Boolean(this.rematchId);
  }

  /**
   * Returns the claim that this press would make now, or null if it would not be accepted.
   * @type {(press: Press) => Claim | null}
   */
  claimOf(press) {
    if (this.outcome.blocked.length || this.queue.refusal || this.isFinal) return null;
    // A player may guess on their own phone even while another phone enters their rolls. A guess
    // that is entered twice does no harm, unlike a roll.
    const needsSeat = press.kind === "roll" || (press.kind === "guess" && this.role === "host");
    return needsSeat && this.awaitedSeat !== null ? null : claimOf(this.game, this.role, press);
  }

  /**
   * Queues a button press, and returns whether it was accepted. `shown` is what the button meant
   * when the player pressed it. The press is accepted only if it is allowed and still means that.
   * @type {(press: Press, shown?: Claim | null) => boolean}
   */
  press(press, shown = this.claimOf(press)) {
    this.refresh();
    const claim = this.claimOf(press);
    const { remoteRoll } = this;
    const isTaken = claim && JSON.stringify(claim) === JSON.stringify(shown);
    const isStanding = press.kind === "guess" && press.guess === this.game.announced;
    const isTurn = press.kind === "roll" || press.kind === "guess";
    this.rejection = isTurn && !isTaken && !isStanding ? this.rejectionOf(press) : null;
    this.repeatedRoll =
      isTaken && press.kind === "roll" && press.value === remoteRoll?.value ? remoteRoll : null;
    if (!isTaken) {
      this.store.changed();
      return false;
    }
    this.lastClaim = claim;
    if (this.saved.remoteVersion !== undefined)
      this.store.save({ ...this.saved, remoteVersion: undefined });
    const queue = { ...this.queue, notes: this.notes };
    this.update(withTap(queue, this.saved.game, { ...claim, at: Date.now() }, randomId()));
    return true;
  }

  /** @type {(press: Press) => Rejection} */
  rejectionOf(press) {
    const { throws } = this.game;
    const isLastOwn = this.lastClaim?.kind === "roll" && this.lastClaim.index === throws.length - 1;
    const isDoubleTap = isLastOwn && press.kind === "roll" && press.value === throws.at(-1)?.value;
    return { press, throws, isDoubleTap, wasOutOfTurn: this.awaitedSeat !== null };
  }

  /**
   * Asks the server to make this phone the one that enters a seat's rolls. Returns the answer, or
   * null if none came. It is never retried, since a late request would take the seat from whoever
   * has it by then.
   * @type {(seat: number) => Promise<Json>}
   */
  async take(seat) {
    this.rejection = null;
    const answer = await this.outbox.network.ask(`/${this.game.id}/take`, { seat });
    if (answer?.game) this.store.saveViewer(answer);
    this.store.changed();
    return answer;
  }

  logEveryone() {
    this.outbox.logsEveryone = true;
    this.rejection = null;
    this.store.changed();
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

  /** Gives a new set-up to a game that the server refused to create, and keeps its taps. */
  setUpAgain(/** @type {Setup} */ setup) {
    const { refusal, origin, ...queue } = this.queue;
    if (!origin) return;
    const before = gameBefore(this.store, this.saved);
    const numbered = before && withNumbers(setup, before.game, talliesOf(this.store, before));
    const game = { ...this.saved.game, ...(numbered || setup) };
    this.store.save({ ...this.saved, game });
    const changesTable = !before || hostSettingsOf(setup) !== hostSettingsOf(before.game);
    const changed =
      origin.kind === "new" ? newOrigin(setup, game.throws) : { changesTable, corrected: [] };
    this.update({ ...queue, origin: { ...origin, ...changed } });
  }
}
