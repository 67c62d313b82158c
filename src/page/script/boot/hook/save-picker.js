// Answers `showSaveFilePicker()` with a file in memory, which becomes a download each time that the page has written it.

import { wrap } from './builtins.js';
import { announce } from './channel.js';

/** @typedef {{type: string, position?: number, size?: number, data?: BlobPart}} WriteCommand */

/** The service refuses a file of this size too, but only once it has been made. */
const MAX_PICKED_BYTES = 64 << 20;

/** @type {(blob: Blob, size: number) => Blob} */
function resized(blob, size) {
  if (size > MAX_PICKED_BYTES) throw new DOMException('The file is too large.', 'QuotaExceededError');
  return size <= blob.size ? blob.slice(0, size) : new Blob([blob, new Uint8Array(size - blob.size)]);
}

/**
 * @param {Blob} draft
 * @param {(written: Blob) => void} save
 */
function writableFile(draft, save) {
  let at = 0;
  const stream = new WritableStream({
    write(chunk) {
      const isData = typeof chunk !== 'object' || chunk instanceof Blob || !('type' in chunk);
      const {
        type,
        position,
        size = 0,
        data = '',
      } = /** @type {WriteCommand} */ (isData ? { type: 'write', data: chunk } : chunk);
      at = type === 'truncate' ? Math.min(at, size) : (position ?? at);
      if (type === 'truncate') draft = resized(draft, size);
      if (type !== 'write') return;
      const piece = new Blob([data]);
      const joined = new Blob([resized(draft, at), piece, draft.slice(at + piece.size)]);
      draft = resized(joined, joined.size);
      at += piece.size;
    },
    close: () => save(draft),
  });
  const write = (/** @type {unknown} */ chunk) => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return Object.assign(stream, {
    write,
    seek: (/** @type {number} */ position) => write({ type: 'seek', position }),
    truncate: (/** @type {number} */ size) => write({ type: 'truncate', size }),
  });
}

/** @param {string} name */
function pickedFile(name) {
  let file = new File([], name);
  const save = (/** @type {Blob} */ written) => announce('fileSaved', (file = new File([written], name)));
  // Its methods are inherited, so that a page can put it in IndexedDB, as it can a real one.
  const handle = Object.create({
    __proto__: FileSystemFileHandle.prototype,
    getFile: async () => file,
    createWritable: async (/** @type {FileSystemCreateWritableOptions=} */ options) =>
      writableFile(options?.keepExistingData ? file : new Blob(), save),
    queryPermission: async () => 'granted',
    requestPermission: async () => 'granted',
    isSameEntry: async (/** @type {unknown} */ other) => other === handle,
  });
  return Object.defineProperties(handle, {
    kind: { value: 'file', enumerable: true },
    name: { value: name, enumerable: true },
  });
}

export function replaceSavePicker() {
  wrap(window, 'showSaveFilePicker', async (_original, _self, [options]) => {
    if (!navigator.userActivation.isActive)
      throw new DOMException('Must be handling a user gesture to show a file picker.', 'SecurityError');
    const [extension = ''] = Object.values(options?.types?.[0]?.accept ?? {}).flat();
    const name = `${options?.suggestedName || 'download'}`;
    return pickedFile(name.includes('.') ? name : name + extension);
  });
}
