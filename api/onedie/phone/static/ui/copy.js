// The Copy buttons beside the links.

import { find, findAll, words } from "./dom.js";

for (const button of findAll("[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    /** @type {HTMLInputElement} */ (find(`#${button.dataset.copies}`)).select();
    // navigator.clipboard is missing on plain HTTP.
    if (document.execCommand("copy")) button.textContent = words.copied;
  });
}
