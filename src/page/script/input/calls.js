// Calls that prepare an element for real input, and tell afterwards what came of it.

import { inScope, onElement } from '../boot/call.js';
import { answerReads } from '../boot/copy.js';
import { saveEmbedded } from '../boot/files.js';
import { idOf } from '../boot/ids.js';
import { letReact } from '../boot/settle.js';
import { activeElement, containsDeep, isHovered, pageRoot } from '../dom/tree.js';
import { controlOf, fieldKind, isTextKind } from '../model/fields.js';
import { surfacesOf } from '../model/reach.js';
import { aim, aimThroughFrame, dropPoint, reveal } from './aim.js';
import { beginCell, focusedEditor, intendCell } from './cell.js';
import { endChoice, intendChoice, strayChip } from './choice.js';
import { momentsOf } from './dates.js';
import { takerOf } from './drop.js';
import { editedFields, otherChangedFields } from './edited.js';
import { copyEditorText, pasteText } from './editor.js';
import { heldText, takeFocus } from './field.js';
import { beginFormatted, finishFormatted } from './formatted.js';
import { confirmPress, disarmGuard, wasClickLost } from './guard.js';
import { insertLines } from './insert.js';
import { takeKeyOutcome } from './keys.js';
import { followLink, inspectLink } from './link.js';
import { holdingOf } from './held.js';
import { beginChoice, beginChoiceByText, findSuggestion, finishChoice, forgetChange } from './options.js';
import { expectPaste, finishPaste, focusedFrame } from './paste.js';
import { finishWheel, scrollPane } from './scroll.js';
import { planSegments } from './segments.js';
import { approachValue, readScale, trackOf } from './slider.js';
import { intendChecked, intendFiles } from './toggles.js';
import { traitsOf } from './traits.js';
import { intendText } from './typed.js';
import { afterKey, beginTyping, hasCompletion } from './typing.js';
import { typeUnheard } from './unheard.js';
import { judgeIntention, reviewEntries } from './verdict.js';
import { findOption, openerOf, popupOf, searchBoxOf, strayOptions, suggestionsOf } from './widget.js';

/** @import { Handlers } from '../boot/call.js' */

/** Some lists start a drag only once the button has been held this long. */
const LONG_PRESS_MS = 300;

/** @satisfies {Partial<Handlers>} */
export const inputCalls = {
  traits: onElement(traitsOf),
  aim: onElement(aim),
  aimThroughFrame,
  reveal: onElement(element => reveal(element)),
  isHovered: onElement(element => surfacesOf(element).some(isHovered)),
  confirmPress,
  wasClickLost,
  disarmGuard,
  activate: onElement(element => HTMLElement.prototype.click.call(element)),
  scroll: inScope((by, scope) => scrollPane(scope, by)),
  finishWheel,

  awaitLongPress: ({ since }) => letReact(since, LONG_PRESS_MS),
  dropPoint: onElement(dropPoint),
  takerOf,

  focus: onElement(takeFocus),
  unlocksOnFocus: onElement(field => takeFocus(field) && isTextKind(fieldKind(field))),
  pageControl: () => idOf(controlOf(pageRoot() ?? document.documentElement)),
  beginTyping: onElement(beginTyping),
  afterKey,
  takeKeyOutcome,
  typeUnheard,
  insertLines,
  hasCompletion,
  pasteText,
  copyEditorText,
  blur: onElement(element =>
    containsDeep(element, activeElement()) ? HTMLElement.prototype.blur.call(activeElement()) : undefined,
  ),

  intendText,
  intendCell,
  intendFiles,
  intendChecked: onElement(intendChecked),
  intendChoice: onElement(intendChoice),
  judge: () => (endChoice(), judgeIntention()),
  reviewEntries,

  focusedEditor,
  beginCell: onElement(beginCell),

  beginFormatted: onElement(beginFormatted),
  finishFormatted,
  isEditingMoment: onElement(field => activeElement() === field && momentsOf(heldText(field)).length > 0),
  planSegments: onElement(planSegments),
  readScale: onElement(readScale),
  approachValue: onElement(approachValue),
  trackOf: onElement(trackOf),

  beginChoice: onElement((select, request) => (forgetChange(), beginChoiceByText(select, request))),
  beginOption: onElement(option => {
    const select = option.closest('select');
    forgetChange();
    return beginChoice(select, select.multiple ? [...select.selectedOptions, option] : [option]);
  }),
  finishChoice,
  holdingOf,
  editedFields,
  otherChangedFields,
  findOption: onElement(findOption),
  strayOptions: onElement(strayOptions),
  strayChip,
  suggestionsOf: onElement(suggestionsOf),
  openerOf: onElement(widget => idOf(openerOf(widget))),
  searchBoxOf: onElement(searchBoxOf),
  popupOf: onElement(popupOf),
  findSuggestion: onElement(findSuggestion),

  inspectLink: onElement(inspectLink),
  followLink: onElement(followLink),

  answerReads,
  saveEmbedded,
  focusedFrame,
  expectPaste,
  finishPaste,
};
