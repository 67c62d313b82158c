// Prints what the script reads of HTML files: node tests/web/script/show.js FILE...

import { basename, dirname, resolve } from 'node:path';
import { openTab } from './browser.js';
import { readingsOf } from './readings.js';

for (const [folder, files] of Object.entries(process.argv.slice(2).reduce(byFolder, {}))) {
  const tab = await openTab({ folder });
  for (const file of files) {
    await tab.visit(file);
    console.log(`=== ${file}\n${await readingsOf(tab, true)}`);
  }
  await tab.close();
}

function byFolder(folders, file) {
  (folders[dirname(resolve(file))] ??= []).push(basename(file));
  return folders;
}
