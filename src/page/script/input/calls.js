// Calls that prepare an element for real input, and tell afterwards what came of it.
import { inScope, onElement } from '../call.js';
import { idOf } from '../dom/ids.js';
import { surfacesOf } from '../dom/point.js';
import { isHovered, pageRoot } from '../dom/tree.js';
import { letReact } from '../tab/settle.js';
import { aim, aimThroughFrame, dropPoint, reveal } from './aim.js';
import { afterKey, beginTyping, controlOf, fieldKind, finishTyping, setFormatted, shownValue, takeFocus } from './field.js';
import { confirmPress, disarmGuard, takeDrop, wasReleaseLost } from './guard.js';
import { insertLines } from './insert.js';
import { followLink, inspectLink } from './link.js';
import { beginChoice, beginChoiceByText, finishChoice, watchChoice } from './options.js';
import { scrollPane } from './scroll.js';
import { traitsOf } from './traits.js';
import { findOption, openerOf, strayOptions } from './widget.js';

/** @import { Call, ElementCall, ScopedCall } from '../call.js' */
/** @import { Point } from '../dom/point.js' */
/** @import { Aim } from './aim.js' */
/** @import { Refusal } from './options.js' */

/** @typedef {{state: 'ready', key?: string} | {state: 'found', id: number, keep: boolean} | Refusal} Choice */

/** Some lists start a drag only once the button has been held this long. */
const LONG_PRESS_MS = 300;

export const inputCalls = {
  /** @type {ElementCall<{}, ReturnType<typeof traitsOf>>} */
  traits: onElement(traitsOf),
  /** @type {ElementCall<Parameters<typeof aim>[1], Aim>} */
  aim: onElement(aim),
  /** @type {Call<{frameId: string, press: boolean} & Point, Aim>} */
  aimThroughFrame,
  /** @type {ElementCall<{}, void>} */
  reveal: onElement(element => reveal(element)),
  /** @type {ElementCall<{}, boolean>} */
  isHovered: onElement(element => surfacesOf(element).some(isHovered)),
  /** @type {Call<{}, Awaited<ReturnType<typeof confirmPress>>>} */
  confirmPress,
  /** @type {Call<{}, boolean>} */
  wasReleaseLost,
  /** @type {Call<{}, void>} */
  disarmGuard,
  /** @type {ScopedCall<Point, 'moved' | 'atEnd' | {noPane: Point}>} */
  scroll: inScope((by, scope) => scrollPane(scope, by)),

  /** @type {Call<{since: number}, void>} */
  awaitLongPress: ({ since }) => letReact(since, LONG_PRESS_MS),
  /** @type {ElementCall<{}, Point>} */
  dropPoint: onElement(dropPoint),
  /** @type {Call<{}, boolean>} */
  takeDrop,

  /** @type {ElementCall<{}, boolean>} */
  focus: onElement(takeFocus),
  /** @type {ElementCall<{}, boolean>} */
  unlocksOnFocus: onElement(field => takeFocus(field) && fieldKind(field) === 'text'),
  /** @type {Call<{}, number>} */
  pageControl: () => idOf(controlOf(pageRoot() ?? document.documentElement)),
  /** @type {ElementCall<{text: string, clear: boolean}, Awaited<ReturnType<typeof beginTyping>>>} */
  beginTyping: onElement(beginTyping),
  /** @type {Call<{}, boolean>} */
  afterKey,
  /** @type {Call<{text: string}, void>} */
  insertLines,
  /** @type {Call<{text: string, clear: boolean}, Awaited<ReturnType<typeof finishTyping>>>} */
  finishTyping,
  /** @type {ElementCall<{text: string}, {format?: string, undone?: boolean}>} */
  setFormatted: onElement(setFormatted),
  /** @type {ElementCall<{}, string | null>} */
  shownValue: onElement(shownValue),

  /** @type {ElementCall<{values: string[]}, Choice>} */
  beginChoice: onElement((select, { values }) => (watchChoice(), beginChoiceByText(select, values))),
  /** @type {ElementCall<{}, Choice>} */
  beginOption: onElement(option => {
    const select = option.closest('select');
    watchChoice();
    return beginChoice(select, select.multiple ? [...select.selectedOptions, option] : [option]);
  }),
  /** @type {Call<{}, boolean>} */
  finishChoice,
  /** @type {ElementCall<{value: string, scanMs: number}, Choice>} */
  findOption: onElement(findOption),
  /** @type {ElementCall<{values: string[]}, number[]>} */
  strayOptions: onElement(strayOptions),
  /** @type {ElementCall<{}, number>} */
  openerOf: onElement(widget => idOf(openerOf(widget))),

  /** @type {ElementCall<{seenAddress: number}, ReturnType<typeof inspectLink>>} */
  inspectLink: onElement(inspectLink),
  /** @type {ElementCall<{url: string}, void>} */
  followLink: onElement(followLink),
};
