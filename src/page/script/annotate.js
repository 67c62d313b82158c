// Draws element ids over the page for one screenshot.
import { boxesOf, findPoint } from './point.js';
import { liveElement } from './target.js';

/** @type {HTMLElement | undefined} */
let overlay;

export function clearLabels() {
  overlay?.remove();
  overlay = undefined;
}

/**
 * Styles are set as properties, which no content security policy forbids.
 * @param {Node} parent
 * @param {string} css
 */
function addBox(parent, css) {
  const box = parent.appendChild(document.createElement('div'));
  box.style.cssText = `position:absolute;box-sizing:border-box;${css}`;
  return box;
}

/** @param {[number, string][]} labels Elements by their ids in this document, with the ids that callers know. */
export function drawLabels(labels) {
  clearLabels();
  const boxes = labels.flatMap(([id, label]) => {
    const element = liveElement(id);
    const box = element && boxesOf(element)[0];
    if (!element || !box) return [];
    const isOnScreen = box.top >= 0 && box.bottom <= innerHeight;
    return isOnScreen && !('point' in findPoint(element)) ? [] : [{ box, label }];
  });
  overlay = document.createElement('div');
  overlay.style.cssText = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
  const root = overlay.attachShadow({ mode: 'closed' });
  for (const { box, label } of boxes) {
    const [left, top] = [box.x + scrollX, box.y + scrollY];
    addBox(root, `left:${left}px;top:${top}px;width:${box.width}px;height:${box.height}px;border:1px solid #d6006c`);
    const tag = `font:bold 10px/11px monospace;padding:0 2px;background:#d6006c;color:#fff;white-space:pre`;
    addBox(root, `left:${left}px;top:${Math.max(scrollY * +(box.y >= 0), top - 11)}px;${tag}`).textContent = label;
  }
  // The top layer is the only place above a modal dialog.
  overlay.popover = 'manual';
  document.documentElement.append(overlay);
  overlay.showPopover();
}
