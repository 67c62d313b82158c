// Signing in and out.

import { clearNotice, clearOutages, onSubmit } from './actions.js';
import { Api, newPersonId } from './api.js';
import { find, mount, setText } from './dom.js';
import { showShared } from './shared.js';
import { showWorkspace } from './workspace.js';

const TOKEN_KEY = 'tabyard-token';
const PERSON_KEY = 'tabyard-person';
const app = find(document, '#app');

function showSignIn(reason = '') {
  sessionStorage.clear();
  document.title = 'tabyard';
  clearNotice();
  mount(app, 'sign-in');
  setText(find(app, '.problem'), reason);
  const field = find(app, 'input', HTMLInputElement);
  field.focus();
  onSubmit(find(app, 'form', HTMLFormElement), async (_, signal) => {
    const [token, person] = [pastedToken(field.value), newPersonId()];
    await new Api({ token, person }, signal).get('/v1/usage');
    sessionStorage.setItem(TOKEN_KEY, token);
    sessionStorage.setItem(PERSON_KEY, person);
    enter(token);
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
function enter(token) {
  const visit = new AbortController();
  const signOut = (reason = '') => {
    if (visit.signal.aborted) return;
    visit.abort();
    showSignIn(reason);
  };
  const person = sessionStorage.getItem(PERSON_KEY) ?? newPersonId();
  const api = new Api(
    { token, person, onUnauthorized: error => signOut(error.message), onAnswer: clearOutages },
    visit.signal,
  );
  showWorkspace(app, api, visit.signal);
  find(app, '.sign-out').addEventListener('click', () => {
    history.replaceState(null, '', location.pathname);
    signOut();
  });
}

const saved = sessionStorage.getItem(TOKEN_KEY);
if (location.pathname === '/ui/shared') showShared(app);
else if (saved) enter(saved);
else showSignIn();
