// The script of the set-up page. A game is stored on the phone first and then sent, so a connection
// that fails just then loses nothing.

import { canBeSwapped, nextFirstSeat } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { formOf } from "../game/setup.js";
import { isFinalInGroup, isGroupClosed } from "../sync/closing.js";
import { isInSitting, lastHostedTable } from "../sync/last_table.js";
import { questionAt } from "../sync/question.js";
import { gameWaitedFor } from "../sync/rematches.js";
import { ledgerOf, onScreen } from "../sync/series.js";
import { GameSession } from "../sync/session.js";
import { isLocal } from "../sync/store.js";
import { rememberedNames } from "../sync/upgrade.js";
import { base, find, findAll, page, show, words } from "../ui/dom.js";
import {
  fieldOf,
  fillForm,
  listenToForm,
  readForm,
  showProblem,
  whyServerIsNeeded,
} from "../ui/form.js";
import { listenForHowToPlay } from "../ui/how_to_play.js";
import { Namesakes } from "../ui/namesakes.js";
import { whileBusy } from "../ui/settling.js";
import { hasWorker, network, outbox, store } from "../ui/site.js";
import { drawWins, startFromForm } from "../ui/starting.js";

const MAX_WAIT_MILLISECONDS = 2500;

const form = /** @type {HTMLFormElement} */ (find("#main-form"));
/** @type {Table | null} */
const served = page.table && {
  named: store.saveViewer(page.table.named ?? page.table.last),
  last: store.saveViewer(page.table.last),
};
// The games to search for the table that this phone last hosted. The server has searched its own
// already, which leaves the local ones. A cached page got nothing from it, and searches them all.
const servedIds = [served?.last.game.id, served?.named.game.id];
const known = store
  .games()
  .filter(({ game }) => page.isCached || isLocal(game.id) || servedIds.includes(game.id));
let table = page.isNext ? served : lastHostedTable(store, known);

/** Returns whether the game was played in this sitting, and in the group that the form has chosen. */
const isSameOccasion = (/** @type {Saved} */ last) =>
  isInSitting(last) && (last.group ?? "") === (readForm(form).group ?? "");

/**
 * Shows the table's wins, and the offer to carry them on. If its last game is unfinished, carrying
 * on means stopping that game, and the form says so. Returns whether the offer should be ticked.
 */
function offerWins(/** @type {Table} */ { last }) {
  const game = onScreen(store, last);
  const isUnfinished = sheetOf(game).next !== null && !canBeSwapped(game, last.role);
  const { games, wins } = drawWins(last);
  const hasWins = wins.length > 1 && (games > 0 || !isUnfinished);
  const isOffered = !isGroupClosed(last) && (page.isNext ? !isUnfinished : hasWins);
  find("#carrying").hidden = !isOffered;
  find("#unfinished").hidden = !isUnfinished || !isSameOccasion(last) || isFinalInGroup(last, game);
  find("#unfinished a").setAttribute("href", `${base}/play/${game.id}`);
  if (page.isNext) return true;
  show(find("#carrying label span"), isUnfinished ? words.stop_and_carry : words.carry_wins);
  fieldOf(form, "carry_on")?.setAttribute("value", game.id);
  fillForm(form, { stops_last: isUnfinished ? "yes" : "" });
  return isSameOccasion(last) && isOffered && !isUnfinished;
}

/** Fills in the table's players. If the table has just played, its settings are filled in too. */
function fillInTable(/** @type {Table} */ { named, last }) {
  const game = onScreen(store, named);
  const group = last.group ?? "";
  if (page.isCached && isInSitting(last) && find(`#group [value="${group}"]`))
    fillForm(form, { group });
  const { variant, ...typed } = formOf(game, ledgerOf(last).recent);
  const people = Object.entries(typed).filter(([name]) => /^(player|computer)/.test(name));
  const settings = isSameOccasion(last) && { ...typed, first_seat: String(nextFirstSeat(game)) };
  fillForm(form, { ...Object.fromEntries(people), ...settings });
  findAll("[name=alone]")[0].hidden = page.isNext || game.players.length < 2;
}

/**
 * Starts the game and opens its page, or shows why that cannot be done.
 * @type {(button: HTMLButtonElement) => Promise<void>}
 */
async function start(button) {
  const typed = readForm(form);
  typed.alone = button.name === "alone" ? "yes" : "";
  const isCarried = page.isNext || typed.carry_on;
  // The outbox may have sent these games since the page was loaded, which changes their ids.
  const current = (/** @type {Saved} */ saved) =>
    store.saved(store.resolve(saved.game.id)) ?? saved;
  const carried = isCarried && table && { last: current(table.last), named: current(table.named) };
  if (page.isNext) typed.group = table?.last.group ?? "";
  const started = await startFromForm(typed, carried || null, namesakes);
  const { id } = started;
  const problem = id ? await firstAnswer(id) : started.problem;
  if (id && problem) store.forget(store.resolve(id));
  if (problem) showProblem(find("#problem"), problem);
  else if (id) {
    button.classList.add("loading");
    location.assign(`${base}/play/${store.resolve(id)}`);
  }
}

/**
 * Waits for the server to create or reject a local game. Returns an error message, or false to go
 * on. If the phone can play the game offline, it waits only briefly.
 * @type {(id: string) => Promise<string | false>}
 */
async function firstAnswer(id) {
  outbox.send();
  const until = performance.now() + MAX_WAIT_MILLISECONDS;
  for (let saved = store.saved(id); saved && isLocal(id); saved = store.saved(id)) {
    const { refusal } = store.queue(saved);
    if (refusal) return refusal.why;
    // An earlier game may hold this one up for a long time. The game's page says why, or asks.
    const isHeldUp = gameWaitedFor(store, saved) || questionAt(new GameSession(saved, outbox));
    if (isHeldUp && !network.isDown) break;
    const need = whyServerIsNeeded(saved.game);
    const canOpen = hasWorker() && !store.unsaved.size && !need;
    if (canOpen && (network.isDown || performance.now() > until)) break;
    const isAway = network.isDown && outbox.failures > 0;
    if (isAway && need) return need;
    if (isAway) {
      const why = hasWorker() ? words.storage_full : words.no_connection;
      if (find("#problem").hidden) showProblem(find("#problem"), `${why} ${words.trying_again}`);
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return false;
}

listenToForm(form);
listenForHowToPlay(() => readForm(form));
if (table) {
  // The server has filled in the form already, unless this phone knows of something newer.
  const isServed = table.last.game.id === served?.last.game.id && !store.isWaiting(table.last);
  if (!page.wasSent && !isServed) fillInTable(table);
  const isTicked = offerWins(table);
  if (!page.wasSent) fillForm(form, { carry_on: isTicked ? "yes" : "" });
} else if (page.isCached) {
  fillForm(
    form,
    Object.fromEntries(rememberedNames(store).map((name, row) => [`player${row}`, name])),
  );
}
const namesakes = new Namesakes(form, find("#problem"), () => {
  const { group } = readForm(form);
  if (group) return `/group/${group}/names`;
  return page.isNext ? `/${served?.last.game.id}/names` : null;
});
if (find("#group")) namesakes.offer();

// The Back button can bring this page back from the browser's cache, just as it was left. The game
// that it started has been played since, so offer to carry on from that.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  if (!page.isNext) table = lastHostedTable(store, store.games());
  if (table) fillForm(form, { carry_on: offerWins(table) ? "yes" : "" });
});
form.addEventListener("submit", (event) => {
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  if (!button || !["start", "alone"].includes(button.name)) return;
  event.preventDefault();
  if (find("[aria-busy], .loading", form)) return;
  show(find("#problem"), null);
  whileBusy(button, () => start(button));
});
