// Makes the Copy buttons beside the links work.

import { find, findAll, words } from "./dom.js";

for (const button of findAll("[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    /** @type {HTMLInputElement} */ (find(`#${button.dataset.copies}`)).select();
    // Use execCommand, since navigator.clipboard is not available on plain HTTP.
    if (document.execCommand("copy")) button.textContent = words.copied;
  });
}
