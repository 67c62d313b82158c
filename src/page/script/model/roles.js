// ARIA roles, explicit and implicit, as Chromium assigns them.

import { hasClickListener } from '../boot/bridge.js';
import { wordSet } from '../dom/strings.js';
import { attribute, matchesCss, parentOf, tagOf } from '../dom/tree.js';

export const CONTROL_ROLES = wordSet(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider ' +
    'spinbutton switch tab textbox treeitem',
);
export const FIELD_ROLES = wordSet('combobox listbox searchbox spinbutton textbox');
export const CHECKABLE_ROLES = wordSet('checkbox menuitemcheckbox menuitemradio radio switch');
export const LANDMARK_ROLES = wordSet('banner complementary contentinfo form main navigation region search');
export const CELL_ROLES = wordSet('cell columnheader gridcell rowheader');
const OTHER_ROLES = wordSet(
  'alert alertdialog application article blockquote caption code definition dialog document feed figure generic ' +
    'grid group heading img list listitem log marquee math menu menubar meter none note paragraph progressbar ' +
    'radiogroup row rowgroup scrollbar separator status table tablist tabpanel term timer toolbar tooltip tree treegrid',
);

/** @type {Record<string, string|undefined>} */
const ROLE_SYNONYMS = Object.setPrototypeOf({ presentation: 'none', image: 'img', directory: 'list' }, null);

/** @type {Record<string, string|undefined>} */
const ROLE_BY_TAG = Object.setPrototypeOf(
  {
    article: 'article',
    aside: 'complementary',
    blockquote: 'blockquote',
    button: 'button',
    dialog: 'dialog',
    fieldset: 'group',
    form: 'form',
    frame: 'iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hr: 'separator',
    iframe: 'iframe',
    img: 'img',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    option: 'option',
    output: 'status',
    progress: 'progressbar',
    search: 'search',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
    ul: 'list',
  },
  null,
);

/** @type {Record<string, string|undefined>} */
const ROLE_BY_INPUT_TYPE = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/**
 * @param {Element} el
 * @returns {string} `generic` when it has none
 */
export function roleOf(el) {
  const implicit = implicitRole(el, tagOf(el));
  return authoredRole(el, implicit) || 'generic';
}

/**
 * The role once `role` and `contenteditable` are taken into account; '' for none.
 * @param {Element} el
 * @param {string} implicit
 */
export function authoredRole(el, implicit) {
  const explicit = explicitRole(el);
  if (CONTROL_ROLES.has(explicit) || CELL_ROLES.has(explicit)) return explicit;
  // Whatever an editor calls its blocks, such as `document`, they are fields.
  if (explicit && explicit !== 'none' && explicit !== 'generic') return isEditingHost(el) ? 'textbox' : explicit;
  // A control cannot be presentational.
  if (CONTROL_ROLES.has(implicit) || implicit === 'iframe') return implicit;
  if (isEditingHost(el)) return 'textbox';
  return explicit ? '' : implicit;
}

/** @param {Element} el */
function explicitRole(el) {
  for (const word of attribute(el, 'role')?.toLowerCase().split(/\s+/) ?? []) {
    const role = ROLE_SYNONYMS[word] ?? word;
    if (CONTROL_ROLES.has(role) || LANDMARK_ROLES.has(role) || CELL_ROLES.has(role) || OTHER_ROLES.has(role))
      return role;
  }
  return '';
}

/**
 * Whether editable content starts at this element.
 * @param {Element} el
 */
export function isEditingHost(el) {
  if (attribute(el, 'contenteditable') === null && el !== document.body) return false;
  if (!(el instanceof HTMLElement) || el.isContentEditable !== true) return false;
  const parent = parentOf(el);
  return el === document.body || !(parent instanceof HTMLElement && parent.isContentEditable === true);
}

/**
 * @param {Element} el
 * @param {string} tag
 * @returns {string} '' for none
 */
export function implicitRole(el, tag) {
  switch (tag) {
    case 'a':
    case 'area':
      return attribute(el, 'href') !== null || attribute(el, 'xlink:href') !== null || hasClickListener(el)
        ? 'link'
        : '';
    case 'input':
      return el instanceof HTMLInputElement ? inputRole(el) : '';
    case 'select':
      return el instanceof HTMLSelectElement && (el.multiple || el.size > 1) ? 'listbox' : 'combobox';
    case 'summary':
      return matchesCss(el, 'details > summary:first-of-type') ? 'button' : '';
    case 'header':
      return isInSection(el) ? '' : 'banner';
    case 'footer':
      return isInSection(el) ? '' : 'contentinfo';
    case 'section':
      return attribute(el, 'aria-label') || attribute(el, 'aria-labelledby') ? 'region' : '';
    case 'audio':
    case 'video':
      return tag;
    default:
      return ROLE_BY_TAG[tag] ?? '';
  }
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  const role = ROLE_BY_INPUT_TYPE[input.type] ?? 'textbox';
  return FIELD_ROLES.has(role) && input.list ? 'combobox' : role;
}

/** @param {Element} el */
function isInSection(el) {
  for (let at = parentOf(el); at; at = parentOf(at)) {
    if (matchesCss(at, 'article,aside,main,nav,section,dialog,[role=main],[role=article],[role=dialog]')) return true;
  }
  return false;
}
