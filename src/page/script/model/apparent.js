// States that a control shows to the eye without declaring them, and the error that is shown for a field.

import { rectOf } from '../dom/geometry.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, matchesCss, treeOf } from '../dom/tree.js';
import { backdropOf, channelsOf, colourDistance } from './backdrop.js';
import { markupNameOf } from './icons.js';
import { drawnStateOf, iconsIn, styledStateOf } from './styled.js';
import { drawnText } from './text.js';
import { eachView, partsOf } from './view.js';
import { isShown } from './visibility.js';

/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

const DECLARED_STATES =
  '[aria-checked],[aria-selected],[aria-pressed],[aria-expanded],[aria-current]:not([aria-current=false])';
const MAX_CHOICES = 40;
/** Less than this is the tint of a hover. */
const LEAST_FILL_DISTANCE = 24;
const MAX_ERROR_CHARS = 300;

/** @type {WeakMap<View, Map<View, string>>} for each row of choices, those that stand out */
const standingOut = new WeakMap();

/**
 * @param {View} view a control that holds no value
 * @returns {string} one word, or ''
 */
export function apparentStateOf(view) {
  const { el, parent } = view;
  if (view.tag === 'input' || (view.annotated && matchesCss(el, DECLARED_STATES))) return '';
  const isWrapped =
    parent !== null &&
    parent.controlCount === 1 &&
    parent.textLength === view.textLength &&
    !parent.control &&
    parent.tag !== 'body';
  const isCommand = view.role === 'link' || (view.role === 'button' && view.textLength > 0);
  const own = view.role === 'link' ? styledStateOf(el, true) : drawnStateOf(el, isCommand);
  const state = own || (isWrapped ? styledStateOf(parent.el, isCommand) : '');
  if (state || view.role === 'link' || !parent) return state;
  let states = standingOut.get(parent);
  if (!states) standingOut.set(parent, (states = compareChoices(parent)));
  return states.get(view) ?? '';
}

/**
 * Among controls of one kind side by side, some may have a tick that the others lack, or one another colour.
 * @param {View} holder
 * @returns {Map<View, string>}
 */
function compareChoices(holder) {
  const choices =
    holder.controlCount < 2 || holder.controlCount > MAX_CHOICES ? [] : partsOf(holder).filter(part => part.control);
  const isUniform =
    choices.length >= 2 &&
    choices.every(({ tag, role, textLength }) => tag === choices[0].tag && role === choices[0].role && textLength > 0);
  if (!isUniform || choices.some(({ el }) => matchesCss(el, `${DECLARED_STATES},:disabled`) || styledStateOf(el)))
    return new Map();
  // A tick on one of two buttons is that of "Save".
  if (choices[0].role !== 'button' || choices.length > 2) {
    const ticked = choices.filter(({ el }) =>
      iconsIn(el).some(icon =>
        /(?:^|[^a-z])(?:check|tick)(?:mark|icon)?(?![a-z])/i.test(`${markupNameOf(icon)} ${attribute(icon, 'class')}`),
      ),
    );
    if (ticked.length > 0 && ticked.length < choices.length) return new Map(ticked.map(choice => [choice, 'checked']));
  }
  if (choices.length === 2 && isTwoWaySwitch(holder, choices)) return filledOneOf(holder, choices);
  /** @type {(view: View) => string} */
  const classesOf = view => attribute(view.el, 'class') ?? '';
  const kinds = Array.from(Map.groupBy(choices, classesOf).values()).sort(
    (a, b) => a.length - b.length || classesOf(b[0]).length - classesOf(a[0]).length,
  );
  if (kinds.length !== 2 || kinds[0].length !== 1) return new Map();
  // Of two, it is the one with a class more. Of two buttons, that is merely the main one.
  if (
    kinds[1].length === 1 &&
    (choices[0].role === 'button' || !classesOf(kinds[0][0]).includes(classesOf(kinds[1][0])))
  )
    return new Map();
  const [odd, usual] = kinds.map(kind => {
    const { backgroundColor, borderBottomColor, fontWeight } = getComputedStyle(
      (kind.find(({ el }) => !matchesCss(el, ':hover')) ?? kind[0]).el,
    );
    return `${backgroundColor} ${borderBottomColor} ${fontWeight}`;
  });
  return new Map(odd === usual ? [] : [[kinds[0][0], 'highlighted']]);
}

/**
 * Two buttons that are grouped or touch are the halves of a switch. Two that stand apart are "Save" and "Cancel".
 * @param {View} holder
 * @param {View[]} pair
 */
function isTwoWaySwitch(holder, pair) {
  const [first, second] = pair.map(({ el }) => rectOf(el));
  const isFlush =
    Math.abs(first.top - second.top) < 2 && Math.max(second.left - first.right, first.left - second.right) < 2;
  const isOneWidget = partsOf(holder).length === 2 && (isFlush || /^(radio)?group$/.test(holder.role));
  return (
    isOneWidget &&
    pair.every(
      ({ el, role }) => role === 'button' && !(Reflect.get(el, 'form') && Reflect.get(el, 'type') !== 'button'),
    )
  );
}

/**
 * The half whose colour is further from the one behind both.
 * @param {View} holder
 * @param {View[]} pair
 * @returns {Map<View, string>}
 */
function filledOneOf(holder, pair) {
  const [first, second] = pair.map(half => colourDistance(backdropOf(half), backdropOf(holder)));
  return new Map(
    Math.abs(first - second) >= LEAST_FILL_DISTANCE ? [[pair[first > second ? 0 : 1], 'highlighted']] : [],
  );
}

/**
 * The message that a field points to, or that stands in red right after it.
 * @param {View} field
 * @param {Namer} namer
 * @param {boolean} isInvalid
 */
export function errorShownFor(field, namer, isInvalid) {
  const { el } = field;
  /** @type {(name: string) => View[]} */
  const pointedTo = name =>
    (attribute(el, name)?.split(/\s+/) ?? [])
      .flatMap(id => treeOf(el).getElementById(id) ?? [])
      .filter(isShown)
      .map(target => namer.viewOf(target));
  const described = field.annotated ? pointedTo('aria-describedby') : [];
  const candidates = [
    field.annotated ? pointedTo('aria-errormessage') : [],
    described.filter(looksLikeError),
    textAfter(field).filter(looksLikeError),
    isInvalid ? described : [],
  ];
  const texts = candidates.map(views => normalize(views.map(view => drawnText(view)).join(' ')));
  return cut(texts.find(text => /\p{L}/u.test(text)) ?? '', MAX_ERROR_CHARS);
}

/**
 * @param {View} field
 * @returns {View[]} the wordy element that follows it, or its wrapper, before any other control
 */
function textAfter(field) {
  for (let at = field, parent = at.parent; parent && field.depth - at.depth < 4; at = parent, parent = at.parent) {
    const index = parent.children.indexOf(at);
    const after = parent.children.slice(index + 1, index + 6).filter(child => typeof child !== 'string');
    const end = after.findIndex(view => view.control || view.controlCount > 0);
    const texts = after
      .slice(0, end < 0 ? undefined : end)
      .filter(view => view.textLength > 1 && view.tag !== 'label' && view.role !== 'alert');
    if (texts.length > 0 || end >= 0) return texts;
  }
  return [];
}

/** @param {View} view */
function looksLikeError(view) {
  let isRed = view.role === 'alert';
  if (view.textLength <= MAX_ERROR_CHARS)
    eachView(view, ({ el, textLength }) => {
      const [red, green, blue] = textLength > view.textLength / 2 ? channelsOf(getComputedStyle(el).color) : [];
      isRed ||= red > 120 && red > green * 1.8 && red > blue * 1.5;
    });
  return isRed;
}
