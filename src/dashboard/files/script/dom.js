/**
 * Builds an element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Found} [type]
 * @returns {Found}
 */
export function find(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`index.html lacks ${selector}`);
  return /** @type {Found} */ (found);
}

/**
 * Fills `parent` with a fresh copy of one of index.html's templates.
 * @param {Element} parent
 * @param {string} name
 */
export function mount(parent, name) {
  parent.replaceChildren(find(document, `template#${name}`, HTMLTemplateElement).content.cloneNode(true));
}

/**
 * Leaves equal text alone, so that a selection survives and a screen reader doesn't repeat it.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Replaces only the children that differ, and keeps the focus on the control with the same `data-key`.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const focusedKey = parent.querySelector(':focus')?.getAttribute('data-key');
  const old = [...parent.children];
  children.forEach((child, index) => {
    if (!old[index]) parent.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  });
  for (const surplus of old.slice(children.length)) surplus.remove();
  const refocus = focusedKey && parent.querySelector(`[data-key="${CSS.escape(focusedKey)}"]`);
  if (refocus instanceof HTMLElement) refocus.focus({ preventScroll: true });
}

/**
 * A form's fields that are not blank, trimmed.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function filledFields(form) {
  return Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value),
  );
}

/**
 * One entry of a `dl`.
 * @param {string} term
 * @param {...(Node | string)} value
 */
export const fact = (term, ...value) => element('div', {}, element('dt', {}, term), element('dd', {}, ...value));

/** @param {number} share How full it is, from 0 to 1. */
export function bar(share) {
  const made = element('span', { class: 'bar' });
  made.style.setProperty('--filled', `${Math.ceil(Math.min(share || 0, 1) * 100)}%`);
  return made;
}

/**
 * Gives a text to the person as a download.
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element('a', { href, download: name }).click();
  // Some browsers read it only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
