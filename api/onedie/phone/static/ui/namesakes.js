// In a group a name is a person, so the form offers the group's names and asks about a namesake.

import { looseLikeness, trimmed } from "../game/names.js";
import { ROWS } from "../game/setup.js";
import { compose, drawEach, find, isolated, listed, onClick, words } from "./dom.js";
import { complain, fieldOf, fillForm, readForm } from "./form.js";
import { ask } from "./questions.js";
import { network, store } from "./site.js";

const PATIENCE_MILLISECONDS = 1500;

export class Namesakes {
  constructor(/** @type {HTMLFormElement} */ form) {
    this.form = form;
    /** By group, each name with those that it last played with. @type {Record<string, [string, string[]][]>} */
    this.names = {};
    /** The names that have been tapped, or asked about. */
    this.chosen = new Set();
    if (!find("#group")) return;
    form.addEventListener("input", () => this.draw());
    find("#group").addEventListener("change", () => this.load());
    onClick("#group-names button", ({ value }) => {
      const typed = readForm(form);
      const row = ROWS.find(
        (each) => !trimmed(typed[`player${each}`]) && !typed[`computer${each}`],
      );
      this.chosen.add(looseLikeness(value));
      fillForm(form, { [`player${row}`]: value });
      this.draw();
    });
    this.load();
  }

  async load() {
    const { group } = readForm(this.form);
    const answer = group && (await network.ask(`/group/${group}/names`));
    if (answer?.names) this.names[group] = answer.names;
    this.draw();
  }

  draw() {
    const typed = readForm(this.form);
    const seated = ROWS.map((row) => looseLikeness(typed[`player${row}`]));
    const names = (this.names[typed.group] ?? []).map(([name]) => name);
    find("#group-names").hidden = !names.length;
    const items = names.map((name) => ({ name, isSeated: seated.includes(looseLikeness(name)) }));
    drawEach(find("#group-names"), items, ({ name, isSeated }) => {
      const button = Object.assign(document.createElement("button"), {
        type: "button",
        value: name,
      });
      button.disabled = isSeated;
      button.append(isolated(name));
      return button;
    });
  }

  /** Asks about each name that is the group's but new to this phone. Gives whether all are meant. */
  async confirm() {
    const typed = readForm(this.form);
    if (!typed.group) return true;
    // Another table may have started since the form was opened.
    const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
    await Promise.race([this.load(), patience]);
    const own = store.games().filter(({ group, role }) => group === typed.group && role !== null);
    const known = new Set(own.flatMap(({ game }) => game.players.map(looseLikeness)));
    for (const row of ROWS) {
      const key = looseLikeness(typed[`player${row}`]);
      const found = this.names[typed.group]?.find(([name]) => looseLikeness(name) === key);
      if (!found || known.has(key) || this.chosen.has(key)) continue;
      if (!(await isNamesake(...found))) {
        complain(find("#problem"), compose(words.add_initial, { name: isolated(found[0]) }));
        fieldOf(this.form, `player${row}`)?.focus();
        return false;
      }
      this.chosen.add(key);
    }
    return true;
  }
}

/** @type {(name: string, others: string[]) => Promise<boolean | null>} */
function isNamesake(name, others) {
  const blanks = { name: isolated(name), others: listed(others.map(isolated)) };
  const question = compose(others.length ? words.is_namesake : words.is_lone_namesake, blanks);
  return ask(question, words.yes, words.no_another);
}
