// The questions that the set-up form asks about names before it starts a game.

import { unclearNames } from "../game/setup.js";
import { talliesOf } from "../sync/series.js";
import { compose, dialogOf, find, isolated, show, words } from "./dom.js";

/** @typedef {string | (string | Node)[]} Sentence */

/**
 * Asks a yes-or-no question in a dialog. Returns the answer, or null if the dialog was dismissed.
 * @type {(question: Sentence, yes: Sentence, no: Sentence) => Promise<boolean | null>}
 */
export function ask(question, yes, no) {
  const dialog = dialogOf("question");
  show(find("h2", dialog), question);
  show(find("[value=yes] span", dialog), yes);
  show(find("[value=no] span", dialog), no);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? dialog.returnValue === "yes" : null);
  });
}

/**
 * Asks about each row of the form where a previous player's name has been replaced by a new name.
 * The question is whether that is the same person with a corrected name, or a new player. Returns
 * the corrections, or null if a question was dismissed.
 * @type {(typed: Form, store: import("../sync/store.js").Store, last: Saved)
 *   => Promise<Correction[] | null>}
 */
export async function askAboutNewNames(typed, store, last) {
  const corrected = [];
  for (const each of unclearNames(typed, words, last.game, talliesOf(store, last))) {
    const say = (/** @type {string} */ key) =>
      compose(words[key], { old: isolated(last.game.players[each.seat]) });
    const isSame = await ask(say("who_is_meant"), say("meant_same"), say("meant_other"));
    if (isSame === null) return null;
    if (isSame) corrected.push(each);
  }
  return corrected;
}
