// HTML in, text out: each kind of content, in more forms than the case pages have.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openTab } from './browser.js';
import { markdownOf, snapshotOf } from './readings.js';

const tab = await openTab();
after(() => tab.close());

const math = inner =>
  `<math>${inner
    .replace(/\{(\d+)\}/g, '<mn>$1</mn>')
    .replace(/\{(\w+)\}/g, '<mi>$1</mi>')
    .replace(/\{(.)\}/g, '<mo>$1</mo>')}</math>`;
const CLIPPED = 'position: absolute; clip: rect(1px, 1px, 1px, 1px); width: 1px; height: 1px; overflow: hidden';
const ICONS = '<style>i { display: inline-block; width: 16px; height: 16px } i::before { content: "\\e001" }</style>';
const PICTURE = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='16' height='16'/%3E`;
const MANY = `<div id=list>${'<p class=price>1 EUR</p>'.repeat(400)}</div>`;

/** Each has a page, and its snapshot without the ids or a pattern for it. A third part is its Markdown. */
const EXAMPLES = {
  formulas: [
    [math('<msqrt>{50}</msqrt>'), '√50'],
    [math('<msqrt>{x}{+}{1}</msqrt>{=}<mroot>{8}{3}</mroot>'), '√(x+1)=8^(1/3)'],
    [math('<mfrac><mrow>{a}{+}{b}</mrow><mrow>{2}{c}</mrow></mfrac>'), '(a+b)/(2c)'],
    [math('{2}<mfrac>{1}{2}</mfrac>'), '2 1/2'],
    [`2${math('<mfrac>{1}{2}</mfrac>')} cups`, '2 1/2 cups'],
    [math('<mfrac>{1}{2}</mfrac>{x}'), '(1/2)x'],
    [math('<msup>{x}{2}</msup>{3}'), 'x^2 3'],
    [math('<msup><mfrac>{1}{2}</mfrac>{n}</msup>'), '(1/2)^n'],
    [math('<msubsup>{x}{i}{2}</msubsup>{+}{sin}{y}'), 'x_i^2+sin y'],
    [math('<munderover>{∑}<mrow>{i}{=}{1}</mrow>{n}</munderover>{i}'), '∑_(i=1)^n i'],
    [
      math('{(}<mtable><mtr><mtd>{1}</mtd><mtd>{2}</mtd></mtr><mtr><mtd>{3}</mtd><mtd>{4}</mtd></mtr></mtable>{)}'),
      '(1, 2; 3, 4)',
    ],
    [math('{1}<mphantom>{0}</mphantom>'), '1'],
    [
      `Is <span><span aria-hidden=true><span>50</span></span><span style="${CLIPPED}">${math('<msqrt>{50}</msqrt>')}</span></span> 7?`,
      'Is √50 7?',
    ],
    [
      `So <span><span hidden>${math('<msup>{x}{2}</msup>')}</span><img aria-hidden=true src="${PICTURE}" alt=x2></span>.`,
      'So x^2.',
    ],
    [
      'x<sup>n</sup> and 2<sup>k+1</sup>, the 1<sup>st</sup> Brand<sup>TM</sup> note<sup>b</sup>',
      'x^n and 2^(k+1), the 1st BrandTM noteb',
    ],
    ['Add <sup>3</sup>⁄<sub>4</sub> cup', 'Add 3⁄4 cup', 'Add 3⁄4 cup'],
    [
      'Add <span style="display: inline-block"><div style="border-bottom: 1px solid">3</div><div>4</div></span> cup',
      'Add 3/4 cup',
    ],
  ],
  lists: [
    ['<ol type=I start=8><li>x<li>y</ol>', 'VIII. x\nIX. y', '- VIII. x\n- IX. y'],
    ['<ul style="list-style: upper-alpha"><li>x<li hidden>y<li value=27>z</ul>', 'A. x\nAA. z'],
    ['<ol reversed type=i><li>x<li>y</ol>', 'ii. x\ni. y'],
    ['<ol type=a><li><a href=/x>x</a><li>y</ol>', 'a. link "x"\nb. y'],
    ['<ol><li><a href=/x>x</a><li>y</ol>', 'link "x"\n2. y'],
    [
      '<style>ol { list-style: none; counter-reset: n } li::before { counter-increment: n; content: "(" counters(n, ".", lower-alpha) ") " }</style><ol><li>x<li>y<ol><li>z</ol></ol>',
      '- (a) x\n- (b) y\n - (b.a) z',
    ],
    [
      '<style>body { counter-reset: part } h2 { counter-increment: part } h2::before { content: counter(part, upper-roman) ". " }</style><h2>x</h2><div><h2>y</h2></div>',
      '## I. x\n## II. y',
    ],
  ],
  ruby: [
    ['<p><ruby>図<rp>(</rp><rt>と</rt><rp>)</rp></ruby><ruby>書<rt>しょ</rt></ruby>です', '図書です reading "と しょ"'],
    ['<a href=/><ruby>本<rt>ほん</rt></ruby></a>', 'link "本" reading="ほん"'],
  ],
  code: [
    [
      '<div style="white-space: pre; font-family: monospace">all:\n\tcc  x</div>',
      'all:\n\tcc  x',
      '```\nall:\n\tcc  x\n```',
    ],
    ['<textarea aria-label=Make>a:\n\tb</textarea>', 'textbox "Make" value="a:\\n\\tb" multiline'],
  ],
  tables: [
    [
      '<table><tr><th>A<th>B<tr><td>x<td><table><tr><th>W<th>H<tr><td>1<td>2</table></table>',
      '| A | B |\n| x | W · H ; 1 · 2 |',
    ],
    ['<table><tr><th>A<th>B<tr><td><td><table><tr><td>1<td>2</table></table>', '| A | B |\n| 1 | 2 |'],
    [
      '<table><tr><th>A<th>B<tr><td colspan=2>Part<tr><td>1<td>2</table>',
      '| A | B |\nPart\n| 1 | 2 |',
      '| A | B |\n| --- | --- |\n| Part |\n| 1 | 2 |',
    ],
    [
      '<table role=treegrid><tr aria-level=1 aria-expanded=true><td>a<td>1<tr aria-level=2><td>b<td>2</table>',
      '| a | 1 | expanded\n| b | 2 | level=2',
    ],
  ],
  'the top layer': [
    ...[
      'opacity: 0; pointer-events: none',
      'height: 0; overflow: hidden',
      'position: absolute; left: -9999px',
      'transform: scale(0)',
      'clip-path: inset(50%)',
    ].map(style => [
      `<div style="${style}"><div popover id=p>Pick <button>One</button></div></div><script>p.showPopover()</script>`,
      'Pick button "One"',
    ]),
    [
      '<div aria-hidden=true style="opacity: 0"><div popover id=p>Pick</div></div><script>p.showPopover()</script>',
      'Pick',
    ],
    ['Page<div hidden><div popover id=p>Pick</div></div><script>p.showPopover()</script>', 'Page'],
    [
      'Page<div style="opacity: 0; height: 0; overflow: hidden"><dialog id=d>Sure?</dialog></div><script>d.showModal()</script>',
      /^dialog.*\n Sure\?$/,
    ],
  ],
  icons: [
    [
      `${ICONS}<table><tr><td>x<td><i class="fa-solid fa-check" aria-hidden=true></i><td><i class="bi bi-x-lg"></i></table>`,
      '| x | icon "check" | icon "x-lg" |',
    ],
    [
      `<table><tr><td>x<td><svg width=16 height=16 aria-hidden=true><use href="#icon-lock"/></svg><td><svg class="h-5 w-5" width=16 height=16 fill=green><path d="M0 0h9v9z"/></svg></table>`,
      '| x | icon "lock" | icon "green" |',
    ],
    [
      `<table><tr><td>x<td class=yes style="background: url(&quot;${PICTURE}&quot;); width: 20px"><td class=none></table>`,
      '| x | icon "yes" | |',
    ],
    [
      `${ICONS}<ul><li><i class="fa fa-times" aria-hidden=true></i> Backups<li><i class="fa fa-rocket"></i> Speed</ul>`,
      '- icon "times" Backups\n- Speed',
    ],
    [`${ICONS}<a href=/><i title=Unread></i> Lunch</a>`, 'link "Lunch" icon="Unread"'],
    [`${ICONS}<p>Ann <i aria-label=Online></i> <span title=Nothing></span>`, 'Ann icon "Online"'],
    [
      `${ICONS}<button class="icon-checked">Apply</button><p><button><i class="icon-checked"></i> Save</button>`,
      'button "Apply"\nbutton "Save"',
    ],
    [`${ICONS}<button><i class="fa fa-check-square"></i> Notify</button>`, 'button "Notify" checked'],
    ['<button style="background: blue">Save</button> <button>Cancel</button>', 'button "Save" button "Cancel"'],
    [
      '<span role=group><button>List</button> <button style="background: blue">Grid</button></span>',
      'button "List" button "Grid" highlighted',
    ],
  ],
  trees: [
    [
      '<div role=tree><div role=treeitem aria-level=1 aria-expanded=true>a</div><div role=treeitem aria-level=2>b</div></div>',
      'tree\n treeitem "a" expanded\n treeitem "b" level=2',
    ],
    [
      `<div>${[0, 1, 2, 0].map(depth => `<div style="cursor: pointer; margin-left: ${depth * 20}px">n${depth}</div>`).join('')}</div>`,
      'clickable "n0" expanded\nclickable "n1" expanded level=2\nclickable "n2" level=3\nclickable "n0"',
    ],
    [
      `<div style="text-align: center">${['Cut', 'Paste it all', 'Copy'].map(name => `<div style="cursor: pointer">${name}</div>`).join('')}</div>`,
      'clickable "Cut"\nclickable "Paste it all"\nclickable "Copy"',
    ],
  ],
  'styles late in a long list': [
    [`<style>p:last-child { opacity: 0 }</style>${MANY}`, /1 EUR\nunseen "1 EUR"$/],
    [`<style>p:last-child { color: white }</style>${MANY}`, /1 EUR\nunseen "1 EUR"$/],
    [`<style>p:nth-child(399) + p { text-decoration: line-through }</style>${MANY}`, /EUR\n~~1 EUR~~$/],
    [`<style>p:last-child::after { content: " sold out" }</style>${MANY}`, /EUR\n1 EUR sold out$/],
    [
      `<style>#list { @media screen { & > :last-child::before { content: "Was " } } }</style>${MANY}`,
      /EUR\nWas 1 EUR$/,
    ],
    [
      `<style></style>${MANY}<script>document.styleSheets[0].insertRule('p:last-child::after { content: attr(class) }')</script>`,
      /EUR\n1 EURprice$/,
    ],
    [
      `<script>document.write('<link rel=stylesheet href="//localhost:' + location.port + '/other.css">')</script>${MANY}`,
      /EUR\n1 EUR elsewhere$/,
    ],
  ],
};

for (const [kind, examples] of Object.entries(EXAMPLES)) {
  for (const [html, snapshot, markdown] of examples) {
    test(`${kind}: ${snapshot}`, async () => {
      await tab.show(html, { '/other.css': 'p:last-child::after { content: " elsewhere" }' });
      const text = (await snapshotOf(tab)).replace(/\[el_\d+!?\] /g, '');
      (typeof snapshot === 'string' ? assert.equal : assert.match)(text, snapshot);
      if (markdown) assert.equal(await markdownOf(tab), markdown);
    });
  }
}

test('a slow machine reads a small page whole', async () => {
  await tab.show(`<table>${`<tr>${'<td><b>a</b> <i>b</i>'.repeat(30)}`.repeat(20)}</table>`);
  const { incomplete } = await tab.run(call => {
    let now = 0;
    performance.now = () => (now += 60_000);
    return call('snapshot', { interactiveOnly: false, maxChars: 1e9 });
  });
  assert.equal(incomplete, false);
});
