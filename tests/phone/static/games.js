// Games and stores for the unit tests.

import { Store } from "../../../api/onedie/phone/static/sync/store.js";
import { Storage } from "./world.js";

export const thrown = (value, guess = null) => ({ value, guess, source: "client" });

export const gameOf = (variant, throws, more = {}) => ({
  ...{ id: "a", version: 1, stamp: "1", variant, players: ["Åse"], targets: null, dice: "either" },
  house_rules: { rolls_per_player: 10, first_seat: 0, match: "any", target_scoring: "any_roll" },
  throws: throws.map((each) => (typeof each === "number" ? thrown(each) : each)),
  ...{ computer_seats: [], announced: null, edits: [], ended: false, rematch_id: null },
  ...more,
});

export function newStore() {
  const storage = new Storage();
  return new Store(() => storage);
}
