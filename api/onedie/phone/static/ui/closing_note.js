// Draws the line that says that the game's group is closed, and what that means for this game.

import { format } from "../game/wording.js";
import { isFinalInGroup, isGroupClosed, timeLeftToPlay } from "../sync/closing.js";
import { find, page, show, words } from "./dom.js";

let redrawTimer = 0;

/** @type {(session: import("../sync/session.js").GameSession, sheet: Sheet) => void} */
export function drawClosing({ game, saved, role, store }, sheet) {
  clearTimeout(redrawTimer);
  const isFinal = isFinalInGroup(saved, game);
  const left = timeLeftToPlay(saved);
  find("#turn").hidden = isFinal;
  let said = null;
  if (isFinal) {
    said = words.closed_and_final;
  } else if (left < Infinity) {
    const time = new Date(Date.now() + left).toLocaleTimeString(page.language, {
      timeStyle: "short",
    });
    said = format(words.closed_play_until, { time });
    redrawTimer = setTimeout(() => store.changed(), left);
  } else if (isGroupClosed(saved) && role !== null && !sheet.next) {
    said = words.refusals.group_closed;
  }
  show(find("#closed"), said);
}
