// One game as this phone plays it: what is on screen, and what each press does.

import { claimOf } from "../game/claims.js";
import { tableOf, withNumbers } from "../game/rematch.js";
import { choicesOf, emptyQueue, outcomeOf, takenAsNew, withTap } from "./queue.js";
import { answered, keypadOf, sitterAt, stillSits, takenBack } from "./seats.js";
import { randomId } from "./store.js";
import { beginTable, newOrigin, nextId, talliesOf } from "./table.js";

export class GameSession {
  /** @param {Saved} saved @param {import("./outbox.js").Outbox} outbox */
  constructor(saved, outbox) {
    this.outbox = outbox;
    this.store = outbox.store;
    this.saved = saved;
    this.queue = this.store.queue(saved);
    this.seats = this.store.seats(saved);
    this.outcome = outcomeOf(saved, this.queue);
  }

  /** Reads the store again, after the stream, the outbox or another tab has changed it. */
  refresh() {
    this.saved = this.store.saved(this.store.resolve(this.saved.game.id)) ?? this.saved;
    this.queue = this.store.queue(this.saved);
    this.seats = this.store.seats(this.saved);
    this.outcome = outcomeOf(this.saved, this.queue);
  }

  /** The confirmed game with the waiting taps. */
  get game() {
    return this.outcome.game;
  }

  /** Who this phone was, if its key is for a seat that now holds someone else. */
  get displaced() {
    const { me } = this.seats;
    return me && me.seat === this.saved.role && !stillSits(this.game, me) ? me : null;
  }

  get role() {
    return this.displaced ? null : this.saved.role;
  }

  get keypad() {
    return keypadOf(this.seats, this.game, this.role);
  }

  /** Whether the player must choose. While the server can be asked, it is asked first. */
  get isAsking() {
    const isCertain = this.queue.question || this.outbox.network.isDown;
    return Boolean(this.queue.refusal || (this.outcome.blocked.length && isCertain));
  }

  get rematchId() {
    return nextId(this.store, this.game.id);
  }

  /** @type {(press: Press) => Claim | null} */
  claimOf(press) {
    if (this.outcome.blocked.length || this.queue.refusal) return null;
    const takesTurn = press.kind === "roll" || press.kind === "guess";
    return takesTurn && this.keypad.state !== "live" ? null : claimOf(this.game, this.role, press);
  }

  /**
   * Makes the claim that the press had on screen, if it still holds.
   * @type {(press: Press, shown?: Claim | null) => boolean} Whether it was taken.
   */
  press(press, shown = this.claimOf(press)) {
    this.refresh();
    const claim = this.claimOf(press);
    if (!claim || JSON.stringify(claim) !== JSON.stringify(shown)) return false;
    if (this.saved.foreign !== undefined) this.store.save({ ...this.saved, foreign: undefined });
    this.update(withTap(this.queue, this.saved.game, claim, randomId()));
    return true;
  }

  /** Answers the paused keypad's question. */
  answer(/** @type {boolean} */ leaves) {
    this.setSeats(answered(this.seats, leaves));
  }

  /** Logs this seat on this phone from now on, whoever sits in it. */
  take(/** @type {number} */ seat) {
    const me = seat === this.saved.role ? sitterAt(this.game, seat) : this.seats.me;
    this.setSeats({ ...takenBack(this.seats, seat), me });
  }

  setSeats(/** @type {Seats} */ seats) {
    this.store.setSeats(this.saved, seats);
    this.refresh();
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
    const changesTable = !before || tableOf(setup) !== tableOf(before.game);
    const changed =
      origin.kind === "new" ? newOrigin(setup, game.throws) : { changesTable, corrected: [] };
    this.update({ ...queue, origin: { ...origin, ...changed } });
  }

  /** Makes what is on screen a game of its own, in no series and no group. Gives its id. */
  separate() {
    const { throws, dice } = this.game;
    const setup = { ...this.game, dice: dice === "server" ? "either" : dice };
    const id = beginTable(this.store, setup, { throws });
    if (this.queue.origin) this.store.move(this.game.id, id);
    else this.store.setQueue(this.game.id, emptyQueue(this.saved.game));
    return id;
  }
}
