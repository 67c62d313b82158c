// Reports the role and states that a custom element gives itself through ElementInternals, which no attribute shows.

import { after, apply, defineProperty, getOwnPropertyDescriptor, proxy, withOwnMethods, wrap } from './builtins.js';

const INTERNAL_PROPERTIES =
  'role ariaChecked ariaCurrent ariaDisabled ariaExpanded ariaHasPopup ariaInvalid ariaLabel ariaLevel ariaMultiLine ' +
  'ariaPlaceholder ariaPressed ariaReadOnly ariaRequired ariaSelected ariaSort ariaValueMax ariaValueMin ariaValueNow ariaValueText';

/** @param {(host: Element, setting: string) => void} onSet gets `name=value`, or only the name of what was unset */
export function watchInternals(onSet) {
  /** @type {WeakMap<ElementInternals, Element>} */
  const hosts = withOwnMethods(new WeakMap());
  wrap(
    HTMLElement.prototype,
    'attachInternals',
    after((host, _args, internals) => hosts.set(internals, host)),
  );
  for (const name of INTERNAL_PROPERTIES.split(' ')) {
    const property = getOwnPropertyDescriptor(ElementInternals.prototype, name);
    const { get, set } = property ?? {};
    if (!get || !set) continue;
    const attributeName = name.replace('aria', 'aria-').toLowerCase();
    const note = after(internals => {
      const value = apply(get, internals, []);
      onSet(
        /** @type {Element} */ (hosts.get(internals)),
        value === null ? attributeName : `${attributeName}=${value}`,
      );
    });
    defineProperty(ElementInternals.prototype, name, { ...property, set: proxy(set, { apply: note }) });
  }
}
