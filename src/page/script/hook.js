// The only code that runs in the page's own world, before the page's scripts. It reports to bridge.js what an
// isolated world cannot see: closed shadow roots, click listeners, and unfinished work with what caused it.
// The page may replace any built-in later, so only copies taken at the start are used.

/**
 * A chain of work.
 * @typedef {object} Cause
 * @property {number} root When it began.
 * @property {number} timers How many timers deep it is.
 * @property {number} requests How many requests deep.
 * @property {number} spent The delays that its timers asked for, which do not depend on how busy the machine is.
 */
/** @typedef {'timer' | 'interval' | 'request' | 'stream' | 'feed' | 'image'} Kind */
/** @typedef {{cause: Cause, kind: Kind, began: number, expires: number, delay: number}} Work */
/** @typedef {'roots' | 'clicks' | 'presses'} Finding A closed root, or a node that listens for `click` or for another press event. */
/** @typedef {(original: any, self: any, args: any[]) => any} Wrapper */

/** A longer timer is a toast or a session limit, not the page answering. */
const SHORT_TIMER_MS = 500;
const FRAME_MS = 16;
/** A chain this deep may be a loop: a poll, a clock or an animation. */
const LOOP_TIMERS = 3;
const LOOP_REQUESTS = 8;
const LOAD_LOOP_MS = 100;
/** Frames and idle callbacks never come in a frame that is off screen. */
const FRAME_PATIENCE_MS = window === top ? 1000 : 100;
/** Covers the start of a worker or an event stream. */
const FEED_PATIENCE_MS = 1500;
const MICROTASK_HOPS = 24;
const MAX_WORK = 10000;
const BATCH = 500;
const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];

/** @param {Node} courier A detached node that only this hook and the isolated world hold. */
function installHook(courier) {
  const { CustomEvent, Highlight, StaticRange, Element, HTMLImageElement, MessagePort, Proxy } = window;
  const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { adoptNode } = Document.prototype;
  const { then } = Promise.prototype;
  const { isPrototypeOf } = Object.prototype;
  const { now } = Date;
  const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;
  const resolved = Promise.resolve();
  const loadedAt = now();

  /** @type {<T extends object>(object: T) => T} */
  const withOwnMethods = object => Object.defineProperties(object, Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object)));
  /** @type {(value: unknown, type: {prototype: object}) => boolean} */
  const isA = (value, type) => apply(isPrototypeOf, type.prototype, [value]);
  /** @type {(root: number) => Cause} */
  const chainFrom = root => ({ root, timers: 0, requests: 0, spent: 0 });

  const pressEvents = withOwnMethods(new Set(PRESS_EVENTS));
  const { highlights } = CSS;
  const { set: setHighlight, delete: deleteHighlight } = /** @type {any} */ (highlights);
  /** @type {Map<any, Work>} */
  const unfinished = withOwnMethods(new Map());
  /** @type {WeakMap<object, Cause>} */
  const causeOfSender = withOwnMethods(new WeakMap());
  /** @type {Cause | undefined} */
  let running;
  let portCause = chainFrom(0);
  let portPosts = 0;
  let lastTick = 0;
  let lastMutation = 0;
  /** The start of the action that is being waited for. */
  let watchedSince = Infinity;
  /** @type {Record<Finding, StaticRange[]>} */
  const unreported = { roots: [], clicks: [], presses: [] };

  /** @type {(target: any, traps: ProxyHandler<any>) => any} */
  const proxy = (target, traps) => new Proxy(target, Object.setPrototypeOf(traps, null));
  /** @type {(owner: any, name: string, wrapper: Wrapper) => void} */
  const wrap = (owner, name, wrapper) => {
    if (typeof owner?.[name] === 'function') owner[name] = proxy(owner[name], { apply: wrapper });
  };
  /** @type {(note: (self: any, args: any[], result: any) => void) => Wrapper} */
  const after = note => (original, self, args) => {
    const result = apply(original, self, args);
    try {
      note(self, args, result);
    } catch {
      // The page's own call must not fail for our bookkeeping.
    }
    return result;
  };
  /** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
  const listen = (target, type, listener) => apply(addEventListener, target, [type, listener]);
  /** @type {(event: Event) => void} */
  const tell = event => void apply(dispatchEvent, courier, [event]);

  /** Events hide the nodes of shadow trees. A highlight, there for one moment, carries any node between worlds. */
  const flush = (/** @type {Finding} */ kind) => {
    const ranges = unreported[kind];
    if (ranges.length === 0) return;
    unreported[kind] = [];
    apply(adoptNode, document, [courier]);
    apply(setHighlight, highlights, ['tabyard', construct(Highlight, ranges)]);
    tell(new CustomEvent(kind));
    apply(deleteHighlight, highlights, ['tabyard']);
  };
  /** @type {(kind: Finding, node: Node) => void} */
  const report = (kind, node) => {
    const batch = unreported[kind];
    batch[batch.length] = new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 });
    if (batch.length >= BATCH) flush(kind);
  };

  /** @type {(target: any, type: string) => void} */
  const noteListener = (target, type) => {
    if (pressEvents.has(type) && isA(target, Element)) report(type === 'click' ? 'clicks' : 'presses', target);
    else if ((type === 'load' || type === 'error') && isA(target, HTMLImageElement) && !target.isConnected) {
      trackUntil(target, ['load', 'error'], 4 * SHORT_TIMER_MS, 'image');
    }
  };
  wrap(Element.prototype, 'attachShadow', after((_host, _args, root) => root.mode === 'closed' && report('roots', root)));
  wrap(EventTarget.prototype, 'addEventListener', after((target, args) => noteListener(target, args[0])));
  for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of [...PRESS_EVENTS, 'load']) {
      const property = getOwnPropertyDescriptor(prototype, `on${type}`);
      const set = property?.set && proxy(property.set, { apply: after((target, args) => args[0] && noteListener(target, type)) });
      if (set) defineProperty(prototype, `on${type}`, { ...property, set });
    }
  }

  const knownCause = () => {
    if (running) return running;
    const { target: sender, type } = (currentEvent && /** @type {Event | undefined} */ (apply(currentEvent, window, []))) ?? {};
    if (type === 'animationiteration' || type === 'timeupdate') return chainFrom(0);
    return isA(sender, MessagePort) ? portCause : sender && causeOfSender.get(sender);
  };
  /** Work of unknown descent begins a chain of its own: waiting for too much is the lesser fault. */
  const currentCause = () => knownCause() ?? chainFrom(now());
  /** @type {(cause: Cause, by: number) => Cause} */
  const deeper = (cause, by) => ({ ...cause, requests: cause.requests + by });
  /** Makes `cause` the parent of whatever this task and its promise continuations start. */
  const enter = (/** @type {Cause} */ cause) => {
    let hops = MICROTASK_HOPS;
    const leave = () => {
      if (running !== cause) return;
      if (hops--) apply(then, resolved, [leave]);
      else running = undefined;
    };
    running = cause;
    leave();
  };
  /** @type {(key: unknown, cause: Cause, kind: Kind, patience: number, delay?: number) => void} */
  const begin = (key, cause, kind, patience, delay = Infinity) => {
    if (unfinished.size < MAX_WORK) unfinished.set(key, { cause, kind, began: now(), expires: now() + patience, delay });
  };
  const finish = (/** @type {unknown} */ key) => {
    const isWatched = (unfinished.get(key)?.cause.root ?? 0) >= watchedSince;
    if (unfinished.delete(key) && isWatched) tell(new CustomEvent('finished'));
  };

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
        lastTick = now();
        enter(cause);
        finish(family + handle);
        if (kind === 'interval') schedule();
        return apply(callback, this, arguments);
      };
      const handle = apply(original, self, args);
      schedule();
      return handle;
    });
    wrap(window, stop, after((_window, args) => finish(family + args[0])));
  };
  // Timeouts and intervals share their handles.
  trackCallbacks('setTimeout', 'clearTimeout', 'timer', 'timer');
  trackCallbacks('setInterval', 'clearInterval', 'interval', 'timer');
  trackCallbacks('requestAnimationFrame', 'cancelAnimationFrame', 'timer', 'frame');
  trackCallbacks('requestIdleCallback', 'cancelIdleCallback', 'timer', 'idle');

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
    [window.Clipboard?.prototype, 'write writeText'],
    [WebAssembly, 'compile compileStreaming instantiate instantiateStreaming'],
  ])) {
    for (const name of names.split(' ')) wrap(owner, name, (original, self, args) => follow(apply(original, self, args), currentCause()));
  }
  wrap(Reflect.get(window, 'Scheduler')?.prototype, 'postTask', (original, self, args) => {
    const task = args[0];
    const cause = currentCause();
    if (typeof task !== 'function' || args[1]?.delay > SHORT_TIMER_MS) return apply(original, self, args);
    const next = { ...cause, timers: cause.timers + 1, spent: cause.spent + (+args[1]?.delay || FRAME_MS) };
    args[0] = () => (enter(next), task());
    return follow(apply(original, self, args), next, 'timer');
  });
  wrap(Document.prototype, 'startViewTransition', after((_document, _args, transition) => {
    apply(then, follow(transition.updateCallbackDone, currentCause()), [undefined, () => {}]);
  }));

  /** @type {(sender: EventTarget, endings: string[], patience: number, kind?: Kind) => void} */
  const trackUntil = (sender, endings, patience, kind = 'request') => {
    if (!causeOfSender.has(sender)) for (let at = 0; at < endings.length; at++) listen(sender, endings[at], () => finish(sender));
    const cause = deeper(currentCause(), 1);
    causeOfSender.set(sender, cause);
    begin(sender, cause, kind, patience);
  };
  /** @type {(endings: string[], patience: number) => Wrapper} */
  const trackSender = (endings, patience) => after(sender => sender.readyState !== 4 && trackUntil(sender, endings, patience));
  const ANSWERS = ['message', 'error', 'close'];
  wrap(XMLHttpRequest.prototype, 'send', trackSender(['loadend'], Infinity));
  // Nothing says whether a message will be answered, so the wait for one is short.
  wrap(WebSocket.prototype, 'send', trackSender(ANSWERS, SHORT_TIMER_MS));
  wrap(Worker.prototype, 'postMessage', after(worker => trackUntil(worker, ANSWERS, FEED_PATIENCE_MS, 'feed')));
  for (const name of /** @type {const} */ (['EventSource', 'WebSocket', 'Worker'])) {
    /** @type {ProxyHandler<any>['construct']} */
    const connect = (original, args, newTarget) => {
      const connection = /** @type {EventTarget} */ (construct(original, args, newTarget));
      trackUntil(connection, ANSWERS, name === 'WebSocket' ? SHORT_TIMER_MS : FEED_PATIENCE_MS, 'feed');
      listen(connection, 'message', () => {
        // After a message or two, a feed is a loop like any other.
        const cause = deeper(causeOfSender.get(connection) ?? currentCause(), LOOP_REQUESTS / 2 - 1);
        causeOfSender.set(connection, cause);
        if (name === 'EventSource') begin(connection, cause, 'feed', SHORT_TIMER_MS);
      });
      return connection;
    };
    window[name] = window[name].prototype.constructor = proxy(window[name], { construct: connect });
  }
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    wrap(FileReader.prototype, name, trackSender(['loadend'], Infinity));
  }
  /** @type {(endings: string[]) => Wrapper} */
  const trackResult = endings => after((_self, _args, result) => {
    const lasts = result.effect?.getComputedTiming().endTime ?? 0;
    if (lasts <= SHORT_TIMER_MS) trackUntil(result, endings, 2 * SHORT_TIMER_MS);
  });
  wrap(Element.prototype, 'animate', trackResult(['finish', 'cancel']));
  wrap(IDBFactory.prototype, 'open', trackResult(['success', 'error']));
  wrap(IDBDatabase.prototype, 'transaction', trackResult(['complete', 'abort']));

  // The browser process takes a history step, and tells the page some time later.
  const step = () => {
    listen(window, 'popstate', arrive);
    begin('history', currentCause(), 'request', SHORT_TIMER_MS);
  };
  const arrive = () => finish('history');
  for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, after(step));

  // Frameworks render in slices that they post to themselves.
  wrap(MessagePort.prototype, 'postMessage', after(() => {
    portCause = currentCause();
    portPosts++;
  }));

  const mutations = withOwnMethods(new MutationObserver(() => {
    if ((knownCause()?.root ?? 0) >= watchedSince) lastMutation = now();
  }));
  /** @type {(work: {cause: Cause, kind: Kind, began: number}, since: number) => boolean} */
  const isOwed = ({ cause: { root, timers, requests, spent }, kind, began }, since) => {
    if (root < since) return false;
    const isShallow = requests <= LOOP_REQUESTS || kind === 'stream';
    if (since > loadedAt) {
      // A loop that an action started is awaited for as long as it changes the page.
      return (isShallow && (timers < LOOP_TIMERS || spent <= SHORT_TIMER_MS)) || began - lastMutation < SHORT_TIMER_MS + 100;
    }
    if (kind === 'stream' || kind === 'feed') return now() - root < SHORT_TIMER_MS;
    const budget = kind === 'request' ? SHORT_TIMER_MS : LOAD_LOOP_MS;
    return isShallow && (timers < (kind === 'interval' ? 2 : LOOP_TIMERS) || spent <= budget);
  };

  listen(courier, 'sync', () => {
    flush('roots');
    flush('clicks');
    flush('presses');
  });
  listen(courier, 'ask', ({ detail: since }) => {
    let owed = 0;
    let soonest = Infinity;
    if (since !== watchedSince) lastMutation = 0;
    unfinished.forEach((work, key) => {
      // A picture in the page changes no text. One that a script loads for itself is a step of its work.
      if (work.expires < now() || (work.kind === 'image' && (key.isConnected || key.complete))) unfinished.delete(key);
      else if (isOwed(work, since)) {
        owed++;
        if (work.cause.timers < LOOP_TIMERS && work.delay < soonest) soonest = work.delay;
      }
    });
    const slices = isOwed({ cause: portCause, kind: 'timer', began: now() }, since) ? portPosts : 0;
    watchedSince = owed > 0 ? since : Infinity;
    if (owed > 0 && since > loadedAt) mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    else mutations.disconnect();
    tell(new CustomEvent('answer', { detail: `${owed} ${slices} ${now() - lastTick} ${soonest}` }));
  });
}

// The isolated world offers one courier for each window, so a window that is used again is not hooked twice.
const [offered] = CSS.highlights.get('tabyard') ?? [];
CSS.highlights.delete('tabyard');
if (offered) installHook(offered.startContainer);

export {};
