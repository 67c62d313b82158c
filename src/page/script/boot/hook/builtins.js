// The page may replace any built-in later, so the hook uses only copies that it takes at the start.

/** @typedef {(original: any, self: any, args: any[]) => any} Wrapper */

export const { CustomEvent, Highlight, StaticRange, Element, HTMLImageElement, MessagePort, Proxy } = window;
export const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
export const { addEventListener, dispatchEvent } = EventTarget.prototype;
export const { then } = Promise.prototype;
export const { now } = Date;
const { isPrototypeOf } = Object.prototype;

/** @type {<T extends object>(object: T) => T} */
export const withOwnMethods = object =>
  Object.defineProperties(object, Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object)));
/** @type {(value: unknown, type: {prototype: object}) => boolean} */
export const isA = (value, type) => apply(isPrototypeOf, type.prototype, [value]);
/** @type {(target: any, traps: ProxyHandler<any>) => any} */
export const proxy = (target, traps) => new Proxy(target, Object.setPrototypeOf(traps, null));
/** @type {(owner: any, name: string, wrapper: Wrapper) => void} */
export const wrap = (owner, name, wrapper) => {
  if (typeof owner?.[name] === 'function') owner[name] = proxy(owner[name], { apply: wrapper });
};
/** @type {(note: (self: any, args: any[], result: any) => void) => Wrapper} */
export const after = note => (original, self, args) => {
  const result = apply(original, self, args);
  try {
    note(self, args, result);
  } catch {
    // The page's own call must not fail for our bookkeeping.
  }
  return result;
};
/** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
export const listen = (target, type, listener) => apply(addEventListener, target, [type, listener]);
/** @type {(type: string, listener: (event: any) => void) => void} */
export const listenFirst = (type, listener) => apply(addEventListener, window, [type, listener, true]);
