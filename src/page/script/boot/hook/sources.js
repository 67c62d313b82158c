// Wraps each way in which a page can start work that ends later.

import { Element, MessagePort, after, apply, construct, listen, proxy, then, wrap } from './builtins.js';
import {
  FRAME_MS,
  FRAME_PATIENCE_MS,
  LOOP_REQUESTS,
  SHORT_TIMER_MS,
  begin,
  causeOfSender,
  currentCause,
  deeper,
  enter,
  finish,
  notePortMessage,
  noteTick,
  trackUntil,
} from './work.js';

/** @import { Wrapper } from './builtins.js' */
/** @import { Cause, Kind } from './work.js' */

/** Covers the start of a worker or an event stream. */
const FEED_PATIENCE_MS = 1500;
/** An answer on a socket often has several messages, as an echo and then the output. */
const NEXT_MESSAGE_MS = 50;

/** @type {(start: string, stop: string, kind: Kind, family: string) => void} */
const trackCallbacks = (start, stop, kind, family) => {
  wrap(window, start, (original, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(original, self, args);
    const delay = family === 'timer' && +args[1] > FRAME_MS ? +args[1] : FRAME_MS;
    const patience = family === 'timer' ? 10 * SHORT_TIMER_MS : FRAME_PATIENCE_MS;
    let cause = currentCause();
    const schedule = () => {
      cause = { ...cause, timers: cause.timers + 1, spent: cause.spent + delay };
      if (delay <= SHORT_TIMER_MS) begin(family + handle, cause, kind, patience, delay);
    };
    args[0] = /** @this {unknown} */ function () {
      noteTick();
      enter(cause);
      finish(family + handle);
      if (kind === 'interval') schedule();
      return apply(callback, this, arguments);
    };
    const handle = apply(original, self, args);
    schedule();
    return handle;
  });
  wrap(
    window,
    stop,
    after((_window, args) => finish(family + args[0])),
  );
};

/** @type {(promise: Promise<unknown>, cause: Cause, kind?: Kind) => Promise<unknown>} */
const follow = (promise, cause, kind = 'request') => {
  begin(promise, cause, kind, Infinity);
  const resume = () => {
    enter(cause);
    finish(promise);
  };
  /** @type {(error: unknown) => never} */
  const rethrow = error => {
    resume();
    throw error;
  };
  return apply(then, promise, [(/** @type {unknown} */ value) => (resume(), value), rethrow]);
};

function trackTimers() {
  // Timeouts and intervals share their handles.
  trackCallbacks('setTimeout', 'clearTimeout', 'timer', 'timer');
  trackCallbacks('setInterval', 'clearInterval', 'interval', 'timer');
  trackCallbacks('requestIdleCallback', 'cancelIdleCallback', 'timer', 'idle');
}

function trackPromises() {
  wrap(window, 'fetch', (original, self, args) => follow(apply(original, self, args), deeper(currentCause(), 1)));
  wrap(ReadableStreamDefaultReader.prototype, 'read', (original, reader, args) => {
    const chunk = apply(original, reader, args);
    // A stream belongs to whoever began reading it, however many chunks later.
    const cause = deeper(causeOfSender.get(reader) ?? currentCause(), 1);
    causeOfSender.set(reader, cause);
    return follow(chunk, cause, 'stream');
  });
  const bodies = 'json text blob arrayBuffer bytes formData';
  for (const [owner, names] of /** @type {[unknown, string][]} */ ([
    [Response.prototype, bodies],
    [Blob.prototype, bodies],
    [window.SubtleCrypto?.prototype, 'decrypt deriveBits deriveKey digest encrypt generateKey importKey sign verify'],
    [window.Clipboard?.prototype, 'read readText write writeText'],
    [WebAssembly, 'compile compileStreaming instantiate instantiateStreaming'],
  ])) {
    for (const name of names.split(' '))
      wrap(owner, name, (original, self, args) => follow(apply(original, self, args), currentCause()));
  }
  wrap(Reflect.get(window, 'Scheduler')?.prototype, 'postTask', (original, self, args) => {
    const task = args[0];
    const cause = currentCause();
    if (typeof task !== 'function' || args[1]?.delay > SHORT_TIMER_MS) return apply(original, self, args);
    const next = { ...cause, timers: cause.timers + 1, spent: cause.spent + (+args[1]?.delay || FRAME_MS) };
    args[0] = () => (enter(next), task());
    return follow(apply(original, self, args), next, 'timer');
  });
  wrap(
    Document.prototype,
    'startViewTransition',
    after((_document, _args, transition) => {
      apply(then, follow(transition.updateCallbackDone, currentCause()), [undefined, () => {}]);
    }),
  );
}

function trackSenders() {
  /** @type {(endings: string[], patience: number) => Wrapper} */
  const trackSender = (endings, patience) =>
    after(sender => sender.readyState !== 4 && trackUntil(sender, endings, patience));
  const ANSWERS = ['message', 'error', 'close'];
  wrap(XMLHttpRequest.prototype, 'send', trackSender(['loadend'], Infinity));
  // Nothing says whether a message will be answered, so the wait for one is short.
  wrap(WebSocket.prototype, 'send', trackSender(ANSWERS, SHORT_TIMER_MS));
  wrap(
    Worker.prototype,
    'postMessage',
    after(worker => trackUntil(worker, ANSWERS, FEED_PATIENCE_MS, 'feed')),
  );
  for (const name of /** @type {const} */ (['EventSource', 'WebSocket', 'Worker'])) {
    /** @type {ProxyHandler<any>['construct']} */
    const connect = (original, args, newTarget) => {
      const connection = /** @type {EventTarget} */ (construct(original, args, newTarget));
      trackUntil(connection, ANSWERS, name === 'WebSocket' ? SHORT_TIMER_MS : FEED_PATIENCE_MS, 'feed');
      listen(connection, 'message', () => {
        // After a message or two, a feed is a loop like any other.
        const cause = deeper(causeOfSender.get(connection) ?? currentCause(), LOOP_REQUESTS / 2 - 1);
        causeOfSender.set(connection, cause);
        if (name !== 'Worker')
          begin(connection, cause, 'feed', name === 'EventSource' ? SHORT_TIMER_MS : NEXT_MESSAGE_MS);
      });
      return connection;
    };
    window[name] = window[name].prototype.constructor = proxy(window[name], { construct: connect });
  }
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    wrap(FileReader.prototype, name, trackSender(['loadend'], Infinity));
  }
  /** @type {(endings: string[]) => Wrapper} */
  const trackResult = endings =>
    after((_self, _args, result) => {
      const lasts = result.effect?.getComputedTiming().endTime ?? 0;
      if (lasts <= SHORT_TIMER_MS) trackUntil(result, endings, 2 * SHORT_TIMER_MS);
    });
  wrap(Element.prototype, 'animate', trackResult(['finish', 'cancel']));
  wrap(IDBFactory.prototype, 'open', trackResult(['success', 'error']));
  wrap(IDBDatabase.prototype, 'transaction', trackResult(['complete', 'abort']));
}

function trackHistory() {
  // The browser process takes a history step, and tells the page some time later.
  const step = () => {
    listen(window, 'popstate', arrive);
    begin('history', currentCause(), 'request', SHORT_TIMER_MS);
  };
  const arrive = () => finish('history');
  for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, after(step));
}

export function trackWork() {
  trackTimers();
  trackPromises();
  trackSenders();
  trackHistory();
  wrap(MessagePort.prototype, 'postMessage', after(notePortMessage));
}
