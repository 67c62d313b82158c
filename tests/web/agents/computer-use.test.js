// The adapter in examples/computer-use, with scripted actions in place of a model.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Computer } from '../../../examples/computer-use/computer.mjs';
import { base, openSession, site, token } from './support.js';

async function computerOn(t, page) {
  const { id, call } = await openSession(t, page);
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
  assert.ok(tool_use_id === 'toolu_1' && isPng(content[0].source.data));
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
    ['zoom', { region: [0, 0, 9, 9] }],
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
  assert.ok(answer.call_id === 'call_1' && isPng(answer.output.image_url.split(',')[1]) && messages.length === 0);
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
