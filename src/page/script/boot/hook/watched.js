// Tells the watchers in boot/ about the calls that they cannot see from their own world.

import { Element, after, apply, wrap } from './builtins.js';
import { announce } from './channel.js';

export function reportWatched() {
  wrap(
    Element.prototype,
    'attachShadow',
    after(() => announce('rootAttached')),
  );
  // It removes every listener of the window, the isolated world's too.
  for (const name of ['open', 'write', 'writeln'])
    wrap(
      Document.prototype,
      name,
      after(() => announce('documentOpened')),
    );
  // A check fires `invalid` just as a blocked submit does, but stops nothing and shows nothing.
  for (const type of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement, ElementInternals]) {
    wrap(type.prototype, 'checkValidity', (original, self, args) => {
      announce('checking', true);
      try {
        return apply(original, self, args);
      } finally {
        announce('checking', false);
      }
    });
  }
}
