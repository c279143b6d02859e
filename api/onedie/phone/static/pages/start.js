// The script of the start page. It lists the games that have unsent taps, or are only on this
// phone.

import { sheetOf, VARIANTS } from "../game/rules.js";
import { format } from "../game/wording.js";
import { outcomeOf } from "../sync/queue.js";
import { asksAboutGameInTheWay } from "../sync/rematches.js";
import { nextId } from "../sync/series.js";
import {
  base,
  cloneTemplate,
  drawEach,
  find,
  findAll,
  page,
  rules,
  show,
  tallies,
  words,
} from "../ui/dom.js";
import { listenForHowToPlay } from "../ui/how_to_play.js";
import { store } from "../ui/site.js";

const MAX_WITHOUT_TAPS = 6;

/** Returns a truthy value if the game has no rolls, and another game has taken its place. */
const wasSwapped = (/** @type {Saved} */ saved) =>
  !outcomeOf(saved, store.queue(saved)).game.throws.length && nextId(store, saved.game.id);

/** Returns a few words on what the server still lacks of a game, or "" if it has everything. */
function statusOf(/** @type {Saved} */ saved) {
  const queue = store.queue(saved);
  if (queue.question || queue.refusal || asksAboutGameInTheWay(store, saved))
    return words.needs_you;
  if (queue.taps.length) return format(words.waiting, { count: queue.taps.length });
  return queue.origin ? words.only_here : "";
}

function draw() {
  const items = store
    .games()
    .filter(({ game }) => game.variant in VARIANTS)
    .filter((saved) => !wasSwapped(saved))
    .sort((a, b) => (b.playedAt ?? b.savedAt) - (a.playedAt ?? a.savedAt))
    .map((saved) => {
      const queue = store.queue(saved);
      const { game } = outcomeOf(saved, queue);
      const scores = sheetOf(game).players.map(({ name, score }) => ({ name, wins: score }));
      return { game, scores, status: statusOf(saved), isMine: saved.role !== null };
    });
  for (const { game, status } of items) if (status) listedIds.add(game.id);
  // A cached page has no list from the server, so show the phone's latest games instead.
  const shown = items.filter(
    ({ game, isMine }, n) =>
      listedIds.has(game.id) || (page.isCached && isMine && n < MAX_WITHOUT_TAPS),
  );
  find("#here").hidden = !shown.length;
  drawEach(find("#here ul"), shown, ({ game, scores, status }) => {
    const card = cloneTemplate("game");
    find("a", card).setAttribute("href", `${base}/play/${game.id}`);
    find("strong", card).textContent = rules[game.variant].name;
    show(find(".when", card), status);
    show(find(".standing", card), tallies(game, scores));
    return card;
  });
  for (const card of findAll("[data-game]"))
    card.hidden = shown.some(({ game }) => game.id === card.dataset.game);
  for (const id of listedIds) listedIds.add(store.resolve(id));
}

/**
 * The ids of the games that have had unsent taps since the page loaded. They stay on screen after
 * the taps are sent, since the list that the server drew is older.
 */
const listedIds = new Set();
store.listeners.add(draw);
listenForHowToPlay(() => ({}));
draw();

// Keep the pasted text in the history entry, so that Back restores it in every browser.
const box = /** @type {HTMLTextAreaElement} */ (find("#text"));
box.value ||= history.state?.pasted ?? "";
box.addEventListener("change", () => history.replaceState({ pasted: box.value }, ""));
if (box.value) find("main > details").setAttribute("open", "");
