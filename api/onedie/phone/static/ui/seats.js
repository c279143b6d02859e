// What the phone says and asks about whose turns it logs, and about undoing another phone's work.

import { sheetOf } from "../game/rules.js";
import { stillSits } from "../sync/seats.js";
import { compose, dialogOf, find, findAll, isolated, listed, onClick, show, words } from "./dom.js";
import { undoText } from "./keypad.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

const undoing = dialogOf("undoing");
/** The undo that the dialog asks about. @type {Claim | null} */
let askedUndo = null;

export function drawSeats(/** @type {GameSession} */ session) {
  const { game, keypad, displaced, seats, saved } = session;
  const nameOf = (/** @type {number} */ seat) => isolated(game.players[seat]);

  const asked = keypad.asked ?? [];
  const throws = asked.map(({ seat, value }) =>
    compose(words.throw_of, { name: nameOf(seat), value: String(value) }),
  );
  const names = () => listed(asked.map(({ seat }) => nameOf(seat)));
  find("#paused").hidden = !asked.length;
  show(find("#paused p"), compose(words.came_elsewhere, { throws: listed(throws) }));
  for (const button of findAll("#paused button")) {
    show(button, compose(words[`${button.value}_seat`], { names: names() }));
  }

  const seat = displaced?.seat ?? keypad.seat ?? 0;
  const sentence = displaced
    ? words.seat_taken
    : { left: words.waits_for, opens: words.opens_elsewhere }[/** @type {"left"} */ (keypad.state)];
  find("#elsewhere").hidden = !sentence;
  show(
    find("#elsewhere span"),
    sentence && compose(sentence, { name: nameOf(seat), old: isolated(displaced?.name ?? "") }),
  );
  const [takeBack] = findAll("#elsewhere button");
  takeBack.value = String(seat);
  show(
    takeBack,
    sentence && keypad.state !== "opens" && compose(words.log_here, { name: nameOf(seat) }),
  );

  const isNews = saved.role === "host" && sheetOf(game).next && !game.rematch_id;
  const changed = seats.left.find(
    (sitter) =>
      isNews &&
      game.players[sitter.seat] &&
      !game.computer_seats.includes(sitter.seat) &&
      !stillSits(game, sitter),
  );
  find("#newcomer").hidden = !changed;
  findAll("#newcomer button")[0].value = String(changed?.seat);
  if (changed)
    show(find("#newcomer span"), compose(words.new_in_seat, { name: nameOf(changed.seat) }));

  const undo = session.claimOf({ kind: "undo" });
  if (undoing.open && JSON.stringify(undo) !== JSON.stringify(askedUndo)) undoing.close();
}

/** Draws the eye to the reason why the keypad is not live. */
export function pointAtReason() {
  for (const notice of findAll("#paused, #elsewhere")) {
    notice.animate([{ outline: "4px solid var(--accent)" }, { outline: "4px solid #0000" }], 700);
  }
}

/** Undoes, but asks first if that reopens a game, or if the last change was another phone's. */
export function undo(/** @type {GameSession} */ session) {
  const { game, saved, rematchId } = session;
  askedUndo = session.claimOf({ kind: "undo" });
  const isReopening = rematchId && !sheetOf(game).next;
  if (!askedUndo) return;
  if (!isReopening && saved.foreign === undefined) return void session.press({ kind: "undo" });
  const { seat } = sheetOf(game).rolls[askedUndo.index] ?? {};
  const isThrow = askedUndo.kind === "undo_roll" && askedUndo.value && typeof seat === "number";
  const value = String(/** @type {Json} */ (askedUndo).value);
  const what = isThrow
    ? compose(words.throw_of, { name: isolated(game.players[seat]), value })
    : undoText(game, askedUndo);
  show(find("h2", undoing), compose(words.undo_which, { what }));
  show(find("p", undoing), isReopening ? words.reopen_why : words.undo_elsewhere);
  undoing.showModal();
}

export function listenForSeats(/** @type {() => GameSession} */ currentSession) {
  onClick("#paused button", ({ value }) => currentSession().answer(value === "leave"));
  onClick("#elsewhere button, #newcomer button", ({ value }) =>
    currentSession().take(Number(value)),
  );
  onClick("#undoing [value=yes]", () => {
    undoing.close();
    currentSession().press({ kind: "undo" }, askedUndo);
  });
}
