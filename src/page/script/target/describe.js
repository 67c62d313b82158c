// Describes an element as an exact target, so that `resolve` finds it again on a later visit, or finds nothing.

import { idOf, issuedCount } from '../boot/ids.js';
import { takesPassword } from '../boot/typed-passwords.js';
import { rectOf } from '../dom/geometry.js';
import { cut } from '../dom/strings.js';
import { attribute, isInDocument, localNameOf, tagOf } from '../dom/tree.js';
import { shownRole } from '../model/clickable.js';
import { controlOf } from '../model/fields.js';
import { latestModel, modelOf } from '../model/page.js';
import { piecesOf, recordAround, smallBoxesAround } from '../model/records.js';
import { roleOf } from '../model/roles.js';
import { captionsOver, headingsOver } from '../model/sections.js';
import { distinctTextOf, optionText } from '../model/states.js';
import { plainText } from '../model/text.js';
import { closestView } from '../model/view.js';
import { countedAmong, findExactly, keepWithin, namesakesOf } from './exact.js';
import { needsNoRow, rowTextsOf } from './row-texts.js';
import { isDialog, placeOf, stateOf } from './seen.js';

/** @import { ExactTarget } from '../calls.js' */
/** @import { Namer } from '../model/names.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { Match } from './by-text.js' */

const MAX_TEXT_TARGET_CHARS = 200;
const MAX_COMPARED_LINKS = 10;

/**
 * Each `within` that is worth a try, the briefest first.
 * @param {View} view
 * @param {Namer} namer
 * @param {string | null | undefined} named how the caller named the row
 * @returns {Generator<{texts?: string, number?: string}>}
 */
function* waysToNarrow(view, namer, named) {
  const record = recordAround(view, namer)?.box;
  const ways = record ? rowTextsOf(record, view, namer, named) : [];
  yield* record ? ways : [{}];
  const fuller = ways.at(-2) ?? ways[0];
  for (const caption of captionsOver(record ?? view, namer))
    yield fuller ? { ...fuller, texts: `${caption} > ${fuller.texts}` } : { texts: caption };
  const nearest = record ? undefined : smallBoxesAround(view).find(box => piecesOf(box, view, namer).length > 0);
  if (nearest) yield* rowTextsOf(nearest, view, namer, named).slice(0, -1);
}

/**
 * @param {Element} el
 * @param {View | undefined} view
 * @param {PageModel} page
 * @returns {ExactTarget[]}
 */
function namingsOf(el, view, { namer }) {
  const text =
    view && !view.control && view.textLength <= MAX_TEXT_TARGET_CHARS ? plainText(view) || namer.name(view) : '';
  const element = view?.control ? `${shownRole(view)} ${JSON.stringify(namer.shownName(view))}` : text;
  const marks = ['type', 'role', 'data-testid']
    .map(name => [name, attribute(el, name)])
    .filter(([, value]) => /^[a-z][a-z_-]*$/.test(value ?? ''));
  const selector = CSS.escape(localNameOf(el)) + marks.map(([name, value]) => `[${name}=${value}]`).join('');
  const isBetterBySelector = !element || (element.endsWith(' ""') && selector.includes('[data-testid'));
  return isBetterBySelector ? [{ selector }] : [{ element }, { selector }];
}

/**
 * Each description is tried with the matcher that will resolve it.
 * @param {PageModel} page
 * @param {Element} el
 * @param {string | null} [named] how the caller named the row
 * @returns {ExactTarget | undefined}
 */
function describe(page, el, named) {
  for (const naming of namingsOf(el, page.viewOf(el), page)) {
    const namesakes = namesakesOf(page, naming);
    const own = namesakes.find(match => match.el === el);
    if (!own) continue;
    if (!named && isLinkOfEveryRow(page, namesakes, naming))
      return { ...naming, expect: { link: attribute(namesakes[0].el, 'href') ?? undefined } };

    if (!named && namesakes.length === 1 && needsNoRow(own.view, page.namer)) return naming;

    /** @type {ExactTarget | undefined} */
    let byPosition;
    for (const { texts: within, number } of waysToNarrow(own.view, page.namer, named)) {
      if (keepWithin(page, [own], within).length === 0) continue;
      const target = { ...naming, within, expect: { ...placeOf(own.view, within, page.namer), number } };
      const found = countedAmong(page, namesakes, target);
      const place = found.findIndex(group => group.some(match => match.el === el)) + 1;
      if (place > 0 && found.length === 1) return target;
      if (place > 0 && found.length < (byPosition?.position?.[1] ?? Infinity))
        byPosition = { ...target, position: [place, found.length] };
    }
    if (byPosition) return byPosition;
  }
  return undefined;
}

/**
 * Whether several rows have the link, and it makes no difference which is pressed.
 * @param {PageModel} page
 * @param {Match[]} namesakes
 * @param {ExactTarget} naming
 */
function isLinkOfEveryRow(page, namesakes, naming) {
  if (namesakes.length < 2 || namesakes.some(({ el }) => !(el instanceof HTMLAnchorElement))) return false;
  const rows = new Set(namesakes.slice(0, MAX_COMPARED_LINKS).map(({ view }) => recordAround(view, page.namer)?.box));
  return rows.size > 1 && countedAmong(page, namesakes, naming).length === 1;
}

/**
 * @param {PageModel} page
 * @param {ExactTarget} target
 */
function twinsOf(page, target) {
  const { position } = target;
  const found = position ? countedAmong(page, namesakesOf(page, target), target) : [];
  return found.filter((_, at) => at + 1 !== position?.[0]).map(([first]) => first.view);
}

/**
 * The page as it was last read, if it has the element. That is what the caller chose from, and it spares a walk.
 * @param {Element} el
 */
function modelWith(el) {
  const known = latestModel();
  return known?.viewOf(el) ? known : modelOf();
}

/**
 * Keeps hold of an element that the page may draw anew.
 * @param {Element} el
 * @returns {() => Element | undefined} Gives it while it is there, and then the new one that has its description.
 */
export function follow(el) {
  const [target, lastOldId] = [describe(modelWith(el), el), issuedCount()];
  let current = el;
  return () => {
    if (isInDocument(current)) return current;
    const found = target ? findExactly(modelOf(), target) : [];
    return found.length === 1 && idOf(found[0].el) > lastOldId ? (current = found[0].el) : undefined;
  };
}

/** @param {Element} el */
function radioGroupOf(el) {
  const control = controlOf(el);
  if (control instanceof HTMLInputElement && control.type === 'radio' && control.name)
    return `${[...document.forms].findIndex(form => form === control.form)} ${control.name}`;
  const group = roleOf(el) === 'radio' ? el.closest('[role=radiogroup]') : null;
  const place = group ? [...document.querySelectorAll('[role=radiogroup]')].indexOf(group) : -1;
  return place < 0 ? undefined : `${place}`;
}

/**
 * @param {Element} given
 * @param {{named?: string | null}} request
 */
export function describeTarget(given, { named }) {
  const option = given instanceof HTMLOptionElement ? given : undefined;
  const el = option?.closest('select') ?? given;
  const page = modelWith(el);
  const view = page.viewOf(el);
  const { x, y, width, height } = rectOf(el);
  const [lasting, around] = [describe(page, el, named), page.viewAround(el)];
  return {
    role: option ? 'option' : view?.control ? shownRole(view) : roleOf(el) || tagOf(el),
    name: cut(
      option ? optionText(option) : view ? page.namer.shownName(view) || (view.control ? '' : plainText(view)) : '',
      MAX_TEXT_TARGET_CHARS,
    ),
    box: { x, y, width, height },
    isControl: view?.control ?? false,
    isPassword: takesPassword(el),
    option: option && distinctTextOf(option),
    lasting: lasting && {
      ...lasting,
      expect: { ...lasting.expect, ...(around && stateOf(around, twinsOf(page, lasting))) },
    },
    group: radioGroupOf(el),
    headings: around && !closestView(around, isDialog) ? headingsOver(around) : [],
    idsIssued: issuedCount(),
    id: idOf(given),
  };
}
