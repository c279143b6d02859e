// Tables of phones on bad Wi-Fi, with the pages' own modules and a real server. Only the clock and
// the network are made up. The players answer truthfully.      node simulate.js URL FIRST_SEED
// COUNT

import assert from "node:assert/strict";
import { throwsKey } from "../../../api/onedie/phone/static/game/claims.js";
import { sheetOf } from "../../../api/onedie/phone/static/game/rules.js";
import { questionAt } from "../../../api/onedie/phone/static/sync/question.js";
import { playEvening } from "./evening.js";
import { World } from "./world.js";

const [url, firstSeed, count] = process.argv.slice(2);
const tally = {};
const counted = (what) => {
  tally[what] = (tally[what] ?? 0) + 1;
};
const realNow = Date.now;

async function play(seed) {
  const world = await World.create(url, seed, counted);
  const { phones, chance, pick, usualPhones, guessers, isOrderly } = world;
  const { computer_seats, players, house_rules } = world.game;
  // What the dice really showed.
  const truth = [];
  const truthSheet = () => sheetOf({ ...world.game, throws: truth, announced: null });
  const isCaughtUp = ({ session }) =>
    !session.outcome.blocked.length && throwsKey(session.game.throws) === throwsKey(truth);
  const isSettled = (phone) => isCaughtUp(phone) && !phone.session.queue.taps.length;
  const hosts = phones.filter(({ session }) => session.role === "host");
  const inTurn = players.map((_, step) => (house_rules.first_seat + step) % players.length);
  const seatDue = () => truthSheet().next.seat ?? inTurn.find((s) => !computer_seats.includes(s));
  const isUsable = (phone) => phone && !phone.isFlat && phone.session.role !== null;
  const isLive = ({ session }) => session.role !== null && session.awaitedSeat === null;
  const allSettled = () => phones.every((phone) => phone.isFlat || isSettled(phone));

  function nextThrow() {
    const { needs_guess, standing_guess } = truthSheet().next;
    const guess = needs_guess ? pick(["higher", "lower"]) : standing_guess;
    // Few faces, so that real repeats are common.
    const value = pick([1, 2, 3, 3, 4, 4]);
    if (value === truth.at(-1)?.value) counted(guess ? "ties" : "equal faces in turn");
    return { value, guess, source: "client" };
  }

  function answerNotes({ session }, { areNew }) {
    const [note] = session.notes;
    if (!note) return;
    counted(areNew ? "notes taken as new" : "notes dismissed");
    session.update(areNew ? session.takenAsNew(note) : { ...session.queue, notes: [] });
  }

  /** Picks the choice that leaves the most of the true column. */
  function answerConflict({ session }) {
    const question = questionAt(session);
    if (!question) return;
    assert.equal(session.queue.refusal, undefined);
    const [[name]] = Object.entries(question.choices)
      .flatMap(([name, { game }]) => (game ? [[name, throwsKey(game.throws)]] : []))
      .filter(([, column]) => throwsKey(truth).startsWith(column))
      .sort((a, b) => b[1].length - a[1].length);
    counted(`answer: ${name}`);
    question.answer(name);
  }

  /** A player who means to log a throw looks at the phone first, and does as it says. */
  async function log(phone, { value, guess }) {
    const { session } = phone;
    answerNotes(phone, { areNew: false });
    for (let tries = 0; session.awaitedSeat !== null; tries++) {
      assert.ok(tries < 200, "the seat could not be taken");
      if (session.role === "host" && session.outbox.network.isDown) {
        counted("log everyone here");
        session.logEveryone();
      } else {
        counted(session.role === "host" ? "log them here" : "log my rolls here");
        assert.ok(!isOrderly || session.role !== "host");
        const { awaitedSeat } = session;
        let isAnswered = false;
        session.take(awaitedSeat).then(() => (isAnswered = true));
        await until(() => isAnswered);
      }
    }
    if (guess) session.press({ kind: "guess", guess });
    assert.ok(session.press({ kind: "roll", value }));
    assert.equal(session.rejection, null);
  }

  /** Where all phones have heard the latest, the turn has one keypad, or a host can take it. */
  function checkKeypads() {
    const online = phones.filter((phone) => isUsable(phone) && isSettled(phone));
    const isCurrent = ({ session }) =>
      session.saved.game.stamp === world.game.stamp && !session.outbox.network.isDown;
    if (online.length < phones.filter(isUsable).length || !online.every(isCurrent)) return;
    counted("turns checked");
    const live = online.filter(isLive);
    if (!world.game.phones[seatDue()]) assert.deepEqual(live, hosts.filter(isUsable));
    else if (live.length !== 1) {
      counted("turns of a flat phone");
      assert.ok(!live.length && phones.some((phone) => phone.isFlat));
      assert.equal(hosts[0].session.awaitedSeat, seatDue());
    }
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
    const name = players[seatDue()];
    const usual = usualPhones.get(name);
    const first =
      isUsable(usual) && (isOrderly || chance(0.8)) ? usual : pick(hosts.filter(isUsable));
    await until(() => isCaughtUp(first));
    checkKeypads();
    const bystanders = phones.filter((phone) => phone !== first && isUsable(phone));
    const mayDouble = !isOrderly && !computer_seats.length;
    const others = bystanders.filter((p) => mayDouble && isCaughtUp(p) && isLive(p) && chance(0.5));
    const thrown = nextThrow();
    for (const { session } of bystanders.filter((phone) => !isLive(phone) && chance(0.2))) {
      const press = { kind: "roll", value: thrown.value };
      counted("taps not logged");
      assert.ok(!session.press(press) && session.rejection.press === press);
    }
    const guesser = guessers.get(name);
    if (isUsable(guesser) && isCaughtUp(guesser) && truthSheet().next.needs_guess) {
      counted("guesses on another phone");
      assert.ok(guesser.session.press({ kind: "guess", guess: thrown.guess }));
    }
    if (mayDouble && !others.length && chance(0.1)) {
      counted("slips undone");
      await log(first, { ...thrown, value: 6 });
      await world.pass(600);
      assert.ok(first.session.press({ kind: "undo" }));
    }
    await log(first, thrown);
    truth.push(thrown);
    // These saw a live keypad as the die fell, and tap without looking again, however late.
    for (const phone of others) {
      const { session } = phone;
      await world.pass(pick([0, 100, 500, 3100, 8000]));
      counted("throws logged twice");
      const hasHeard = session.game.throws.length === truth.length;
      if (thrown.guess && !hasHeard) session.press({ kind: "guess", guess: thrown.guess });
      if (!session.press({ kind: "roll", value: thrown.value })) assert.ok(session.rejection);
      else if (hasHeard) {
        counted("repeats undone");
        assert.ok(session.repeatedRoll && session.press({ kind: "undo" }));
        await until(() => isSettled(phone));
      }
    }
    if (mayDouble && !others.length && chance(0.2)) await repeatOnNextPhone(first);
  }

  /** The next player takes the throw for one that has not been logged, and is told otherwise. */
  async function repeatOnNextPhone(first) {
    await until(allSettled);
    const next = phones.find((phone) => phone !== first && isUsable(phone) && isLive(phone));
    if (!next?.session.press({ kind: "roll", value: truth.at(-1).value })) return;
    counted("repeats undone");
    assert.ok(next.session.repeatedRoll && next.session.press({ kind: "undo" }));
    await until(allSettled);
  }

  /** The Wi-Fi goes, and the guests give the host their rolls. */
  async function outage() {
    await until(allSettled);
    for (const phone of phones) world.cutOff(phone);
    for (let left = pick([1, 2, 4]); left && truthSheet().next; left--) {
      truth.push(nextThrow());
      await log(hosts[0], truth.at(-1));
    }
    for (const phone of phones) world.cutOff(phone, Boolean(phone.isFlat));
    counted("outages");
    await until(allSettled);
    await until(() => !hosts[0].session.outbox.logsEveryone);
  }

  async function toggleBattery(phone) {
    await until(allSettled);
    phone.isFlat = !phone.isFlat;
    world.cutOff(phone, phone.isFlat);
    counted("flat batteries");
  }

  async function twoUndos() {
    await until(allSettled);
    await log(hosts[0], { ...nextThrow(), value: 6 });
    await until(() =>
      hosts.every(({ session }) => session.saved.game.throws.length > truth.length),
    );
    const shown = hosts.map(({ session }) => session.claimOf({ kind: "undo" }));
    assert.notEqual(hosts[1].session.saved.remoteVersion, undefined);
    for (const [n, { session }] of hosts.entries()) {
      session.press({ kind: "undo" }, shown[n]);
      await world.pass(pick([300, 4000]));
    }
    counted("double undos");
    await until(allSettled);
  }

  /** A phone that has missed some throws takes over while it is still cut off. */
  async function handover() {
    await until(allSettled);
    const [late, early] = hosts;
    world.cutOff(late);
    for (const phone of [early, late]) {
      for (let left = pick([1, 2]); left; left--) {
        truth.push(nextThrow());
        await log(phone, truth.at(-1));
      }
      if (phone === early) await until(() => isSettled(early));
    }
    world.cutOff(late, false);
    counted("handovers");
    await until(() => !late.session.queue.taps.length);
    answerNotes(late, { areNew: true });
    await until(allSettled);
  }

  while (truthSheet().next) {
    const left = truthSheet().players.reduce((sum, player) => sum + player.rolls_left, 0);
    const hasRoom =
      hosts.filter(isUsable).length > 1 && left > 4 && truth.length > 0 && !computer_seats.length;
    if (hasRoom && chance(0.08)) await twoUndos();
    else if (hasRoom && world.game.variant !== "long_shot" && chance(0.15)) await handover();
    else if (!isOrderly && !computer_seats.length && chance(0.08)) await outage();
    else await ordinaryThrow();
    await computersTurns();
    if (chance(0.05)) await world.rename();
    if (!isOrderly && phones.length > 1 && chance(0.08)) await toggleBattery(pick(phones.slice(1)));
    if (!isOrderly && chance(0.03)) {
      await until(allSettled);
      await world.revokeGuests();
      counted("revoked links");
    }
    if (chance(0.1)) {
      const jump = pick([-86_400_000, -4000, 4000, 86_400_000]);
      Date.now = () => realNow() + jump;
      counted("clock jumps");
    }
    await world.pass(pick([0, 300, 1000, 4000]));
    phones.forEach(answerConflict);
  }
  for (const phone of phones.filter(({ isFlat }) => isFlat)) await toggleBattery(phone);
  await until(allSettled);
  // Requests that are still on their way must change nothing.
  await world.pass(30_000);
  assert.equal(throwsKey(await world.storedRolls()), throwsKey(truth));
  if (isOrderly) counted("orderly tables");
  await playEvening(world);
}

for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(count); seed++) {
  await play(seed).catch((error) => {
    throw new Error(`seed ${seed}`, { cause: error });
  });
}
console.log(JSON.stringify(tally));
