// Opens "How to play" in a dialog. Nothing is fetched, and a form behind it keeps what was typed.

import { cloneTemplate, find, findAll, onClick } from "./dom.js";

/**
 * Makes the links to "How to play" open the dialog. `chosenAt` is given the link. It returns the
 * variant and the house rules that are chosen there, under the names of the set-up form's fields.
 * @type {(chosenAt: (link: HTMLElement) => Record<string, string | number>) => void}
 */
export function listenForHowToPlay(chosenAt) {
  onClick("a.how-to-play", (link) => {
    link.closest(".menu")?.removeAttribute("open");
    openHowToPlay(chosenAt(link));
  });
}

function openHowToPlay(/** @type {Record<string, string | number>} */ chosen) {
  const dialog = /** @type {HTMLDialogElement} */ (cloneTemplate("how-to-play"));
  const rollsEach = Number(chosen.rolls_per_player);
  if (Number.isInteger(rollsEach) && rollsEach > 1) {
    for (const count of findAll(".rolls-each", dialog)) count.textContent = String(rollsEach);
  }
  for (const game of findAll("[data-variant]", dialog)) {
    const { variant, rule = "", value } = game.dataset;
    if (chosen[rule]) game.hidden = chosen[rule] !== value;
    if (variant === chosen.variant) find(".games", dialog).prepend(game);
  }
  dialog.addEventListener("close", () => dialog.remove());
  find("main").prepend(dialog);
  dialog.showModal();
  find("h2", dialog).focus();
}
