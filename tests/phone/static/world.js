// A made-up clock and a bad network between the pages' modules and a real server.

import { Network } from "../../../api/onedie/phone/static/sync/network.js";
import { Outbox } from "../../../api/onedie/phone/static/sync/outbox.js";
import { GameSession } from "../../../api/onedie/phone/static/sync/session.js";
import { decodeGame, Store } from "../../../api/onedie/phone/static/sync/store.js";

const JSON_BODY = { "Content-Type": "application/json" };

export class Storage extends Map {
  getItem = (name) => this.get(name) ?? null;
  setItem = (name, value) => this.set(name, value);
  removeItem = (name) => this.delete(name);
  key = (n) => [...this.keys()][n];
  get length() {
    return this.size;
  }
}

export class World {
  now = 0;
  timers = new Map();
  lastTimer = 0;
  phones = [];
  /** By seat, the phone that its player means to log on. */
  usualPhones = new Map();

  static async create(url, seed, counted) {
    const world = Object.assign(new World(), { url, counted, seed: seed * 7919 + 1 });
    const { pick } = world;
    const players = ["A", "B", "C", "D"].slice(0, pick([1, 2, 2, 3, 4]));
    const play = { variant: pick(["match", "runs", "long_shot"]), players };
    play.house_rules = { rolls_per_player: Math.ceil(10 / players.length) };
    play.house_rules.first_seat = pick([...players.keys()]);
    play.computer_seats =
      players.length > 1 && world.chance(0.2) ? [pick([...players.keys()])] : [];
    world.created = await world.api("POST", "/v1/games", play);
    await world.readGame();
    // In an orderly table the network works, and each player keeps to one phone.
    world.isOrderly = world.chance(0.35);
    const people = [...players.keys()].filter((seat) => !play.computer_seats.includes(seat));
    const host = world.addPhone("host");
    const playing = world.chance(0.6) ? people[0] : null;
    counted(playing === null ? "hosts who keep score" : "hosts who play");
    for (const seat of people) {
      const isGuest = seat !== playing && world.chance(0.7);
      world.usualPhones.set(seat, isGuest ? world.addPhone(seat) : host);
    }
    if (!world.isOrderly && world.chance(0.6)) world.addPhone("host");
    return world;
  }

  random() {
    this.seed = (this.seed * 48271) % 2147483647;
    return this.seed / 2147483647;
  }
  chance = (share) => this.random() < share;
  pick = (items) => items[Math.floor(this.random() * items.length)];

  setTimeout = (work, delay) => {
    this.timers.set(++this.lastTimer, { at: this.now + delay, work });
    return this.lastTimer;
  };
  clearTimeout = (id) => this.timers.delete(id);

  async pass(milliseconds) {
    const end = this.now + milliseconds;
    for (;;) {
      const [id, timer] = [...this.timers].sort((a, b) => a[1].at - b[1].at)[0] ?? [];
      if (!timer || timer.at > end) break;
      this.timers.delete(id);
      this.now = timer.at;
      await timer.work();
      await new Promise(setImmediate);
    }
    this.now = end;
  }

  async api(method, path, body) {
    const headers = { ...JSON_BODY };
    if (this.created) headers.Authorization = `Bearer ${this.created.keys.host}`;
    return (await fetch(this.url + path, { method, headers, body: JSON.stringify(body) })).json();
  }

  async readGame() {
    this.game = decodeGame((await this.api("GET", `/phone/${this.created.id}/state`)).game);
  }

  async rename() {
    const players = this.game.players.map((name) => `${name}'`);
    await this.api("PATCH", `/v1/games/${this.game.id}`, { players });
    await this.readGame();
  }

  async storedRolls() {
    return (await this.api("GET", `/v1/games/${this.game.id}`)).rolls;
  }

  addPhone(role) {
    const { id, keys } = this.created;
    const phone = {
      role,
      key: role === "host" ? keys.host : keys.seats[role],
      silentUntil: 0,
      asked: 0,
    };
    const storage = new Storage();
    const store = new Store(() => storage);
    const host = { ...this, fetch: (path, options) => this.carry(phone, path, options) };
    const outbox = new Outbox(store, new Network("", () => store.changed(), host));
    const saved = {
      game: this.game,
      role,
      series: id,
      standing: { games: 0, wins: [] },
      savedAt: 0,
    };
    store.save(saved);
    phone.session = new GameSession(saved, outbox);
    store.listeners.add(() => phone.session.refresh());
    const stream = () => {
      if (this.chance(0.01)) {
        this.counted("sleeps");
        phone.silentUntil = this.now + this.pick([2000, 10_000, 25_000]);
      }
      if (this.reaches(phone) && store.confirm(this.game)) {
        store.changed();
        outbox.nudge();
      }
      this.setTimeout(stream, this.pick([50, 200, 200, 1500]));
    };
    stream();
    this.phones.push(phone);
    return phone;
  }

  reaches(phone) {
    return !phone.isCutOff && this.now >= phone.silentUntil;
  }

  /** A request may be late, lost or turned away, and so may its reply. */
  carry(phone, path, { signal, ...options }) {
    const delay = () => this.pick([5, 20, 20, 50, 200, 200, 900, this.chance(0.2) ? 12_000 : 20]);
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", reject);
      const answer = (status, body) => {
        const reply = { status, json: async () => JSON.parse(body) };
        this.setTimeout(() => this.reaches(phone) && resolve(reply), delay());
      };
      this.setTimeout(async () => {
        if (!this.reaches(phone)) return this.counted("requests lost");
        const troubled = (share) => !this.isOrderly && this.chance(share);
        if (troubled(0.03)) return answer(200, "<h1>Log in</h1>");
        if (troubled(0.08)) {
          const status = this.pick([429, 503]);
          this.counted(status);
          return answer(status, '{"outcome": "refused", "refusal": {"code": "unavailable"}}');
        }
        const headers = { ...options.headers, Cookie: `onedie_${this.game.id}=1.${phone.key}` };
        const reply = await fetch(this.url + path, { ...options, headers });
        const body = await reply.text();
        const { game } = JSON.parse(body);
        if (game) this.game = decodeGame(game);
        if (troubled(0.07)) this.counted("replies lost");
        else answer(reply.status, body);
      }, delay());
    });
  }
}
