// tabyard reads key names in any case, with or without underscores. These are the models' names that it lacks.

const KEYS = new Map([['super', 'Meta'], ['win', 'Meta'], ['kp_enter', 'Enter'], ['prior', 'PageUp'], ['next', 'PageDown'], ['plus', '+']]);
const MODIFIERS = new Map([['ctrl', 'Control'], ['cmd', 'Meta'], ['command', 'Meta'], ['option', 'Alt']]);

/** @param {string} name */
export const keyNamed = (name) => KEYS.get(name.toLowerCase()) ?? name;

/** @param {string[]} names */
export const modifiersNamed = (names) =>
  names.map((name) => keyNamed(name).toLowerCase()).map((name) => MODIFIERS.get(name) ?? name.replace(/^./, (first) => first.toUpperCase()));
