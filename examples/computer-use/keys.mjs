// The service reads the models' key names. Only `modifiers`, and the keys that this adapter acts on, need one spelling.

const MODIFIERS = new Map([
  ['alt', 'Alt'],
  ['option', 'Alt'],
  ['control', 'Control'],
  ['ctrl', 'Control'],
  ['meta', 'Meta'],
  ['cmd', 'Meta'],
  ['command', 'Meta'],
  ['super', 'Meta'],
  ['win', 'Meta'],
  ['shift', 'Shift'],
]);
const SPELLINGS = new Map([
  ['return', 'enter'],
  ['esc', 'escape'],
  ['arrowleft', 'left'],
  ['arrowright', 'right'],
]);

/**
 * X11 tells the keypad's keys and the left and right modifiers apart, as in `KP_Enter` and `Control_L`.
 * @param {string} name
 */
const plain = name =>
  name
    .trim()
    .toLowerCase()
    .replace(/^kp_|_[lr]$/, '');

/**
 * A name that is no modifier stays, for the service to refuse.
 * @param {string[]} names
 */
export const modifiersNamed = names => names.map(name => MODIFIERS.get(plain(name)) ?? name);

/**
 * The chord that a command presses, as in `Control+l` and `enter`. Empty for other commands.
 * @param {import('./screen.mjs').Command} command
 */
export const chordOf = ({ key = '' }) =>
  key
    .split('+')
    .map(plain)
    .map(name => MODIFIERS.get(name) ?? SPELLINGS.get(name) ?? name)
    .join('+');
