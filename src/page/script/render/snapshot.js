// One document's snapshot, with what the service needs to page it and to join it with other frames'.

import { drawnOnPage, turningSpinners } from '../model/blank.js';
import { Boxes } from '../model/boxes.js';
import { isPassingMessage } from '../model/lookups.js';
import { modelOf } from '../model/page.js';
import { closestView } from '../model/view.js';
import { isShown } from '../model/visibility.js';
import { MAX_PAGE_CHARS } from '../model/walk.js';
import { Lines } from './lines.js';
import { rangesOnScreen } from './viewport.js';
import { SnapshotWriter } from './writer.js';

/** @param {{scope?: Element, interactiveOnly: boolean, maxChars: number, placement?: number[][] | null}} options With a placement, it has boxes. */
export function snapshot({ scope, interactiveOnly, maxChars, placement }) {
  const page = modelOf(scope);
  const boxes = placement && page.root ? new Boxes(page.root, placement) : undefined;
  const writer = new SnapshotWriter(page, new Lines(), { interactiveOnly, boxes, foldsLinks: true });
  if (page.root) writer.write(page.root);
  const { out, frames, movedLinks, elementCount } = writer;
  out.end();
  const remark = boxes?.leftOut
    ? `[... ${boxes.leftOut} more shapes; use scope or scroll]`
    : scope
      ? ''
      : remarkOnPage(out.lines.length);
  const text = (remark ? [...out.lines, remark] : out.lines).join('\n');
  const viewport = text.length > maxChars || frames.length > 0 ? rangesOnScreen(out.owners) : [];
  if (remark && viewport.length > 0) viewport.push([out.lines.length, out.lines.length]);
  return {
    text,
    frames,
    viewport,
    passing: out.owners.flatMap((owner, line) => (closestView(owner, isPassingMessage) ? [line] : [])),
    movedLinks,
    elementCount,
    title: page.title,
    incomplete: page.incomplete || out.chars > MAX_PAGE_CHARS,
  };
}

/**
 * A last line for a page that should not be taken for finished.
 * @param {number} lineCount a blank page may still have a skip link or two
 */
function remarkOnPage(lineCount) {
  const drawn = lineCount <= 3 && window === top && location.protocol !== 'about:' ? drawnOnPage() : 'content';
  if (drawn === 'nothing' || (drawn === 'shapes' && lineCount === 0))
    return '[... the page is blank; it may still be loading]';
  return turningSpinners().slice(0, 5).some(isShown) ? '[... a spinner is turning; the page may still be loading]' : '';
}
