// Tables of phones on bad Wi-Fi, with the pages' own modules and a real server. Only the clock and
// the network are made up. The players answer truthfully.      node simulate.js URL FIRST_SEED COUNT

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
const realNow = Date.now;

async function play(seed) {
  const world = await World.create(url, seed, counted);
  const { phones, chance, pick, usualPhones, isOrderly } = world;
  const { computer_seats, players, house_rules } = world.game;
  // What the dice really showed.
  const truth = [];
  const truthSheet = () => sheetOf({ ...world.game, throws: truth, announced: null });
  const isCaughtUp = ({ session }) =>
    !session.outcome.blocked.length && columnOf(session.game.throws) === columnOf(truth);
  const isSettled = (phone) => isCaughtUp(phone) && !phone.session.queue.taps.length;
  const hosts = phones.filter((phone) => phone.role === "host");
  const inTurn = players.map((_, step) => (house_rules.first_seat + step) % players.length);
  const seatDue = () => truthSheet().next.seat ?? inTurn.find((seat) => usualPhones.has(seat));

  function nextThrow() {
    const { needs_guess, standing_guess } = truthSheet().next;
    const guess = needs_guess ? pick(["higher", "lower"]) : standing_guess;
    // Few faces, so that real repeats are common.
    const value = pick([1, 2, 3, 3, 4, 4]);
    if (value === truth.at(-1)?.value) counted(guess ? "ties" : "equal faces in turn");
    return { value, guess, source: "client" };
  }

  function answerNotes({ session }, { areNew }) {
    const [note] = session.queue.notes;
    if (!note) return;
    counted(areNew ? "notes taken as new" : "notes dismissed");
    session.update(areNew ? session.takenAsNew(note) : { ...session.queue, notes: [] });
  }

  /** Picks the choice that leaves the most of the true column. */
  function answerConflict({ session }) {
    if (!session.isAsking) return;
    assert.equal(session.queue.refusal, undefined);
    const [[name, queue]] = Object.entries(session.choices)
      .map(([name, queue]) => [name, queue, columnOf(outcomeOf(session.saved, queue).game.throws)])
      .filter(([, , column]) => columnOf(truth).startsWith(column))
      .sort((a, b) => b[2].length - a[2].length);
    counted(`answer: ${name}`);
    session.update(queue);
  }

  function answerPause(phone) {
    const { asked } = phone.session.keypad;
    if (!asked) return;
    const leaves = asked.every(({ seat }) => usualPhones.get(seat) !== phone);
    phone.asked += asked.length;
    counted(leaves ? "seats left" : "seats kept");
    phone.session.answer(leaves);
  }

  /** A player who means to log a throw looks at the phone first. */
  function log(phone, { value, guess }) {
    const { session } = phone;
    answerNotes(phone, { areNew: false });
    while (session.keypad.state !== "live") {
      assert.ok(["paused", "left"].includes(session.keypad.state));
      if (session.keypad.state === "paused") answerPause(phone);
      else {
        assert.ok(!isOrderly);
        counted("seats taken back");
        session.take(session.keypad.seat);
      }
    }
    if (guess) session.press({ kind: "guess", guess });
    assert.ok(session.press({ kind: "roll", value }));
  }

  async function until(holds) {
    for (let waited = 0; !holds(); waited++) {
      assert.ok(waited < 3000, "the phones never agreed");
      await world.pass(200);
      phones.forEach(answerConflict);
    }
  }

  async function computersTurns() {
    if (!computer_seats.includes(truthSheet().next?.seat)) return;
    await until(() => phones.every(({ session }) => !session.queue.taps.length));
    const made = world.game.throws.slice(truth.length);
    assert.ok(made.length && made.every(({ source }) => source === "computer"));
    counted("computer turns");
    truth.push(...made);
  }

  async function ordinaryThrow() {
    const usual = usualPhones.get(seatDue());
    const first = isOrderly || chance(0.8) ? usual : pick(hosts);
    await until(() => isCaughtUp(first));
    const isLive = (phone) => isCaughtUp(phone) && phone.session.keypad.state === "live";
    const others = phones.filter((p) => !isOrderly && p !== first && isLive(p) && chance(0.5));
    const thrown = nextThrow();
    if (!isOrderly && !others.length && !computer_seats.length && chance(0.1)) {
      counted("slips undone");
      log(first, { ...thrown, value: 6 });
      await world.pass(600);
      assert.ok(first.session.press({ kind: "undo" }));
    }
    truth.push(thrown);
    log(first, thrown);
    // These saw a live keypad as the die fell, and tap without looking again, however late.
    for (const { session } of others) {
      await world.pass(pick([0, 100, 500, 3100, 8000]));
      counted("throws logged twice");
      if (thrown.guess) session.press({ kind: "guess", guess: thrown.guess });
      await world.pass(pick([0, 500]));
      session.press({ kind: "roll", value: thrown.value });
    }
  }

  async function twoUndos() {
    await until(() => phones.every(isSettled));
    log(hosts[0], { ...nextThrow(), value: 6 });
    await until(() =>
      hosts.every(({ session }) => session.saved.game.throws.length > truth.length),
    );
    const shown = hosts.map(({ session }) => session.claimOf({ kind: "undo" }));
    assert.notEqual(hosts[1].session.saved.foreign, undefined);
    for (const [n, { session }] of hosts.entries()) {
      session.press({ kind: "undo" }, shown[n]);
      await world.pass(pick([300, 4000]));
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
        log(phone, truth.at(-1));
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
    const hasRoom = hosts.length > 1 && left > 4 && truth.length > 0 && !computer_seats.length;
    if (hasRoom && chance(0.08)) await twoUndos();
    else if (hasRoom && world.game.variant !== "long_shot" && chance(0.15)) await handover();
    else await ordinaryThrow();
    await computersTurns();
    if (chance(0.05)) await world.rename();
    if (chance(0.1)) {
      const jump = pick([-86_400_000, -4000, 4000, 86_400_000]);
      Date.now = () => realNow() + jump;
      counted("clock jumps");
    }
    await world.pass(pick([0, 300, 1000, 4000]));
    phones.forEach(answerConflict);
    if (chance(0.5)) phones.forEach(answerPause);
  }
  await until(() => phones.every(isSettled));
  // Requests that are still on their way must change nothing.
  await world.pass(30_000);
  assert.equal(columnOf(await world.storedRolls()), columnOf(truth));
  if (!isOrderly) return;
  counted("orderly tables");
  const [host, ...guests] = phones;
  assert.ok(host.asked <= guests.length && guests.every((guest) => !guest.asked));
}

for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(count); seed++) {
  await play(seed).catch((error) => {
    throw new Error(`seed ${seed}`, { cause: error });
  });
}
console.log(JSON.stringify(tally));
