// Hands the key in the address's fragment to the server, which keeps it in a cookie.
"use strict";

const joining = document.getElementById("joining");

async function join() {
  const key = location.hash.slice(1);
  const enter = () => location.replace(document.getElementById("game").href);
  if (!key) return enter();
  joining.textContent = joining.dataset.working;
  try {
    const reply = await fetch(joining.dataset.route, {
      method: "POST",
      headers: { Accept: "application/json" },
      body: new URLSearchParams({ key }),
    });
    if (reply.status === 429 || reply.status >= 500) throw new Error("try later");
    const answer = await reply.json();
    // Only now, so that a reload on poor Wi-Fi still has the key.
    history.replaceState(null, "", location.pathname);
    if (answer.written) enter();
    else joining.textContent = answer.why;
  } catch {
    setTimeout(join, 2000);
  }
}

addEventListener("hashchange", join);
join();
