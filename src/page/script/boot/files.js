// Turns into downloads the files that a page saves through the picker, or shows in a viewer that this browser lacks.

import { attribute, baseUrlOf, isInDocument, selectAll } from '../dom/tree.js';
import { onHook, signalSparingly } from './bridge.js';
import { onChanges } from './changes.js';

const MAX_EMBEDDED_FILES = 100;
const MAX_EMBEDDED_URL_CHARS = 8192;
const DOWNLOAD_START_MS = 60_000;

/** @type {Set<Element>} */
const embeds = new Set();
/** @type {Set<string>} */
const handedOver = new Set();

/** @type {(url: string, name: string) => void} */
function startDownload(url, name) {
  const link = /** @type {HTMLAnchorElement} */ (
    Document.prototype.createElementNS.call(document, 'http://www.w3.org/1999/xhtml', 'a')
  );
  signalSparingly({ type: 'downloadAsked' });
  Object.assign(link, { href: url, download: name }).click();
}

/** @param {{url: string}} request */
export function saveEmbedded({ url }) {
  const [address] = url.split('#');
  if (handedOver.has(address) || handedOver.size >= MAX_EMBEDDED_FILES) return;
  handedOver.add(address);
  if (/^(blob|data):/.test(address)) startDownload(address, 'document.pdf');
  // A link to a server could take the page away, so the service asks from a page of its own.
  else if (address.length <= MAX_EMBEDDED_URL_CHARS) signalSparingly({ type: 'embeddedFile', origin, url: address });
}

/**
 * The browser asks for an embed of unknown type as for a frame, but never for one that it takes for a PDF.
 * @param {Element} embed
 */
function embeddedPdf(embed) {
  const source = attribute(embed, embed instanceof HTMLObjectElement ? 'data' : 'src');
  const [url, type] = [source ? URL.parse(source, baseUrlOf(embed)) : null, attribute(embed, 'type')];
  return (type ? /^application\/(x-)?pdf/i.test(type) : /\.pdf$|^application\/pdf/i.test(url?.pathname ?? ''))
    ? url?.href
    : undefined;
}

export function watchFiles() {
  onChanges(({ trees }) => {
    for (const tree of trees)
      for (const embed of selectAll(tree, 'embed,object')) if (embeds.size < MAX_EMBEDDED_FILES) embeds.add(embed);
    for (const embed of embeds) {
      const url = isInDocument(embed) && embeddedPdf(embed);
      if (url && !embed.checkVisibility({ visibilityProperty: true })) continue;
      embeds.delete(embed);
      if (url) saveEmbedded({ url });
    }
  });
  onHook('fileSaved', file => {
    const url = URL.createObjectURL(file);
    startDownload(url, file.name);
    setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_START_MS);
  });
}

/** @type {HTMLInputElement | undefined} */
let fileInput;

/** The one that was last given files. It need not be in the document. */
export const latestFileInput = () => fileInput;

/**
 * @param {HTMLInputElement} input
 * @returns {string | null} Its `accept`, or null if it asks for a folder.
 */
export function offerFiles(input) {
  fileInput = input;
  return input.webkitdirectory ? null : input.accept;
}
