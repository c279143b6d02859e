// Asks "is this the same Emma?" when the set-up form has a name that the group already knows.
// phone/pages/namesakes.py says which names are new to this phone.

import { looseNameKey, trimmed } from "../game/names.js";
import { ROWS } from "../game/setup.js";
import { compose, drawEach, find, isolated, listed, onClick, show, words } from "./dom.js";
import { fieldOf, fillForm, readForm, showProblem } from "./form.js";
import { ask } from "./questions.js";
import { network } from "./site.js";

// How long to wait before showing that the names are being checked, and before asking a busy server
// again.
const PAUSE_MILLISECONDS = 700;

/**
 * A name that the group knows.
 * @typedef {object} KnownName
 * @property {string} name
 * @property {string[]} others The other players in that person's last game.
 * @property {boolean} isNew True if the name is in none of this phone's recent games in the group.
 */

/** Reads one name as the server sends it. */
const knownName = (/** @type {[string, string[], boolean]} */ [name, others, isNew]) => ({
  name,
  others,
  isNew,
});

export class Namesakes {
  /**
   * @param {HTMLFormElement} form
   * @param {HTMLElement} place Where the form shows a problem.
   * @param {() => string | null} address Returns the path to fetch the names from, if there is one.
   */
  constructor(form, place, address) {
    this.form = form;
    this.place = place;
    this.address = address;
    /**
     * Each group's names, by the URL that they came from.
     * @type {Record<string, KnownName[]>}
     */
    this.loaded = {};
    /** The names that the player has confirmed as the same person, in `looseNameKey` form. */
    this.meant = new Set();
  }

  get names() {
    return this.loaded[this.address() ?? ""] ?? [];
  }

  /** Fetches the names. Returns false if the server is reachable, but too busy to answer. */
  async load() {
    const address = this.address();
    const answer = address && (await network.ask(address));
    if (address && answer?.names) this.loaded[address] = answer.names.map(knownName);
    return !address || Boolean(answer) || network.isDown;
  }

  /**
   * Fetches the names, and waits until they come or the network counts as down, as it does after a
   * timeout. Returns false at once if the player changes the form or closes its dialog meanwhile,
   * since they no longer want that game.
   */
  async waitForNames() {
    const waiting = new AbortController();
    const { signal } = waiting;
    const timer = setTimeout(showProblem, PAUSE_MILLISECONDS, this.place, words.checking_names);
    /** @type {boolean} */
    const isLoaded = await new Promise((resolve) => {
      this.form.addEventListener("input", () => resolve(false), { signal });
      this.form.closest("dialog")?.addEventListener("close", () => resolve(false), { signal });
      const tryToLoad = async () => {
        if (signal.aborted || (await this.load())) resolve(true);
        else setTimeout(tryToLoad, PAUSE_MILLISECONDS);
      };
      tryToLoad();
    });
    waiting.abort();
    clearTimeout(timer);
    if (this.place.textContent === words.checking_names) show(this.place, null);
    return isLoaded;
  }

  /** Shows the group's names as buttons, each of which fills the next free row. */
  offer() {
    const load = () => this.load().then(() => this.draw());
    this.form.addEventListener("input", () => this.draw());
    find("#group").addEventListener("change", load);
    onClick("#group-names button", ({ value }) => {
      const typed = readForm(this.form);
      const row = ROWS.find(
        (each) => !trimmed(typed[`player${each}`]) && !typed[`computer${each}`],
      );
      fillForm(this.form, { [`player${row}`]: value });
      this.draw();
    });
    load();
  }

  draw() {
    const typed = readForm(this.form);
    const seated = ROWS.map((row) => looseNameKey(typed[`player${row}`]));
    find("#group-names").hidden = !this.names.length;
    const items = this.names.map(({ name }) => ({
      name,
      disabled: seated.includes(looseNameKey(name)),
    }));
    drawEach(find("#group-names"), items, ({ name, disabled }) => {
      const button = document.createElement("button");
      button.append(isolated(name));
      return Object.assign(button, { type: "button", value: name, disabled });
    });
  }

  /**
   * Asks about each name that the group knows but this phone has not played with. Returns whether
   * the player confirmed them all. If one is someone else, the form asks for an initial.
   * @type {(names: string[]) => Promise<boolean>}
   */
  async confirm(names) {
    if (!names.length) return true;
    // Fetch the names again, since others may have started a game after this form was opened.
    if (!(await this.waitForNames())) return false;
    const typed = readForm(this.form);
    for (const key of names.map(looseNameKey)) {
      const found = this.names.find(({ name, isNew }) => isNew && looseNameKey(name) === key);
      if (!found || this.meant.has(key)) continue;
      const blanks = { name: isolated(found.name), others: listed(found.others.map(isolated)) };
      const question = found.others.length ? words.is_namesake : words.is_lone_namesake;
      const isMeant = await ask(compose(question, blanks), words.yes, words.no_another);
      if (isMeant === null) return false;
      if (!isMeant) {
        showProblem(this.place, compose(words.add_initial, { name: isolated(found.name) }));
        const row = ROWS.find((each) => looseNameKey(typed[`player${each}`]) === key);
        fieldOf(this.form, `player${row}`)?.focus();
        return false;
      }
      this.meant.add(key);
    }
    return true;
  }
}
