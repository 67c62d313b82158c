// Polls `watch`, and hands each frame to the parts that show it.

import { messageOf } from './api.js';
import { browserBar } from './browser-bar.js';
import { find, mount, setText } from './dom.js';
import { showConsole, showNetwork } from './logs.js';
import { pageDialog } from './page-dialog.js';
import { poll } from './poll.js';
import { relayInput } from './remote-input.js';
import { snapshotPanel } from './snapshot.js';
import { tabList } from './tab-list.js';

/** @import { Api } from './api.js' */
/** @import { Frame, RunTool } from './types.js' */

const FRAME_PAUSE_MS = 200;
const BUSY_AFTER_MS = 3000;
/** A snapshot walks the whole page, so the inspector is refreshed less often than the picture. */
const INSPECTOR_PAUSE_MS = 1000;

/**
 * @param {HTMLElement} root
 * @param {Api} api
 * @param {string} sessionPath
 * @param {AbortSignal} signal
 * @param {() => void} onStep Called when the timeline may have grown.
 */
export function showWatch(root, api, sessionPath, signal, onStep) {
  mount(root, 'watch');
  const screen = find(root, '.screen', HTMLImageElement);
  const note = find(root, '.stage-note');
  /** @type {Frame | undefined} */
  let shown;
  /** @type {string | undefined} Unset, the view follows the active tab. */
  let pinnedTab;
  let inspectedAt = -Infinity;

  function refreshAll() {
    inspectedAt = -Infinity;
    refresh();
  }

  /** @type {RunTool} */
  const runTool = (tool, input) =>
    api.post(`${sessionPath}/${tool}`, { tab_id: shown?.tab_id, ...input }).finally(() => {
      refreshAll();
      onStep();
    });

  const showBar = browserBar(find(root, '.live'), runTool, (tab) => {
    pinnedTab = tab;
    refreshAll();
  });
  const showDialog = pageDialog(find(root, '.page-dialog', HTMLFormElement), runTool);
  const showSnapshot = snapshotPanel(find(root, '#snapshot'), runTool);
  const selectedPanel = tabList(find(root, '[role=tablist]'), refreshAll);
  relayInput(find(root, '.live'), runTool, () => shown);

  async function task() {
    const panel = performance.now() - inspectedAt > INSPECTOR_PAUSE_MS ? selectedPanel() : undefined;
    if (panel) inspectedAt = performance.now();
    const wanted = { include_snapshot: panel === 'snapshot', include_logs: panel === 'console' || panel === 'network' };
    /** @type {Frame} */
    const frame = await api.post(`${sessionPath}/watch`, { tab_id: pinnedTab, timeout_ms: BUSY_AFTER_MS, ...wanted });
    if (signal.aborted) return;

    shown = frame;
    if (frame.image) {
      const source = `data:image/jpeg;base64,${frame.image}`;
      if (screen.src !== source) screen.src = source;
      screen.hidden = false;
    }
    setText(note, frame.dialog ? '' : (frame.why_no_image ?? ''));
    showBar(frame);
    showDialog(frame);
    if (typeof frame.snapshot === 'string') showSnapshot(frame.snapshot);
    if (frame.messages) showConsole(find(root, '#console'), frame.messages);
    if (frame.requests) showNetwork(find(root, '#network'), frame.requests);
  }

  /** @param {unknown} error */
  function onError(error) {
    pinnedTab = undefined;
    setText(note, messageOf(error));
  }

  const refresh = poll({ signal, everyMs: FRAME_PAUSE_MS, task, onError, whileInView: root });
}
