// For servers that refuse to run as root.

import { chown, mkdir } from 'node:fs/promises';
import { userInfo } from 'node:os';

const NOBODY = { uid: 65534, gid: 65534 };
const isRoot = userInfo().uid === 0;

/** Options for `run` and `serve`. */
export const unprivileged = { user: isRoot ? NOBODY : undefined };

/**
 * Makes a folder that such a server can write to.
 * @param {string} folder
 */
export async function unprivilegedFolder(folder) {
  await mkdir(folder);
  if (isRoot) await chown(folder, NOBODY.uid, NOBODY.gid);
  return folder;
}
