// Reports what the browser says in its own bubble when it stops a form.

import { onHook, signalSparingly } from '../boot/bridge.js';
import { onShadowRoot } from '../boot/changes.js';
import { onWindow } from '../boot/listeners.js';
import { withoutPasswords } from '../boot/passwords.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, tagOf } from '../dom/tree.js';
import { nameOf } from '../model/names.js';

let quietChecks = 0;
let hasBubble = false;

/** @param {Event} event */
function noteInvalid({ isTrusted, target }) {
  if (!isTrusted || quietChecks > 0 || hasBubble || !(target instanceof Element)) return;
  // Every invalid field gets the event, and the first one gets the bubble.
  hasBubble = true;
  queueTask(() => (hasBubble = false));
  const isMismatch = Reflect.get(target, 'validity')?.patternMismatch;
  const message = [
    Reflect.get(target, 'validationMessage') || 'The value is not valid.',
    isMismatch ? attribute(target, 'title') : '',
  ];
  const field = nameOf(target) || attribute(target, 'name') || tagOf(target);
  signalSparingly({
    type: 'submitBlocked',
    field: cut(normalize(field), 100),
    message: cut(withoutPasswords(normalize(message.join(' '))), 500),
  });
}

/** @type {(task: () => void) => void} */
const queueTask = task => void Reflect.get(window, 'scheduler').postTask(task, { priority: 'user-blocking' });

export function watchValidation() {
  onHook('checking', isChecking => (quietChecks += isChecking ? 1 : -1));
  onWindow('invalid', noteInvalid);
  onShadowRoot(root => root.addEventListener('invalid', noteInvalid, true));
}
