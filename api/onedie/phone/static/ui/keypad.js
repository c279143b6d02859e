// Draws the keypad: which buttons are enabled, and the hint on each.

import { apply, lastRoll } from "../game/claims.js";
import { sheetOf, VARIANTS } from "../game/rules.js";
import { format, pointsText } from "../game/wording.js";
import { find, findAll, rules, show, words } from "./dom.js";
import { lacksSeat } from "./seats.js";

const FACES = [1, 2, 3, 4, 5, 6];

/** @type {(button: HTMLButtonElement) => Press} */
export function pressOf({ name, value }) {
  if (name === "guess") return { kind: "guess", guess: /** @type {Guess} */ (value) };
  return value === "undo" ? { kind: "undo" } : { kind: "roll", value: Number(value) || null };
}

/** @type {(session: import("../sync/session.js").GameSession, sheet: Sheet, showsOdds: boolean, forWin: Guess | null) => void} */
export function drawKeypad(session, sheet, showsOdds, forWin) {
  const { game, role } = session;
  const pad = find("#pad");
  pad.hidden = role === null;
  find(".guesses", pad).hidden = !VARIANTS[game.variant].needsGuess;
  find(".faces", pad).hidden = game.dice === "server" || lacksSeat(session);
  find("[value=undo]", pad).hidden = game.dice === "server" && !game.ended;
  const serverRoll = find("[value=roll]", pad);
  serverRoll.hidden = game.dice === "physical" || lacksSeat(session);
  for (const name of ["primary", "tall"]) serverRoll.classList.toggle(name, game.dice === "server");
  serverRoll.setAttribute("aria-busy", String(Boolean(game.rolling)));

  const ahead = showsOdds ? lookAhead(game, sheet) : null;
  show(
    find("#best"),
    ahead?.best ? words[forWin ? `for_win_${forWin}` : `best_${ahead.best}`] : null,
  );
  for (const button of findAll("[name]:is(button)", pad)) {
    const press = pressOf(button);
    const isStanding = press.kind === "guess" && press.guess === sheet.next?.standing_guess;
    // The HTML from the server has `disabled` on unusable buttons. Replace that with aria-disabled,
    // since a disabled button loses the keyboard's focus.
    button.disabled = false;
    button.setAttribute("aria-disabled", String(!session.claimOf(press)));
    if (press.kind === "guess") button.setAttribute("aria-pressed", String(isStanding));
    if (press.kind === "undo") show(find("small", button), undoText(game, session.claimOf(press)));
    if (press.kind === "roll" && press.value)
      show(find("small", button), ahead?.hints[press.value - 1] ?? "");
  }
}

/**
 * Returns the text that says what Undo would take back.
 * @type {(game: Game, claim: Claim | null) => string}
 */
export function undoText(game, claim) {
  if (!claim) return "";
  const edit = game.edits.at(-1);
  if (claim.kind === "undo_edit" && edit) {
    const grown = edit.is_insertion ? 1 : edit.added - edit.removed.length;
    let sentence = words.undo_correct;
    if (grown > 0) sentence = words.undo_insert;
    if (grown < 0) sentence = words.undo_remove;
    return format(sentence, { number: edit.start + 1 });
  }
  if (game.rolling) return words.roll_for_me;
  return format(words[claim.kind], { value: lastRoll(game)?.row.value });
}

/**
 * Returns `{hints, best}`. The hints say what each face would score, and `best` is the guess with
 * the most expected points, if a guess is due. Returns null if no turn is next, or if a "Roll for
 * me" is waiting.
 * @type {(game: Game, sheet: Sheet) => {best: Guess | null, hints: string[]} | null}
 */
function lookAhead(game, { next }) {
  if (next?.kind !== "turn" || game.rolling) return null;
  /** @type {(Guess | null)[]} */
  const guesses = next.needs_guess ? ["higher", "lower"] : [next.standing_guess];
  const choices = guesses.map((guess) => {
    const index = game.throws.length;
    const after = FACES.map((value) =>
      apply(game, { kind: "roll", index, seat: next.seat, value, guess }),
    );
    const rows = after.map((later) => sheetOf(later).rolls[index]);
    return { guess, rows, points: rows.reduce((sum, row) => sum + row.points, 0) };
  });
  const [best] = choices.sort((a, b) => b.points - a.points);
  const hints = best.rows.map(({ kind, points, scorer }) => {
    if (kind === "tie") return words.again;
    if (scorer === null || scorer === next.seat) return pointsText(rules, points);
    return format(words.pays_other, { points, name: game.players[scorer] });
  });
  return { best: next.needs_guess ? best.guess : null, hints };
}
