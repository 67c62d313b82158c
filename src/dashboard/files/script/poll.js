const RETRY_MS = 2000;

/**
 * Runs `task` again and again, never two at once, and by default only while this browser tab is visible.
 * @param {object} options
 * @param {AbortSignal} options.signal Ends the polling.
 * @param {number | (() => number)} options.everyMs The pause between two runs.
 * @param {() => Promise<void>} options.task
 * @param {(error: unknown) => void} options.onError
 * @param {Element} [options.whileInView] Also pauses while this is scrolled out of sight.
 * @param {number} [options.hiddenEveryMs] Goes on at this pace while the browser tab is hidden.
 * @returns {() => void} Cuts the current or next pause short.
 */
export function poll({ signal, everyMs, task, onError, whileInView, hiddenEveryMs }) {
  let isInView = !whileInView;
  let wake = () => {};
  const refresh = () => wake();

  const observer = new IntersectionObserver(entries => {
    isInView = entries[entries.length - 1].isIntersecting;
    refresh();
  });
  if (whileInView) observer.observe(whileInView);
  document.addEventListener('visibilitychange', refresh, { signal });
  signal.addEventListener('abort', refresh);

  async function runOnce() {
    const pauseMs = () => (document.hidden && hiddenEveryMs) || (typeof everyMs === 'number' ? everyMs : everyMs());
    try {
      await task();
      return pauseMs();
    } catch (error) {
      if (!signal.aborted) onError(error);
      return Math.max(pauseMs(), RETRY_MS);
    }
  }

  async function loop() {
    while (!signal.aborted) {
      const { promise: woken, resolve } = Promise.withResolvers();
      wake = () => resolve(undefined);
      const timer = isInView && (!document.hidden || hiddenEveryMs) ? setTimeout(wake, await runOnce()) : undefined;
      await woken;
      clearTimeout(timer);
    }
    observer.disconnect();
    signal.removeEventListener('abort', refresh);
  }

  loop();
  return refresh;
}
