// The dialog that asks the player what to do with taps, or a whole game, that could not be stored.

import { wasSwappedAway } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { format } from "../game/wording.js";
import { questionAt } from "../sync/question.js";
import { playOf } from "../sync/series.js";
import {
  cloneTemplate,
  compose,
  dialogOf,
  drawEach,
  find,
  findAll,
  isolated,
  listed,
  onClick,
  rules,
  setArrow,
  setFace,
  show,
  words,
} from "./dom.js";
import { ask } from "./questions.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */
/** @typedef {import("../sync/question.js").Question} Question */
/**
 * One throw or tap as the dialog shows it.
 * @typedef {{value?: number | null, guess?: Guess | null, label?: string, seat?: number | null}} Picture
 */

// A choice shows at most this many of the rolls that it leads to.
const MAX_ROLLS_SHOWN = 7;

const conflictDialog = dialogOf("conflict");

/** Opens, updates or closes the dialog, for the first question at the session's table. */
export function drawQuestion(/** @type {GameSession} */ onScreen) {
  const question = questionAt(onScreen);
  if (!question) {
    if (conflictDialog.open) conflictDialog.close();
    return;
  }
  const { session, choices } = question;
  const { origin } = session.queue;
  const isTooLate = question.cause === "too_late";
  const title = origin ? words.not_stored : words.not_logged;
  show(find("#conflict-title"), isTooLate ? words.too_late_for_group : title);
  const game = rules[session.game.variant].name;
  const about = session === onScreen ? [] : [`${format(words.about_other_game, { game })} `];
  show(find("#why"), [...about, ...reasonFor(question)]);
  find(".versions", conflictDialog).hidden = Boolean(origin);
  const from = origin ? 0 : drawVersions(session, !isTooLate);
  for (const button of findAll("button", conflictDialog)) {
    const choice = choices[button.value];
    button.hidden = !choice;
    show(find("small", button), choice && smallPrint(button.value, choice, from, isTooLate));
  }
  if (conflictDialog.open) return;
  conflictDialog.showModal();
  find("h2", conflictDialog).focus();
}

/** @type {(question: Question) => (string | Node)[]} */
function reasonFor({ session: { queue, saved, outcome }, inTheWay, cause }) {
  if (cause === "too_late") {
    const reason = queue.origin ? words.closed_before_game : words.closed_before_taps;
    return queue.refusal ? [reason, " ", words.retry_when_open] : [reason];
  }
  if (queue.refusal) return [queue.refusal.why];
  if (inTheWay) {
    const { variant, players, throws } = inTheWay.game;
    const names = listed(players.map(isolated));
    return compose(words.in_the_way, {
      game: rules[variant].name,
      names,
      count: `${throws.length}`,
    });
  }
  if (outcome.blocked[0].kind === "end") return [words.stop_came_late];
  if (wasSwappedAway(saved.game)) return [words.swapped_before_taps];
  return [saved.game.ended ? words.stopped_before_taps : words.differs];
}

/**
 * Draws this phone's taps. If `compares` is true, it draws the end of the sheet beside them, and
 * marks the tap that does not fit. Returns the index of the throw at which that end begins.
 * @type {(session: GameSession, compares: boolean) => number}
 */
function drawVersions({ queue, outcome, saved: { game } }, compares) {
  const { taps, refusal } = queue;
  const from = Math.max(0, Math.min(game.throws.length - 1, ...taps.map((tap) => tap.index)));
  const unfit = refusal ? taps[0] : outcome.blocked[0];
  const marked = compares ? unfit : undefined;
  const { rolls } = sheetOf(game);
  /** @type {(picture: Picture, isMarked: boolean) => Parameters<typeof drawThrow>[0]} */
  const item = ({ value, guess, label, seat = null }, isMarked) => {
    return { value, guess, label, seat, name: game.players[seat ?? -1], isMarked };
  };
  const theirs = rolls.slice(from).map((row) => item(row, row.index === marked?.index));
  const mine = taps
    .filter((tap) => tap === marked || !tap.kind.endsWith("guess"))
    .map((tap) => item(pictureOf(tap, rolls), tap === marked));
  show(find("#from"), format(words.from_roll, { number: from + 1 }));
  find(".versions section", conflictDialog).hidden = !compares || !theirs.length;
  drawEach(find("#theirs"), theirs, drawThrow);
  drawEach(find("#mine"), mine, drawThrow);
  return from;
}

/** @type {(tap: Tap, rolls: Row[]) => Picture} */
function pictureOf(tap, rolls) {
  switch (tap.kind) {
    case "roll":
      return { ...tap, label: tap.value ? "" : words.roll_for_me };
    case "guess":
      return { label: words[tap.guess] };
    case "correct": {
      const label = format(words.roll_number, { number: tap.index + 1 });
      return { value: tap.value, seat: rolls[tap.index]?.seat, label };
    }
    case "insert":
      return { ...tap.throws[0], label: words.skipped_roll };
    case "end":
      return { label: words.stop_game };
    default:
      return { label: words.undo };
  }
}

/** @param {Picture & {name?: string, isMarked: boolean}} item */
function drawThrow({ value, guess, label, seat, name, isMarked }) {
  const element = cloneTemplate("throw");
  element.className = `seat${seat}`;
  element.classList.toggle("marked", isMarked);
  setArrow(find(".arrow", element), guess ?? null);
  show(find(".chip", element), label ?? null);
  show(find("bdi", element), name ?? null);
  if (value) setFace(find(".die", element), value);
  else find(".die", element).remove();
  return element;
}

/**
 * Returns the text under a choice's button, which says what that choice leads to.
 * @type {(name: string, choice: Choice, from: number, isTooLate: boolean) => string}
 */
function smallPrint(name, choice, from, isTooLate) {
  if (name === "separate") return isTooLate ? words.outside_group : words.without_wins;
  // Taps that came too late are not shown beside the sheet, so say nothing of the sheet either.
  return outcomeText(isTooLate ? { discards: choice.discards } : choice, from);
}

/**
 * Returns the text that says how many rolls a choice discards, and what the sheet will then hold
 * from the throw at index `from` on.
 * @type {(choice: Choice, from: number) => string}
 */
function outcomeText({ game, queue, discards }, from) {
  const said = discards ? [discardsText(discards)] : [];
  if (game?.throws.length) {
    /** @type {(number | string)[]} */
    const faces = game.throws.slice(from).map(({ value }) => value);
    if (faces.length > MAX_ROLLS_SHOWN) faces.splice(3, faces.length - 6, "…");
    const sentence = faces.length ? words.sheet_then : words.sheet_then_empty;
    said.push(format(sentence, { number: from + 1, faces: faces.join("\u00a0") }));
  }
  if (queue?.question) said.push(words.asks_again);
  return said.join("\n");
}

const discardsText = (/** @type {number} */ count) =>
  count === 1 ? words.discards_one : format(words.discards, { count });

/**
 * Handles the dialog's buttons. `goTo` opens a game, or the start page if it is given null.
 * `changeSetup` opens the set-up form for the game on screen, with the server's reason.
 * @type {(currentSession: () => GameSession, goTo: (id: string | null) => void,
 *   changeSetup: (why: string) => void) => void}
 */
export function listenForChoices(currentSession, goTo, changeSetup) {
  /** Returns the question as it is now, since another tab or the server may have changed it. */
  const currentQuestion = () => {
    currentSession().refresh();
    return questionAt(currentSession());
  };

  /** @type {(name: string) => Promise<void>} */
  async function choose(name) {
    const asked = currentQuestion();
    const discards = asked?.choices[name]?.discards;
    const confirm = discards === 1 ? words.discard_one : format(words.discard, { count: discards });
    if (discards && !(await ask(words.discard_for_good, confirm))) return;
    const question = currentQuestion();
    const choice = question?.choices[name];
    const isSameGame = question?.session.game.id === asked?.session.game.id;
    if (!question || !choice || !isSameGame || choice.discards !== discards) {
      return currentSession().store.changed();
    }
    const { game, queue } = question.session;
    const isOnScreen = question.session === currentSession();
    if (name === "download") return download(question.ownGame ?? game);
    if (name === "setup") {
      if (!isOnScreen) goTo(game.id);
      changeSetup(queue.refusal?.why ?? "");
      return conflictDialog.close();
    }
    const id = question.answer(name);
    if (isOnScreen && id !== currentSession().game.id) goTo(id);
  }

  onClick("#conflict button", ({ value }) => void choose(value));
}

/** Downloads a game as a JSON file, which "Paste or upload rolls" can read back. */
export function download(/** @type {Game} */ game) {
  const file = new Blob([JSON.stringify(playOf(game, game.throws))], { type: "application/json" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = `onedie-${game.variant}.json`;
  link.click();
}
