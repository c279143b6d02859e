// The game page. What is on screen is one function of the confirmed game and the waiting taps.

import { hasOldTaps } from "../compat.js";
import { checkOf, sheetOf, VARIANTS } from "../game/rules.js";
import { format, rulesText } from "../game/wording.js";
import { Live } from "../sync/live.js";
import { GameSession } from "../sync/session.js";
import { decodeGame, isLocal } from "../sync/store.js";
import { checkCorrection, listenForCorrections, openCorrection } from "../ui/correction.js";
import { download, drawNotes, drawQuestion } from "../ui/dialogs.js";
import {
  base,
  compose,
  find,
  findAll,
  isFramed,
  isolated,
  page,
  rules,
  show,
  words,
} from "../ui/dom.js";
import { drawKeypad, pressOf } from "../ui/keypad.js";
import { Odds } from "../ui/odds.js";
import { drawScores, drawSheet, drawStanding, drawTurn, news, verdict } from "../ui/sheet.js";
import { network, outbox, store, toast } from "../ui/site.js";
import { keepAwake } from "../ui/wake.js";

// The keypad outlasts the last roll, so that a second tap or a second phone's tap lands on it.
const KEYPAD_LINGERS_MILLISECONDS = 1500;
const SLOW_MILLISECONDS = 1000;

const odds = new Odds(outbox);
/** @type {GameSession} */
let session;
/** When the game on screen was last seen unfinished, and with nothing waiting. */
let [playedAt, settledAt] = [0, Date.now()];
let [wasPlaying, wasSettled, lastNews] = [false, true, ""];

const idInAddress = () =>
  store.resolve(location.pathname.replace(/\/$/, "").split("/").pop() ?? "");

/** Whether this script's rules give the sheet that the server's gave. */
const agrees = (/** @type {Game} */ game) =>
  game.variant in VARIANTS && [null, checkOf(sheetOf(game))].includes(game.check);

function start() {
  const served = page.game && decodeGame(page.game);
  if (served) {
    const { series, standing } = page;
    const role = isFramed ? null : page.role;
    store.confirm(served);
    store.save({
      game: store.saved(served.id)?.game ?? served,
      role,
      series,
      standing,
      savedAt: Date.now(),
    });
    if (page.notice) store.write(`notice.${served.id}`, page.notice);
  }
  const saved = store.saved(idInAddress());
  if (!saved) return waitForServer();
  const isPlain = served && !agrees(served);
  const live = new Live(outbox, () => (isPlain ? served.id : session.game.id), onDeleted);
  if (isPlain) {
    // The server's own page stays, and its forms are sent as they are without a script.
    store.listeners.add(
      () => store.saved(served.id)?.game.stamp === served.stamp || location.reload(),
    );
  } else {
    open(saved);
    listen();
    store.listeners.add(draw);
    store.listeners.add(
      () => live.stream?.id === session.game.id || live.stream === null || live.restart(),
    );
  }
  live.tick();
}

async function waitForServer() {
  find("main").replaceChildren(Object.assign(find("#absent"), { hidden: false }));
  for (const tool of findAll(".bar > :not(.back, h1)")) tool.remove();
  find("h1").textContent = document.title = "onedie";
  const id = idInAddress();
  while (!isLocal(id) && !(await network.ask(`/${id}/state`))) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
  if (!isLocal(id)) location.reload();
}

function onDeleted() {
  // Waiting taps are kept, and the player is asked what to do with them.
  if (session?.queue.taps.length) return;
  store.forget(idInAddress());
  location.reload();
}

function open(/** @type {Saved} */ saved) {
  session = new GameSession(saved, outbox);
  [playedAt, wasPlaying, lastNews] = [0, false, ""];
  draw();
}

function goTo(/** @type {string} */ id) {
  const saved = store.saved(id);
  if (!saved) return;
  history.pushState(null, "", `${base}/play/${id}`);
  open(saved);
  outbox.nudge();
}

function draw() {
  session.refresh();
  const { game, saved } = session;
  if (!agrees(saved.game) && !network.isDown && !page.isCached) return location.reload();
  const path = `${base}/play/${game.id}`;
  if (location.pathname !== path || location.search) history.replaceState(null, "", path);
  const sheet = sheetOf(game);
  drawHeader(game, saved.role, path);
  drawScores(game, sheet, odds.draw(session, sheet));
  drawTurn(game, sheet, saved.role);
  drawKeypad(session, sheet, page.showsOdds);
  drawEnding(game, sheet, path);
  drawStatus();
  drawNotes(session);
  drawSheet(game, sheet, saved.role);
  checkCorrection(game);
  drawQuestion(session);
  keepAwake(sheet.next !== null);

  const [said, log] = [news(game, sheet), find("#news")];
  if (lastNews && said !== lastNews)
    log.append(Object.assign(document.createElement("p"), { textContent: said }));
  if (log.children.length > 10) log.firstElementChild?.remove();
  lastNews = said;
}

/** @type {(game: Game, role: Role, path: string) => void} */
function drawHeader(game, role, path) {
  const { name } = rules[game.variant];
  document.title = `${name} · onedie`;
  show(find("h1 span"), name);
  const seatName = typeof role === "number" && isolated(game.players[role] ?? "");
  show(find("h1 small"), seatName && compose(words.you_are, { name: seatName }));
  show(find("#rules"), rulesText(rules, game));
  for (const link of findAll("[data-path]")) {
    link.setAttribute(link.matches("form") ? "action" : "href", path + link.dataset.path);
  }
  for (const field of findAll("[name=back]")) field.value = path.slice(base.length);
  for (const element of findAll(".for-host")) element.hidden = role !== "host";
  find("#stop").hidden = role !== "host" || !sheetOf(game).next;
  find("#instead").hidden = role === null || !game.is_rematch || game.ended || !!game.throws.length;
}

/** @type {(game: Game, sheet: Sheet, path: string) => void} */
function drawEnding(game, sheet, path) {
  if (wasPlaying && !sheet.next && !game.ended) {
    playedAt = Date.now();
    setTimeout(draw, KEYPAD_LINGERS_MILLISECONDS + 20);
  }
  wasPlaying = sheet.next !== null;
  const isOver = !sheet.next && Date.now() - playedAt >= KEYPAD_LINGERS_MILLISECONDS;
  document.body.classList.toggle("finished", isOver);
  find(".ending").hidden = !isOver;
  const { rematchId } = session;
  find("#follow").hidden = !rematchId;
  find("#onward").hidden = Boolean(rematchId) || session.saved.role === null;
  if (sheet.next) return;
  show(find(".ending h2"), verdict(sheet));
  drawStanding(game, session.standing);
  const names = Object.keys(VARIANTS);
  const [next] = findAll("#onward [name=variant]");
  next.value = names[(names.indexOf(game.variant) + 1) % names.length];
  next.setAttribute("formaction", `${path}/next`);
  show(next, format(words.next_game, { name: rules[next.value].name }));
}

function drawStatus() {
  const count = session.queue.taps.length + Number(Boolean(session.queue.origin));
  if (count && wasSettled) {
    settledAt = Date.now();
    setTimeout(draw, SLOW_MILLISECONDS + 20);
  }
  wasSettled = !count;
  const isHeldUp = count > 0 && (network.isDown || Date.now() - settledAt >= SLOW_MILLISECONDS);
  const waiting = store.unsaved.has(`queue.${session.game.id}`)
    ? words.waiting_unsaved
    : words.waiting;
  const taps = session.queue.taps.length;
  const parts = [
    network.isDown && words.no_connection,
    isHeldUp && taps && format(waiting, { count: taps }),
  ];
  show(find("#waiting"), parts.filter(Boolean).join(" "));
  find("#board").setAttribute("aria-busy", String(count > 0));
}

/** @type {(selector: string, handle: (control: HTMLButtonElement) => unknown) => void} */
function onClick(selector, handle) {
  // Before the site's own listener, which stops what needs a connection.
  document.body.addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest(selector);
    if (control && handle(/** @type {HTMLButtonElement} */ (control)) !== false)
      event.preventDefault();
  });
}

function press(/** @type {Press} */ pressed) {
  const needsServer = pressed.kind === "roll" && !pressed.value;
  if (needsServer && network.isDown && session.claimOf(pressed))
    return toast(words.die_needs_connection);
  // They come first, and are not on screen yet.
  if (hasOldTaps(store, session.game.id)) return toast(words.no_connection);
  const isReopening = pressed.kind === "undo" && session.rematchId && !sheetOf(session.game).next;
  if (!isReopening || session.isEcho(pressed)) session.press(pressed);
  else if (session.claimOf(pressed)) /** @type {HTMLDialogElement} */ (find("#reopen")).showModal();
}

function listen() {
  const menu = /** @type {HTMLDetailsElement} */ (find(".menu"));
  onClick("#pad button", (button) => press(pressOf(button)));
  onClick("#reopen [value=yes]", () => session.press({ kind: "undo" }) && false);
  onClick("#paper tr", (row) => {
    const { index } = find("a", row)?.dataset ?? {};
    // The sheet moves as the game ends, under a thumb that may be tapping twice.
    if (index && Date.now() - playedAt > KEYPAD_LINGERS_MILLISECONDS)
      openCorrection(session, Number(index));
  });
  onClick("#onward button", ({ value }) => {
    const variant = value || session.game.variant;
    // New targets are chosen on the server's page.
    if (VARIANTS[variant].needsTargets && !session.game.targets) return false;
    return goTo(session.rematchId ?? session.rematch(variant));
  });
  onClick("#follow", () => {
    const id = session.rematchId ?? "";
    return (isLocal(id) || network.isDown) && store.saved(id) ? goTo(id) : false;
  });
  onClick("#notes button", ({ dataset }) => {
    const note = session.queue.notes.find(({ id }) => id === dataset.note);
    store.write(`notice.${session.game.id}`, null);
    session.update((note && session.takenAsNew(note)) ?? { ...session.queue, notes: [] });
  });
  onClick("#conflict button", ({ value }) => {
    session.refresh();
    if (!session.isAsking) draw();
    else if (value === "download") download(session.game);
    else if (value === "separate") goTo(session.separate());
    else if (value === "discard") {
      store.forget(session.game.id);
      location.replace(`${base}/`);
    } else session.update(session.choices[value] ?? session.queue);
  });
  onClick("#export-json", () =>
    network.isDown || session.queue.taps.length ? download(session.game) : false,
  );
  onClick("a[data-path]", () => (session.queue.origin ? toast(words.needs_connection) : false));
  // Escape is no choice.
  find("#conflict").addEventListener("close", draw);
  listenForCorrections(() => session);

  addEventListener("popstate", () => {
    const saved = store.saved(idInAddress());
    if (saved) open(saved);
    else location.reload();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (menu.open || find("dialog[open]")) return;
    const value = { h: "higher", l: "lower" }[event.key.toLowerCase()] ?? event.key;
    findAll("#pad button")
      .find((button) => button.value === value)
      ?.click();
  });
}

start();
