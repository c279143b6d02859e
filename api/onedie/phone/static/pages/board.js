// The script of a group's board. The server streams the HTML of each part that changes.

import { format } from "../game/wording.js";
import { base, dialogOf, find, findAll, onClick, page, show, words } from "../ui/dom.js";
import { follow } from "../ui/follow.js";
import { patch } from "../ui/patch.js";
import { network, store } from "../ui/site.js";
import { keepAwake } from "../ui/wake.js";

const TABLES_ON_SCREEN = 15;
const PAGE_MILLISECONDS = 10_000;

const { period } = page;
const bigScreen = matchMedia("(min-width: 56rem) and (orientation: landscape)");
let turns = 0;
let isHeld = false;

/**
 * Returns the start of day number `day` in the month of `now`, in milliseconds since 1970. It uses
 * the device's time zone, and `day` may run over into the next or previous month.
 */
const dayStart = (/** @type {number} */ day, now = new Date()) =>
  +new Date(now.getFullYear(), now.getMonth(), day);

/**
 * Returns the period as a query string with `since` and `until`, or "" if it covers all time. A day
 * or a week begins at midnight in the device's time zone.
 */
function bounds() {
  if (period.name === "lesson") return `since=${period.since}&until=${period.until}`;
  if (period.name === "all") return "";
  const moment = new Date(period.at ?? Date.now());
  // getDay() counts from Sunday, but the week starts on Monday.
  const [daysBack, days] = period.name === "week" ? [(moment.getDay() + 6) % 7, 7] : [0, 1];
  const first = moment.getDate() - daysBack;
  return `since=${dayStart(first, moment)}&until=${dayStart(first + days, moment)}`;
}

/** Shows the current page of table cards and charts. Only a large screen splits them into pages. */
function showPage() {
  /**
   * Hides the items that are not on the current page, and returns the number of pages.
   * @type {(items: HTMLElement[], size: number) => number}
   */
  const showSome = (items, size) => {
    const pages = bigScreen.matches ? Math.ceil(items.length / size) : 1;
    for (const [n, item] of items.entries())
      item.hidden = pages > 1 && Math.floor(n / size) !== turns % pages;
    return pages;
  };
  const tablePages = showSome(findAll(".tables > li"), TABLES_ON_SCREEN);
  const pages = Math.max(tablePages, showSome(findAll("#scores > section"), 1));
  find("#turning").hidden = pages < 2;
  show(find("#turning .note"), tablePages > 1 && `${(turns % tablePages) + 1}/${tablePages}`);
}

function turnPage() {
  turns++;
  showPage();
}

/**
 * Shows the parts that the server has sent, and announces newly finished games to screen readers.
 */
function receive(/** @type {Record<string, string>} */ parts) {
  const playing = findAll(".tables .in_progress").map((card) => card.dataset.game);
  for (const [name, html] of Object.entries(parts)) {
    const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    patch(find(`#${name}`), fresh);
  }
  for (const card of findAll(".tables .finished")) {
    if (!playing.includes(card.dataset.game)) continue;
    const result = findAll(".line", card)
      .map((line) => line.textContent)
      .join(", ");
    const said = Object.assign(document.createElement("p"), {
      textContent: format(words.table_finished, { result }),
    });
    find("#news").append(said);
    if (find("#news").children.length > 10) find("#news > p").remove();
  }
  find("#download").setAttribute("href", `${base}/group/${page.group}/export.csv?${bounds()}`);
  showPage();
  return true;
}

if (period.name === "day") {
  show(
    find("#day"),
    new Date(period.at).toLocaleDateString(page.language, { dateStyle: "medium" }),
  );
} else if (period.name !== "today") {
  const lessonBounds = period.name === "lesson" ? `&${bounds()}` : "";
  history.replaceState(null, "", `?period=${period.name}${lessonBounds}`);
}
receive({});
follow({
  event: "board",
  address: (route) => `/group/${page.group}/${route}?${bounds()}`,
  receiver: () => receive,
  onDeleted: () => location.reload(),
});
store.listeners.add(() =>
  show(find("#connection"), network.isDown && `${words.no_connection} ${words.trying_again}`),
);
find("[name=until]")
  .closest("form")
  ?.addEventListener("submit", () => {
    find("[name=until]").setAttribute("value", String(dayStart(new Date().getDate() + 1)));
  });
// The period "lesson" lasts until midnight. After that, switch to showing today's games.
setInterval(() => {
  if (period.name === "lesson" && Date.now() >= period.until) location.replace("?period=today");
}, PAGE_MILLISECONDS);
bigScreen.addEventListener("change", showPage);
// Show the board's next page at intervals, unless the viewer has paused that or focused on a card
// or a chart.
setInterval(() => {
  const hasFocus = find(":is(#tables, #scores):focus-within");
  if (!isHeld && !hasFocus) turnPage();
}, PAGE_MILLISECONDS);
onClick("#turning [value=next]", turnPage);
onClick("#turning [value=hold]", (button) => {
  isHeld = !isHeld;
  button.setAttribute("aria-pressed", String(isHeld));
});
find("#enlarge")?.removeAttribute("hidden");
onClick("#enlarge", () => dialogOf("large").showModal());
keepAwake(true);
