// Passes what is copied to the session's clipboard, and that clipboard to a page that may read it.

import { cut } from '../dom/strings.js';
import { activeElement, selfAndAncestors } from '../dom/tree.js';
import { onHook, signalService, signalSparingly, tellHook } from './bridge.js';
import { onWindow } from './listeners.js';
import { isPassword, withoutPasswords } from './passwords.js';

/** @typedef {[type: string, data: string][]} Contents */

const MAX_CLIPBOARD_CHARS = 2_000_000;
const MAX_CLIPBOARD_TYPES = 20;
const MAX_COPIED_CHARS = 2000;
const MAX_WAITING_READS = 100;
const LOOKS = ['font-weight', 'font-style', 'text-decoration-line'];

/** @type {(() => void) | undefined} Takes note of what the page has put in the `copy` event that is under way. */
let rereadCopy;
/** @type {number[]} */
const waitingReads = [];

/**
 * @param {Contents} offered
 * @param {boolean} isSecret
 */
function storeCopy(offered, isSecret) {
  let room = MAX_CLIPBOARD_CHARS;
  const plainFirst = offered.toSorted(([a], [b]) => Number(b === 'text/plain') - Number(a === 'text/plain'));
  const contents = plainFirst
    .slice(0, MAX_CLIPBOARD_TYPES)
    .filter(([type, data]) => (room -= type.length + data.length) >= 0);
  const text = isSecret
    ? '(hidden)'
    : cut(withoutPasswords(new Map(offered).get('text/plain') ?? ''), MAX_COPIED_CHARS);
  signalSparingly({ type: 'copied', text, contents });
}

/** @param {Range} range */
function selectedHtml(range) {
  // An inert document loads no picture and makes no custom element.
  const inert = document.implementation.createHTMLDocument('');
  let copy = /** @type {Node} */ (inert.importNode(range.cloneContents(), true));
  const { commonAncestorContainer: common } = range;
  // A word keeps the emphasis or link that it is in, and rows keep their table.
  for (
    let outer = common instanceof Element ? common : common.parentElement;
    outer?.matches('a,b,i,u,s,em,strong,code,sub,sup,span,tr,tbody,table,ul,ol');
    outer = outer.parentElement
  ) {
    if (
      outer.matches('[contenteditable]') ||
      (outer.matches('tr,tbody,table,ul,ol') && copy instanceof Element && !copy.matches('tr,tbody'))
    )
      break;
    const wrapper = inert.importNode(outer);
    if (outer.matches('span') && wrapper instanceof HTMLElement)
      for (const name of LOOKS) wrapper.style.setProperty(name, getComputedStyle(outer).getPropertyValue(name));
    wrapper.append(copy);
    copy = wrapper;
  }
  inert.body.append(copy);
  for (const name of ['href', 'src']) {
    for (const element of inert.querySelectorAll(`[${name}]`))
      element.setAttribute(name, URL.parse(element.getAttribute(name) ?? '', document.baseURI)?.href ?? '');
  }
  return inert.body.innerHTML;
}

/** @returns {Contents} */
function selectedContents() {
  const [field, selection] = [activeElement(), getSelection()];
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const typed = isField ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) : '';
  const text = typed || (selection?.toString() ?? '');
  if (typed || !selection?.rangeCount || selection.getRangeAt(0).collapsed) return text ? [['text/plain', text]] : [];
  return [
    ['text/plain', text],
    ['text/html', selectedHtml(selection.getRangeAt(0))],
  ];
}

/**
 * The page's listeners may change the selection or give data of their own, so the outcome is read after the last.
 * @param {ClipboardEvent} event
 */
function followCopy(event) {
  const { isTrusted, clipboardData, type } = event;
  if (!isTrusted || !clipboardData) return;
  const field = activeElement();
  const isEditable = field?.matches(':read-write') ?? false;
  const over = new AbortController();
  /** @type {Contents} */
  let given = [];
  const selected = selectedContents();
  const reread = () => {
    if (event.eventPhase !== Event.NONE)
      given = clipboardData.types.filter(it => it !== 'Files').map(it => [it, clipboardData.getData(it)]);
  };
  const conclude = () => {
    if (over.signal.aborted) return;
    over.abort();
    reread();
    const byDefault = () =>
      type === 'cut' && !isEditable ? [] : event.eventPhase === Event.NONE ? selected : selectedContents();
    const contents = event.defaultPrevented ? given : byDefault();
    if (contents.length > 0) storeCopy(contents, field !== null && isPassword(field));
  };
  rereadCopy = reread;
  const inner = field ? [...selfAndAncestors(field)] : [];
  for (const target of new Set([...inner, ...event.composedPath()])) {
    target.addEventListener(type, () => (event.cancelBubble || target === window) && conclude(), {
      signal: over.signal,
    });
  }
  setTimeout(conclude);
}

/** @param {'clipboard-read' | 'clipboard-write'} feature */
const frameMay = feature => Reflect.get(document, 'featurePolicy')?.allowsFeature(feature) ?? window === top;

/** @type {(id: number, contents: Contents | null) => void} */
const answerHook = (id, contents) => tellHook('clipboardAnswer', JSON.stringify({ id, contents }));

/** @param {{contents: Contents}} request */
export function answerReads({ contents }) {
  for (const id of waitingReads.splice(0)) answerHook(id, contents);
}

export function watchCopying() {
  for (const type of ['copy', 'cut']) onWindow(type, followCopy);
  onHook('dataSet', () => rereadCopy?.());
  onHook('clipboardWrite', detail => {
    const { id, contents } = JSON.parse(detail);
    const isAllowed = navigator.userActivation.hasBeenActive && frameMay('clipboard-write');
    if (isAllowed)
      storeCopy(
        Array.from(contents, ([type, data]) => [`${type}`, `${data}`]),
        false,
      );
    answerHook(id, isAllowed ? [] : null);
  });
  // A browser would ask the person. Here a page may read right after input, as its Paste button does.
  onHook('clipboardRead', detail => {
    const { id } = JSON.parse(detail);
    if (!navigator.userActivation.isActive || !frameMay('clipboard-read') || waitingReads.length >= MAX_WAITING_READS)
      return answerHook(id, null);
    if (waitingReads.push(id) === 1) signalService({ type: 'clipboardWanted' });
  });
}
