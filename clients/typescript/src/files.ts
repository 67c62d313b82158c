// Files to and from the service's store.

import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Uploaded } from './openapi.js';
import type { Transport } from './transport.js';
import type { Abortable } from './types.js';

/** A path on this machine, bytes, or a `Blob` or `File`. */
export type FileSource = string | Uint8Array | Blob;

export interface UploadOptions extends Abortable {
  /** What the page sees as the file's name. Bytes and a plain `Blob` need one. */
  name?: string;
}

const STORED = /^(\/v1\/(?:files|screenshots)\/)?[\w-]+$/;

export async function upload(transport: Transport, file: FileSource, options: UploadOptions): Promise<Uploaded> {
  const name = options.name ?? (typeof file === 'string' ? basename(file) : 'name' in file && String(file.name));
  if (!name) throw new TypeError('Give the file a `name`.');
  const form = new FormData();
  form.set('file', new Blob([typeof file === 'string' ? await readFile(file) : file]), name);
  return transport.json('POST', '/v1/files', form, { signal: options.signal });
}

export async function download(transport: Transport, pathOrId: string, signal?: AbortSignal): Promise<Uint8Array> {
  const path = pathOrId.startsWith(`${transport.url}/`) ? pathOrId.slice(transport.url.length) : pathOrId;
  const match = STORED.exec(path);
  if (!match) throw new TypeError('Give a file_path, a screenshot_path or a file_id of this service.');
  return (await transport.send('GET', match[1] ? path : `/v1/files/${path}`, undefined, { signal })).bytes;
}
