// Joins the page script's modules. Run it to write the bundles, which are committed so that a build needs no Node.

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const SCRIPT_FOLDER = fileURLToPath(new URL('../../../src/page/script/', import.meta.url));

async function join(entry, options) {
  const { outputFiles } = await build({
    absWorkingDir: SCRIPT_FOLDER,
    entryPoints: [entry],
    bundle: true,
    format: 'iife',
    minify: !process.env.READABLE,
    target: 'chrome137',
    write: false,
    ...options,
  });
  // One character beyond ASCII would double the script's size in each page's process, and esbuild leaves those in
  // regular expressions as they are.
  return outputFiles[0].text.replace(/[^\0-~]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Each bundle's text, by the name of its file. */
export async function bundles() {
  const databases = await join('databases/main.js', { globalName: 'databases' });
  return {
    'boot.js': `'use strict';if(!globalThis.tabyard?.call)${await join('main.js')}`,
    'hook.js': `'use strict';${await join('hook/main.js')}`,
    'databases.js': `request=>{${databases}return databases.runDatabaseCall(request)}\n`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await bundles())) writeFileSync(`${SCRIPT_FOLDER}bundles/${name}`, text);
}
