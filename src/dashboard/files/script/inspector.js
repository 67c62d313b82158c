// The snapshot, console and network panels beside the live view.

import { find } from './dom.js';
import { showConsole, showNetwork } from './logs.js';
import { snapshotPanel } from './snapshot.js';
import { tabList } from './tab-list.js';

/** @import { Frame, RunTool } from './types.js' */

/** A snapshot walks the whole page, so the panels are refreshed less often than the picture. */
const PAUSE_MS = 1000;

/**
 * @param {HTMLElement} root
 * @param {RunTool} runTool
 * @param {() => void} refresh
 */
export function inspector(root, runTool, refresh) {
  let askedAt = -Infinity;
  const showSnapshot = snapshotPanel(find(root, '#snapshot'), runTool);
  const selectedPanel = tabList(find(root, '[role=tablist]'), () => {
    askedAt = -Infinity;
    refresh();
  });

  return {
    /** What the next frame should bring. */
    wanted() {
      if (performance.now() - askedAt < PAUSE_MS) return {};
      askedAt = performance.now();
      return selectedPanel() === 'snapshot' ? { include_snapshot: true } : { include_logs: true };
    },
    /** @param {Frame} frame */
    show({ snapshot, messages, requests }) {
      if (typeof snapshot === 'string') showSnapshot(snapshot);
      if (messages) showConsole(find(root, '#console'), messages);
      if (requests) showNetwork(find(root, '#network'), requests);
    },
  };
}
