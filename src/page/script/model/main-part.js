// Finds the part of a page that a person came to read.
//
// Readability says where that is. But it also drops headings, tables and lists of the article itself, so a block is left
// out only if Readability has dropped all of it and something else speaks against it too.

import { attribute } from '../dom/tree.js';
import { isCode } from './lookups.js';
import { childViewsOf, closestView, eachView } from './view.js';

/** @import { View } from './view.js' */

/** Less than this is no article, and outside one, no part of it. */
const ARTICLE_CHARS = 250;
const ADVERT_CHARS = 100;
const SURROUNDING_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'search', 'dialog', 'alertdialog']);
const NAMES_SURROUNDINGS =
  /(?<![a-z])(ads?|advert\w*|sponsor\w*|promo\w*|cookies?|consent|gdpr|comments?|disqus|related|recommended|share|sharing|social|newsletter|subscribe|sidebar|breadcrumbs?|navbox|navbar|menu|footer)(?![a-z])/;
const NAMES_ADVERT = /(?<![a-z])(ads?|advert|advertisement)(?![a-z])/;
const COPIED_TAGS =
  /^(a|article|aside|blockquote|br|code|d[dlt]|fig\w+|footer|form|h[1-6]|header|[ou]l|li|main|nav|p|pre|section|table|tbody|t[dhr]|thead)$/;
const TEXT_NUMBER = 'data-text';

/**
 * @param {View} root
 * @returns {View | undefined} A copy without the rest, or none if the page has no main part.
 */
export function mainPartOf(root) {
  const kept = viewsThatReadabilityKeeps(root);
  const keptChars = kept.get(root) ?? 0;
  /** @type {View[]} */
  const mains = [];
  eachView(root, view => view.role === 'main' && view.textLength > 0 && mains.push(view));
  const core = keptChars >= ARTICLE_CHARS ? innermostWith(keptChars, root, kept) : mains[0];
  if (!core) return undefined;
  const marked = closestView(core, view => view.role === 'main' || (view.tag === 'article' && !hasLikeSibling(view)));

  /** @type {(view: View, isInCore: boolean) => boolean} */
  const isSurrounding = (view, isInCore) => {
    if (isAdvert(view)) return true;
    if (kept.has(view) || !view.block || view.tag === 'h1') return false;
    if (SURROUNDING_ROLES.has(view.role) || NAMES_SURROUNDINGS.test(namesOf(view))) return true;
    if (isInCore) return view.tag === 'aside' && isMostlyLinks(view);
    return (
      view.tag === 'aside' || isMostlyLinks(view) || (!marked && view.parent !== null && isScrap(view, core, kept))
    );
  };
  /** @type {(view: View, isInCore: boolean) => View} */
  const pruned = (view, isInCore) => {
    if (view.role === 'row' || view.control || isCode(view)) return view;
    const children = view.children.flatMap(
      /** @returns {(View|string)[]} */ child => {
        if (typeof child === 'string') return [child];
        return child !== core && isSurrounding(child, isInCore)
          ? titlesIn(child)
          : [pruned(child, isInCore || child === core)];
      },
    );
    const isWhole =
      children.length === view.children.length && children.every((child, at) => child === view.children[at]);
    return isWhole ? view : { ...view, children };
  };
  const top = marked ?? root;
  return pruned(top, top === core);
}

/**
 * @param {View} root
 * @returns {Map<View, number>} How many characters it keeps of each.
 */
function viewsThatReadabilityKeeps(root) {
  const copy = document.implementation.createHTMLDocument('');
  /** @type {[View, number][]} */
  const texts = [];
  /** @type {(view: View) => Element} */
  const copyOf = view => {
    const element = copy.createElement(COPIED_TAGS.test(view.tag) ? view.tag : view.block ? 'div' : 'span');
    element.className = namesOf(view);
    for (const child of view.children) {
      if (typeof child !== 'string') element.append(copyOf(child));
      else {
        const text = Object.assign(element.appendChild(copy.createElement('span')), { textContent: child });
        text.setAttribute(TEXT_NUMBER, String(texts.push([view, child.trim().length]) - 1));
      }
    }
    return element;
  };
  const fill = () => copy.body.replaceChildren(...childViewsOf(root).map(copyOf));
  fill();
  // Readability starts over by setting this, which a page that requires trusted types forbids.
  Object.defineProperty(copy.body, 'innerHTML', { get: () => '', set: fill });
  const options = { serializer: (/** @type {Element} */ element) => element, disableJSONLD: true };
  /** @type {Element | undefined} */
  const article = new (Reflect.get(globalThis, 'tabyard').Readability)(copy, options).parse()?.content;
  const kept = new Map();
  for (const text of article?.querySelectorAll(`[${TEXT_NUMBER}]`) ?? []) {
    const [view, length] = texts[Number(text.getAttribute(TEXT_NUMBER))];
    for (let at = /** @type {View|null} */ (view); at && length > 0; at = at.parent)
      kept.set(at, (kept.get(at) ?? 0) + length);
  }
  return kept;
}

/** @type {(chars: number, view: View, kept: Map<View, number>) => View} */
function innermostWith(chars, view, kept) {
  const inner = childViewsOf(view).find(child => kept.get(child) === chars);
  return inner ? innermostWith(chars, inner, kept) : view;
}

/** @type {(view: View) => string} Its classes and id, as lower-case words. */
const namesOf = ({ el }) =>
  `${attribute(el, 'class') ?? ''} ${attribute(el, 'id') ?? ''}`.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();

/** @type {(view: View) => boolean} Readability keeps those that stand among an article's paragraphs. */
const isAdvert = view =>
  view.tag === 'div' && view.textLength < ADVERT_CHARS && !view.structured && NAMES_ADVERT.test(namesOf(view));

/** @type {(view: View) => boolean} */
const isMostlyLinks = view => view.looseLength < view.textLength / 2 && !view.structured;

/** @type {(view: View) => boolean} One of a list of articles is not the page's whole text. */
const hasLikeSibling = view =>
  view.parent?.children.some(it => typeof it !== 'string' && it !== view && it.tag === view.tag) ?? false;

/** @type {(view: View, core: View, kept: Map<View, number>) => boolean} A short block that is not beside the article. */
const isScrap = (view, core, kept) =>
  view.looseLength < ARTICLE_CHARS && view.parent !== core.parent && kept.has(/** @type {View} */ (view.parent));

/**
 * An article's title often stands among things that are not the article.
 * @type {(view: View) => View[]}
 */
const titlesIn = view =>
  view.role === 'banner' || view.role.endsWith('dialog')
    ? []
    : childViewsOf(view).flatMap(child => (child.tag === 'h1' ? [child] : titlesIn(child)));
