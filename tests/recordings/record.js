// Records the scenes that are named, or all of them: node tests/recordings/record.js [SCENE...]

import { writeFileSync } from 'node:fs';

import { Browser } from './browser.js';
import { scenes } from './scenes.js';
import { STABLE_PORT, startSite } from './site.js';

const RANDOM_ID = /\b[0-9A-F]{32}\b|-?\d{12,}\.-?\d{12,}|(?<="requestId":")\d+\.\d+/g;

async function record(steps) {
  const browser = new Browser(process.env.TABYARD_CHROMIUM ?? 'chromium-headless-shell');
  try {
    await browser.openTab();
    for (const [step, take] of Object.entries(steps)) {
      browser.lines.push({ step });
      await take((method, params, tab = 0) => browser.call(method, params, browser.tabs[tab]));
      await browser.settle();
      if (browser.lines.at(-1).step) throw new Error(`the step "${step}" caused no event`);
    }
    return browser.lines.map(line => `${JSON.stringify(line)}\n`).join('');
  } finally {
    await browser.close();
  }
}

/** Numbers the ids and fixes the port, so that a new recording differs little from the last. */
function stabilize(text, port) {
  const ids = [...new Set(text.match(RANDOM_ID))];
  return text.replace(RANDOM_ID, id => `#${ids.indexOf(id) + 1}`).replaceAll(`:${port}`, `:${STABLE_PORT}`);
}

const wanted = process.argv.slice(2);
const site = await startSite();
for (const [name, steps] of Object.entries(scenes(site))) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  writeFileSync(new URL(`${name}.jsonl`, import.meta.url), stabilize(await record(steps), site.port));
}
site.close();
