// Installs an application's packages: Debian's on the machine, and all others into a folder of its own.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RUN_MS, run } from './processes.js';

/** @typedef {{ from: 'pypi' | 'npm' | 'conda-forge' | 'debian', pinned: string[] }} Packages */

/** @type {Record<Exclude<Packages['from'], 'debian'>, (folder: string, pinned: string[]) => Promise<unknown>>} */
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

/** @param {string[]} names */
async function installFromDebian(names) {
  // It gets the terminal, because sudo may ask for a password.
  const installer = spawn(new URL('install-debian', import.meta.url).pathname, names, {
    stdio: 'inherit',
    timeout: RUN_MS,
  });
  const [status] = await once(installer, 'exit');
  if (status !== 0) throw new Error(`could not install ${names.join(' ')}`);
}

/**
 * @param {Packages} packages
 * @param {string} folder
 */
export async function install(packages, folder) {
  if (packages.from === 'debian') return installFromDebian(packages.pinned);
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
