// Tells the player when the phone's unsent taps disagree with what another phone has entered. It
// draws a note for a duplicate, and a dialog for a conflict.

import { format } from "../game/wording.js";
import { playOf } from "../sync/series.js";
import {
  cloneTemplate,
  compose,
  drawEach,
  find,
  findAll,
  isolated,
  listed,
  rules,
  setArrow,
  setFace,
  show,
  words,
} from "./dom.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

const dialog = /** @type {HTMLDialogElement} */ (find("#conflict"));

/**
 * Draws the notes about taps that were taken for duplicates, and any notice for the game.
 * @type {(session: GameSession) => void}
 */
export function drawNotes(session) {
  const { notes } = session.queue;
  const notice = session.store.read(`notice.${session.game.id}`);
  find("#notes").hidden = !notes.length && !notice;
  const items = notes.map((note) => ({
    id: note.id,
    ...describe(note),
    isOffered: Boolean(session.takenAsNew(note)),
  }));
  if (notice) items.push({ id: "", text: words.notices[notice], offer: "", isOffered: false });
  drawEach(find("#notes ul"), items.reverse(), ({ id, text, offer, isOffered }) => {
    const element = cloneTemplate("note");
    find("span", element).textContent = text;
    show(find("button", element), isOffered && offer);
    find("button", element).dataset.note = id;
    return element;
  });
}

function describe(/** @type {Note} */ { claims }) {
  const rolls = claims.flatMap((claim) => (claim.kind === "roll" ? [claim] : []));
  if (!rolls.length) return { text: words.same_undo, offer: words.undo_another };
  const blanks = { count: rolls.length, value: rolls[0].value, number: rolls[0].index + 1 };
  if (rolls.length > 1) return { text: format(words.same_throws, blanks), offer: words.were_new };
  return {
    text: format(rolls[0].value ? words.same_throw : words.same_roll, blanks),
    offer: words.was_new,
  };
}

/**
 * Returns the explanation of why the waiting taps were not logged.
 * @type {(session: GameSession) => (string | Node)[]}
 */
export function whyRefused({ queue: { refusal }, store }) {
  const why = refusal ? refusal.why || words.refusals[refusal.code] : words.differs;
  const other = store.saved(refusal?.other ?? "")?.game;
  if (!other) return [why];
  const blanks = { game: rules[other.variant].name, names: listed(other.players.map(isolated)) };
  return [`${why} `, ...compose(words.other_table, blanks)];
}

/**
 * Opens, updates or closes the dialog in which the player resolves a conflict.
 * @type {(session: GameSession) => void}
 */
export function drawQuestion(session) {
  if (!session.isAsking) {
    if (dialog.open) dialog.close();
    return;
  }
  const { queue, saved, outcome, choices } = session;
  const { refusal, origin, taps } = queue;
  show(find("#conflict-title"), origin ? words.not_stored : words.not_logged);
  show(find("#why"), whyRefused(session));

  const first = Math.min(saved.game.throws.length - 1, ...taps.map((tap) => tap.index));
  const marked = refusal ? taps[0] : outcome.blocked[0];
  const theirs = saved.game.throws.map((thrown, index) => ({
    ...thrown,
    isMarked: index === marked?.index,
  }));
  const mine = taps.filter((tap) => !tap.kind.endsWith("guess"));
  find(".versions", dialog).hidden = Boolean(origin);
  show(find("#from"), format(words.from_roll, { number: Math.max(first, 0) + 1 }));
  drawEach(find("#theirs"), theirs.slice(Math.max(first, 0)), drawThrow);
  drawEach(
    find("#mine"),
    mine.map((tap) => ({ ...pictureOf(tap), isMarked: tap === marked })),
    drawThrow,
  );

  const more = {
    setup: refusal && origin && !refusal.other,
    join: refusal?.other,
    separate: refusal && (origin?.kind !== "new" || origin.group),
    download: refusal,
    discard: refusal && origin,
  };
  for (const button of findAll("button", dialog)) {
    button.hidden = !(button.value in choices || /** @type {Json} */ (more)[button.value]);
  }
  if (dialog.open) return;
  dialog.showModal();
  find("h2", dialog).focus();
  // Disable the buttons briefly, so that a tap that was meant for the keypad does not choose.
  const lock = (/** @type {boolean} */ isLocked) => {
    for (const button of findAll("button", dialog)) button.disabled = isLocked;
  };
  lock(true);
  setTimeout(lock, 600, false);
}

/**
 * Returns the face, the guess and the label with which to draw a tap.
 * @type {(tap: Tap) => {value?: number | null, guess?: Guess | null, label?: string}}
 */
function pictureOf(tap) {
  if (tap.kind === "roll") return { ...tap, label: tap.value ? "" : words.roll_for_me };
  if (tap.kind === "correct")
    return { value: tap.value, label: format(words.roll_number, { number: tap.index + 1 }) };
  return tap.kind === "insert"
    ? { ...tap.throws[0], label: words.skipped_roll }
    : { label: words.undo };
}

/** @param {ReturnType<typeof pictureOf> & {isMarked: boolean}} item */
function drawThrow({ value, guess, label, isMarked }) {
  const element = cloneTemplate("throw");
  element.classList.toggle("marked", isMarked);
  setArrow(find(".arrow", element), guess ?? null);
  show(find(".chip", element), label ?? null);
  if (value) setFace(find(".die", element), value);
  else find(".die", element).remove();
  return element;
}

/** Downloads the game on screen as a JSON file, which "Paste or upload rolls" can read back. */
export function download(/** @type {Game} */ game) {
  const file = new Blob([JSON.stringify(playOf(game, game.throws))], { type: "application/json" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = `onedie-${game.variant}.json`;
  link.click();
}
