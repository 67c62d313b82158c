// Makes `navigator.clipboard` the session's own. The browser's clipboard is shared by every session in its process.

import { after, listen, wrap } from './builtins.js';
import { announce, sharedNode } from './channel.js';

/** @typedef {[type: string, data: string][]} Contents */

/**
 * The isolated world decides whether the page may, and answers a read once the service has.
 * @param {'clipboardWrite' | 'clipboardRead'} name
 * @param {Contents} [contents]
 * @returns {Promise<Contents>}
 */
function askForClipboard(name, contents) {
  return new Promise((resolve, reject) => {
    const id = ++clipboardRequests;
    clipboardWaiters.set(id, given =>
      given ? resolve(given) : reject(new DOMException('Permission denied.', 'NotAllowedError')),
    );
    announce(name, JSON.stringify({ id, contents }));
  });
}

let clipboardRequests = 0;
/** @type {Map<number, (contents: Contents | null) => void>} */
const clipboardWaiters = new Map();

/** @param {ClipboardItem[]} items */
async function writeItems([item]) {
  /** @type {Contents} */
  const contents = [];
  for (const type of item?.types ?? []) {
    const blob = await item.getType(type);
    if (type.startsWith('text/')) contents.push([type, await blob.text()]);
  }
  await askForClipboard('clipboardWrite', contents);
}

async function readItems() {
  const contents = (await askForClipboard('clipboardRead')).filter(
    ([type]) => type === 'text/plain' || type === 'text/html',
  );
  const blobs = contents.map(([type, data]) => [type, new Blob([data], { type })]);
  return blobs.length > 0 ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
}

export function replaceClipboard() {
  // A page on plain HTTP has none, as in any browser.
  const clipboard = window.Clipboard?.prototype;
  wrap(
    clipboard,
    'writeText',
    async (_original, _self, [text]) => void (await askForClipboard('clipboardWrite', [['text/plain', `${text}`]])),
  );
  wrap(clipboard, 'write', (_original, _self, [items]) => writeItems(items));
  wrap(clipboard, 'readText', async () => new Map(await askForClipboard('clipboardRead')).get('text/plain') ?? '');
  wrap(clipboard, 'read', readItems);
  listen(sharedNode, 'clipboardAnswer', ({ detail }) => {
    const { id, contents } = JSON.parse(detail);
    clipboardWaiters.get(id)?.(contents);
    clipboardWaiters.delete(id);
  });
  // What a `copy` listener has set can be read only while its event lasts, and no listener of ours is sure to come later.
  wrap(
    DataTransfer.prototype,
    'setData',
    after(() => announce('dataSet')),
  );
  wrap(
    DataTransferItemList.prototype,
    'add',
    after(() => announce('dataSet')),
  );
}
