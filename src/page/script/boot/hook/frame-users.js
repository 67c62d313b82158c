// Notices a page that listens for what only a frame delivers. Until one does, a call need not wait for a frame.

import { FRAME_EVENTS } from '../frame-events.js';
import { after, defineProperty, getOwnPropertyDescriptor, proxy, withOwnMethods, wrap } from './builtins.js';
import { noteNeedForFrames } from './work.js';

const frameEvents = withOwnMethods(new Set(FRAME_EVENTS));

/** @type {(type: string) => void} */
export const noteListenerType = type => {
  if (frameEvents.has(type)) noteNeedForFrames();
};

export function watchFrameUsers() {
  for (const name of /** @type {const} */ (['IntersectionObserver', 'ResizeObserver'])) {
    wrap(window[name].prototype, 'observe', after(noteNeedForFrames));
  }
  wrap(window, 'matchMedia', after(noteNeedForFrames));
  for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
    for (const type of FRAME_EVENTS) {
      const property = getOwnPropertyDescriptor(owner, `on${type}`);
      if (property?.set)
        defineProperty(owner, `on${type}`, {
          ...property,
          set: proxy(property.set, { apply: after(noteNeedForFrames) }),
        });
    }
  }
}
