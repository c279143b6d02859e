// Sends requests to the server, and tracks whether it is reachable.

export const TIMEOUT_MILLISECONDS = 8000;

export class Network {
  /**
   * @param {string} base The sub-path that the server is under.
   * @param {() => void} onChange Called when the connection comes or goes.
   * @param {Pick<typeof globalThis, "fetch" | "setTimeout" | "clearTimeout">} platform
   */
  constructor(base, onChange, platform = globalThis) {
    this.base = base;
    this.onChange = onChange;
    this.platform = platform;
    this.isDown = false;
    /** The routes that must not be called just now, because the server sent Retry-After. */
    this.pausedRoutes = new Set();
  }

  setDown(/** @type {boolean} */ isDown) {
    if (isDown === this.isDown) return;
    this.isDown = isDown;
    this.onChange();
  }

  /**
   * Sends a GET, or a POST if there is a body, and returns the server's JSON. Returns null if it is
   * worth trying again later: after a timeout, a busy server, or a hotspot's login page.
   * @type {(path: string, body?: object) => Promise<Json>}
   */
  async ask(path, body) {
    const route = path.split("?")[0].split("/").pop();
    if (this.pausedRoutes.has(route)) return null;
    const giveUp = new AbortController();
    const timer = this.platform.setTimeout(() => giveUp.abort(), TIMEOUT_MILLISECONDS);
    try {
      const reply = await this.platform.fetch(`${this.base}/phone${path}`, {
        method: body ? "POST" : "GET",
        headers: { Accept: "application/json", "Content-Type": "application/json" },
        body: body && JSON.stringify(body),
        signal: giveUp.signal,
      });
      const seconds = reply.status >= 429 && Number(reply.headers.get("Retry-After"));
      if (seconds) {
        this.pausedRoutes.add(route);
        this.platform.setTimeout(
          () => this.pausedRoutes.delete(route),
          Math.min(seconds, 60) * 1000,
        );
      }
      const answer = await reply.json();
      if (!answer.outcome) throw new Error("This is not onedie's answer.");
      this.setDown(false);
      return reply.status === 429 || reply.status >= 500 ? null : answer;
    } catch {
      this.setDown(true);
      return null;
    } finally {
      this.platform.clearTimeout(timer);
    }
  }
}
