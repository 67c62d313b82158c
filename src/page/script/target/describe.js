// Describes an element as an exact target, so that `resolve` finds it again on a later visit, or finds nothing.

import { idOf, issuedCount } from '../boot/ids.js';
import { rectOf } from '../dom/geometry.js';
import { cut } from '../dom/strings.js';
import { attribute, isInDocument, localNameOf, tagOf } from '../dom/tree.js';
import { shownRole } from '../model/clickable.js';
import { latestModel, modelOf } from '../model/page.js';
import { familyOf, peersOf, piecesOf, recordAround, smallBoxesAround } from '../model/records.js';
import { roleOf } from '../model/roles.js';
import { captionsOver } from '../model/sections.js';
import { distinctTextOf, optionText } from '../model/states.js';
import { plainText } from '../model/text.js';
import { valueKindOf } from '../resume/values.js';
import { countedAmong, findExactly, keepWithin, namesakesOf } from './exact.js';

/** @import { ExactTarget } from '../calls.js' */
/** @import { Namer } from '../model/names.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */

const MAX_TEXT_TARGET_CHARS = 200;
const MAX_COMPARED_PEERS = 60;
const MAX_RECORD_TEXTS = 8;
/** Texts that say only when, and are different tomorrow. */
const FLEETING =
  /^((\S+ ){1,4}ago|(just )?now|today|yesterday|tomorrow|((today|yesterday|tomorrow),? (at )?)?\d{1,2}(:\d\d){1,2}( ?[ap]m)?)$/i;

/**
 * A row's texts that say which it is, and all that may be used. A row's number goes with its place, and not with it.
 * @param {View} box
 * @param {View} target
 * @param {Namer} namer
 */
function tellingTexts(box, target, namer) {
  const peers = peersOf(box);
  const placeOf = (/** @type {View} */ view) => (view.parent && familyOf(view.parent).places.get(view)) ?? 0;
  const index = peers.filter(peer => placeOf(peer) < placeOf(box)).length;
  // A header may or may not be among the rows.
  const places = [String(index), String(index + 1)];
  const [own, others] = [
    piecesOf(box, target, namer),
    peers.slice(0, MAX_COMPARED_PEERS).map(peer => piecesOf(peer, target, namer)),
  ];
  const lasts = (/** @type {string} */ text) => !FLEETING.test(text) && !places.includes(text.replace(/^#|[.)]$/, ''));
  const differsInEachRow = (/** @type {number} */ column) =>
    new Set([own, ...others].map(row => row[column] ?? row)).size > others.length;
  const keys = own.filter(
    (text, column) => lasts(text) && differsInEachRow(column) && !others.some(row => row.includes(text)),
  );
  const usable = own.some(lasts) ? own.filter(lasts) : own;
  // What stands between two keys makes it unlikely that another row has them by chance.
  const span = usable.slice(usable.indexOf(keys[0]), usable.indexOf(keys[1] ?? keys[0]) + 1);
  return [
    keys.length === 0 ? usable.slice(0, 4) : span.length <= 4 ? span : keys.slice(0, 2),
    usable.slice(0, MAX_RECORD_TEXTS),
  ].map(texts => texts.join(' | '));
}

/**
 * Each `within` that is worth a try, the briefest first.
 * @param {View} view
 * @param {Namer} namer
 * @returns {Generator<string | undefined>}
 */
function* waysToNarrow(view, namer) {
  const record = recordAround(view, namer)?.box;
  const texts = record ? tellingTexts(record, view, namer) : [undefined];
  yield* texts;
  for (const caption of captionsOver(record ?? view, namer)) yield record ? `${caption} > ${texts[0]}` : caption;
  const nearest = record ? undefined : smallBoxesAround(view).find(box => piecesOf(box, view, namer).length > 0);
  if (nearest) yield tellingTexts(nearest, view, namer)[0];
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
 * @returns {ExactTarget | undefined}
 */
function describe(page, el) {
  for (const naming of namingsOf(el, page.viewOf(el), page)) {
    const namesakes = namesakesOf(page, naming);
    const own = namesakes.find(match => match.el === el);
    if (!own) continue;

    /** @type {ExactTarget | undefined} */
    let byPosition;
    for (const within of waysToNarrow(own.view, page.namer)) {
      if (keepWithin(page, [own], within).length === 0) continue;
      const found = countedAmong(page, namesakes, { ...naming, within });
      const place = found.findIndex(group => group.some(match => match.el === el)) + 1;
      if (place > 0 && found.length === 1) return { ...naming, within };
      if (place > 0 && found.length < (byPosition?.position?.[1] ?? Infinity))
        byPosition = { ...naming, within, position: [place, found.length] };
    }
    if (byPosition) return byPosition;
  }
  return undefined;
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

/** @param {Element} given */
export function describeTarget(given) {
  const option = given instanceof HTMLOptionElement ? given : undefined;
  const el = option?.closest('select') ?? given;
  const page = modelWith(el);
  const view = page.viewOf(el);
  const { x, y, width, height } = rectOf(el);
  return {
    role: option ? 'option' : view?.control ? shownRole(view) : roleOf(el) || tagOf(el),
    name: cut(
      option ? optionText(option) : view ? page.namer.shownName(view) || (view.control ? '' : plainText(view)) : '',
      MAX_TEXT_TARGET_CHARS,
    ),
    box: { x, y, width, height },
    isControl: view?.control ?? false,
    isPassword: valueKindOf(el) === 'password',
    option: option && distinctTextOf(option),
    lasting: describe(page, el),
  };
}
