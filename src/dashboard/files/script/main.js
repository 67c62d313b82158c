// Signing in and out.

import { clearNotice, clearOutages, onSubmit } from './actions.js';
import { Api, newPersonId } from './api.js';
import { find, mount, setText } from './dom.js';
import { showShared } from './shared.js';
import { setTitle } from './title.js';
import { replaceView } from './view.js';
import { showWorkspace } from './workspace.js';

const TOKEN_KEY = 'tabyard-token';
const PERSON_KEY = 'tabyard-person';
const app = find(document, '#app');
/** Ends with what is on screen. */
let visit = new AbortController();

/** @param {string} reason */
function showSignIn(reason) {
  const whileShown = visit.signal;
  mount(app, 'sign-in');
  setText(find(app, '.problem'), reason);
  const field = find(app, 'input', HTMLInputElement);
  field.focus();
  onSubmit(find(app, 'form', HTMLFormElement), async (_, signal) => {
    const [token, person] = [pastedToken(field.value), newPersonId()];
    await new Api({ token, person }, whileShown).until(signal).get('/v1/usage');
    sessionStorage.setItem(TOKEN_KEY, token);
    sessionStorage.setItem(PERSON_KEY, person);
    start();
  });
}

/**
 * Tokens get pasted with a header's name or quotes around them, or broken by a terminal's wrapping.
 * @param {string} text
 */
function pastedToken(text) {
  const token = /eyJ[\w-]*\.[\w-]+\.[\w-]+/.exec(text.replace(/\s/g, ''))?.[0];
  if (!token) throw new Error('That is not a JWT, which starts with "eyJ" and has three parts joined by dots.');
  return token;
}

/** @param {string} token */
function showTenant(token) {
  const { signal } = visit;
  const signOut = (reason = '') => {
    if (signal.aborted) return;
    sessionStorage.clear();
    start(reason);
  };
  const person = sessionStorage.getItem(PERSON_KEY) ?? newPersonId();
  const api = new Api(
    { token, person, onUnauthorized: error => signOut(error.message), onAnswer: clearOutages },
    signal,
  );
  showWorkspace(app, api, signal);
  find(app, '.sign-out').addEventListener('click', () => {
    signOut();
    replaceView({ sessionId: '', filters: {} });
  });
}

/** Leaves nothing of a tenant on screen, and nothing that could still use its token. */
function clear() {
  visit.abort();
  visit = new AbortController();
  setTitle({ name: '', waiting: 0 });
  clearNotice();
  app.replaceChildren();
}

/** Only the stored token says who is signed in. */
function start(whySignedOut = '') {
  clear();
  const token = sessionStorage.getItem(TOKEN_KEY);
  if (token) showTenant(token);
  else showSignIn(whySignedOut);
}

if (location.pathname === '/ui/shared') {
  showShared(app);
} else {
  // The browser keeps a page that was left, and Back brings it to life again, whoever has signed out or in since.
  addEventListener('pagehide', clear);
  addEventListener('pageshow', ({ persisted }) => persisted && start());
  start();
}
