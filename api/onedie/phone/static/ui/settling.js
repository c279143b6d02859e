// Makes sure that a tap acts on the control that was under the thumb. A control that has just taken
// another's place is dimmed, and takes no tap for a moment. A button that waits looks busy.
//
// This covers changes that come by themselves, such as another phone's roll or a slow answer.
// guard.js covers what a tap reveals at once.

import { find, findAll } from "./dom.js";

const SETTLING_MILLISECONDS = 500;
// The sheet's rows are left out. They move with every roll, and a tap on one changes nothing.
const CONTROLS = "button, a[href]:not(#paper a)";

/**
 * For each control that has been dimmed, the `performance.now()` time from which it takes taps.
 * @type {WeakMap<Element, number>}
 */
const settledAt = new WeakMap();
/**
 * When the finger came down, until the click that follows. A screen reader may click with no finger.
 * @type {number | null}
 */
let pressedAt = null;

/** Returns the controls that can be tapped now, each with its name and its place on the screen. */
function controlsOnScreen() {
  const within = findAll("dialog[open]").at(-1) ?? find("main");
  const found = findAll(CONTROLS, within).filter((control) => control.getClientRects().length);
  return new Map(
    found.map((control) => {
      const name = control.getAttribute("aria-label") ?? control.textContent;
      return [control, { name, box: control.getBoundingClientRect() }];
    }),
  );
}

/**
 * Returns whether `box` covers the middle of `other`, which is where a thumb aims.
 * @type {(box: DOMRect, other: DOMRect) => boolean}
 */
function covers(box, other) {
  const x = other.left + other.width / 2;
  const y = other.top + other.height / 2;
  return box.left < x && x < box.right && box.top < y && y < box.bottom;
}

/**
 * Calls `change`, and then dims each control that has appeared, has got another name, or has moved
 * to where another one was. A control that has only become enabled is not dimmed.
 */
export function withSettling(/** @type {() => void} */ change) {
  const before = controlsOnScreen();
  change();
  for (const [control, { name, box }] of controlsOnScreen()) {
    const isInOthersPlace = [...before].some(
      ([old, was]) => old !== control && covers(box, was.box),
    );
    if (before.get(control)?.name !== name || isInOthersPlace) dim(control);
  }
}

function dim(/** @type {Element} */ control) {
  const until = performance.now() + SETTLING_MILLISECONDS;
  settledAt.set(control, until);
  control.classList.add("settling");
  setTimeout(() => {
    if (settledAt.get(control) === until) control.classList.remove("settling");
  }, SETTLING_MILLISECONDS);
}

// Go by when the finger came down, since a busy page may handle the tap much later. A click from
// the keyboard has no `detail`, and never waits.
addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), true);
addEventListener(
  "click",
  (event) => {
    const control = /** @type {Element} */ (event.target).closest(CONTROLS);
    const at = pressedAt ?? event.timeStamp;
    pressedAt = null;
    if (!control || !event.detail || at >= (settledAt.get(control) ?? 0)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

/**
 * Runs `work` while the button looks busy. If it is busy already, this does nothing.
 * @type {(button: Element, work: () => Promise<unknown>) => Promise<void>}
 */
export async function whileBusy(button, work) {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    button.removeAttribute("aria-busy");
  }
}
