// The entry point of the JavaScript SDK. openapi/generate.py bundles it into ../onedie.js.

import { sheetOf } from "../../../api/onedie/phone/static/game/rules.js";
import { explain } from "../../../api/onedie/phone/static/game/wording.js";
import { gameOf } from "./checks.js";

/** Returns the `score` function. `wording` has the explanations in each language. */
export const scoreWith =
  (wording) =>
  (play, { language = "en" } = {}) => {
    const game = gameOf(play);
    const sheet = sheetOf(game);
    const sentences = /^(nb|no|nn)(-|$)/i.test(language) ? wording.nb : wording.en;
    const rolls = sheet.rolls.map((row) => {
      const { index, kind, value, seat, guess, points, scorer, total, uses, source } = row;
      const explanation = explain(sentences, game.variant, sheet, row);
      return { index, kind, value, seat, guess, points, scorer, total, uses, source, explanation };
    });
    const { variant, house_rules } = game;
    const { players, next, winners } = sheet;
    return {
      variant,
      status: next ? "in_progress" : "finished",
      house_rules,
      players,
      rolls,
      next,
      winners,
    };
  };
