// Conveniences on forms that work without them.
"use strict";

const starter = document.getElementById("first_seat");
for (const option of starter?.options ?? []) {
  const input = document.getElementById(`player${option.value}`);
  const unnamed = option.text;
  const rename = () => {
    option.text = input.value.trim() || unnamed;
    option.hidden = option.index > 0 && !input.value.trim();
  };
  input?.addEventListener("input", rename);
  if (input) rename();
}

for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copies).select();
    // navigator.clipboard is missing on plain HTTP.
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  });
}
