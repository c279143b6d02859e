// The second tap of a double tap never acts on what the first one revealed, and a held key acts once.
//
// This is no module, so that it runs before a new page can be tapped. The faces, the guesses and
// "Roll for me" reveal nothing, and two quick taps on them are two.

(() => {
  const GUARD_MILLISECONDS = 350;
  const CONTROLS = "a, button, summary, label, [type=checkbox], [type=radio], #paper tr";
  const KEYPAD = "#pad [name]:not([value=undo])";
  let [from, until, pressedAt, timer] = [0, 0, -1, 0];

  /** Both are on the page's monotonic clock. @type {(start: number, end: number) => void} */
  function guard(start, end) {
    [from, until] = [start, end];
    const { classList } = document.documentElement;
    classList.add("guarded");
    clearTimeout(timer);
    timer = setTimeout(() => classList.remove("guarded"), end - performance.now());
  }

  addEventListener(
    "keydown",
    (event) => {
      const isTyping = event.target instanceof HTMLTextAreaElement;
      if (event.repeat && event.key === "Enter" && !isTyping) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    true,
  );
  addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), true);
  addEventListener(
    "click",
    (event) => {
      // A key press has no `detail`.
      if (!event.isTrusted || !event.detail) return;
      const target = /** @type {Element} */ (event.target);
      // On a busy page the style may be gone by the time that the second tap is delivered.
      if (from < pressedAt && pressedAt < until) {
        event.preventDefault();
        event.stopPropagation();
      } else if (target.closest(CONTROLS) && !target.closest(KEYPAD)) {
        guard(Math.max(event.timeStamp, pressedAt), event.timeStamp + GUARD_MILLISECONDS);
      }
    },
    true,
  );

  // This page's clock started with the tap that led here.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isTappedOpen = arrival?.type === "navigate" && document.referrer.startsWith(`${origin}/`);
  if (isTappedOpen && performance.now() < GUARD_MILLISECONDS) guard(0, GUARD_MILLISECONDS);
})();
