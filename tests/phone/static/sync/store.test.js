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

test("games and taps are read and written in the spelling of release 2.0.0", () => {
  const store = newStore();
  const edit = { start: 0, removed: [], added: 1, length: 1 };
  const { edits, ...game } = gameOf("runs", [3], { id: "g" });
  const undo = { kind: "undo_mend", index: 0, after: "" };
  const cuts = [{ version: 2, action: "undo", start: 1, removed: 1, added: 0 }];
  const storedGame = { game: { ...game, mends: [edit] }, role: "host", foreign: 3 };
  const storedQueue = {
    taps: [undo],
    base: { version: 1, stamp: "1.a" },
    notes: [{ id: "n", claims: [undo], index: 1 }],
    question: { stamp: "3.c", cuts },
  };
  store.write("game.g", storedGame);
  store.write("queue.g", storedQueue);

  const saved = store.saved("g");
  const queue = store.queue(saved);
  assert.deepEqual([saved.game.edits, saved.remoteVersion], [[edit], 3]);
  assert.deepEqual([queue.taps[0].kind, queue.notes[0].claims[0].kind], ["undo_edit", "undo_edit"]);
  assert.deepEqual(queue.question.undosAndRewrites, cuts);

  store.forget("g");
  store.save(saved);
  store.setQueue("g", queue);
  assert.deepEqual([store.read("game.g"), store.read("queue.g")], [storedGame, storedQueue]);
});
