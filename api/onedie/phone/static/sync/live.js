// Follows one game on the server, and notices when the connection goes silent.

import { decodeGame, isLocal, randomId } from "./store.js";

// The server pings every five seconds.
const SILENCE_MILLISECONDS = 12_000;
const TICK_MILLISECONDS = 1000;
// A browser allows six connections to a host, and taps need some. Further tabs poll.
const STREAMS = 3;

export class Live {
  /**
   * @param {import("./outbox.js").Outbox} outbox
   * @param {() => string} gameId
   * @param {() => void} onDeleted
   */
  constructor(outbox, gameId, onDeleted) {
    this.outbox = outbox;
    this.gameId = gameId;
    this.onDeleted = onDeleted;
    this.tab = randomId();
    /** @type {{source: EventSource, id: string} | null} */
    this.stream = null;
    this.heardAt = 0;
    this.isPolling = false;
    setInterval(() => this.tick(), TICK_MILLISECONDS);
    document.addEventListener("visibilitychange", () => this.restart());
    addEventListener("online", () => this.restart());
    addEventListener("pageshow", ({ persisted }) => persisted && this.restart());
    addEventListener("pagehide", () => this.stop());
  }

  restart() {
    this.stop();
    this.tick();
  }

  stop() {
    this.stream?.source.close();
    this.stream = null;
    const slot = this.slots().find((name) => this.outbox.store.read(name)?.tab === this.tab);
    if (slot) this.outbox.store.write(slot, null);
  }

  slots() {
    return Array.from({ length: STREAMS }, (_, n) => `stream.${n}`);
  }

  /** Takes or renews one of the browser's places for a stream. */
  holdsSlot() {
    const { store } = this.outbox;
    const slot =
      this.slots().find((name) => store.read(name)?.tab === this.tab) ??
      this.slots().find((name) => !(Math.abs(Date.now() - store.read(name)?.at) < 5000));
    if (slot) store.write(slot, { tab: this.tab, at: Date.now() });
    return Boolean(slot);
  }

  tick() {
    const [id, { network }] = [this.gameId(), this.outbox];
    if (document.hidden) return this.stop();
    if (this.stream && Date.now() - this.heardAt > SILENCE_MILLISECONDS) {
      network.setDown(true);
      this.stop();
    }
    if (isLocal(id) || !this.holdsSlot() || this.stream?.id !== id) {
      this.stream?.source.close();
      this.stream = null;
    }
    if (!this.stream && !isLocal(id) && this.holdsSlot() && !network.isDown) this.open(id);
    else if (!this.stream || network.isDown) this.poll();
  }

  open(/** @type {string} */ id) {
    const { network, store } = this.outbox;
    const source = new EventSource(`${network.base}/phone/${id}/stream`);
    this.stream = { source, id };
    this.heardAt = Date.now();
    const heard = () => {
      this.heardAt = Date.now();
      if (network.isDown) this.outbox.send();
      network.setDown(false);
    };
    source.addEventListener("ping", heard);
    source.addEventListener("game", ({ data }) => {
      // An older state is either late or restored from a backup. Asking again tells which.
      if (!store.confirm(decodeGame(JSON.parse(data)))) this.poll();
      heard();
      store.changed();
      this.outbox.nudge();
    });
    source.addEventListener("deleted", () => {
      this.stop();
      this.onDeleted();
    });
    // Leaving the page is an error to EventSource too, so only the poll says "No connection".
    source.onerror = () => {
      this.stop();
      setTimeout(() => this.poll(), 300);
    };
  }

  async poll() {
    if (this.isPolling) return;
    const [id, { network, store }] = [this.gameId(), this.outbox];
    const stamp = store.saved(id)?.game.stamp;
    this.isPolling = true;
    const answer = await network.ask(isLocal(id) ? "/ping" : `/${id}/state`);
    this.isPolling = false;
    if (answer?.game) store.confirm(decodeGame(answer.game), stamp);
    if (answer?.refusal?.code === "game_not_found") this.onDeleted();
    store.changed();
  }
}
