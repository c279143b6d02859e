// Starts a game from the set-up form. The set-up page and the game page's dialog both use this, so
// that they carry the wins on, and ask about names, in the same way.

import { hostSettingsOf } from "../game/rematch.js";
import { setupOf } from "../game/setup.js";
import { askForRematch } from "../sync/rematches.js";
import { beginNext, beginSeries, standingOf } from "../sync/series.js";
import { GameSession } from "../sync/session.js";
import { find, show, tallies, words } from "./dom.js";
import { whyServerIsNeeded } from "./form.js";
import { askAboutNewNames } from "./questions.js";
import { network, outbox, store } from "./site.js";

/**
 * What came of pressing Start. All fields are missing if the player cancelled.
 * @typedef {object} Started
 * @property {string} [id] The game to open.
 * @property {string} [problem] Why no game was started.
 * @property {boolean} [needsOwnTable] True if a guest cannot start this game at the host's table.
 */

/**
 * Shows the table's wins in the form, and returns them.
 * @type {(last: Saved) => Standing}
 */
export function drawWins(last) {
  const standing = standingOf(store, last);
  show(find("#carrying .standing"), tallies(last.game, standing.wins));
  return standing;
}

/**
 * Returns the set-up that the form describes, or else a text that says what is wrong with it.
 * @type {(typed: Form, isCarried: boolean) => Promise<Setup | string>}
 */
export async function checkedSetup(typed, isCarried) {
  const setup = setupOf(typed, words, isCarried);
  const need = typeof setup !== "string" && network.isDown && whyServerIsNeeded(setup);
  // Try the server before refusing, since nothing else on the page may have noticed that it is back.
  return need && !(await network.ask("/ping")) ? need : setup;
}

/**
 * Starts the game that the form describes. It is the next game of `table`, whoever plays in it, or
 * else the first game of a new table.
 * @type {(typed: Form, table: Table | null, namesakes: import("./namesakes.js").Namesakes)
 *   => Promise<Started>}
 */
export async function startFromForm(typed, table, namesakes) {
  const setup = await checkedSetup(typed, Boolean(table));
  if (typeof setup === "string") return { problem: setup };
  if (table && table.last.role !== "host") return startRematch(table.last, setup);
  if (table && (table.last.group ?? "") !== (typed.group ?? "")) {
    return { problem: words.refusals.table_in_group };
  }
  const corrected = table ? await askAboutNewNames(typed, store, table) : [];
  const newNames = setup.players.filter((name) => !table?.named.game.players.includes(name));
  if (!corrected || !(await namesakes.confirm(newNames))) return {};

  // Only the set-up page has the box that makes a group the phone's default.
  const always = typed.group && find("[name=always]") ? Boolean(typed.always) : undefined;
  if (!table) return { id: beginSeries(store, setup, { group: typed.group || undefined, always }) };
  if (typed.stops_last) new GameSession(table.last, outbox).press({ kind: "end" });
  return { id: beginNext(store, table.last, setup, { always, corrected, named: table.named }) };
}

/**
 * Starts a rematch of `last` with this set-up. A host's is stored on the phone and sent later, and
 * a guest's waits for the server.
 * @type {(last: Saved, setup: Setup) => Promise<Started>}
 */
export async function startRematch(last, setup) {
  if (last.role === "host") return { id: beginNext(store, last, setup) };
  if (hostSettingsOf(setup) !== hostSettingsOf(last.game)) {
    return { problem: words.refusals.host_changes_table, needsOwnTable: true };
  }
  const { id, refusal } = await askForRematch(outbox, last, setup);
  return id ? { id } : { problem: refusal?.why ?? words.rematch_needs_server, needsOwnTable: true };
}
