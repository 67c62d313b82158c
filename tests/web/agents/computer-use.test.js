// The adapter in examples/computer-use, with scripted actions in place of a model.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Computer, NAVIGATION_PROMPT } from '../../../examples/computer-use/computer.mjs';
import { base, openSession, site, token } from './support.js';

async function computerOn(t, page, options) {
  const { id, call } = await openSession(t, page, options);
  const results = async () =>
    [...(await call('snapshot')).snapshot.matchAll(/RESULT (.*) end/g)].map(([, text]) => text);
  return { computer: new Computer({ url: base, token, sessionId: id }), call, results };
}

const isPng = base64 => atob(base64).slice(1, 4) === 'PNG';

test("Anthropic's actions", async t => {
  const { computer, call, results } = await computerOn(t, '/points-board.html');
  const use = (name, input = {}) =>
    computer.anthropic({ type: 'tool_use', id: 'toolu_1', toolset_name: 'computer', name, input });
  const run = async (...script) => {
    for (const [name, input] of script) {
      const { is_error, content } = await use(name, input);
      assert.ok(!is_error, `${name}: ${content[0].text}`);
    }
  };
  const { tool_use_id, content } = await use('screenshot');
  assert.ok(tool_use_id === 'toolu_1' && isPng(content.at(-1).source.data));
  await run(
    ['double_click', { coordinate: [50, 70] }],
    ['right_click'],
    ['left_click_drag', { start_coordinate: [30, 30], coordinate: [120, 70], text: 'shift' }],
    ['left_mouse_down'],
    ['mouse_move', { coordinate: [220, 120] }],
    ['left_mouse_up'],
    ['scroll', { scroll_direction: 'up', scroll_amount: 2, text: 'ctrl' }],
    ['wait', { duration: 0.01 }],
  );
  assert.equal((await use('cursor_position')).content, 'X=220,Y=120');
  assert.match((await use('left_click', { coordinate: [450, 160] })).content[0].text, /prompt dialog asks "Name\?"/);
  await run(['type', { text: 'Ada\n' }]);
  assert.deepEqual(await results(), [
    'click 1 at 30,50',
    'click 2 at 30,50',
    'menu at 30,50',
    'shift 10,10 to 100,50',
    '100,50 to 200,100',
    'zoom -200 at 200,100',
    'Ada',
  ]);
  for (const [name, input] of [
    ['left_click', { coordinate: [5000, 5] }],
    ['juggle', {}],
  ])
    assert.ok((await use(name, input)).is_error);

  await call('navigate', { url: `${site}/type-to-focus.html` });
  await run(
    ['computer', { action: 'left_click', coordinate: [30, 18] }],
    ['type', { text: 'Adams' }],
    ['key', { text: 'BackSpace', repeat: 2 }],
    ['key', { text: 'Return' }],
  );
  assert.deepEqual(await results(), ['Ada/']);
});

test("OpenAI's actions", async t => {
  const { computer, call, results } = await computerOn(t, '/points-board.html');
  const use = (...actions) =>
    computer.openai({ type: 'computer_call', call_id: 'call_1', actions, pending_safety_checks: [] });
  const [answer, ...messages] = await use(
    { type: 'click', button: 'right', x: 50, y: 70 },
    { type: 'move', x: 450, y: 40 },
    {
      type: 'drag',
      path: [
        { x: 40, y: 40 },
        { x: 300, y: 30 },
        { x: 300, y: 200 },
      ],
      keys: ['SHIFT'],
    },
    { type: 'scroll', x: 100, y: 300, scroll_x: 0, scroll_y: 150, keys: null },
    { type: 'screenshot' },
  );
  assert.ok(answer.call_id === 'call_1' && isPng(answer.output.image_url.split(',')[1]));
  assert.ok(messages.length === 1 && messages[0].content.includes(`"${site}/points-board.html"`));
  await use({ type: 'click', button: 'left', x: 450, y: 160 });
  await use({ type: 'keypress', keys: ['ESC'] });
  assert.deepEqual(await results(), [
    'menu at 30,50',
    'hovered',
    'shift 20,20 to 280,180 round the corner',
    'pane 150',
    'null',
  ]);
  assert.match((await use({ type: 'click', button: 'left', x: 450, y: 100 }))[1].content, /disabled/);

  await call('navigate', { url: `${site}/type-to-focus.html` });
  await use(
    { type: 'double_click', x: 30, y: 18, keys: null },
    { type: 'type', text: 'x' },
    { type: 'keypress', keys: ['CTRL', 'A'] },
    { type: 'keypress', keys: ['B'] },
    { type: 'keypress', keys: ['ENTER'] },
  );
  assert.deepEqual(await results(), ['b/']);
  await computer.openai({ call_id: 'call_2', action: { type: 'click', button: 'back', x: 0, y: 0 } });
  assert.equal((await call('snapshot')).title, 'Board');
  await assert.rejects(
    computer.openai({
      call_id: 'call_3',
      action: { type: 'wait' },
      pending_safety_checks: [{ id: 's', message: 'Sure?' }],
    }),
    /Sure/,
  );
});

const KEYS_PAGE = `<title>Keys</title><body style="margin: 0; height: 100vh">
<a href="/linked" style="position: fixed; left: 0; top: 0; width: 100px; height: 40px">Link</a>
<script>
  const say = text => document.body.append(Object.assign(document.createElement('p'), { textContent: 'RESULT ' + text + ' end' }));
  const held = event => ['Alt', 'Control', 'Meta', 'Shift'].filter(key => event.getModifierState(key));
  let downAt;
  onkeydown = event => {
    if (!event.repeat) downAt = event.timeStamp;
    if (event.key === 'q') say(confirm('Quit?'));
    else if (!event.repeat && !held(event).includes(event.key)) say([...held(event), event.key].join(' '));
  };
  onkeyup = event => event.key === 'w' && event.timeStamp - downAt >= 250 && say('held');
  onclick = event => event.target.href || say([...held(event), 'click'].join(' '));
</script>`;

/** A computer on a site whose every path is a page that tells its keys. `visits` are the paths that were asked for. */
async function computerOnKeys(t) {
  const visits = [];
  const server = createServer((request, response) => {
    if (request.url !== '/favicon.ico') visits.push(request.url);
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' }).end(KEYS_PAGE);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const { computer, call, results } = await computerOn(t, '', { url: `${origin}/first` });
  const use = (name, input = {}) => computer.anthropic({ id: 'toolu_1', name, input });
  /** Gives the words of a result that must be no error. */
  const run = async (name, input) => {
    const { is_error, content } = await use(name, input);
    const words = content.flatMap(block => block.text ?? []).join('\n');
    assert.ok(!is_error, `${name}: ${words}`);
    return words;
  };
  return { computer, call, results, origin, visits, use, run, press: text => run('key', { text }) };
}

test('ctrl+l, an address and Enter navigate, and the page gets none of those keys', async t => {
  const { computer, results, origin, visits, use, run, press } = await computerOnKeys(t);
  assert.match(NAVIGATION_PROMPT, /ctrl\+l.*Enter.*URL/);
  assert.match(await press('ctrl+l'), /address bar has the focus/);
  assert.match(await run('type', { text: `${origin}/secondd` }), /holds ".*\/secondd"/);
  await press('BackSpace');
  assert.ok((await use('key', { text: 'ctrl+v' })).is_error);
  assert.deepEqual([await results(), visits], [[], ['/first']]);
  assert.equal(await press('Return'), `The page's address is now "${origin}/second".`);

  await press('super+L');
  await press('End');
  await run('type', { text: '?page=2\n' });
  await press('Control_L+l');
  await press('KP_Enter');
  const [, message] = await computer.openai({
    call_id: 'call_1',
    actions: [
      { type: 'keypress', keys: ['CTRL', 'L'] },
      { type: 'keypress', keys: ['CTRL', 'A'] },
      { type: 'type', text: `${origin.replace('http://', '')}/third` },
      { type: 'keypress', keys: ['ENTER'] },
    ],
  });
  assert.match(message.content, /address is now ".*\/third"/);
  assert.deepEqual(visits, ['/first', '/second', '/second?page=2', '/second?page=2', '/third']);

  // Escape and a click give the focus back to the page.
  for (const key of ['ctrl+l', 'Escape', 'a', 'ctrl+l']) await press(key);
  await run('left_click', { coordinate: [600, 600] });
  await press('b');
  assert.deepEqual(await results(), ['a', 'click', 'b']);
  await press('ctrl+l');
  assert.ok((await use('type', { text: 'about:nothing\n' })).is_error);
});

test('the address is told whenever it has changed, and only then', async t => {
  const { call, origin, run } = await computerOnKeys(t);
  assert.match(await run('screenshot'), /\/first"/);
  assert.equal(await run('screenshot'), '');
  assert.match(await run('left_click', { coordinate: [20, 20] }), /\/linked"/);
  await call('navigate', { url: `${origin}/elsewhere` });
  assert.match(await run('screenshot'), /\/elsewhere"/);
});

test('alt+Left, alt+Right and F5 go back, go forward and reload', async t => {
  const { computer, visits, run, press } = await computerOnKeys(t);
  await run('left_click', { coordinate: [20, 20] });
  assert.match(await press('alt+Left'), /\/first"/);
  const [, message] = await computer.openai({
    call_id: 'c',
    action: { type: 'keypress', keys: ['ALT', 'ARROWRIGHT'] },
  });
  assert.match(message.content, /\/linked"/);
  visits.length = 0;
  await press('F5');
  assert.deepEqual(visits, ['/linked']);
});

test("xdotool's key names", async t => {
  const { results, press } = await computerOnKeys(t);
  for (const key of ['Prior', 'Next', 'KP_Enter', 'plus', 'Control_L+b', 'super+b']) await press(key);
  const keys = (await results()).map(key => key.replace('Shift +', '+'));
  assert.deepEqual(keys, ['PageUp', 'PageDown', 'Enter', '+', 'Control b', 'Meta b']);
});

test('modifiers get the names that the service takes', async t => {
  const { computer, results, use, run } = await computerOnKeys(t);
  for (const text of ['super+Shift_R', 'Control_L+option']) await run('left_click', { coordinate: [600, 600], text });
  await computer.openai({
    call_id: 'c',
    action: { type: 'click', button: 'left', x: 600, y: 600, keys: ['CMD', 'ALT'] },
  });
  assert.ok((await use('left_click', { coordinate: [600, 600], text: 'hyper' })).is_error);
  assert.deepEqual(await results(), ['Meta Shift click', 'Alt Control click', 'Alt Meta click']);
});

test('hold_key holds the key', async t => {
  const { results, use, run } = await computerOnKeys(t);
  await run('hold_key', { text: 'w', duration: 0.3 });
  assert.ok((await use('hold_key', { text: 'w', duration: 31 })).is_error);
  assert.deepEqual(await results(), ['w', 'held']);
});

test('zoom enlarges a region', async t => {
  const { use } = await computerOnKeys(t);
  const { is_error, content } = await use('zoom', { region: [200, 200, 290, 290] });
  assert.ok(!is_error, content[0].text);
  const png = Buffer.from(content[0].source.data, 'base64');
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [720, 720]);
  for (const input of [{ region: [9, 9, 0, 0] }, {}]) assert.ok((await use('zoom', input)).is_error);
});

test('a dialog that opened between two steps is told before a key answers it', async t => {
  const { call, results, use, press } = await computerOnKeys(t);
  await call('act', { commands: [{ action: 'keypress', key: 'q' }] });
  const { is_error, content } = await use('key', { text: 'Return' });
  assert.ok(is_error && content.some(block => block.text.includes('confirm dialog asks "Quit?"')));
  await press('Escape');
  assert.deepEqual(await results(), ['false']);
});
