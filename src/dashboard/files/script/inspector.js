// The snapshot, console and network panels beside the live view.

import { find, setText } from './dom.js';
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
  /** @type {string | undefined} The panel that the frame on its way is to fill. */
  let awaited;
  const showSnapshot = snapshotPanel(find(root, '#snapshot'), runTool);
  const selectedPanel = tabList(find(root, '[role=tablist]'), () => {
    askedAt = -Infinity;
    refresh();
  });

  /** @param {string} reason What the panel had would pass for the page as it is now, so that goes. */
  function showMissing(reason) {
    if (!awaited) return;
    for (const content of root.querySelectorAll(`#${awaited} :is(pre, ol, .size)`)) content.replaceChildren();
    setText(find(root, `#${awaited} .empty`), reason);
  }

  return {
    showMissing,
    /** What the next frame should bring. */
    wanted() {
      awaited = performance.now() - askedAt < PAUSE_MS ? undefined : selectedPanel();
      if (!awaited) return {};
      askedAt = performance.now();
      return awaited === 'snapshot' ? { include_snapshot: true } : { include_logs: true };
    },
    /** @param {Frame} frame */
    show({ snapshot, messages, requests, why_no_image: whyNot }) {
      if (typeof snapshot === 'string') showSnapshot(snapshot);
      if (messages) showConsole(find(root, '#console'), messages);
      if (requests) showNetwork(find(root, '#network'), requests);
      if (typeof snapshot !== 'string' && !messages) showMissing(whyNot ?? 'The page could not be read.');
    },
  };
}
