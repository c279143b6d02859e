// Helpers for the DOM. They insert users' text only as text nodes, and never as HTML.

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
export const find = (selector, within = document) =>
  /** @type {HTMLElement} */ (within.querySelector(selector));

/** @type {(selector: string, within?: ParentNode) => HTMLButtonElement[]} */
export const findAll = (selector, within = document) =>
  /** @type {HTMLButtonElement[]} */ ([...within.querySelectorAll(selector)]);

/** The JSON data that the server put in the page for its scripts. */
export const page = JSON.parse(find("#page-data").textContent ?? "");
export const { base } = page;
/** True if the page is inside a frame, where it may only watch. */
export const isFramed = self !== top;
export const { words, rules } = /** @type {Json} */ (self).WORDING;

/** Returns a copy of the element inside the page's <template> with the id `${name}-template`. */
export function cloneTemplate(/** @type {string} */ name) {
  const template = /** @type {HTMLTemplateElement} */ (find(`#${name}-template`));
  return /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
}

/**
 * Puts `content` in the element, or hides the element if there is no content.
 * @type {(element: HTMLElement, content: string | (string | Node)[] | null | false) => void}
 */
export function show(element, content) {
  element.hidden = !content;
  const fresh = document.createElement("div");
  fresh.append(...[content || []].flat());
  // Leave unchanged content alone, or a screen reader would announce it again.
  if (element.innerHTML !== fresh.innerHTML) element.replaceChildren(...fresh.childNodes);
}

/** Returns a name in a <bdi>, so that a right-to-left name cannot reorder the sentence round it. */
export const isolated = (/** @type {string} */ name) =>
  Object.assign(document.createElement("bdi"), { textContent: name, translate: false });

/**
 * Returns a sentence as a list of strings and nodes, with each {name} replaced from `blanks`.
 * @type {(sentence: string, blanks: Record<string, string | Node | (string | Node)[]>) => (string | Node)[]}
 */
export const compose = (sentence, blanks) =>
  sentence
    .split(/\{(\w+)\}/)
    .flatMap((part, n) => (n % 2 ? blanks[part] : part))
    // Copy the nodes, since a sentence may use a blank twice, and a node can stand in only one place.
    .map((part) => (part instanceof Node ? part.cloneNode(true) : part));

/**
 * Joins the parts as "A, B and C".
 * @type {(parts: (string | Node | (string | Node)[])[]) => (string | Node)[]}
 */
export const listed = (parts) =>
  parts.flatMap((part, n) => {
    const separator = n === parts.length - 1 ? ` ${words.and_} ` : ", ";
    return [n === 0 ? "" : separator, part].flat();
  });

/**
 * Calls `handle` for a click on any element that matches. The click's default action is prevented,
 * unless `handle` returns false.
 * @type {(selector: string, handle: (control: HTMLButtonElement) => unknown) => void}
 */
export function onClick(selector, handle) {
  // Listen on the body, so that this runs before site.js blocks links when there is no connection.
  document.body.addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest(selector);
    if (control && handle(/** @type {HTMLButtonElement} */ (control)) !== false)
      event.preventDefault();
  });
}

export const dialogOf = (/** @type {string} */ id) =>
  /** @type {HTMLDialogElement} */ (find(`#${id}`));

/** @type {(die: Element, value: number) => void} */
export function setFace(die, value) {
  die.setAttribute("aria-label", String(value));
  find("use", die).setAttribute("href", `#face${value}`);
}

/** @type {(arrow: HTMLElement, guess: Guess | null) => void} */
export function setArrow(arrow, guess) {
  show(arrow, guess && (guess === "higher" ? "▲" : "▼"));
  arrow.setAttribute("aria-label", guess ? words[guess] : "");
}

/**
 * Makes `parent` hold one child for each item. A child is redrawn only if the item at its position
 * has changed, so the others keep their focus and any tap in progress.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function drawEach(parent, items, draw) {
  for (const [n, item] of items.entries()) {
    const old = /** @type {HTMLElement} */ (parent.children[n]);
    const key = JSON.stringify(item);
    if (drawn.get(old) === key) continue;
    const fresh = draw(item);
    const hadFocus = old?.contains(document.activeElement);
    drawn.set(fresh, key);
    if (old) old.replaceWith(fresh);
    else parent.append(fresh);
    if (hadFocus) find("a, button", fresh)?.focus({ preventScroll: true });
  }
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Returns a player's name for display in a result. With `isComputer` it adds "(computer)", unless
 * the name already starts with that word.
 * @type {(who: {name: string, isComputer?: boolean}) => (string | Node)[]}
 */
export const creditedName = ({ name, isComputer }) =>
  isComputer && !name.toLowerCase().startsWith(words.computer)
    ? compose(words.computer_for, { name: isolated(name) })
    : [isolated(name)];

/**
 * Returns one element for each entry, which shows its name and its `wins`. The entries for the
 * game's seats must come first, in seat order, and get the seats' colours.
 * @type {(game: Setup, entries: Omit<Wins, "number">[]) => HTMLElement[]}
 */
export const tallies = ({ players }, entries) =>
  entries.map((entry, seat) => {
    const tally = cloneTemplate("tally");
    tally.className = `seat${seat < players.length ? seat : ""}`;
    find("span", tally).replaceChildren(...creditedName(entry));
    find("b", tally).textContent = String(entry.wins);
    return tally;
  });
