// The only code that runs in the page's own world, before the page's scripts. It reports to bridge.js what an
// isolated world cannot see: closed shadow roots, click listeners, and unfinished work with what caused it.

/** @typedef {{root: number, generation: number}} Cause When a chain of work began, and how many timers deep it is. */
/** @typedef {{cause: Cause, expires: number}} Work */
/** @typedef {(original: Function, self: any, args: any[]) => any} Wrapper */

/** A longer timer is a toast or a session limit, not the page answering. */
const SHORT_TIMER_MS = 500;
/** A chain of timers this deep is a loop: a poll, a clock or an animation. */
const LOOP_GENERATION = 3;
const LOAD_LOOP_MS = 100;
/** Frames and idle callbacks never come in a frame that is off screen. */
const FRAME_PATIENCE_MS = 100;
const MICROTASK_HOPS = 24;
const MAX_WORK = 10000;
const BATCH = 500;
const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];

/** @param {Node} courier A detached node that only this hook and the isolated world hold. */
function installHook(courier) {
  // The page may replace any of these later.
  const { CustomEvent, InputEvent, StaticRange, MutationObserver, Element, MessagePort, EventSource, Proxy } = window;
  const { apply, getOwnPropertyDescriptor, defineProperty } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { then } = Promise.prototype;
  const { now } = Date;
  const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;
  const resolved = Promise.resolve();
  const loadedAt = now();
  /** @type {Cause} */
  const BACKGROUND = { root: 0, generation: 0 };

  /** @type {Map<unknown, Work>} */
  const unfinished = new Map();
  /** @type {WeakMap<object, Cause>} */
  const causeOfSender = new WeakMap();
  /** @type {Cause | undefined} */
  let running;
  let portCause = BACKGROUND;
  let portPosts = 0;
  let lastTick = 0;
  let lastMutation = 0;
  let watched = false;
  /** @type {{roots: StaticRange[], listeners: StaticRange[]}} */
  const unreported = { roots: [], listeners: [] };

  /** @type {(owner: any, name: string, wrapper: Wrapper) => void} */
  const wrap = (owner, name, wrapper) => {
    if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: wrapper });
  };
  /** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
  const listen = (target, type, listener) => apply(addEventListener, target, [type, listener]);
  /** @type {(event: Event) => void} */
  const tell = event => void apply(dispatchEvent, courier, [event]);

  /** Target ranges are the one event field that carries nodes between worlds without hiding shadow trees. */
  const flush = (/** @type {'roots' | 'listeners'} */ kind) => {
    if (unreported[kind].length) tell(new InputEvent(kind, { targetRanges: unreported[kind] }));
    unreported[kind] = [];
  };
  /** @type {(kind: 'roots' | 'listeners', node: Node) => void} */
  const report = (kind, node) => {
    const batch = unreported[kind];
    batch[batch.length] = new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 });
    if (batch.length >= BATCH) flush(kind);
  };

  wrap(Element.prototype, 'attachShadow', (original, self, args) => {
    const root = apply(original, self, args);
    if (root.mode === 'closed') report('roots', root);
    return root;
  });
  wrap(EventTarget.prototype, 'addEventListener', (original, self, args) => {
    if (self instanceof Element && PRESS_EVENTS.includes(args[0])) report('listeners', self);
    return apply(original, self, args);
  });
  for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of PRESS_EVENTS) {
      const property = getOwnPropertyDescriptor(prototype, `on${type}`);
      if (!property?.set) continue;
      /** @type {Wrapper} */
      const set = (original, self, args) => {
        apply(original, self, args);
        if (args[0]) report('listeners', self);
      };
      defineProperty(prototype, `on${type}`, { ...property, set: new Proxy(property.set, { apply: set }) });
    }
  }

  /** Work of unknown descent begins a chain of its own: waiting for too much is the lesser fault. */
  const currentCause = () => {
    if (running) return running;
    const sender = currentEvent && /** @type {Event | undefined} */ (apply(currentEvent, window, []))?.target;
    if (sender instanceof MessagePort) return portCause;
    if (sender instanceof EventSource) return BACKGROUND;
    return (sender && causeOfSender.get(sender)) ?? { root: now(), generation: 0 };
  };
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
  /** @type {(key: unknown, cause: Cause, patience: number) => void} */
  const begin = (key, cause, patience) => {
    if (unfinished.size < MAX_WORK) unfinished.set(key, { cause, expires: now() + patience });
  };
  const finish = (/** @type {unknown} */ key) => {
    if (unfinished.delete(key) && watched) tell(new CustomEvent('finished'));
  };

  /** @type {(start: string, stop: string, repeats: boolean, patience: (args: any[]) => number) => void} */
  const trackCallbacks = (start, stop, repeats, patience) => {
    // Timeouts and intervals share their handles.
    const family = start.startsWith('set') ? 'timer' : start;
    wrap(window, start, (original, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(original, self, args);
      let cause = currentCause();
      const schedule = () => {
        cause = { root: cause.root, generation: cause.generation + 1 };
        if (patience(args)) begin(family + handle, cause, patience(args));
      };
      args[0] = /** @this {unknown} */ function () {
        lastTick = now();
        enter(cause);
        finish(family + handle);
        if (repeats) schedule();
        return apply(callback, this, arguments);
      };
      const handle = apply(original, self, args);
      schedule();
      return handle;
    });
    wrap(window, stop, (original, self, args) => {
      finish(family + args[0]);
      return apply(original, self, args);
    });
  };
  const timerPatience = (/** @type {any[]} */ args) => (+args[1] > SHORT_TIMER_MS ? 0 : 3 * SHORT_TIMER_MS);
  trackCallbacks('setTimeout', 'clearTimeout', false, timerPatience);
  trackCallbacks('setInterval', 'clearInterval', true, timerPatience);
  trackCallbacks('requestAnimationFrame', 'cancelAnimationFrame', false, () => FRAME_PATIENCE_MS);
  trackCallbacks('requestIdleCallback', 'cancelIdleCallback', false, () => FRAME_PATIENCE_MS);

  /** @type {Wrapper} */
  const trackPromise = (original, self, args) => {
    const promise = apply(original, self, args);
    // A stream belongs to whoever began reading it, however many chunks later.
    const cause = (original === readChunk && causeOfSender.get(self)) || currentCause();
    if (original === readChunk) causeOfSender.set(self, cause);
    begin(promise, cause, Infinity);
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
  const readChunk = ReadableStreamDefaultReader.prototype.read;
  wrap(window, 'fetch', trackPromise);
  wrap(ReadableStreamDefaultReader.prototype, 'read', trackPromise);
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    wrap(Response.prototype, name, trackPromise);
    wrap(Blob.prototype, name, trackPromise);
  }

  /** @type {(sender: EventTarget, endings: string[], patience: number) => void} */
  const trackUntil = (sender, endings, patience) => {
    if (!causeOfSender.has(sender)) for (const type of endings) listen(sender, type, () => finish(sender));
    const cause = currentCause();
    causeOfSender.set(sender, cause);
    begin(sender, cause, patience);
  };
  /** @type {(endings: string[], patience: number) => Wrapper} */
  const trackSender = (endings, patience) => (original, self, args) => {
    const result = apply(original, self, args);
    if (self.readyState !== XMLHttpRequest.DONE) trackUntil(self, endings, patience);
    return result;
  };
  wrap(XMLHttpRequest.prototype, 'send', trackSender(['loadend'], Infinity));
  // Nothing says whether a message will be answered, so the wait for one is short.
  wrap(WebSocket.prototype, 'send', trackSender(['message', 'close'], SHORT_TIMER_MS));
  wrap(Worker.prototype, 'postMessage', trackSender(['message', 'error'], SHORT_TIMER_MS));
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    wrap(FileReader.prototype, name, trackSender(['loadend'], Infinity));
  }
  /** @type {(endings: string[]) => Wrapper} */
  const trackResult = endings => (original, self, args) => {
    const result = apply(original, self, args);
    const lasts = result.effect?.getComputedTiming().endTime ?? 0;
    if (lasts <= SHORT_TIMER_MS) trackUntil(result, endings, 2 * SHORT_TIMER_MS);
    return result;
  };
  wrap(Element.prototype, 'animate', trackResult(['finish', 'cancel']));
  wrap(IDBFactory.prototype, 'open', trackResult(['success', 'error']));
  wrap(IDBDatabase.prototype, 'transaction', trackResult(['complete', 'abort']));

  // Frameworks render in slices that they post to themselves.
  wrap(MessagePort.prototype, 'postMessage', (original, self, args) => {
    portCause = currentCause();
    portPosts++;
    return apply(original, self, args);
  });

  const mutations = new MutationObserver(() => {
    lastMutation = now();
    mutations.disconnect();
  });
  /** @type {(cause: Cause, since: number) => boolean} */
  const isOwed = ({ root, generation }, since) => {
    if (root < since) return false;
    if (generation < LOOP_GENERATION) return true;
    if (since <= loadedAt) return now() - root < LOAD_LOOP_MS;
    // A loop that an action started is awaited for as long as it changes the page.
    mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    return now() - root < SHORT_TIMER_MS || now() - lastMutation < SHORT_TIMER_MS + FRAME_PATIENCE_MS;
  };

  listen(courier, 'sync', () => {
    flush('roots');
    flush('listeners');
  });
  listen(courier, 'ask', ({ detail: since }) => {
    let owed = 0;
    unfinished.forEach((work, key) => {
      if (work.expires < now()) unfinished.delete(key);
      else if (isOwed(work.cause, since)) owed++;
    });
    watched = owed > 0;
    const slices = isOwed(portCause, since) ? portPosts : 0;
    tell(new CustomEvent('answer', { detail: `${owed} ${slices} ${now() - lastTick}` }));
  });
}

const hookCourier = new Comment();
// The isolated world accepts one courier for each window, so a window that is used again is not hooked twice.
if (!dispatchEvent(new FocusEvent('tabyard-hook', { relatedTarget: hookCourier, cancelable: true }))) {
  installHook(hookCourier);
}

export {};
