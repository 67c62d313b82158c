// Describes an element so that `findExactly` finds it again on a later visit, or finds nothing.

import { rectOf } from '../dom/geometry.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, localNameOf, tagOf } from '../dom/tree.js';
import { shownRole } from '../model/clickable.js';
import { latestModel, modelOf } from '../model/page.js';
import { roleOf } from '../model/roles.js';
import { optionText } from '../model/states.js';
import { drawnText, eachView } from '../model/view.js';
import { valueKindOf } from '../resume/values.js';
import { keepWithin, namesakesOf } from './exact.js';
import { distinctEffects } from './find.js';
import { Surroundings, peersOf } from './surroundings.js';
import { childViewsOf } from './units.js';

/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { ExactTarget } from './exact.js' */

const MAX_TEXT_TARGET_CHARS = 200;
const MAX_COMPARED_PEERS = 60;
const MAX_RECORD_TEXTS = 8;
/** Texts that say only when, and are different tomorrow. */
const FLEETING =
  /^((\S+ ){1,4}ago|(just )?now|today|yesterday|tomorrow|((today|yesterday|tomorrow),? (at )?)?\d{1,2}(:\d\d){1,2}( ?[ap]m)?)$/i;

/**
 * @param {PageModel | undefined} page
 * @param {Element} el
 */
function viewIn(page, el) {
  /** @type {View | undefined} */
  let found;
  if (page?.root) eachView(page.root, view => view.el === el && (found ??= view));
  return found;
}

/**
 * A row's texts that say which it is, and all that may be used. A row's number goes with its place, and not with it.
 * @param {Surroundings} around
 * @param {View} box
 */
function tellingTexts(around, box) {
  const peers = peersOf(box);
  const index = (box.parent ? childViewsOf(box.parent) : [])
    .filter(it => it === box || peers.includes(it))
    .indexOf(box);
  // A header may or may not be among the rows.
  const places = [String(index), String(index + 1)];
  const [own, others] = [around.piecesOf(box), peers.slice(0, MAX_COMPARED_PEERS).map(peer => around.piecesOf(peer))];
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
 * @param {PageModel} page
 * @returns {Generator<string | undefined>}
 */
function* waysToNarrow(view, { namer }) {
  const around = new Surroundings(view, namer);
  const record = around.record();
  const texts = record ? tellingTexts(around, record) : [undefined];
  yield* texts;
  const captions = around.captionsOver(record ?? view);
  for (const caption of captions) yield record ? `${caption} > ${texts[0]}` : caption;
  const nearest = record ? undefined : around.boxes().find(box => around.piecesOf(box).length > 0);
  if (nearest) yield tellingTexts(around, nearest)[0];
}

/**
 * @param {Element} el
 * @param {View | undefined} view
 * @param {PageModel} page
 * @returns {ExactTarget[]}
 */
function namingsOf(el, view, { namer }) {
  const text =
    view && !view.control && view.textLength <= MAX_TEXT_TARGET_CHARS
      ? normalize(drawnText(view)) || namer.name(view)
      : '';
  const element = view?.control ? `${shownRole(view)} ${JSON.stringify(namer.shownName(view))}` : text;
  const marks = ['type', 'role', 'data-testid']
    .map(name => [name, attribute(el, name)])
    .filter(([, value]) => /^[a-z][a-z_-]*$/.test(value ?? ''));
  const selector = CSS.escape(localNameOf(el)) + marks.map(([name, value]) => `[${name}=${value}]`).join('');
  const isBetterBySelector = !element || (element.endsWith(' ""') && selector.includes('[data-testid'));
  return isBetterBySelector ? [{ selector }] : [{ element }, { selector }];
}

/**
 * @param {Element} el
 * @param {View | undefined} view
 * @param {PageModel} page
 * @returns {ExactTarget | undefined}
 */
function lastingTargetOf(el, view, page) {
  for (const naming of namingsOf(el, view, page)) {
    const namesakes = namesakesOf(page, naming);
    const own = namesakes.find(match => match.el === el);
    if (!own) continue;
    /** @type {ExactTarget | undefined} */
    let byPosition;
    for (const within of waysToNarrow(own.view, page)) {
      const matches = keepWithin(page, namesakes, within);
      if (!matches.includes(own)) continue;
      // Of the links that lead to one place, the first stands for all.
      const found = naming.selector ? matches.map(match => match.el) : distinctEffects(matches);
      if (found.length === 1) return { ...naming, within };
      const place =
        found.findIndex(it => it === el || (it instanceof HTMLAnchorElement && it.href === Reflect.get(el, 'href'))) +
        1;
      if (place > 0 && found.length < (byPosition?.position?.[1] ?? Infinity))
        byPosition = { ...naming, within, position: [place, found.length] };
    }
    if (byPosition) return byPosition;
  }
  return undefined;
}

/**
 * It works on the page as it was last read, which is what the caller chose from, and which spares a walk.
 * @param {Element} given
 */
export function describeTarget(given) {
  const option = given instanceof HTMLOptionElement ? given : undefined;
  const el = option?.closest('select') ?? given;
  const known = latestModel();
  const knownView = viewIn(known, el);
  const page = known && knownView ? known : modelOf();
  const view = knownView ?? viewIn(page, el);
  const { x, y, width, height } = rectOf(el);
  return {
    role: option ? 'option' : view?.control ? shownRole(view) : roleOf(el) || tagOf(el),
    name: cut(
      option
        ? optionText(option)
        : view
          ? page.namer.shownName(view) || (view.control ? '' : normalize(drawnText(view)))
          : '',
      MAX_TEXT_TARGET_CHARS,
    ),
    box: { x, y, width, height },
    isControl: view?.control ?? false,
    isPassword: valueKindOf(el) === 'password',
    option: option && optionText(option),
    lasting: lastingTargetOf(el, view, page),
  };
}
