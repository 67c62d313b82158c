// Calls that prepare an element for real input, and tell afterwards what came of it.

import { inScope, onElement } from '../boot/call.js';
import { idOf } from '../boot/ids.js';
import { letReact } from '../boot/settle.js';
import { activeElement, containsDeep, isHovered, pageRoot } from '../dom/tree.js';
import { surfacesOf } from '../model/reach.js';
import { aim, aimThroughFrame, dropPoint, reveal } from './aim.js';
import { focusedEditor, readCell, wordsInCell } from './cell.js';
import { takerOf } from './drop.js';
import { pasteText, readEditor } from './editor.js';
import { controlOf, fieldKind, shownValue, takeFocus } from './field.js';
import { beginFormatted, finishFormatted } from './formatted.js';
import { confirmPress, disarmGuard, wasClickLost } from './guard.js';
import { insertLines } from './insert.js';
import { followLink, inspectLink } from './link.js';
import { beginChoice, beginChoiceByText, findSuggestion, finishChoice, forgetChange } from './options.js';
import { expectPaste, finishPaste, focusedFrame } from './paste.js';
import { finishWheel, scrollPane } from './scroll.js';
import { holdsKeys, planSegments } from './segments.js';
import { approachValue, readScale, trackOf } from './slider.js';
import { traitsOf } from './traits.js';
import { afterKey, beginTyping, finishTyping } from './typing.js';
import { findOption, openerOf, popupOf, searchBoxOf, strayOptions } from './widget.js';

/** @import { Call, ElementCall, ScopedCall } from '../boot/call.js' */
/** @import { Point } from '../dom/geometry.js' */
/** @import { Aim } from './aim.js' */
/** @import { Fidelity } from './fidelity.js' */
/** @import { Refusal } from './options.js' */
/** @import { Scale } from './slider.js' */

/** @typedef {{state: 'ready', key?: string} | {state: 'found', id: number, keep: boolean} | {state: 'suggested', value: string} | Refusal} Choice */
/** @typedef {{fidelity: Fidelity, value: string | null}} ReadBack */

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
  wasClickLost,
  /** @type {Call<{}, void>} */
  disarmGuard,
  /** @type {ElementCall<{}, void>} */
  activate: onElement(element => HTMLElement.prototype.click.call(element)),
  /** @type {ScopedCall<Point, 'moved' | 'atEnd' | {wheelAt: Point}>} */
  scroll: inScope((by, scope) => scrollPane(scope, by)),
  /** @type {Call<{}, boolean>} */
  finishWheel,

  /** @type {Call<{since: number}, void>} */
  awaitLongPress: ({ since }) => letReact(since, LONG_PRESS_MS),
  /** @type {ElementCall<{from: Point}, Point>} */
  dropPoint: onElement(dropPoint),
  /** @type {Call<{type: 'dragover' | 'drop'}, ReturnType<typeof takerOf>>} */
  takerOf,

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
  /** @type {Call<{text: string}, ReadBack | null>} */
  finishTyping,
  /** @type {Call<{text: string}, boolean>} */
  pasteText,
  /** @type {Call<{text: string, clear: boolean, byCopy: boolean}, ReadBack>} */
  readEditor,
  /** @type {ElementCall<{}, void>} */
  blur: onElement(element =>
    containsDeep(element, activeElement()) ? HTMLElement.prototype.blur.call(activeElement()) : undefined,
  ),
  /** @type {ElementCall<{}, string | null>} */
  shownValue: onElement(shownValue),

  /** @type {Call<{cell: number}, number | undefined>} */
  focusedEditor,
  /** @type {ElementCall<{}, string>} */
  cellText: onElement(wordsInCell),
  /** @type {ElementCall<{entered: string, before: string}, ReadBack>} */
  readCell: onElement(readCell),

  /** @type {ElementCall<{text: string}, ReturnType<typeof beginFormatted>>} */
  beginFormatted: onElement(beginFormatted),
  /** @type {Call<{}, boolean>} */
  finishFormatted,
  /** @type {ElementCall<{text: string}, ReturnType<typeof planSegments>>} */
  planSegments: onElement(planSegments),
  /** @type {ElementCall<{keys: string}, boolean>} */
  holdsKeys: onElement(holdsKeys),
  /** @type {ElementCall<{movedFrom: number | null, since: number}, Scale>} */
  readScale: onElement(readScale),
  /** @type {ElementCall<{value: number}, ReturnType<typeof approachValue>>} */
  approachValue: onElement(approachValue),
  /** @type {ElementCall<{}, [Point, Point] | undefined>} */
  trackOf: onElement(trackOf),

  /** @type {ElementCall<{values: string[]}, Choice>} */
  beginChoice: onElement((select, { values }) => (forgetChange(), beginChoiceByText(select, values))),
  /** @type {ElementCall<{}, Choice>} */
  beginOption: onElement(option => {
    const select = option.closest('select');
    forgetChange();
    return beginChoice(select, select.multiple ? [...select.selectedOptions, option] : [option]);
  }),
  /** @type {Call<{}, boolean>} */
  finishChoice,
  /** @type {ElementCall<{value: string, scanMs: number}, Choice>} */
  findOption: onElement(findOption),
  /** @type {ElementCall<{values: string[]}, ReturnType<typeof strayOptions>>} */
  strayOptions: onElement(strayOptions),
  /** @type {ElementCall<{}, number>} */
  openerOf: onElement(widget => idOf(openerOf(widget))),
  /** @type {ElementCall<{}, number | undefined>} */
  searchBoxOf: onElement(searchBoxOf),
  /** @type {ElementCall<{}, 'closed' | 'over' | 'apart'>} */
  popupOf: onElement(popupOf),
  /** @type {ElementCall<{value: string}, Choice>} */
  findSuggestion: onElement(findSuggestion),

  /** @type {ElementCall<{seenAddress: number}, ReturnType<typeof inspectLink>>} */
  inspectLink: onElement(inspectLink),
  /** @type {ElementCall<{url: string}, void>} */
  followLink: onElement(followLink),

  answerReads,
  saveEmbedded,
  focusedFrame,
  expectPaste,
  finishPaste,
};
