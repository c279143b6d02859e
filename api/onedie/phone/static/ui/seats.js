// Draws the line that says which phone logs the turn, and the buttons that take over a seat.

import { sheetOf } from "../game/rules.js";
import { format } from "../game/wording.js";
import { logs, seatDue } from "../sync/seats.js";
import { compose, find, isolated, onClick, show, words } from "./dom.js";
import { whileBusy } from "./settling.js";
import { network, toast } from "./site.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */
/** @typedef {string | (string | Node)[] | null} Sentence */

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
 * rolls. It is false once the game is over, or final.
 */
export const lacksSeat = (/** @type {GameSession} */ { game, role, saved, isFinal }) =>
  !isFinal &&
  typeof role === "number" &&
  !game.computer_seats.includes(role) &&
  !logs(saved, role) &&
  sheetOf(game).next !== null;

/** Returns whether the phone is offline, or the game is not on the server yet. */
const cannotTakeSeat = (/** @type {GameSession} */ { queue }) =>
  network.isDown || Boolean(queue.origin);

export function drawSeats(/** @type {GameSession} */ session) {
  const { game, role, awaitedSeat, rejection, repeatedRoll } = session;
  const said = role === null ? [] : [...rejectionTexts(session), whoseTurnText(session)];
  const parts = said.flatMap((sentence) => (sentence ? [sentence, " "].flat() : []));
  find("#logging").hidden = !parts.length;
  find("#logging").classList.toggle("missed", Boolean(rejection && !rejection.isDoubleTap));
  find("#logging").classList.toggle("offline", network.isDown);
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

/**
 * Returns the sentences that say that the last press was not logged, and why.
 * @type {(session: GameSession) => Sentence[]}
 */
function rejectionTexts(session) {
  if (!session.rejection) return [];
  const { press, isDoubleTap } = session.rejection;
  if (isDoubleTap && !sheetOf(session.game).next) return [];
  let said = words.guess_not_logged;
  if (press.kind === "roll") {
    const sentence = isDoubleTap ? words.logged_once : words.face_not_logged;
    said = press.value ? format(sentence, press) : words.not_rolled;
  }
  return [said, whyNotLogged(session, press)];
}

/**
 * Returns the reason why a press was not logged, as things stand now. Returns null if `turnText`
 * gives the reason.
 * @type {(session: GameSession, press: Press) => Sentence}
 */
function whyNotLogged(session, press) {
  const { game, role, outcome, awaitedSeat } = session;
  const { next } = sheetOf(game);
  if (!next) return words.refusals.game_finished;
  // The line about the closed group gives the reason.
  if (session.isFinal) return null;
  if (session.claimOf(press)) return words.came_early;
  if (outcome.blocked.length) return words.earlier_tap_first;
  if (game.rolling || game.computer_seats.includes(next.seat ?? -1)) return words.server_first;
  const isOwnTurn = next.seat === null || next.seat === role;
  if (lacksSeat(session) && !isOwnTurn) return words.refusals.not_your_turn;
  if (lacksSeat(session) && press.kind === "roll") return words.take_seat_first;
  if (awaitedSeat !== null && (press.kind === "roll" || !isOwnTurn)) return null;
  if (press.kind === "roll") {
    if (next.needs_guess) return words.guess_first;
    return game.dice === "server" ? words.server_die_only : null;
  }
  return next.kind === "opening" ? words.opening_has_no_guess : words.refusals.guess_stands;
}

/**
 * Returns a message about the turn, such as the roll that another phone has just entered, or which
 * player the game is waiting for. Returns null if there is nothing to say.
 * @type {(session: GameSession) => Sentence}
 */
function whoseTurnText(session) {
  const { game, saved, queue, role, awaitedSeat, remoteRoll } = session;
  if (session.isFinal) return null;
  const seat = seatDue(game);
  if (remoteRoll && seat !== null && logs(saved, seat)) {
    return remoteRoll.seat === null
      ? format(words.opening_is_logged, { ...remoteRoll })
      : compose(words.is_logged, { roll: throwText(game, remoteRoll) });
  }
  if (role !== "host" && network.isDown && (lacksSeat(session) || awaitedSeat !== null)) {
    return words.give_rolls_to_host;
  }
  if (lacksSeat(session)) return game.phones?.[Number(role)] ? words.logged_elsewhere : null;
  // An offline host is told where to begin until the first roll is in, also after "Log everyone".
  const isFirstOffline = network.isDown && !queue.taps.some(({ kind }) => kind === "roll");
  if (seat === null || logs(saved, seat) || (awaitedSeat === null && !isFirstOffline)) return null;
  const blanks = { name: isolated(game.players[seat]), number: `${game.throws.length + 1}` };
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
  onClick("#take, #logging button", (button) => {
    const session = currentSession();
    const { role, awaitedSeat } = session;
    if (role === "host" && network.isDown) return session.logEveryone();
    const seat = role === "host" ? awaitedSeat : role;
    whileBusy(button, async () => {
      const answer = !cannotTakeSeat(session) && seat !== null && (await session.take(seat));
      if (!answer?.game) toast(answer?.refusal?.why ?? words.needs_connection);
    });
  });
}
