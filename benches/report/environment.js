import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';

/** @param {string} chromium */
export function describeEnvironment(chromium) {
  const manifest = fs.readFileSync(new URL('../package.json', import.meta.url), 'utf8');
  const browser = execFileSync(chromium, ['--version'], { stdio: 'pipe', timeout: 30_000 });
  return {
    date: new Date().toISOString(),
    cpu: os.cpus()[0]?.model ?? os.arch(),
    cores: os.availableParallelism(),
    memoryGb: Math.round(os.totalmem() / 2 ** 30),
    loadAtStart: os.loadavg()[0],
    browser: String(browser).trim(),
    node: process.version,
    /** @type {Record<string, string>} */
    peers: JSON.parse(manifest).dependencies,
  };
}
