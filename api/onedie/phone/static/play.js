// The game page: taps go into the queue, and the server's rendering of the sheet comes back.
"use strict";

const byId = (id) => document.getElementById(id);
const [board, pad, waiting, conflict] = ["board", "pad", "waiting", "conflict"].map(byId);
const words = JSON.parse(board.dataset.words);
const buttons = pad ? [...pad.querySelectorAll("button")] : [];
const hasGuesses = buttons.some((button) => button.name === "guess");
let state = JSON.parse(board.dataset.state);
let isCutOff = false;

const queue = new TapQueue({
  gameId: board.dataset.id,
  route: `${board.dataset.routes}/tap`,
  onChange: showTaps,
  onState: showState,
});

// A refusal's state is taken even if it is older, as after the server was restored from a backup.
function showState(next, mayBeOlder) {
  if (next.version === state.version || (next.version < state.version && !mayBeOlder)) return;
  state = next;
  const focused = board.contains(document.activeElement) && document.activeElement.id;
  board.innerHTML = state.board;
  byId("turn").innerHTML = state.turn;
  if (focused) byId(focused)?.focus({ preventScroll: true });
  document.body.classList.toggle("finished", state.finished);
  const news = byId("news");
  news.appendChild(document.createElement("p")).textContent = state.news;
  if (news.children.length > 10) news.firstChild.remove();
}

// The one rule known here, so that guessing works offline: a repeated number keeps the guess.
function guessAfter(taps) {
  const throws = [...state.throws];
  let announced = state.announced;
  const tied = () => {
    const [before, last] = throws.slice(-2);
    return last && last[0] && last[0] === before[0] ? last[1] : null;
  };
  for (const { fields } of taps) {
    if (fields.action !== "undo" && !fields.guess) throws.push([+fields.value, announced ?? tied()]);
    else if (fields.action === "undo" && !announced) throws.pop();
    announced = fields.guess ?? null;
  }
  return { standing: announced ?? tied(), isOpen: throws.length > 0 && !tied() };
}

function draw(parent, taps) {
  parent.replaceChildren();
  for (const { fields } of taps) {
    const face = Number(fields.value);
    const picture = `<svg class="die" role="img" aria-label="${face}"><use href="#face${face}"/></svg>`;
    parent.insertAdjacentHTML("beforeend", face ? picture : '<span class="chip"></span>');
    if (!face) parent.lastChild.textContent = words[fields.guess ?? fields.action];
  }
}

function showTaps() {
  const taps = queue.taps;
  // The stream may bring a tap's result before its own reply does.
  const ahead = taps.filter((tap) => tap.version >= state.version);
  const isStuck = (queue.isHeldUp && taps.length > 0) || isCutOff;
  const stuck = queue.isStored ? words.waiting : words.waiting_unsaved;
  const status = taps.length && isStuck ? stuck : isCutOff ? words.reconnecting : "";
  const shown = isStuck ? taps : ahead;
  waiting.hidden = !shown.length && !isStuck;
  draw(waiting.firstChild, shown);
  const text = status.replace("{count}", taps.length);
  if (waiting.lastChild.textContent !== text) waiting.lastChild.textContent = text;
  document.body.classList.toggle("behind", ahead.length > 0);

  const { standing, isOpen } = hasGuesses ? guessAfter(ahead) : {};
  const mayPlay = state.mayRoll || ahead.length > 0;
  for (const button of buttons) {
    let isOn = mayPlay && !(isOpen && !standing);
    if (button.value === "undo") isOn = state.mayUndo || ahead.length > 0;
    if (button.name === "guess") {
      isOn = mayPlay && isOpen;
      button.setAttribute("aria-pressed", button.value === standing);
    }
    // Unlike `disabled`, this lets the button keep the keyboard's focus.
    button.disabled = false;
    button.setAttribute("aria-disabled", !isOn);
    const hint = button.querySelector("small");
    if (hint) hint.textContent = ahead.length ? "" : state.hints[button.value - 1];
  }
  showRefusal(taps);
}

function showRefusal(taps) {
  const refusal = taps[0]?.refusal;
  if (!refusal) return conflict.close();
  byId("why").textContent = refusal.why;
  byId("theirs").innerHTML = refusal.theirs ?? "";
  draw(byId("mine"), taps);
  conflict.querySelector("[value=dropAll]").hidden = taps.length < 2;
  conflict.querySelector("[value=resend]").hidden = state.finished && taps[0].fields.action !== "undo";
  if (conflict.open) return;
  conflict.showModal();
  // A thumb already on its way to a face must not make the choice.
  const choices = [...conflict.querySelectorAll("button")];
  const lock = (isLocked) => choices.forEach((choice) => (choice.disabled = isLocked));
  lock(true);
  setTimeout(lock, 600, false);
}

conflict.addEventListener("click", ({ target }) => {
  if (target.matches("button") && queue.taps[0]?.refusal) queue[target.value](state.version);
});
// Escape is no choice.
conflict.addEventListener("close", showTaps);

pad?.addEventListener("click", (event) => {
  event.preventDefault();
  const button = event.target.closest("button");
  if (!button || button.getAttribute("aria-disabled") === "true") return;
  queue.add({ [button.name]: button.value }, state.version);
});

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || conflict.open) return;
  const value = { h: "higher", l: "lower" }[event.key.toLowerCase()] ?? event.key;
  buttons.find((button) => button.value === value)?.click();
});

let stream;
let timer;

function follow() {
  stream?.close();
  clearTimeout(timer);
  // A browser allows six connections to a host, so a hidden tab gives its own back.
  if (document.hidden) return;
  const followIn = (milliseconds, cutOff) => {
    clearTimeout(timer);
    timer = setTimeout(follow, milliseconds);
    isCutOff = cutOff;
    showTaps();
  };
  // Poor Wi-Fi can go silent without closing anything. The server pings every 15 seconds.
  const heard = () => {
    followIn(35000, false);
    queue.send();
  };
  timer = setTimeout(follow, 10000);
  stream = new EventSource(`${board.dataset.routes}/events?stamp=${state.stamp}`);
  stream.addEventListener("ping", heard);
  stream.addEventListener("game", (event) => {
    showState(JSON.parse(event.data));
    heard();
  });
  stream.addEventListener("deleted", () => {
    stream.close();
    location.reload();
  });
  // Left alone, EventSource gives up for good after a proxy's error page.
  stream.onerror = () => {
    stream.close();
    followIn(1000 + Math.random() * 1000, true);
  };
}

document.addEventListener("visibilitychange", follow);
addEventListener("online", follow);
addEventListener("pagehide", () => stream?.close());
addEventListener("pageshow", follow);
queue.changed();
