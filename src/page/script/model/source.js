// A document as text, for the readers that give that in place of what it shows.

import { documentProperty, shownSource } from '../dom/tree.js';

/** Of JSON, plain text and the like. Control characters go, since they are marks of ours in a page's content. */
export const sourceText = () => shownSource()?.textContent?.replace(/[^\P{Cc}\t\n]/gu, '');

/** @returns {string} */
export const pageMarkup = () => documentProperty('documentElement')?.outerHTML ?? '';
