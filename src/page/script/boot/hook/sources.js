// Wraps each way in which a page can start work that ends later.

import {
  Element,
  MessagePort,
  after,
  apply,
  construct,
  listen,
  proxy,
  then,
  withOwnMethods,
  wrap,
} from './builtins.js';
import {
  FRAME_MS,
  FRAME_PATIENCE_MS,
  LOOP_REQUESTS,
  SHORT_TIMER_MS,
  begin,
  causeOfSender,
  chainFrom,
  currentCause,
  deeper,
  enter,
  finish,
  newTrace,
  notePortMessage,
  noteTick,
  tellCause,
  trackUntil,
} from './work.js';

/** @import { Wrapper } from './builtins.js' */
/** @import { Cause, Kind } from './work.js' */

/** Covers the start of a worker or an event stream. */
const FEED_PATIENCE_MS = 1500;
/** An answer on a socket often has several messages, as an echo and then the output. */
const NEXT_MESSAGE_MS = 300;
/** A timer that ends later than this after a click is a toast's or a limit, and not the page answering. */
const LONGEST_DELAY_MS = 1500;
const LONGEST_DEBOUNCE_MS = 3000;
/** A stream that gives nothing for this long is only being listened to. */
const STREAM_PATIENCE_MS = 30_000;
/** An interval that has run for this long is a clock or a poll, and its requests are no action's. */
const LONGEST_INTERVAL_MS = 1500;

const MAX_DRAINED_BYTES = 100_000;

const { clone: copyResponse, arrayBuffer: readBody } = Response.prototype;
/** @type {WeakMap<object, string>} Each request's method and address, by its XMLHttpRequest. */
const requestNames = withOwnMethods(new WeakMap());

/** @type {(cause: Cause, delay: number) => boolean} */
const isWorthWaiting = ({ isTyped, requests, spent, lastDelay }, delay) =>
  delay !== lastDelay && (isTyped && requests === 0 ? delay <= LONGEST_DEBOUNCE_MS : spent + delay <= LONGEST_DELAY_MS);

/** @type {(method: unknown, address: any) => string} */
const nameRequest = (method, address) => {
  try {
    return (
      `${method ?? address?.method ?? 'GET'}`.toUpperCase() +
      ` ${address?.url ?? address}`.split(/[?#\n]/)[0].slice(0, 2000)
    );
  } catch {
    return 'a request';
  }
};

/** @type {(name: string) => boolean} */
const isWrite = name => name[0] + name[1] + name[2] !== 'GET';

/** @type {(name: string, cause: Cause) => void} */
const tellIfWrite = (name, cause) => {
  if (isWrite(name)) tellCause(cause.root);
};

/** @type {(start: string, stop: string, kind: Kind, family: string) => void} */
const trackCallbacks = (start, stop, kind, family) => {
  wrap(window, start, (original, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(original, self, args);
    const delay = family === 'timer' && +args[1] > FRAME_MS ? +args[1] : FRAME_MS;
    const patience = family === 'timer' ? 10 * SHORT_TIMER_MS : FRAME_PATIENCE_MS;
    // An interval is owed for what it changes itself, and not for what its neighbours do.
    let cause = kind === 'interval' ? { ...currentCause(), trace: newTrace() } : currentCause();
    const schedule = () => {
      const isLong = delay > SHORT_TIMER_MS;
      const isDelay = isLong && kind === 'timer' && isWorthWaiting(cause, delay);
      const isRepeated = isLong && (kind === 'interval' || delay === cause.lastDelay);
      const parent = isRepeated && cause.spent + delay > LONGEST_INTERVAL_MS ? chainFrom(0) : cause;
      cause = { ...parent, timers: cause.timers + 1, spent: cause.spent + delay, lastDelay: delay };
      if (!isLong) begin(family + handle, cause, kind, patience, delay);
      else if (isDelay) begin(family + handle, cause, 'delay', delay + patience, delay, `a timer of ${delay} ms`);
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

/** @type {(promise: Promise<unknown>, cause: Cause, kind?: Kind, name?: string) => Promise<unknown>} */
const follow = (promise, cause, kind = 'request', name = '') => {
  begin(promise, cause, kind, kind === 'stream' ? STREAM_PATIENCE_MS : Infinity, Infinity, name);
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

/**
 * The browser shows the service only a body that has been read, and a page may not read why its write was refused.
 * @param {Response} response
 * @param {Cause} cause
 */
function drain(response, cause) {
  try {
    const length = +(response.headers.get('content-length') ?? (response.ok ? Infinity : 0));
    if (length > MAX_DRAINED_BYTES) return;
    const read = apply(readBody, apply(copyResponse, response, []), []);
    apply(then, follow(read, cause), [undefined, () => {}]);
  } catch {
    // The page's own call must not fail for that.
  }
}

function trackTimers() {
  // Timeouts and intervals share their handles.
  trackCallbacks('setTimeout', 'clearTimeout', 'timer', 'timer');
  trackCallbacks('setInterval', 'clearInterval', 'interval', 'timer');
  trackCallbacks('requestIdleCallback', 'cancelIdleCallback', 'timer', 'idle');
}

function trackPromises() {
  wrap(window, 'fetch', (original, self, args) => {
    const cause = deeper(currentCause(), 1);
    const name = nameRequest(args[1]?.method, args[0]);
    tellIfWrite(name, cause);
    const answer = apply(original, self, args);
    if (isWrite(name)) apply(then, answer, [(/** @type {Response} */ response) => drain(response, cause), () => {}]);
    return follow(answer, cause, 'request', name);
  });
  /** @type {Wrapper} */
  const followStream = (original, reader, args) => {
    const chunk = apply(original, reader, args);
    // A stream belongs to whoever began reading it, however many chunks later.
    const cause = deeper(causeOfSender.get(reader) ?? currentCause(), 1);
    causeOfSender.set(reader, cause);
    return follow(chunk, cause, 'stream', 'an answer that is streaming');
  };
  wrap(ReadableStreamDefaultReader.prototype, 'read', followStream);
  wrap(ReadableStreamBYOBReader.prototype, 'read', followStream);
  wrap(ReadableStream.prototype, 'pipeTo', followStream);
  wrap(Object.getPrototypeOf(new ReadableStream().values()), 'next', followStream);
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

/**
 * An event stream is owed until it opens, and then for as long as it writes into the page.
 * @param {EventTarget} source
 * @param {string} request
 */
function followEvents(source, request) {
  const cause = { ...(causeOfSender.get(source) ?? currentCause()), trace: newTrace() };
  const name = `the event stream of ${request}`;
  causeOfSender.set(source, cause);
  begin(source, cause, 'request', Infinity, Infinity, name);
  begin(cause.trace, cause, 'events', Infinity, Infinity, name);
  listen(source, 'open', () => begin(source, cause, 'feed', FEED_PATIENCE_MS, Infinity, name));
  listen(source, 'error', () => finish(cause.trace));
}

function trackSenders() {
  /** @type {(endings: string[], patience: number) => Wrapper} */
  const trackSender = (endings, patience) =>
    after(sender => sender.readyState !== 4 && trackUntil(sender, endings, patience));
  const ANSWERS = ['message', 'error', 'close'];
  wrap(
    XMLHttpRequest.prototype,
    'open',
    after((request, args) => requestNames.set(request, nameRequest(args[0], args[1]))),
  );
  wrap(XMLHttpRequest.prototype, 'send', (original, request, args) => {
    const name = requestNames.get(request) ?? 'GET';
    tellIfWrite(name, currentCause());
    const result = apply(original, request, args);
    if (request.readyState !== 4) trackUntil(request, ['loadend'], Infinity, 'request', name);
    return result;
  });
  wrap(
    EventSource.prototype,
    'close',
    after(source => {
      finish(source);
      finish(causeOfSender.get(source)?.trace);
    }),
  );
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
      trackUntil(
        connection,
        ANSWERS,
        name === 'WebSocket' ? SHORT_TIMER_MS : FEED_PATIENCE_MS,
        'feed',
        'an answer on a connection',
      );
      if (name === 'EventSource') followEvents(connection, nameRequest('GET', args[0]));
      listen(connection, 'message', () => {
        // After a message or two, a feed is a loop like any other.
        const cause = deeper(causeOfSender.get(connection) ?? currentCause(), LOOP_REQUESTS / 2 - 1);
        causeOfSender.set(connection, cause);
        cause.trace.idleMessages++;
        if (name === 'WebSocket')
          begin(connection, cause, 'feed', NEXT_MESSAGE_MS, Infinity, 'an answer on a connection');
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
