import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyQueue } from "../../../../api/onedie/phone/static/sync/queue.js";
import { gameOf, newStore } from "../games.js";

test("the oldest games make room, but never one with anything waiting", () => {
  const store = newStore();
  for (let n = 0; n < 70; n++) store.save({ game: gameOf("runs", [], { id: `${n}` }), savedAt: n });
  const queue = emptyQueue(gameOf("runs", []));
  store.setQueue("0", { ...queue, taps: [{ kind: "roll", index: 0, value: 3 }] });
  store.setQueue("1", { ...queue, origin: { kind: "new" } });
  store.prune();
  const kept = ["0", "1", "2", "9", "10"].filter((id) => store.saved(id));
  assert.deepEqual(kept, ["0", "1", "10"]);
});
