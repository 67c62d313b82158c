// Signs that a page has not finished drawing itself.

import { rectOf } from '../dom/geometry.js';
import { firstChildOf, matchesCss, nextSiblingOf, pageRoot, shadowRootOf } from '../dom/tree.js';
import { alphaOf, isPainted, isTuckedAway } from './sight.js';

/** A picture smaller than this, alone on a page, is the logo of a splash screen. */
const LEAST_PICTURE_PX = 250;
const MAX_SPINNER_PX = 200;

/** @returns {'content'|'shapes'|'nothing'} the most that is drawn: `shapes` are boxes and logos without a word */
export function drawnOnPage() {
  const root = pageRoot();
  if (!(root instanceof HTMLBodyElement)) return root ? 'content' : 'nothing';
  let hasShapes = false;
  /** @type {Element[]} */
  const pending = [root];
  for (let el = pending.pop(); el; el = pending.pop()) {
    const style = getComputedStyle(el);
    if (style.display === 'none' || style.display === '' || matchesCss(el, 'noscript')) continue;
    if (/absolute|fixed/.test(style.position) && isTuckedAway(el, style)) continue;
    const isVisible = style.visibility === 'visible';
    if (
      isVisible &&
      matchesCss(
        el,
        'a[href],button,input,select,textarea,iframe,embed,object,video,audio,canvas,[contenteditable],img[alt]:not([alt=""])',
      )
    )
      return 'content';
    const { width, height } = rectOf(el);
    const isPicture = matchesCss(el, 'img,svg');
    if (isPicture && Math.max(width, height) >= LEAST_PICTURE_PX) return 'content';
    hasShapes ||=
      el !== root &&
      width * height > 0 &&
      (isPicture || alphaOf(style.backgroundColor) > 0 || style.backgroundImage !== 'none');
    for (const holder of [el, shadowRootOf(el)]) {
      for (let child = holder && firstChildOf(holder); child; child = nextSiblingOf(child)) {
        if (child instanceof Element) pending.push(child);
        else if (isVisible && child instanceof Text && child.data.trim() && !matchesCss(el, 'title,desc,style'))
          return 'content';
      }
    }
  }
  return hasShapes ? 'shapes' : 'nothing';
}

/** Whether a script has yet to draw the page: it shows only an empty place to mount in, or a splash screen. */
export function awaitsItsApp() {
  if (window !== top || !/^https?:$/.test(location.protocol) || document.scripts.length === 0) return false;
  const drawn = drawnOnPage();
  if (drawn === 'shapes') return endlessAnimations().length > 0;
  return (
    drawn === 'nothing' && document.querySelector('script[src],script[type=module],body > :not(script,style)') !== null
  );
}

function endlessAnimations() {
  return document
    .getAnimations()
    .flatMap(({ playState, effect }) =>
      playState === 'running' && effect instanceof KeyframeEffect && effect.getTiming().iterations === Infinity
        ? [effect]
        : [],
    );
}

/** @returns {Element[]} the small wordless things on screen that turn without end */
export function turningSpinners() {
  return endlessAnimations().flatMap(effect => {
    const { target } = effect;
    if (
      !target ||
      !effect.getKeyframes().some(frame => 'rotate' in frame || String(frame.transform).includes('rotate'))
    )
      return [];
    // An ornament turns slowly.
    if (Number(effect.getComputedTiming().duration) > 3000) return [];
    const { width, top, bottom } = rectOf(target);
    const isSeen = width > 4 && bottom > 0 && top < innerHeight && isPainted(target);
    return isSeen && (effect.pseudoElement !== null || width <= MAX_SPINNER_PX) ? [target] : [];
  });
}
