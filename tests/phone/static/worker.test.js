import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

const SOURCE = readFileSync(new URL("../../../api/onedie/phone/static/worker.js", import.meta.url));
const SITE = "https://dice.example";
const ours = (text, status = 200) =>
  new Response(text, { status, headers: { "onedie-release": "r1" } });

/** An installed worker under /dice. `server` answers its requests, and can be replaced. */
async function installed() {
  const [kept, listeners, timers] = [new Map(), {}, []];
  const worker = {
    server: async (url) => ours(`kept ${url.split("?")[0]}`),
    timers,
    async send(type, event) {
      let answer;
      const take = (promise) => (answer = promise);
      listeners[type]({ ...event, waitUntil: take, respondWith: take });
      return answer;
    },
    async open(path, more) {
      const request = {
        url: SITE + path,
        method: "GET",
        destination: "document",
        referrer: "",
        ...more,
      };
      return (await worker.send("fetch", { request }))?.text();
    },
  };
  const cache = { put: async (path, reply) => kept.set(path, reply), addAll: async () => {} };
  runInNewContext(SOURCE, {
    self: {
      RELEASE: {
        version: "r1",
        base: "/dice",
        assets: [],
        pages: ["/", "/play/local-", "/offline"],
      },
      addEventListener: (type, listener) => (listeners[type] = listener),
      skipWaiting: async () => {},
      origin: SITE,
    },
    caches: { open: async () => cache, match: async (path) => kept.get(path)?.clone() },
    fetch: (request) => worker.server(request.url ?? request),
    setTimeout: (work, _, value) => timers.push(() => work(value)),
    ...{ Response, URL },
  });
  await worker.send("install");
  return worker;
}

const away = async () => {
  throw new TypeError("Failed to fetch");
};

test("the server's page is shown while it answers", async () => {
  const worker = await installed();
  worker.server = async () => ours("fresh");
  assert.equal(await worker.open("/dice/"), "fresh");
});

test("with the server away, each page has a stand-in or says what it needs", async () => {
  const worker = await installed();
  worker.server = away;
  assert.equal(await worker.open("/dice"), "kept /dice/");
  assert.equal(await worker.open("/dice/play/abc"), "kept /dice/play/local-");
  assert.equal(await worker.open("/dice/stats"), "kept /dice/offline");
});

test("a proxy's 502 gets the stand-in", async () => {
  const worker = await installed();
  worker.server = async () => new Response("Bad gateway", { status: 502 });
  assert.equal(await worker.open("/dice/"), "kept /dice/");
  assert.equal(await worker.open("/dice/stats"), "kept /dice/offline");
});

test("a slow server loses the race", async () => {
  const worker = await installed();
  worker.server = () => new Promise((resolve) => setTimeout(resolve, 200, ours("late")));
  const page = worker.open("/dice/");
  await new Promise(setImmediate);
  for (const timer of worker.timers) timer();
  assert.equal(await page, "kept /dice/");
});

for (const [name, reply] of Object.entries({
  "a login page": () => new Response("Log in"),
  "our own 503": () => ours("Busy", 503),
})) {
  test(`${name} never takes the place of a kept page`, async () => {
    const worker = await installed();
    worker.server = async () => reply();
    await worker.send("message", { data: "other settings" });
    worker.server = away;
    assert.equal(await worker.open("/dice/"), "kept /dice/");
  });
}

test("frames, the API, forms and other apps are left alone", async () => {
  const worker = await installed();
  assert.equal(await worker.open("/dice/play/abc", { destination: "iframe" }), undefined);
  assert.equal(await worker.open("/dice/v1/variants"), undefined);
  assert.equal(
    await worker.open("/dice/settings", { method: "POST", referrer: `${SITE}/dice/` }),
    undefined,
  );
  assert.equal(await worker.open("/dice2/"), undefined);
});
