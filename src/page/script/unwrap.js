// Runs in the page's own world on the result of `evaluate`: calls a function, awaits a promise, and makes a copy that
// JSON can hold.
/** @param {unknown} result */
// eslint-disable-next-line no-unused-vars -- The protocol takes this file as the declaration of a function.
async function unwrap(result) {
  /** @type {(value: any, within: unknown[]) => unknown} */
  const copy = (value, within) => {
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'object' || value === null)
      return typeof value === 'function' || typeof value === 'symbol' ? undefined : value;
    if (within.includes(value)) throw new TypeError('the value refers to itself, which JSON cannot hold');
    if (value instanceof Node) return value instanceof Element ? value.outerHTML : value.textContent;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    const inner = (/** @type {unknown} */ member) => copy(member, [...within, value]);
    if (!(value instanceof Map) && Symbol.iterator in value) return [...value].map(inner);
    if (typeof value.toJSON === 'function') return inner(value.toJSON());
    const members = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(members.map(([name, member]) => [name, inner(member)]));
  };
  return copy(await (typeof result === 'function' ? result() : result), []);
}
