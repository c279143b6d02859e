// Asks the player a question in a dialog, such as who is meant by a changed name.

import { unclearNames } from "../game/setup.js";
import { talliesOf } from "../sync/series.js";
import { compose, dialogOf, find, isolated, show, words } from "./dom.js";
import { withSettling } from "./settling.js";

/** @typedef {string | (string | Node)[]} Sentence */

/**
 * Asks a question in a dialog, which always has a Cancel button too. Returns true for the answer
 * `yes`, false for `no`, and null if the player cancelled.
 * @type {(question: Sentence, yes: Sentence, no?: Sentence) => Promise<boolean | null>}
 */
export function ask(question, yes, no) {
  const dialog = dialogOf("question");
  withSettling(() => {
    show(find("h2", dialog), question);
    show(find("[value=yes] span", dialog), yes);
    show(find("[value=no] span", dialog), no ?? null);
    find("[value=no]", dialog).hidden = !no;
    dialog.returnValue = "";
    dialog.showModal();
  });
  // Focus on the question and not on an answer, which one more press of Enter would choose.
  find("h2", dialog).focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const answer = dialog.returnValue;
      resolve(answer === "yes" || answer === "no" ? answer === "yes" : null);
    };
  });
}

/**
 * Asks about each new name in the form that may stand for a player who is now missing from it. The
 * question is whether that is the same person with a corrected name, or a new player. Returns the
 * corrections, or null if the player cancelled.
 * @type {(typed: Form, store: import("../sync/store.js").Store, table: Table)
 *   => Promise<Correction[] | null>}
 */
export async function askAboutNewNames(typed, store, { last, named }) {
  const corrected = [];
  for (const each of unclearNames(typed, words, named.game, talliesOf(store, last))) {
    const old = named.game.players[each.seat];
    const say = (/** @type {string} */ key) =>
      compose(words[key], { old: isolated(old), new: isolated(each.name) });
    const isSame = await ask(say("who_is_meant"), say("meant_same"), say("meant_other"));
    if (isSame === null) return null;
    if (isSame) corrected.push({ ...each, was: old });
  }
  return corrected;
}
