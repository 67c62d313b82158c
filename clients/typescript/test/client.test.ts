import type Anthropic from '@anthropic-ai/sdk';
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import type OpenAI from 'openai';
import { Tabyard } from '../src/index.js';
import { all, errorOf, sizeOfPng } from './support/checks.js';
import { serve, site } from './support/servers.js';

const client = new Tabyard();
const { url, posts } = await site();
const desk = `${url}/desk.html`;

test('settings are checked, and the token is never shown', async () => {
  assert.throws(() => new Tabyard({ url: '' }), /TABYARD_URL/);
  assert.throws(() => new Tabyard({ token: '' }), /TABYARD_TOKEN/);
  for (const options of [{ token: 'hush\nhush' }, { url: 'hush' }, { url: 'http://a:hush@127.0.0.1' }]) {
    assert.throws(
      () => new Tabyard(options),
      error => error instanceof TypeError && !inspect(error).includes('hush'),
    );
  }
  const stranger = new Tabyard({ token: 'hush' });
  const error = await errorOf(stranger.approvals());
  assert.deepEqual([error.code, error.status, error.effect], ['unauthorized', 401, 'none']);
  assert.doesNotMatch(inspect([stranger, stranger.page('id'), error], { depth: null, showHidden: true }), /hush/);
});

test('a page acts, reads and fails', async t => {
  await using page = await client.open(desk);
  assert.equal(page.opened.title, 'Desk');

  await t.test('it keeps the latest snapshot', async () => {
    assert.match(page.snapshot, /button "Pay"/);
    await page.type('Name', 'Ada');
    await page.click('Send', { snapshot_mode: 'none' });
    assert.match(page.snapshot, /value="Ada"/);
    assert.match(posts.pop()!, /^\/form name=Ada&/);
    assert.equal((await page.find('Twin')).total, 1);
    assert.equal((await page.read()).links?.length, 3);
    assert.equal((await client.page(page.session_id).look()).url, desk);
  });

  await t.test('an error has its code, effect and the rest', async () => {
    const { code, effect, status, candidates } = await errorOf(page.click('Twin'));
    assert.deepEqual([code, effect, status, candidates.length], ['ambiguous_element', 'none', 422, 2]);
    // @ts-expect-error A click has no such field.
    assert.equal((await errorOf(page.call('click', { colour: 'red' }))).code, 'invalid_request');
  });

  await t.test('a failed batch throws, unless it is to continue', async () => {
    const commands = ['Pay', 'Locked'].map(element => ({ action: 'click' as const, element, timeout_ms: 1000 }));
    const { code, effect, status, results } = await errorOf(page.act(commands));
    assert.deepEqual([code, effect, status, results.length], ['element_disabled', 'started', 200, 2]);
    const save = [{ action: 'click' as const, element: 'Save' }];
    assert.equal((await errorOf(page.call('act', { commands: save }))).writes[0]?.status, 507);
    assert.equal((await page.act(save, { continue_on_error: true })).success, false);
  });

  await t.test('dialogs', async () => {
    assert.equal((await page.click('Rename')).dialog?.type, 'prompt');
    await page.dialog(true, { text: 'Tea' });
    assert.equal(posts.pop(), '/prompt Tea');
  });

  await t.test('files and pictures', async () => {
    await page.upload('Attachment', Buffer.from('one'), { name: 'a.txt' });
    await page.upload('Attachment', new File(['two'], 'b.txt'));
    assert.deepEqual(posts.slice(-2), ['/file a.txt one', '/file b.txt two']);
    assert.equal((await client.upload(fileURLToPath(new URL('../LICENSE', import.meta.url)))).name, 'LICENSE');
    const { file_id, file_path } = (await page.click('Notes')).events.find(event => event.type === 'download')!;
    for (const name of [file_id!, file_path!, client.url + file_path!]) {
      assert.equal(Buffer.from(await client.download(name)).toString(), 'Chapter notes');
    }
    assert.equal((await page.readFile(file_id!)).content.trim(), 'Chapter notes');
    assert.deepEqual(sizeOfPng(await page.screenshot()), [1280, 720]);
    assert.equal(Buffer.from(await page.pdf()).toString('latin1', 0, 4), '%PDF');
  });

  await t.test('tabs, links and logs', async () => {
    const { tab_id } = await page.openTab(`${url}/article.html`);
    await page.selectTab(tab_id);
    const { links, document_id } = await page.read();
    const followed = await page.followLink(links![0]!.id, { document_id, expected_url: `${url}/article.html` });
    assert.equal(followed.url, `${url}/up`);
    assert.equal((await page.navigate(undefined, { history: 'back' })).url, `${url}/article.html`);
    assert.ok((await page.network()).requests.length > 0 && (await page.console()).success);
    await page.closeTab();
    assert.equal((await page.listTabs()).tabs.length, 1);
    assert.equal((await errorOf(page.evaluate('1'))).problem.required_scope, 'evaluate');
    assert.equal((await errorOf(page.storageState())).problem.required_scope, 'storage');
  });

  await t.test('parking, and the timeline over all of its pages', async () => {
    assert.equal((await page.park()).activity, 'parked');
    const steps = await all(page.steps({ limit: 7 }));
    assert.ok(steps.length > 14);
    assert.deepEqual(steps, await all(page.steps()));
  });
});

test('a session closes with its block, and the feed tells of it', async () => {
  const bot_id = randomUUID();
  const ids: string[] = [];
  {
    await using page = await client.open(desk, { bot_id });
    ids.push(page.session_id);
  }
  const failing = client.withPage(
    desk,
    page => {
      ids.push(page.session_id);
      throw new Error('Mine');
    },
    { bot_id },
  );
  await assert.rejects(failing, /Mine/);
  ids.push(await client.withPage(desk, async page => (await page.close())!.session_id, { bot_id }));
  assert.equal(await client.page(randomUUID()).close(), undefined);
  const sessions = await all(client.sessions({ bot_id, limit: 2 }));
  assert.deepEqual(
    sessions.map(({ session_id, status }) => [session_id, status]),
    ids.toReversed().map(id => [id, 'closed']),
  );

  const events = await all(client.events(undefined, { wait_ms: 0, limit: 2 }));
  const mine = events.filter(event => event.bot_id === bot_id);
  assert.deepEqual(
    mine.map(event => event.session_id),
    ids,
  );
  for (const [index, { cursor }] of mine.entries()) {
    const resumed = (await all(client.events(cursor, { wait_ms: 0 }))).map(event => event.id);
    assert.ok(mine.slice(index + 1).every(event => resumed.includes(event.id)));
    if (index === 2 && events.at(-1) === mine[2]) assert.ok(!resumed.includes(mine[2]!.id));
  }

  const control = new AbortController();
  const waiting = all(client.events(undefined, { signal: control.signal }));
  control.abort(new Error('Enough'));
  await assert.rejects(waiting, /Enough/);
});

test("a task token's write waits for approval", async () => {
  const { token, token_id } = await client.createToken({ writes: 'ask' });
  const holder = new Tabyard({ token });
  const page = await holder.open(desk);
  const needed = (async () => {
    for await (const event of client.events()) {
      if (event.session_id === page.session_id && event.type === 'approval_needed') return event.approval_id;
    }
  })();
  posts.length = 0;
  await page.click('Pay', { settle_ms: 200 });
  const approval_id = (await needed)!;
  assert.ok((await client.approvals()).some(approval => approval.approval_id === approval_id));
  assert.equal(posts.length, 0);
  await client.approve(approval_id, true, 'Go ahead');
  await page.act([{ action: 'wait', ms: 300 }]);
  assert.deepEqual(posts, ['/pay']);
  await client.deleteToken(token_id);
  assert.equal((await errorOf(holder.tools('anthropic'))).code, 'unauthorized');
});

test('fetch, and the whole of a long text', async () => {
  const first = await client.fetch(`${url}/long.html`);
  assert.ok(first.next_offset && !first.content!.includes('Line 300:'));
  const text = await client.fetchText(`${url}/long.html`, { max_chars: 30_000 });
  assert.deepEqual(
    text.match(/(?<=Line )\d+/g)?.map(Number),
    Array.from({ length: 300 }, (_, index) => index + 1),
  );
});

test('the token goes to no other origin', async () => {
  let requests = 0;
  const other = await serve((_, response) => response.end(String(++requests)));
  const host = other.replace('http://', '');
  for (const path of [`${other}/v1/files/a`, `//${host}/v1/files/a`, '/v1/files/../usage']) {
    await assert.rejects(client.download(path), TypeError);
  }
  for (const path of [other, `@${host}/`]) await assert.rejects(client.request('GET', path), TypeError);
  const redirecting = await serve((_, response) => response.writeHead(307, { location: other }).end());
  assert.equal((await errorOf(new Tabyard({ url: redirecting }).download('a'))).code, 'invalid_response');
  assert.equal(requests, 0);
});

test("tools and their results have the SDKs' types", async t => {
  const anthropic: Anthropic.Tool[] = await client.tools('anthropic', 'core');
  const responses: OpenAI.Responses.FunctionTool[] = await client.tools('openai', 'core');
  const chat: OpenAI.ChatCompletionFunctionTool[] = await client.tools('openai-chat');
  assert.deepEqual(responses[0]?.parameters, anthropic[0]?.input_schema);
  assert.ok(chat.length > anthropic.length && chat.some(tool => tool.function.name === 'browser_click'));

  const use = (name: string, input: object) => {
    const block: Anthropic.ToolUseBlockParam = { type: 'tool_use', id: 'toolu_1', name, input };
    return client.runTool(block) satisfies Promise<Anthropic.ToolResultBlockParam>;
  };
  const call = (name: string, json: string) => {
    const item: OpenAI.Responses.ResponseFunctionToolCall = {
      type: 'function_call',
      call_id: 'c',
      name,
      arguments: json,
    };
    return client.runTool(item) satisfies Promise<OpenAI.Responses.ResponseInputItem>;
  };
  const opened = await use('browser_open', { url: desk });
  const session_id = /session_id: (\S+)/.exec(opened.content as string)![1]!;
  await using page = client.page(session_id);
  const chatCall = (name: string, input: object) => {
    const called = { name, arguments: JSON.stringify({ session_id: page.session_id, ...input }) };
    const toolCall: OpenAI.ChatCompletionMessageFunctionToolCall = { type: 'function', id: 'c', function: called };
    return client.runTool(toolCall) satisfies Promise<OpenAI.ChatCompletionToolMessageParam>;
  };

  await t.test('a call runs', async () => {
    posts.length = 0;
    assert.deepEqual([opened.tool_use_id, opened.is_error], ['toolu_1', false]);
    assert.equal((await call('browser_click', JSON.stringify({ session_id, element: 'Pay' }))).call_id, 'c');
    assert.equal((await chatCall('browser_click', { element: 'Pay' })).tool_call_id, 'c');
    assert.deepEqual(posts, ['/pay', '/pay']);
  });

  await t.test('an error is a result', async () => {
    const { is_error, content } = await use('browser_click', { session_id, element: 'Twin' });
    assert.ok(is_error);
    assert.match(content as string, /^error: ambiguous_element\ndetail: .*\neffect: none\ncandidates/);
    assert.match((await call('browser_click', '{"elem')).output as string, /^error: invalid_request/);
    for (const name of ['browser_juggle', '..']) assert.ok((await use(name, {})).is_error);
  });

  await t.test('so is a failed batch', async () => {
    assert.ok((await use('browser_act', { session_id, commands: [{ action: 'click', text: 'Save' }] })).is_error);
  });

  await t.test('a picture comes with its text', async () => {
    const [, image] = (await use('browser_screenshot', { session_id })).content;
    assert.ok(typeof image === 'object' && image.type === 'image', 'There is no picture.');
    assert.deepEqual(sizeOfPng(Buffer.from(image.source.data, 'base64')), [1280, 720]);
    const [, input] = (await call('browser_screenshot', JSON.stringify({ session_id, format: 'jpeg' }))).output;
    assert.ok(
      typeof input === 'object' && 'image_url' in input && input.image_url.startsWith('data:image/jpeg;base64,/9j/'),
    );
    assert.equal(typeof (await chatCall('browser_screenshot', {})).content, 'string');
  });
});
