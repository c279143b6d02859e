// The script of the game page. `draw` renders it from the confirmed game and the waiting taps.

import { checksumOf, sheetOf, VARIANTS } from "../game/rules.js";
import { gameTopic } from "../sync/live.js";
import { addNotice } from "../sync/rematches.js";
import { RoleCheck } from "../sync/role.js";
import { GameSession } from "../sync/session.js";
import { isLocal } from "../sync/store.js";
import { hasOldTaps } from "../sync/upgrade.js";
import { drawClosing } from "../ui/closing_note.js";
import { download, drawQuestion, listenForChoices } from "../ui/conflict.js";
import {
  checkCorrection,
  listenForCorrections,
  openCorrection,
  whyNotEditable,
} from "../ui/correction.js";
import { base, dialogOf, find, findAll, isFramed, onClick, page, show, words } from "../ui/dom.js";
import { follow } from "../ui/follow.js";
import { readForm } from "../ui/form.js";
import { drawHeader, drawStatus } from "../ui/header.js";
import { listenForHowToPlay } from "../ui/how_to_play.js";
import { drawKeypad, pressOf } from "../ui/keypad.js";
import { drawEnding, listenForNextGame, offerToStop, openSetup } from "../ui/next.js";
import { drawNotes, listenForNotes } from "../ui/notes.js";
import { Odds } from "../ui/odds.js";
import { drawSeats, listenForSeats, pointAtReason } from "../ui/seats.js";
import { withSettling } from "../ui/settling.js";
import { announce, drawScores, drawSheet, drawTurn, keepingScrollPosition } from "../ui/sheet.js";
import { network, outbox, store, toast } from "../ui/site.js";
import { checkUndo, listenForUndo, undo } from "../ui/undo.js";
import { keepAwake } from "../ui/wake.js";

// Keep the keypad up this long after the last roll, so that a late tap does not land on Rematch.
const KEYPAD_LINGERS_MILLISECONDS = 1500;

const odds = new Odds(outbox);
const roleCheck = new RoleCheck(outbox, saveViewer);
/** @type {GameSession} */
let session;
let wasPlaying = false;
let lingersUntil = 0;

/**
 * Returns the id of the game in the address bar. If that is a temporary id, and the server has
 * since created the game, it returns the server's id.
 */
function idInAddress() {
  const lastSegment = location.pathname.replace(/\/$/, "").split("/").pop() ?? "";
  return store.resolve(lastSegment);
}

/** Returns whether this script scores the game as the server did. If not, it is out of date. */
function scoresLikeServer(/** @type {Game} */ game) {
  if (!(game.variant in VARIANTS)) return false;
  const checksum = checksumOf(sheetOf(game));
  return game.check === null || game.check === checksum;
}

/**
 * Stores the game and this phone's role as the server sent them, and returns what was stored. A
 * page inside a frame may only watch, so it stores no role.
 * @type {(viewer: Json) => Saved}
 */
function saveViewer(viewer) {
  const isOwn = new URLSearchParams(location.search).get("own") === String(viewer.game.version);
  return store.saveViewer(isFramed ? { ...viewer, role: null, lacks: null } : viewer, isOwn);
}

async function start() {
  const served = page.viewer && saveViewer(page.viewer).game;
  if (served && !scoresLikeServer(served)) {
    // This script is out of date, so leave the server's page and its plain forms as they are, and
    // just reload when the game changes.
    store.listeners.add(() => {
      if (store.saved(served.id)?.game.stamp !== served.stamp) location.reload();
    });
    return follow(gameTopic(store, () => served.id, onDeleted));
  }
  const saved = store.saved(idInAddress()) ?? (await waitForGame());
  if (!saved) return;
  if (served && saved.keys === saved.game.keys) roleCheck.trust(saved);
  if (page.notice) addNotice(store, saved, page.notice);
  openGame(saved);
  listen();
  store.listeners.add(draw);
  follow(gameTopic(store, () => session.game.id, onDeleted));
}

/**
 * Fetches a game that is not stored on this phone, retrying until the server answers. Returns it,
 * or undefined if it cannot be had. Reloading instead could get the cached page again and again.
 */
async function waitForGame() {
  document.body.classList.add("absent");
  find("#absent").hidden = false;
  document.title = "onedie";
  find("h1 span").textContent = "onedie";
  while (!isLocal(idInAddress())) {
    const answer = await network.ask(`/${idInAddress()}/viewer`);
    if (answer?.refusal) {
      show(find("#absent"), answer.refusal.why);
      return;
    }
    if (answer) {
      document.body.classList.remove("absent");
      find("#absent").hidden = true;
      return saveViewer(answer);
    }
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

function onDeleted() {
  // If taps are waiting, keep the game. The player will be asked what to do with them.
  if (session?.queue.taps.length) return;
  store.forget(idInAddress());
  location.reload();
}

function openGame(/** @type {Saved} */ saved) {
  session = new GameSession(saved, outbox);
  wasPlaying = false;
  lingersUntil = 0;
  draw();
}

function goTo(/** @type {string} */ id) {
  const saved = store.saved(id);
  if (!saved) return location.assign(`${base}/play/${id}`);
  history.pushState(null, "", `${base}/play/${id}`);
  openGame(saved);
  store.changed();
  outbox.nudge();
}

/** If the last roll has just finished the game, keeps the keypad up for a moment longer. */
function lingerIfJustFinished(/** @type {Sheet} */ sheet) {
  if (wasPlaying && !sheet.next && !session.game.ended) {
    lingersUntil = performance.now() + KEYPAD_LINGERS_MILLISECONDS;
    setTimeout(draw, KEYPAD_LINGERS_MILLISECONDS + 20);
  }
  wasPlaying = sheet.next !== null;
}

/**
 * Redraws the whole page from the store. If this script is out of date and the server can supply a
 * newer page, it reloads instead.
 */
function draw() {
  session.refresh();
  const { game, saved, role } = session;
  if (!scoresLikeServer(saved.game) && !network.isDown && !page.isCached) return location.reload();
  roleCheck.check(saved);
  const path = `${base}/play/${game.id}`;
  if (location.pathname !== path || location.search) history.replaceState(null, "", path);
  const sheet = sheetOf(game);
  lingerIfJustFinished(sheet);
  withSettling(() => {
    keepingScrollPosition(() => {
      drawHeader(session, sheet, path);
      drawScores(game, sheet, odds.draw(session, sheet));
      drawTurn(game, sheet);
      drawKeypad(session, sheet, page.showsOdds, odds.forWin);
      drawSeats(session);
      drawEnding(session, sheet, !sheet.next && performance.now() >= lingersUntil);
      drawStatus(session);
      drawNotes(session);
      drawClosing(session, sheet);
      drawSheet(game, sheet, session.isFinal ? null : role);
    });
    checkCorrection(session);
    checkUndo(session);
    if (!dialogOf("setup").open) drawQuestion(session);
  });
  keepAwake(sheet.next !== null);
  announce(game, sheet);
}

/**
 * Handles a press. `shown` is the claim that the button stood for when the player saw it.
 * @type {(pressed: Press, shown: Claim | null) => void}
 */
function press(pressed, shown) {
  const isServerRoll = pressed.kind === "roll" && !pressed.value;
  if (isServerRoll && network.isDown && (shown || session.game.rolling)) {
    explainThatServerCannotRoll();
  } else if (hasOldTaps(store, session.game.id)) {
    // This phone still holds unsent taps in release 1.0.0's format, which only the server can help
    // to convert. The sheet on screen lacks them, so refuse new presses until then.
    toast(words.no_connection);
  } else if (pressed.kind === "undo") {
    pressUndo(shown);
  } else {
    const wasAccepted = session.press(pressed, shown);
    if (!wasAccepted) pointAtReason();
  }
}

/** Tells the player what to do instead of "Roll for me" while there is no connection. */
function explainThatServerCannotRoll() {
  if (session.game.dice !== "server") toast(words.roll_a_real_die);
  else if (session.role === "host") offerToStop(session);
  else toast(words.die_needs_connection);
}

/** Takes back the last action. If the game is over or final, and that is not allowed, says why. */
function pressUndo(/** @type {Claim | null} */ shown) {
  const isOver = session.isFinal || !sheetOf(session.game).next;
  if (isOver && !shown) {
    toast(whyNotEditable(session, session.game.throws.length));
    draw();
  } else {
    undo(session);
  }
}

function listenToKeypad() {
  /**
   * For each button that is being pressed, what it meant when the finger came down.
   * @type {WeakMap<Element, {remoteVersion: number | undefined, claim: Claim | null}>}
   */
  const atPointerDown = new WeakMap();
  find("#pad").addEventListener("pointerdown", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (!button?.name) return;
    const { remoteVersion } = session.saved;
    atPointerDown.set(button, { remoteVersion, claim: session.claimOf(pressOf(button)) });
  });
  onClick("#pad button[name]", (button) => {
    const pressed = pressOf(button);
    const before = atPointerDown.get(button);
    atPointerDown.delete(button);
    const { remoteVersion } = session.saved;
    // If another phone changed the game while the finger was down, take the press to mean what it
    // did when the finger came down.
    const isOvertaken =
      before && remoteVersion !== undefined && remoteVersion !== before.remoteVersion;
    press(pressed, isOvertaken ? before.claim : session.claimOf(pressed));
  });
}

/** Lets the keys 1 to 6, H and L press the keypad's buttons, and Escape close the menu. */
function listenToKeyboard() {
  /** @type {Record<string, Guess>} */
  const guessKeys = { h: "higher", l: "lower" };
  const menu = /** @type {HTMLDetailsElement} */ (find(".menu"));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (menu.open || find("dialog[open]")) return;
    // Go by the key's position, since an AZERTY keyboard's digit row gives digits only with Shift.
    const digit = !event.shiftKey && event.code.match(/^Digit(\d)$/)?.[1];
    const guess = VARIANTS[session.game.variant].needsGuess && guessKeys[event.key.toLowerCase()];
    const value = digit || guess || event.key;
    const button = findAll("#pad button[name]").find((each) => each.value === value);
    if (button) press(pressOf(button), session.claimOf(pressOf(button)));
  });
}

/** Adds the page's event listeners. A click handler that returns false lets its link be followed. */
function listen() {
  listenToKeypad();
  listenToKeyboard();
  listenForSeats(() => session);
  listenForUndo(() => session);
  listenForCorrections(() => session);
  listenForNextGame(() => session, goTo);
  listenForNotes(() => session);
  listenForHowToPlay((link) => {
    const form = link.closest("form");
    const { variant, house_rules } = session.game;
    return form ? readForm(form) : { variant, ...house_rules };
  });
  listenForChoices(
    () => session,
    (id) => (id ? goTo(id) : location.replace(`${base}/`)),
    (why) => openSetup(session, { purpose: "fix", problem: why }),
  );
  onClick("#paper tr", (row) => {
    const { index } = find("a", row)?.dataset ?? {};
    if (index) openCorrection(session, Number(index));
    else if (session.role !== null && row.closest("tbody")) {
      toast(whyNotEditable(session, findAll("#paper tbody tr").indexOf(row)));
    }
  });
  onClick("#follow", () => {
    const id = session.rematchId ?? "";
    const mustOpenHere = isLocal(id) || network.isDown;
    if (!mustOpenHere || !store.saved(id)) return false;
    goTo(id);
  });
  onClick("#export-json", () => {
    const isServerUpToDate = !network.isDown && !session.queue.taps.length;
    if (isServerUpToDate) return false;
    download(session.game);
  });
  // These links lead to the server's pages, so block them until the server has created the game.
  onClick('a[data-path]:not([data-path="/next"], #follow, #export-json, #stop)', () => {
    if (!session.queue.origin) return false;
    toast(network.isDown ? words.needs_connection : words.only_here);
  });
  // Redraw when a dialog closes, so that a question that was dismissed with Escape opens again.
  for (const id of ["conflict", "setup"]) dialogOf(id).addEventListener("close", draw);
  addEventListener("popstate", () => {
    const saved = store.saved(idInAddress());
    if (saved) openGame(saved);
    else location.reload();
  });
}

start();
