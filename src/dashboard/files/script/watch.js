// Polls `watch`, and hands each frame to the parts that show it.

import { onPress } from './actions.js';
import { hasCode, messageOf, sessionPath } from './api.js';
import { showApprovals } from './approvals.js';
import { browserBar } from './browser-bar.js';
import { Control } from './control.js';
import { find, mount, setText } from './dom.js';
import { fileChooser } from './file-chooser.js';
import { inputQueue } from './input-queue.js';
import { inspector } from './inspector.js';
import { pageAlerts, pageDialog } from './page-dialog.js';
import { pageLogin } from './page-login.js';
import { pagePicker } from './picker.js';
import { poll } from './poll.js';
import { relayKeys } from './remote-keys.js';
import { relayMouse } from './remote-mouse.js';

/** @import { Api } from './api.js' */
/** @import { HeldWrites } from './held-writes.js' */
/** @import { Frame, RunTool } from './types.js' */

const FRAME_PAUSE_MS = { watching: 200, inControl: 60 };
const AFTER_A_HALT = 'Your keys are not being sent. Check the page, then click where you want to type.';
const BUSY_AFTER_MS = 2000;
/** The service says by then that the page is busy, so a longer silence is its own. */
const SILENT_AFTER_MS = 3500;

/**
 * @param {HTMLElement} root
 * @param {Api} api
 * @param {string} sessionId
 * @param {AbortSignal} signal
 * @param {{heldWrites: HeldWrites, isGuest?: boolean, onStep?: () => void, onFrame?: (frame: Frame) => void}} options `onStep` is called when the timeline may have grown.
 */
export function showWatch(root, api, sessionId, signal, { heldWrites, isGuest, onStep, onFrame }) {
  mount(root, 'watch');
  const path = sessionPath(sessionId);
  const [live, note, screen] = [
    find(root, '.live'),
    find(root, '.stage-note'),
    find(root, '.screen', HTMLImageElement),
  ];
  const keyboard = find(live, '.keyboard', HTMLTextAreaElement);
  /** @type {Frame | undefined} */
  let shown;
  /** @type {string | undefined} Unset, the view follows the active tab. */
  let pinnedTab;
  /** @type {Set<string>} A popup is followed once, so that the person can go back to its opener. */
  const shownTabs = new Set();

  const control = new Control(live, (tool, input) => api.post(`${path}/${tool}`, input), signal);
  control.onChange = () => {
    if (!control.isMine) pinnedTab = undefined;
    refresh();
    onStep?.();
  };

  /** @param {string | undefined} tab */
  function pin(tab) {
    pinnedTab = tab;
    refresh();
  }

  function takeControl() {
    // The agent may still change its tab, and the person's next keys must not follow it.
    pinnedTab ??= shown?.tab_id;
    return control.take();
  }

  /** @type {RunTool} */
  async function runTool(tool, input, until) {
    const body = { tab_id: shown?.tab_id, kind: undefined, ...input };
    if (body.kind === 'move' && !control.isMine) return;
    if (tool !== 'screenshot') await takeControl();
    const reply = await api
      .until(until)
      .post(`${path}/${tool}`, body)
      .finally(() => {
        refresh();
        if (body.kind !== 'move' && body.kind !== 'wheel') onStep?.();
      });
    const next = reply.next_tab_id ?? reply.tab_id;
    if (next && next !== body.tab_id) pin(next);
  }

  const {
    add: send,
    finish,
    resume,
  } = inputQueue(runTool, {
    shownFrame: () => shown,
    hasControl: () => control.isClaimed,
    showHalt: cause => setText(find(live, '.halt'), cause && `${cause} ${AFTER_A_HALT}`),
  });
  control.beforeHandBack = () => finish().then(resume);
  function focusKeyboard() {
    // A word that is still being composed belongs to the field that had the focus. Leaving the keyboard ends it.
    if (keyboard.value) keyboard.blur();
    keyboard.focus({ preventScroll: true });
  }
  relayMouse(screen, { send, shownFrame: () => shown, hasControl: () => control.isMine, onPress: focusKeyboard });
  relayKeys(keyboard, send, () => {
    keyboard.blur();
    find(live, '.take-control').focus();
  });
  onPress(find(live, '.take-control'), () => (focusKeyboard(), control.isMine || resume(), takeControl()));
  find(live, '.send-escape').addEventListener('mousedown', event => event.preventDefault());
  find(live, '.send-escape').addEventListener('click', () => send({ kind: 'key', key: 'Escape' }));

  const form = (/** @type {string} */ selector) => find(live, selector, HTMLFormElement);
  const panels = isGuest ? undefined : inspector(find(root, '.inspector'), runTool, () => refresh());
  const parts = [
    showPicture,
    showBlocked,
    browserBar(live, runTool, pin),
    pageDialog(form('.page-dialog'), runTool),
    pageLogin(form('.page-login'), runTool),
    pagePicker(form('.picker'), runTool),
    fileChooser(form('.file-chooser'), runTool),
    pageAlerts(find(live, '.alerts')),
    panels?.show,
    onFrame,
  ];
  if (isGuest) {
    for (const part of root.querySelectorAll('.inspector, .capture, .enlarge')) part.remove();
    find(live, '[name=url]', HTMLInputElement).readOnly = true;
  }

  /** @param {Frame} frame */
  function showPicture({ image, picker, dialog, loading, why_no_image: whyNot }) {
    // A picture of the browser's own list would invite a click that cannot reach it.
    if (image && (!picker || screen.hidden)) {
      const source = `data:image/jpeg;base64,${image}`;
      if (screen.src !== source) screen.src = source;
      screen.hidden = false;
    }
    setText(note, dialog || !whyNot ? '' : loading ? 'The next page is loading.' : whyNot);
  }

  /** @param {Frame} frame */
  function showBlocked({ blocked_writes: count }) {
    const what = count === 1 ? 'A change that the page tried was' : `${count} changes that the page tried were`;
    setText(find(live, '.blocked'), count ? `${what} not sent. This session is limited in what it may change.` : '');
  }

  /** @param {Frame} frame */
  function heldFormInWords({ may_control: mayControl }) {
    if (!mayControl) return 'The page is waiting.';
    const hint = heldWrites.isForbidden ? ' To answer here, sign in with a token that has the approve scope.' : '';
    return `The page waits until its form is approved or refused.${hint}`;
  }

  async function task() {
    const [askedAt, tab] = [performance.now(), pinnedTab];
    const silence = setTimeout(() => setText(note, 'Waiting for tabyard to answer…'), SILENT_AFTER_MS);
    /** @type {Frame} */
    let frame = await api
      .post(`${path}/watch`, { tab_id: tab, timeout_ms: BUSY_AFTER_MS, ...panels?.wanted() })
      .finally(() => clearTimeout(silence));
    if (tab !== pinnedTab && frame.tab_id !== pinnedTab) return;
    // Keys that were meant for one tab must not go on into another that the person did not ask for.
    if (!tab && shown && shown.tab_id !== frame.tab_id) keyboard.blur();
    shownTabs.add(frame.tab_id);
    if (control.isMine && frame.popup_tab_id && !shownTabs.has(frame.popup_tab_id)) {
      keyboard.blur();
      pin(frame.popup_tab_id);
    }
    if (!shown && frame.may_control)
      showApprovals(root, api, signal, { sessionId, heldWrites, hasControl: () => control.isMine });
    if (frame.awaits_approval) frame = { ...frame, why_no_image: heldFormInWords(frame), loading: false };
    shown = frame;
    control.show(frame, askedAt);
    for (const show of parts) show?.(frame);
  }

  /** @param {unknown} error */
  function onError(error) {
    if (pinnedTab && hasCode(error, 'tab_not_found')) pin(undefined);
    else {
      setText(note, messageOf(error));
      panels?.showMissing(messageOf(error));
    }
  }

  const everyMs = () => (control.isMine ? FRAME_PAUSE_MS.inControl : FRAME_PAUSE_MS.watching);
  const refresh = poll({ signal, everyMs, task, onError, whileInView: root });
}
