import assert from "node:assert/strict";
import { test } from "node:test";
import { reconcile } from "../../../../api/onedie/phone/static/sync/reconcile.js";
import { gameOf, thrown } from "../games.js";

const roll = (index, value, guess = null) => ({
  kind: "roll",
  index,
  seat: 0,
  value,
  guess,
  seen: 1,
});
const removal = (start) => ({ version: 2, action: "rewrite", start, removed: 1, added: 0 });

function verdict(game, tap, undosAndRewrites = []) {
  const { landing, same, blocked } = reconcile(game, "host", [tap], undosAndRewrites);
  return landing.length ? "lands" : same.length ? "same" : blocked.length ? "differs" : "obsolete";
}

test("a roll lands on an open place, is the same in one that holds it, and else differs", () => {
  const game = gameOf("runs", [1, 2]);
  assert.equal(verdict(game, roll(2, 5)), "lands");
  assert.equal(verdict(game, roll(1, 2)), "same");
  assert.equal(verdict(game, roll(1, 5)), "differs");
});

test("a roll whose place has moved is not taken for the equal one that is there now", () => {
  const game = gameOf("runs", [1, 2, 2]);
  assert.equal(verdict(game, roll(2, 2), [removal(0)]), "differs");
  assert.equal(verdict(game, roll(3, 2), [removal(0)]), "differs");
  assert.equal(verdict(game, { ...roll(2, 2), seen: 2 }, [removal(0)]), "same");
});

test("the same face under another guess is another throw", () => {
  const game = gameOf("higher_lower", [3, thrown(5, "higher")]);
  assert.equal(verdict(game, roll(1, 5, "higher")), "same");
  assert.equal(verdict(game, roll(1, 5, "lower")), "differs");
});

test("a correction lands only on the roll that was shown", () => {
  const correction = { kind: "correct", index: 1, was: thrown(2), value: 6, guess: null, seen: 1 };
  assert.equal(verdict(gameOf("runs", [1, 2]), correction), "lands");
  assert.equal(verdict(gameOf("runs", [1, 4]), correction), "differs");
  assert.equal(verdict(gameOf("runs", [1, 6]), correction), "obsolete");
});

test("a guess for a place that is filled does not go to the next", () => {
  const game = gameOf("higher_lower", [3, thrown(5, "higher")]);
  assert.equal(verdict(game, { kind: "guess", index: 1, guess: "higher", seen: 1 }), "obsolete");
});
