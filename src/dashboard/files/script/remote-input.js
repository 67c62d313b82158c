// The person's mouse and keyboard on the live view. They have control while its unseen text field has the focus.

import { find } from './dom.js';
import { inputQueue } from './input-queue.js';

/** @import { RawInput } from './input-queue.js' */
/** @import { Frame, RunTool } from './types.js' */

const BUTTONS = ['left', 'middle', 'right'];
const DRAG_THRESHOLD_PX = 5;
const NAMED_KEY = /^(Enter|Tab|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

/**
 * @param {HTMLElement} root
 * @param {RunTool} runTool
 * @param {() => Frame | undefined} shownFrame
 */
export function relayInput(root, runTool, shownFrame) {
  const send = inputQueue(runTool);
  const keyboard = find(root, '.keyboard', HTMLTextAreaElement);
  const [takeControl, sendEscape] = [find(root, '.take-control'), find(root, '.send-escape')];

  relayMouse(find(root, '.screen'), keyboard, send, shownFrame);
  relayKeys(keyboard, send, () => {
    keyboard.blur();
    takeControl.focus();
  });
  takeControl.addEventListener('click', () => keyboard.focus({ preventScroll: true }));
  sendEscape.addEventListener('mousedown', (event) => event.preventDefault());
  sendEscape.addEventListener('click', () => send({ kind: 'key', key: 'Escape' }));
}

/**
 * @param {HTMLElement} screen
 * @param {HTMLElement} keyboard
 * @param {(input: RawInput) => void} send
 * @param {() => Frame | undefined} shownFrame
 */
function relayMouse(screen, keyboard, send, shownFrame) {
  /** @type {MouseEvent | undefined} */
  let press;

  /** @param {MouseEvent} event */
  function pagePoint({ clientX, clientY }) {
    const box = screen.getBoundingClientRect();
    const { width, height } = shownFrame() ?? box;
    /** @type {(share: number, size: number) => number} */
    const within = (share, size) => Math.max(0, Math.min(Math.round(share * size), size - 1));
    return { x: within((clientX - box.left) / box.width, width), y: within((clientY - box.top) / box.height, height) };
  }

  /** @param {MouseEvent} release */
  function onRelease(release) {
    if (!press) return;
    const isDrag = Math.hypot(release.clientX - press.clientX, release.clientY - press.clientY) > DRAG_THRESHOLD_PX;
    const end = pagePoint(release);
    const gesture = isDrag ? { to_x: end.x, to_y: end.y } : { count: Math.min(press.detail || 1, 3) };
    send({ kind: 'click', ...pagePoint(press), ...gesture, button: BUTTONS[press.button], modifiers: modifiers(press) });
    press = undefined;
  }

  screen.addEventListener('mousedown', (event) => {
    if (!BUTTONS[event.button]) return;
    event.preventDefault();
    keyboard.focus({ preventScroll: true });
    press = event;
    addEventListener('mouseup', onRelease, { once: true });
  });
  screen.addEventListener('contextmenu', (event) => event.preventDefault());
  screen.addEventListener('wheel', (event) => {
    // Someone who only watches must be able to scroll the dashboard without moving the agent's page.
    if (document.activeElement !== keyboard) return;
    event.preventDefault();
    send({ kind: 'wheel', ...pagePoint(event), delta_x: event.deltaX, delta_y: event.deltaY });
  });
}

/**
 * @param {HTMLTextAreaElement} keyboard
 * @param {(input: RawInput) => void} send
 * @param {() => void} onEscape
 */
function relayKeys(keyboard, send, onEscape) {
  function sendTyped() {
    if (keyboard.value) send({ kind: 'text', text: keyboard.value });
    keyboard.value = '';
  }

  keyboard.addEventListener('keydown', (event) => {
    if (event.isComposing) return;
    if (event.key === 'Escape') return onEscape();
    // AltGr reports Control with Alt, and a paste must reach the field to give its text.
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && /^[a-uw-z]$/i.test(event.key);
    if (!isShortcut && !NAMED_KEY.test(event.key)) return;
    event.preventDefault();
    send({ kind: 'key', key: [...modifiers(event), event.key].join('+') });
  });
  keyboard.addEventListener('input', (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) sendTyped();
  });
  keyboard.addEventListener('compositionend', sendTyped);
}

/**
 * A Mac's Command key stands for Control, since the page's browser is seldom on a Mac.
 * @param {MouseEvent | KeyboardEvent} event
 */
function modifiers({ ctrlKey, metaKey, altKey, shiftKey }) {
  const held = { Control: ctrlKey || metaKey, Alt: altKey, Shift: shiftKey };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? [name] : []));
}
