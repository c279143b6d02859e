// A made-up clock and a bad network between the pages' modules and a real server.

import { Network } from "../../../api/onedie/phone/static/sync/network.js";
import { Outbox } from "../../../api/onedie/phone/static/sync/outbox.js";
import { RoleCheck } from "../../../api/onedie/phone/static/sync/role.js";
import { GameSession } from "../../../api/onedie/phone/static/sync/session.js";
import { decodeGame, isLocal, Store } from "../../../api/onedie/phone/static/sync/store.js";

const JSON_BODY = { "Content-Type": "application/json" };

const cookiesOf = (phone) => [...phone.cookies].map((cookie) => cookie.join("=")).join("; ");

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
  /** By name, the phone that a player means to be logged on, and the one that they guess on. */
  usualPhones = new Map();
  guessers = new Map();
  /** The games as the server has them, by id. Any write empties this. */
  states = new Map();
  /** The first games of the series that phones have started besides the table's own. */
  otherTables = new Set();

  static async create(url, seed, counted) {
    const world = Object.assign(new World(), { url, counted, seed: seed * 7919 + 1 });
    const { pick, chance } = world;
    const players = ["A", "B", "C", "D"].slice(0, pick([1, 2, 2, 3, 4]));
    const play = { variant: pick(["match", "runs", "long_shot"]), players };
    play.house_rules = { rolls_per_player: Math.ceil(10 / players.length) };
    play.house_rules.first_seat = pick([...players.keys()]);
    play.computer_seats = players.length > 1 && chance(0.2) ? [pick([...players.keys()])] : [];
    world.created = await world.api("POST", "/v1/games", play);
    world.game = { id: world.created.id };
    // In an orderly table the network works, and each player keeps to one phone.
    world.isOrderly = chance(0.35);
    const host = world.addPhone(world.created.keys.host);
    // The guests' links are of a set of their own, which the host can revoke.
    const links = await world.api("POST", `/v1/games/${world.game.id}/keys`);
    for (const [seat, name] of players.entries()) {
      if (play.computer_seats.includes(seat)) continue;
      const habit = pick(["have no phone", "log", "log", "only look", "only guess"]);
      counted(`players who ${habit}`);
      const own = habit !== "have no phone" && world.addPhone(links.seats[seat], name);
      world.usualPhones.set(name, habit === "log" ? own : host);
      if (habit === "only guess") world.guessers.set(name, own);
      if (habit === "log" && chance(0.7))
        await world.send(own, `/phone/${world.game.id}/take`, { seat });
    }
    if (!world.isOrderly && chance(0.6)) world.addPhone(world.created.keys.host);
    if (players.length > 2 && !play.computer_seats.length && chance(0.5)) {
      counted("people who sit out");
      await world.api("POST", `/v1/games/${world.game.id}/end`);
      const next = { players: players.slice(1).reverse() };
      world.game = await world.api("POST", `/v1/games/${world.game.id}/rematch`, next);
    }
    await world.readGame();
    for (const phone of world.phones) await world.open(phone);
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
    const reply = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    if (method !== "GET") this.states.clear();
    return reply.status === 204 ? null : reply.json();
  }

  async stateOf(id) {
    if (!this.states.has(id)) {
      this.states.set(id, decodeGame((await this.api("GET", `/phone/${id}/state`)).game));
    }
    return this.states.get(id);
  }

  async readGame() {
    this.game = await this.stateOf(this.game.id);
  }

  /** Uses the page "Fix names" to put someone else in a seat. */
  async giveSeatTo(host, id, seat, name) {
    const names = (await this.stateOf(id)).players.map((each, n) => [`player${n}`, each]);
    const form = { ...Object.fromEntries(names), once: name, expected_version: 0 };
    Object.assign(form, { [`player${seat}`]: name, [`meant${seat}`]: "other" });
    const request = { method: "POST", body: new URLSearchParams(form), redirect: "manual" };
    const headers = { Cookie: cookiesOf(host) };
    await (await fetch(`${this.url}/play/${id}/names`, { ...request, headers })).text();
    this.states.clear();
  }

  async rename() {
    const players = this.game.players.map((name) => `${name}'`);
    await this.api("PATCH", `/v1/games/${this.game.id}`, { players });
    await this.readGame();
  }

  async storedRolls() {
    return (await this.api("GET", `/v1/games/${this.game.id}`)).rolls;
  }

  /** `name` is the person whose key it is. A host's phone has none. */
  addPhone(key, name) {
    const cookies = new Map([[`onedie_${this.created.id}`, `1.${key}`]]);
    const phone = { name, cookies, silentUntil: 0 };
    this.phones.push(phone);
    return phone;
  }

  /** A request that meets no trouble. It keeps the phone's cookies. */
  async send(phone, path, body) {
    const Cookie = cookiesOf(phone);
    const request = { method: body ? "POST" : "GET", body: JSON.stringify(body) };
    const reply = await fetch(this.url + path, { ...request, headers: { ...JSON_BODY, Cookie } });
    for (const line of reply.headers.getSetCookie()) phone.cookies.set(...line.split(/[=;]/, 2));
    const answer = await reply.json();
    if (body) this.states.clear();
    if (answer.game?.id === this.game.id) {
      this.game = decodeGame(answer.game);
      this.states.set(this.game.id, this.game);
    }
    if (path === "/phone/games") this.otherTables.add(answer.game.id);
    return [reply.status, answer];
  }

  async revokeGuests() {
    await this.api("DELETE", `/v1/games/${this.game.id}/keys`);
    for (const phone of this.phones) {
      phone.isRevoked = Boolean(phone.name);
      phone.store.saveViewer((await this.send(phone, `/phone/${this.game.id}/viewer`))[1]);
      phone.store.changed();
    }
  }

  async open(phone) {
    const storage = new Storage();
    const store = new Store(() => storage);
    const host = { ...this, fetch: (path, options) => this.carry(phone, path, options) };
    const outbox = new Outbox(store, new Network("", () => store.changed(), host));
    const roleCheck = new RoleCheck(outbox, (viewer) => store.saveViewer(viewer));
    Object.assign(phone, { store, outbox, roleCheck });
    await this.load(phone, this.game.id);
    store.listeners.add(() => {
      phone.session.refresh();
      roleCheck.check(phone.session.saved);
    });
    const stream = async () => {
      if (this.chance(0.01)) {
        this.counted("sleeps");
        phone.silentUntil = this.now + this.pick([2000, 10_000, 25_000]);
      }
      const { id, stamp } = phone.session.saved.game;
      const game = this.reaches(phone) && !isLocal(id) && (await this.stateOf(id));
      if (this.reaches(phone)) outbox.network.setDown(false);
      if (game && game.stamp !== stamp && store.confirm(game)) {
        store.changed();
        outbox.nudge();
      }
      this.setTimeout(stream, this.pick([50, 200, 200, 1500]));
    };
    await stream();
    const everyTwoSeconds = () => {
      outbox.nudge();
      if (!outbox.network.isDown) outbox.checkGamesInTheWay();
      this.setTimeout(everyTwoSeconds, 2000);
    };
    everyTwoSeconds();
  }

  /** Loads the game's page from the server. */
  async load(phone, id) {
    const [, viewer] = await this.send(phone, `/phone/${id}/viewer`);
    const saved = phone.store.saveViewer(viewer);
    phone.roleCheck.trust(saved);
    this.show(phone, saved);
  }

  /** Makes this game the phone's open page. */
  show(phone, saved) {
    phone.session = new GameSession(saved, phone.outbox);
    phone.store.changed();
    phone.outbox.nudge();
  }

  /** The browser tells a page when the Wi-Fi goes. */
  cutOff(phone, isCutOff = true) {
    phone.isCutOff = isCutOff;
    if (isCutOff) phone.session.outbox.network.setDown(true);
  }

  reaches(phone) {
    return !phone.isCutOff && this.now >= phone.silentUntil;
  }

  /** A request may be late, lost or turned away, and so may its reply. */
  carry(phone, path, { signal, body }) {
    const delay = () => this.pick([5, 20, 20, 50, 200, 200, 900, this.chance(0.2) ? 12_000 : 20]);
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", reject);
      const answer = (status, text) => {
        const reply = { status, headers: new Headers(), json: async () => JSON.parse(text) };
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
        const [status, reply] = await this.send(phone, path, body && JSON.parse(body));
        if (troubled(0.07)) this.counted("replies lost");
        else answer(status, JSON.stringify(reply));
      }, delay());
    });
  }
}
