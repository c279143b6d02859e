// Decides when a phone must ask the server for its role again. Only the server can read the key in
// the phone's cookie, and so only it can say which seat that key opens.

import { isLocal } from "./store.js";

const RETRY_MILLISECONDS = 2000;
const EARLIER_GAME_MILLISECONDS = 5000;

/**
 * Returns a text that changes whenever the phone's role in this game may have changed.
 * @type {(saved: Saved, queue: Queue) => string}
 */
const basisOf = ({ game }, { refusal }) =>
  `${game.id} ${game.keys} ${game.rematch_id} ${refusal?.code}`;

export class RoleCheck {
  /**
   * @param {import("./outbox.js").Outbox} outbox
   * @param {(viewer: Json) => Saved} saveViewer Stores the server's answer.
   */
  constructor(outbox, saveViewer) {
    this.outbox = outbox;
    this.saveViewer = saveViewer;
    /** The `basisOf` the game when the server last told the phone its role. */
    this.answeredFor = "";
    this.isPaused = false;
    this.timer = 0;
  }

  /** Records that the server has just sent this role, so that it is not asked for again at once. */
  trust(/** @type {Saved} */ saved) {
    const { store, network } = this.outbox;
    this.answeredFor = basisOf(saved, store.queue(saved));
    network.platform.clearTimeout(this.timer);
    // Keys are revoked by a write to the series' newest game, which a phone on an earlier game does
    // not hear of. So there, an answer is trusted only for a while.
    if (saved.game.rematch_id && saved.role !== null) {
      this.timer = network.platform.setTimeout(() => {
        this.answeredFor = "";
        store.changed();
      }, EARLIER_GAME_MILLISECONDS);
    }
  }

  /** Asks the server for the phone's role, unless the stored one is known to be current. */
  async check(/** @type {Saved} */ saved) {
    const { store, network } = this.outbox;
    const basis = basisOf(saved, store.queue(saved));
    if (isLocal(saved.game.id) || this.isPaused || basis === this.answeredFor) return;
    this.isPaused = true;
    const answer = await network.ask(`/${saved.game.id}/viewer`);
    const now = answer?.game && this.saveViewer(answer);
    // If the people or the keys changed while the answer was on its way, it is out of date already.
    const isCurrent = now && now.keys === now.game.keys;
    if (isCurrent) this.trust(now);
    else if (answer?.refusal) this.answeredFor = basis;
    const resume = () => {
      this.isPaused = false;
      store.changed();
      this.outbox.nudge();
    };
    if (isCurrent || answer?.refusal) resume();
    else network.platform.setTimeout(resume, RETRY_MILLISECONDS);
  }
}
