// The tab strip and the address bar above the live view.

import { onPress, onSubmit } from './actions.js';
import { element, find, setChildren } from './dom.js';
import { pageName } from './format.js';

/** @import { Frame, RunTool, Tab } from './types.js' */

/**
 * @param {HTMLElement} root
 * @param {RunTool} runTool
 * @param {(tab: string | undefined) => void} onPick Gets no tab when the active one was picked.
 * @returns {(frame: Frame) => void}
 */
export function browserBar(root, runTool, onPick) {
  const strip = find(root, '.browser-tabs');
  const toolbar = find(root, '.toolbar', HTMLFormElement);
  const address = find(toolbar, 'input', HTMLInputElement);
  let isEditing = false;

  address.addEventListener('input', () => (isEditing = true));
  address.addEventListener('blur', () => (isEditing = false));
  onSubmit(toolbar, async () => {
    await runTool('navigate', { url: address.value, snapshot_mode: 'none' });
    isEditing = false;
  });
  for (const history of ['back', 'forward', 'reload']) {
    onPress(find(toolbar, `[value=${history}]`), () => runTool('navigate', { history, snapshot_mode: 'none' }));
  }
  onPress(find(toolbar, '.capture'), () => runTool('screenshot', {}));
  const enlarge = find(toolbar, '.enlarge');
  enlarge.addEventListener('click', () => (enlarge.ariaPressed = String(enlarge.ariaPressed !== 'true')));

  /**
   * @param {Tab} tab
   * @param {boolean} isShown
   */
  function tabButton(tab, isShown) {
    const button = element(
      'button',
      { 'data-key': tab.tab_id, 'aria-pressed': String(isShown), title: `${tab.tab_id}${tab.active ? ', the active tab' : ''}` },
      element('span', { class: tab.active ? 'dot on' : 'dot' }),
      element('span', { class: 'clipped' }, pageName(tab)),
    );
    button.addEventListener('click', () => onPick(tab.active ? undefined : tab.tab_id));
    return button;
  }

  return (frame) => {
    setChildren(strip, frame.tabs.map((tab) => tabButton(tab, tab.tab_id === frame.tab_id)));
    if (!isEditing && address.value !== frame.url) address.value = frame.url;
  };
}
