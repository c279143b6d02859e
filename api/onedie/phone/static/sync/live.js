// Follows a game or a board on the server, by an event stream if that works, and else by polling.

import { decodeGame, isLocal, randomId } from "./store.js";

const TICK_MILLISECONDS = 1000;
// How long to wait for a stream's first event, and for each later one. The server sends an event at
// once and a ping every five seconds, so a slower stream is dead or buffered by a proxy.
const FIRST_EVENT_MILLISECONDS = 2500;
const SILENCE_MILLISECONDS = 6500;
const DISTRUST_MILLISECONDS = 30_000;
// The wait after the server has rejected a stream. It doubles each time, up to a minute.
const FIRST_PAUSE_MILLISECONDS = 5000;
// At most three tabs hold a stream, and the others poll. A browser allows only six connections to a
// host, and taps need some.
const SLOTS = ["stream.0", "stream.1", "stream.2"];
const SLOT_MILLISECONDS = 5000;

/**
 * What a Live follows: a game or a board.
 * @typedef {object} Topic
 * @property {string} event The name of the stream's event, and of the field in a poll's answer.
 * @property {(route: string) => string | null} address Returns the path for "stream" or "state",
 *   or null while there is nothing to follow.
 * @property {(isPolled: boolean) => (data: Json) => boolean} receiver Called before each poll and
 *   for each event. It returns a handler for the data. The handler returns false for outdated data.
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

  /**
   * Closes the stream, and opens a new one if `isWanted`. A hidden page must hold no connection.
   */
  restart(/** @type {boolean} */ isWanted) {
    this.isWanted = isWanted;
    this.distrustedUntil = 0;
    this.close();
    this.tick();
  }

  close() {
    const { store } = this.outbox;
    this.stream?.source.close();
    this.stream = null;
    for (const slot of SLOTS) if (store.read(slot)?.tab === this.tab) store.write(slot, null);
  }

  /**
   * Takes or renews a slot, which a tab needs in order to keep a stream open. All tabs share a few
   * slots. Returns whether this tab now has one.
   */
  holdsSlot() {
    const { store } = this.outbox;
    const slot =
      SLOTS.find((name) => store.read(name)?.tab === this.tab) ??
      SLOTS.find((name) => !(Math.abs(Date.now() - store.read(name)?.at) < SLOT_MILLISECONDS));
    if (slot) store.write(slot, { tab: this.tab, at: Date.now() });
    return Boolean(slot);
  }

  /**
   * Runs every second while the page is visible. It drops a stream that has gone silent, opens a
   * stream when one may be tried, and polls while no stream is working.
   */
  tick() {
    if (!this.isWanted) return;
    const address = this.topic.address("stream");
    const { isDown } = this.outbox.network;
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
      stream.due = performance.now() + SILENCE_MILLISECONDS;
      stream.isProven = true;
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
    // Do not report "No connection" here, since leaving the page also fires an error. The poll
    // decides.
    source.onerror = () => {
      // The server has rejected the stream, as with a 429. EventSource cannot read the Retry-After
      // header, so wait for longer each time.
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
    const address = this.topic.address("state");
    const receive = this.topic.receiver(true);
    this.isPolling = true;
    const answer = await network.ask(address ?? "/ping");
    this.isPolling = false;
    if (address !== this.topic.address("state")) return;
    if (answer?.[this.topic.event]) receive(answer[this.topic.event]);
    if (answer?.refusal?.code.endsWith("not_found")) this.topic.onDeleted();
    store.changed();
  }
}

/**
 * Returns the Topic for the game whose id `gameId` returns.
 * @type {(store: import("./store.js").Store, gameId: () => string, onDeleted: () => void) => Topic}
 */
export const gameTopic = (store, gameId, onDeleted) => ({
  event: "game",
  address: (route) => (isLocal(gameId()) ? null : `/${gameId()}/${route}`),
  receiver(isPolled) {
    // The server may send a lower version than the stored one, either in a delayed message or
    // because its database was restored. Only a poll can tell which. So note the stored game's
    // stamp before polling, for `store.confirm` to compare when the answer comes.
    const stamp = isPolled ? store.saved(gameId())?.game.stamp : undefined;
    return (data) => store.confirm(decodeGame(data), stamp);
  },
  onDeleted,
});
