// Tables of up to four phones on bad Wi-Fi, with the pages' own modules and a real server. Only
// the clock and the network are made up.      node simulate.js URL FIRST_SEED COUNT

import assert from "node:assert/strict";
import { columnOf } from "../../../api/onedie/phone/static/game/claims.js";
import { sheetOf } from "../../../api/onedie/phone/static/game/rules.js";
import { outcomeOf } from "../../../api/onedie/phone/static/sync/queue.js";
import { World } from "./world.js";

const [url, firstSeed, count] = process.argv.slice(2);
const tally = {};
const counted = (what) => {
  tally[what] = (tally[what] ?? 0) + 1;
};

async function play(seed) {
  const world = await World.create(url, seed, counted);
  const { phones, chance, pick } = world;
  // What the die really showed.
  const truth = [];
  const truthSheet = () => sheetOf({ ...world.game, throws: truth, announced: null });
  const isCaughtUp = ({ session }) =>
    !session.outcome.blocked.length && columnOf(session.game.throws) === columnOf(truth);
  const isSettled = (phone) => isCaughtUp(phone) && !phone.session.queue.taps.length;
  const mayLog = ({ role }, { seat }) => role === "host" || seat === null || seat === role;
  const hosts = phones.filter((phone) => phone.role === "host");

  function nextThrow() {
    const { needs_guess, standing_guess } = truthSheet().next;
    const guess = needs_guess ? pick(["higher", "lower"]) : standing_guess;
    // Few faces, so that real repeats are common.
    return { value: pick([1, 2, 3, 3, 4, 4]), guess, source: "client" };
  }

  function answerNotes({ session }, { areNew }) {
    const [note] = session.queue.notes;
    if (!note) return;
    counted(areNew ? "notes taken as new" : "notes dismissed");
    session.update(areNew ? session.takenAsNew(note) : { ...session.queue, notes: [] });
  }

  /** Picks the choice that leaves the most of the true column. */
  function answerQuestion({ session }) {
    if (!session.isAsking) return;
    assert.equal(session.queue.refusal, undefined);
    const [[name, queue]] = Object.entries(session.choices)
      .map(([name, queue]) => [name, queue, columnOf(outcomeOf(session.saved, queue).game.throws)])
      .filter(([, , column]) => columnOf(truth).startsWith(column))
      .sort((a, b) => b[2].length - a[2].length);
    counted(`answer: ${name}`);
    session.update(queue);
  }

  function log(phone, { value, guess }, { isFirst }) {
    answerNotes(phone, { areNew: false });
    if (guess) phone.session.press({ kind: "guess", guess });
    const isTaken = phone.session.press({ kind: "roll", value });
    if (isFirst) assert.ok(isTaken);
    answerNotes(phone, { areNew: isFirst });
  }

  async function until(holds) {
    for (let waited = 0; !holds(); waited++) {
      assert.ok(waited < 3000, "the phones never agreed");
      await world.pass(200);
      phones.forEach(answerQuestion);
    }
  }

  async function ordinaryThrow() {
    const { next } = truthSheet();
    const able = () => phones.filter((phone) => isCaughtUp(phone) && mayLog(phone, next));
    await until(() => able().length);
    const [thrown, first] = [nextThrow(), pick(able())];
    const others = able().filter((phone) => phone !== first && chance(0.4));
    if (!others.length && chance(0.1)) {
      counted("slips undone");
      log(first, { ...thrown, value: 6 }, { isFirst: true });
      await world.pass(600);
      assert.ok(first.session.press({ kind: "undo" }));
    }
    truth.push(thrown);
    log(first, thrown, { isFirst: true });
    for (const other of others) {
      await world.pass(pick([0, 100, 300, 800]));
      counted("throws logged twice");
      log(other, thrown, { isFirst: false });
    }
  }

  async function twoUndos() {
    await until(() => phones.every(isSettled));
    log(hosts[0], { ...nextThrow(), value: 6 }, { isFirst: true });
    await until(() =>
      phones.every(({ session }) => session.saved.game.throws.length > truth.length),
    );
    for (const host of hosts) {
      host.session.press({ kind: "undo" });
      await world.pass(300);
    }
    counted("double undos");
    await until(() => phones.every(isSettled));
  }

  /** A phone that has missed some throws takes over while it is still cut off. */
  async function handover() {
    await until(() => phones.every(isSettled));
    const [late, early] = hosts;
    late.isCutOff = true;
    for (const phone of [early, late]) {
      for (let left = pick([1, 2]); left; left--) {
        truth.push(nextThrow());
        log(phone, truth.at(-1), { isFirst: true });
      }
      if (phone === early) await until(() => isSettled(early));
    }
    late.isCutOff = false;
    counted("handovers");
    await until(() => !late.session.queue.taps.length);
    answerNotes(late, { areNew: true });
    await until(() => phones.every(isSettled));
  }

  while (truthSheet().next) {
    const left = truthSheet().players.reduce((sum, player) => sum + player.rolls_left, 0);
    const hasRoom = hosts.length > 1 && left > 4 && truth.length > 0;
    if (hasRoom && chance(0.08)) await twoUndos();
    else if (hasRoom && world.game.variant !== "long_shot" && chance(0.15)) await handover();
    else await ordinaryThrow();
    if (chance(0.05)) await world.rename();
    await world.pass(pick([300, 1000, 4000]));
    phones.forEach(answerQuestion);
  }
  await until(() => phones.every(isSettled));
  // Requests that are still on their way must change nothing.
  await world.pass(30_000);
  assert.equal(columnOf(await world.storedRolls()), columnOf(truth));
}

for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(count); seed++) {
  await play(seed).catch((error) => {
    throw new Error(`seed ${seed}`, { cause: error });
  });
}
console.log(JSON.stringify(tally));
