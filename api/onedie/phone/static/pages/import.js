// The script of the page for pasted or uploaded rolls. It numbers the lines, and points at errors.

import { find, findAll, page } from "../ui/dom.js";
import { listenToForm } from "../ui/form.js";
import "../ui/site.js";

const form = /** @type {HTMLFormElement} */ (find("#main-form"));
const box = /** @type {HTMLTextAreaElement} */ (find("#text"));
const numbers = find(".numbered pre");

function numberLines() {
  const lines = box.value.split("\n");
  numbers.textContent = `${lines.map((_, index) => index + 1).join("\n")}\n\n`;
  numbers.scrollTop = box.scrollTop;
}

/** Selects the line with this number in the text box, and scrolls it to the middle. */
function pointAt(/** @type {number} */ number) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  box.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  // Do not focus the box if there is a choice to make, since the keyboard would cover it.
  if (!find("section > .columns, section > [name=by_player]")) box.focus({ preventScroll: true });
  box.scrollTop = (number - box.rows / 2) * Number.parseFloat(getComputedStyle(box).lineHeight);
}

// Turn wrapping off, so that each line stays beside its number.
box.wrap = "off";
numbers.hidden = false;
box.addEventListener("input", numberLines);
box.addEventListener("scroll", () => {
  numbers.scrollTop = box.scrollTop;
});
if (page.line) pointAt(page.line);
numberLines();

/** Hides a preview that assumes who started, while the form has other names or another starter. */
function hideStalePreview() {
  const fields = /** @type {HTMLInputElement[]} */ (findAll("input[name^=player]", form));
  const starter = /** @type {HTMLOptionElement} */ (find("#first_seat :checked", form));
  const isChanged = !starter.defaultSelected || fields.some((f) => f.value !== f.defaultValue);
  find("#assumed").hidden = isChanged;
  find("#order-changed").hidden = !isChanged;
}

if (find("#assumed")) form.addEventListener("input", hideStalePreview);
if (find("#variant")) {
  listenToForm(form);
  // Redraw the form after Back, since the browser restores its fields after this script has run.
  addEventListener("pageshow", () => setTimeout(() => form.dispatchEvent(new Event("input"))));
}
