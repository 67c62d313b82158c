// Installs an application's packages into a folder of its own.

import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from './processes.js';

/** @typedef {{ from: 'pypi' | 'npm' | 'conda-forge', pinned: string[] }} Packages */

/** @type {Record<Packages['from'], (folder: string, pinned: string[]) => Promise<unknown>>} */
const installers = {
  async pypi(folder, pinned) {
    await run('python3', ['-m', 'venv', folder]);
    await run('nice', [
      join(folder, 'bin/pip'),
      'install',
      '--quiet',
      '--no-compile',
      '--disable-pip-version-check',
      ...pinned,
    ]);
  },
  async npm(folder, pinned) {
    await mkdir(folder);
    await run('nice', [
      'npm',
      'install',
      '--prefix',
      folder,
      '--save-exact',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      ...pinned,
    ]);
  },
  'conda-forge': (folder, pinned) =>
    run('nice', [
      'micromamba',
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '--channel',
      'conda-forge',
      ...pinned,
    ]),
};

/**
 * @param {Packages} packages
 * @param {string} folder
 */
export async function install(packages, folder) {
  // The list, written after a finished install, tells whether that install is current.
  const stamp = join(folder, '.installed');
  const wanted = JSON.stringify(packages);
  if ((await readFile(stamp, 'utf8').catch(() => '')) === wanted) return;
  console.error(`installing ${packages.pinned.join(' ')}`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(join(folder, '..'), { recursive: true });
  await installers[packages.from](folder, packages.pinned);
  await writeFile(stamp, wanted);
}
