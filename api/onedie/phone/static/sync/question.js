// Finds what a table's phone must ask its player before it can send more, and carries out the
// answer. A question may be about any game of the table, and not just the one on screen.

import { settingsOf } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { asPlayedHere, choicesOf, rollsIn } from "./choices.js";
import { isDueToClosing, isFinalInGroup } from "./closing.js";
import { asNewThrows, emptyQueue } from "./queue.js";
import { asksAboutGameInTheWay, gameInTheWay } from "./rematches.js";
import { beginNext, beginSeries, isSameTable, nextId } from "./series.js";
import { GameSession } from "./session.js";
import { isLocal, randomId } from "./store.js";

/**
 * Returns the question about the session's game, or else about another game of its table. Returns
 * null if there is none.
 * @type {(session: GameSession) => Question | null}
 */
export function questionAt(session) {
  const { store, outbox, saved } = session;
  const others = store
    .ids("queue")
    .flatMap((id) => (id === saved.game.id ? [] : (store.saved(id) ?? [])))
    .filter((other) => isSameTable(store, saved, other))
    .map((other) => new GameSession(other, outbox));
  for (const each of [session, ...others]) {
    const cause = causeOf(each);
    if (cause) return new Question(each, cause);
  }
  return null;
}

/** @type {(session: GameSession) => Question["cause"] | null} */
function causeOf({ store, outbox, saved, queue, outcome }) {
  if (queue.refusal) return isDueToClosing(queue.refusal) ? "too_late" : "refused";
  // While online, a conflict counts only once the server has answered, since the tap may turn out
  // to be written.
  if (outcome.blocked.length && (queue.question || outbox.network.isDown)) {
    return isFinalInGroup(saved, saved.game) ? "too_late" : "differs";
  }
  return asksAboutGameInTheWay(store, saved) ? "in_the_way" : null;
}

/**
 * Returns the taps that log this game's throws again in a new game. Returns null if that cannot be
 * done, as in a game with the computer, whose throws only the server can make.
 * @type {(game: Game) => Tap[] | null}
 */
function tapsThatReplay(game) {
  if (game.throws.some(({ source }) => source === "computer")) return null;
  /** @type {(RollClaim & {id: string})[]} */
  const rolls = game.throws.map(({ value, guess }, index) => {
    return { kind: "roll", id: randomId(), index, seat: null, value, guess };
  });
  const blank = { ...game, version: 0, throws: [], announced: null, ended: false, rolling: false };
  return asNewThrows(blank, "host", rolls, 0);
}

export class Question {
  /**
   * @param {GameSession} session The game that the question is about.
   * @param {"too_late" | "refused" | "differs" | "in_the_way"} cause The game's group has been
   *   closed, the server has refused the game or a tap for another reason, a tap differs from the
   *   sheet, or the table is still playing another phone's rematch.
   */
  constructor(session, cause) {
    this.session = session;
    this.cause = cause;
    /** The game as it was played on this phone, if that can be worked out. */
    this.ownGame = asPlayedHere(session.saved, session.queue);
    /** The unfinished game that this one is to follow, if there is one. */
    this.inTheWay = gameInTheWay(session.store, session.saved);
  }

  /**
   * The player's choices, by their names. Pass a name to `answer`.
   * @returns {Record<string, Choice>}
   */
  get choices() {
    if (this.cause === "too_late") {
      // Changing the set-up or dropping only the first tap would just be refused again.
      const { setup, drop, ...choices } = this.choicesAfterRefusal();
      return choices;
    }
    if (this.cause === "refused") return this.choicesAfterRefusal();
    if (this.cause === "differs") return this.choicesInConflict();
    const mayStop = this.inTheWay?.role === "host";
    return { wait: {}, ...(mayStop && { stop_other: {} }), separate: {} };
  }

  /** @returns {Record<string, Choice>} */
  choicesAfterRefusal() {
    const { saved, game, queue } = this.session;
    const { refusal, ...again } = queue;
    const { origin, taps } = queue;
    /** @type {Record<string, Choice>} */
    const choices = { ...(refusal && { retry: { queue: again } }), download: {} };
    if (this.ownGame && (origin?.kind !== "new" || origin.group)) choices.separate = {};
    if (origin) return { ...choices, setup: {}, discard: { discards: game.throws.length } };
    choices.drop_all = { queue: emptyQueue(saved.game), game: saved.game, discards: rollsIn(taps) };
    if (taps.length > 1) {
      choices.drop = { queue: { ...again, taps: taps.slice(1) }, discards: rollsIn([taps[0]]) };
    }
    return choices;
  }

  /** @returns {Record<string, Choice>} */
  choicesInConflict() {
    const { saved, queue, game, role, outcome } = this.session;
    const choices = choicesOf(saved, queue);
    const own = this.ownGame;
    // If either version is over, the two may be two games, and no sheet has room for both.
    const mayBeTwoGames = own && !(sheetOf(game).next && sheetOf(own).next);
    if (!mayBeTwoGames || !rollsIn(outcome.blocked)) return choices;
    return {
      ...choices,
      [role === "host" && tapsThatReplay(own) ? "add_as_next" : "separate"]: {},
    };
  }

  /**
   * Carries out a choice. Returns the id of the game that now holds this phone's rolls, or null if
   * the game was deleted. The choices "download" and "setup" are left to the page.
   * @type {(name: string) => string | null}
   */
  answer(name) {
    const { session } = this;
    const { outbox, store, queue } = session;
    let id = /** @type {string | null} */ (session.game.id);
    const left = this.choices[name]?.queue;
    if (left) session.update(left);
    else if (name === "separate") id = this.keepAsSeparateGame();
    else if (name === "add_as_next") id = this.addAsNextGame();
    else if (name === "discard") id = this.discard();
    else if (name === "stop_other" && this.inTheWay) {
      new GameSession(this.inTheWay, outbox).press({ kind: "end" });
    } else if (name === "wait" && queue.origin?.kind === "rematch") {
      session.update({ ...queue, origin: { ...queue.origin, waits: true } });
    }
    store.changed();
    outbox.nudge();
    return id;
  }

  /**
   * Starts a series with this phone's version of the game, and returns its id. It stays in the
   * game's group, except after a refusal, which the group may have caused.
   */
  keepAsSeparateGame() {
    const own = this.ownGame ?? this.session.game;
    const setup = { ...settingsOf(own), dice: own.dice === "server" ? "either" : own.dice };
    const leavesGroup = this.cause === "refused" || this.cause === "too_late";
    const group = leavesGroup ? undefined : this.session.saved.group || undefined;
    const begin = () => beginSeries(this.session.store, setup, { throws: own.throws, group });
    return this.replaceWith(begin, []);
  }

  /** Starts a rematch of the game with this phone's version of it, and returns its id. */
  addAsNextGame() {
    const { store, saved, game } = this.session;
    const own = this.ownGame ?? game;
    return this.replaceWith(
      () => beginNext(store, saved, settingsOf(own)),
      tapsThatReplay(own) ?? [],
    );
  }

  /**
   * Calls `begin` to start a game that takes over from the waiting taps, and returns its id. The
   * new game gets `taps`, and is stopped if the old one was stopped here. The games that this phone
   * has played since then follow the new one.
   * @type {(begin: () => string, taps: Tap[]) => string}
   */
  replaceWith(begin, taps) {
    const { store, outbox, saved } = this.session;
    const at = this.session.queue.taps.at(-1)?.at;
    const oldId = saved.game.id;
    const laterId = nextId(store, oldId) ?? "";
    const later = isLocal(laterId) ? store.saved(laterId) : null;
    const id = begin();
    const fresh = new GameSession(/** @type {Saved} */ (store.saved(id)), outbox);
    store.setQueue(id, { ...fresh.queue, taps: taps.map((tap) => ({ ...tap, at })) });
    if (isLocal(oldId)) store.move(oldId, id);
    else store.setQueue(oldId, emptyQueue(saved.game));
    const queue = later && store.queue(later);
    if (queue?.origin?.kind === "rematch") {
      store.setQueue(laterId, { ...queue, origin: { ...queue.origin, after: id } });
    }
    if (this.ownGame?.ended) {
      fresh.refresh();
      fresh.press({ kind: "end" });
    }
    return id;
  }

  /**
   * Deletes a local game, and returns null. Any later games follow the one before it instead. If it
   * was its table's first, the server refuses the next one, and the player is asked about that.
   */
  discard() {
    const { store, game, queue } = this.session;
    if (queue.origin?.kind === "rematch") store.move(game.id, queue.origin.after);
    else store.forget(game.id);
    return null;
  }
}
