// Updates a part of the page in place, so that focus, clicks and open <details> are not lost.

/**
 * Updates the children of `part` from those of `fresh`, pairing them by id or else in order. An
 * element keeps its `open` and `hidden` attributes.
 * @type {(part: Element, fresh: ParentNode) => void}
 */
export function patch(part, fresh) {
  const idOf = (/** @type {Json} */ node) => node.id || "";
  const unused = [...part.childNodes];
  const children = [...fresh.childNodes].map((node) => {
    const at = unused.findIndex(
      (old) => old.nodeName === node.nodeName && idOf(old) === idOf(node),
    );
    if (at < 0) return node;
    const [old] = unused.splice(at, 1);
    if (old instanceof Element && node instanceof Element) patchElement(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
    return old;
  });
  for (const old of unused) old.remove();
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  for (const [n, child] of children.entries()) {
    if (part.childNodes[n] !== child) part.insertBefore(child, part.childNodes[n] ?? null);
  }
  if (focused.isConnected && document.activeElement !== focused)
    focused.focus({ preventScroll: true });
}

/** @type {(old: Element, fresh: Element) => void} */
function patchElement(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open" && name !== "hidden")
      old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patch(old, fresh);
}
