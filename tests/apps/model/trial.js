// One round of tasks through one MCP server, with a count of what the model pays.

import { appendFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** @import { Application, Site } from '../support/application.js' */
/** @import { Task } from './tasks.js' */
/** @typedef {{ task: Task, application: Application, site: Site }} Prepared */
/** @typedef {{ words: string, calls: number, characters: number, pictures: number, fault?: string }} Score */

const sdk = createRequire(new URL('../../web/package.json', import.meta.url));
const { Client } = sdk('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = sdk('@modelcontextprotocol/sdk/client/stdio.js');

/** With these, a model would do the task in JavaScript and not in the page. */
const SCRIPT_TOOLS = /evaluate|run_code|execute|script/;
const CALL_MS = 180_000;
const MAX_CALLS = 60;

export class Trial {
  /** @type {Score[]} */
  scores = [];
  /** @type {any} */
  #client;

  /**
   * @param {Prepared[]} tasks
   * @param {string[]} server The command of an MCP server on standard input and output.
   * @param {string} folder For the transcript, the pictures and the scores.
   */
  constructor(tasks, server, folder) {
    this.tasks = tasks;
    this.server = server;
    this.folder = folder;
  }

  /** Each task gets a new server, and so begins signed out. */
  async #connect() {
    if (this.#client) return this.#client;
    const [command, ...args] = this.server;
    const client = new Client({ name: 'model-tasks', version: '1' });
    await client.connect(new StdioClientTransport({ command, args, env: process.env, cwd: this.folder }));
    return (this.#client = client);
  }

  async disconnect() {
    await this.#client?.close();
    this.#client = undefined;
  }

  async tools() {
    const client = await this.#connect();
    /** @type {{ name: string, description: string, inputSchema: object }[]} */
    const tools = (await client.listTools()).tools;
    const offered = tools.filter(({ name }) => !SCRIPT_TOOLS.test(name));
    const lines = offered.map(({ name, description, inputSchema }) =>
      JSON.stringify({ name, description, inputSchema }),
    );
    return [client.getInstructions() ?? '', ...lines].join('\n');
  }

  /** Checks the task in hand, and gives the next. The model is not told how it did. */
  async next() {
    const [score, finished] = [this.scores.at(-1), this.tasks[this.scores.length - 1]];
    if (score) await finished.task.check(finished.site).catch(error => (score.fault = error.message));
    await writeFile(join(this.folder, 'scores.json'), JSON.stringify(this.scores, null, 1));
    await this.disconnect();
    if (this.scores.length === this.tasks.length) return undefined;
    const { task, application, site } = this.tasks[this.scores.length];
    this.scores.push({ words: task.words, calls: 0, characters: 0, pictures: 0 });
    const login = application.login ? ` The login is ${application.login}.` : '';
    return this.#record(`Task ${this.scores.length} of ${this.tasks.length}, at ${site.url}:${login}\n${task.words}`);
  }

  /**
   * @param {string} name
   * @param {string} input As JSON.
   */
  async call(name, input) {
    const score = this.scores.at(-1);
    if (!score) throw new Error('There is no task yet.');
    if (SCRIPT_TOOLS.test(name)) throw new Error(`${name} is not offered.`);
    if (score.calls === MAX_CALLS) throw new Error(`A task has ${MAX_CALLS} calls. Go on to the next.`);
    const [client, request] = [await this.#connect(), { name, arguments: JSON.parse(input || '{}') }];
    score.calls++;
    /** @type {{ content: { type: string, text?: string, data?: string, mimeType?: string }[] }} */
    const { content } = await client
      .callTool(request, undefined, { timeout: CALL_MS })
      .catch((/** @type {Error} */ error) => ({ content: [{ type: 'text', text: error.message }] }));
    const lines = content.flatMap(block => block.text ?? []);
    score.characters += [...lines.join('')].length;
    for (const { data = '', mimeType } of content.filter(block => block.type === 'image')) {
      const file = join(this.folder, `${this.scores.length}-${++score.pictures}.${mimeType?.split('/')[1]}`);
      await writeFile(file, data, 'base64');
      lines.push(`(The picture is in ${file})`);
    }
    await this.#record(`>>> ${name} ${input}`);
    return this.#record(lines.join('\n'));
  }

  /** @param {string} text */
  async #record(text) {
    await appendFile(join(this.folder, 'transcript.txt'), `${text}\n\n`);
    return text;
  }

  summary() {
    const sum = (/** @type {'calls' | 'characters' | 'pictures'} */ what) =>
      `${this.scores.reduce((total, score) => total + score[what], 0)} ${what}`;
    const lines = this.scores.map(
      ({ words, calls, characters, fault }) =>
        `${fault ? 'FAIL' : 'pass'}  ${calls} calls, ${characters} characters: ${words}${fault ? `\n${fault}` : ''}`,
    );
    const done = this.scores.filter(score => !score.fault).length;
    return [...lines, `${done} done: ${sum('calls')}, ${sum('characters')}, ${sum('pictures')}`].join('\n');
  }
}
