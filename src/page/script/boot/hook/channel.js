// The hook's way to the isolated world: events on a detached node that only the two of them hold.

import { CustomEvent, apply, dispatchEvent } from './builtins.js';

const { adoptNode: adoptIntoDocument } = Document.prototype;

// The isolated world offers one node for each window, so a window that is used again is not hooked twice.
const [offered] = CSS.highlights.get('tabyard') ?? [];
CSS.highlights.delete('tabyard');

export const isFirstHook = offered !== undefined;
export const sharedNode = offered?.startContainer;

/** @type {(event: Event) => void} */
export const tell = event => void apply(dispatchEvent, sharedNode, [event]);

/**
 * Sends a named message. The isolated world's listeners have run when this returns.
 * @type {(name: string, detail?: unknown) => void}
 */
export const announce = (name, detail) => {
  // A popup keeps its window when it gets its first real document, and a node of the old one calls no listener.
  apply(adoptIntoDocument, document, [sharedNode]);
  tell(new CustomEvent(name, { detail }));
};
