// An oracle that does not read the DOM: what tesseract reads in a screenshot, against the snapshot.

import { rm, writeFile } from 'node:fs/promises';
import { run } from './processes.js';
import { missingFrom, textOf, wordsOf } from './words.js';

/** @typedef {import('./agent.js').Agent} Agent */

const SURE_PERCENT = 80;

/**
 * @param {Agent} agent
 * @param {string} tool
 * @param {object} input
 */
async function uncounted(agent, tool, input) {
  const response = await agent.request(`/v1/tools/browser_${tool}`, { session_id: agent.sessionId, ...input });
  if (!response.ok) throw new Error(`${tool} for OCR: ${await response.text()}`);
  return response.json();
}

/** @param {Agent} agent */
async function wholeSnapshot(agent) {
  let text = '';
  for (let offset = 0; typeof offset === 'number';) {
    const page = await uncounted(agent, 'snapshot', { offset, max_chars: 100_000 });
    text += page.snapshot;
    offset = page.next_offset;
  }
  return text;
}

/**
 * @param {Agent} agent
 * @param {boolean} fullPage
 */
async function picture(agent, fullPage) {
  const { screenshot_path: path } = await uncounted(agent, 'screenshot', { format: 'png', full_page: fullPage });
  return Buffer.from(await (await agent.request(path)).arrayBuffer());
}

/**
 * @param {string} file
 * @param {Buffer} png
 */
async function read(file, png) {
  await writeFile(file, png);
  // Tesseract is made for print, and misreads letters of a screen's size.
  const enlarged = `${file}.pgm`;
  await run('gm', ['convert', file, '-colorspace', 'Gray', '-resize', '250%', enlarged]);
  const table = await run('tesseract', [enlarged, '-', '--psm', '11', '--dpi', '240', 'tsv'], {
    env: { OMP_THREAD_LIMIT: '1' },
  });
  await rm(enlarged);
  const rows = table
    .split('\n')
    .slice(1)
    .map(row => row.split('\t'));
  return rows.filter(row => row[11]).map(row => ({ confidence: Number(row[10]), text: row[11] }));
}

/**
 * Writes the pictures, the snapshot and their differences to files whose names start with `stem`.
 * @param {Agent} agent
 * @param {string} stem
 */
export async function compareWithPicture(agent, stem) {
  const snapshot = await wholeSnapshot(agent);
  const viewport = await picture(agent, false);
  const fullPage = await picture(agent, true);
  const onScreen = await read(`${stem}.png`, viewport);
  const belowToo = fullPage.equals(viewport) ? [] : await read(`${stem}.full.png`, fullPage);

  // Only a sure reading counts against the snapshot, and any reading counts for it.
  const sure = wordsOf(
    onScreen
      .filter(word => word.confidence >= SURE_PERCENT)
      .map(word => word.text)
      .join(' '),
  );
  const pictured = [...onScreen, ...belowToo].map(word => word.text).join(' ');
  const { all, prose } = textOf(snapshot);
  const unlisted = missingFrom(sure, all);
  const unseen = missingFrom(wordsOf(all), pictured);
  const proseWords = new Set(wordsOf(prose));
  const sections = {
    'On screen, not in the snapshot': unlisted,
    "In the snapshot's text, not in the pictures": unseen.filter(word => proseWords.has(word)),
    "In controls' names and values, not in the pictures": unseen.filter(word => !proseWords.has(word)),
  };
  await writeFile(`${stem}.snapshot.txt`, snapshot);
  await writeFile(
    `${stem}.differences.txt`,
    Object.entries(sections)
      .map(([title, words]) => `${title}:\n${words.join(' ')}\n`)
      .join('\n'),
  );
  return { read: sure.length, unlisted, unseen };
}
