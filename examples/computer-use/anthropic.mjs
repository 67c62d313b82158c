// Anthropic's computer-use actions as commands of `act`.

import { modifiersNamed } from './keys.mjs';

/**
 * @typedef {object} Input
 * @property {string} [action] In the versions that have one tool for all actions.
 * @property {number[] | null} [coordinate]
 * @property {number[]} [start_coordinate]
 * @property {string | null} [text] The text to type, the key to press, or the keys to hold.
 * @property {number | null} [repeat]
 * @property {string} [scroll_direction]
 * @property {number} [scroll_amount]
 * @property {number} [duration] In seconds.
 * @property {number[]} [region]
 */

const PIXELS_A_NOTCH = 100;
/** @type {Record<string, object>} */
const CLICKS = {
  left_click: {},
  right_click: { button: 'right' },
  middle_click: { button: 'middle' },
  double_click: { count: 2 },
  triple_click: { count: 3 },
};

/** These actions count on a pointer that stays where it was left, and on a button that stays down. */
export class AnthropicActions {
  position = [0, 0];
  /** @type {number[][] | undefined} Where the pointer has been since the button went down. */
  #held;

  /**
   * @param {string} action
   * @param {Input} input
   * @returns {import('./screen.mjs').Command[] | undefined} Undefined if `act` cannot do it.
   */
  commands(action, input) {
    const at = (this.position = input.coordinate ?? this.position);
    const text = input.text ?? '';
    const modifiers = modifiersNamed(text.split('+').filter(Boolean));
    const ms = Math.round((input.duration ?? 1) * 1000);
    if (Object.hasOwn(CLICKS, action)) return [{ action: 'click', at, modifiers, ...CLICKS[action] }];
    switch (action) {
      case 'screenshot':
        return [];
      case 'mouse_move':
        return this.#held?.push(at) ? [] : [{ action: 'hover', at }];
      case 'left_mouse_down':
        this.#held = [at];
        return [];
      case 'left_mouse_up': {
        const path = this.#held ?? [];
        this.#held = undefined;
        return path.length > 1 ? [{ action: 'drag', path }] : path.map(point => ({ action: 'click', at: point }));
      }
      case 'left_click_drag':
        return [{ action: 'drag', at: input.start_coordinate, to: at, modifiers }];
      case 'scroll': {
        const direction = input.scroll_direction ?? 'down';
        const pixels = (input.scroll_amount ?? 1) * PIXELS_A_NOTCH * (['up', 'left'].includes(direction) ? -1 : 1);
        return [{ action: 'scroll', at, modifiers, [['up', 'down'].includes(direction) ? 'y' : 'x']: pixels }];
      }
      case 'type':
        return [{ action: 'type', value: text }];
      case 'key':
        return Array(input.repeat ?? 1).fill({ action: 'keypress', key: text });
      case 'hold_key':
        return [{ action: 'keypress', key: text, hold_ms: ms }];
      case 'wait':
        return [{ action: 'wait', ms }];
      default:
        return undefined;
    }
  }
}
