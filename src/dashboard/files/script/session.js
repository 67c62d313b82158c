// One session: its facts, its timeline and, while it is open, the live view.

import { onPress, onSubmit } from './actions.js';
import { hasCode, messageOf, sessionPath } from './api.js';
import { fact, find, mount, saveFile, setChildren, setText } from './dom.js';
import { dateAndTime, failedSteps, pageName } from './format.js';
import { poll } from './poll.js';
import { Stepper } from './stepper.js';
import { Timeline } from './timeline.js';
import { setTitle } from './title.js';
import { showWatch } from './watch.js';

/** @import { Api } from './api.js' */
/** @import { HeldWrites } from './held-writes.js' */
/** @import { Frame, Session } from './types.js' */

/**
 * @param {HTMLElement} main
 * @param {Api} api
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {{heldWrites: HeldWrites, onEnd: () => void}} options `onEnd` is called when the session is seen to end.
 */
export function showSession(main, api, id, signal, { heldWrites, onEnd }) {
  mount(main, 'session');
  const root = find(main, '.session');
  const [problem, watch] = [find(root, ':scope > .problem'), find(root, '.watch')];
  const path = sessionPath(id);
  const stepper = new Stepper(find(root, '.stepper'), api);
  const timeline = new Timeline(find(root, '.timeline'), api, path, signal, stepper);
  const ended = new AbortController();
  const whileOpen = AbortSignal.any([signal, ended.signal]);

  async function task() {
    /** @type {Session} */
    const session = await api.get(path);
    describe(root, session);
    if (session.status === 'open' && !watch.hasChildNodes())
      showWatch(watch, api.until(whileOpen), id, whileOpen, { heldWrites, onStep: refresh, onFrame });
    await timeline.update();
    setText(problem, '');
    if (session.status === 'closed') {
      ended.abort();
      watch.replaceChildren();
      timeline.showRunning([]);
      stepper.showMostTelling();
      onEnd();
    }
  }

  /** @param {Frame} frame */
  function onFrame({ running }) {
    if (timeline.showRunning(running)) refresh();
  }

  /** @param {unknown} error */
  function onError(error) {
    setText(problem, messageOf(error));
    if (hasCode(error, 'session_not_found', 'invalid_request', 'forbidden')) {
      setText(find(root, 'h1'), 'Session not available');
      ended.abort();
    }
  }

  const refresh = poll({ signal: whileOpen, everyMs: 1500, task, onError });
  onPress(find(root, '.download-script'), async () => {
    const script = await (await api.blob(`${path}/script`)).text();
    saveFile(`script-${id}.json`, JSON.stringify(JSON.parse(script), null, 2), 'application/json');
  });
  const confirmation = find(root, '.confirm-close', HTMLDialogElement);
  find(root, '.close-session').addEventListener('click', () => confirmation.showModal());
  find(confirmation, '.cancel').addEventListener('click', () => confirmation.close());
  onSubmit(find(confirmation, 'form', HTMLFormElement), async () => {
    await api.delete(path);
    confirmation.close();
    refresh();
    main.focus();
  });
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
function describe(root, session) {
  const isOpen = session.status === 'open';
  setTitle({ name: pageName(session) });
  setText(find(root, 'h1'), pageName(session));
  const status = find(root, '.status');
  const reason = session.close_reason === 'closed' ? null : session.close_reason?.replaceAll('_', ' ');
  const whileOpen = session.needs_human ? 'Needs help' : session.activity === 'parked' ? 'Parked' : 'Open';
  setText(status, isOpen ? whileOpen : ['Closed', reason].filter(Boolean).join(': '));
  status.classList.toggle('good', isOpen && whileOpen === 'Open');
  status.classList.toggle('wanted', Boolean(session.needs_human));
  setText(find(root, '.failures'), session.failed_steps > 0 ? failedSteps(session) : '');
  find(root, '.close-session').hidden = !isOpen;
  setText(find(root, '.confirm-close bdi'), pageName(session));

  const facts = {
    Session: session.session_id,
    Bot: session.bot_id,
    Thread: session.thread_id,
    Opened: dateAndTime(session.created_at),
    Ended: session.closed_at && dateAndTime(session.closed_at),
  };
  // Under the heading, and again in the confirmation: many sessions have one title.
  for (const list of root.querySelectorAll('.facts, .named'))
    setChildren(
      list,
      Object.entries(facts).flatMap(([term, value]) => (value ? [fact(term, value)] : [])),
    );
}
