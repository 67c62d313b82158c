// Narrows a snapshot as `read_page` asks, and says what that left out.

import { type Element, type Line, outline, shortened } from './outline.js';
import { fromSnapshot } from './refs.js';

export interface Viewport {
  width: number;
  height: number;
}

export const MAX_CHARS = 50_000;
const NOTE_CHARS = 500;
const BOX = / box=(-?\d+),(-?\d+),(\d+),(\d+)$/;

/** With a `viewport`, the snapshot must have boxes. */
export function readPage(snapshot: string, isWhole: boolean, depth: number, viewport?: Viewport): string {
  const lines = outline(snapshot);
  const inView = viewport ? lines.filter(line => !isOutside(line, viewport)) : lines;
  const shallow = inView.filter(line => line.depth <= depth);
  const whole = fromSnapshot(shallow.map(withoutBoxes).join('\n'));
  const kept = shortened(whole, MAX_CHARS - NOTE_CHARS);

  const [outside, deeper] = [lines.length - inView.length, inView.length - shallow.length];
  const notes = [
    outside > 0 && `[... ${outside} lines outside the viewport are left out; scroll, or use filter "all"]`,
    deeper > 0 && `[... ${deeper} lines below depth ${depth} are left out; give a ref or a larger depth]`,
    (kept !== whole || !isWhole) &&
      '[... cut: the page is too long; give a ref, a filter or a smaller depth, or use find]',
  ];
  return [kept, ...notes].filter(Boolean).join('\n');
}

/** Plain text has no box, so it stays unless the element around it is outside. */
function isOutside(line: Line, viewport: Viewport): boolean {
  if (line.elements.length > 0) return line.elements.every(element => isBoxOutside(element, viewport));
  return line.parent !== undefined && isOutside(line.parent, viewport);
}

function isBoxOutside({ states }: Element, viewport: Viewport): boolean {
  const [x = 0, y = 0, width = 0, height = 0] = BOX.exec(states)?.slice(1).map(Number) ?? [];
  return x >= viewport.width || y >= viewport.height || x + width < 0 || y + height < 0;
}

function withoutBoxes({ text, elements }: Line): string {
  return elements.reduce((line, element) => line.replace(element.text, () => element.text.replace(BOX, '')), text);
}
