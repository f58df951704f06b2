// Tells `render` whether a page is still at work. It runs among the page's own scripts, to see their timers.

(() => {
  /** A longer timer is no part of drawing the page. In milliseconds. */
  const LONGEST_AWAITED = 3000;
  const { setTimeout: startTimer, clearTimeout: stopTimer, requestAnimationFrame: askFrame } = window;
  const now = performance.now.bind(performance);
  /** @type {Set<number | undefined>} */
  const timers = new Set();
  let lastChange = now();

  /**
   * @param {TimerHandler} handler
   * @param {number} [delay]
   * @param {unknown[]} rest
   */
  window.setTimeout = (handler, delay, ...rest) => {
    if (typeof handler !== "function" || Number(delay) > LONGEST_AWAITED) return startTimer(handler, delay, ...rest);
    const id = startTimer(() => {
      timers.delete(id);
      handler.apply(window, rest);
    }, delay);
    timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    stopTimer(id);
  };

  new MutationObserver(() => (lastChange = now())).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
  });

  // After two frames, whatever watches the scrolling has run.
  const pulse = () =>
    new Promise((resolve) => {
      const answer = () => resolve({ timers: timers.size, quiet: now() - lastChange });
      askFrame(() => askFrame(answer));
      startTimer(answer, 1000);
    });
  Object.defineProperty(window, Symbol.for("wrapsmith"), { value: pulse });
})();
