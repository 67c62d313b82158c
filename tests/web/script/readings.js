// A page as each of the script's readers gives it, in text.

const MAX_LINES = 60;
const MAX_LINE_CHARS = 400;
/** Describing a target reads the page, so a long page is sampled. */
const MAX_TARGETS = 30;

export const snapshotOf = async (tab, options) =>
  (await tab.call('snapshot', { interactiveOnly: false, maxChars: 1e9, placement: null, ...options })).text;

export const markdownOf = async tab => (await tab.call('readPage', { includeContent: true })).content;

export const tablesOf = async tab =>
  (await tab.call('readTables', { range: { offset: 0, limit: null, maxChars: 1e7 } })).tables;

/** The ids of a snapshot's controls, evenly spread if it has many. */
export function controlsIn(snapshot) {
  const ids = Array.from(snapshot.matchAll(/\[el_(\d+)\]/g), ([, id]) => Number(id));
  return ids.filter((_, index) => index % Math.ceil(ids.length / MAX_TARGETS) === 0);
}

/** For each id, the target that a recorded script would give for it. */
export const targetsOf = (tab, ids) =>
  tab.run(async (call, ids) => {
    const targets = [];
    for (const id of ids) targets.push((await call('describeTarget', { id }))?.lasting ?? null);
    return targets;
  }, ids);

function shortened(text) {
  const lines = text
    .split('\n')
    .map(line => (line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}…` : line));
  if (lines.length > MAX_LINES)
    lines.splice(MAX_LINES / 2, lines.length - MAX_LINES, `(${lines.length - MAX_LINES} more lines)`);
  return lines.join('\n').toWellFormed();
}

/** Everything that is read of the page. With `isWhole`, long readings keep their middle. */
export async function readingsOf(tab, isWhole = false) {
  const snapshot = await snapshotOf(tab);
  const ids = controlsIn(snapshot);
  const { regions } = await tab.call('readRegions', { maxChars: 200 });
  const readings = {
    snapshot,
    markdown: await markdownOf(tab),
    tables: (await tablesOf(tab))
      .flatMap(({ name, columns, rows }) => [`"${name}"`, ...[columns, ...rows].map(row => JSON.stringify(row))])
      .join('\n'),
    regions: regions.map(({ role, name, text }) => `${role} "${name}" ${JSON.stringify(text)}`).join('\n'),
    targets: (await targetsOf(tab, ids)).map((target, at) => `el_${ids[at]} ${JSON.stringify(target)}`).join('\n'),
  };
  const sections = Object.entries(readings).filter(([, text]) => text !== '');
  const port = new URL(tab.site).port;
  return sections
    .map(([name, text]) => `--- ${name}\n${(isWhole ? String : shortened)(text.replaceAll(`:${port}`, ':PORT'))}\n`)
    .join('');
}
