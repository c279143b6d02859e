// Reads, fills in and redraws the set-up form, on its own page or in the game page's dialog.

import { trimmed } from "../game/names.js";
import { ROWS } from "../game/setup.js";
import { format, rulesText } from "../game/wording.js";
import { find, findAll, rules, show, words } from "./dom.js";

/** @type {(form: HTMLFormElement, name: string) => HTMLInputElement | null} */
export const fieldOf = (form, name) => form.querySelector(`[name=${name}]`);

export const readForm = (/** @type {HTMLFormElement} */ form) =>
  /** @type {Form} */ (Object.fromEntries(new FormData(form)));

/** @type {(form: HTMLFormElement, typed: Form) => void} */
export function fillForm(form, typed) {
  for (const [name, value] of Object.entries(typed)) {
    const field = fieldOf(form, name);
    if (field?.type === "checkbox") field.checked = Boolean(value);
    else if (field) field.value = value;
  }
  const now = readForm(form);
  const isUnusual = now.rolls_per_player !== "10" || now.dice !== "either";
  if (isUnusual || now.match === "all" || now.target_scoring === "own_roll") {
    find("#house-rules", form).setAttribute("open", "");
  }
  redraw(form);
}

/** Updates the names in the "who starts" list, and the text of the chosen variant's rules. */
function redraw(/** @type {HTMLFormElement} */ form) {
  const typed = readForm(form);
  const options = /** @type {Json[]} */ (findAll("#first_seat option", form));
  for (const row of ROWS) {
    const name = trimmed(typed[`player${row}`]) || (typed[`computer${row}`] && words.computer);
    options[row].textContent = name || format(words.player_number, { number: row + 1 });
    options[row].hidden = row > 0 && !name;
  }
  const { variant, match, target_scoring } = typed;
  const setup = { variant, house_rules: { match, target_scoring } };
  show(find("#variant-rules", form), variant in rules && rulesText(rules, setup));
}

export function listenToForm(/** @type {HTMLFormElement} */ form) {
  form.addEventListener("input", ({ target }) => {
    const { name, checked } = /** @type {HTMLInputElement} */ (target);
    const field = name.startsWith("computer") && fieldOf(form, name.replace("computer", "player"));
    if (field && !checked && field.value.toLowerCase().startsWith(words.computer)) field.value = "";
    redraw(form);
  });
  form.addEventListener("keydown", (event) => {
    const row = ROWS.find((each) => event.target === fieldOf(form, `player${each}`));
    if (row === undefined || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    (fieldOf(form, `player${row + 1}`) ?? find("#start", form)).focus();
  });
  redraw(form);
}

/** @type {(place: HTMLElement, problem: string | (string | Node)[]) => void} */
export function showProblem(place, problem) {
  show(place, problem);
  place.scrollIntoView({ block: "center" });
}

/**
 * Returns a message if the game needs a connection, because the server rolls or the computer plays.
 * Returns false if it can be played offline.
 */
export const whyServerIsNeeded = (/** @type {Setup} */ { dice, computer_seats }) =>
  dice === "server"
    ? words.needs_real_die
    : computer_seats.length > 0 && words.computer_needs_connection;
