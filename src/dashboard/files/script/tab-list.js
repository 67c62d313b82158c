import { find } from './dom.js';

/**
 * Makes an ARIA tab list work by mouse and arrow keys.
 * @param {HTMLElement} list
 * @param {() => void} onChange
 * @returns {() => string} The id of the panel that is shown.
 */
export function tabList(list, onChange) {
  const tabs = [...list.querySelectorAll('button')];
  const panels = tabs.map(tab => find(list.parentElement ?? list, `#${tab.getAttribute('aria-controls')}`));
  let selected = 0;

  function render() {
    tabs.forEach((tab, index) => {
      tab.ariaSelected = String(index === selected);
      tab.tabIndex = index === selected ? 0 : -1;
      panels[index].hidden = index !== selected;
    });
  }

  /** @param {number} index */
  function select(index) {
    selected = (index + tabs.length) % tabs.length;
    render();
    tabs[selected].focus();
    onChange();
  }

  tabs.forEach((tab, index) => tab.addEventListener('click', () => select(index)));
  list.addEventListener('keydown', event => {
    const next = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    select(next);
  });
  render();
  return () => panels[selected].id;
}
