// The page as data: its content, links, actions and forms.

import { cut } from '../dom/strings.js';
import { shownRole } from '../model/clickable.js';
import { isDisabledView } from '../model/control-states.js';
import { MAX_LISTED_CHARS, formsOf, kindOfControl } from '../model/forms.js';
import { addressOfView, idOfView, shownFrameIds, urlOfView } from '../model/lookups.js';
import { mainPartOf } from '../model/main-part.js';
import { modelOf } from '../model/page.js';
import { pageMarkup, sourceText } from '../model/source.js';
import { eachView } from '../model/view.js';
import { MAX_PAGE_CHARS } from '../model/walk.js';
import { markdownOf } from './markdown.js';

/** @import { View } from '../model/view.js' */

const MAX_LISTED = 5000;

/** @param {{includeContent: boolean, mainContent?: boolean, scope?: Element}} options */
export function readPage({ includeContent, mainContent, scope }) {
  const page = modelOf(scope);
  const { namer, incomplete } = page;
  const source = scope ? undefined : sourceText();
  const mainPart = mainContent && page.root && !source ? mainPartOf(page.root) : undefined;
  const root = mainPart ?? page.root;
  /** @type {Record<'links'|'actions'|'fields', View[]>} */
  const found = { links: [], actions: [], fields: [] };
  if (root) eachView(root, view => view.control && found[kindOfControl(view)].push(view));
  const content = includeContent && root ? (source ?? markdownOf(root, namer)) : '';
  return {
    content: cut(content, MAX_PAGE_CHARS),
    links: found.links
      .slice(0, MAX_LISTED)
      .map(view => ({
        id: idOfView(view),
        text: namer.name(view),
        url: cut(urlOfView(view, 'href'), MAX_LISTED_CHARS),
        address: addressOfView(view, page),
      })),
    actions: found.actions
      .slice(0, MAX_LISTED)
      .map(view => ({
        id: idOfView(view),
        role: shownRole(view),
        text: namer.shownName(view),
        enabled: !isDisabledView(view),
      })),
    forms: formsOf(found.fields.slice(0, MAX_LISTED), namer),
    frames: shownFrameIds(root),
    hasMainPart: Boolean(mainPart ?? source),
    incomplete:
      incomplete || content.length > MAX_PAGE_CHARS || Object.values(found).some(list => list.length > MAX_LISTED),
  };
}

/** The document's markup as it is now, or none if that is too long. */
export function readHtml() {
  const html = pageMarkup();
  return html.length <= MAX_PAGE_CHARS ? html : null;
}
