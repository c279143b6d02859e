// Handles the Undo button, and asks for confirmation where an undo could surprise.

import { lastRoll } from "../game/claims.js";
import { sheetOf } from "../game/rules.js";
import { compose, dialogOf, find, onClick, show, words } from "./dom.js";
import { undoText } from "./keypad.js";
import { throwText } from "./seats.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

const undoing = dialogOf("undoing");
/**
 * What the last press of Undo would take back. It is sent if the player confirms the dialog.
 * @type {Claim | null}
 */
let askedUndo = null;

/**
 * Takes back the last action. It asks for confirmation first if that would reopen a game that has a
 * rematch, or if another phone made the last change.
 */
export function undo(/** @type {GameSession} */ session) {
  const { game, saved, rematchId } = session;
  askedUndo = session.claimOf({ kind: "undo" });
  const isReopening = rematchId && !sheetOf(game).next;
  if (!askedUndo) return;
  if (!isReopening && saved.remoteVersion === undefined) {
    session.press({ kind: "undo" });
    return;
  }
  const row = askedUndo.kind === "undo_roll" && lastRoll(game)?.row;
  const what = row && !game.rolling ? throwText(game, row) : undoText(game, askedUndo);
  show(find("h2", undoing), compose(words.undo_which, { what }));
  show(find("p", undoing), isReopening ? words.reopen_why : words.undo_elsewhere);
  undoing.showModal();
}

/** Closes the dialog if Undo would now take back something else. */
export function checkUndo(/** @type {GameSession} */ session) {
  const claim = session.claimOf({ kind: "undo" });
  if (undoing.open && JSON.stringify(claim) !== JSON.stringify(askedUndo)) undoing.close();
}

export function listenForUndo(/** @type {() => GameSession} */ currentSession) {
  onClick("#undoing [value=yes]", () => {
    undoing.close();
    currentSession().press({ kind: "undo" }, askedUndo);
  });
}
