// Judges what a field or an editor made of typed text.

import { isPassword } from '../boot/passwords.js';
import { activeElement, containsDeep, isInDocument, selectWithin } from '../dom/tree.js';
import { takesText } from '../model/fields.js';
import { isEditingHost } from '../model/roles.js';
import { drawingBoxOf, drawnDocumentIn, editableText, hasEditContext } from '../model/sink.js';
import { heldText } from './field.js';
import { chipsOf, isDrawnOver, standsBeside, textsInFrame } from './frame.js';
import { isSameValue, linesOf, paragraphsOf } from './same-value.js';
import { latestTyping } from './typing.js';
import { intend } from './verdict.js';

/** @import { Judgement } from '../calls.js' */
/** @import { Typing } from './typing.js' */

const MAX_OWN_CHIPS = 200;
const ENDS_A_CHIP = /[,;]/;

/** @type {string[]} What the caller has entered in this document. A chip of it is no leftover. */
let ownTexts = [];

/** @type {(text: string) => string[]} */
const piecesOf = text =>
  text
    .split(ENDS_A_CHIP)
    .map(piece => piece.trim())
    .filter(Boolean);

/** @param {string[]} texts */
export function noteOwnTexts(texts) {
  ownTexts = [...ownTexts, ...texts].slice(-MAX_OWN_CHIPS);
}

/** @type {(text: string) => string} The browser keeps spaces apart with no-break ones, and editors pad with invisible ones. */
const plain = text =>
  text
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\ufeff]/g, '');

/**
 * The pieces of a text that a field has let go of, if it holds no more than the last.
 * @param {string} held
 * @param {string[]} pieces
 */
const consumedOf = (held, pieces) =>
  held.trim() === '' ? pieces : isSameValue(held, pieces.at(-1) ?? '') ? pieces.slice(0, -1) : [];

/**
 * @param {Typing} typing
 * @param {string} text
 * @param {Element} field an input or a text area
 * @returns {Judgement}
 */
function judgeField({ before, clear, changed, handedOn }, text, field) {
  const [held, wanted] = [handedOn + heldText(field), clear ? text : before + text];
  if (held === wanted) return { outcome: 'exact', value: held };
  if (isPassword(field) && !handedOn) return { outcome: held === before && !changed ? 'untouched' : 'other' };
  const isSame = wanted.includes('\n') ? linesOf(held) === linesOf(wanted) : isSameValue(held, wanted);
  if (isSame) return { outcome: 'reformatted', value: held };
  // The last box of a code may have sent it, and been emptied.
  if (handedOn && held === handedOn && isSameValue(held + text.slice(-1), text)) return { outcome: 'gone' };

  const splittings = [[text], piecesOf(text), text.split(/[\s,;]+/).filter(Boolean)];
  const consumed = splittings.map(pieces => (text.trim() ? consumedOf(held, pieces) : []));
  if (consumed.some(pieces => pieces.length > 0 && pieces.every(piece => standsBeside(field, piece))))
    return { outcome: 'exact', value: text };
  const wasEnded = held === '' ? ENDS_A_CHIP.test(text.trimEnd().slice(-1)) : consumed[1].length > 0;
  if (changed && wasEnded) return { outcome: 'unreadable' };
  const shown = held === '' && isDrawnOver(field) ? textsInFrame(field).map(it => it.text) : [held];
  return { outcome: held === before && !changed ? 'untouched' : 'other', value: shown.join(' ') };
}

/**
 * An editor with an editable element for each paragraph makes more of them for a text that has several.
 * @param {Typing} typing
 * @param {Element} last
 */
function blocksUpTo({ start }, last) {
  const range = start.cloneRange();
  range.setEndAfter(last);
  const around = range.commonAncestorContainer;
  const blocks = around instanceof Element ? [...selectWithin(around, '[contenteditable]')] : [];
  return blocks.filter(block => isEditingHost(block) && range.intersectsNode(block));
}

/**
 * What can be read without a key press.
 * @param {Typing} typing
 * @param {Element} editor
 */
function drawnTextOf(typing, editor) {
  const box = drawingBoxOf(editor);
  if (box) {
    const { text, rows, painted } = drawnDocumentIn(box);
    return painted || rows !== '' ? undefined : text;
  }
  if (hasEditContext(editor)) return heldText(editor);
  const blocks = isEditingHost(editor) ? blocksUpTo(typing, editor) : [];
  return (blocks.length > 1 ? blocks : [editor]).map(editableText).join('\n');
}

/**
 * @param {Typing} typing
 * @param {string} text
 * @param {Element} editor
 * @returns {Judgement}
 */
function judgeEditor(typing, text, editor) {
  const { shape, clear, before, copied } = typing;
  const read = copied ?? drawnTextOf(typing, editor);
  if (read === undefined) return { outcome: 'unreadable' };
  const [held, wanted] = [plain(read), plain(text)];
  /** @type {(form: (text: string) => string) => boolean} */
  const isSameAs = form =>
    clear || shape === 'rich'
      ? form(held) === form(clear ? wanted : plain(before) + wanted)
      : form(held).endsWith(form(wanted)) && read !== before;
  // Empty lines at the end are not drawn, and in prose an empty line is the gap between two paragraphs.
  if (shape === 'rich' && isSameAs(whole => whole.replace(/\n+/g, '\n').trimEnd()))
    return { outcome: 'exact', value: clear ? wanted : held };
  if (isSameAs(whole => whole.replace(/\n+$/, ''))) return { outcome: 'exact', value: clear ? wanted : held };
  const isSame =
    shape === 'code'
      ? isSameAs(linesOf)
      : isSameAs(paragraphsOf) || (clear && !wanted.includes('\n') && isSameValue(held, wanted));
  if (isSame || (!clear && text === '')) return { outcome: 'reformatted', value: held };
  // How code is drawn does not prove its spacing.
  if (shape === 'code' && copied === undefined && isSameAs(whole => whole.replace(/\s/g, '')))
    return { outcome: 'unreadable' };
  return { outcome: read === before && shape !== 'code' ? 'untouched' : 'other', value: held };
}

/**
 * Says what the latest typing was to leave in its field.
 * @param {{text: string, isPrivate: boolean}} request
 */
export function intendText({ text, isPrivate }) {
  const typing = latestTyping();
  if (!typing) return;
  const isEditor = typing.shape === 'rich' || typing.shape === 'code';
  /** @type {(field: Element) => Judgement} */
  const judgeText = field => (isEditor ? judgeEditor : judgeField)(typing, text, field);
  if (!isPrivate && !isPassword(typing.field)) noteOwnTexts([text, ...piecesOf(text)]);

  const control = () => {
    const own = isInDocument(typing.field) ? typing.field : typing.successor();
    const focus = activeElement();
    // The focus is trusted only for a match, since the page may have put it anywhere.
    const hasMoved = focus && takesText(focus) && (!own || (isEditor && !containsDeep(focus, own)));
    return hasMoved && /exact|reformatted/.test(judgeText(focus).outcome) ? focus : own;
  };
  /** @type {(field: Element) => Judgement} */
  const judge = field => {
    const judgement = judgeText(field);
    const old = typing.clear ? typing.chipsBefore.filter(chip => !ownTexts.some(own => isSameValue(chip, own))) : [];
    const stayed =
      old.length > 0
        ? chipsOf(field)
            .map(chip => chip.text)
            .filter(chip => old.includes(chip))
        : [];
    return stayed.length > 0 ? { outcome: 'stayed', value: [...stayed, text].join(', ') } : judgement;
  };
  // What is spread over several elements cannot be read again once the focus has left them.
  const isSpread = typing.handedOn !== '' || (isEditor && text.includes('\n'));
  intend({ control, judge, isPrivate, isWatched: typing.shape !== 'code' && !isSpread });
}
