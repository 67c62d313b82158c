// Formulas as one line of text, so that what is stacked, raised or under a root does not read as a run of digits.

import { collapse, normalize } from '../dom/strings.js';
import { attribute, textContentOf } from '../dom/tree.js';
import { isPainted, isTuckedAway } from './sight.js';
import { drawnText, plainText } from './text.js';
import { childViewsOf, startsLine } from './view.js';

/** @import { View } from './view.js' */

/** How many wrappers a typesetter puts around the MathML that it hides beside its drawing. */
const MAX_WRAPPERS = 3;
const MAX_FORMULA_DEPTH = 100;
/** One number, one letter, or a whole in brackets: it needs no more brackets. */
const ONE_TERM = /^(\d+([.,]\d+)?|\P{M}\p{M}*|\([^()]*\))$/u;
const LOOKS_LIKE_TERM = /^[-+−]?(\d+|\p{L})([-+−*/·×]?(\d+|\p{L})(?!\p{L})){0,4}$/u;
/** Raised letters that are no power. */
const ORDINAL_OR_MARK = /^(st|nd|rd|th|e|er|re|o|a|tm|sm)$/i;

/** @param {string} term */
const grouped = term => (ONE_TERM.test(term) ? term : `(${term})`);

/**
 * @param {Element} el a `math` element or a part of one
 * @param {number} depth
 * @returns {string}
 */
export function formulaText(el, depth = 0) {
  if (depth > MAX_FORMULA_DEPTH) return '…';
  const parts = [...el.children];
  const texts = parts.map(part => formulaText(part, depth + 1));
  const [first = '', second = '', third = ''] = texts;
  switch (el.localName) {
    case 'mi':
    case 'mn':
    case 'mo':
    case 'ms':
      // Without the invisible operators, such as the one that says "times".
      return normalize(textContentOf(el).replace(/[\u2061-\u2064]/g, ''));
    case 'mtext':
      return collapse(textContentOf(el));
    case 'mfrac':
      return parseFloat(attribute(el, 'linethickness') ?? '1') === 0
        ? `${first}; ${second}`
        : `${grouped(first)}/${grouped(second)}`;
    case 'msqrt':
      return `√${grouped(rowText(parts, texts))}`;
    case 'mroot':
      return `${grouped(first)}^(1/${grouped(second)})`;
    case 'msup':
      return baseText(parts[0], first) + (/^[′″‴'°]+$/.test(second) ? second : `^${grouped(second)}`);
    case 'mover':
      return `${baseText(parts[0], first)}^${grouped(second)}`;
    case 'msub':
    case 'munder':
      return `${baseText(parts[0], first)}_${grouped(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${baseText(parts[0], first)}_${grouped(second)}^${grouped(third)}`;
    case 'mmultiscripts':
      return scriptsText(parts, texts);
    case 'mtable':
      return texts.join('; ');
    case 'mtr':
      return texts.join(', ');
    case 'semantics':
    case 'maction':
      return first;
    case 'mphantom':
    case 'mspace':
      return ' ';
    default:
      return parts.length > 0 ? rowText(parts, texts) : normalize(textContentOf(el));
  }
}

/** @type {(base: Element | undefined, text: string) => string} A name such as `sin` is one term too. */
const baseText = (base, text) => (base?.childElementCount ? grouped(text) : text);

/**
 * A part that ends in a lower or raised term gets a space after it, so that the next does not run on with that.
 * @param {Element[]} parts
 * @param {string[]} texts
 */
function rowText(parts, texts) {
  const isOperand = (/** @type {number} */ at) => parts[at] !== undefined && /^[\p{L}\p{N}(√]/u.test(texts[at]);
  const spaced = texts.map((text, at) => {
    const isCompound = parts[at].childElementCount > 0 && !ONE_TERM.test(text);
    if (!isCompound) return isOperand(at + 1) && /\p{L}{2}$/u.test(text) ? `${text} ` : text;
    const before = text.includes('/') && /\d$/.test(texts[at - 1] ?? '') ? ' ' : '';
    if (!isOperand(at + 1)) return before + text;
    return parts[at].localName === 'mfrac' ? `${before}(${text})` : `${before}${text} `;
  });
  return normalize(spaced.join(''));
}

/**
 * After the base come pairs of a lower and a raised script, and then those that stand before it.
 * @param {Element[]} parts
 * @param {string[]} texts
 */
function scriptsText(parts, texts) {
  const split = parts.findIndex(part => part.localName === 'mprescripts');
  const [after, before] = split < 0 ? [texts.slice(1), []] : [texts.slice(1, split), texts.slice(split + 1)];
  /** @param {string[]} scripts */
  const marked = scripts => scripts.map((script, at) => script && '_^'[at % 2] + grouped(script)).join('');
  return `${marked(before)} ${texts[0]}${marked(after)}`.trim();
}

/**
 * A typesetter draws a formula with spans or as a picture, under `aria-hidden`, and hides its MathML beside that.
 * @param {Element} drawing
 * @returns {Element | undefined} the `math` element
 */
export function formulaHiddenBeside(drawing) {
  for (const holder of [drawing.previousElementSibling, drawing.nextElementSibling]) {
    let inner = holder;
    for (let depth = 0; inner instanceof HTMLElement && depth < MAX_WRAPPERS; depth++) {
      inner = inner.childElementCount === 1 ? inner.firstElementChild : null;
    }
    if (!holder || inner?.localName !== 'math') continue;
    if (!isPainted(inner) || isTuckedAway(holder, getComputedStyle(holder))) return inner;
  }
  return undefined;
}

/**
 * The mark between two texts that would read as one number or word, although the second is raised or lowered.
 * @param {Text} before
 * @param {Text} after
 */
export function shiftMark(before, after) {
  const range = new Range();
  range.setStart(before, before.length - 1);
  range.setEnd(before, before.length);
  const base = range.getBoundingClientRect();
  range.setStart(after, 0);
  range.setEnd(after, 1);
  const next = range.getBoundingClientRect();
  if (Math.abs(next.left - base.right) > base.height || next.bottom <= base.top || next.top >= base.bottom) return '';
  const rise = (base.top + base.bottom - next.top - next.bottom) / 2;
  if (rise > base.height * 0.08) return '^';
  if (!/\d$/.test(before.data)) return '';
  if (next.bottom > base.bottom + 1) return '_';
  return next.height < base.height * 0.8 ? ' ' : '';
}

/**
 * Marks a power that is written with `sup`, such as x^n or 2^(k+1). `shiftMark` finds a raised number in any markup.
 * @param {View} sup with its content complete
 */
export function markPower(sup) {
  const term = plainText(sup).replace(/^\^/, '').replaceAll(' ', '');
  const before = sup.parent?.children.at(-2);
  const base = typeof before === 'object' ? drawnText(before) : (before ?? '');
  const isPower = sup.controlCount === 0 && /[\p{L}\d)]$/u.test(base) && LOOKS_LIKE_TERM.test(term);
  // A letter after a whole word is a footnote's.
  if (!isPower || /^[-+−]?\d+$/.test(term) || ORDINAL_OR_MARK.test(term) || /\p{L}{3}$/u.test(base)) return;
  sup.children = [`^${grouped(term)}`];
}

/**
 * Reads two terms that are stacked within a line of text, with a rule between them, as a fraction.
 * @param {View} box an inline one, with its content complete
 */
export function markStackedFraction(box) {
  const parts = childViewsOf(box);
  if (parts.length !== 2 || box.controlCount > 0 || parts[0].textLength + parts[1].textLength !== box.textLength)
    return;
  const terms = parts.map(part => plainText(part).replaceAll(' ', ''));
  if (!parts.every(startsLine) || !terms.every(term => LOOKS_LIKE_TERM.test(term))) return;
  const [over, under] = parts.map(part => getComputedStyle(part.el));
  if (parseFloat(over.borderBottomWidth) + parseFloat(under.borderTopWidth) === 0) return;
  Object.assign(box, { children: [terms.map(grouped).join('/')], multiline: false });
}
