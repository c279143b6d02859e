// Stops the second tap of a double tap from acting on whatever the first one revealed. It also
// stops a held Enter key from repeating.
//
// A tap on a face, a guess or "Roll for me" does not block the next tap, since two quick taps on
// the keypad are both meant. This is a classic script and not a module, so that it runs before the
// page can be tapped.

(() => {
  const GUARD_MILLISECONDS = 350;
  const ARRIVAL_MILLISECONDS = 500;
  const CONTROLS = "a, button, summary, label, [type=checkbox], [type=radio], #paper tr";
  const KEYPAD = "#pad [name]:not([value=undo])";
  let from = 0;
  let until = 0;
  let pressedAt = -1;
  let timer = 0;

  /**
   * Ignores the taps that begin between these two times from performance.now().
   * @type {(start: number, end: number) => void}
   */
  function guard(start, end) {
    from = start;
    until = end;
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
      // Let clicks from a script or the keyboard through. The latter have no `detail`.
      if (!event.isTrusted || !event.detail) return;
      const target = /** @type {Element} */ (event.target);
      // A CSS class blocks taps for a moment, but a busy page may handle such a tap only after the
      // class is removed. So also ignore a click whose finger came down during that moment.
      if (from < pressedAt && pressedAt < until) {
        event.preventDefault();
        event.stopPropagation();
      } else if (target.closest(CONTROLS) && !target.closest(KEYPAD)) {
        guard(Math.max(event.timeStamp, pressedAt), event.timeStamp + GUARD_MILLISECONDS);
      }
    },
    true,
  );

  // If a tap on another of our pages led here, this page has just taken that one's place. On a slow
  // line, a second tap may come only now. So dim the buttons and ignore taps for a moment.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (arrival?.type === "navigate" && document.referrer.startsWith(`${origin}/`)) {
    guard(0, performance.now() + ARRIVAL_MILLISECONDS);
    const { classList } = document.documentElement;
    classList.add("arriving");
    setTimeout(() => classList.remove("arriving"), ARRIVAL_MILLISECONDS);
  }
})();
