// A button that has just come under the pointer would get a click that was meant for what was there before.

const STEADY_MS = 800;

/** @param {HTMLElement} button Where it is in the layout, which scrolling does not change. */
function placeOf(button) {
  let [left, top] = [0, 0];
  for (let /** @type {Element | null} */ it = button; it instanceof HTMLElement; it = it.offsetParent) {
    left += it.offsetLeft;
    top += it.offsetTop;
  }
  return `${left},${top}`;
}

/**
 * @param {HTMLElement} button
 * @returns {() => number} Gives the time from which the button may take a press. Call it often, to notice every move.
 */
export function steadyFrom(button) {
  let [place, since] = ['', 0];
  return () => {
    const now = placeOf(button);
    if (now !== place || document.hidden) [place, since] = [now, performance.now()];
    return since + STEADY_MS;
  };
}
