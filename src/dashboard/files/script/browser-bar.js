// The tab strip and the address bar above the live view.

import { onPress, onSubmit } from './actions.js';
import { element, find, setChildren } from './dom.js';
import { pageName } from './format.js';

/** @import { Frame, RunTool, Tab } from './types.js' */

const LOAD_PATIENCE_MS = 30_000;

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
  onSubmit(toolbar, async (_, signal) => {
    if (address.readOnly) return;
    await runTool('navigate', { url: address.value, snapshot_mode: 'none', timeout_ms: LOAD_PATIENCE_MS }, signal);
    isEditing = false;
  });
  for (const history of ['back', 'forward', 'reload']) {
    onPress(find(toolbar, `[value=${history}]`), () =>
      runTool('input', { kind: 'history', history, timeout_ms: LOAD_PATIENCE_MS }),
    );
  }
  onPress(find(toolbar, '.capture'), () => runTool('screenshot', {}));
  onPress(find(root, '.activate'), () => runTool('input', { kind: 'select_tab' }));
  const enlarge = find(toolbar, '.enlarge');
  enlarge.addEventListener('click', () => (enlarge.ariaPressed = String(enlarge.ariaPressed !== 'true')));

  /**
   * @param {Tab} tab
   * @param {boolean} isShown
   * @param {boolean} isOnly
   */
  function tabEntry(tab, isShown, isOnly) {
    const button = element(
      'button',
      {
        'data-key': tab.tab_id,
        'aria-pressed': String(isShown),
        title: `${tab.tab_id}${tab.active ? ', the active tab' : ''}`,
      },
      element('span', { class: tab.active ? 'dot on' : 'dot' }),
      element('span', { class: 'clipped' }, pageName(tab)),
    );
    button.addEventListener('click', () => onPick(tab.active ? undefined : tab.tab_id));
    const close = element(
      'button',
      {
        class: 'close-tab',
        'data-key': `close-${tab.tab_id}`,
        'aria-label': `Close ${tab.tab_id}`,
        title: 'Close this tab',
      },
      '×',
    );
    onPress(close, () => runTool('input', { kind: 'close_tab', tab_id: tab.tab_id }));
    return element('div', {}, button, isOnly ? '' : close);
  }

  return frame => {
    setChildren(
      strip,
      frame.tabs.map(tab => tabEntry(tab, tab.tab_id === frame.tab_id, frame.tabs.length === 1)),
    );
    find(root, '.activate').hidden = frame.tabs.some(tab => tab.active && tab.tab_id === frame.tab_id);
    toolbar.classList.toggle('loading', frame.loading);
    if (!isEditing && address.value !== frame.url) address.value = frame.url;
  };
}
