// What a call from the service is. The `.rs` files declare them, `calls.d.ts` is generated from those, and each folder's
// `calls.js` answers its own.

import { liveElement } from './ids.js';

/** @import { Calls } from '../calls.js' */

/** The reply to a call about an element that has left the document. */
export const ELEMENT_GONE = Symbol('the element has gone');

/**
 * @template Request, Reply
 * @typedef {(request: Request) => Reply | Promise<Reply> | typeof ELEMENT_GONE} Call
 */

/**
 * The function for each call. Where the service takes null, it may give nothing.
 * @typedef {{[Name in keyof Calls]: Call<Calls[Name]['request'], Calls[Name]['reply'] | (null extends Calls[Name]['reply'] ? undefined : never)>}} Handlers
 */

/**
 * A call about the element that `id` names.
 * @template Request, Reply
 * @typedef {Call<Request & {id: number}, Reply>} ElementCall
 */

/**
 * A call about the whole document, or about the element that `scope` names.
 * @template Request, Reply
 * @typedef {Call<Request & {scope: number | null}, Reply>} ScopedCall
 */

/**
 * @template Request, Reply
 * @param {(element: any, request: Request) => Reply | Promise<Reply>} call
 * @returns {ElementCall<Request, Reply>}
 */
export const onElement = call => request => {
  const element = liveElement(request.id);
  return element ? call(element, request) : ELEMENT_GONE;
};

/**
 * @template Request, Reply
 * @param {(request: Request, scope: Element | undefined) => Reply | Promise<Reply>} call
 * @returns {ScopedCall<Request, Reply>}
 */
export const inScope = call => request => {
  const scope = request.scope === null ? undefined : liveElement(request.scope);
  return request.scope !== null && !scope ? ELEMENT_GONE : call(request, scope);
};
