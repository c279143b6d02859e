// A group's board. The server sends each part that has changed, over one connection.

import { format } from "../game/wording.js";
import { base, dialogOf, find, findAll, onClick, page, show, words } from "../ui/dom.js";
import { follow } from "../ui/follow.js";
import { patch } from "../ui/patch.js";
import { network, store } from "../ui/site.js";
import { keepAwake } from "../ui/wake.js";

const TABLES_ON_SCREEN = 15;
const PAGE_MILLISECONDS = 10_000;

const { period } = page;
const screen = matchMedia("(min-width: 56rem) and (orientation: landscape)");
let [turns, isHeld] = [0, false];

/** When the day of this month with this number starts, by this device's clock. */
const dayStart = (/** @type {number} */ day, now = new Date()) =>
  +new Date(now.getFullYear(), now.getMonth(), day);

/** The period's bounds by this device's clock, as a query. They move at midnight. */
function bounds() {
  if (period.name === "lesson") return `since=${period.since}&until=${period.until}`;
  if (period.name === "all") return "";
  const [now, isWeek] = [new Date(), period.name === "week"];
  const first = now.getDate() - (isWeek ? (now.getDay() + 6) % 7 : 0);
  return `since=${dayStart(first)}&until=${dayStart(first + (isWeek ? 7 : 1))}`;
}

function linkNames(/** @type {ParentNode} */ within) {
  if (!page.isHost) return;
  for (const name of findAll("[data-href]", within))
    name.setAttribute("href", name.dataset.href ?? "");
}

/** On a large screen, the tables and the charts that do not fit take turns. */
function showPage() {
  /** @type {(items: HTMLElement[], size: number) => number} Gives how many pages they fill. */
  const showSome = (items, size) => {
    const pages = screen.matches ? Math.ceil(items.length / size) : 1;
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

function receive(/** @type {Record<string, string>} */ parts) {
  const playing = findAll(".tables .in_progress").map((card) => card.dataset.game);
  for (const [name, html] of Object.entries(parts)) {
    const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    linkNames(fresh);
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

if (period.name !== "today") {
  history.replaceState(
    null,
    "",
    `?period=${period.name}${period.name === "lesson" ? `&${bounds()}` : ""}`,
  );
}
linkNames(document);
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
// A lesson ends with its day.
setInterval(
  () => period.name === "lesson" && Date.now() >= period.until && location.replace("?period=today"),
  PAGE_MILLISECONDS,
);
screen.addEventListener("change", showPage);
// Not under a reader who is about to press something.
setInterval(
  () => isHeld || find(":is(#tables, #scores):focus-within") || turnPage(),
  PAGE_MILLISECONDS,
);
onClick("#turning [value=next]", turnPage);
onClick("#turning [value=hold]", (button) => {
  isHeld = !isHeld;
  button.setAttribute("aria-pressed", String(isHeld));
});
find("#enlarge")?.removeAttribute("hidden");
onClick("#enlarge", () => dialogOf("large").showModal());
keepAwake(true);
