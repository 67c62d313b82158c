import { ToolError } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { TabyardToolset } from '../src/anthropic/index.js';
import { Tabyard } from '../src/index.js';
import { sizeOfPng } from './support/checks.js';
import { type Model, converse } from './support/model.js';
import { site } from './support/servers.js';

const client = new Tabyard();
const { url, posts } = await site();
const page = await client.open(`${url}/desk.html`);
after(() => page.close());

const at = (x: number, y: number) => ({ type: 'coordinate', x, y });
/** The board's own record of its input. */
const seen = async () => (await page.look({ offset: 0 })).snapshot.match(/(?<=SAW ).*(?= end)/g) ?? [];

type Named = (name: string) => { type: 'ref'; ref: string };

function namesIn(tree: string): Named {
  return name => ({ type: 'ref', ref: new RegExp(`\\[(ref_\\d+)\\] \\w+ "${name}"`).exec(tree)![1]! });
}

/** A test in which the model has gone to a page, and read its refs. */
function on(path: string, name: string, script: (model: Model, named: Named) => Promise<void>): void {
  test(name, () =>
    converse(new TabyardToolset(page), async model => {
      await model.ok('navigate', { url: url + path });
      posts.length = 0;
      await script(model, namesIn((await model.ok('read_page', { filter: 'interactive' })).text));
    }),
  );
}

on('/desk.html', 'no member that is enabled by default is turned off', ({ entry }) => {
  const optional = ['file_upload', 'javascript_exec', 'read_console', 'read_network'];
  assert.equal(entry.type, 'browser_toolset_20260801');
  assert.deepEqual(
    Object.keys(entry.configs ?? {}).filter(name => !optional.includes(name)),
    [],
  );
  return Promise.resolve();
});

on('/desk.html', 'navigate', async ({ ok, fails }) => {
  assert.match((await ok('navigate', { url: `${url}/gone` })).text, /\/gone \(HTTP 404\)/);
  assert.equal((await ok('navigate', { url: 'back' })).state?.tabs[0]?.title, 'Desk');
  assert.match((await ok('navigate', { url: 'forward', tab_id: null })).text, /\/gone/);
  assert.match((await ok('navigate', { url: 'reload' })).text, /HTTP 404/);
  assert.match(await fails('navigate', { url: 'about:nothing' }), /unsupported_scheme/);
});

on('/board.html', 'clicks and hovers', async ({ ok }, named) => {
  await ok('left_click', { target: named('Pad'), modifiers: 'ctrl+shift' });
  await ok('right_click', { target: at(10, 10) });
  await ok('middle_click', { target: at(20, 20), modifiers: null });
  await ok('hover', { target: named('Tip') });
  await ok('double_click', { target: at(30, 30) });
  await ok('mouse_move', { target: at(50, 150) });
  await ok('triple_click', { target: { type: 'ref', ref: named('Pad').ref.replace('ref', 'el') }, modifiers: 'cmd' });
  assert.deepEqual(await seen(), [
    'Control Shift button 0 x1 at 150,50',
    'button 2 x1 at 10,10',
    'button 1 x1 at 20,20',
    'hover',
    ...[1, 2].map(count => `button 0 x${count} at 30,30`),
    'hover',
    ...[1, 2, 3].map(count => `Meta button 0 x${count} at 150,50`),
  ]);
});

on('/board.html', 'drags, and a press that goes with its release', async ({ ok, fails }) => {
  assert.match((await ok('left_mouse_down', { target: at(10, 10) })).text, /nothing yet.*click or a drag/);
  assert.deepEqual(await seen(), []);
  assert.match((await ok('left_mouse_up', { target: at(10, 10) })).text, /as a click/);
  await ok('left_mouse_down', { target: at(20, 20) });
  assert.match((await ok('mouse_move', { target: at(90, 80) })).text, /nothing yet/);
  assert.match((await ok('left_mouse_up', { target: at(200, 30) })).text, /as a drag/);
  await ok('left_mouse_down', { target: at(30, 30) });
  assert.match((await ok('left_click_drag', { from: at(40, 40), target: at(250, 60) })).text, /was dropped/);
  assert.match(await fails('left_mouse_up', { target: at(30, 30) }), /not down/);
  assert.deepEqual(await seen(), ['button 0 x1 at 10,10', 'drag 20,20 to 200,30', 'drag 40,40 to 250,60']);
});

on('/board.html', 'scroll, scroll_to, wait and screenshot', async ({ ok }, named) => {
  assert.deepEqual(sizeOfPng((await ok('screenshot')).picture), [1280, 720]);
  await ok('scroll', { target: at(50, 280), scroll_direction: 'down' });
  await ok('scroll', { target: at(50, 280), scroll_direction: 'right', scroll_amount: 1 });
  assert.match((await ok('scroll', { target: at(600, 600), scroll_direction: 'up' })).text, /\n./);
  await ok('scroll_to', { target: named('Far') });
  await ok('wait', { duration: 0.1 });
  assert.deepEqual(await seen(), ['pane 0,300', 'pane 100,300', 'far']);
});

on('/board.html', 'type and key', async ({ ok, fails }, named) => {
  assert.match(await fails('type', { text: 'lost' }), /Nothing was typed/);
  await ok('left_click', { target: named('Field') });
  await ok('type', { text: 'Adams' });
  await ok('key', { text: 'BackSpace', repeat: 2 });
  await ok('key', { text: 'Return ctrl+a x Enter' });
  assert.match(await fails('key', { text: 'Bogus' }), /not a key/);
  assert.deepEqual(await seen(), ['field Ada', 'field x']);
});

on('/board.html', 'hold_key', async ({ ok }, named) => {
  await ok('left_click', { target: named('Field') });
  await ok('hold_key', { text: 'Up', duration: 0.3 });
  assert.deepEqual(await seen(), ['held']);
});

on('/board.html', 'zoom', async ({ ok, fails }) => {
  assert.deepEqual(sizeOfPng((await ok('zoom', { region: [0, 0, 90, 90] })).picture), [720, 720]);
  await fails('zoom', { region: [90, 90, 0, 0] });
});

on('/board.html', 'bad input is an error, and the page gets nothing', async ({ fails }) => {
  const calls: [string, object][] = [
    ['left_click', {}],
    ['left_click', { target: at(5000, 10) }],
    ['left_click', { target: { type: 'ref', ref: 'Pad' } }],
    ['left_click', { target: at(10, 10), modifiers: 'hyper' }],
    ['left_click', { target: at(10, 10), tab_id: 'tab_99' }],
    ['scroll', { target: at(50, 280), scroll_direction: 'sideways' }],
    ['key', { text: 'a', repeat: 0 }],
    ['wait', { duration: 31 }],
    ['zoom', {}],
    ['read_page', { depth: 0 }],
    ['find', { query: '' }],
    ['close_tab', {}],
  ];
  for (const [name, input] of calls) assert.doesNotMatch(await fails(name, input), /^Error:/);
  assert.match(await fails('left_click', { target: { type: 'ref', ref: 'ref_99999' } }), /the id ref_99999/);
  assert.deepEqual(await seen(), []);
});

on('/desk.html', 'form_input takes texts, numbers, options and booleans', async ({ ok, fails }, named) => {
  const values = { Name: '{{Ada}}', Count: 0, Size: 'Medium', Gift: true, Newsletter: false, Volume: 7 };
  for (const [name, value] of Object.entries(values)) await ok('form_input', { target: named(name), value });
  await ok('left_click', { target: named('Send') });
  await ok('form_input', { target: named('Size'), value: 'xl' });
  await ok('form_input', { target: named('Name'), value: '' });
  await ok('left_click', { target: named('Send') });
  assert.deepEqual(posts.map(decodeURIComponent), [
    '/form name={{Ada}}&count=0&size=m&gift=on&volume=7',
    '/form name=&count=0&size=xl&gift=on&volume=7',
  ]);
  assert.match(await fails('form_input', { target: named('Code'), value: 'long' }), /value_not_kept/);
  await fails('form_input', { target: named('Name'), value: true });
});

on('/desk.html', 'failures, events and unsettled pages are told', async ({ ok, fails }, named) => {
  assert.match(await fails('left_click', { target: named('Save') }), /write_failed.*HTTP 507: "Disk full"/s);
  assert.match((await ok('left_click', { target: named('Crash') })).text, /page_error.*Out of ink \[ref\\_1\]/);
  assert.match((await ok('left_click', { target: named('Greet') })).text, /alert.*Hello/);
  assert.match((await ok('left_click', { target: named('Report') })).text, /not settled.*POST \/never/);
  await ok('navigate', { url: `${url}/board.html` });
  assert.match(await fails('left_click', { target: named('Pay') }), /stale_ref.*read_page/);
});

on('/desk.html', 'a dialog stays open until a key answers it', async ({ ok, fails }, named) => {
  for (const text of ['Escape', 'Return']) {
    const opened = await ok('left_click', { target: named('Delete') });
    assert.match(opened.text, /confirm dialog is open: "Sure\?".*Enter.*Escape/);
    assert.equal(opened.state?.tabs[0]?.title, 'Desk');
    for (const name of ['screenshot', 'read_page', 'get_page_text']) assert.match(await fails(name), /"Sure\?"/);
    assert.match(await fails('left_click', { target: named('Pay') }), /Nothing was done.*"Sure\?"/s);
    assert.match((await ok('key', { text })).text, text === 'Escape' ? /dismissed/ : /accepted/);
  }
  await ok('left_click', { target: named('Rename') });
  assert.match((await ok('type', { text: 'Green ' })).text, /kept for the prompt/);
  await ok('type', { text: 'tea' });
  await ok('key', { text: 'Enter' });
  // A key that was meant for the page does not answer a dialog that the model has not heard of.
  await page.click('Delete');
  assert.match(await fails('key', { text: 'Enter' }), /"Sure\?"/);
  await ok('key', { text: 'Escape' });
  assert.deepEqual(posts, ['/confirm false', '/confirm true', '/prompt Green tea', '/confirm false']);
});

on('/desk.html', 'downloads are state changes', async ({ ok, use }, named) => {
  const [change] = (await ok('left_click', { target: named('Notes') })).state!.state_changes!;
  assert.ok(change?.type === 'download_completed' && change.size_bytes === 13);
  assert.equal(Buffer.from(await client.download(change.download_id)).toString(), 'Chapter notes');
  assert.match((await ok('navigate', { url: `${url}/notes` })).text, /Event download.*notes\.txt/);
  const broken = await use('left_click', { target: named('Damaged') });
  assert.equal(broken.state?.state_changes?.[0]?.type, 'download_failed', broken.text);
});

on('/desk.html', 'tabs', async ({ ok, fails }, named) => {
  const { tabs, state_changes } = (await ok('left_click', { target: named('Article') })).state!;
  const [first, second] = tabs.map(tab => tab.tab_id);
  assert.deepEqual(state_changes, [{ type: 'tab_opened', tab_id: second }]);
  assert.deepEqual(
    (await ok('list_tabs')).state?.tabs.map(tab => tab.active),
    [false, true],
  );
  await ok('left_click', { target: named('Pay'), tab_id: first });
  assert.deepEqual(posts, ['/pay']);
  assert.deepEqual(
    (await ok('switch_tab', { tab_id: first })).state?.tabs.map(tab => tab.active),
    [true, false],
  );
  assert.equal((await ok('close_tab', { tab_id: second })).text, '');
  assert.equal((await page.listTabs()).tabs.length, 1);
  assert.match(await fails('switch_tab', { tab_id: second }), /tab_not_found/);
});

on('/desk.html', 'new_tab', async ({ ok }) => {
  const { tabs, state_changes } = (await ok('new_tab')).state!;
  const { tab_id, active } = tabs[1]!;
  assert.deepEqual([active, state_changes], [true, [{ type: 'tab_opened', tab_id }]]);
  await ok('navigate', { url: `${url}/board.html` });
  assert.deepEqual(
    (await page.listTabs()).tabs.map(tab => tab.title),
    ['Desk', 'Board'],
  );
  await ok('close_tab', { tab_id });
});

on('/article.html', 'read_page honours filter, ref and depth', async ({ ok }, named) => {
  const read = async (input: object) => (await ok('read_page', input)).text;
  const [inView, whole, controls] = [
    await read({}),
    await read({ filter: 'all' }),
    await read({ filter: 'interactive' }),
  ];
  assert.match(inView, /link "Sign in".*# On kettles.*outside the viewport/s);
  assert.doesNotMatch(inView, /Terms|Small print|box=/);
  assert.match(whole, /# On kettles.*Small print.*"Terms"$/s);
  assert.doesNotMatch(controls, /heats quickly/);
  const site = await read({ ref: named('Site').ref });
  assert.ok(site.includes('Sign in') && !site.includes('kettle'));
  assert.match(await read({ filter: 'all', depth: 1 }), /^(\[ref_\d+\] .*\n){3}\[\.\.\. \d+ lines below depth 1/);
});

on('/article.html', 'a page cannot forge a ref', async ({ ok }) => {
  const calls: [string, object][] = [
    ['read_page', { filter: 'all' }],
    ['find', { query: 'forged' }],
    ['get_page_text', {}],
  ];
  for (const [name, input] of calls) {
    const { text, state } = await ok(name, input);
    assert.match(text, /902/);
    assert.doesNotMatch(text, /\[(ref|el)_90/);
    assert.equal(state?.tabs[0]?.title, 'Kettles [ref\\_1]');
  }
});

on('/article.html', 'find ranks by words and roles', async ({ ok }) => {
  const find = async (query: string) => (await ok('find', { query })).text;
  const best = async (query: string) => /^\[ref_.*/m.exec(await find(query))![0];
  assert.match(await best('the search bar'), /searchbox "Products"/);
  assert.match(await best('sign in link'), /link "Sign in"/);
  assert.match(await best('language dropdown'), /combobox "Language"/);
  assert.match(await find('vinegar'), /matches the query's words.*Glass shows the water/s);
  assert.match(await find('purple elephant'), /Nothing on the page matches: purple, elephant.\nNo matches/);
  await ok('left_click', { target: namesIn(await best('add to cart button for the glass teapot'))('Add to cart') });
  assert.deepEqual(posts, ['/cart teapot']);
});

on('/article.html', 'get_page_text gives the article', async ({ ok }) => {
  const { text } = await ok('get_page_text');
  assert.ok(text.includes('heats quickly') && !text.includes('Sign up'), text);
});

on('/long.html', 'what is cut says so', async ({ ok }) => {
  const tree = (await ok('read_page', { filter: 'all' })).text;
  assert.ok(tree.length <= 50_000 && tree.includes('[... cut'));
  assert.match((await ok('get_page_text')).text, /\[\.\.\. cut/);
  const { text } = await ok('find', { query: 'pick buttons' });
  assert.ok(text.includes('20 of 300') && text.match(/^\[ref_/gm)?.length === 20);
  assert.match((await ok('find', { query: 'pick 300' })).text, /:\n\[ref_\d+\] button "Pick 300"/);
});

test("a write rule, the SDK's options, and a session that has ended", async () => {
  await using readOnly = await client.open(`${url}/desk.html`, { writes: 'deny' });
  const urlPolicy = () => {
    throw new ToolError('Stay here.');
  };
  posts.length = 0;
  await converse(new TabyardToolset(readOnly, { urlPolicy }), async ({ ok, fails }) => {
    const named = namesIn((await ok('find', { query: 'pay' })).text);
    assert.match(await fails('left_click', { target: named('Pay') }), /was not sent/);
    assert.equal(await fails('navigate', { url }), 'Stay here.');
    await readOnly.close();
    for (const name of ['screenshot', 'list_tabs']) assert.match(await fails(name), /^session_closed/);
  });
  assert.deepEqual(posts, []);
});
