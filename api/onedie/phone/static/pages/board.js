// A group's board. The server sends each part that has changed, over one connection.

import { find, findAll, page, show, words } from "../ui/dom.js";
import { follow } from "../ui/follow.js";
import { network, store } from "../ui/site.js";
import { keepAwake } from "../ui/wake.js";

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

follow({
  event: "board",
  address: (route) => `/group/${page.group}/${route}`,
  receiver: () => (parts) => {
    for (const [name, html] of Object.entries(parts)) replace(find(`#${name}`), html);
    return true;
  },
  onDeleted: () => location.reload(),
});
store.listeners.add(() =>
  show(find("#connection"), network.isDown && `${words.no_connection} ${words.trying_again}`),
);
keepAwake(true);
