// The script of the set-up page. A game is stored on the phone first and then sent, so a connection
// that fails just then loses nothing.

import { matchPlayers, peopleOf } from "../game/people.js";
import { canBeSwapped, nextFirstSeat } from "../game/rematch.js";
import { sheetOf } from "../game/rules.js";
import { formOf, setupOf } from "../game/setup.js";
import {
  beginNext,
  beginSeries,
  lastHostedGame,
  ledgerOf,
  onScreen,
  standingOf,
  talliesOf,
} from "../sync/series.js";
import { isLocal } from "../sync/store.js";
import { rememberedNames } from "../sync/upgrade.js";
import { base, find, findAll, page, show, tallies, words } from "../ui/dom.js";
import {
  fieldOf,
  fillForm,
  listenToForm,
  readForm,
  showProblem,
  whyServerIsNeeded,
} from "../ui/form.js";
import { Namesakes } from "../ui/namesakes.js";
import { askAboutNewNames } from "../ui/questions.js";
import { hasWorker, network, outbox, store } from "../ui/site.js";

const MAX_WAIT_MILLISECONDS = 2500;
const SITTING_MILLISECONDS = 6 * 3600 * 1000;

const form = /** @type {HTMLFormElement} */ (find("#main-form"));
const served = page.last ? store.saveViewer(page.last) : undefined;
// The games to search for the one that this phone last hosted. The server's pick is in `page.last`,
// and only a game that it lacks can be newer. A cached page has no pick, so it searches them all.
const known = store
  .games()
  .filter(({ game }) => page.isCached || isLocal(game.id) || game.id === served?.game.id);
let last = page.isNext ? served : lastHostedGame(store, known);
let isStarting = false;

/**
 * Prepares the form to continue this game's series. It fills in the players and recent settings,
 * unless the form has been filled in already. It also shows or hides the offer to carry on counting
 * the series' wins.
 */
function offer(/** @type {Saved} */ saved, { wasTyped = page.wasSent } = {}) {
  const game = onScreen(store, saved);
  const isUnfinished = sheetOf(game).next !== null && !canBeSwapped(game);
  const { wins } = standingOf(store, saved);
  const isOffered = !isUnfinished && (page.isNext || wins.length > 1);
  find("#carrying").hidden = !isOffered;
  show(find("#carrying .standing"), tallies(game, wins));
  if (!isUnfinished) find("#unfinished").hidden = true;
  if (!isOffered) fillForm(form, { carry_on: "" });
  if (wasTyped || (game.id === served?.game.id && !store.queue(saved).taps.length)) return;

  const isSitting = Date.now() - (saved.playedAt ?? saved.savedAt) < SITTING_MILLISECONDS;
  if (page.isCached && isSitting && find(`#group [value="${saved.group ?? ""}"]`)) {
    fillForm(form, { group: saved.group ?? "" });
  }
  const goesOn = isSitting && (saved.group ?? "") === (readForm(form).group ?? "");
  const { variant, ...typed } = formOf(game, ledgerOf(saved).recent);
  const people = Object.entries(typed).filter(([name]) => /^(player|computer)/.test(name));
  const settings = goesOn && { ...typed, first_seat: String(nextFirstSeat(game)) };
  fillForm(form, {
    ...Object.fromEntries(people),
    ...settings,
    carry_on: goesOn && isOffered ? "yes" : "",
  });
  fieldOf(form, "carry_on")?.setAttribute("value", game.id);
  find("#unfinished").hidden = !isUnfinished || !goesOn;
  find("#unfinished a").setAttribute("href", `${base}/play/${game.id}`);
  findAll("[name=alone]")[0].hidden = page.isNext || game.players.length < 2;
}

/**
 * Starts the game, and opens its page. Returns false on success, an error message on failure, and
 * undefined if the player cancelled.
 * @type {(typed: Form) => Promise<string | false | undefined>}
 */
async function start(typed) {
  const isCarried = page.isNext || (typed.carry_on && !typed.alone);
  const before = (isCarried && store.saved(store.resolve(last?.game.id ?? ""))) || null;
  const setup = setupOf(typed, words, Boolean(before));
  if (typeof setup === "string") return setup;
  const known =
    before && matchPlayers(setup.players, peopleOf(before.game), talliesOf(store, before));
  const goesOn = before && (page.isNext || known?.some(Boolean));
  if (goesOn && !page.isNext && (before.group ?? "") !== (typed.group ?? "")) {
    return words.refusals.table_in_group;
  }
  const corrected = goesOn ? await askAboutNewNames(typed, store, before) : [];
  if (!corrected || !(await namesakes.confirm(setup.players, find("#problem")))) return;
  const always = typed.group ? Boolean(typed.always) : undefined;
  const id = goesOn
    ? beginNext(store, before, setup, { always, corrected })
    : beginSeries(store, setup, { group: typed.group || undefined, always });
  const problem = await firstAnswer(id, whyServerIsNeeded(setup));
  if (problem) store.forget(id);
  else location.assign(`${base}/play/${store.resolve(id)}`);
  return problem;
}

/**
 * Waits for the server to create or reject the game. Returns an error message, or false to go on.
 *
 * If the phone can play the game offline, it waits only briefly. `need` is false, or else the error
 * to return if this game requires the server and the server is unreachable.
 * @type {(id: string, need: string | false) => Promise<string | false>}
 */
async function firstAnswer(id, need) {
  outbox.send();
  const until = performance.now() + MAX_WAIT_MILLISECONDS;
  const canOpen = hasWorker() && !store.unsaved.size && !need;
  while (store.resolve(id) === id) {
    const { refusal } = store.read(`queue.${id}`) ?? {};
    // If another phone started the rematch first, go on. The game's page asks what to do.
    if (refusal) return refusal.code !== "other_rematch" && refusal.why;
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
if (last) offer(last);
else if (page.isCached) {
  fillForm(
    form,
    Object.fromEntries(rememberedNames(store).map((name, row) => [`player${row}`, name])),
  );
}
const namesakes = new Namesakes(form, () => {
  const { group } = readForm(form);
  if (group) return `/group/${group}/names`;
  return page.isNext ? `/${served?.game.id}/names` : null;
});
if (find("#group")) namesakes.offer();

// The Back button can bring this page back from the browser's cache. Games may have been played
// since it was left, so refresh the wins that it shows, and allow Start again.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  isStarting = false;
  last = page.isNext ? last : lastHostedGame(store, store.games());
  if (last) offer(last, { wasTyped: true });
});
form.addEventListener("submit", async (event) => {
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  if (!button || !["start", "alone"].includes(button.name)) return;
  event.preventDefault();
  if (isStarting) return;
  isStarting = true;
  show(find("#problem"), null);
  const problem = await start({ ...readForm(form), alone: button.name === "alone" ? "yes" : "" });
  isStarting = problem === false;
  if (problem) showProblem(find("#problem"), problem);
});
