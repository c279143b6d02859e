// Draws the end of a game, and starts the next one: by Rematch, by Next or by the set-up dialog.

import { hostSettingsOf, nextFirstSeat, rematchOf } from "../game/rematch.js";
import { VARIANTS } from "../game/rules.js";
import { formOf, setupOf } from "../game/setup.js";
import { format } from "../game/wording.js";
import { beginNext, ledgerOf, standingOf } from "../sync/series.js";
import { isLocal } from "../sync/store.js";
import { dialogOf, find, findAll, onClick, rules, show, tallies, words } from "./dom.js";
import { fillForm, listenToForm, readForm, showProblem, whyServerIsNeeded } from "./form.js";
import { Namesakes } from "./namesakes.js";
import { ask, askAboutNewNames } from "./questions.js";
import { verdict } from "./sheet.js";
import { network } from "./site.js";

/** @typedef {import("../sync/session.js").GameSession} GameSession */

const dialog = dialogOf("setup");
const form = /** @type {HTMLFormElement} */ (find("form", dialog));
/**
 * True if the dialog is fixing the current game's rejected set-up, and not setting up the next
 * game.
 */
let isFixingSetup = false;

/** @type {(session: GameSession, sheet: Sheet, isOver: boolean) => void} */
export function drawEnding(session, sheet, isOver) {
  const { game, rematchId, store, saved } = session;
  document.body.classList.toggle("finished", isOver);
  find(".ending").hidden = !isOver;
  find("#follow").hidden = !rematchId;
  find("#onward").hidden = Boolean(rematchId) || session.role === null;
  if (sheet.next) return;
  show(find(".ending h2"), verdict(game, sheet));
  const { games, wins } = standingOf(store, saved);
  find("#wins").hidden = wins.length < 2 || !games;
  show(
    find("#wins h3"),
    games === 1 ? words.wins_after_one : format(words.wins_after, { count: games }),
  );
  show(find("#wins .standing"), tallies(game, wins));
  const names = Object.keys(VARIANTS);
  const [next] = findAll("#onward [name=variant]");
  next.value = names[(names.indexOf(game.variant) + 1) % names.length];
  show(next, format(words.next_game, { name: rules[next.value].name }));
}

/**
 * Opens the set-up dialog for the next game. With `problem`, it is for fixing the current game
 * instead.
 * @type {(session: GameSession, more?: {variant?: string, problem?: string}) => void}
 */
export function openSetup({ game, store, saved }, { variant = game.variant, problem } = {}) {
  isFixingSetup = problem !== undefined;
  const first_seat = String(isFixingSetup ? game.house_rules.first_seat : nextFirstSeat(game));
  const dice = network.isDown && game.dice === "server" ? "either" : game.dice;
  fillForm(form, { ...formOf(game, ledgerOf(saved).recent), variant, first_seat, dice });
  show(find("h2", dialog), isFixingSetup ? words.change_setup : words.the_next_game);
  show(find(".problem", dialog), problem ?? (network.isDown && whyServerIsNeeded(game)));
  show(find("#start", dialog), isFixingSetup ? words.save : words.start);
  const { wins } = standingOf(store, saved);
  find("#carrying").hidden = isFixingSetup || wins.length < 2;
  show(find("#carrying .standing"), tallies(game, wins));
  dialog.showModal();
  find("h2", dialog).focus();
}

/**
 * Asks the question, and ends the game if the player agrees. Returns whether it was ended.
 * @type {(session: GameSession, question: string, yes: string) => Promise<boolean>}
 */
async function stop(session, question, yes) {
  find(".menu").removeAttribute("open");
  return Boolean(await ask(question, yes, words.cancel)) && session.press({ kind: "end" });
}

/**
 * For when only the server may roll, and there is no connection. Asks whether to end the game, and
 * if so opens the set-up for a game that allows a real die.
 */
export async function offerToStop(/** @type {GameSession} */ session) {
  const question = `${words.die_needs_connection} ${words.wins_are_kept}`;
  if (await stop(session, question, words.stop_for_real_die)) openSetup(session);
}

/** @type {(currentSession: () => GameSession, goTo: (id: string) => void) => void} */
export function listenForNextGame(currentSession, goTo) {
  listenToForm(form);
  const namesakes = new Namesakes(form, () => {
    const { game, saved } = currentSession();
    if (saved.group) return `/group/${saved.group}/names`;
    return isLocal(game.id) ? null : `/${game.id}/names`;
  });
  form.addEventListener("input", () => namesakes.names.length || namesakes.load(), { once: true });
  onClick("#onward button", ({ value }) => {
    const session = currentSession();
    const { game, store, saved, rematchId } = session;
    const variant = value || game.variant;
    const lacksTargets = VARIANTS[variant].needsTargets && !game.targets;
    if (lacksTargets || (network.isDown && whyServerIsNeeded(game)))
      openSetup(session, { variant });
    else goTo(rematchId ?? beginNext(store, saved, rematchOf(game, variant)));
  });
  onClick("#stop", () => stop(currentSession(), words.stop_why, words.stop_game));
  onClick('[data-path="/next"]:is(a)', () => openSetup(currentSession()));
  onClick("#setup [value=cancel]", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const session = currentSession();
    const { game, store, saved } = session;
    const typed = { ...readForm(form), group: saved.group ?? "" };
    let setup = setupOf(typed, words, !isFixingSetup);
    if (
      typeof setup !== "string" &&
      saved.role !== "host" &&
      hostSettingsOf(setup) !== hostSettingsOf(game)
    ) {
      setup = words.refusals.host_changes_table;
    }
    if (typeof setup !== "string" && network.isDown) setup = whyServerIsNeeded(setup) || setup;
    if (typeof setup === "string") return showProblem(find(".problem", dialog), setup);
    const corrected = isFixingSetup ? [] : await askAboutNewNames(typed, store, saved);
    const newNames = setup.players.filter((name) => !game.players.includes(name));
    if (!corrected) return;
    if (newNames.length && !(await namesakes.confirm(newNames, find(".problem", dialog)))) return;
    dialog.close();
    if (isFixingSetup) session.setUpAgain(setup);
    else goTo(beginNext(store, saved, setup, { corrected }));
  });
}
