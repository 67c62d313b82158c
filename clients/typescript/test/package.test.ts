// The packed package, installed outside the checkout with no network.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { site } from './support/servers.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const examples = new URL('../../../examples/', import.meta.url);

const USES_TOOLSET = `
import { Tabyard, type ErrorCode } from 'tabyard';
import { TabyardToolset } from 'tabyard/anthropic';

// @ts-expect-error The codes are the document's.
export const code: ErrorCode = 'no_such_code';
await using page = new Tabyard().page(crypto.randomUUID());
console.log(new TabyardToolset(page).toJSON().type);
`;

test('it installs, type-checks and runs the example', async t => {
  const folder = await mkdtemp(join(tmpdir(), 'tabyard-'));
  t.after(() => rm(folder, { recursive: true }));
  const run = async (program: string, ...args: string[]) => {
    const failed = (error: Error & { stdout: string }) => assert.fail(error.message + error.stdout);
    return (await promisify(execFile)(program, args, { cwd: folder }).catch(failed)).stdout;
  };
  const npm = (...args: string[]) => run('npm', ...args, '--offline', '--cache', join(folder, 'cache'), '--no-audit');
  const compile = (...args: string[]) => {
    const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types'), '--lib', 'es2022'];
    return run(
      join(root, 'node_modules/.bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      ...types,
      ...args,
    );
  };

  await writeFile(join(folder, 'package.json'), '{}');
  await npm('pack', root);
  await npm('install', './tabyard-0.2.0.tgz');
  const installed = await readdir(join(folder, 'node_modules'));
  assert.deepEqual(
    installed.filter(name => !name.startsWith('.')),
    ['tabyard'],
  );
  assert.deepEqual(await readdir(join(folder, 'node_modules/tabyard')), [
    'LICENSE',
    'README.md',
    'dist',
    'package.json',
  ]);

  await copyFile(new URL('typescript/refund.mts', examples), join(folder, 'refund.mts'));
  await compile('refund.mts');
  const shop = await site(new URL('shop/', examples));
  const printed = await run(process.execPath, 'refund.mjs', `${shop.url}/index.html`);
  assert.ok(printed.includes('| Copper kettle | 42.00 | Refunded |'), printed);
  assert.ok(printed.endsWith('open type type click click close\n'), printed);

  await mkdir(join(folder, 'node_modules/@anthropic-ai'));
  await symlink(join(root, 'node_modules/@anthropic-ai/sdk'), join(folder, 'node_modules/@anthropic-ai/sdk'));
  await writeFile(join(folder, 'toolset.mts'), USES_TOOLSET);
  await compile('toolset.mts', '--skipLibCheck');
  assert.equal(await run(process.execPath, 'toolset.mjs'), 'browser_toolset_20260801\n');
});
