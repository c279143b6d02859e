// The dialog for correcting a roll. It stays on the game page, so it also works offline.

import { mayEdit, throwsKey } from "../game/claims.js";
import { sheetOf } from "../game/rules.js";
import { explain, format } from "../game/wording.js";
import { isFinalInGroup } from "../sync/closing.js";
import { base, find, findAll, isolated, rules, setFace, show, words } from "./dom.js";
import { network, toast } from "./site.js";

const correctionDialog = /** @type {HTMLDialogElement} */ (find("#correction"));
const correctionForm = /** @type {HTMLFormElement} */ (find("form", correctionDialog));

/**
 * `index` is the roll that the dialog corrects, and `column` is the throws up to it, as text.
 * `checkCorrection` closes the dialog if that text changes.
 */
let shown = { index: 0, column: "" };

/** @type {(game: Game, index: number) => string} */
const columnUpTo = (game, index) => `${game.id} ${throwsKey(game.throws.slice(0, index + 1))}`;

/** @type {(session: import("../sync/session.js").GameSession, index: number) => void} */
export function openCorrection(session, index) {
  const { game } = session;
  const sheet = sheetOf(game);
  const row = sheet.rolls[index];
  shown = { index, column: columnUpTo(game, index) };
  show(find("h2", correctionDialog), format(words.roll_number, { number: index + 1 }));
  setFace(find(".logged .die", correctionDialog), row.value);
  show(
    find(".logged strong", correctionDialog),
    row.seat !== null && [isolated(game.players[row.seat])],
  );
  show(find(".logged .why", correctionDialog), explain(rules, game.variant, sheet, row));
  for (const face of findAll("[name=value]", correctionDialog)) {
    face.setAttribute("aria-current", String(Number(face.value) === row.value));
  }
  const [flip] = findAll("[name=guess]", correctionDialog);
  flip.value = row.guess === "higher" ? "lower" : "higher";
  show(flip, row.guess && words[`guess_was_${flip.value}`]);
  find(".reshaping", correctionDialog).hidden = session.role !== "host";
  document.body.classList.add("correcting");
  correctionDialog.showModal();
  find("h2", correctionDialog).focus();
}

/**
 * Returns the message that says why this phone cannot correct the roll at `index`.
 * @type {(session: import("../sync/session.js").GameSession, index: number) => string}
 */
export function whyNotEditable({ game, saved }, index) {
  if (isFinalInGroup(saved, game)) return words.closed_and_final;
  if (game.dice === "server") return words.refusals.rolls_are_final;
  if (game.ended) return words.stopped_is_fixed;
  const isFinished = !sheetOf(game).next;
  if (isFinished && saved.role !== "host") return words.refusals.final_for_seats;
  const isComputers = game.throws[index]?.source === "computer";
  return isComputers ? words.computers_is_fixed : words.refusals.forbidden;
}

/**
 * Closes the dialog and says why, if its roll can no longer be corrected, or if that roll or an
 * earlier one has changed since it opened.
 */
export function checkCorrection(/** @type {import("../sync/session.js").GameSession} */ session) {
  if (!correctionDialog.open) return;
  const { game, role } = session;
  const { index, column } = shown;
  if (columnUpTo(game, index) !== column) toast(words.refusals.edited_since);
  else if (session.isFinal || !mayEdit(game, role, sheetOf(game).rolls[index])) {
    toast(whyNotEditable(session, index));
  } else return;
  correctionDialog.close();
}

/**
 * Returns why this phone cannot open the server's preview of an edit, or null if it can.
 * @type {(session: import("../sync/session.js").GameSession) => string | null}
 */
function whyNoPreview({ game, role, outcome, store, saved }) {
  if (game.rolling) return words.server_first;
  if (outcome.blocked.length) return words.earlier_tap_first;
  if (role !== "host") return words.refusals.correction_moves_turns;
  return network.isDown || store.isWaiting(saved) ? words.needs_connection : null;
}

/** @param {() => import("../sync/session.js").GameSession} currentSession */
export function listenForCorrections(currentSession) {
  correctionDialog.addEventListener("close", () => document.body.classList.remove("correcting"));
  correctionDialog.addEventListener("click", (event) => {
    const control = /** @type {HTMLButtonElement | null} */ (
      /** @type {Element} */ (event.target).closest("a, button")
    );
    if (!control) return;
    event.preventDefault();
    const session = currentSession();
    const { index } = shown;
    const { name, value } = control;
    const change =
      name === "value" ? { value: Number(value) } : { guess: /** @type {Guess} */ (value) };
    const isUnchanged = name === "value" && change.value === session.game.throws[index].value;
    if (value === "cancel" || isUnchanged) return correctionDialog.close();
    /** @type {Press} */
    const press = { kind: "correct", index, ...change };
    if (name && session.claimOf(press)) {
      correctionDialog.close();
      session.press(press);
      return;
    }

    // This edit cannot be made on the phone alone, as when it moves later rolls to other turns. It
    // needs the server's preview page.
    const why = whyNoPreview(session);
    if (why) {
      correctionDialog.close();
      return toast(why);
    }
    // Keep the dialog open until that page comes, or a second tap would land on the keypad.
    control.classList.add("loading");
    const query = new URLSearchParams({
      version: String(session.game.version),
      ...(name && { [name]: value }),
    });
    location.href = `${base}/play/${session.game.id}/rolls/${index}/${control.dataset.edit ?? "change"}?${query}`;
  });
  // Back may bring this page back just as it was left.
  addEventListener("pagehide", () => correctionDialog.close());
  correctionForm.addEventListener("submit", (event) => event.preventDefault());
}
