// Starting a game. Where the site can work offline, the game begins on the phone, so that a
// connection that fails just then loses nothing.

import { VARIANTS } from "../game/rules.js";
import { format } from "../game/wording.js";
import { beginGame, newOrigin } from "../sync/session.js";
import { base, find, findAll, page, show, words } from "../ui/dom.js";
import { hasWorker, network, outbox, store } from "../ui/site.js";

const PATIENCE_MILLISECONDS = 2500;
const ROWS = [0, 1, 2, 3];

const form = /** @type {HTMLFormElement} */ (find("#main-form"));
const nameFields = ROWS.map((row) => find(`#player${row}`)).filter(
  (field) => field instanceof HTMLInputElement,
);
let isStarting = false;

if (page.isCached) {
  for (const [row, field] of nameFields.entries()) field.value = store.read("names")?.[row] ?? "";
}
for (const [row, field] of nameFields.entries()) {
  const [option] = findAll(`#first_seat [value="${row}"]`);
  const unnamed = option.textContent;
  const rename = () => {
    option.textContent = field.value.trim() || unnamed;
    option.hidden = row > 0 && !field.value.trim();
  };
  rename();
  field.addEventListener("input", rename);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    (nameFields[row + 1] ?? find("#start")).focus();
  });
}

addEventListener("pageshow", () => {
  isStarting = false;
});

form.addEventListener("submit", async (event) => {
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  if (!button || !["start", "alone"].includes(button.name)) return;
  const typed = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  const isAlone = button.name === "alone";
  if (!isAlone) store.write("names", nameFields.map((field) => field.value.trim()).filter(Boolean));
  // Written rolls, the computer and carrying a series on are the server's business.
  const needsServer = "rolls" in typed || (typed.computer && !isAlone);
  if (!hasWorker() || needsServer || (typed.carry_on && !network.isDown)) return;
  event.preventDefault();
  const setup = setupOf(typed, isAlone);
  if (typeof setup === "string") return complain(setup);
  if (isStarting) return;
  isStarting = true;
  const id = beginGame(store, setup, { ...newOrigin(setup), group: typed.group || undefined });
  await firstAnswer(id);
  const refusal = store.read(`queue.${id}`)?.refusal;
  if (!refusal) return location.assign(`${base}/play/${store.resolve(id)}`);
  store.forget(id);
  isStarting = false;
  complain(refusal.why);
});

function complain(/** @type {string} */ problem) {
  show(find("#problem"), problem);
  find("#problem").scrollIntoView({ block: "center" });
}

/** Waits until the server has made or refused the game, but not for long. */
async function firstAnswer(/** @type {string} */ id) {
  outbox.send();
  // A game that the phone could not store must not leave this page before the server has it.
  const until = store.unsaved.size ? Infinity : Date.now() + PATIENCE_MILLISECONDS;
  const isOpen = () => store.resolve(id) === id && !store.read(`queue.${id}`)?.refusal;
  while (isOpen() && Date.now() < until && (!network.isDown || store.unsaved.size)) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/**
 * The form as a set-up, or what is wrong with it. The server judges it again.
 * @type {(typed: Record<string, string>, isAlone: boolean) => Setup | string}
 */
function setupOf(typed, isAlone) {
  const nameIn = (/** @type {number} */ row) => typed[`player${row}`].trim().normalize();
  const named = ROWS.filter(nameIn);
  const rows = (named.length ? named : [0]).slice(0, isAlone ? 1 : 4);
  const players = rows.map((row) => nameIn(row) || format(words.player_number, { number: 1 }));
  const { needsTargets, houseRule } = VARIANTS[typed.variant];
  const targets = needsTargets ? rows.map((row) => Number(typed[`target${row}`])) : null;
  const likeness = players.map((name) =>
    name
      .toLowerCase()
      .replace(/\p{Cf}/gu, "")
      .replace(/\s+/g, " "),
  );
  for (const [seat, name] of players.entries()) {
    const faults = {
      name_too_long: [...name].length > 40,
      name_control: /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(name),
      name_taken: likeness.indexOf(likeness[seat]) < seat,
      target_taken: targets && targets.indexOf(targets[seat]) < seat,
    };
    const [cause] = Object.entries(faults).find(([, isAtFault]) => isAtFault) ?? [];
    if (cause) return format(words.refusals[cause], { number: rows[seat] + 1 });
  }
  const rolls_per_player = Number(typed.rolls_per_player.trim() || 10);
  if (!Number.isInteger(rolls_per_player) || rolls_per_player < 2 || rolls_per_player > 100) {
    return words.refusals.rolls_per_player;
  }
  let first_seat = rows.indexOf(Number(typed.first_seat));
  if (typed.first_seat === "lots") first_seat = Math.floor(Math.random() * rows.length);
  else if (first_seat < 0 && (typed.first_seat === "0" || rows.length === 1)) first_seat = 0;
  if (first_seat < 0) return words.refusals.empty_seat;
  if (typed.dice === "server" && network.isDown) return words.die_needs_connection;
  const house_rules = { rolls_per_player, first_seat, match: "any", target_scoring: "any_roll" };
  if (houseRule) house_rules[houseRule] = typed[houseRule];
  return {
    variant: typed.variant,
    players,
    targets,
    house_rules,
    dice: typed.dice,
    computer_seats: [],
  };
}
