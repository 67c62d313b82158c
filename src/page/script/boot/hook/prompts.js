// Answers the calls that would wait for a person at a window of the browser's own.

import { apply, dispatchEvent, listen, wrap } from './builtins.js';
import { announce } from './channel.js';

let isPrinting = false;

/** A page may take itself apart as soon as `print()` returns, so the copy is made before that. */
function printCopy() {
  if (isPrinting) return;
  isPrinting = true;
  apply(dispatchEvent, window, [new Event('beforeprint')]);
  announce('print');
  apply(dispatchEvent, window, [new Event('afterprint')]);
  isPrinting = false;
}

/**
 * As if the person had closed the prompt. A conditional request shows none, and lasts until the page withdraws it.
 * @param {CredentialRequestOptions} options
 */
function declinePasskey({ mediation, signal }) {
  return new Promise((_resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    else if (mediation !== 'conditional')
      reject(new DOMException('The operation either timed out or was not allowed.', 'NotAllowedError'));
    else if (signal) listen(signal, 'abort', () => reject(signal.reason));
  });
}

export function replacePrompts() {
  wrap(window, 'print', printCopy);
  wrap(Document.prototype, 'execCommand', (original, self, args) => {
    if (self !== document || typeof args[0] !== 'string' || args[0].toLowerCase() !== 'print')
      return apply(original, self, args);
    printCopy();
    return true;
  });
  for (const name of ['get', 'create']) {
    wrap(window.CredentialsContainer?.prototype, name, (original, self, args) =>
      args[0]?.publicKey ? declinePasskey(args[0]) : apply(original, self, args),
    );
  }
}
