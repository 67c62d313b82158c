// Joins the page script's modules. Run it to write the bundles, which are committed so that a build needs no Node.

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const SCRIPT_FOLDER = fileURLToPath(new URL('../../../src/page/script/', import.meta.url));

const OPTIONS = { absWorkingDir: SCRIPT_FOLDER, bundle: true, format: 'iife', target: 'chrome137', write: false };

const READABILITY = "tabyard.Readability = require('@mozilla/readability/Readability.js');";
const READABILITY_NOTICE = "/* Mozilla's Readability. Copyright (c) 2010 Arc90 Inc. Apache License 2.0. */";

async function join(options) {
  const { outputFiles } = await build({ ...OPTIONS, minify: !process.env.READABLE, ...options });
  // One character beyond ASCII would double the script's size in each page's process, and esbuild leaves those in
  // regular expressions as they are.
  return outputFiles[0].text.replace(/[^\0-~]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The modules that each module of an entry imports, by their paths from the script's folder. */
export async function importsUnder(entry) {
  const { metafile } = await build({ ...OPTIONS, entryPoints: [entry], metafile: true });
  return new Map(Object.entries(metafile.inputs).map(([path, { imports }]) => [path, imports.map(it => it.path)]));
}

/**
 * The modules that the boot bundle starts keep state, so the main bundle uses them there and has no copy of its own.
 * This gives the names that each exports, of those modules that the main bundle needs.
 */
async function sharedNames() {
  const [boot, main] = [await importsUnder('boot/main.js'), await importsUnder('main.js')];
  const isStarted = path =>
    path.startsWith('boot/') || (boot.get('boot/main.js').includes(path) && !path.startsWith('dom/'));
  const needed = new Set([...main].flatMap(([path, imports]) => (isStarted(path) ? [] : imports.filter(isStarted))));
  const options = {
    ...OPTIONS,
    entryPoints: [...needed],
    bundle: false,
    format: 'esm',
    outdir: '.out',
    metafile: true,
  };
  return new Map(Object.values((await build(options)).metafile.outputs).map(it => [it.entryPoint, it.exports]));
}

/** Each bundle's text, by the name of its file. */
export async function bundles() {
  const shared = await sharedNames();
  const offer = [
    ...Array.from(shared, ([path, names]) => `import { ${names} } from './${path}';`),
    `import './boot/main.js'; tabyard.shared = { ${[...shared.values()].flat()} };`,
  ];
  const takeShared = ({ path }) => {
    const names = shared.get(path.slice(SCRIPT_FOLDER.length));
    return names && { contents: `export const { ${names} } = tabyard.shared;` };
  };
  const [boot, main, hook, databases, readability] = await Promise.all([
    join({ stdin: { contents: offer.join('\n'), resolveDir: SCRIPT_FOLDER } }),
    join({
      entryPoints: ['main.js'],
      plugins: [{ name: 'shared', setup: it => it.onLoad({ filter: /./ }, takeShared) }],
    }),
    join({ entryPoints: ['boot/hook/main.js'] }),
    join({ entryPoints: ['databases/main.js'], globalName: 'databases' }),
    join({ stdin: { contents: READABILITY, resolveDir: fileURLToPath(new URL('..', import.meta.url)) } }),
  ]);
  // A window that gets a second document keeps its world, and the script in it.
  return {
    'boot.js': `'use strict';if(!globalThis.tabyard?.call)${boot}`,
    'main.js': `'use strict';if(tabyard.shared){${main}delete tabyard.shared}\n`,
    'hook.js': `'use strict';${hook}`,
    'databases.js': `request=>{${databases}return databases.runDatabaseCall(request)}\n`,
    'readability.js': `${READABILITY_NOTICE}\nif(!tabyard.Readability)${readability}`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(await bundles())) writeFileSync(`${SCRIPT_FOLDER}bundles/${name}`, text);
}
