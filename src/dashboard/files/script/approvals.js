// The writes that one session holds. A card is made once and new ones go last, so a refresh disturbs none.

import { messageOf } from './api.js';
import { ApprovalCard } from './approval-card.js';
import { find, setText } from './dom.js';
import { writeCount } from './format.js';

/** @import { Api } from './api.js' */
/** @import { HeldWrites } from './held-writes.js' */
/** @import { Approval } from './types.js' */

const TICK_MS = 200;

/**
 * @param {HTMLElement} root The live view's surroundings.
 * @param {Api} api
 * @param {AbortSignal} signal
 * @param {{sessionId: string, heldWrites: HeldWrites, hasControl: () => boolean}} options
 */
export function showApprovals(root, api, signal, { sessionId, heldWrites, hasControl }) {
  const [panel, reminder] = [find(root, '.approvals'), find(root, '.held')];
  const [list, clear, problem] = ['ol', '.clear', '.problem'].map(selector => find(panel, selector));
  /** @type {Map<string, ApprovalCard>} */
  const cards = new Map();

  /** @param {Approval[]} writes */
  function show(writes) {
    // The picture must not move under the hand of someone who is using it.
    if (cards.size === 0) panel.classList.toggle('below', hasControl());
    for (const write of writes.filter(it => !cards.has(it.approval_id))) {
      const card = new ApprovalCard(write, api);
      cards.set(write.approval_id, card);
      list.append(card.root);
    }
    for (const [id, card] of cards) card.setListed(writes.some(it => it.approval_id === id));
    const wouldMovePicture = hasControl() && !panel.matches('.below');
    if (!panel.matches(':hover') && !wouldMovePicture) remove(card => card.isStale);
    setText(problem, '');
    tick();
  }

  /** @param {(card: ApprovalCard) => boolean} goes */
  function remove(goes) {
    for (const [id, card] of [...cards].filter(([, it]) => goes(it))) {
      card.root.remove();
      cards.delete(id);
    }
  }

  function tick() {
    if (cards.size === 0 && panel.hidden) return;
    const count = [...cards.values()].filter(card => !card.hasEnded).length;
    const words = `${writeCount(count)} ${count === 1 ? 'waits' : 'wait'} for approval`;
    panel.hidden = cards.size === 0;
    panel.classList.toggle('waiting', count > 0);
    setText(find(panel, 'h2'), count ? words : 'No write waits for approval');
    clear.hidden = count === cards.size;
    reminder.hidden = count === 0 || !(hasControl() || panel.matches('.below'));
    setText(find(reminder, 'p'), `${words}. The site has not got ${count === 1 ? 'it' : 'them'} yet.`);
    for (const card of cards.values()) card.tick();
  }

  clear.addEventListener('click', () => {
    remove(card => card.hasEnded);
    tick();
    panel.focus({ preventScroll: true });
  });
  find(reminder, 'button').addEventListener('click', () => {
    panel.focus({ preventScroll: true });
    (list.querySelector('li:not(.ended)') ?? panel).scrollIntoView({ block: 'nearest' });
  });
  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  const onError = (/** @type {unknown} */ error) => setText(problem, `This may be out of date. ${messageOf(error)}`);
  heldWrites.follow({ signal, everyMs: 1500, onError }, { session_id: sessionId }, show);
}
