// Seeded random pages for the properties: tables whose right columns are known, and lists of records with twin controls.

const WORDS = [
  'Ann',
  'Bob',
  'Zoë',
  'O’Brien',
  'Café – 1',
  'Lee',
  'Ann Lee',
  'A-1',
  'A-18',
  '12',
  '3.50',
  'a | b',
  'x > y',
  '東京',
];
const COMMANDS = ['Edit', 'Delete', 'Delete all', 'Résumé', '“Open”', ''];

export function seeded(seed) {
  const next = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  const below = count => Math.floor(next() * count);
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  next();
  return { below, times, chance: odds => next() < odds, pick: items => items[below(items.length)] };
}

/** Each cell says `rRcC`, for the row and the column in which it begins. */
export function randomTable({ below, chance, pick, times }) {
  const [width, height] = [2 + below(5), 1 + below(5)];
  const kind = pick(['native', 'split', 'numbered', 'placed']);
  const isNative = kind === 'native' || kind === 'split';
  const taken = new Set();
  const content = text =>
    pick([
      text,
      `<b>${text}</b>`,
      `<a href="#${text}">${text}</a>`,
      `<p>${text}</p><p>more</p>`,
      `<button>${text}</button>`,
    ]);
  const cell = (row, column) => {
    const text = `r${row}c${column}`;
    if (taken.has(text)) return '';
    if (!isNative) {
      const stated = kind === 'numbered' ? `aria-colindex=${column + 1}` : '';
      return chance(0.3) ? '' : `<div role=cell ${stated} style="grid-column: ${column + 1}">${content(text)}</div>`;
    }
    if (chance(0.15))
      return pick([
        '<td>',
        '<td aria-hidden=true>',
        '<td style="opacity: 0">gone',
        '<td style="visibility: hidden">gone',
      ]);
    const across = column + 1 < width && !taken.has(`r${row}c${column + 1}`) && width > 2 && chance(0.2) ? 2 : 1;
    const down = row + 1 < height && chance(0.2) ? 2 : 1;
    times(across * down, at => taken.add(`r${row + Math.floor(at / across)}c${column + (at % across)}`));
    const nested = across === 1 && kind === 'native' && chance(0.1) ? '<table><tr><td>in<td>side</table>' : '';
    return `<td colspan=${across} rowspan=${down}>${content(text)}${nested}`;
  };
  const rows = times(height, row => times(width, column => cell(row, column)).join(''));
  if (isNative) {
    const head = `<thead><tr>${times(width, column => `<th>h${column}`).join('')}</thead>`;
    return `<table>${head}${kind === 'split' ? '</table><table>' : ''}${rows.map(row => `<tr>${row}`).join('')}</table>`;
  }
  const head = times(width, column => `<div role=columnheader>h${column}</div>`).join('');
  return `<style>[role=row] { display: grid; grid-template-columns: repeat(${width}, 100px) }</style>
    <div role=table>${[head, ...rows].map(row => `<div role=row>${row}</div>`).join('')}</div>`;
}

export function randomRecords({ below, chance, pick, times }) {
  const control = () => {
    const name = pick(COMMANDS);
    return pick([
      `<button style="min-width: 20px; height: 20px">${name}</button>`,
      `<a href="${pick(['#', '#confirm', '/help', `/item/${below(3)}`])}" ${chance(0.3) ? 'onclick="void 0"' : ''}>${name || 'More'}</a>`,
      `<label><input type=checkbox> ${name}</label>`,
      `<input aria-label="${name}">`,
      `<span style="cursor: pointer">${name || 'More'}</span>`,
    ]);
  };
  const list = () => {
    const [open, close, item] = pick([
      ['<table>', '</table>', parts => `<tr><td>${parts.join('<td>')}`],
      ['<ul>', '</ul>', parts => `<li>${parts.join(' ')}</li>`],
      ['<div>', '</div>', parts => `<div class=card><div>${parts.join('</div><div>')}</div></div>`],
      ['<div>', '</div>', ([first, ...rest]) => `<article><h3>${first}</h3>${rest.join(' ')}</article>`],
      ['<div>', '</div>', parts => `<p>${parts.join(' ')}</p>`],
    ]);
    const controls = times(1 + below(2), control);
    const record = () => item([...times(below(3), () => pick(WORDS)), ...controls.filter(() => chance(0.9))]);
    return `${chance(0.6) ? `<h2>${pick(WORDS)}</h2>` : ''}${open}${times(1 + below(5), record).join('')}${close}`;
  };
  return times(1 + below(3), list).join('');
}
