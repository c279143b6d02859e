// The rest of a simulated table's evening, after its first game: rematches that meet, games played
// offline, and people who leave and come back. Players answer only what their open page asks.

import assert from "node:assert/strict";
import { throwsKey } from "../../../api/onedie/phone/static/game/claims.js";
import { hasTurns, rematchOf } from "../../../api/onedie/phone/static/game/rematch.js";
import { sheetOf } from "../../../api/onedie/phone/static/game/rules.js";
import { questionAt } from "../../../api/onedie/phone/static/sync/question.js";
import { askForRematch } from "../../../api/onedie/phone/static/sync/rematches.js";
import { beginNext } from "../../../api/onedie/phone/static/sync/series.js";

const VARIANTS = ["match", "runs", "long_shot"];

export async function playEvening(world) {
  const { phones, chance, pick, counted } = world;
  const [host] = phones;
  const firstId = world.game.id;
  const everyone = world.game.players;
  /** What was really played: each game's variant and throws, and whether an answer discarded it. */
  const played = [];
  /** How each phone means to answer a conflict, if not by keeping its own rolls as another game. */
  const intents = new Map();
  const isAt = (phone, name) => phone.name === name.replaceAll("'", "");
  const seatedGuests = () => phones.filter(({ session }) => typeof session.role === "number");

  async function gamesFrom(id) {
    const games = [await world.stateOf(id)];
    while (games.at(-1).rematch_id) games.push(await world.stateOf(games.at(-1).rematch_id));
    return games;
  }
  const newest = async () => (await gamesFrom(firstId)).at(-1);

  async function finished(promise) {
    let outcome;
    promise.then((value) => (outcome = [value]));
    while (!outcome) await world.pass(200);
    return outcome[0];
  }

  function answerQuestion(phone) {
    const { session, store } = phone;
    const question = questionAt(session);
    const isHeldUp = (saved) => {
      const queue = store.queue(saved);
      return queue.refusal || queue.question?.stamp === saved.game.stamp;
    };
    assert.ok(
      question || !waitingGames(phone).some(isHeldUp),
      "a question is not on the open page",
    );
    if (!question || phone.isCutOff) return;
    assert.equal(question.session.queue.refusal, undefined);
    if (question.session !== session) counted("questions about another game");
    const { choices, ownGame } = question;
    let name = intents.get(phone);
    if (question.cause === "in_the_way") name = pick(Object.keys(choices));
    else if (!name) {
      const keeps = ["add_as_next", "separate"].find((each) => each in choices);
      name = keeps && chance(0.8) ? keeps : ["drop_all", "drop"].find((each) => each in choices);
      if (name !== keeps) {
        assert.ok(choices[name].discards > 0, "rolls were discarded without a count");
        const own = throwsKey(ownGame.throws);
        for (const game of played)
          game.isDiscarded ||= game.by === phone && throwsKey(game.throws) === own;
      }
    }
    counted(`evening's answer: ${name}`);
    const id = question.answer(name);
    if (question.session === session) world.show(phone, store.saved(store.resolve(id)));
  }

  async function until(holds) {
    for (let waited = 0; !(await holds()); waited++) {
      assert.ok(waited < 3000, "the phones never agreed");
      await world.pass(200);
      phones.forEach(answerQuestion);
    }
  }

  const waitingGames = ({ store }) =>
    store
      .ids("queue")
      .map((id) => store.saved(id))
      .filter((saved) => store.isWaiting(saved));
  const hasSentAll = (phone) => !waitingGames(phone).length;
  const isCurrent = async ({ session }) =>
    session.saved.game.stamp === (await world.stateOf(session.game.id)).stamp;

  /** Waits until all is sent. A game that the host has chosen to wait for is ended or finished. */
  async function settle() {
    for (const phone of phones) world.cutOff(phone, false);
    await until(async () => {
      const waiting = waitingGames(host).find((saved) => host.store.queue(saved).origin?.waits);
      if (waiting && chance(0.1)) await closeElsewhere(await newest());
      return phones.every(hasSentAll);
    });
    intents.clear();
  }

  /** Another scorekeeper logs up to `count` throws in the game. */
  async function playElsewhere(game, count) {
    const record = { variant: game.variant, throws: [...game.throws] };
    const due = () => sheetOf({ ...game, ...record }).next;
    for (; count > 0 && due(); count--) {
      record.throws.push(randomThrow(due()));
      await world.api("POST", `/v1/games/${game.id}/rolls`, record.throws.at(-1));
    }
    played.push(record);
  }

  /** Another scorekeeper plays the game to its end, or stops it. */
  async function closeElsewhere(game) {
    if (!sheetOf(game).next) return;
    if (chance(0.3)) await world.api("POST", `/v1/games/${game.id}/end`);
    else await playElsewhere(game, Infinity);
  }

  /** Brings the table to the end of a game, with every phone on that game. */
  async function gather() {
    await settle();
    await closeElsewhere(await newest());
    const { id } = await newest();
    for (const phone of phones) await world.load(phone, id);
  }

  const randomThrow = ({ needs_guess, standing_guess }) => ({
    value: pick([1, 2, 3, 4, 5, 6]),
    guess: needs_guess ? pick(["higher", "lower"]) : standing_guess,
  });

  /** Makes this phone the one that logs the next throw. */
  async function takeTurn({ session }) {
    for (let tries = 0; session.awaitedSeat !== null; tries++) {
      assert.ok(tries < 200, "the seat could not be taken");
      if (session.role === "host" && session.outbox.network.isDown) session.logEveryone();
      else await finished(session.take(session.awaitedSeat));
    }
  }

  /** Logs one throw on the phone, and adds it to the record of what was played. */
  async function log(phone, record, thrown = randomThrow(sheetOf(phone.session.game).next)) {
    const { session } = phone;
    await takeTurn(phone);
    if (thrown.guess) session.press({ kind: "guess", guess: thrown.guess });
    assert.ok(session.press({ kind: "roll", value: thrown.value }));
    record.throws.push(thrown);
  }

  async function logSome(phone, record, count = Infinity) {
    for (; count > 0 && sheetOf(phone.session.game).next; count--) await log(phone, record);
  }

  function newRecord(phone) {
    const { variant, throws } = phone.session.game;
    played.push({ variant, throws: [...throws], by: phone });
    return played.at(-1);
  }

  function hostStarts(changes = {}) {
    const { game, saved } = host.session;
    const setup = { ...rematchOf(game, changes.variant ?? pick(VARIANTS)), ...changes };
    world.show(host, host.store.saved(beginNext(host.store, saved, setup)));
    return newRecord(host);
  }

  /** Starts a short game for these players, with no computer, and waits until it is stored. */
  async function hostStartsOnline(players, first_seat = 0) {
    const house_rules = { ...host.session.game.house_rules, rolls_per_player: 2, first_seat };
    const record = hostStarts({ players, house_rules, computer_seats: [], variant: "match" });
    await settle();
    for (const phone of phones) await world.load(phone, host.session.game.id);
    return record;
  }

  async function hostPlaysOffline(games) {
    for (let left = games; left > 0; left--) {
      const isPlainRematch = chance(0.5);
      const record = hostStarts(isPlainRematch ? { variant: host.session.game.variant } : {});
      await logSome(host, record, left > 1 ? Infinity : pick([0, 1, 2, Infinity, Infinity]));
    }
    if (games > 1) counted("several games offline");
  }

  /** A guest presses Rematch, while the host cannot know of it. */
  async function rematchesMeet() {
    const guest = pick(seatedGuests());
    world.cutOff(host);
    if (guest) {
      const { saved, game, outbox } = guest.session;
      world.cutOff(guest, chance(0.2));
      const variant = chance(0.6) ? game.variant : pick(VARIANTS);
      const { id } = await finished(askForRematch(outbox, saved, rematchOf(game, variant)));
      counted(id ? "guests' rematches" : "guests' rematches with no answer");
      assert.ok(hasSentAll(guest), "a guest's rematch was queued");
      if (id) await guestPlays(guest, id);
    }
    await hostPlaysOffline(pick([1, 1, 2, 3]));
    world.cutOff(host, false);
    if (guest?.isCutOff) {
      await until(() => hasSentAll(host) || chance(0.01));
      counted("guests who come back late");
    }
  }

  async function guestPlays(guest, id) {
    world.show(guest, guest.store.saved(id));
    const { session } = guest;
    const startsGame = session.role === session.game.house_rules.first_seat;
    if (startsGame && chance(0.8)) {
      await takeTurn(guest);
      world.cutOff(guest, chance(0.3));
      await logSome(guest, newRecord(guest), pick([1, 2, 2]));
      if (guest.isCutOff) return;
      await until(() => hasSentAll(guest));
    }
    if (chance(0.6)) await playElsewhere(await world.stateOf(id), pick([2, 3, Infinity]));
  }

  /** A guest and the host log different rolls in one place, and the host plays on offline. */
  async function conflictInEarlierGame() {
    const guest = pick(seatedGuests());
    if (!guest) return;
    const record = await hostStartsOnline(host.session.game.players, guest.session.role);
    await log(guest, record);
    await until(async () => hasSentAll(guest) && (await isCurrent(host)));
    // A much delayed request from the host may have taken the guest's seat in the meantime.
    await takeTurn(guest);
    world.cutOff(host);
    world.cutOff(guest);
    const real = randomThrow(sheetOf(host.session.game).next);
    await log(guest, { throws: [] }, { ...real, value: (real.value % 6) + 1 });
    await log(host, record, real);
    await logSome(host, record);
    await hostPlaysOffline(pick([1, 2]));
    intents.set(host, "replace").set(guest, "drop");
    const first = pick([host, guest]);
    world.cutOff(first, false);
    await until(() => hasSentAll(first));
    counted("conflicts in earlier games");
  }

  /** Each phone has its own person's seat, without having loaded the page again. */
  async function checkSeats() {
    const { players } = await newest();
    const seatOf = (phone) => {
      if (!phone.name) return "host";
      const seat = phone.isRevoked ? -1 : players.findIndex((name) => isAt(phone, name));
      return seat < 0 ? null : seat;
    };
    await until(() => phones.every((phone) => phone.session.role === seatOf(phone)));
  }

  /** A guest sits a game out, and is put back after its opening roll. */
  async function putBack() {
    const guest = pick(seatedGuests());
    const { players } = host.session.game;
    if (!guest || players.length < 2) return;
    const record = await hostStartsOnline(players.filter((name) => !isAt(guest, name)));
    assert.equal(guest.session.role, null);
    await log(host, record);
    await settle();
    const { id } = host.session.game;
    const name = players.find((each) => isAt(guest, each));
    await world.api("POST", `/v1/games/${id}/players`, { name });
    counted("people who are put back");
    await checkSeats();
    await until(() => isCurrent(host));
    await logSome(host, record, players.length - 1);
    await until(async () => hasSentAll(host) && (await isCurrent(guest)));
    await log(guest, record);
    await settle();
    if (chance(0.5)) {
      await world.giveSeatTo(host, id, players.length - 1, `New ${played.length}`);
      counted("seats that go to someone else");
      await checkSeats();
    }
  }

  await logSome(host, await hostStartsOnline(everyone));
  for (let left = 2; left > 0; left--) {
    await gather();
    await pick([rematchesMeet, rematchesMeet, rematchesMeet, conflictInEarlierGame, putBack])();
  }
  await gather();
  // Requests that are still on their way must change nothing that was played.
  await world.pass(30_000);
  await gather();
  await checkSeats();

  const tables = [firstId, ...world.otherTables];
  const stored = (await Promise.all(tables.map(gamesFrom))).flat().slice(1).filter(hasTurns);
  const textOf = ({ variant, throws }) => `${variant} ${throwsKey(throws)}`;
  const real = played.filter(hasTurns);
  for (const game of real.filter(({ isDiscarded }) => !isDiscarded)) {
    const isStored = stored.some((each) => textOf(each).startsWith(textOf(game)));
    assert.ok(isStored, `${textOf(game)} was lost`);
  }
  const unmatched = real.map(textOf);
  for (const game of stored) {
    assert.ok(unmatched.includes(textOf(game)), `${textOf(game)} was not played, or is doubled`);
    unmatched.splice(unmatched.indexOf(textOf(game)), 1);
  }
}
