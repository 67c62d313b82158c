import fs from 'node:fs';
import path from 'node:path';

export const IS_ROOT = process.getuid?.() === 0;

/** Given to the floor and every peer, so that none pays for work that tabyard turns off. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--no-first-run',
  ...(IS_ROOT ? ['--no-sandbox'] : []),
];

export const VIEWPORT = { width: 1280, height: 720 };

export function findChromium() {
  const name = process.env.TABYARD_CHROMIUM ?? 'chromium-headless-shell';
  const folders = name.includes('/') ? ['.'] : (process.env.PATH ?? '').split(path.delimiter);
  const found = folders.map(folder => path.resolve(folder, name)).find(fs.existsSync);
  if (!found) throw new Error(`${name} not found: install it, or set TABYARD_CHROMIUM`);
  return found;
}

/**
 * Keeps the user's proxies and configuration away from a driver, and its files in `scratch`.
 * @param {string} scratch
 */
export function cleanEnvironment(scratch) {
  return { PATH: process.env.PATH ?? '', HOME: scratch, TMPDIR: scratch };
}
