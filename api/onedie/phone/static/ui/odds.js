// Fetches and draws the chances of winning and a finished game's charts, which only the server can
// compute. They are fetched only when no tap is waiting, so they never delay one.

import { format } from "../game/wording.js";
import { isLocal } from "../sync/store.js";
import { find, page, show, words } from "./dom.js";

export class Odds {
  /** @param {import("../sync/outbox.js").Outbox} outbox */
  constructor({ store, network }) {
    this.store = store;
    this.network = network;
    /**
     * The server's last answer, with the id and the stamp of the game that it is for.
     * @type {Json}
     */
    this.known = {};
    this.isAsking = false;
    /**
     * The guess that gives the best chance of winning, if that is not the guess with the most
     * expected points. Otherwise null. It is set by `draw`.
     */
    this.forWin = /** @type {Guess | null} */ (null);
  }

  /**
   * Draws the odds and a finished game's charts, and asks the server for them if need be. Returns a
   * text for each seat's chance of winning, or an empty array if chances are not shown.
   * @type {(session: import("../sync/session.js").GameSession, sheet: Sheet) => string[]}
   */
  draw({ saved, queue }, sheet) {
    const { id, stamp } = saved.game;
    const wantsChances = page.showsOdds && sheet.next !== null && sheet.players.length > 1;
    const wantsCharts = sheet.winners.length > 0;
    const isSettled = !queue.taps.length && !isLocal(id);
    const known =
      isSettled && this.known.id === id && this.known.stamp === stamp ? this.known : null;
    if ((wantsChances || wantsCharts) && isSettled && !known) this.ask(id);

    this.forWin = known?.forWin ?? null;
    let waits = isLocal(id) ? words.only_here : words.odds_coming;
    if (this.network.isDown) waits = words.odds_need_connection;
    show(
      find("#odds-note"),
      wantsChances && (known || !this.network.isDown ? words.shared_count : waits),
    );
    const results = find("#results");
    if (!wantsCharts) results.replaceChildren();
    else if (!known) results.textContent = waits;
    else if (results.dataset.stamp !== stamp || !results.children.length)
      results.innerHTML = known.charts;
    results.dataset.stamp = known?.stamp;
    if (!wantsChances) return [];
    return sheet.players.map(({ seat }) =>
      format(words.wins_percent, { percent: known?.percents[seat] ?? "…" }),
    );
  }

  async ask(/** @type {string} */ id) {
    if (this.isAsking || this.network.isDown) return;
    this.isAsking = true;
    const answer = await this.network.ask(`/${id}/odds`);
    const saved = this.store.saved(id);
    if (answer?.stamp) this.known = { ...answer, id };
    if (answer?.ledger && saved) this.store.save({ ...saved, ledger: answer.ledger });
    // If there was no answer, or it is for another version of the game than the stored one, wait a
    // second or two before asking again.
    const isCurrent = answer?.stamp === saved?.game.stamp;
    setTimeout(
      () => {
        this.isAsking = false;
        this.store.changed();
      },
      isCurrent ? 0 : 1000 + Math.random() * 1000,
    );
  }
}
