// Draws the line that says which phone logs the turn, and the buttons that take over a seat.

import { sheetOf } from "../game/rules.js";
import { format } from "../game/wording.js";
import { logs } from "../sync/seats.js";
import { compose, find, isolated, onClick, show, words } from "./dom.js";
import { network, toast } from "./site.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

/**
 * Returns the text for a throw, such as "Bo's 6".
 * @type {(game: Game, row: Row) => (string | Node)[]}
 */
export function throwText({ players }, { seat, value }) {
  const name = isolated(players[seat ?? 0]);
  return compose(seat === null ? words.opening_of : words.throw_of, { name, value: `${value}` });
}

/**
 * Returns whether this phone has the key of a person's seat, but is not the phone that enters its
 * rolls. It is false once the game is over.
 */
export const lacksSeat = (/** @type {GameSession} */ { game, role, saved }) =>
  typeof role === "number" &&
  !game.computer_seats.includes(role) &&
  !logs(saved, role) &&
  sheetOf(game).next !== null;

/** Returns whether the phone is offline, or the game is not on the server yet. */
const cannotTakeSeat = (/** @type {GameSession} */ { queue }) =>
  network.isDown || Boolean(queue.origin);

export function drawSeats(/** @type {GameSession} */ session) {
  const { game, role, awaitedSeat, rejectedPress, repeatedRoll } = session;
  const said =
    role === null ? [] : [rejectedPress && rejectedText(rejectedPress), turnText(session)];
  const parts = said.flatMap((sentence) => (sentence ? [sentence, " "].flat() : []));
  find("#logging").hidden = !parts.length;
  find("#logging").classList.toggle("missed", Boolean(rejectedPress));
  show(find("#logging span"), parts);

  const name = role === "host" && awaitedSeat !== null && isolated(game.players[awaitedSeat]);
  const offer = name && (network.isDown ? words.log_everyone : compose(words.log_here, { name }));
  show(find("#logging button"), offer);
  find("#take").hidden = !lacksSeat(session);
  find("#take").setAttribute("aria-disabled", String(cannotTakeSeat(session)));

  const row = repeatedRoll && sheetOf(game).rolls[repeatedRoll.index + 1];
  const throws = row && { roll: throwText(game, row), before: throwText(game, repeatedRoll) };
  show(find("#repeated"), throws && compose(words.logged_after, throws));
}

/** @type {(press: Press) => string} */
function rejectedText(press) {
  if (press.kind !== "roll") return words.guess_not_logged;
  return press.value ? format(words.face_not_logged, press) : words.not_rolled;
}

/**
 * Returns a message about the turn, such as the roll that another phone has just entered, or which
 * player the game is waiting for. Returns null if there is nothing to say.
 * @type {(session: GameSession) => string | (string | Node)[] | null}
 */
function turnText(session) {
  const { game, role, awaitedSeat, remoteRoll } = session;
  if (remoteRoll?.seat === null) return format(words.opening_is_logged, { ...remoteRoll });
  if (remoteRoll) return compose(words.is_logged, { roll: throwText(game, remoteRoll) });
  if (role !== "host" && network.isDown && (lacksSeat(session) || awaitedSeat !== null)) {
    return words.give_rolls_to_host;
  }
  if (lacksSeat(session)) return game.phones?.[Number(role)] ? words.logged_elsewhere : null;
  if (awaitedSeat === null) return null;
  const blanks = { name: isolated(game.players[awaitedSeat]), number: `${game.throws.length + 1}` };
  return compose(network.isDown ? words.start_with : words.waits_for, blanks);
}

/** Flashes the line that says why a tap was not logged, since its text may not have changed. */
export function pointAtReason() {
  find("#logging").animate(
    [{ outline: "4px solid var(--accent)" }, { outline: "4px solid #0000" }],
    700,
  );
}

export function listenForSeats(/** @type {() => GameSession} */ currentSession) {
  onClick("#take, #logging button", async () => {
    const session = currentSession();
    const { role, awaitedSeat } = session;
    if (role === "host" && network.isDown) return session.logEveryone();
    const seat = role === "host" ? awaitedSeat : role;
    const answer = !cannotTakeSeat(session) && seat !== null && (await session.take(seat));
    if (!answer?.game) toast(answer?.refusal?.why ?? words.needs_connection);
  });
}
