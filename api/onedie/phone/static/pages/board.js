// A group's board. The server sends each part that has changed, over one connection.

import { base, find, findAll, page, show, words } from "../ui/dom.js";
import "../ui/site.js";
import { keepAwake } from "../ui/wake.js";

// The server pings every five seconds.
const SILENCE_MILLISECONDS = 12_000;
const RETRY_MILLISECONDS = 2000;

/** @type {EventSource | undefined} */
let source;
let timer = 0;

function connect() {
  source?.close();
  clearTimeout(timer);
  // A hidden tab must not hold one of the browser's six connections.
  if (document.hidden) return;
  source = new EventSource(`${base}/phone/group/${page.group}/stream`);
  timer = setTimeout(lost, SILENCE_MILLISECONDS);
  source.addEventListener("ping", heard);
  source.addEventListener("board", ({ data }) => {
    for (const [name, html] of Object.entries(JSON.parse(data))) replace(find(`#${name}`), html);
    heard();
  });
  source.addEventListener("deleted", () => location.reload());
  source.onerror = () => {
    source?.close();
    clearTimeout(timer);
    timer = setTimeout(lost, RETRY_MILLISECONDS);
  };
}

function heard() {
  show(find("#connection"), null);
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE_MILLISECONDS);
}

function lost() {
  show(find("#connection"), `${words.no_connection} ${words.trying_again}`);
  connect();
}

/**
 * What the reader has unfolded or moved the focus to stays so.
 * @type {(part: HTMLElement, html: string) => void}
 */
function replace(part, html) {
  const isUnfolded = Boolean(find("details[open]", part));
  const focused = findAll("a, summary", part).indexOf(/** @type {Json} */ (document.activeElement));
  part.innerHTML = html;
  find("details", part)?.toggleAttribute("open", isUnfolded);
  findAll("a, summary", part)[focused]?.focus({ preventScroll: true });
}

document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", connect);
keepAwake(true);
