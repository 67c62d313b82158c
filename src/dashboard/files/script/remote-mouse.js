// The person's mouse and finger on the live view.

import { modifiers } from './remote-keys.js';

/** @import { Frame, RawInput } from './types.js' */

const BUTTONS = ['left', 'middle', 'right'];
const DRAG_THRESHOLD_PX = 5;
const LONG_PRESS_MS = 400;
const MAX_HOLD_MS = 10_000;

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
  /** @type {{start: Touch, latest: Touch, at: number, heldMs?: number} | undefined} `heldMs` is set once it moves. */
  let finger;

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

  /** @param {number} ms How long a press kept still. */
  const hold = ms => (ms < LONG_PRESS_MS ? {} : { hold_ms: Math.min(Math.round(ms), MAX_HOLD_MS) });

  /** @param {MouseEvent} release */
  function onRelease(release) {
    if (!press) return;
    const end = pagePoint(release);
    const gesture = isApart(press, release)
      ? { to_x: end.x, to_y: end.y }
      : { count: Math.min(press.detail || 1, 3), ...hold(release.timeStamp - press.timeStamp) };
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

  // A tap arrives as a click of the mouse, and two fingers zoom the dashboard. A finger that moves at once scrolls the
  // page, and one that rests first presses it.
  screen.addEventListener(
    'touchstart',
    ({ touches, timeStamp: at }) => {
      const isTaken = shownFrame()?.may_control && touches.length === 1;
      finger = isTaken ? { start: touches[0], latest: touches[0], at } : undefined;
    },
    { passive: true },
  );
  screen.addEventListener('touchmove', event => {
    const touch = event.touches[0];
    if (!finger || (finger.heldMs === undefined && !isApart(finger.start, touch))) return;
    const { start, latest } = finger;
    finger.latest = touch;
    finger.heldMs ??= event.timeStamp - finger.at;
    if (finger.heldMs >= LONG_PRESS_MS) return event.preventDefault();
    const scale = (shownFrame()?.width ?? 0) / screen.getBoundingClientRect().width;
    const by = { delta_x: (latest.clientX - touch.clientX) * scale, delta_y: (latest.clientY - touch.clientY) * scale };
    if (hasControl()) send({ kind: 'wheel', ...pagePoint(start), ...by });
  });
  screen.addEventListener('touchend', event => {
    const ended = finger;
    finger = undefined;
    const heldMs = ended ? (ended.heldMs ?? event.timeStamp - ended.at) : 0;
    if (!ended || heldMs < LONG_PRESS_MS) return;
    // It would also arrive as a click of the mouse.
    if (event.cancelable) event.preventDefault();
    onPress();
    const end = pagePoint(ended.latest);
    const drag = ended.heldMs === undefined ? {} : { to_x: end.x, to_y: end.y };
    send({ kind: 'click', ...pagePoint(ended.start), ...drag, ...hold(heldMs) });
  });
}
