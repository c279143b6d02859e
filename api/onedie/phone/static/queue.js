// The taps that the server has not yet confirmed, kept in the phone's storage and sent one at a
// time. Each carries its own idempotency key and the version that it was made on, so sending it
// again, or from two tabs, can neither double it nor land it on a sheet that the player never saw.
"use strict";

class TapQueue {
  constructor({ gameId, route, onChange, onState }) {
    Object.assign(this, { route, onChange, onState });
    this.name = `onedie.taps.${gameId}`;
    this.inMemory = [];
    this.isStored = true;
    this.failures = 0;
    addEventListener("storage", (event) => event.key === this.name && this.changed());
    addEventListener("online", () => this.send());
  }

  // Read afresh each time, since another tab may share the queue.
  get taps() {
    try {
      if (this.isStored) this.inMemory = JSON.parse(localStorage.getItem(this.name)) ?? [];
    } catch {
      this.isStored = false;
    }
    return this.inMemory;
  }

  set taps(taps) {
    this.inMemory = taps;
    try {
      if (taps.length) localStorage.setItem(this.name, JSON.stringify(taps));
      else localStorage.removeItem(this.name);
    } catch {
      this.isStored = false;
    }
    this.changed();
  }

  changed() {
    this.onChange();
    // While a retry is due it sends, so that quick taps do not hammer a dead network.
    if (!this.retry) this.send();
  }

  add(fields, versionOnScreen) {
    const taps = this.taps;
    const version = taps.length ? taps[taps.length - 1].version + 1 : versionOnScreen;
    // crypto.randomUUID is missing on plain HTTP.
    const once = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.taps = [...taps, { fields, once, version }];
  }

  drop() {
    this.taps = this.taps.slice(1);
  }

  dropAll() {
    this.taps = [];
  }

  resend(versionOnScreen) {
    this.taps = this.taps.map(({ fields, once }, n) => ({ fields, once, version: versionOnScreen + n }));
  }

  async send() {
    clearTimeout(this.retry);
    this.retry = null;
    const [tap] = this.taps;
    if (this.isSending || !tap || tap.refusal) return;
    this.isSending = true;
    const slow = setTimeout(() => {
      this.isHeldUp = true;
      this.onChange();
    }, 1000);
    const answer = await this.post(tap);
    clearTimeout(slow);
    this.isSending = false;
    this.isHeldUp = !answer;
    if (!answer) {
      this.retry = setTimeout(() => this.send(), Math.min(250 * 2 ** this.failures++, 3000));
      return this.onChange();
    }
    this.failures = 0;
    const { state, written, ...refusal } = answer;
    if (state) this.onState(state, !written);
    const isThis = (other) => other.once === tap.once && other.version === tap.version;
    // The refusal is stored too: only the player's choice may start the queue again.
    this.taps = written
      ? this.taps.filter((other) => other.once !== tap.once)
      : this.taps.map((other) => (isThis(other) ? { ...other, refusal } : other));
  }

  // Anything but the server's own verdict, such as a hotspot's login page, counts as no answer.
  async post({ fields, once, version }) {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), 8000);
    try {
      const reply = await fetch(this.route, {
        method: "POST",
        headers: { Accept: "application/json" },
        body: new URLSearchParams({ ...fields, once, expected_version: version }),
        signal: giveUp.signal,
      });
      const answer = await reply.json();
      const isFinal = reply.status !== 429 && reply.status < 500;
      return isFinal && (answer.written || answer.refused) ? answer : null;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }
}
