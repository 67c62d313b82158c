// The hook's way to the isolated world: events on a detached node that only the two of them hold.
import { apply, dispatchEvent } from './builtins.js';

// The isolated world offers one node for each window, so a window that is used again is not hooked twice.
const [offered] = CSS.highlights.get('tabyard') ?? [];
CSS.highlights.delete('tabyard');

export const isFirstHook = offered !== undefined;
export const sharedNode = offered?.startContainer;

/** @type {(event: Event) => void} */
export const tell = event => void apply(dispatchEvent, sharedNode, [event]);
