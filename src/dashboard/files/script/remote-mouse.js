// The person's mouse and finger on the live view.

import { modifiers } from './remote-keys.js';

/** @import { Frame, RawInput } from './types.js' */

const BUTTONS = ['left', 'middle', 'right'];
const DRAG_THRESHOLD_PX = 5;

/**
 * @param {HTMLElement} screen
 * @param {object} options
 * @param {(input: RawInput) => void} options.send
 * @param {() => Frame | undefined} options.shownFrame
 * @param {() => boolean} options.hasControl Someone who only watches scrolls the dashboard, and not the agent's page.
 * @param {() => void} options.onPress
 */
export function relayMouse(screen, { send, shownFrame, hasControl, onPress }) {
  /** @type {MouseEvent | undefined} */
  let press;
  /** @type {{start: Touch, latest: Touch} | undefined} */
  let swipe;

  /** @param {MouseEvent | Touch} event */
  function pagePoint({ clientX, clientY }) {
    const box = screen.getBoundingClientRect();
    const { width, height } = shownFrame() ?? box;
    /** @type {(share: number, size: number) => number} */
    const within = (share, size) => Math.max(0, Math.min(Math.round(share * size), size - 1));
    return { x: within((clientX - box.left) / box.width, width), y: within((clientY - box.top) / box.height, height) };
  }

  /** @type {(from: MouseEvent | Touch, to: MouseEvent | Touch) => boolean} */
  const isApart = (from, to) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > DRAG_THRESHOLD_PX;

  /** @param {MouseEvent} release */
  function onRelease(release) {
    if (!press) return;
    const end = pagePoint(release);
    const gesture = isApart(press, release) ? { to_x: end.x, to_y: end.y } : { count: Math.min(press.detail || 1, 3) };
    send({
      kind: 'click',
      ...pagePoint(press),
      ...gesture,
      button: BUTTONS[press.button],
      modifiers: modifiers(press),
    });
    press = undefined;
  }

  screen.addEventListener('mousedown', event => {
    if (!BUTTONS[event.button] || !shownFrame()?.may_control) return;
    event.preventDefault();
    onPress();
    press = event;
    addEventListener('mouseup', onRelease, { once: true });
  });
  screen.addEventListener('mousemove', event => {
    if (hasControl() && !press) send({ kind: 'move', ...pagePoint(event) });
  });
  screen.addEventListener('contextmenu', event => event.preventDefault());
  screen.addEventListener('wheel', event => {
    if (!hasControl()) return;
    event.preventDefault();
    send({ kind: 'wheel', ...pagePoint(event), delta_x: event.deltaX, delta_y: event.deltaY });
  });

  // A tap arrives as a click of the mouse. Two fingers zoom the dashboard.
  screen.addEventListener(
    'touchstart',
    ({ touches }) => {
      swipe = hasControl() && touches.length === 1 ? { start: touches[0], latest: touches[0] } : undefined;
    },
    { passive: true },
  );
  screen.addEventListener(
    'touchmove',
    ({ touches: [touch] }) => {
      if (!swipe || (swipe.latest === swipe.start && !isApart(swipe.start, touch))) return;
      const scale = (shownFrame()?.width ?? 0) / screen.getBoundingClientRect().width;
      const by = {
        delta_x: (swipe.latest.clientX - touch.clientX) * scale,
        delta_y: (swipe.latest.clientY - touch.clientY) * scale,
      };
      send({ kind: 'wheel', ...pagePoint(swipe.start), ...by });
      swipe.latest = touch;
    },
    { passive: true },
  );
}
