// The script of a join link. It sends the key after # to the server, which stores it in a cookie.

import { find, show, words } from "../ui/dom.js";
import { network } from "../ui/site.js";

const joining = find("#joining");

async function join() {
  // Leave out a full stop or a bracket that a chat app has taken to be a part of the link.
  const key = location.hash.slice(1).replace(/[^\w-].*/, "");
  const enter = () => location.replace(find("#game").getAttribute("href") ?? "");
  if (!key) return enter();
  show(
    joining,
    network.isDown ? `${words.no_connection} ${words.trying_again}` : words.opening_game,
  );
  const answer = await network.ask(joining.dataset.route ?? "", { key });
  if (!answer) {
    setTimeout(join, 500);
    return;
  }
  // Remove the key from the URL only now, so that a reload on poor Wi-Fi still has it.
  history.replaceState(null, "", location.pathname);
  if (answer.refusal) return show(joining, answer.refusal.why);
  enter();
}

addEventListener("hashchange", join);
join();
