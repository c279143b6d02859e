// One game as this phone plays it: what is on screen, and what each press does. It has no DOM.

import { claimOf, columnOf } from "../game/claims.js";
import { rematchOf, sheetOf } from "../game/rules.js";
import { echoesOf, repeated } from "./echoes.js";
import { choicesOf, emptyQueue, outcomeOf, takenAsNew, withNote, withTap } from "./queue.js";
import { randomId } from "./store.js";

/**
 * Begins a game on the phone. The outbox makes it on the server later.
 * @type {(store: import("./store.js").Store, setup: Setup, origin: Origin,
 *   more?: {throws?: Throw[], role?: Role, standing?: Standing}) => string} Its id for now.
 */
export function beginGame(store, setup, origin, { throws = [], role = "host", standing } = {}) {
  /** @type {Game} */
  const game = {
    ...setup,
    ...{ id: `local-${randomId()}`, version: 0, stamp: "", throws, announced: null, mends: [] },
    ...{ opener: role, ended: false, ended_by: null, rematch_id: null, check: null },
  };
  standing ??= { games: 0, wins: [] };
  store.save({ game, role, series: null, standing, savedAt: Date.now() });
  store.setQueue(game.id, { ...emptyQueue(game), origin });
  return game.id;
}

/**
 * The Play that the API takes and gives.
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

export class GameSession {
  /**
   * @param {Saved} saved
   * @param {import("./outbox.js").Outbox} outbox
   * @param {() => number} now In milliseconds.
   */
  constructor(saved, outbox, now = () => Date.now()) {
    this.outbox = outbox;
    this.store = outbox.store;
    this.now = now;
    /** @type {import("./echoes.js").Echo[]} */
    this.echoes = [];
    this.saved = saved;
    this.queue = this.store.queue(saved);
    this.outcome = outcomeOf(saved, this.queue);
  }

  /** The confirmed game with the waiting taps. */
  get game() {
    return this.outcome.game;
  }

  /** Whether the player must choose. While the server can be asked, it is asked first. */
  get isAsking() {
    const isCertain = this.queue.question || this.outbox.network.isDown;
    return Boolean(this.queue.refusal || (this.outcome.blocked.length && isCertain));
  }

  /** Reads the store again, after the stream, the outbox or another tab has changed it. */
  refresh({ isOwn = false } = {}) {
    const before = this.outcome;
    this.saved = this.store.saved(this.store.resolve(this.saved.game.id)) ?? this.saved;
    this.queue = this.store.queue(this.saved);
    this.outcome = outcomeOf(this.saved, this.queue);
    if (isOwn || before.blocked.length) return;
    const fresh = echoesOf(before.game, this.game, this.saved.role, this.now());
    const isLonger = columnOf(this.game.throws).startsWith(columnOf(before.game.throws));
    this.echoes = isLonger ? [...this.echoes, ...fresh].slice(-10) : fresh;
  }

  /** @type {(press: Press) => Claim | null} */
  claimOf(press) {
    if (this.outcome.blocked.length || this.queue.refusal) return null;
    return claimOf(this.game, this.saved.role, press);
  }

  /** @type {(press: Press) => boolean} */
  isEcho(press) {
    return repeated(this.echoes, press, this.now()) >= 0;
  }

  /** @type {(press: Press) => boolean} Whether it was taken. */
  press(press) {
    this.refresh();
    const echo = repeated(this.echoes, press, this.now());
    const claim = this.claimOf(press);
    if (echo >= 0) {
      const claims = [this.echoes[echo].claim];
      this.echoes = this.echoes.slice(echo + 1);
      this.update(withNote(this.queue, { id: randomId(), claims, index: this.game.throws.length }));
    } else if (claim) {
      // A guess may be the first half of a repeated turn.
      if (press.kind !== "guess") this.echoes = [];
      this.update(withTap(this.queue, this.saved.game, claim, randomId()));
    }
    return echo >= 0 || claim !== null;
  }

  /** For each answer that works, the queue that it leaves. Give one to `update`. */
  get choices() {
    if (!this.queue.refusal) return choicesOf(this.saved, this.queue);
    const { refusal, ...again } = this.queue;
    /** @type {Record<string, Queue>} */
    const choices = refusal.code === "other_rematch" ? {} : { retry: again };
    if (!again.origin) choices.drop_all = emptyQueue(this.saved.game);
    return choices;
  }

  /** @type {(note: Note) => Queue | null} */
  takenAsNew(note) {
    return takenAsNew(this.saved, this.queue, note);
  }

  update(/** @type {Queue} */ queue) {
    this.store.setQueue(this.saved.game.id, queue);
    this.refresh({ isOwn: true });
    this.store.changed();
    this.outbox.nudge();
  }

  /** The wins in the series, with this game's if it is finished. */
  get standing() {
    const { games, wins } = this.saved.standing;
    const { winners, players } = sheetOf(this.game);
    return {
      games: games + Number(winners.length > 0),
      wins: players.map(({ seat }) => (wins[seat] ?? 0) + Number(winners.includes(seat))),
    };
  }

  /** The id of the game that follows this one, on the server or only here. */
  get rematchId() {
    const isAfterThis = (/** @type {string} */ id) => {
      const { origin } = this.store.read(`queue.${id}`);
      return origin?.kind === "rematch" && this.store.resolve(origin.after) === this.game.id;
    };
    return this.store.ids("queue").find(isAfterThis) ?? this.game.rematch_id;
  }

  /** @type {(variant: string) => string} The new game's id. */
  rematch(variant) {
    const more = { role: this.saved.role, standing: this.standing };
    const origin = /** @type {const} */ ({ kind: "rematch", after: this.game.id });
    return beginGame(this.store, rematchOf(this.game, variant), origin, more);
  }

  /** Makes what is on screen a game of its own, in no series. Gives its id. */
  separate() {
    const { throws, dice } = this.game;
    const setup = { ...this.game, dice: dice === "server" ? "either" : dice };
    const id = beginGame(this.store, setup, newOrigin(setup, throws), { throws });
    // A rematch that waits for this game follows the new one.
    if (this.queue.origin) {
      this.store.write(`moved.${this.game.id}`, id);
      this.store.forget(this.game.id);
    } else this.store.setQueue(this.game.id, emptyQueue(this.saved.game));
    return id;
  }
}
