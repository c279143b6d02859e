// Small helpers for the page. Users' text only ever becomes text nodes.

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
export const find = (selector, within = document) =>
  /** @type {HTMLElement} */ (within.querySelector(selector));

/** @type {(selector: string, within?: ParentNode) => HTMLButtonElement[]} */
export const findAll = (selector, within = document) =>
  /** @type {HTMLButtonElement[]} */ ([...within.querySelectorAll(selector)]);

/** What the server put in the page for the scripts. */
export const page = JSON.parse(find("#page-data").textContent ?? "");
export const { base } = page;
/** In another site's frame, a page only watches. */
export const isFramed = self !== top;
export const { words, rules } = /** @type {Json} */ (self).WORDING;

/** A copy of one of the page's templates, which the server's own macros rendered. */
export function cloneTemplate(/** @type {string} */ name) {
  const template = /** @type {HTMLTemplateElement} */ (find(`#${name}-template`));
  return /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
}

/**
 * Puts `content` in the element, and hides it if there is none.
 * @type {(element: HTMLElement, content: string | (string | Node)[] | null | false) => void}
 */
export function show(element, content) {
  element.hidden = !content;
  const fresh = document.createElement("div");
  fresh.append(...[content || []].flat());
  // Unchanged text is left alone, or a screen reader would say it again.
  if (element.innerHTML !== fresh.innerHTML) element.replaceChildren(...fresh.childNodes);
}

/** Keeps a right-to-left name from reordering the sentence around it. */
export const isolated = (/** @type {string} */ name) =>
  Object.assign(document.createElement("bdi"), { textContent: name, translate: false });

/**
 * A sentence whose blanks are nodes.
 * @type {(sentence: string, blanks: Record<string, string | Node | (string | Node)[]>) => (string | Node)[]}
 */
export const compose = (sentence, blanks) =>
  sentence.split(/\{(\w+)\}/).flatMap((part, n) => (n % 2 ? blanks[part] : part));

/** @type {(parts: (string | Node | (string | Node)[])[]) => (string | Node)[]} "A, B and C". */
export const listed = (parts) =>
  parts.flatMap((part, n) =>
    [n === 0 ? "" : n === parts.length - 1 ? ` ${words.and_} ` : ", ", part].flat(),
  );

/**
 * Handles a click on any such control, unless `handle` gives false.
 * @type {(selector: string, handle: (control: HTMLButtonElement) => unknown) => void}
 */
export function onClick(selector, handle) {
  // Before the site's own listener, which stops what needs a connection.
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
 * Makes `parent` hold one child for each item, and draws only those whose item has changed. The
 * others keep their focus, and a thumb that is on one does not lose it.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 */
export function drawEach(parent, items, draw) {
  for (const [n, item] of items.entries()) {
    const [old, key] = [/** @type {HTMLElement} */ (parent.children[n]), JSON.stringify(item)];
    if (drawn.get(old) === key) continue;
    const [fresh, hadFocus] = [draw(item), old?.contains(document.activeElement)];
    drawn.set(fresh, key);
    if (old) old.replaceWith(fresh);
    else parent.append(fresh);
    if (hadFocus) find("a, button", fresh)?.focus({ preventScroll: true });
  }
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** @type {(who: {name: string, isComputer?: boolean}) => (string | Node)[]} */
export const creditedName = ({ name, isComputer }) =>
  isComputer && !name.toLowerCase().startsWith(words.computer)
    ? compose(words.computer_for, { name: isolated(name) })
    : [isolated(name)];

/**
 * A name and a number for each entry. The first ones have the colours of the game's seats.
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
