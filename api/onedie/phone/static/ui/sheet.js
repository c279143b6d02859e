// Draws the scores, the sheet and whose turn it is, by filling in the server's markup.

import { mayEdit } from "../game/claims.js";
import { tallyOf } from "../game/people.js";
import { wasSwappedAway } from "../game/rematch.js";
import { explain, format, pointsText, rulesText } from "../game/wording.js";
import { loggerOf } from "../sync/seats.js";
import {
  base,
  cloneTemplate,
  compose,
  creditedName,
  drawEach,
  find,
  isolated,
  listed,
  rules,
  setArrow,
  setFace,
  show,
  words,
} from "./dom.js";

/**
 * @param {Game} game
 * @param {Sheet} sheet
 * @param {string[]} chances What to say of each seat's chance of winning, if anything.
 */
export function drawScores(game, sheet, chances) {
  const items = sheet.players.map((player) => ({
    ...player,
    isNext: sheet.next?.seat === player.seat,
    isComputer: game.computer_seats.includes(player.seat),
    left: sheet.next && format(words.rolls_left, { count: player.rolls_left }),
    chance: chances[player.seat] ?? null,
  }));
  drawEach(find(".scores"), items, (item) => {
    const element = cloneTemplate("score");
    element.className = `seat${item.seat}`;
    if (item.isNext) element.setAttribute("aria-current", "true");
    find("bdi", element).textContent = item.name;
    find("b", element).textContent = String(item.score);
    show(find(".chip", element), item.target ? format(words.target_is, item) : null);
    show(find(".left", element), item.left && item.isComputer ? words.computer : item.left);
    show(find(".chance", element), item.chance);
    return element;
  });
}

/**
 * Calls `draw`, and keeps the sheet where it was if the reader has scrolled up from its last row.
 */
export function keepingScrollPosition(/** @type {() => void} */ draw) {
  const paper = find("#paper");
  const reach = () => paper.scrollHeight - paper.clientHeight;
  const fromTop = paper.scrollTop < -8 ? reach() + paper.scrollTop : null;
  draw();
  if (fromTop !== null) paper.scrollTop = fromTop - reach();
}

/** @type {(game: Game, sheet: Sheet, role: Role) => void} */
export function drawSheet(game, sheet, role) {
  const paper = find("#paper");
  find("table", paper).hidden = !sheet.rolls.length;
  find(".blank", paper).hidden = sheet.rolls.length > 0;
  show(find(".blank span", paper), rulesText(rules, game));
  const starter = isolated(game.players[game.house_rules.first_seat]);
  show(
    find(".blank strong", paper),
    game.players.length > 1 && !game.ended && compose(words.starts, { name: starter }),
  );
  for (const seat of [0, 1, 2, 3]) {
    const heading = find(`thead .seat${seat}`, paper);
    heading.hidden = seat >= game.players.length;
    show(find("bdi", heading), game.players[seat] ?? null);
  }
  find("table", paper).className = `seats${game.players.length}`;

  const used = sheet.rolls.at(-1)?.uses ?? [];
  const items = sheet.rolls.map((row) => ({
    row,
    seats: game.players.length,
    isUsed: used.includes(row.index),
    why: explain(rules, game.variant, sheet, row),
    link: mayEdit(game, role, row) && `${base}/play/${game.id}/rolls/${row.index}`,
  }));
  drawEach(find("tbody", paper), items, drawRow);
}

/** @param {{row: Row, seats: number, isUsed: boolean, why: string, link: string | false}} item */
function drawRow({ row, seats, isUsed, why, link }) {
  const element = cloneTemplate("row");
  const marks = { used: isUsed, scored: row.points, crossed: row.crossed, waiting: row.waiting };
  element.className = row.kind;
  for (const [name, isOn] of Object.entries(marks)) element.classList.toggle(name, Boolean(isOn));
  find(".throw > small", element).textContent = String(row.index + 1);
  setFace(find(".die", element), row.value);
  setArrow(find(".arrow", element), row.guess);
  const remark = [row.crossed && words.crossed_off, row.waiting && words.is_waiting];
  show(find(".throw > .unseen", element), remark.filter(Boolean).join(" "));
  const anchor = find("a", element);
  if (link) {
    const label = format(words.correct_roll, { number: row.index + 1, value: row.value });
    Object.assign(anchor, { href: link, id: `roll${row.index}` }).setAttribute("aria-label", label);
    anchor.dataset.index = String(row.index);
  }
  for (const seat of [0, 1, 2, 3]) {
    const cell = find(`.seat${seat}`, element);
    if (seat >= seats) cell.remove();
    else if (seat === row.scorer) find("b", cell).textContent = String(row.total);
    else cell.textContent = seat === row.seat && row.kind === "turn" ? "–" : "";
  }
  find(".why > span", element).textContent = why;
  const first = row.uses[0] + 1;
  const last = row.uses[row.uses.length - 1] + 1;
  const numbers = first === last ? first : `${first}–${last}`;
  show(find(".uses", element), row.uses.length > 0 && format(words.uses, { numbers }));
  return element;
}

/** @type {(game: Game, sheet: Sheet) => void} */
export function drawTurn(game, sheet) {
  const line = find("#turn p");
  const { next } = sheet;
  const seat = next && loggerOf(game, next.seat);
  line.className = `seat${seat}`;
  show(find(".who", line), seat !== null && [isolated(game.players[seat])]);
  show(find(".says", line), next ? turnText(game, sheet, next) : verdict(game, sheet));
}

/** @type {(game: Game, sheet: Sheet, next: Next) => string} */
function turnText(game, sheet, next) {
  if (game.rolling) return words.server_rolls;
  if (next.kind === "opening") return words.opens;
  if (game.computer_seats.includes(Number(next.seat))) return words.computer_rolls;
  let key = next.needs_guess ? "to_guess" : "to_roll";
  if (next.standing_guess) {
    key = `${sheet.rolls.at(-1)?.kind === "tie" ? "after_tie" : "guessed"}_${next.standing_guess}`;
  }
  return format(words[key], { previous: next.previous });
}

/**
 * Returns the text that says who won, or that the game was ended early.
 * @type {(game: Game, sheet: Sheet) => (string | Node)[]}
 */
export function verdict(game, { players, winners }) {
  if (!winners.length) return [wasSwappedAway(game) ? words.was_swapped : words.was_stopped];
  const names = listed(
    winners.map((seat) => {
      const name = Object.assign(document.createElement("span"), { className: `seat${seat}` });
      name.append(...creditedName(tallyOf(game).people[seat]));
      return name;
    }),
  );
  let sentence = winners.length === 1 ? words.one_winner : words.shared_win;
  if (players.length === 1) sentence = words.alone_result;
  return compose(sentence, { names, points: pointsText(rules, players[winners[0]].score) });
}

let lastHeard = "";

/**
 * Announces the last roll and the next turn to screen readers, if they have changed since the
 * previous call. The first call announces nothing.
 * @type {(game: Game, sheet: Sheet) => void}
 */
export function announce(game, sheet) {
  const said = news(game, sheet);
  const log = find("#news");
  // Include the number of rolls, since two rolls in a row may give the same sentence.
  const state = `${sheet.rolls.length} ${said}`;
  if (lastHeard && state !== lastHeard) {
    log.append(Object.assign(document.createElement("p"), { textContent: said }));
  }
  if (log.children.length > 10) log.firstElementChild?.remove();
  lastHeard = state;
}

/** @type {(game: Game, sheet: Sheet) => string} */
function news(game, sheet) {
  const row = game.announced ? undefined : sheet.rolls.at(-1);
  const nameOf = (/** @type {number} */ seat) => sheet.players[seat].name;
  const parts = [];
  if (row) {
    if (row.seat !== null) parts.push(`${nameOf(row.seat)}:`);
    parts.push(explain(rules, game.variant, sheet, row));
    const points = pointsText(rules, row.total ?? 0);
    if (row.scorer !== null)
      parts.push(format(words.has_total, { name: nameOf(row.scorer), points }));
  }
  const turn = [...find("#turn p").children].filter((part) => !part.hasAttribute("hidden"));
  return [...parts, ...turn.map((part) => part.textContent)].join(" ");
}
