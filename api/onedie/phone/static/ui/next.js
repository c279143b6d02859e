// Draws the end of a game, and starts the next one: by Rematch, by Next or by the set-up dialog.

import { nextFirstSeat, rematchOf } from "../game/rematch.js";
import { VARIANTS } from "../game/rules.js";
import { formOf } from "../game/setup.js";
import { format } from "../game/wording.js";
import { isGroupClosed } from "../sync/closing.js";
import { ledgerOf, standingOf } from "../sync/series.js";
import { isLocal } from "../sync/store.js";
import { dialogOf, find, findAll, onClick, rules, show, tallies, words } from "./dom.js";
import { fillForm, listenToForm, readForm, showProblem, whyServerIsNeeded } from "./form.js";
import { Namesakes } from "./namesakes.js";
import { ask } from "./questions.js";
import { whileBusy, withSettling } from "./settling.js";
import { verdict } from "./sheet.js";
import { network } from "./site.js";
import { checkedSetup, drawWins, startFromForm, startRematch } from "./starting.js";

/**
 * What the set-up dialog is open for: the table's next game, fixing a set-up that the server has
 * refused, or the first game of a new table with the same names.
 * @typedef {"next" | "fix" | "own_table"} Purpose
 */
/** @typedef {import("../sync/session.js").GameSession} GameSession */

const setupDialog = dialogOf("setup");
const setupForm = /** @type {HTMLFormElement} */ (find("form", setupDialog));
/** @type {Purpose} */
let purpose = "next";

/** @type {(session: GameSession, sheet: Sheet, isOver: boolean) => void} */
export function drawEnding(session, sheet, isOver) {
  const { game, rematchId, store, saved } = session;
  document.body.classList.toggle("finished", isOver);
  find(".ending").hidden = !isOver;
  find("#follow").hidden = !rematchId;
  find("#onward").hidden = Boolean(rematchId) || session.role === null || isGroupClosed(saved);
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
 * Opens the set-up dialog, filled in from the game on screen. `problem` is shown above the form.
 * @type {(session: GameSession, more?: {purpose?: Purpose, variant?: string, problem?: string})
 *   => void}
 */
export function openSetup(session, more = {}) {
  const { game, saved } = session;
  const { purpose: chosen = "next", variant = game.variant, problem } = more;
  const first_seat = String(chosen === "fix" ? game.house_rules.first_seat : nextFirstSeat(game));
  const dice = network.isDown && game.dice === "server" ? "either" : game.dice;
  withSettling(() => {
    fillForm(setupForm, { ...formOf(game, ledgerOf(saved).recent), variant, first_seat, dice });
    setPurpose(session, chosen, problem ?? (network.isDown && whyServerIsNeeded(game)));
    setupDialog.showModal();
  });
  find("h2", setupDialog).focus();
}

/** @type {(session: GameSession, chosen: Purpose, problem: string | false) => void} */
function setPurpose({ saved }, chosen, problem) {
  purpose = chosen;
  const [title, action] = {
    next: [words.the_next_game, words.start],
    fix: [words.change_setup, words.save],
    own_table: [words.own_table, words.start_own_table],
  }[purpose];
  show(find("h2", setupDialog), title);
  show(find("#start", setupDialog), action);
  const said = [problem, purpose === "own_table" && words.own_table_why];
  show(find(".problem", setupDialog), said.filter(Boolean).join(" "));
  find("#carrying").hidden = drawWins(saved).wins.length < 2 || purpose !== "next";
}

/**
 * Asks the question, and ends the game if the player agrees. Returns whether it was ended.
 * @type {(session: GameSession, question: string, yes: string) => Promise<boolean>}
 */
async function askToStop(session, question, yes) {
  find(".menu").removeAttribute("open");
  return Boolean(await ask(question, yes)) && session.press({ kind: "end" });
}

/**
 * For when only the server may roll, and there is no connection. Asks whether to end the game, and
 * if so opens the set-up for a game that allows a real die.
 */
export async function offerToStop(/** @type {GameSession} */ session) {
  const question = `${words.die_needs_connection} ${words.wins_are_kept}`;
  if (await askToStop(session, question, words.stop_for_real_die)) openSetup(session);
}

/** @type {(currentSession: () => GameSession, goTo: (id: string) => void) => void} */
export function listenForNextGame(currentSession, goTo) {
  listenToForm(setupForm);
  const namesakes = new Namesakes(setupForm, find(".problem", setupDialog), () => {
    const { game, saved } = currentSession();
    if (isGroupClosed(saved)) return null;
    if (saved.group) return `/group/${saved.group}/names`;
    return isLocal(game.id) ? null : `/${game.id}/names`;
  });
  setupForm.addEventListener("input", () => namesakes.names.length || namesakes.load(), {
    once: true,
  });

  /** Starts a rematch without the form, unless something must be chosen first. */
  async function startAtOnce(/** @type {string} */ variant) {
    const session = currentSession();
    const { game, saved, role, rematchId } = session;
    if (rematchId) return goTo(rematchId);
    const lacksTargets = VARIANTS[variant].needsTargets && !game.targets;
    if (lacksTargets || (role === "host" && network.isDown && whyServerIsNeeded(game))) {
      return openSetup(session, { variant });
    }
    const { id, problem } = await startRematch(saved, rematchOf(game, variant));
    if (id) goTo(id);
    else openSetup(session, { purpose: "own_table", variant, problem });
  }

  async function submit() {
    const session = currentSession();
    const { saved } = session;
    const isOutsideGroup = purpose === "own_table" && isGroupClosed(saved);
    const typed = { ...readForm(setupForm), group: isOutsideGroup ? "" : (saved.group ?? "") };
    if (purpose === "fix") {
      const setup = await checkedSetup(typed, false);
      if (typeof setup === "string") return showProblem(find(".problem", setupDialog), setup);
      session.setUpAgain(setup);
      return setupDialog.close();
    }
    const table = purpose === "next" ? { last: saved, named: saved } : null;
    const { id, problem, needsOwnTable } = await startFromForm(typed, table, namesakes);
    if (id) {
      setupDialog.close();
      goTo(id);
    } else if (problem && needsOwnTable) {
      withSettling(() => setPurpose(session, "own_table", problem));
      setupDialog.scrollTo(0, 0);
    } else if (problem) showProblem(find(".problem", setupDialog), problem);
  }

  onClick("#onward button", (button) => {
    if (find("#onward [aria-busy]")) return;
    whileBusy(button, () => startAtOnce(button.value || currentSession().game.variant));
  });
  onClick("#stop", () => askToStop(currentSession(), words.stop_why, words.stop_game));
  onClick('[data-path="/next"]:is(a)', () => openSetup(currentSession()));
  onClick("#own-table", () => {
    find(".menu").removeAttribute("open");
    openSetup(currentSession(), { purpose: "own_table" });
  });
  onClick("#setup [value=cancel]", () => setupDialog.close());
  setupForm.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(find("#start", setupDialog), submit);
  });
}
