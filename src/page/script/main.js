// The calls that the service makes into a document. Elements travel as this document's own ids.
import { labelBoxes, paint } from './annotate.js';
import { adoptFrame, adoptRoots, frameIdOf, hasSuspects, syncHook, takeSuspects } from './bridge.js';
import { activeElement, attribute, isHovered, matchesCss, pageRoot } from './dom.js';
import { afterKey, beginTyping, controlOf, fieldKind, finishTyping, setFormatted, shownValue, takeFocus } from './field.js';
import { findBySelector, findByText } from './find.js';
import { aimThroughFrame, liftPoint, shownFrames } from './frames.js';
import { confirmPress, disarmGuard, takeDrop, wasReleaseLost } from './guard.js';
import { idOf, issuedCount } from './ids.js';
import { insertLines } from './insert.js';
import { followLink, inspectLink } from './link.js';
import { beginChoice, beginChoiceByText, finishChoice, watchChoice } from './options.js';
import { shiftPage, startsAtRight, unclippedBox, viewportBox } from './picture.js';
import { listensForClicks, surfacesOf } from './point.js';
import { readPage } from './read.js';
import { readRegions } from './regions.js';
import { rehearse } from './rehearse.js';
import { roleOf } from './roles.js';
import { scrollPane } from './scroll.js';
import { letReact, nextChange, nextFrame, settle, whenParsed } from './settle.js';
import { snapshot } from './snapshot.js';
import { checkedOf, isDisabled } from './states.js';
import { aim, candidateOf, dropPoint, liveElement, reveal } from './target.js';
import { cut } from './text.js';
import { isShown } from './visibility.js';
import { findOption, offersOptions, openerOf, strayOptions } from './widget.js';

const MAX_CANDIDATES = 10;
/** Some lists start a drag only once the button has been held this long. */
const LONG_PRESS_MS = 300;

const pageTitle = () => cut(document.title, 500);

/**
 * Makes a call about the element that `request.id` names. It answers null when that element has gone.
 * @template R
 * @param {(element: any, request: any) => R} call
 * @returns {(request: {id: number}) => R | null}
 */
const onElement = call => request => {
  const element = liveElement(request.id);
  return element ? call(element, request) : null;
};

/**
 * Likewise for a call that may be narrowed to `request.scope`.
 * @template R
 * @param {(request: any) => R} call
 * @returns {(request: {scope: number | null}) => R | null}
 */
const inScope = call => request => {
  const scope = request.scope === null ? undefined : liveElement(request.scope);
  return request.scope !== null && !scope ? null : call({ ...request, scope });
};

/**
 * @param {Element[]} elements
 * @param {number} grade Lower is better, also across frames.
 */
function matchesOf(elements, grade) {
  const candidates = elements.length > 1 || window !== top || frames.length ? elements.slice(0, MAX_CANDIDATES) : [];
  return { Ok: { grade, ids: elements.slice(0, MAX_CANDIDATES).map(idOf), candidates: candidates.map(candidateOf) } };
}

/** @param {Element} element */
function traitsOf(element) {
  const control = controlOf(element);
  const select = element instanceof HTMLOptionElement ? element.closest('select') : null;
  const checked = checkedOf(element) ?? checkedOf(control);
  return {
    shown: isShown(element),
    role: roleOf(element),
    control: idOf(control),
    field: fieldKind(control),
    checked: checked === 'mixed' ? false : checked,
    mixed: checked === 'mixed',
    select: select && idOf(select),
    popsUp: [element, control].some(offersOptions),
    fileInput: control instanceof HTMLInputElement && control.type === 'file',
    multiple: attribute(control, 'multiple') !== null,
    disabled: isDisabled(element),
    frame: frameIdOf(element),
    wantsClick: matchesCss(control, 'input,textarea') && listensForClicks(control) && activeElement() !== control,
  };
}

/** @param {string} selector */
function isValidSelector(selector) {
  try {
    return new DocumentFragment().querySelector(selector) === null;
  } catch {
    return false;
  }
}

const calls = {
  afterKey,
  aim,
  aimThroughFrame,
  confirmPress,
  disarmGuard,
  finishChoice,
  finishTyping,
  insertLines,
  labelBoxes,
  liftPoint,
  nextChange,
  nextFrame,
  paint,
  rehearse,
  settle,
  shiftPage,
  shownFrames,
  startsAtRight,
  takeDrop,
  viewportBox,
  wasReleaseLost,
  whenParsed,
  title: pageTitle,
  letHoldCount: (/** @type {number} */ since) => letReact(since, LONG_PRESS_MS),
  pageControl: () => idOf(controlOf(pageRoot() ?? document.documentElement)),
  invalidSelector: (/** @type {string[]} */ selectors) => selectors.find(selector => !isValidSelector(selector)),
  snapshot: inScope(request => ({ ...snapshot(request), title: pageTitle() })),
  readPage: inScope(readPage),
  readRegions: inScope(readRegions),
  scroll: inScope(request => scrollPane(request.scope, request)),

  /** @param {{text: string, purpose: Parameters<typeof findByText>[1]}} request */
  findText({ text, purpose }) {
    const found = findByText(text, purpose);
    if (!found) return matchesOf([], 0);
    return matchesOf(found.elements, found.rank * 4 + (found.control ? 0 : 2) + +isDisabled(found.elements[0]));
  },
  /** @param {{selector: string, hidden: boolean}} request */
  findSelector({ selector, hidden }) {
    if (!isValidSelector(selector)) return { Err: selector };
    const shown = findBySelector(selector);
    return shown.length || !hidden ? matchesOf(shown, 0) : matchesOf(findBySelector(selector, true), 1);
  },

  traits: onElement(traitsOf),
  value: onElement(field => ({ value: shownValue(field) })),
  isHovered: onElement(element => surfacesOf(element).some(isHovered)),
  dropPoint: onElement(dropPoint),
  bounds: onElement(element => unclippedBox(element)),
  reveal: onElement(element => reveal(element).then(() => true)),
  focus: onElement(takeFocus),
  unlocksOnFocus: onElement(field => takeFocus(field) && fieldKind(field) === 'text'),
  beginTyping: onElement(beginTyping),
  setFormatted: onElement((field, { text }) => setFormatted(field, text)),
  beginChoice: onElement((select, { values }) => (watchChoice(), beginChoiceByText(select, values))),
  beginOption: onElement(option => {
    const select = option.closest('select');
    watchChoice();
    return beginChoice(select, select.multiple ? [...select.selectedOptions, option] : [option]);
  }),
  findOption: onElement(findOption),
  strayOptions: onElement(strayOptions),
  openerOf: onElement(widget => idOf(openerOf(widget))),
  inspectLink: onElement(inspectLink),
  followLink: onElement((link, { url }) => (followLink(link, url), true)),

  /** @param {{origin: string, local: [string, string][], session: [string, string][]}} items */
  async fillStorage(items) {
    if (location.origin !== items.origin) throw new Error('this document is of another origin');
    // Left to load, this page would report its end in the middle of the next navigation.
    while (document.readyState !== 'complete') await new Promise((resume) => setTimeout(resume));
    for (const [key, value] of items.local) localStorage.setItem(key, value);
    for (const [key, value] of items.session) sessionStorage.setItem(key, value);
  },
};

Object.assign(globalThis, {
  tabyard: {
    /**
     * @param {keyof typeof calls} name
     * @param {never} request
     * @returns {Promise<string>} JSON, which crosses the protocol much faster than objects do.
     */
    async call(name, request) {
      syncHook();
      const value = (await calls[name](request)) ?? null;
      return JSON.stringify({ value, issued: issuedCount(), suspects: hasSuspects() });
    },
    // These take or give the protocol's own handles.
    adoptFrame,
    adoptRoots,
    takeSuspects,
    element: liveElement,
    takesFolder: (/** @type {HTMLInputElement} */ input) => input.webkitdirectory,
  },
});
