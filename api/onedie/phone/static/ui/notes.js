// Draws the notes that say what became of this phone's taps, and handles their buttons.

import { format } from "../game/wording.js";
import { gameWaitedFor } from "../sync/rematches.js";
import { base, cloneTemplate, drawEach, find, onClick, rules, show, words } from "./dom.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

export function drawNotes(/** @type {GameSession} */ session) {
  const { notes, store, saved } = session;
  find("#notes").hidden = !notes.length;
  const items = notes.map((note) => ({
    id: note.id,
    ...describe(note, session.game),
    isOffered: Boolean(session.takenAsNew(note)),
  }));
  drawEach(find("#notes ul"), items.reverse(), ({ id, text, offer, isOffered }) => {
    const element = cloneTemplate("note");
    find("span", element).textContent = text;
    show(find("button", element), isOffered && offer);
    find("button", element).dataset.note = id;
    return element;
  });

  const other = gameWaitedFor(store, saved)?.game;
  find("#queued").hidden = !other;
  if (!other) return;
  show(find("#queued span"), format(words.added_later, { game: rules[other.variant].name }));
  find("#queued a").setAttribute("href", `${base}/play/${other.id}`);
}

/**
 * Returns a note's text, and the label of the button that logs its taps after all.
 * @type {(note: Note, game: Game) => {text: string, offer: string}}
 */
function describe({ claims, notice }, game) {
  if (notice) return { text: words.notices[notice], offer: "" };
  const [first] = claims;
  if (first.kind === "guess") {
    const isRolled = first.index < game.throws.length;
    const sentence = isRolled ? words[`late_${first.guess}`] : words.late_guess;
    return { text: format(sentence, { number: first.index + 1 }), offer: words.use_my_guess };
  }
  const rolls = claims.flatMap((claim) => (claim.kind === "roll" ? [claim] : []));
  if (!rolls.length) return { text: words.same_undo, offer: words.undo_another };
  const blanks = { count: rolls.length, value: rolls[0].value, number: rolls[0].index + 1 };
  if (rolls.length > 1) return { text: format(words.same_throws, blanks), offer: words.were_new };
  return {
    text: format(rolls[0].value ? words.same_throw : words.same_roll, blanks),
    offer: words.was_new,
  };
}

export function listenForNotes(/** @type {() => GameSession} */ currentSession) {
  onClick("#notes button", ({ dataset }) => {
    const session = currentSession();
    const note = session.notes.find(({ id }) => id === dataset.note);
    const queueWithNewTaps = note && session.takenAsNew(note);
    session.update(queueWithNewTaps ?? { ...session.queue, notes: [] });
  });
}
