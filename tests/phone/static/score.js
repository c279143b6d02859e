// Scores each game on standard input with the pages' rules, and prints what the server's Sheet has.

import { createInterface } from "node:readline";
import { checksumOf, sheetOf, VARIANTS } from "../../../api/onedie/phone/static/game/rules.js";
import { explain } from "../../../api/onedie/phone/static/game/wording.js";
import { decodeGame } from "../../../api/onedie/phone/static/sync/store.js";

let wording;
for await (const line of createInterface({ input: process.stdin })) {
  if (!wording) {
    wording = JSON.parse(line);
    const traits = ([name, v]) => [
      name,
      !!v.needsGuess,
      !!v.needsTargets,
      !!v.crossesOff,
      v.houseRule ?? null,
    ];
    console.log(JSON.stringify(Object.entries(VARIANTS).map(traits)));
    continue;
  }
  const game = decodeGame(JSON.parse(line));
  const sheet = sheetOf(game);
  const rolls = sheet.rolls.map(({ previous, reason, crossed, ...row }) => ({
    ...row,
    explanation: wording.map((rules) =>
      explain(rules, game.variant, sheet, { ...row, previous, reason }),
    ),
  }));
  console.log(JSON.stringify({ ...sheet, rolls, check: checksumOf(sheet) }));
}
