// OpenAI's computer-use actions as commands of `act`.

import { modifiersNamed } from './keys.mjs';

/**
 * @typedef {object} Action
 * @property {string} type
 * @property {number} [x]
 * @property {number} [y]
 * @property {string} [button]
 * @property {{ x: number, y: number }[]} [path]
 * @property {number} [scroll_x]
 * @property {number} [scroll_y]
 * @property {string} [text]
 * @property {string[] | null} [keys] The keys to press together, or to hold during a pointer's action.
 */

const WAIT_MS = 1000;

/**
 * @param {Action} action
 * @returns {import('./screen.mjs').Command[]}
 */
export function openaiCommands({ type, x, y, button, path, scroll_x, scroll_y, text, keys }) {
  const [at, modifiers] = [[x, y], modifiersNamed(keys ?? [])];
  switch (type) {
    case 'screenshot':
      return [];
    case 'click':
      if (button === 'back' || button === 'forward') return [{ action: 'navigate', history: button }];
      return [{ action: 'click', at, modifiers, button: button === 'wheel' ? 'middle' : button }];
    case 'double_click':
      return [{ action: 'click', at, modifiers, count: 2 }];
    case 'move':
      return [{ action: 'hover', at }];
    case 'drag':
      return [{ action: 'drag', modifiers, path: path?.map(point => [point.x, point.y]) }];
    case 'scroll':
      return [{ action: 'scroll', at, modifiers, x: scroll_x, y: scroll_y }];
    case 'type':
      return [{ action: 'type', value: text }];
    case 'keypress':
      // Keys are named in capitals, and "B" alone would be Shift and b.
      return [{ action: 'keypress', key: keys?.join('+').toLowerCase() }];
    case 'wait':
      return [{ action: 'wait', ms: WAIT_MS }];
    default:
      throw new Error(`Unknown action: ${type}`);
  }
}
