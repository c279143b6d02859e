// Follows a game or a board on the server: by a stream where that works, and else by polling.

import { decodeGame, isLocal, randomId } from "./store.js";

const TICK_MILLISECONDS = 1000;
// The server sends an event at once, and a ping every five seconds. A stream that is later than
// that is dead, or a proxy is holding it back.
const FIRST_EVENT_MILLISECONDS = 2500;
const SILENCE_MILLISECONDS = 6500;
const DISTRUST_MILLISECONDS = 30_000;
// After a refused stream. It doubles each time, up to a minute.
const FIRST_PAUSE_MILLISECONDS = 5000;
// A browser allows six connections to a host, and taps need some. Further tabs poll.
const SLOTS = ["stream.0", "stream.1", "stream.2"];
const SLOT_MILLISECONDS = 5000;

/**
 * @typedef {object} Topic
 * @property {string} event Names the stream's event, and the field of a poll's answer.
 * @property {(route: string) => string | null} address Null while there is nothing to follow.
 * @property {(isPolled: boolean) => (data: Json) => boolean} receiver Called as a request is sent.
 *   What it gives takes the data, and says whether it was believed.
 * @property {() => void} onDeleted
 */

export class Live {
  /** @param {import("./outbox.js").Outbox} outbox @param {Topic} topic */
  constructor(outbox, topic) {
    this.outbox = outbox;
    this.topic = topic;
    this.tab = randomId();
    /** @type {{source: EventSource, address: string, due: number, isProven: boolean} | null} */
    this.stream = null;
    this.distrustedUntil = 0;
    this.refusals = 0;
    this.isPolling = false;
    this.isWanted = false;
    setInterval(() => this.tick(), TICK_MILLISECONDS);
    outbox.store.listeners.add(() => {
      if (this.stream && this.stream.address !== topic.address("stream"))
        this.restart(this.isWanted);
    });
  }

  /** A hidden page does not want news, and must not hold a connection. */
  restart(/** @type {boolean} */ isWanted) {
    [this.isWanted, this.distrustedUntil] = [isWanted, 0];
    this.close();
    this.tick();
  }

  close() {
    const { store } = this.outbox;
    this.stream?.source.close();
    this.stream = null;
    for (const slot of SLOTS) if (store.read(slot)?.tab === this.tab) store.write(slot, null);
  }

  /** Takes or renews one of the browser's places for a stream. */
  holdsSlot() {
    const { store } = this.outbox;
    const slot =
      SLOTS.find((name) => store.read(name)?.tab === this.tab) ??
      SLOTS.find((name) => !(Math.abs(Date.now() - store.read(name)?.at) < SLOT_MILLISECONDS));
    if (slot) store.write(slot, { tab: this.tab, at: Date.now() });
    return Boolean(slot);
  }

  tick() {
    if (!this.isWanted) return;
    const [address, { isDown }] = [this.topic.address("stream"), this.outbox.network];
    if (this.stream && performance.now() > this.stream.due) {
      if (!isDown) this.distrustedUntil = performance.now() + DISTRUST_MILLISECONDS;
      this.close();
    }
    if (this.stream && (this.stream.address !== address || !this.holdsSlot())) this.close();
    const mayOpen = !this.stream && !isDown && performance.now() >= this.distrustedUntil;
    if (address && mayOpen && this.holdsSlot()) this.open(address);
    else if (!this.stream?.isProven || isDown) this.poll();
  }

  open(/** @type {string} */ address) {
    const { network, store } = this.outbox;
    const source = new EventSource(`${network.base}/phone${address}`);
    const due = performance.now() + FIRST_EVENT_MILLISECONDS;
    const stream = { source, address, due, isProven: false };
    this.stream = stream;
    const heard = () => {
      [stream.due, stream.isProven] = [performance.now() + SILENCE_MILLISECONDS, true];
      this.refusals = 0;
      if (network.isDown) this.outbox.send();
      network.setDown(false);
    };
    source.addEventListener("ping", heard);
    source.addEventListener(this.topic.event, ({ data }) => {
      if (!this.topic.receiver(false)(JSON.parse(data))) this.poll();
      heard();
      store.changed();
      this.outbox.nudge();
    });
    source.addEventListener("deleted", () => {
      this.close();
      this.topic.onDeleted();
    });
    // Leaving the page is an error to EventSource too, so only the poll says "No connection".
    source.onerror = () => {
      // It closes by itself only after an error status, whose Retry-After it does not show.
      if (source.readyState === EventSource.CLOSED && !stream.isProven) {
        const pause = Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** this.refusals++, 60_000);
        this.distrustedUntil = performance.now() + pause;
      }
      this.close();
      setTimeout(() => this.poll(), 300);
    };
  }

  async poll() {
    if (this.isPolling || !this.isWanted) return;
    const { network, store } = this.outbox;
    const [address, receive] = [this.topic.address("state"), this.topic.receiver(true)];
    this.isPolling = true;
    const answer = await network.ask(address ?? "/ping");
    this.isPolling = false;
    if (address !== this.topic.address("state")) return;
    if (answer?.[this.topic.event]) receive(answer[this.topic.event]);
    if (answer?.refusal?.code.endsWith("not_found")) this.topic.onDeleted();
    store.changed();
  }
}

/** @type {(store: import("./store.js").Store, gameId: () => string, onDeleted: () => void) => Topic} */
export const gameTopic = (store, gameId, onDeleted) => ({
  event: "game",
  address: (route) => (isLocal(gameId()) ? null : `/${gameId()}/${route}`),
  receiver(isPolled) {
    // An older state is either late or restored from a backup. Only a poll's answer can tell.
    const stamp = isPolled ? store.saved(gameId())?.game.stamp : undefined;
    return (data) => store.confirm(decodeGame(data), stamp);
  },
  onDeleted,
});
