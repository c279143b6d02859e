// Makes random presses with random keys. What the phone shows at once must be what the server
// then stores, and what the phone forbids the server must refuse.      node presses.js URL COUNT

import assert from "node:assert/strict";
import {
  apply,
  claimOf,
  throwsKey,
  waitingThrow,
} from "../../../api/onedie/phone/static/game/claims.js";
import { emptyQueue, requestOf, withTap } from "../../../api/onedie/phone/static/sync/queue.js";
import { decodeGame, randomId } from "../../../api/onedie/phone/static/sync/store.js";
import { World } from "./world.js";

const [url, count] = process.argv.slice(2);
const tally = {};
const plain = (throws) => throws.map(({ value, guess, source }) => `${value} ${guess} ${source}`);
const stateOf = ({ throws, edits, announced, ended }) => ({
  throws: plain(throws),
  edits: edits.map((edit) => ({ ...edit, removed: plain(edit.removed) })),
  announced,
  ended,
});

async function play(seed) {
  const world = Object.assign(new World(), { url, seed: seed * 7919 + 1 });
  const { pick, chance } = world;
  const players = ["A", "B", "C"].slice(0, pick([1, 2, 3]));
  const variant = pick(["runs", "higher_lower", "higher_lower"]);
  const house_rules = { rolls_per_player: pick([2, 6]) };
  world.created = await world.api("POST", "/v1/games", { variant, players, house_rules });
  const { id, keys } = world.created;
  world.game = { id };
  await world.readGame();

  async function send(role, request) {
    const Cookie = `onedie_${id}=1.${keys.seats[role] ?? keys.host}`;
    const body = JSON.stringify({ ...request, series: id });
    const headers = { "Content-Type": "application/json", Cookie };
    return (await fetch(`${url}/phone/${id}/tap`, { method: "POST", headers, body })).json();
  }

  async function press(role, pressed) {
    const { game } = world;
    const claim = pressed.kind === "insert" ? pressed : claimOf(game, role, pressed);
    const what = `${claim ? claim.kind : `no ${pressed.kind}`}`;
    tally[what] = (tally[what] ?? 0) + 1;
    if (!claim) {
      const isIdle = pressed.kind === "guess" && pressed.guess === game.announced;
      const actions =
        pressed.kind === "undo" ? ["undo_mend", "undo_guess", "undo_end"] : [pressed.kind];
      if (pressed.kind === "undo" && game.edits.at(-1)?.length !== game.throws.length)
        actions.push("undo_roll");
      const { kind, ...fields } = pressed;
      for (const action of isIdle ? [] : actions) {
        const on = { id: randomId(), version: game.version, stamp: game.stamp };
        assert.equal((await send(role, { ...on, ...fields, action })).outcome, "refused", action);
      }
      return;
    }
    const answer = await send(
      role,
      requestOf(withTap(emptyQueue(game), game, claim, randomId()), game),
    );
    assert.equal(answer.outcome, "written", JSON.stringify([claim, answer]));
    world.game = decodeGame(answer.game);
    const shown = apply(game, claim, role);
    if (!shown.rolling)
      assert.deepEqual(stateOf(shown), stateOf(world.game), JSON.stringify(claim));
  }

  for (let step = 0; step < 60; step++) {
    const { throws, ended } = world.game;
    const role = chance(0.6) ? "host" : pick([...players.keys()]);
    const [value, guess, index] = [
      pick([2, 3, 3, 4]),
      pick(["higher", "lower"]),
      pick([...throws.keys()]),
    ];
    const kind = pick([
      "roll",
      "roll",
      "roll",
      "guess",
      "guess",
      "undo",
      "correct",
      "correct",
      "other",
    ]);
    if (kind === "roll") await press(role, { kind, value: chance(0.8) ? value : null });
    else if (kind === "guess") await press(role, { kind, guess });
    else if (kind === "undo") await press(role, { kind });
    else if (!throws.length || ended) continue;
    else if (kind === "correct")
      await press(role, { kind, index, ...(chance(0.6) ? { value } : { guess }) });
    else if (chance(0.5) && index > 0) {
      const added = [waitingThrow(value, variant === "runs" ? null : guess)];
      await press("host", { kind: "insert", index, throws: added, before: throwsKey(throws) });
    } else if (chance(0.3)) {
      await world.api("POST", `/v1/games/${id}/end`, {});
      await world.readGame();
    } else {
      // More edits in a row than Undo can take back.
      for (let n = 0; n < 11; n++)
        await press("host", { kind: "correct", index: 0, value: 6 - (n % 2) });
      for (let n = 0; n < 11; n++) await press("host", { kind: "undo" });
    }
  }
}

for (let seed = 0; seed < Number(count); seed++) {
  await play(seed).catch((error) => {
    throw new Error(`seed ${seed}`, { cause: error });
  });
}
console.log(JSON.stringify(tally));
